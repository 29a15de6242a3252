"""A village that is followed by its region, as in Ανώγεια Ρεθύμνου, is two places."""

import numpy as np

from ner_features.model.model import Model
from ner_features.text.grammar import POS, pos_of
from ner_features.text.hashing import ABSENT, Index
from ner_features.text.spans import Labelled, Spans
from ner_features.text.spelling import DOT, TITLE_CASE

SURELY_A_NAME = 5  # the least capital share of a word that is no common noun or adjective


class Regions:
    """The language's regions, in the form that they have after a place."""

    def __init__(self, model: Model) -> None:
        self._capital_shares, regions = model.lexicon.entries.capital_share, model.language.rules.writing.regions
        self._by_type = {
            number: Index(model.lexicon.analyse_strings(regions[name].split()).spelled.hashes)
            for number, name in enumerate(model.types)
            if name in regions
        }

    def part(self, labelled: Labelled) -> Spans:
        spans, tokens = labelled.spans, labelled.tokens
        for kind, regions in self._by_type.items():
            long = np.flatnonzero((spans.types == kind) & (spans.ends - spans.starts > 1))
            in_region = long[regions.find(tokens.columns.forms[tokens.words[spans.ends[long] - 1]]) != ABSENT]
            if len(in_region):
                parted = in_region[self._are_names(labelled, spans.ends[in_region] - 2)]
                seams = spans.ends[parted] - 1
                spans = Spans(
                    np.insert(spans.starts, parted + 1, seams),
                    np.insert(spans.ends, parted, seams),
                    np.insert(spans.types, parted, kind),
                    np.insert(spans.confidences, parted, spans.confidences[parted]),
                )
        return spans

    def _are_names(self, labelled: Labelled, positions: np.ndarray) -> np.ndarray:
        """Unlike the first words of Νομός Ρεθύμνου, Ν. Λευκάδας and Δυτικής Αττικής."""
        tokens, passages = labelled.tokens, labelled.tokens.passages
        ranks = tokens.columns.ranks[tokens.words[positions]]
        mostly_capitalised = (ranks == ABSENT) | (self._capital_shares[ranks] >= SURELY_A_NAME)
        written_out = passages.chars[passages.ends[positions] - 1] != DOT
        is_adjective = pos_of(labelled.tags_at(positions)) == POS.index("ADJ")
        return (
            mostly_capitalised
            & written_out
            & ~is_adjective
            & (tokens.columns.cases[tokens.words[positions]] == TITLE_CASE)
        )
