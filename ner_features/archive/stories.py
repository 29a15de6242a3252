"""Which articles are one story: copies with another headline, a cut ending or a few edits.

A text is known by the least hashes of its runs of four words, which show how much of one text is in another. Its
numbers and names are kept apart too, since they are all that tells today's weather report from yesterday's.
"""

from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.archive.packing import unpacked
from ner_features.archive.words import NUMBER, HashedWords, combined
from ner_features.compiled import inlined, kernel

RUN_WORDS, SAMPLE, OPENING_RUNS, FEWEST_RUNS = 4, 48, 30, 8
ANCHORS = 3  # of the whole text, and as many of its opening: two articles are compared if they share one
FILTER_WORDS = 12  # names and numbers each have a Bloom filter of 384 bits
DAYS_BACK = 7
MOST_COMPARED = 24  # the latest articles with the same anchor
# Shares of the shorter text's runs that the longer must have, and
# of the longer one's length. OWN is within an outlet.
LEAST_SHARED, OWN_LEAST_SHARED, MOSTLY_SHARED = 0.6, 0.7, 0.8
SHORTEST_CUT, LIKE_LENGTH, SAME_LENGTH = 0.25, 0.7, 0.97
LEAST_NAMES, OWN_LEAST_NAMES, LEAST_NUMBERS = 0.7, 0.9, 0.75
NO_HASH = np.uint32(0xFFFFFFFF)
# The columns of a sketch, which is a row of uint32.
RUNS, LEAST, OPENING, NAMES, NUMBERS, WIDTH = accumulate([0, 1, SAMPLE, ANCHORS, FILTER_WORDS, FILTER_WORDS])


class Copies(NamedTuple):
    """Articles in order of their days. Each is [article]."""

    sketches: np.ndarray
    days: np.ndarray
    outlets: np.ndarray


def stories_of(outlines: pa.Table) -> pa.Table:
    """The `article_id` and `story_id` of OUTLINES. A story is named after its first article; in a day, its longest."""
    sketches = unpacked(outlines["sketch"], np.uint32, WIDTH)
    days = outlines["published"].cast(pa.int32()).fill_null(0).to_numpy()
    order = np.lexsort((pc.rank(outlines["article_id"]).to_numpy(), -sketches[:, RUNS].astype(np.int64), days))
    outlets = pc.dictionary_encode(outlines["source"].combine_chunks(), null_encoding="encode").indices.to_numpy()
    copies = Copies(sketches[order], days[order], outlets[order])

    anchors = np.hstack([copies.sketches[:, LEAST : LEAST + ANCHORS], copies.sketches[:, OPENING:NAMES]])
    uses = np.unique((anchors.astype(np.uint64) << np.uint64(32)) | np.arange(len(order), dtype=np.uint64)[:, None])
    firsts = _first_copies(copies, uses[uses >> np.uint64(32) != NO_HASH])
    ordered = outlines.select(["article_id", "month"]).take(order)
    return ordered.append_column("story_id", ordered["article_id"].take(firsts))


@inlined
def _keep_least(least: np.ndarray, value: np.uint32) -> None:
    """Put the value among the sorted ones, in place of the greatest, unless it is there already."""
    place = np.searchsorted(least, value)
    if place < len(least) and least[place] != value:
        for later in range(len(least) - 1, place, -1):
            least[later] = least[later - 1]
        least[place] = value


@inlined
def _set_bit(bloom: np.ndarray, value: np.uint64) -> None:
    bit = np.int64(value % np.uint64(32 * FILTER_WORDS))
    bloom[bit >> 5] |= np.uint32(1 << (bit & 31))


