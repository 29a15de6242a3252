"""From words to weighted sparse vectors."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ner_features.compiled import kernel
from ner_features.errors import UserError
from ner_features.topics.alphabet import unpacked
from ner_features.topics.hashing import (
    CHAR_BIT,
    NO_TERM,
    char_hashes,
    directory_of,
    edge_hashes,
    look_up,
    prefix_hashes,
    run_hashes,
)
from ner_features.topics.linear import SparseRows
from ner_features.topics.preparation import PreparedTexts
from ner_features.topics.settings import Features

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# In questions and headlines word order says more than spelling; in articles the two count alike.
SHORT_TEXT_WORDS = 50


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A column for each term: word n-grams and prefixes first, then character n-grams."""

    settings: Features
    terms: np.ndarray  # sorted hashes
    documents: np.ndarray  # for each term, how many training texts have it
    total_documents: int

    @classmethod
    def learn(cls, words: PreparedTexts, classes: np.ndarray, settings: Features) -> "Vocabulary":
        if settings.char_weight is None:
            short = np.median(np.diff(words.starts)) < SHORT_TEXT_WORDS
            settings = settings.model_copy(update={"char_weight": 0.5 if short else 1.0})
        found = _Terms.of(words, settings)
        terms = np.sort(np.concatenate([found.runs.ravel(), found.prefixes.ravel(), found.edges.ravel(), found.grams]))
        terms = terms[terms != np.concatenate([[NO_TERM], terms[:-1]])]
        counts = found.count(terms, directory_of(terms), lead_weight=0).matrix()
        documents = np.bincount(counts.indices, minlength=len(terms))
        kept = np.flatnonzero(documents >= settings.min_documents)
        if settings.top_per_class:
            in_class = (np.bincount(counts[classes == c].indices, minlength=len(terms)) for c in np.unique(classes))
            kept = np.unique(np.concatenate([_commonest(kept, n, settings.top_per_class) for n in in_class]))
        kept = _commonest(kept, documents, settings.max_terms)
        if not len(kept):
            raise UserError("no term is left to learn from. Loosen the `preparation` or `features` settings.")
        return cls(settings, terms[kept], documents[kept].astype(np.int32), len(words))

    def vectors(self, words: PreparedTexts) -> "csr_array":
        return self.rows(words).matrix()

    def rows(self, words: PreparedTexts) -> SparseRows:
        """A float32 row for each text."""
        matrix = _Terms.of(words, self.settings).count(self.terms, self._directory, self.settings.lead_weight)
        if self.settings.weighting == "binary":
            matrix.data[:] = 1
        elif self.settings.weighting == "log":
            np.log(matrix.data, out=matrix.data)
            matrix.data[:] += 1
        _weigh(
            matrix.indptr,
            matrix.indices,
            matrix.data,
            self._term_weights,
            int(np.searchsorted(self.terms, CHAR_BIT)),
            self.settings.char_weight or 1.0,
            self.settings.weighting == "normalised",
            self.settings.unit_length,
        )
        return matrix

    def documents_with_words(self, words: PreparedTexts) -> np.ndarray:
        """For each running word. A model that knows words only by their prefixes goes by the longest."""
        if self.settings.prefixes and not self.settings.word_ngrams:
            longest = prefix_hashes(*unpacked(words.distinct, np.uint32), max(self.settings.prefixes))
            return self.documents_with(longest)[words.ids]
        return self.documents_with(run_hashes(words.hashes(), words.starts, 1))

    def documents_with(self, hashes: np.ndarray) -> np.ndarray:
        columns = look_up(hashes, self.terms, self._directory)
        return np.where(columns >= 0, self.documents[columns], 0)

    def idf(self, documents: np.ndarray) -> np.ndarray:
        return np.log((1 + self.total_documents) / (1 + documents)) + 1

    @cached_property
    def _directory(self) -> np.ndarray:
        return directory_of(self.terms)

    @cached_property
    def _term_weights(self) -> np.ndarray:
        return (self.idf(self.documents) if self.settings.idf else np.ones(len(self.terms))).astype(np.float32)


def _commonest(columns: np.ndarray, documents: np.ndarray, limit: int) -> np.ndarray:
    columns = columns[documents[columns] > 0]
    return np.sort(columns[np.argsort(-documents[columns], kind="stable")[:limit]])


