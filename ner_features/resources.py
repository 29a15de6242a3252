"""Where the files that ship with the product are."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import yaml

PACKAGE = Path(__file__).parent
LANGUAGES = PACKAGE / "languages"


def shipped(relative: str) -> Path:
    """A path under `models/` or `conf/`: inside an installed package, beside the package in a checkout."""
    installed = PACKAGE / "shipped"
    return (installed if installed.is_dir() else PACKAGE.parent) / relative


def user_cache() -> Path:
    """The folder for compiled kernels, unpacked models and downloaded training data."""
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "ner-features"  # noqa: PTH111


def private_folder(name: str, roots: Iterable[Path]) -> Path | None:
    """A writable folder under the first root that is this user's own, or else under the temporary directory."""
    for root in (*roots, Path(tempfile.gettempdir()) / f"ner-features-{os.getuid()}"):
        with suppress(OSError):
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Whoever can write to a cache can run code as us.
            if root.stat().st_uid == os.getuid():
                folder = root / name
                folder.mkdir(mode=0o700, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
                return folder
    return None


def read_yaml(path: Path) -> dict[str, Any]:
    """One of the package's own files."""
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def language_data(language: str, subject: str) -> dict[str, Any]:
    """The content of `languages/<language>/<subject>.yaml`; empty for a language that has none."""
    path = LANGUAGES / language / f"{subject}.yaml"
    return read_yaml(path) if path.is_file() else {}
