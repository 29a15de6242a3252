"""What a data set knows about itself."""

from typing import Any

import orjson
from pydantic import ValidationError

from ner_features.config import S, Settings
from ner_features.errors import UserError

FORMAT_VERSION = 2


class Setup(Settings):
    """What articles are tagged with."""

    model_id: str
    language: str
    gazetteer_id: str | None = None
    topics_id: str | None = None
    any_language: bool = False


class Part(Settings):
    """Some articles, their mentions and their fingerprints: three files of one name, never changed."""

    name: str
    articles: int
    mentions: int
    words: int
    other_language: int
    size: int  # bytes of articles, uncompressed


class DayRange(Settings):
    """The daily counts from `first_day` up to the next range: three files of one name, never changed."""

    name: str
    first_day: int


class Manifest(Settings):
    format_version: int = FORMAT_VERSION
    generation: int = 0
    setup: Setup
    mixed: bool = False  # some articles were tagged with an earlier setup
    settings: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies defaults)
    parts: tuple[Part, ...] = ()
    day_ranges: tuple[DayRange, ...] = ()
    files: dict[str, int] = {}  # noqa: RUF012 (every file of the data set, and its size)
    # The journal: the steps that lead to this state from the one before.
    remove: tuple[str, ...] = ()
    add: tuple[tuple[str, str], ...] = ()


def parse_manifest(content: bytes, place: str, kind: type[S]) -> S:
    try:
        fields = orjson.loads(content)
        if (version := fields["format_version"]) > FORMAT_VERSION:
            raise UserError(
                f"{place}: its folder has format version {version}, and this ner-features reads up to "
                f"{FORMAT_VERSION}. Install the release that wrote it."
            )
        return kind.model_validate(fields)
    except (orjson.JSONDecodeError, KeyError, TypeError, ValidationError) as error:
        raise UserError(f"{place}: this manifest is damaged. Restore it from a backup.") from error


def require_upgraded(manifest: Manifest, location: str) -> None:
    if manifest.format_version < FORMAT_VERSION:
        raise UserError(
            f"{location}: an earlier release wrote this data set. The next nightly run upgrades it; to do that now, "
            f"run: ner-features tag -o {location}"
        )
