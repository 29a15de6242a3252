"""What a data set knows about itself."""

from typing import Any

import orjson
from pydantic import ValidationError

from ner_features.config import S, Settings
from ner_features.errors import UserError

FORMAT_VERSION = 2


class Setup(Settings):
    """What articles are tagged with."""

    model_id: str
    language: str
    gazetteer_id: str | None = None
    topics_id: str | None = None
    any_language: bool = False
    tag_page_text: bool = False


class Part(Settings):
    """Some articles and all their rows: a file of this name in each of PART_TABLES, never changed."""

    name: str
    articles: int = 0
    mentions: int = 0
    words: int = 0
    other_language: int = 0
    with_page_text: int = 0
    size: int = 0  # bytes of articles, uncompressed
    months: tuple[tuple[int, int], ...] = ()  # each with its number of articles
    newest_run_id: str = ""  # the highest `first_run_id` of its articles


class Period(Settings):
    """The archive's facts for some months: a file of this name in each of PERIOD_TABLES, never changed."""

    name: str
    first_month: int
    end_month: int
    names: int  # rows of NAMES

    @property
    def months(self) -> range:
        return range(self.first_month, self.end_month)


class Ruling(Settings):
    """A user's decision: this key, and all that would have got `own_id`, is this entity."""

    entity_key: str
    own_id: str | None
    entity_id: str
    entity_type: str


class Manifest(Settings):
    format_version: int = FORMAT_VERSION
    generation: int = 0
    setup: Setup
    mixed: bool = False  # some articles were tagged with an earlier setup
    settings: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies defaults)
    parts: tuple[Part, ...] = ()
    periods: tuple[Period, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    linking_id: str = ""  # a hash of the rules and rulings that the periods were linked by
    layouts: dict[str, str] = {}  # noqa: RUF012 (how each layout of columns was first read, the latest last)
    day_orders: dict[str, bool] = {}  # noqa: RUF012 (for each outlet that has shown it, whether the day comes first)
    files: dict[str, int] = {}  # noqa: RUF012 (every file of the data set, and its size)
    # The journal: the steps that lead to this state from the one before.
    remove: tuple[str, ...] = ()
    add: tuple[tuple[str, str], ...] = ()


def parse_manifest(content: bytes, place: str, kind: type[S]) -> S:
    try:
        fields = orjson.loads(content)
        if (version := fields["format_version"]) > FORMAT_VERSION:
            raise UserError(
                f"{place}: its folder has format version {version}, and this ner-features reads up to "
                f"{FORMAT_VERSION}. Install the release that wrote it."
            )
        fields.pop("day_ranges", None)  # of format 1, whose daily counts an upgrade makes anew
        return kind.model_validate(fields)
    except (orjson.JSONDecodeError, KeyError, TypeError, ValidationError) as error:
        raise UserError(f"{place}: this manifest is damaged. Restore it from a backup.") from error


def require_upgraded(manifest: Manifest, location: str) -> None:
    if manifest.format_version < FORMAT_VERSION:
        raise UserError(
            f"{location}: an earlier release wrote this data set. The next nightly run upgrades it; to do that now, "
            f"run: ner-features tag -o {location}"
        )
