"""From a model's settings and arrays to the bytes of its files, and back."""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ner_features.bundle.array_cache import cached_arrays
from ner_features.bundle.manifest import (
    MANIFEST,
    BundleKind,
    BundleManifest,
    blaming_manifest,
    check_file,
    read_manifest,
    write_manifest,
)


class Bundle(NamedTuple):
    """A model as plain data, under the names of the stored format."""

    settings: dict[str, Any]  # all else that its results depend on
    about: dict[str, Any]  # what changes no result: its data, licence and scores
    contents: dict[str, Any]  # by file: arrays by name for .npz, a table for .parquet, and plain values for .json


def pack(kind: BundleKind, bundle: Bundle) -> dict[str, bytes]:
    """The bundle's files by name, the manifest first."""
    files = {name: _encode(name, bundle.contents[name]) for name in kind.files}
    return {MANIFEST: write_manifest(kind, files, bundle.settings, bundle.about), **files}


@contextmanager
def unpacking(kind: BundleKind, files: Mapping[str, bytes], place: str) -> Iterator[Bundle]:
    """The bundle in these files, in today's format, for the block to build its model from.

    Every file but the manifest has a checksum, so whatever the block finds wrong is the manifest's fault.
    """
    with blaming_manifest(place):
        manifest = read_manifest(kind, files, place)
        contents = {name: _content(name, files.get(name, b""), manifest, place) for name in kind.files}
        yield Bundle(manifest.settings, manifest.about, contents)


def _encode(name: str, content: Any) -> bytes:
    if name.endswith(".zst"):
        plain = _encode(name.removesuffix(".zst"), content)
        return pa.Codec("zstd", compression_level=12).compress(plain, asbytes=True)
    if name.endswith(".json"):
        return json.dumps(content, ensure_ascii=False).encode()
    file = io.BytesIO()
    if name.endswith(".parquet"):
        pq.write_table(content, file, compression="zstd")
    else:
        np.savez(file, allow_pickle=False, **content)
    return file.getvalue()


def _content(name: str, stored: bytes, manifest: BundleManifest, place: str) -> Any:
    def decoded() -> Any:
        check_file(name, stored, manifest, place)
        return _decode(name, stored)

    if ".npz" not in name:
        return decoded()
    arrays = cached_arrays(stored, manifest.checksums[name], decoded)
    return {manifest.renamed_arrays.get(key, key): array for key, array in arrays.items()}


def _decode(name: str, content: bytes) -> Any:
    if name.endswith(".zst"):
        plain = pa.input_stream(pa.py_buffer(content), compression="zstd").read()
        return _decode(name.removesuffix(".zst"), plain)
    if name.endswith(".json"):
        return json.loads(content)
    if name.endswith(".parquet"):
        return pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return dict(arrays)
