"""What the rest of its article says of a candidate: the same word, the same name, and the names beside it."""

import numpy as np

from ner_features.compiled import inlined, kernel
from ner_features.model.candidates import HYPOTHESES, Candidates
from ner_features.model.labels import OUTSIDE, is_inside, type_of
from ner_features.text.contexts import FIRST
from ner_features.text.hashing import ABSENT, SEED, Index, combine, look_up, mix, mix_word
from ner_features.text.language import Language
from ner_features.text.tokens import Tokens

ALONE = -1
WIDEST_GAP = 2  # tokens between partners: a link, and perhaps an article


def article_columns(tokens: Tokens, candidates: Candidates, language: Language) -> list[np.ndarray]:
    """The ARTICLE_COLUMNS of forest_input.py. A name, here, is a span of the sequence model's first labels."""
    positions, first_labels = candidates.positions, candidates.labels[:, 0]
    articles, roots = tokens.passages.article_of(positions), tokens.columns.roots[tokens.words[positions]]
    names = _name_bounds(positions, first_labels, tokens.contexts)
    kinds = type_of(candidates.labels) + 1  # the types, with 0 for O
    columns = []
    for keys in (roots, _places_in_names(roots, names)):
        pairs = combine(articles, keys)
        groups = Index(pairs)
        columns += list(mean_of_others(groups.find(pairs), groups.size, kinds, candidates.scores).T)
    links = language.word_lists.links
    return [*columns, *_partners(candidates, names, tokens.words, tokens.contexts, tokens.columns.forms, links).T]


@kernel
def _name_bounds(positions: np.ndarray, labels: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    """Name i is the candidates bounds[i]:bounds[i + 1]. A candidate that is taken for O stands alone."""
    bounds, count = np.empty(len(positions) + 1, np.int64), 0
    for candidate in range(len(positions)):
        follows = candidate > 0 and positions[candidate] == positions[candidate - 1] + 1
        bounds[count] = candidate
        count += not (follows and is_inside(labels[candidate]) and not contexts[positions[candidate]] & FIRST)
    bounds[count] = len(positions)
    return bounds[: count + 1]


@kernel
def _places_in_names(roots: np.ndarray, names: np.ndarray) -> np.ndarray:
    """[candidate] a hash of all the roots of its name, and of its own place there."""
    hashes = np.empty(len(roots), np.int64)
    for name in range(len(names) - 1):
        state = SEED
        for candidate in range(names[name], names[name + 1]):
            state = mix_word(state, roots[candidate])
        for candidate in range(names[name], names[name + 1]):
            hashes[candidate] = mix(state, candidate - names[name])
    return hashes


@kernel
def _partners(
    candidates: Candidates,
    names: np.ndarray,
    words: np.ndarray,
    contexts: np.ndarray,
    forms: np.ndarray,
    links: np.ndarray,
) -> np.ndarray:
    """[candidate, (first, second)]: the probability of its two labels' types, summed over the names linked to its own.

    Those are its neighbours in a list, and the acronym or the full name that stands in brackets.
    """
    positions, support, previous = candidates.positions, np.zeros((len(candidates.positions), 2), np.float32), ABSENT
    for name in range(len(names) - 1):
        if candidates.labels[names[name], 0] == OUTSIDE:
            continue
        if previous != ABSENT:
            link, start = positions[names[previous + 1] - 1] + 1, positions[names[name]]
            near = (
                0 < start - link <= WIDEST_GAP and not (contexts[link] | contexts[start] | contexts[start - 1]) & FIRST
            )
            if near and look_up(links, forms[words[link]]) != ABSENT:
                _add_support(support, candidates, names[name], names[name + 1], names[previous])
                _add_support(support, candidates, names[previous], names[previous + 1], names[name])
        previous = name
    return support


@inlined
def _add_support(support: np.ndarray, candidates: Candidates, first: int, end: int, partner: int) -> None:
    for candidate in range(first, end):
        for own in range(2):
            for theirs in range(HYPOTHESES):
                if type_of(candidates.labels[candidate, own]) == type_of(candidates.labels[partner, theirs]):
                    support[candidate, own] += candidates.scores[partner, theirs]


@kernel
def mean_of_others(groups: np.ndarray, group_count: int, kinds: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """[candidate, (first, second, count)] over the others of its group, from [candidate, hypothesis] kinds and scores.

    `first` and `second` are the mean probability there of the kinds of its own two likeliest labels, or ALONE.
    """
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
