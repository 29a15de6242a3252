"""Which article a record is. A guess never destroys a text: without evidence that agrees, a record is a new article.

`rule_for` is the table in docs/corrections.md, row by row.
"""

from enum import StrEnum

from ner_features.dataset.deliveries import Deliveries
from ner_features.dataset.fingerprints import Fingerprint
from ner_features.dataset.histories import History, is_far_shorter

DAY_NS = 86_400 * 10**9
ONE_NIGHT_US = 6 * 3600 * 10**6
NOTICE_BYTES = 400  # about 200 Greek letters


class Rule(StrEnum):
    """The evidence that a record is an article, strongest first. The `changes` table shows it."""

    SAME_RECORD = "same record"
    GUID = "GUID"
    SAME_TEXT = "same text"
    SIMILAR_TEXT = "similar text"
    EDITED_IN_PLACE = "edited in place"
    VERSION = "version"
    OVERNIGHT = "version overnight"
    STUB = "stub"
    ONLY_CANDIDATE = "only candidate"


# These compare no wording, so they decide only if a single article fits.
WEAK_RULES = (Rule.VERSION, Rule.OVERNIGHT, Rule.STUB, Rule.ONLY_CANDIDATE)


def rule_for(
    record: Fingerprint, history: History, deliveries: Deliveries, url_is_shared: bool, unique_ids: bool
) -> Rule | None:
    """The first rule by which the record is this article, if any."""
    same, other = history.compare(record)
    same_id = "id" in same and "guid" not in other and not deliveries.renumbers(record, history)
    same_page = "url" in same and "page" not in other
    same_heading = "heading" in same and "url" not in other
    in_its_place = (same_heading or "place" in same) and deliveries.took_its_place(record, history)
    # An id may be another day's or another page's, but hardly both at once.
    id_holds = same_id and ("url" not in other or "day" in same)

    if "revision" in same and record.wording:
        return Rule.SAME_RECORD
    if "guid" in same or (unique_ids and "id" in same):
        return Rule.GUID
    if "wording" in same and same_page:
        return Rule.SAME_TEXT
    if other & {"source", "host"} or _appeared_after_withdrawal(record, history):
        return None
    if "wording" in same and (id_holds or same_heading or in_its_place):
        return Rule.SAME_TEXT
    if "day" in other:
        return Rule.OVERNIGHT if id_holds and _follows_overnight(record, history, other) else None

    page_holds = same_page and (not url_is_shared or ("title" in same and "id" not in other))
    heading_holds = same_heading and not other & {"id", "guid"} and not deliveries.stands_beside(record, history)
    if (id_holds or page_holds or heading_holds) and history.likeness(record):
        return Rule.SIMILAR_TEXT
    if in_its_place and history.likeness(record):
        return Rule.EDITED_IN_PLACE
    if id_holds and not history.is_withdrawal_alone and _is_another_version(record, history, other):
        return Rule.VERSION
    if same_page and not url_is_shared and _is_stub(record, history.latest_text):
        return Rule.STUB
    return None


def may_mean(withdrawal: Fingerprint, history: History) -> bool:
    """Whether a withdrawal that does not repeat its article's text could mean this article."""
    return _is_notice(withdrawal, history.latest_text) and _nothing_differs(withdrawal, history)


def awaits(history: History, record: Fingerprint) -> bool:
    """Whether the history is a withdrawal that overtook this record."""
    return (
        history.is_withdrawal_alone
        and _is_notice(history.latest_text, record)
        and _nothing_differs(record, history)
        and not _appeared_after_withdrawal(record, history)
    )


def _nothing_differs(record: Fingerprint, history: History) -> bool:
    same, other = history.compare(record)
    if {"id", "url"} <= same:
        other.discard("title")  # a notice may have a headline of its own
    return bool(same & {"id", "url"}) and not other & {"id", "guid", "url", "source", "host", "day", "page", "title"}


def _is_notice(withdrawal: Fingerprint, story: Fingerprint) -> bool:
    return not withdrawal.length or (withdrawal.length < NOTICE_BYTES and is_far_shorter(withdrawal, story))


def _appeared_after_withdrawal(record: Fingerprint, history: History) -> bool:
    """Where no date can tell, a withdrawal still cannot mean what was published after its file was written."""
    if not history.is_withdrawn or history.values["day"] or record.day is None:
        return False
    return record.day > history.withdrawn_at // DAY_NS + 1


def _is_another_version(record: Fingerprint, history: History, other: set[str]) -> bool:
    """Every story has an update time of its own, so that counts only if the URL does not differ."""
    return "version" in other or history.order(record, "version") > 0 or ("updated" in other and "url" not in other)


def _follows_overnight(record: Fingerprint, history: History, other: set[str]) -> bool:
    """A flash before midnight and its story after it, in either order."""
    text = history.latest_text
    if record.day is None or not history.values["day"] & {record.day - 1, record.day + 1}:
        return False
    hours_apart = record.updated and text.updated and 0 < abs(record.updated - text.updated) < ONE_NIGHT_US
    grew = is_far_shorter(record, text) or is_far_shorter(text, record)
    return bool(("version" in other or hours_apart) and (grew or history.likeness(record)))


def _is_stub(record: Fingerprint, article: Fingerprint) -> bool:
    """What a paywall or an outage leaves of a page: far less text, and no headline and date of its own."""
    lacks_title = article.title and record.title in (0, article.title)
    lacks_date = record.day is None and (article.day is not None or not record.length)
    return is_far_shorter(record, article) and bool(lacks_title or lacks_date)
