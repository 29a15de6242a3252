"""From untagged articles to all their rows: page text, mentions, topics, and what the archive's facts are made from."""

import gc
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.corpus import InputSettings
from ner_features.dataset.manifest import Setup
from ner_features.dataset.staging import Staging
from ner_features.dataset.tables import (
    ARTICLE_KEYS,
    ARTICLE_KEYS_FOLDER,
    ARTICLES,
    FINGERPRINTS,
    INDEX_FOLDER,
    MENTIONS,
    OUTLINES,
    OUTLINES_FOLDER,
    conform,
)
from ner_features.pipelines.models import unpack_tagger, unpack_topics
from ner_features.schemas import STRETCHES, UNDATED

if TYPE_CHECKING:
    from ner_features.tagger import Tagged, Tagger
    from ner_features.topics import TopicModel

MOST_INHERITED_BYTES = 1 << 28  # an Arrow array of strings holds 2 GB, and several batches are joined
FEW_WORDS = 100_000  # after tagging more than these, a tagger's caches are large

PartRows = dict[str, pa.Table]  # by table

_unpacked: dict[Setup, tuple["Tagger", "TopicModel | None"]] = {}
_words_tagged: Counter[Setup] = Counter()  # by this worker, since it unpacked the models


def forget_models() -> None:
    _unpacked.clear()
    _words_tagged.clear()
    gc.unfreeze()  # a worker keeps the collector away from what outlives a task
    gc.collect()
    pa.system_memory_pool().release_unused()


def make_room() -> None:
    """For the stages after tagging, let go of a tagger whose caches have grown large."""
    if _words_tagged.total() > FEW_WORDS:
        forget_models()


def _no_hashes() -> np.ndarray:
    return np.zeros(0, np.uint64)


@dataclass(frozen=True)
class Job:
    """What all tasks of a stage have in common."""

    staging: Staging
    setup: Setup
    models: Any  # shared: its value is the models' files
    part_bytes: int
    settings: InputSettings
    finds_mentions: bool = True
    page_text: np.ndarray = field(default_factory=_no_hashes)  # the learned headers and footers
    known: np.ndarray = field(default_factory=_no_hashes)  # stored revisions, sorted
    day_orders: dict[str, bool] = field(default_factory=dict)  # as earlier files showed them

    def tagger(self) -> "Tagger":
        return self._models()[0]

    def annotate(self, articles: pa.Table, fingerprints: pa.Table) -> PartRows:
        articles, outlines = self.outline(articles, fingerprints)
        return self.complete(articles, fingerprints, outlines, self.tag(articles))

    def outline(self, articles: pa.Table, fingerprints: pa.Table) -> tuple[pa.Table, pa.Table]:
        """The articles with the stretches that are to be left `untagged`, and their OUTLINES."""
        from ner_features.archive.outlines import outline

        if self.setup.tag_page_text:
            cued, learned = pa.repeat(pa.scalar([], STRETCHES), len(articles)), _no_hashes()
        else:
            cued, learned = self.tagger().page_text(articles), self.page_text
        untagged, edges, sketch = outline(articles, cued, learned, fingerprints["wording"].to_numpy())
        month, revision = _months(articles["published"]), fingerprints["revision"]
        outlines = conform(OUTLINES, articles, month=month, revision=revision, edges=edges, sketch=sketch)
        return conform(ARTICLES, articles, untagged=untagged), outlines

    def tag(self, articles: pa.Table) -> "Tagged":
        if self.finds_mentions:
            return self.tagger().tag_articles(articles, self.setup.any_language)
        return self.tagger().count_words(articles)

    def complete(self, articles: pa.Table, fingerprints: pa.Table, outlines: pa.Table, tagged: "Tagged") -> PartRows:
        from ner_features.archive.article_keys import keys_by_article

        _words_tagged[self.setup] += int(tagged.word_count.sum())
        articles = conform(ARTICLES, self._with_results(articles, tagged), first_run_id=fingerprints["first_run_id"])
        outlines = conform(OUTLINES, outlines, word_count=articles["word_count"])
        keys = keys_by_article(tagged.mentions, tagged.short_forms)
        inherited = {name: outlines[name].take(keys["row"]) for name in ("month", "revision", "published", "source")}
        return {
            "articles": articles,
            "mentions": _mentions(articles, tagged.mentions),
            INDEX_FOLDER: fingerprints.select(FINGERPRINTS.names),
            OUTLINES_FOLDER: outlines,
            ARTICLE_KEYS_FOLDER: conform(ARTICLE_KEYS, keys, **inherited),
        }

    def _with_results(self, articles: pa.Table, tagged: "Tagged") -> pa.Table:
        columns = {
            "word_count": pa.array(tagged.word_count),
            "in_language": pa.array(tagged.in_language),
            "model_id": pa.repeat(self.setup.model_id, len(articles)),
        }
        if self.finds_mentions and (topics := self._models()[1]) is not None:
            columns["topic"], columns["topic_confidence"] = topics.label_articles(articles)
        return conform(ARTICLES, articles.drop_columns(["topic", "topic_confidence"]), **columns)

    def _models(self) -> tuple["Tagger", "TopicModel | None"]:
        """Unpacked once in each worker."""
        if self.setup not in _unpacked:
            if _unpacked:
                forget_models()
            files = self.models.value
            _unpacked[self.setup] = unpack_tagger(self.setup, files), unpack_topics(self.setup, files)
        return _unpacked[self.setup]


def _mentions(articles: pa.Table, found: pa.Table) -> pa.Table:
    """MENTIONS from the tagger's FOUND."""
    for name in ("article_id", "source"):
        if (pc.sum(pc.binary_length(articles[name]).take(found["row"])).as_py() or 0) > MOST_INHERITED_BYTES:
            raise ValueError(f"{len(found):,} mentions are too many to repeat so long a value of {name}")
    inherited = ["article_id", "revision", "published", "source", "text_hash"]
    return conform(MENTIONS, found, **{name: articles[name].take(found["row"]) for name in inherited})


def _months(published: pa.ChunkedArray) -> pa.ChunkedArray:
    months = pc.add(pc.multiply(pc.subtract(pc.year(published), 1970), 12), pc.subtract(pc.month(published), 1))
    return months.fill_null(UNDATED).cast(pa.int32())
