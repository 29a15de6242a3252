"""A large model's arrays, unpacked once into the user's cache and then mapped, so that processes share their memory.

A cached file has a digest of all that follows, a line of JSON that lists the arrays, and then each array's bytes.
"""

import json
import math
import mmap
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import xxhash

from ner_features.resources import private_folder, user_cache

Arrays = dict[str, np.ndarray]

SMALLEST_CACHED = 1 << 22  # bytes; a smaller file is unpacked in no time
MOST_CACHED = 4  # files; those that were used longest ago make way
_ALIGNMENT = 64  # a cache line; the digest and each array begin at one


def cached_arrays(stored: bytes, checksum: str, unpack: Callable[[], Arrays]) -> Arrays:
    """What `unpack` gives for a stored file, once it has found that the file has this checksum.

    The cache is only ever a short cut: a cached file that is damaged is made again, and with no room there is none.
    """
    folder = private_folder("models", [user_cache()]) if len(stored) >= SMALLEST_CACHED else None
    if folder is None:
        return unpack()
    key = xxhash.xxh3_128(checksum.encode())
    key.update(stored)
    path = folder / f"{key.hexdigest()}.arrays"
    if mapped := _mapped(path):
        return mapped
    arrays = unpack()
    with suppress(OSError):
        _make_room(folder)
        _write(path, arrays)
    return _mapped(path) or arrays


def _mapped(path: Path) -> Arrays | None:
    """None if the file is missing or damaged."""
    try:
        with path.open("rb") as file:
            # Writable, though never written: numba would compile each kernel anew for read-only arrays.
            memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        os.utime(path)
    except (OSError, ValueError):
        return None
    if memory.read(_ALIGNMENT).rstrip(b"\0") != xxhash.xxh3_128(memoryview(memory)[_ALIGNMENT:]).hexdigest().encode():
        return None
    arrays, listed = {}, json.loads(memory.readline())
    end = memory.tell()
    for name, dtype, shape in listed:
        start = end + -end % _ALIGNMENT
        arrays[name] = np.frombuffer(memory, dtype, math.prod(shape), start).reshape(shape)
        end = start + arrays[name].nbytes
    return arrays


def _write(path: Path, arrays: Arrays) -> None:
    """The file appears whole or not at all, and a process that has mapped an earlier one keeps that."""
    descriptor, unfinished = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            digest = xxhash.xxh3_128()
            file.seek(_ALIGNMENT)
            for piece in _pieces(arrays):
                padded = piece + bytes(-len(piece) % _ALIGNMENT)
                file.write(padded)
                digest.update(padded)
            file.seek(0)
            file.write(digest.hexdigest().encode())
        Path(unfinished).replace(path)
    finally:
        Path(unfinished).unlink(missing_ok=True)


def _pieces(arrays: Arrays) -> Iterator[bytes]:
    yield json.dumps([(name, array.dtype.str, array.shape) for name, array in arrays.items()]).encode() + b"\n"
    yield from (array.tobytes() for array in arrays.values())


def _make_room(folder: Path) -> None:
    """For one more file. What a killed process left unfinished goes in its turn, too."""
    newest_first = sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime, reverse=True)
    for path in newest_first[MOST_CACHED - 1 :]:
        path.unlink(missing_ok=True)
