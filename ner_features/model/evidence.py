"""The columns of forest_input.py, worked out in arrays for any tokens of a batch."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ner_features.model.candidates import Candidates
from ner_features.model.forest_input import (
    ARTICLE_COLUMNS,
    GAZETTEER_KEY,
    HYPOTHESIS_LABELS,
    HYPOTHESIS_SCORES,
    MISSING,
    NEIGHBOURS,
    NumberColumns,
    neighbour_columns,
)
from ner_features.model.labels import OUTSIDE
from ner_features.model.occurrences import article_columns
from ner_features.model.token_grammar import TokenGrammar
from ner_features.text.contexts import FIRST
from ner_features.text.grammar import morphology_of, pos_of
from ner_features.text.hashing import ABSENT
from ner_features.text.lexicon import Lexicon
from ner_features.text.tokens import Tokens

_OFFSETS = sorted({offset for _, offset in NEIGHBOURS.values()})
# The sequence model's columns, and their values for a token that is no candidate, and so surely outside.
_SURELY_OUTSIDE = {
    **dict.fromkeys(HYPOTHESIS_LABELS, np.int32(OUTSIDE)),
    **dict.fromkeys((*HYPOTHESIS_SCORES, *ARTICLE_COLUMNS), np.float32(0)),
    "first_score": np.float32(1),
}


class ListedTokens(NamedTuple):
    """What the gazetteers say of the tokens of a batch."""

    entries: np.ndarray  # [token] the entry that matches the phrase around it, or ABSENT
    places: np.ndarray  # [token] its `gazetteer_place`
    entry_columns: NumberColumns  # GAZETTEER_COLUMNS by entry, then a row of MISSING


@dataclass(frozen=True)
class Evidence:
    """All that the forest may look at in one batch. `tag` asks about the candidates, and a table about every token."""

    tokens: Tokens
    candidates: Candidates
    grammar: TokenGrammar
    listed: ListedTokens
    lexicon: Lexicon

    def columns(self, positions: np.ndarray) -> dict[str, np.ndarray]:
        """All the COLUMNS for the tokens at these positions, with their `lemma` and GAZETTEER_KEY."""
        neighbours = {offset: self._neighbours(positions, offset) for offset in _OFFSETS}
        # Asked for together, tokens that stand side by side share the grammar network's work.
        self.grammar.tags_at(np.concatenate([positions, *neighbours.values()]))

        def ahead(column: str, offset: int) -> np.ndarray:
            theirs = neighbours[offset]
            return np.where(theirs == positions, MISSING, self._column(column, theirs))

        own = self.own_columns(positions)
        joined = {name: values[own[GAZETTEER_KEY]] for name, values in self.listed.entry_columns.items()}
        return own | neighbour_columns(ahead) | joined

    def own_columns(self, positions: np.ndarray) -> dict[str, np.ndarray]:
        """Only the OWN_COLUMNS, with `lemma`, a number that `grammar.lemma_texts` knows, and GAZETTEER_KEY."""
        words = self.tokens.words[positions]
        ranks = self.tokens.columns.ranks[words]
        lemmas, lemma_codes = self.grammar.lemmas_at(positions)
        return {
            **{name: self._column(name, positions) for name in ("pos", "morphology", *_SURELY_OUTSIDE)},
            "lemma": lemmas,
            "lemma_code": lemma_codes,
            "letter_case": self.tokens.columns.cases[words],
            "capital_share": self.lexicon.entries.capital_share[ranks],
            "word_rank": ranks,
            "context": self.tokens.contexts[positions],
            "gazetteer_place": self.listed.places[positions],
            GAZETTEER_KEY: self.listed.entries[positions],
        }

    def _column(self, name: str, positions: np.ndarray) -> np.ndarray:
        """One of those that a token's neighbours may copy: the grammar's, or the sequence model's."""
        if name == "pos":
            return pos_of(self.grammar.tags_at(positions))
        if name == "morphology":
            return morphology_of(self.grammar.tags_at(positions))
        return self._candidate_columns[name].take(self._candidate_numbers.take(positions))

    def _neighbours(self, positions: np.ndarray, offset: int) -> np.ndarray:
        """The position of the token before (-1) or after (1) each; its own where the sentence has none."""
        later = positions + max(offset, 0)
        return np.where(self._opens_sentence[later], positions, positions + offset)

    @cached_property
    def _opens_sentence(self) -> np.ndarray:
        """[token], and then True for the end of the batch."""
        return np.append(self.tokens.contexts & FIRST != 0, True)

    @cached_property
    def _candidate_numbers(self) -> np.ndarray:
        """[token] which candidate it is, or ABSENT."""
        numbers = np.full(len(self.tokens), ABSENT, np.int32)
        numbers[self.candidates.positions] = np.arange(len(self.candidates.positions))
        return numbers

    @cached_property
    def _candidate_columns(self) -> dict[str, np.ndarray]:
        """The sequence model's columns by candidate, then a row for all other tokens."""
        columns = {
            **dict(zip(HYPOTHESIS_LABELS, self.candidates.labels.T, strict=True)),
            **dict(zip(HYPOTHESIS_SCORES, self.candidates.scores.T, strict=True)),
            **dict(
                zip(ARTICLE_COLUMNS, article_columns(self.tokens, self.candidates, self.lexicon.language), strict=True)
            ),
        }
        return {name: np.concatenate([values, [_SURELY_OUTSIDE[name]]]) for name, values in columns.items()}
