"""Whether a record may be published: what its status, flags and embargo say."""

import re
from datetime import UTC, date, datetime
from typing import Any

from ner_features.corpus.dates import DateReader
from ner_features.corpus.records import Record
from ner_features.corpus.values import as_count, as_label, as_mark, unwrapped
from ner_features.corpus.vocabulary import plain_name, words
from ner_features.schemas import Status

FIELDS = frozenset(["status", "visibility", "withdrawn", "draft", "private", "embargo"])
# Databases write 1970-01-01, 1900-01-01 or 0001-01-01 for "never", and nothing real is dated so early.
LAST_NEVER = date(1970, 1, 2)
FIRST_ERROR, LAST_ERROR = 300, 599
# Sites give their articles types of their own, so only those of WordPress itself and of common plugins are known.
WORDPRESS_FURNITURE = re.compile(
    r"attachment|nav_menu_item|revision|page|custom_css|customize_changeset|oembed_cache|user_request"
    r"|(wp|acf|wpcf7|elementor|tdb)[-_].*|wpforms"
)


def http_error(record: Record) -> int | None:
    """The status of a crawl that got no page."""
    for field in ("http_status", "status"):
        if field in record and (code := as_count(record[field], 16)) and FIRST_ERROR <= code <= LAST_ERROR:
            return code
    return None


def wordpress_furniture(record: Record) -> str | None:
    """The type of a WordPress post that is no article, such as an attachment or a menu's entry."""
    kind = as_label(record.get("post_type"))
    return kind if kind and WORDPRESS_FURNITURE.fullmatch(kind) else None


def status_of(record: Record, language: str, dates: DateReader) -> tuple[Status, datetime | None]:
    """The record's status now, and the time at which its embargo ends or ended, if it gives one."""
    if record.get("is_published", record.get("published")) is False:
        return Status.DRAFT, None
    if FIELDS.isdisjoint(record):
        return Status.PUBLISHED, None
    stated = {_word(record.get(field)) for field in ("status", "visibility", "withdrawn")}
    for status in (Status.WITHDRAWN, Status.PRIVATE, Status.DRAFT, Status.SCHEDULED):
        if stated & words(language, status) or _is_set(record.get(status), language, dates):
            return status, None

    if release := _real_time(record.get("embargo"), dates):
        return (Status.EMBARGOED if release > datetime.now(UTC) else Status.PUBLISHED), release
    if stated & words(language, Status.EMBARGOED) or _is_open_embargo(record.get("embargo"), language, dates):
        return Status.EMBARGOED, None
    return Status.PUBLISHED, None


def _word(value: Any) -> str:
    """NewsML-G2 and ninjs put a scheme before the status: "stat:canceled"."""
    return plain_name((as_label(value) or "")[:100].rpartition(":")[2])


def _is_set(flag: Any, language: str, dates: DateReader) -> bool:
    """A yes, or a date as in `deleted_at`."""
    if flag is None:
        return False
    return plain_name((as_label(flag) or "")[:100]) in words(language, "yes") or bool(_real_time(flag, dates))


def _real_time(value: Any, dates: DateReader) -> datetime | None:
    moment = None if value is None else dates.instant(unwrapped(value))
    return moment if moment and moment.date() > LAST_NEVER else None


def _is_open_embargo(value: Any, language: str, dates: DateReader) -> bool:
    """Anything but a no or a "never": an end that we cannot read has not been shown to have come."""
    stated = plain_name((as_mark(value) or "")[:100])
    is_never = stated.startswith("000") or dates.instant(unwrapped(value)) is not None
    return bool(stated) and stated not in words(language, "no") and not is_never
