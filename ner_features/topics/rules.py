"""A language's rules for topic models. A model stores its own copy, and reads only that."""

from pydantic import Field

from ner_features.config import Settings
from ner_features.resources import LANGUAGES, language_data


class TopicRules(Settings):
    """A rule that is added here must default to having no effect, since the models that are already stored lack it."""

    stop_words: str  # with ", " between them
    stemmer: str | None = None  # one of Snowball's
    drop_accents: bool = False
    lower_case: dict[str, str] = Field(default={})  # the letters that Unicode's own mapping gets wrong
    look_alikes: dict[str, str] = Field(default={})  # small letters of another script, and what each is read as
    letters: str = ""  # the small letters of its script, if other languages can be told by theirs
    spellings: dict[str, str] = Field(default={})  # variants, and the usual way to write each
    syllables: bool = False  # whether spaces separate syllables, of which a word may have several
    # Two syllables are one word if they stand together in this share of the training texts that have the rarer one.
    compound_share: float = 0.3

    def __hash__(self) -> int:
        """So that the tables that are made from the rules can be cached."""
        return hash(self.model_dump_json())


def installed_languages() -> list[str]:
    return sorted(path.parent.name for path in LANGUAGES.glob("*/topics.yaml"))


def installed_topic_rules(code: str) -> TopicRules:
    """Those of this release, for a new model."""
    return TopicRules.model_validate(language_data(code, "topics"))
