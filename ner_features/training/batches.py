"""Training sentences, drawn at random in batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ner_features.model.candidates import runs_of

HEADLINE_SHARE, SWAPPED_SHARE = 0.1, 0.15  # the shares of sentences seen as headlines, and with other names
AS_WRITTEN, AS_HEADLINE, FIRST_SWAPPED = range(3)  # the versions of a sentence
LEAST_INTEREST, FADING = 0.01, 0.1  # a token is plain once its interest, which fades by epoch, is this low
PLAIN_SHARE_OF_HEADLINES = 0.25  # in capitals a plain word may look like a name, so this many more are scored


@dataclass
class TrainingSentences:
    """Sentences as word numbers. Sentence i is tokens offsets[i]:offsets[i + 1]."""

    features: np.ndarray  # [word, feature]; numbers past `hashed` are rows of `vectors`, a block per vector feature
    hashed: int
    vectors: np.ndarray
    words: np.ndarray  # [version, token]: as written, in capitals, and any with other names
    contexts: np.ndarray  # [version, token]: as written, and in capitals
    offsets: np.ndarray
    targets: np.ndarray  # [token] rows of `Sequences.allowed`, or [token, choice] options

    def among(self, usable: np.ndarray) -> np.ndarray:
        """The numbers of the sentences whose tokens are flagged."""
        return np.flatnonzero(usable[self.offsets[:-1]])


class Minibatch(NamedTuple):
    """The tokens of one training step. Only some are scored; the others are their context."""

    positions: np.ndarray  # in the corpus
    sentences: np.ndarray  # [token] its sentence's number in the batch
    words: np.ndarray
    contexts: np.ndarray
    scored: np.ndarray  # [token] flags
    targets: np.ndarray  # of the scored ones

    def runs(self) -> np.ndarray:
        """Where among the scored tokens each run of neighbours begins, then where the last one ends."""
        return runs_of(np.flatnonzero(self.scored), self.contexts)


class Sampler:
    """Draws batches, epoch after epoch. Most tokens are soon known to be plain words, and are then seldom scored."""

    def __init__(
        self, data: TrainingSentences, sentences: np.ndarray, plain_share: float, random: np.random.Generator
    ) -> None:
        self._data, self._sentences, self._plain_share, self._random = data, sentences, plain_share, random
        self._lengths, self._interest = np.diff(data.offsets), np.ones(len(data.targets), np.float32)
        self.tokens = int(self._lengths[sentences].sum())

    def batches(self, size: int) -> Iterator[Minibatch]:
        """Endless ones of about `size` tokens."""
        swapped = len(self._data.words) - FIRST_SWAPPED
        changed = [HEADLINE_SHARE, *(SWAPPED_SHARE / swapped for _ in range(swapped))]
        shares = [1 - sum(changed), *changed]
        while True:
            order = self._random.permutation(self._sentences)
            versions = self._random.choice(len(shares), len(self._lengths), p=shares)
            filled = np.cumsum(self._lengths[order]) // size
            for chosen in np.split(order, np.flatnonzero(np.diff(filled)) + 1):
                yield self._batch(chosen, versions[chosen])

    def note(self, batch: Minibatch, interest: np.ndarray) -> None:
        """Remember how much each of the scored tokens had to teach."""
        positions = batch.positions[batch.scored]
        self._interest[positions] = np.maximum(interest, FADING * self._interest[positions])

    def _batch(self, chosen: np.ndarray, versions: np.ndarray) -> Minibatch:
        data, lengths = self._data, self._lengths[chosen]
        sentences = np.repeat(np.arange(len(chosen)), lengths)
        positions = np.arange(len(sentences)) + (data.offsets[chosen + 1] - np.cumsum(lengths))[sentences]
        as_headline = versions[sentences] == AS_HEADLINE
        chances = self._plain_share + PLAIN_SHARE_OF_HEADLINES * as_headline
        scored = (self._interest[positions] > LEAST_INTEREST) | (self._random.random(len(positions)) < chances)
        words = data.words[versions[sentences], positions]
        contexts = data.contexts[np.where(as_headline, AS_HEADLINE, AS_WRITTEN), positions]
        return Minibatch(positions, sentences, words, contexts, scored, data.targets[positions[scored]])
