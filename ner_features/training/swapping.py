"""More sentences from the same labels: each name swapped for another of its type and length."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ner_features.model.labels import type_of
from ner_features.text.spans import EntityTypes, Role, has_role
from ner_features.training.corpus import Corpus

VERSIONS = 10
FROM_LISTS = 0.3  # the share of people's first names and surnames that come from the word lists
MOST_FAVOUR = 30


def swapped_words(
    corpus: Corpus, usable: np.ndarray, types: EntityTypes, listed: Mapping[str, np.ndarray], seed: int
) -> list[np.ndarray]:
    """VERSIONS of the word numbers. Names are taken only from, and put only among, the `usable` tokens."""
    random, words, gold = np.random.default_rng(seed), corpus.written.words, corpus.gold
    versions = np.tile(words, (VERSIONS, 1))
    alike = defaultdict(list)
    for start, end, kind in gold.triples():
        if usable[start]:
            alike[kind, end - start].append(start)
    for (kind, length), starts in alike.items():
        places = np.array(starts)[:, None] + np.arange(length)
        names = random.choice(np.unique(words[places], axis=0), (VERSIONS, len(starts)))
        if listed and length == 2 and has_role(types, Role.PERSON)[kind]:
            elsewhere = words[usable & (type_of(corpus.labels) != kind)]
            for place, part in enumerate(("first_names", "surnames")):
                # Names that are other words too (Παρασκευή, Νίκη) have the most to teach.
                other_uses = np.bincount(elsewhere, minlength=listed[part].max() + 1)[listed[part]]
                favour = 1.0 + np.minimum(other_uses, MOST_FAVOUR)
                chosen = random.random(names.shape[:2]) < FROM_LISTS
                names[chosen, place] = random.choice(listed[part], chosen.sum(), p=favour / favour.sum())
        versions[:, places] = names
    return list(versions)
