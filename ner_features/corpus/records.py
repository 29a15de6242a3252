"""What a reader yields, and what it raises."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

# An article's fields as the file gives them, under the names of `settings.FieldName`, with its "position".
# A table's record also has its "layout", and one with a date such as 4/9/2020 its "day_order".
Record = dict[str, Any]


@dataclass(frozen=True)
class Refusal:
    """A record or file that cannot be taken. An unfinished one may be whole once the file has grown."""

    position: str
    reason: str
    unfinished: bool = False


@dataclass(frozen=True)
class Skipped:
    """A file, or a member of an archive, that is not a corpus."""

    position: str
    reason: str


@dataclass(frozen=True)
class SetAside:
    """A record that is well formed, but is no article: a crawl's error page, or a capture that was cut short."""

    position: str
    reason: str


Item = Record | Refusal | Skipped | SetAside
T = TypeVar("T")

WHOLE_FILE = "file"
# Begins a GUID that is made from the text, and so does not outlast an edit.
TEXT_GUID = "text-hash:"
# The types of division, in TEI and METS, that are articles.
ARTICLE_TYPES = frozenset([
    "article", "news", "newsitem", "story", "editorial", "letter", "review", "obituary", "deathnotice", "advert",
    "advertisement",
])  # fmt: skip


class BadInput(Exception):
    """The rest of a document cannot be read."""

    def __init__(self, reason: str, position: str = WHOLE_FILE, unfinished: bool = False) -> None:
        super().__init__(reason)
        self.refusal = Refusal(position, reason, unfinished)


class Unreachable(Exception):
    """The storage failed, which says nothing about the content. Not an OSError, as decompressors raise those."""


def refusing_errors(items: Iterator[T]) -> Iterator[T | Refusal]:
    """`items`, ending in a refusal if their reader fails: one broken file never stops the night."""
    try:
        yield from items
    except BadInput as error:
        yield error.refusal
    except (Unreachable, MemoryError):
        raise
    except Exception as error:
        # Each parsing library has its own ways to fail on damaged content.
        yield Refusal(WHOLE_FILE, f"cannot be read to its end: {type(error).__name__}: {str(error)[:300]}")


def unexpected(position: str, error: Exception) -> Refusal:
    """The refusal of a record on which our code failed. A failure of the machine or the storage is raised again."""
    if isinstance(error, MemoryError | OSError | Unreachable):
        raise error
    return Refusal(position, f"cannot be taken: {type(error).__name__}: {str(error)[:300]}")


def guarded(position: str, read: Callable[..., Item | None], *arguments: Any) -> Item | None:
    """What `read` makes of one record, with its position. If that fails, the file's other records are still read."""
    try:
        item = read(*arguments)
    except BadInput:
        raise
    except Exception as error:
        return unexpected(position, error)
    return item | {"position": position} if isinstance(item, dict) else item


def too_long(position: str, article_chars: int) -> Refusal:
    return Refusal(position, f"larger than the limit of {article_chars:,} characters. Raise limits.article_chars.")