@kernel
def sketch_stories(words: HashedWords, margins: np.ndarray, wordings: np.ndarray) -> np.ndarray:
    """[article, WIDTH], without the first and last words that `margins` counts. A tiny text has only its wording."""
    sketches = np.zeros((len(wordings), WIDTH), np.uint32)
    sketches[:, LEAST:NAMES] = NO_HASH
    for article in range(len(wordings)):
        first, end = words.bounds[article] + margins[article, 0], words.bounds[article + 1] - margins[article, 1]
        sketch = sketches[article]
        least, opening, runs = sketch[LEAST:OPENING], sketch[OPENING:NAMES], end - first - RUN_WORDS + 1
        if runs < FEWEST_RUNS:
            sketch[RUNS], least[0] = 1, wordings[article] >> np.uint64(33)
            continue
        sketch[RUNS] = runs
        for run in range(runs):
            state = np.uint64(0)
            for word in range(first + run, first + run + RUN_WORDS):
                state = combined(state, words.hashes[word])
            value = np.uint32(state >> np.uint64(33))
            if value < least[-1]:
                _keep_least(least, value)
            if run < OPENING_RUNS and value < opening[-1]:
                _keep_least(opening, value)
        last_number = np.uint64(0)  # small numbers recur, but seldom in the same order
        for stem in words.stems[first:end]:
            if stem & NUMBER:
                _set_bit(sketch[NUMBERS:], combined(combined(stem, np.uint64(0)), last_number))
                last_number = stem
            elif stem:
                _set_bit(sketch[NAMES:NUMBERS], combined(stem, np.uint64(0)))
    return sketches


@inlined
def _share_of_runs(short: np.ndarray, long: np.ndarray) -> float:
    """How much of the short text is in the long one, judged by the hashes that are small enough for both to keep."""
    limit, shared, sampled, other = min(short[OPENING - 1], long[OPENING - 1]), 0, 0, LEAST
    for value in short[LEAST:OPENING]:
        if value > limit or value == NO_HASH:
            break
        while long[other] < value:
            other += 1
        shared, sampled = shared + (long[other] == value), sampled + 1
    return shared / max(sampled, 1)


@inlined
def _share_of_facts(one: np.ndarray, other: np.ndarray, column: int) -> float:
    """How many of the NAMES or NUMBERS of the text that has fewer are in the other."""
    shared = ones = others = 0
    for word in range(column, column + FILTER_WORDS):
        for bit in range(32):
            ones += (one[word] >> bit) & 1
            others += (other[word] >> bit) & 1
            shared += ((one[word] & other[word]) >> bit) & 1
    return shared / min(ones, others) if ones and others else 1.0


@inlined
def _open_alike(one: np.ndarray, other: np.ndarray) -> bool:
    shared = 0
    for anchor in one[OPENING:NAMES]:
        for others in other[OPENING:NAMES]:
            shared += anchor == others
    return shared > 0


@inlined
def _is_copy(copies: Copies, one: int, other: int) -> bool:
    short, long = copies.sketches[one], copies.sketches[other]
    if short[RUNS] > long[RUNS]:
        short, long = long, short
    length, shared = short[RUNS] / long[RUNS], _share_of_runs(short, long)
    # An outlet puts an old article under a new lead, or the same background under different news.
    same_outlet = copies.outlets[one] == copies.outlets[other]
    if _open_alike(short, long):
        is_alike = length >= SHORTEST_CUT and shared >= (OWN_LEAST_SHARED if same_outlet else LEAST_SHARED)
    else:
        is_alike = length >= (SAME_LENGTH if same_outlet else LIKE_LENGTH) and shared >= MOSTLY_SHARED
    if not is_alike:
        return False
    names, numbers = _share_of_facts(short, long, NAMES), _share_of_facts(short, long, NUMBERS)
    if copies.days[one] == copies.days[other]:
        return names >= (OWN_LEAST_NAMES if same_outlet else LEAST_NAMES)
    # They may be two of a daily series.
    return min(names, numbers) == 1 if same_outlet else names >= LEAST_NAMES and numbers >= LEAST_NUMBERS


@kernel
def _first_copies(copies: Copies, uses: np.ndarray) -> np.ndarray:
    """For each article, the first of its story. `uses` are sorted, each an anchor above the number of an article."""
    anchors, articles = uses >> np.uint64(32), (uses & np.uint64(0xFFFFFFFF)).astype(np.int64)
    first = np.arange(len(copies.days))
    ranks = np.full(len(first), 2 * len(first))  # the earliest copy that opens alike is best, then the earliest other
    for use in range(len(uses)):
        article = articles[use]
        for earlier_use in range(use - 1, max(use - MOST_COMPARED, 0) - 1, -1):
            earlier = articles[earlier_use]
            if anchors[earlier_use] != anchors[use] or copies.days[article] - copies.days[earlier] > DAYS_BACK:
                break
            rank = earlier if _open_alike(copies.sketches[article], copies.sketches[earlier]) else earlier + len(first)
            if rank < ranks[article] and _is_copy(copies, article, earlier):
                first[article], ranks[article] = earlier, rank
    for article in range(len(first)):
        first[article] = first[first[article]]
    return first
