"""What a task works out from an article's text for the archive: its page text, its edges and its story's sketch."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.archive import edges, stories
from ner_features.archive.edges import HEAD, REASONS, TAIL
from ner_features.archive.packing import packed
from ner_features.archive.words import HashedWords, hash_words
from ner_features.schemas import STRETCHES


class Outlined(NamedTuple):
    """Each has a value for each article."""

    untagged: pa.Array  # STRETCHES
    edges: pa.Array
    sketch: pa.Array


def outline(articles: pa.Table, cued: pa.Array, learned: np.ndarray, wordings: np.ndarray) -> Outlined:
    """`cued` are the STRETCHES that cue phrases mark, and `learned` the hashes of the known headers and footers."""
    texts = articles["text"].combine_chunks()
    words = hash_words(texts, cued)
    hashes, margins = edges.find_edges(words, articles["source"].to_pylist(), learned)
    came_with_tokens = articles["given_tokens"].is_valid().to_numpy()  # which are all kept
    hashes[came_with_tokens] = margins[came_with_tokens] = 0
    sketches = stories.sketch_stories(words, margins, wordings)
    untagged = _with_margins(cued, margins, words, texts) if margins.any() else cued
    return Outlined(untagged, packed(hashes), packed(sketches))


def _with_margins(cued: pa.Array, margins: np.ndarray, words: HashedWords, texts: pa.Array) -> pa.Array:
    stretches, lengths = cued.to_pylist(), pc.utf8_length(texts).to_pylist()
    for article in np.flatnonzero(margins.any(axis=1)).tolist():
        starts = [*words.starts[words.bounds[article] : words.bounds[article + 1]].tolist(), lengths[article]]
        head_end = starts[margins[article, HEAD]] if margins[article, HEAD] else 0
        tail_start = max(starts[-1 - margins[article, TAIL]], head_end)
        between = [
            _stretch(max(one["start_char"], head_end), min(one["end_char"], tail_start), one["reason"])
            for one in stretches[article]
        ]
        every = [_stretch(0, head_end, REASONS[HEAD]), *between, _stretch(tail_start, lengths[article], REASONS[TAIL])]
        stretches[article] = [one for one in every if one["start_char"] < one["end_char"]]
    return pa.array(stretches, STRETCHES)


def _stretch(start: int, end: int, reason: str) -> dict:
    return {"start_char": start, "end_char": end, "reason": reason}
