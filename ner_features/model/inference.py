"""Running a window network (see network.py) on the tokens of a batch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ner_features.model.layers import first_layer, next_layer, tapped, weigh
from ner_features.model.matrices import Matrix
from ner_features.model.memory import aligned_empty
from ner_features.model.network import TAPS, WindowNetwork
from ner_features.model.shares import ShareCache
from ner_features.text.sentences import LONGEST_SENTENCE
from ner_features.text.tokens import Tokens

BLOCK_TOKENS = 16_000  # the networks' scores for this many stay in the processor's cache


class Block(NamedTuple):
    """A stretch of whole sentences of a batch. Its own positions count from `start`."""

    start: int
    features: np.ndarray  # [word, feature], for all words
    words: np.ndarray
    contexts: np.ndarray
    sentences: np.ndarray  # sentence s is tokens sentences[s]:sentences[s + 1]

    def flagged(self, flags: np.ndarray) -> np.ndarray:
        """Its own positions that are flagged, given a flag for each token of the batch."""
        return flags[self.start : self.start + len(self.words)].nonzero()[0]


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

    def __init__(self, network: WindowNetwork, eight_bits: bool = False) -> None:
        self._network, self._hidden = network, network.contexts.shape[1]
        self._cache = ShareCache(network, eight_bits, BLOCK_TOKENS + LONGEST_SENTENCE)
        self._layers = [
            Matrix(np.stack(np.hsplit(weights, TAPS)), bias, eight_bits)
            for weights, bias in zip(network.layers, network.biases, strict=True)
        ]
        self._output = Matrix(network.output[None], network.output_bias, eight_bits)

    def scores(self, block: Block, positions: np.ndarray) -> np.ndarray:
        """[position, output], for some of the block's positions, in their order.

        Only what those depend on is computed, and a token's scores do not depend on which others are asked for.
        """
        states = self._states(block, positions, len(self._layers))
        return self._output.apply(states, np.arange(len(positions)).reshape(-1, 1))

    def log_odds(self, block: Block, positions: np.ndarray) -> np.ndarray:
        """Of a network with two outputs: the second score less the first."""
        weights, bias = self._network.output, self._network.output_bias
        odds = np.full(len(positions), bias[1] - bias[0])
        weigh(self._states(block, positions, len(self._layers)), weights[:, 1] - weights[:, 0], odds)
        return odds

    def _states(self, block: Block, positions: np.ndarray, layer: int) -> np.ndarray:
        """[position, hidden] after this many further layers, and then a row of zeros."""
        _, features, words, contexts, sentences = block
        states = aligned_empty((len(positions) + 1, self._hidden), np.float32)
        states[-1] = 0
        if layer:
            needed, sources = tapped(positions, sentences, self._network.strides[layer - 1])
            below = self._states(block, needed, layer - 1)
            next_layer(below, sources, self._layers[layer - 1].apply(below, sources), states)
        else:
            shares, subject = self._cache.of(features, words), np.zeros(self._hidden, np.float32)
            first_layer(*shares, self._network.contexts, contexts, sentences, positions, subject, states)
        return states
