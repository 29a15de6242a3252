"""How the sequence model read the same word elsewhere in its article."""

import numpy as np

from ner_features.compiled import kernel
from ner_features.model.candidates import HYPOTHESES, Candidates
from ner_features.model.labels import type_of
from ner_features.text.hashing import Index, combine
from ner_features.text.tokens import Tokens

ALONE = -1


def other_occurrences(tokens: Tokens, candidates: Candidates) -> np.ndarray:
    """[candidate, (first, second, count)], over the other candidates of its article that have its root.

    `first` and `second` are the mean probability there of the types of its own two likeliest labels, or ALONE.
    """
    articles = tokens.passages.article_of(candidates.positions)
    roots = tokens.columns.roots[tokens.words[candidates.positions]]
    groups, firsts = Index().add(combine(articles, roots))
    kinds = type_of(candidates.labels) + 1  # the types, with 0 for O
    return mean_of_others(groups, len(firsts), kinds, candidates.scores)


@kernel
def mean_of_others(groups: np.ndarray, group_count: int, kinds: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """`other_occurrences` from [candidate] groups, and [candidate, hypothesis] kinds and scores."""
    sums = np.zeros((group_count, kinds.max() + 1 if len(kinds) else 0), np.float32)
    sizes = np.zeros(group_count, np.float32)
    for candidate in range(len(groups)):
        sizes[groups[candidate]] += 1
        for hypothesis in range(HYPOTHESES):
            sums[groups[candidate], kinds[candidate, hypothesis]] += scores[candidate, hypothesis]
    result = np.empty((len(groups), 3), np.float32)
    for candidate in range(len(groups)):
        others = sizes[groups[candidate]] - 1
        for hypothesis in range(2):
            kind = kinds[candidate, hypothesis]
            elsewhere = sums[groups[candidate], kind]
            for own in range(HYPOTHESES):
                elsewhere -= scores[candidate, own] * (kinds[candidate, own] == kind)
            result[candidate, hypothesis] = max(elsewhere, 0) / others if others else ALONE
        result[candidate, 2] = others
    return result
