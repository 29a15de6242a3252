"""What each mention is called: its key, display name, gazetteer id and date value."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.naming.date_parts import DateParts, DatePhraseReader
from ner_features.naming.dates import NO_TENSE, date_value, tenses_at
from ner_features.naming.inflection import Inflector
from ner_features.naming.linking import NO_PERSON, UNKNOWN, Person, link_people
from ner_features.naming.names import key_of, nominative_name, undeclined_name
from ner_features.naming.people import name_person
from ner_features.naming.phrases import Agreement, Phrase, agreements, fingerprints, read_phrases, span_cues
from ner_features.text.cues import NO_CUE
from ner_features.text.hashing import Index, append_rows, combine
from ner_features.text.lexicon import AnalysedWords, Lexicon
from ner_features.text.passages import Passages
from ner_features.text.spans import EntityTypes, Labelled, Role, Spans, TagFinder, has_role

MOST_NAMES = 200_000  # with more than this many cached, the cache starts afresh, so that memory stays flat
_NO_AGREEMENT = Agreement()


class ListedName(NamedTuple):
    """What a gazetteer calls a phrase."""

    name: str
    gazetteer_id: str | None


# Takes phrases, of which number i has the words bounds[i]:bounds[i + 1] and types[i], and names those that it knows.
NameLookup = Callable[[AnalysedWords, np.ndarray, list[int]], dict[int, ListedName]]


class Named(NamedTuple):
    """All that follows from a mention's own words."""

    key: str
    name: str
    gazetteer_id: str | None = None
    person: Person = NO_PERSON
    date: DateParts | None = None
    # For a short form of a listed person's name: that person, whom it stands for unless its article says otherwise.
    presumed: "Named | None" = None


