"""Reading Arrow's strings in a kernel."""

import numpy as np
import pyarrow as pa

from ner_features.compiled import inlined


def utf8_of(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Their bytes, and the offsets between which each one lies. A null is empty."""
    texts = texts if texts.type == pa.large_string() else texts.cast(pa.large_string())
    texts = texts.fill_null("") if texts.null_count else texts
    _, offsets, buffer = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    content = np.frombuffer(buffer or b"", np.uint8)
    content.flags.writeable = bounds.flags.writeable = False  # or else kernels are compiled for both kinds of buffer
    return content, bounds


@inlined
def code_point_at(content: np.ndarray, place: int) -> tuple[np.int64, int]:
    """The character that begins at this byte, and where the next one does."""
    point = np.int64(content[np.uint64(place)])
    if point < 0x80:
        return point, place + 1
    if point < 0xE0:
        return (point & 0x1F) << 6 | content[np.uint64(place + 1)] & 0x3F, place + 2
    length = 3 if point < 0xF0 else 4
    point &= 0xFF >> (length + 1)
    for later in range(place + 1, place + length):
        point = (point << 6) | (content[later] & 0x3F)
    return point, place + length
