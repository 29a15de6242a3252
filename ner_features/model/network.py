"""A window network: scores for a token from the words around it.

A word's embedding is the sum of its features' rows. It gives a share of the first hidden layer to
itself, to REACH tokens either side and, optionally, to its whole sentence: the subject tells Ισπανία
the team from the country. Each further layer adds to a token what it sees there and a stride away.
The first layer's shares depend on the word alone, so they are computed once and cached.
"""

from typing import NamedTuple

import numpy as np

REACH = 2
WINDOW = 2 * REACH + 1
TAPS = 3  # a further layer sees the token a stride after, the token itself, and the one a stride before
SUBJECT_GAIN, SUBJECT_DAMPING = 2, 5  # the subject is gain * sum of shares / (tokens + damping)


class WindowNetwork(NamedTuple):
    """The weights. Every width is a multiple of LANES."""

    embeddings: np.ndarray  # [feature, embedding] int8
    embedding_scales: np.ndarray  # [feature]
    window: np.ndarray  # [embedding, WINDOW * hidden], then a block for the subject if there is one
    contexts: np.ndarray  # [context, hidden]
    strides: np.ndarray  # [layer]
    layers: np.ndarray  # [layer, hidden, TAPS * hidden]
    biases: np.ndarray  # [layer, hidden]
    output: np.ndarray  # [hidden, outputs]
    output_bias: np.ndarray
