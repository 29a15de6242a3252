"""A bundle's manifest: what kind of model it is, its settings, and the checksums of its other files."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import xxhash

from ner_features.bundle import format_1
from ner_features.errors import UserError

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
_DIGESTS: dict[str, Callable[[bytes], Any]] = {"sha256": hashlib.sha256, "xxh3_64": xxhash.xxh3_64}


class BundleKind(NamedTuple):
    """What sets the bundles of taggers and of topic models apart."""

    format: str  # as the manifest names it
    noun: str  # as messages name it
    files: tuple[str, ...]  # beside the manifest; a name's suffixes say how the file is encoded
    command: str  # that makes one
    shipped_in: str  # the folder that has a bundled one for each language
    shares_folder: bool  # whether it may be written into a folder that holds other things
    from_format_1: Callable[[dict[str, Any]], dict[str, Any]]


TAGGER = BundleKind(
    format="ner-features tagger",
    noun="tagger model",
    files=("arrays.npz.zst", "names.parquet", "lemmas.json.zst"),
    command="ner-features train",
    shipped_in="models",
    shares_folder=True,
    from_format_1=format_1.tagger_manifest,
)
TOPICS = BundleKind(
    format="ner-features topic model",
    noun="topic model",
    files=("arrays.npz",),
    command="ner-features topics train",
    shipped_in="models/topics",
    shares_folder=False,
    from_format_1=format_1.topics_manifest,
)


class BundleManifest(NamedTuple):
    """A manifest in today's format, whichever it was stored in."""

    checksums: dict[str, str]  # by file, as "algorithm:digest"
    settings: dict[str, Any]
    about: dict[str, Any]
    renamed_arrays: dict[str, str]  # today's names for those of an older format


def write_manifest(kind: BundleKind, files: Mapping[str, bytes], settings: Any, about: Any) -> bytes:
    checksums = {name: _checksum("sha256", content) for name, content in files.items()}
    head = {"format": kind.format, "format_version": FORMAT_VERSION, "checksums": checksums}
    return json.dumps(head | {"settings": settings, "about": about}, indent=1, ensure_ascii=False).encode()


def read_manifest(kind: BundleKind, files: Mapping[str, bytes], place: str) -> BundleManifest:
    stored = _parsed(files)
    if "format" not in stored:
        raise UserError(f"{place}: not a {kind.noun}: {MANIFEST} is missing or damaged. Copy the model again.")
    if stored["format"] != kind.format:
        raise UserError(f"{place}: not a {kind.noun}: its {MANIFEST} is that of a {stored['format']}.")
    version = stored.get("format_version") or stored["version"]  # as topic models of format 1 have it
    if version == 1:
        stored = kind.from_format_1(stored)
    elif version != FORMAT_VERSION:
        raise UserError(
            f"{place}: the model has format {version}, and this release reads up to {FORMAT_VERSION}."
            " Upgrade ner-features."
        )
    return BundleManifest(stored["checksums"], stored["settings"], stored["about"], stored.get("renamed_arrays", {}))


def is_of_kind(kind: BundleKind, files: Mapping[str, bytes]) -> bool:
    """Whether the manifest says so, in any version of the format."""
    return _parsed(files).get("format") == kind.format


def check_file(name: str, content: bytes, manifest: BundleManifest, place: str) -> None:
    algorithm, _, _ = manifest.checksums[name].partition(":")
    if _checksum(algorithm, content) != manifest.checksums[name]:
        raise UserError(f"{place}: {name} is missing or damaged. Copy the model again.")


@contextmanager
def blaming_manifest(place: str) -> Iterator[None]:
    """For a block that relies on the manifest's values."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        raise UserError(f"{place}: {MANIFEST} is damaged ({cause}). Copy the model again.") from error


def model_id(kind: BundleKind, files: Mapping[str, bytes]) -> str:
    """A digest of all that a model's results depend on: its settings, in their order, and its files."""
    manifest = read_manifest(kind, files, kind.noun)
    return short_digest(json.dumps([FORMAT_VERSION, manifest.checksums, manifest.settings]).encode())


def short_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _checksum(algorithm: str, content: bytes) -> str:
    return f"{algorithm}:{_DIGESTS[algorithm](content).hexdigest()}"


def _parsed(files: Mapping[str, bytes]) -> dict[str, Any]:
    """Empty if there is no manifest, or it is not a JSON object."""
    try:
        manifest = json.loads(files.get(MANIFEST, b""))
    except ValueError:
        return {}
    return manifest if isinstance(manifest, dict) else {}
