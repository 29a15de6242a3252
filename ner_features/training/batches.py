"""Training sentences, drawn at random in batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

HEADLINE_SHARE, SWAPPED_SHARE = 0.1, 0.15  # the shares of sentences seen as headlines, and with other names
AS_WRITTEN, AS_HEADLINE, FIRST_SWAPPED = range(3)  # the versions of a sentence


@dataclass
class TrainingSentences:
    """Sentences as word numbers. Sentence i is tokens offsets[i]:offsets[i + 1]."""

    features: np.ndarray  # [word, feature]; numbers past `hashed` are rows of `vectors`, a block per vector feature
    hashed: int
    vectors: np.ndarray
    words: np.ndarray  # [version, token]: as written, in capitals, and any with other names
    contexts: np.ndarray  # [version, token]: as written, and in capitals
    offsets: np.ndarray
    targets: np.ndarray  # [token] labels, or [token, choice] options

    def among(self, usable: np.ndarray) -> np.ndarray:
        """The numbers of the sentences whose tokens are flagged."""
        return np.flatnonzero(usable[self.offsets[:-1]])


class Minibatch(NamedTuple):
    """The tokens of one training step."""

    bounds: np.ndarray  # sentence i is tokens bounds[i]:bounds[i + 1]
    words: np.ndarray
    contexts: np.ndarray
    targets: np.ndarray


def draw_sentences(
    data: TrainingSentences, sentences: np.ndarray, size: int, random: np.random.Generator
) -> Iterator[Minibatch]:
    """Endless batches of about `size` tokens, epoch after epoch."""
    swapped = len(data.words) - FIRST_SWAPPED
    changed = [HEADLINE_SHARE, *(SWAPPED_SHARE / swapped for _ in range(swapped))]
    shares = [1 - sum(changed), *changed]
    while True:
        order = random.permutation(sentences)
        filled = np.cumsum(np.diff(data.offsets)[order]) // size
        for chosen in np.split(order, np.flatnonzero(np.diff(filled)) + 1):
            lengths = data.offsets[chosen + 1] - data.offsets[chosen]
            bounds = np.append(0, np.cumsum(lengths))
            tokens = np.arange(bounds[-1]) + np.repeat(data.offsets[chosen] - bounds[:-1], lengths)
            versions = random.choice(len(shares), len(chosen), p=shares).repeat(lengths)
            contexts = data.contexts[np.where(versions == AS_HEADLINE, AS_HEADLINE, AS_WRITTEN), tokens]
            yield Minibatch(bounds, data.words[versions, tokens], contexts, data.targets[tokens])
