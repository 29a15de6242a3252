"""What each mention is called: its key, display name, gazetteer id and date value."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.naming.date_values import DateValues
from ner_features.naming.linking import GENDER, SURE_GENDER, WORDS
from ner_features.naming.named import Identity, NamedPhrases
from ner_features.naming.own_names import OwnNames, PhraseNamer
from ner_features.naming.phrases import (
    PERSON,
    Phrases,
    fingerprints,
    read_phrases,
    role_numbers,
    span_cues,
    with_tags,
)
from ner_features.naming.traits import TraitFinder
from ner_features.text.cues import NO_CUE
from ner_features.text.grammar import tag_of
from ner_features.text.hashing import Index, append_rows
from ner_features.text.lexicon import AnalysedWords, Lexicon
from ner_features.text.passages import Passages
from ner_features.text.spans import EntityTypes, Labelled, Role, Spans, TagFinder, has_role

# With more than this cached, the cache starts afresh, so that memory stays flat.
MOST_NAMES, MOST_NAME_BYTES = 160_000, 10 << 20
# The words after an adjective are looked at too, so with this tag naming reads all the tags that it might.
_TRIAL_TAG = tag_of("ADJ", None)


class ListedName(NamedTuple):
    """What a gazetteer calls a phrase."""

    name: str
    gazetteer_id: str | None


# Takes phrases, of which number i has the words bounds[i]:bounds[i + 1] and types[i], and names those that it knows.
NameLookup = Callable[[AnalysedWords, np.ndarray, list[int]], dict[int, ListedName]]


class Namer:
    """Names labelled spans. Each distinct phrase is worked out once."""

    def __init__(self, lexicon: Lexicon, types: EntityTypes, look_up: NameLookup) -> None:
        self._lexicon, self._look_up, self._own_names = lexicon, look_up, PhraseNamer(lexicon)
        self._types, self._roles = list(types), role_numbers(types)
        self._is_declined, self._is_date = has_role(types, Role.NAME, Role.PERSON), has_role(types, Role.DATE)
        self._dates, self._trait_finder = DateValues(lexicon), TraitFinder(lexicon.language)
        self._start_afresh()

    def __len__(self) -> int:
        """The number of phrases that are cached."""
        return len(self.named)

    def name(self, labelled: Labelled, published: pa.Array | None) -> tuple[np.ndarray, pa.Array]:
        """Each span's row of `named`, which holds until the next call, and its date value.

        `published` has each article's date.
        """
        tokens, spans, _ = labelled
        cues = span_cues(tokens, spans, self._is_declined, self._is_date)
        hashes = fingerprints(tokens.passages, spans, cues)
        rows = self._rows(labelled, cues, hashes)
        return rows, self._dates.of(labelled, self._is_date[spans.types], cues, hashes, published)

    def read_name(self, name: str, entity_type: str) -> Identity:
        """The key, name and gazetteer id of a name that is given in the nominative."""
        types, named = np.array([self._types.index(entity_type)]), NamedPhrases(self._trait_finder)
        rows, _ = self._add(self._read_texts([name], types), types, named)
        key, listed_name, gazetteer_id = named[rows[0]]
        return key, listed_name if gazetteer_id else name, gazetteer_id

    def _start_afresh(self) -> None:
        self._index, self.named = Index(), NamedPhrases(self._trait_finder)
        self._found = np.zeros((0, 2), np.int32)  # by the index's numbers: a row of `named`, and its `tags_read`

    def _rows(self, labelled: Labelled, cues: np.ndarray, hashes: np.ndarray) -> np.ndarray:
        """Each span's row of `named`. A phrase is first named without its grammar, which most do not need."""
        if len(self) > MOST_NAMES or self.named.names.nbytes > MOST_NAME_BYTES:
            self._start_afresh()
        tokens, spans, tags_at = labelled
        rows, tags_read = self._find(tokens.passages, spans, cues, hashes, _trial_tags)
        unsure = np.flatnonzero(tags_read)
        if len(unsure):
            spans = spans.take(unsure)
            positions = spans._replace(ends=spans.starts + tags_read[unsure]).positions()
            tags = tags_at(positions)

            def known_tags(wanted: np.ndarray) -> np.ndarray:
                # A word whose tag has no bearing gets that of an earlier word.
                return tags[np.searchsorted(positions, wanted, "right") - 1]

            hashes = with_tags(hashes[unsure], tags, tags_read[unsure])
            rows[unsure], _ = self._find(tokens.passages, spans, cues[unsure], hashes, known_tags)
        return rows

    def _find(
        self, passages: Passages, spans: Spans, cues: np.ndarray, hashes: np.ndarray, tags_at: TagFinder
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each span's row and `tags_read`. Those whose hashes are new are named first."""
        known = self._index.size
        numbers, new = self._index.add(hashes)
        if len(new):
            spans = spans.take(new)
            phrases = read_phrases(self._lexicon, passages, spans, self._roles, cues[new], tags_at)
            self._found = append_rows(self._found, known, np.column_stack(self._add(phrases, spans.types, self.named)))
        return self._found[:, 0][numbers], self._found[:, 1][numbers]

    def _add(self, phrases: Phrases, types: np.ndarray, named: NamedPhrases) -> tuple[np.ndarray, np.ndarray]:
        """Name them by their own words, unless a gazetteer gives them a name. Returns their rows and `tags_read`."""
        own = self._own_names(phrases)
        rows = named.add(own.keys, own.names, pa.nulls(len(types), pa.string()), own.people)
        if listed := self._look_up(phrases.words, phrases.bounds, types.tolist()):
            numbers, (names, ids) = np.array(list(listed)), zip(*listed.values(), strict=True)
            as_listed = self._own_names(self._read_texts(list(names), types[numbers]))
            _add_listed(named, rows, numbers, own, as_listed._replace(names=pa.array(names)), ids)
            own.tags_read[numbers[phrases.roles[numbers] != PERSON]] = 0
        return rows, own.tags_read

    def _read_texts(self, texts: list[str], types: np.ndarray) -> Phrases:
        """Each as a phrase whose grammar is unknown."""
        passages = self._lexicon.tokenise(texts)
        whole = Spans(passages.field_tokens[:-1], passages.field_tokens[1:], types, np.ones(len(texts)))
        return read_phrases(self._lexicon, passages, whole, self._roles, np.full(len(texts), NO_CUE), np.zeros_like)


def _trial_tags(positions: np.ndarray) -> np.ndarray:
    return np.full(len(positions), _TRIAL_TAG)


def _add_listed(
    named: NamedPhrases, rows: np.ndarray, numbers: np.ndarray, own: OwnNames, listed: OwnNames, ids: tuple
) -> None:
    """Change the `rows` of the phrases with these numbers to those of their listed names.

    A surname alone, or with an initial, may be another person's, so it keeps its own row, and only presumes that one.
    """
    own_people, people = own.people[numbers], listed.people
    is_whole = own_people[:, WORDS] >= people[:, WORDS]
    sure_gender, listed_gender = own_people[:, SURE_GENDER], people[:, GENDER]
    may_be_same = (sure_gender == listed_gender) | (sure_gender == 0) | (listed_gender == 0)
    people[is_whole, GENDER] = own_people[is_whole, GENDER]  # the text shows it better than a bare name does
    listed_rows = named.add(listed.keys, listed.names, pa.array(ids, pa.string()), people)
    named.presumed[rows[numbers[may_be_same]]] = listed_rows[may_be_same]
    rows[numbers[is_whole]] = listed_rows[is_whole]
