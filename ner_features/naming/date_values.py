"""The values of a batch's dates. Each distinct phrase is read once, and placed once for each day of publication."""

from datetime import date

import numpy as np
import pyarrow as pa

from ner_features.naming.date_parts import DateParts, DatePhraseReader
from ner_features.naming.dates import NO_TENSE, date_value, tenses_at
from ner_features.text.hashing import ABSENT, Index, append_rows, combine
from ner_features.text.lexicon import Lexicon
from ner_features.text.spans import Labelled
from ner_features.text.strings import StringColumn

MOST_DATES = 200_000  # with more phrases or values than this cached, the cache starts afresh
_NO_DAY, _EPOCH = 0, date(1970, 1, 1).toordinal()  # days are ordinals
_TENSES = 3
_NO_VALUE, _NEEDS_TENSE = ABSENT, -2


class DateValues:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._rules = lexicon, lexicon.language.rules.dates
        self._reader = DatePhraseReader(lexicon.language)
        self._start_afresh()

    def of(
        self, labelled: Labelled, is_date: np.ndarray, cues: np.ndarray, hashes: np.ndarray, published: pa.Array | None
    ) -> pa.Array:
        """For each span, of which the arguments give the cues and fingerprints; null for one that is no date."""
        if max(self._phrases.size, self._placed.size) > MOST_DATES:
            self._start_afresh()
        dates = np.flatnonzero(is_date)
        if not len(dates):
            return pa.nulls(len(is_date), pa.string())
        meanings = self._read(labelled, dates, cues, hashes)
        starts, days = labelled.spans.starts[dates], np.full(len(dates), _NO_DAY)
        if published is not None:
            of_article = published.cast(pa.date32()).view(pa.int32()).fill_null(_NO_DAY - _EPOCH).to_numpy() + _EPOCH
            days = np.where(self._is_relative[meanings], of_article[labelled.tokens.passages.article_of(starts)], days)
        values = np.full(len(is_date), _NO_VALUE, np.int32)
        values[dates] = self._place(meanings, days, np.full(len(dates), NO_TENSE))
        unsure = values[dates] == _NEEDS_TENSE
        if unsure.any():
            tenses = tenses_at(labelled, starts[unsure], self._rules)
            values[dates[unsure]] = self._place(meanings[unsure], days[unsure], tenses)
        return self._texts.take(values, values >= 0)

    def _start_afresh(self) -> None:
        self._phrases, self._meaning_of_phrase = Index(), np.zeros(0, np.int32)
        self._numbers: dict[DateParts | None, int] = {}
        self._meanings: list[DateParts | None] = []
        self._is_relative = np.zeros(0, np.bool_)  # [meaning]
        self._placed, self._value_of_placed, self._texts = Index(), np.zeros(0, np.int32), StringColumn()

    def _read(self, labelled: Labelled, dates: np.ndarray, cues: np.ndarray, hashes: np.ndarray) -> np.ndarray:
        """For each of these spans, its place in `_meanings`."""
        known = self._phrases.size
        phrases, new = self._phrases.add(hashes[dates])
        if len(new):
            spans = labelled.spans.take(dates[new])
            words = self._lexicon.analyse_tokens(labelled.tokens.passages, spans.positions()).spelled.folded_forms()
            bounds = spans.bounds().tolist()
            each = zip(bounds, bounds[1:], cues[dates[new]].tolist(), strict=False)
            numbers = self._numbered([self._reader.read(words[first:end], cue) for first, end, cue in each])
            self._meaning_of_phrase = append_rows(self._meaning_of_phrase, known, numbers)
        return self._meaning_of_phrase[phrases]

    def _numbered(self, meanings: list[DateParts | None]) -> np.ndarray:
        known = len(self._meanings)
        new = [parts for parts in dict.fromkeys(meanings) if parts not in self._numbers]
        self._numbers |= {parts: number for number, parts in enumerate(new, known)}
        self._meanings += new
        is_relative = np.array([parts is not None and parts.year is None for parts in new], np.bool_)
        self._is_relative = append_rows(self._is_relative, known, is_relative)
        return np.array([self._numbers[parts] for parts in meanings], np.int32)

    def _place(self, meanings: np.ndarray, days: np.ndarray, tenses: np.ndarray) -> np.ndarray:
        """For each date its row of `_texts`, or _NO_VALUE, or _NEEDS_TENSE."""
        known = self._placed.size
        numbers, new = self._placed.add(combine(days * _TENSES + tenses, meanings))
        if len(new):
            rows: list[int] = []
            texts: list[str] = []
            for meaning, day, tense in np.column_stack([meanings, days, tenses])[new].tolist():
                parts, published = self._meanings[meaning], None if day == _NO_DAY else date.fromordinal(day)
                if text := parts and date_value(self._rules, parts, published, tense):
                    rows.append(len(self._texts) + len(texts))
                    texts.append(text)
                else:
                    rows.append(_NEEDS_TENSE if parts and published and parts.needs_tense else _NO_VALUE)
            self._texts.append(pa.array(texts, pa.string()))
            self._value_of_placed = append_rows(self._value_of_placed, known, np.array(rows, np.int32))
        return self._value_of_placed[numbers]
