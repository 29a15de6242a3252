"""What follows from a mention's own words, and from the article before them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.compiled import loop
from ner_features.naming.keys import FEMININE_MARK, write_folded_words, write_key, write_persons_key
from ner_features.naming.linking import PERSON_COLUMNS
from ner_features.naming.names import decline_name
from ner_features.naming.nominatives import Inflection, build_inflection
from ner_features.naming.people import decline_person, describe_person, likely_gender, sure_gender
from ner_features.naming.phrases import AMOUNT, NAME, PERSON, Agreement, Phrases, agreements
from ner_features.naming.words import Letters, without_punctuation, word_records
from ner_features.naming.writing import write_name
from ner_features.text.lexicon import Lexicon
from ner_features.text.strings import Strings


class OwnNames(NamedTuple):
    """Each is indexed by phrase."""

    keys: pa.Array
    names: pa.Array
    people: np.ndarray  # the columns of linking.py
    tags_read: np.ndarray  # the tags of the words after this many had no bearing


class PhraseNamer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._rules, self._lettering = build_inflection(lexicon), lexicon.language.lettering
        self._agreements = agreements(lexicon.language.rules.inflection)
        # The most that a word grows by: a new ending or a mark, and a space.
        self._growth = int(np.diff(self._rules.affixes.offsets).max(initial=len(FEMININE_MARK))) + 1

    def __call__(self, phrases: Phrases) -> OwnNames:
        words = word_records(phrases.words, phrases.spaced, phrases.tags, self._rules)
        letters, count = Letters(phrases.words.spelled.letters, phrases.words.spelled.folded), len(phrases.roles)
        room = len(letters.spelled) + self._growth * len(words)
        keys, names = (Strings(np.empty(room, np.int32), np.zeros(count + 1, np.int64)) for _ in range(2))
        people, tags_read = np.zeros((count, PERSON_COLUMNS), np.int64), np.zeros(count, np.int32)
        given = words, phrases.bounds, phrases.roles, self._agreements[phrases.cues], letters
        _name_phrases(*given, self._rules, self._lettering, np.empty_like(words), keys, names, people, tags_read)
        return OwnNames(keys.to_arrow(), names.to_arrow(), people, tags_read)


@loop
def _name_phrases(
    all_words: np.ndarray,
    bounds: np.ndarray,
    roles: np.ndarray,
    articles: np.ndarray,
    letters: Letters,
    rules: Inflection,
    lettering: np.ndarray,
    room: np.ndarray,
    keys: Strings,
    names: Strings,
    people: np.ndarray,
    tags_read: np.ndarray,
) -> None:
    """Fill in the last four arguments. Phrase i is all_words[bounds[i]:bounds[i + 1]]."""
    for phrase, role in enumerate(roles):
        words, at = all_words[bounds[phrase] : bounds[phrase + 1]], keys.offsets[phrase]
        article = Agreement(articles[phrase, 0], articles[phrase, 1])
        key_words = without_punctuation(words, room) if role in (NAME, PERSON) else words
        if role == PERSON:
            end = write_persons_key(key_words, sure_gender(article), letters.folded, rules, keys.chars, at)
            gender = likely_gender(key_words, words[0], article, rules)
            describe_person(key_words, keys.chars[at:end], gender, article, people[phrase])
            decline_person(words, gender, article.case, rules)
        elif role == AMOUNT:
            end = write_folded_words(words, letters.folded, keys.chars, at)
        else:
            end = write_key(key_words, np.bool_(False), letters.folded, rules, keys.chars, at)
            if role == NAME:
                decline_name(words, article, rules)
        name_end = write_name(words, role, letters, rules, lettering, names.chars, names.offsets[phrase])
        keys.offsets[phrase + 1], names.offsets[phrase + 1] = end, name_end
        for place, word in enumerate(words):
            if word.tag_was_read:
                tags_read[phrase] = place + 1