class Namer:
    """Names labelled spans. Each distinct phrase is worked out once, and then only its article's part is left to do."""

    def __init__(self, lexicon: Lexicon, types: EntityTypes, look_up: NameLookup) -> None:
        self._lexicon, self._roles, self._look_up = lexicon, list(types.values()), look_up
        self._types = list(types)
        self._is_declined, self._is_date = has_role(types, Role.NAME, Role.PERSON), has_role(types, Role.DATE)
        self._rules = lexicon.language.rules
        self._inflector, self._agreements = Inflector(lexicon), agreements(self._rules.inflection)
        self._date_reader = DatePhraseReader(lexicon.language)
        self._date_value = lru_cache(1 << 16)(partial(date_value, self._rules.dates))
        self._start_afresh()

    def __len__(self) -> int:
        """The number of phrases that are cached."""
        return len(self._named)

    def name(self, labelled: Labelled, published: pa.Array | None) -> dict[str, pa.Array]:
        """Each span's `entity_key`, `name`, `gazetteer_id` and `date_value`. `published` has each article's date."""
        numbers = self._numbers(labelled)
        article_spans = np.searchsorted(labelled.spans.starts, labelled.tokens.passages.article_tokens)
        contested = link_people(numbers, article_spans, self._people)
        # Strings are made once for each distinct name, and Arrow repeats them.
        places, firsts = Index().add(combine(numbers, contested))
        distinct = [self._named[number] for number in numbers[firsts].tolist()]
        in_doubt = contested[firsts].tolist()
        distinct = [each if doubt else each.presumed or each for each, doubt in zip(distinct, in_doubt, strict=True)]
        return {
            "entity_key": pa.array([each.key for each in distinct], pa.string()).take(places),
            "name": pa.array([each.name for each in distinct], pa.string()).take(places),
            "gazetteer_id": pa.array([each.gazetteer_id for each in distinct], pa.string()).take(places),
            "date_value": self._date_values(labelled, numbers, published),
        }

    def read_name(self, name: str, entity_type: str) -> tuple[str, str, str | None]:
        """The key, name and gazetteer id of a name that is given in the nominative."""
        passages = self._lexicon.tokenise([name])
        whole = Spans(*np.array([[0], [len(passages.starts)], [self._types.index(entity_type)], [1]]))
        named = self._name_spans(passages, np.zeros_like, whole, [NO_CUE])[0]
        return named.key, named.name if named.gazetteer_id else name, named.gazetteer_id

    def _start_afresh(self) -> None:
        self._index = Index()
        self._named: list[Named] = []
        self._people: np.ndarray = np.zeros((0, len(NO_PERSON)), np.int64)

    def _numbers(self, labelled: Labelled) -> np.ndarray:
        """Each span's place in `_named` and `_people`."""
        if len(self) > MOST_NAMES:
            self._start_afresh()
        tokens, spans, tags_at = labelled
        cues = span_cues(tokens, spans, self._is_declined, self._is_date)
        hashes = fingerprints(tokens.passages, spans, cues, tags_at(spans.positions()), self._is_declined)
        numbers, new = self._index.add(hashes)
        if len(new):
            with _collector_paused():
                named = self._name_spans(tokens.passages, tags_at, spans.take(new), cues[new].tolist())
            self._people = append_rows(self._people, len(self), np.array([each.person for each in named], np.int64))
            self._named += named
        return numbers

    def _name_spans(self, passages: Passages, tags_at: TagFinder, spans: Spans, cues: list[int]) -> list[Named]:
        """By their own words, unless a gazetteer gives them a name."""
        positions, types = spans.positions(), spans.types.tolist()
        bounds = np.append(0, np.cumsum(spans.ends - spans.starts))
        words = self._lexicon.analyse_tokens(passages, positions)
        phrases = read_phrases(passages, positions, words, tags_at(positions), bounds)
        named = list(map(self._name_phrase, phrases, types, cues))

        if listed := self._look_up(words, bounds, types):
            listed_phrases = self._read_texts([entry.name for entry in listed.values()])
            for (number, entry), phrase in zip(listed.items(), listed_phrases, strict=True):
                as_listed = self._name_phrase(phrase, types[number], NO_CUE)
                as_listed = as_listed._replace(name=entry.name, gazetteer_id=entry.gazetteer_id)
                named[number] = _with_listed_name(named[number], as_listed)
        return named

    def _read_texts(self, texts: list[str]) -> list[Phrase]:
        """Each as a phrase whose grammar is unknown."""
        passages = self._lexicon.tokenise(texts)
        positions = np.arange(len(passages.starts))
        words = self._lexicon.analyse_tokens(passages, positions)
        return read_phrases(passages, positions, words, np.zeros_like(positions), passages.field_tokens)

    def _name_phrase(self, phrase: Phrase, entity_type: int, cue: int) -> Named:
        role, agreement = self._roles[entity_type], self._agreements.get(cue, _NO_AGREEMENT)
        if role is Role.NAME:
            key = key_of(phrase.without_punctuation(), self._inflector)
            return Named(key, nominative_name(phrase, agreement, self._inflector))
        if role is Role.PERSON:
            key, name, person = name_person(phrase, agreement, self._inflector)
            return Named(key, name, person=person)
        folded, name = [word.folded for word in phrase.words], undeclined_name(phrase, self._lexicon)
        if role is Role.DATE:
            return Named(key_of(phrase.words, self._inflector), name, date=self._date_reader.read(folded, cue))
        return Named(" ".join(folded), name)

    def _date_values(self, labelled: Labelled, numbers: np.ndarray, published: pa.Array | None) -> pa.Array:
        """For each span; null for one that is no date."""
        is_date = self._is_date[labelled.spans.types]
        starts = labelled.spans.starts[is_date]
        parts = [self._named[number].date for number in numbers[is_date].tolist()]
        days, tenses = [None] * len(parts), np.full(len(parts), NO_TENSE)
        if parts and published is not None:
            of_article = published.to_pylist()
            days = [of_article[article] for article in labelled.tokens.passages.article_of(starts).tolist()]
            if unsure := [place for place, each in enumerate(parts) if each and each.needs_tense]:
                tenses[unsure] = tenses_at(labelled, starts[unsure], self._rules.dates)
        dates = zip(parts, days, tenses.tolist(), strict=True)
        values = [self._date_value(each, day, tense) if each else None for each, day, tense in dates]
        date_numbers = pa.array(np.cumsum(is_date) - 1, mask=~is_date)
        return pa.array(values, pa.string()).take(date_numbers)


def _with_listed_name(own: Named, listed: Named) -> Named:
    """A surname alone, or with an initial, may be another person's, so it keeps its own description for linking."""
    if own.person.words >= listed.person.words:
        # The text shows a person's gender better than a bare name does.
        return listed._replace(person=listed.person._replace(gender=own.person.gender))
    genders = {own.person.sure_gender, listed.person.gender} - {UNKNOWN}
    return own._replace(presumed=listed) if len(genders) < 2 else own


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Naming makes a great many short-lived tuples and no cycles. Collecting meanwhile only takes time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
