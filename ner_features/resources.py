"""Where the files that ship with the product are."""

import os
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
    """The folder for compiled kernels and downloaded training data."""
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "ner-features"  # noqa: PTH111


def read_yaml(path: Path) -> dict[str, Any]:
    """One of the package's own files."""
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def language_data(language: str, subject: str) -> dict[str, Any]:
    """The content of `languages/<language>/<subject>.yaml`; empty for a language that has none."""
    path = LANGUAGES / language / f"{subject}.yaml"
    return read_yaml(path) if path.is_file() else {}
