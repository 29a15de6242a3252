"""Pretrained word vectors."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from threadpoolctl import threadpool_limits

from ner_features.errors import UserError

DIMENSIONS = 160
CLUSTER_COUNTS = (64, 256, 1024)
MOST_VECTORS = 50_000  # each costs about 300 bytes of model


class Vectors(NamedTuple):
    """Word i has the vector values[rows[i]], or none if its row is -1. Words may share one."""

    words: list[str]  # commonest first
    rows: np.ndarray
    values: np.ndarray


def read_vectors(path: Path) -> Vectors:
    """A spaCy pipeline's `vocab/vectors`, or a text file as fastText and word2vec write them."""
    words, rows, values = _from_spacy(path) if path.name == "vectors" else _from_text(path)
    values = values[:MOST_VECTORS] / np.maximum(np.linalg.norm(values[:MOST_VECTORS], axis=1, keepdims=True), 1e-6)
    values -= values.mean(axis=0)
    # Half-whitened principal components: the large ones, mostly frequency, should not drown the rest.
    axes = np.linalg.eigh(values.T.astype(float) @ values)[1][:, ::-1][:, :DIMENSIONS]
    values = values @ axes
    values /= np.sqrt(values.std(axis=0) + 1e-9)
    return Vectors(words, np.where(rows < MOST_VECTORS, rows, -1), (values / values.std() / 2).astype(np.float32))


def cluster(vectors: Vectors | None) -> np.ndarray:
    """[vector, coarse to fine] k-means clusters, then a row of -1 for words with no vector."""
    values = vectors.values if vectors else np.zeros((0, 1))
    clusters = np.full((len(values) + 1, len(CLUSTER_COUNTS)), -1, np.int16)
    for grain, count in enumerate(CLUSTER_COUNTS):
        if len(values) > count:
            with threadpool_limits(1):
                clusters[:-1, grain] = MiniBatchKMeans(count, batch_size=4096, n_init=1, random_state=0).fit_predict(
                    values
                )
    return clusters


def _from_spacy(path: Path) -> Vectors:
    try:
        from spacy.vocab import Vocab
    except ImportError as error:
        raise UserError(
            f"{path}: reading these vectors needs spaCy. Install ner-features with its `train` extra."
        ) from error
    vocabulary = Vocab().from_disk(path.parent)
    rows = vocabulary.vectors.key2row
    return Vectors(
        [vocabulary.strings[key] for key in rows], np.array(list(rows.values())), np.array(vocabulary.vectors.data)
    )


def _from_text(path: Path) -> Vectors:
    words, values = [], list[np.ndarray]()
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            word, _, numbers = line.rstrip().partition(" ")
            if not numbers or (number == 1 and word.isdigit() and numbers.isdigit()):
                continue
            words.append(word)
            if len(values) < MOST_VECTORS:
                try:
                    values.append(np.array(numbers.split(), np.float32).reshape(values[0].shape if values else -1))
                except ValueError as error:
                    raise UserError(
                        f"{path}, line {number}: expected a word and as many numbers as in the others."
                    ) from error
            elif len(words) == 10 * MOST_VECTORS:
                break
    if len(values) < 2:
        raise UserError(f"{path}: there are no word vectors in it.")
    return Vectors(words, np.arange(len(words)), np.array(values))
