"""Headers and footers: passages that an outlet repeats at an edge of its articles, whatever those are about.

Templated reporting repeats sentences too, but in its body, or about the article's own subject, or once a day among
the outlet's other articles.

Passages are learned from whole sentences, and then also found where no full stop comes before them. So each edge has
a hash for its first few sentences, and an anchor: the hash of its outermost FEWEST_WORDS words.
"""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from ner_features.archive.packing import unpacked
from ner_features.archive.words import LINE_END, NOTHING, HashedWords, combined
from ner_features.compiled import inlined, kernel
from ner_features.dataset.tables import PAGE_TEXT

HEAD, TAIL = range(2)
REASONS = ("header", "footer")
SLOTS = 8  # at each edge: the anchor, then a passage for each number of sentences
FEWEST_WORDS, MOST_WORDS = 4, 200  # fewer count only on a line of their own
FEWEST_ARTICLES = 5  # of one outlet in one month
FEWEST_SAME_DAY = 3  # of them that are not the first of their day, unless half of its articles have the passage
# A hash's lowest bit: set for a passage that stands apart from its article, and once it is learned.
APART = np.uint64(1)


def find_edges(words: HashedWords, sources: list[str | None], learned: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hashes, [article, HEAD or TAIL, SLOTS], and [article, HEAD or TAIL] the words of the longest learned passage.

    `learned` has passages and their anchors, sorted.
    """
    outlets = np.array([xxh3_64_intdigest((source or "").encode()) for source in sources], np.uint64)
    return _find_edges(words, outlets, learned)


def may_have(outlines: pa.Table, hashes: np.ndarray) -> np.ndarray:
    """Whether each article has one of these passages or anchors."""
    edges = unpacked(outlines["edges"], np.uint64, 2 * SLOTS)
    return np.asarray((np.isin(edges, hashes) | np.isin(edges | APART, hashes)).any(axis=1))


def repeated_passages(outlines: pa.Table) -> pa.Table:
    """As PAGE_TEXT, the headers and footers that these OUTLINES show."""
    hashes = unpacked(outlines["edges"], np.uint64, 2 * SLOTS).ravel()
    passages, uses = np.unique(hashes[hashes & APART == APART], return_counts=True)
    places = np.flatnonzero(np.isin(hashes | APART, passages[uses >= FEWEST_ARTICLES]))
    seen = outlines.select(["source", "month", "published", "text_hash"]).take(places // (2 * SLOTS))
    seen = seen.append_column("passage", pa.array(hashes[places] | APART))
    seen = seen.append_column("anchor", pa.array(hashes[places // SLOTS * SLOTS]))
    seen = seen.append_column("apart_text", pc.if_else(hashes[places] & APART == APART, seen["text_hash"], None))
    # With Arrow, since this runs before tagging, and DuckDB would then take memory that the tagger needs.
    measures = [("anchor", "min"), ("anchor", "count")]
    measures += [("published", "count_distinct"), ("apart_text", "count_distinct")]
    groups = seen.group_by(["source", "month", "passage"], use_threads=False).aggregate(measures).to_pylist()
    totals = Counter(zip(outlines["source"].to_pylist(), outlines["month"].to_pylist(), strict=True))
    found = {
        (one["source"], one["passage"], one["anchor_min"])
        for one in groups
        if _is_page_text(one, totals[one["source"], one["month"]])
    }
    return pa.Table.from_struct_array(pa.array(list(found), pa.struct(PAGE_TEXT)))


def _is_page_text(passage: dict[str, int], outlets_articles: int) -> bool:
    """By its uses in one outlet and month."""
    articles, apart = passage["anchor_count"], passage["apart_text_count_distinct"]
    is_daily = articles - passage["published_count_distinct"] < FEWEST_SAME_DAY and 2 * articles < outlets_articles
    return apart >= FEWEST_ARTICLES and 2 * apart > articles and not is_daily


@inlined
def _reach(stems: np.ndarray, word: int, inwards: np.ndarray) -> int:
    """For a name or a number, how many words further in its last repeat is. Else 0.

    `inwards` are the article's names and numbers, from this edge to the other.
    """
    for place in range(len(inwards) - 1 if stems[word] else -1, -1, -1):
        if stems[inwards[place]] == stems[word]:
            return int(abs(inwards[place] - word))
    return 0


@inlined
def _is_among(value: np.uint64, ordered: np.ndarray) -> bool:
    place = np.searchsorted(ordered, value)
    return bool(place < len(ordered) and ordered[place] == value)


@kernel
def _find_edges(words: HashedWords, outlets: np.ndarray, learned: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A passage is apart if it is not the whole article, and none of its names and numbers is in the rest."""
    hashes, margins = np.zeros((len(outlets), 2, SLOTS), np.uint64), np.zeros((len(outlets), 2), np.int64)
    for article in range(len(outlets)):
        first, end = words.bounds[article], words.bounds[article + 1]
        named = first + np.flatnonzero(words.stems[first:end])
        for edge, outer, step in ((HEAD, first, 1), (TAIL, end - 1, -1)):
            inwards = named[::step].copy()
            state, slot, tied_words, is_anchored = combined(outlets[article], np.uint64(edge)), 1, 0, False
            for length in range(1, min(end - first, MOST_WORDS) + 1):
                word = outer + step * (length - 1)
                state = combined(state, words.hashes[word])
                if length == FEWEST_WORDS:
                    hashes[article, edge, 0] = state & ~APART
                    is_anchored = _is_among(state & ~APART, learned)
                after_cut = word + 1 if edge == HEAD else word
                gap = words.before[after_cut] if after_cut < end else LINE_END
                if (is_anchored or gap == LINE_END) and _is_among(state | APART, learned):
                    margins[article, edge] = length
                if slot < SLOTS:
                    tied_words = max(tied_words, length + _reach(words.stems, word, inwards))
                    if gap == LINE_END or (gap != NOTHING and length >= FEWEST_WORDS):
                        is_apart = tied_words == length and length < end - first
                        hashes[article, edge, slot] = (state & ~APART) | np.uint64(is_apart)
                        slot += 1
    return hashes, margins
