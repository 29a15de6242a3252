"""What the networks are trained to get right."""

from collections.abc import Sequence

import numpy as np

from ner_features.model.crf import marginals, transition_factors
from ner_features.model.labels import OUTSIDE

BEAM = 9.0


class Choices:
    """Cross-entropy of several independent choices per token, whose scores stand side by side."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.cuts = np.cumsum([0, *sizes])
        self.outputs = int(self.cuts[-1])
        self.parameters: dict[str, np.ndarray] = {}

    def gradients(self, scores: np.ndarray, targets: np.ndarray, bounds: np.ndarray) -> dict[str, np.ndarray]:
        for choice in range(len(self.cuts) - 1):
            block = scores[:, self.cuts[choice] : self.cuts[choice + 1]]
            block[:] = np.exp(np.maximum(block - block.max(axis=1, keepdims=True), -20))
            block /= block.sum(axis=1, keepdims=True)
            block[np.arange(len(block)), targets[:, choice]] -= 1
        return {}


class Sequences:
    """The likelihood of whole label sequences under a CRF."""

    def __init__(self, labels: int) -> None:
        self.outputs = labels
        self.parameters = {"transitions": np.zeros((labels, labels), np.float32)}

    def gradients(self, scores: np.ndarray, targets: np.ndarray, bounds: np.ndarray) -> dict[str, np.ndarray]:
        pairs = np.zeros_like(self.parameters["transitions"])
        marginals(scores, bounds, self.factors(), pairs, BEAM)
        scores[np.arange(len(scores)), targets] -= 1
        path = np.insert(targets, bounds, OUTSIDE)
        np.subtract.at(pairs, (path[:-1], path[1:]), 1)
        return {"transitions": pairs}

    def factors(self) -> np.ndarray:
        return transition_factors(self.parameters["transitions"])
