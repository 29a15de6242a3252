"""Running a window network (see network.py) on the tokens of a batch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ner_features.model.layers import run_sentences
from ner_features.model.network import WindowNetwork
from ner_features.model.workspace import workspace
from ner_features.text.tokens import Tokens

BLOCK_TOKENS = 16_000  # the networks' scores for this many stay in the processor's cache


class Block(NamedTuple):
    """A stretch of whole sentences of a batch. Its own positions count from `start`."""

    start: int
    features: np.ndarray  # [word, feature], for all words
    words: np.ndarray
    contexts: np.ndarray
    sentences: np.ndarray  # sentence s is tokens sentences[s]:sentences[s + 1]

    def part_of(self, of_batch: np.ndarray) -> np.ndarray:
        """Its stretch of an array that has a value for each token of the batch."""
        return of_batch[self.start : self.start + len(self.words)]


def blocks(tokens: Tokens) -> Iterator[Block]:
    """At least one, even if it is empty."""
    bounds = tokens.passages.sentences
    first, sentence_count = 0, len(bounds) - 1
    while True:
        last = min(int(np.searchsorted(bounds, bounds[first] + BLOCK_TOKENS)), sentence_count)
        start, end = int(bounds[first]), int(bounds[last])
        words, contexts = tokens.words[start:end], tokens.contexts[start:end]
        yield Block(start, tokens.columns.features, words, contexts, bounds[first : last + 1] - start)
        if last == sentence_count:
            return
        first = last


class NetworkRunner:
    """A network with its cache, which goes by word number: it serves the tokens of one `WordCache`."""

    def __init__(self, network: WindowNetwork) -> None:
        self._network = network
        self._space = workspace(network)

    def scores(self, block: Block, wanted: np.ndarray) -> np.ndarray:
        """[wanted token, output], for a flag on each token of the block.

        Only what those depend on is computed, and a token's scores do not depend on which others are wanted.
        """
        scores = np.empty((np.count_nonzero(wanted), len(self._network.output_bias)), np.float32)
        _, features, words, contexts, sentences = block
        run_sentences(self._network, self._space, features, words, contexts, sentences, wanted, scores)
        return scores
