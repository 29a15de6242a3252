"""Packs this package and its libraries for workers that have only Python.

`python -m ner_features.spark.environment FOLDER` prints the path of the archive, which is made again only when
something in it has changed.
"""

import os
import sys
import tarfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from xxhash import xxh3_64_hexdigest

from ner_features.resources import PACKAGE

# Spark brings the first two to each worker, and only reports and searches use the others.
NOT_FOR_WORKERS = {"pyspark", "py4j", "plotly", "tantivy"}


def libraries() -> list[metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    waiting = [("ner-features", "")]
    seen = set(waiting)
    while waiting:
        name, extra = waiting.pop()
        for needed in map(Requirement, metadata.requires(name) or []):
            if needed.name not in NOT_FOR_WORKERS and (not needed.marker or needed.marker.evaluate({"extra": extra})):
                library = metadata.distribution(needed.name)
                found[library.name] = library
                wanted = {(needed.name, one) for one in ("", *needed.extras)} - seen
                seen |= wanted
                waiting += wanted
    return [found[name] for name in sorted(found)]


def pack(folder: Path) -> Path:
    needed = libraries()
    own = sorted(path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    content = [sys.version, *(f"{one.name} {one.version}" for one in needed)]
    content += (f"{path} {xxh3_64_hexdigest(path.read_bytes())}" for path in own)
    archive = folder / f"environment-{xxh3_64_hexdigest(repr(content).encode())}.tar"
    if archive.exists():
        return archive

    print("Packing the environment for the workers...", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("environment-*.tar"):
        old.unlink()
    draft = archive.with_suffix(f".{os.getpid()}")
    with tarfile.open(draft, "w", dereference=True) as tar:
        for path in own:
            tar.add(path, str(path.relative_to(PACKAGE.parent)))
        for file in (file for library in needed for file in library.files or []):
            if not {"..", "tests"} & set(file.parts) and Path(file.locate()).is_file():
                tar.add(file.locate(), str(file))
    return draft.rename(archive)


if __name__ == "__main__":
    print(pack(Path(sys.argv[1]).resolve()))