@dataclass(frozen=True, eq=False)
class _Terms:
    """Word n-grams for each running word, and prefixes and character n-grams once for each distinct word."""

    words: PreparedTexts
    runs: np.ndarray  # (n-gram lengths, running words)
    prefixes: np.ndarray  # (prefix lengths, distinct words)
    edges: np.ndarray  # (texts, edge terms)
    grams: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, words: PreparedTexts, settings: Features) -> "_Terms":
        runs, edges = np.empty((0, len(words.ids)), np.uint64), np.empty((len(words), 0), np.uint64)
        grams, bounds = np.empty(0, np.uint64), np.zeros(len(words.distinct) + 1, np.int64)
        spellings = unpacked(words.distinct, np.uint32)
        prefixes = np.empty((len(settings.prefixes), len(words.distinct)), np.uint64)
        for row, length in enumerate(settings.prefixes):
            prefixes[row] = prefix_hashes(*spellings, length)
        if settings.word_ngrams:
            hashes, (shortest, longest) = words.hashes(), settings.word_ngrams
            if settings.edge_words:
                edges = edge_hashes(hashes, words.starts, settings.edge_words)
            runs = np.stack([run_hashes(hashes, words.starts, n) for n in range(shortest, longest + 1)])
        if settings.char_ngrams:
            grams, bounds = char_hashes(*spellings, *settings.char_ngrams)
        return cls(words, runs, prefixes, edges, grams, bounds)

    def count(self, terms: np.ndarray, directory: np.ndarray, lead_weight: float) -> SparseRows:
        runs, prefixes, edges, grams = (
            look_up(hashes.ravel(), terms, directory).reshape(hashes.shape)
            for hashes in (self.runs, self.prefixes, self.edges, self.grams)
        )
        ids, starts = self.words.ids.copy(), self.words.starts
        runs = np.concatenate([runs, prefixes.take(ids, axis=1)])
        data, indices, indptr = _count(ids, starts, runs, edges, grams, self.bounds, len(terms), float(lead_weight))
        return SparseRows(data, indices, indptr, (len(self.words), len(terms)))


@kernel
def _count(
    ids: np.ndarray,
    starts: np.ndarray,
    runs: np.ndarray,
    edges: np.ndarray,
    grams: np.ndarray,
    bounds: np.ndarray,
    width: int,
    lead_weight: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """CSR counts (data, indices, indptr) of the columns in `runs`, `edges` and each word's `grams`; -1 is skipped.

    The terms of a text's nth word count 1 + lead_weight / n times.
    """
    room = runs.size + edges.size + 1
    for word in ids:
        room += bounds[word + 1] - bounds[word]
    data, indices, indptr = np.empty(room, np.float32), np.empty(room, np.int32), np.zeros(len(starts), np.int32)
    # Column -1 lands on the extra last entry, which is never 0 and so is never listed. This saves a branch.
    seen = np.zeros(width + 1, np.float32)
    seen[-1] = 1
    repeats = np.zeros(len(bounds) - 1, np.float32)
    size = 0
    for text in range(len(starts) - 1):
        for column in edges[text]:
            indices[size] = column
            size += seen[column] == 0
            seen[column] += 1
        for at in range(starts[text], starts[text + 1]):
            weight = np.float32(1 + lead_weight / (at - starts[text] + 1))
            repeats[ids[at]] += weight
            for length in range(len(runs)):
                indices[size] = column = runs[length, at]
                size += seen[column] == 0
                seen[column] += weight
        for word in ids[starts[text] : starts[text + 1]]:
            times = repeats[word]
            if times:
                repeats[word] = 0
                for gram in range(bounds[word], bounds[word + 1]):
                    indices[size] = column = grams[gram]
                    size += seen[column] == 0
                    seen[column] += times
        for at in range(indptr[text], size):
            data[at], seen[indices[at]] = seen[indices[at]], 0
        indptr[text + 1] = size
    return data[:size], indices[:size], indptr


@kernel
def _weigh(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    term_weights: np.ndarray,
    first_char: int,
    char_weight: float,
    as_shares: bool,
    unit_length: bool,
) -> None:
    """Scale `data` in place. A row's word terms come before its character terms, and each part is scaled alone."""
    for row in range(len(indptr) - 1):
        middle = indptr[row]
        while middle < indptr[row + 1] and indices[middle] < first_char:
            middle += 1
        for part, scale in ((slice(indptr[row], middle), 1.0), (slice(middle, indptr[row + 1]), char_weight)):
            values, columns = data[part], indices[part]
            total = squares = 0.0
            for at in range(len(values)):
                total += values[at]
                values[at] *= term_weights[columns[at]]
                squares += values[at] * values[at]
            if len(values) and (unit_length or as_shares):
                scale /= np.sqrt(squares) if unit_length else total
            values *= np.float32(scale)
