"""More sentences from the same labels: each name swapped for another of its type and length."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ner_features.model.labels import type_of
from ner_features.text.spans import EntityTypes, Role, has_role
from ner_features.training.corpus import Corpus

VERSIONS = 10
FROM_WORD_LISTS = 0.3  # the share of people's first names and surnames that come from the word lists
FROM_NAME_LISTS = 0.15  # the share of whole names that come from the name lists of their type
MOST_FAVOUR = 30


class ListedWords(NamedTuple):
    """As word numbers."""

    first_names: np.ndarray
    surnames: np.ndarray
    names: dict[tuple[int, int], np.ndarray]  # [name, word], by type and length


def swapped_words(
    corpus: Corpus, usable: np.ndarray, types: EntityTypes, listed: ListedWords, seed: int
) -> list[np.ndarray]:
    """VERSIONS of the word numbers. Names are taken only from, and put only among, the `usable` tokens."""
    random, words, gold = np.random.default_rng(seed), corpus.written.words, corpus.gold
    versions, is_person = np.tile(words, (VERSIONS, 1)), has_role(types, Role.PERSON)
    alike = defaultdict(list)
    for start, end, kind in gold.triples():
        if usable[start]:
            alike[kind, end - start].append(start)
    for (kind, length), starts in alike.items():
        places = np.array(starts)[:, None] + np.arange(length)
        names = random.choice(np.unique(words[places], axis=0), (VERSIONS, len(starts)))
        if is_person[kind] and length == 2 and len(listed.surnames):
            elsewhere = words[usable & (type_of(corpus.labels) != kind)]
            for place, options in enumerate((listed.first_names, listed.surnames)):
                # Names that are other words too (Παρασκευή, Νίκη) have the most to teach.
                favour = 1.0 + np.minimum(np.bincount(elsewhere, minlength=options.max() + 1)[options], MOST_FAVOUR)
                chosen = random.random(names.shape[:2]) < FROM_WORD_LISTS
                names[chosen, place] = random.choice(options, chosen.sum(), p=favour / favour.sum())
        if (kind, length) in listed.names:
            chosen = random.random(names.shape[:2]) < FROM_NAME_LISTS
            names[chosen] = random.choice(listed.names[kind, length], chosen.sum())
        versions[:, places] = names
    return list(versions)
