"""Which sentences of an archive are most worth labelling: those with names that are unsure, varied and often seen."""

import heapq
import math
from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.model.labels import OUTSIDE, type_of
from ner_features.tagger import Tagger
from ner_features.tagger.articles import ArticleBatch
from ner_features.text.contexts import FIRST, IN_CAPITALS
from ner_features.text.spans import Role, has_role
from ner_features.text.spelling import TITLE_CASE
from ner_features.training.annotations import sentence_hash

FEWEST_TOKENS, MOST_TOKENS = 4, 80  # a shorter sentence is a scrap, and a longer one a list or a table
LEAST_DOUBT = 0.05
PASSED_OVER = 0.1  # the doubt of a capitalised word that the model takes for no name at all
LENGTH_SLACK = 20  # tokens: what reading a sentence costs beside its length
REPEAT = 0.25  # of its worth is left to a word each time that it is chosen
POOL = 20  # sentences are kept for each that is asked for, so that memory does not grow with the archive


class Sentence(NamedTuple):
    """One that may be worth labelling."""

    text: str
    url: str | None
    tokens: int
    doubts: dict[int, float]  # by the root of each unsure word: the chance that the model has it wrong


class Suggester:
    """Reads articles a table at a time, and then chooses `count` of their sentences."""

    def __init__(self, tagger: Tagger, count: int) -> None:
        self._tagger, self._count = tagger, count
        self._trained_on = set(tagger.model.sentence_hashes.tolist())
        self._is_name = np.append(has_role(tagger.model.types, Role.NAME, Role.PERSON), False)  # the last is for O
        self._pool: dict[int, Sentence] = {}
        self._unsure_uses: Counter[int] = Counter()  # by root

    def read(self, articles: pa.Table) -> None:
        """They need a `text`, and may have a `title` and a `url`."""
        self._tagger.map_batches(self._read_batch, articles)

    def choose(self) -> list[Sentence]:
        """Best first. A sentence's worth only falls as others are chosen, so few need weighing again."""
        sentences, chosen, times_chosen = list(self._pool.values()), list[Sentence](), Counter[int]()
        queue = sorted((-self._worth(each, times_chosen), number) for number, each in enumerate(sentences))
        while queue and len(chosen) < self._count:
            _, number = heapq.heappop(queue)
            worth = self._worth(sentences[number], times_chosen)
            if queue and worth < -queue[0][0]:
                heapq.heappush(queue, (-worth, number))
            else:
                chosen.append(sentences[number])
                times_chosen.update(sentences[number].doubts.keys())
        return chosen

    def _worth(self, sentence: Sentence, times_chosen: Counter[int]) -> float:
        gains = (
            doubt * (1 + math.log(self._unsure_uses[root])) * REPEAT ** times_chosen[root]
            for root, doubt in sentence.doubts.items()
        )
        return sum(gains) / (sentence.tokens + LENGTH_SLACK)

    def _read_batch(self, batch: ArticleBatch) -> None:
        for sentence in self._unsure_sentences(batch):
            key = sentence_hash(sentence.text)
            if key not in self._trained_on and key not in self._pool:
                self._pool[key] = sentence
                self._unsure_uses.update(sentence.doubts.keys())
        if len(self._pool) > 2 * POOL * self._count:
            nothing = Counter[int]()
            best = heapq.nlargest(POOL * self._count, self._pool.items(), lambda item: self._worth(item[1], nothing))
            self._pool = dict(best)

    def _unsure_sentences(self, batch: ArticleBatch) -> list[Sentence]:
        tokens, passages, doubts = batch.tokens, batch.tokens.passages, self._doubts(batch)
        urls = (
            batch.articles["url"].to_pylist() if "url" in batch.articles.schema.names else [None] * len(batch.articles)
        )
        unsure = np.flatnonzero(doubts >= LEAST_DOUBT)
        columns = (
            passages.sentence_of(unsure),
            passages.article_of(unsure),
            tokens.columns.roots[tokens.words[unsure]],
            doubts[unsure],
        )
        found: dict[int, Sentence] = {}
        for number, article, root, doubt in zip(*(column.tolist() for column in columns), strict=True):
            if number not in found:
                first, end = passages.sentences[number : number + 2].tolist()
                [text] = passages.surfaces(passages.starts[[first]], passages.ends[[end - 1]])
                found[number] = Sentence(text, urls[article], end - first, {})
            found[number].doubts[root] = doubt
        return [each for each in found.values() if FEWEST_TOKENS <= each.tokens <= MOST_TOKENS]

    def _doubts(self, batch: ArticleBatch) -> np.ndarray:
        """[token]. Doubts about dates and amounts are mostly matters of convention, and do not count."""
        tokens, (listed, _) = batch.tokens, self._tagger.gazetteers.match(batch.tokens)
        positions, labels, scores = self._tagger.labeller.evidence(tokens, batch.wanted, listed).candidates
        capitalised = (tokens.columns.cases[tokens.words] >= TITLE_CASE) & (
            tokens.contexts & (FIRST | IN_CAPITALS) == 0
        )
        doubts = PASSED_OVER * (capitalised & batch.wanted)
        doubts[positions[labels[:, 0] != OUTSIDE]] = 0
        about_names = self._is_name[type_of(labels[:, :2])].any(axis=1)
        doubts[positions] = np.maximum(doubts[positions], (1 - scores[:, 0]) * about_names)
        return doubts
