"""The grammar and lemmas of a batch's tokens, found only for those that someone asks about."""

import numpy as np

from ner_features.compiled import kernel
from ner_features.model.inference import NetworkRunner, blocks
from ner_features.model.lemmas import LemmaCache
from ner_features.text.grammar import CHOICES, tag_of
from ner_features.text.tokens import Tokens

_UNTAGGED = -1


class TokenGrammar:
    """Tokens that came with a tag or a lemma keep it. Without a network, the others are all of the unknown POS, X."""

    def __init__(self, tokens: Tokens, network: NetworkRunner | None, lemmas: LemmaCache) -> None:
        self._tokens, self._network, self._lemmas = tokens, network, lemmas
        self._tags = np.full(len(tokens), _UNTAGGED if network else tag_of("X", None), np.int32)
        if given := tokens.passages.given_tags:
            self._tags[list(given)] = list(given.values())

    def tags_at(self, positions: np.ndarray) -> np.ndarray:
        """The tags of text/grammar.py, for an array of any shape and order."""
        tags = self._tags.take(positions)
        untagged = tags == _UNTAGGED
        if self._network is None or not untagged.any():
            return tags
        wanted = np.zeros(len(self._tags), np.bool_)
        wanted[positions[untagged]] = True
        for block in blocks(self._tokens):
            if len(asked := block.flagged(wanted)):
                self._tags[block.start + asked] = _best_tags(self._network.scores(block, asked))
        return self._tags.take(positions)

    def lemmas_at(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each token's lemma as a number for `lemma_texts`, and as the code by which the forest knows it."""
        numbers = self._lemmas.numbers(self._tokens.passages, positions, self.tags_at(positions))
        return numbers, self._lemmas.codes[numbers]

    def lemma_texts(self, numbers: np.ndarray) -> list[str]:
        """For the numbers that `lemmas_at` gave last."""
        texts = self._lemmas.texts
        return [texts[number] for number in numbers.tolist()]


@kernel
def _best_tags(scores: np.ndarray) -> np.ndarray:
    """[token] tags from [token, option] scores, in which the options of the CHOICES stand side by side."""
    tags = np.empty(len(scores), np.int32)
    for token in range(len(scores)):
        first_option = tag = 0
        for options in CHOICES:
            best, highest = 0, scores[token, first_option]
            for option in range(1, options):
                score = scores[token, np.uint64(first_option + option)]
                best, highest = (option, score) if score > highest else (best, highest)
            tag = tag * options + best
            first_option += options
        tags[token] = tag
    return tags
