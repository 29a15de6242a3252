"""What a record does to its article: which version stands, and what is set aside."""

from datetime import UTC, datetime
from enum import Enum

from ner_features.dataset.deliveries import Deliveries
from ner_features.dataset.fingerprints import Fingerprint
from ner_features.dataset.histories import WAITING, History, is_far_shorter
from ner_features.dataset.matching import Rule
from ner_features.schemas import Status


class Verdict(Enum):
    """A record with any verdict but the first three is set aside, and listed with this reason."""

    STANDS = "stands"
    REMOVES = "removes"
    SUPERSEDED = "unchanged or superseded"
    UNPUBLISHED = "not published"
    STAYS_OUT = "its article is withdrawn, until a higher version or a later update time comes"
    STUB = "a far shorter capture of an article, with no higher version"
    EMBARGO_EXTENDED = "its embargo was extended"
    NO_ARTICLE = "a withdrawal that matches no article"
    APPLIED_BEFORE = "a withdrawal that was applied before"
    OUTDATED = "a withdrawal of an earlier version than the one that stands"


def on_published(record: Fingerprint, history: History, rule: Rule | None, deliveries: Deliveries) -> Verdict:
    standing, order = history.standing, _order(record, history)
    if history.is_withdrawn:
        return Verdict.STANDS if order > 0 or _updated_since_withdrawal(record, history) else Verdict.STAYS_OUT
    if standing and standing.content == record.content:
        return Verdict.SUPERSEDED
    if standing and _must_not_replace(record, standing, history, rule):
        return Verdict.STUB
    if order := order or history.order(record, "captured"):
        return Verdict.STANDS if order > 0 else Verdict.SUPERSEDED
    if record.release and any((ours.release or 0) > record.release for ours in history.records):
        return Verdict.EMBARGO_EXTENDED
    return Verdict.STANDS if _is_latest_delivery(record, history, deliveries) else Verdict.SUPERSEDED


def on_removal(record: Fingerprint, history: History, deliveries: Deliveries) -> Verdict:
    """For a withdrawal, and for a record that is private or a draft."""
    is_repeat = is_sent_again(record, history, deliveries)
    if history.standing and not is_repeat and _order(record, history) >= 0:
        return Verdict.REMOVES
    if record.status != Status.WITHDRAWN:
        return Verdict.UNPUBLISHED
    if history.article_id is None:
        return Verdict.NO_ARTICLE
    return Verdict.OUTDATED if history.standing and not is_repeat else Verdict.APPLIED_BEFORE


def is_sent_again(removal: Fingerprint, history: History, deliveries: Deliveries) -> bool:
    """Two withdrawals of an article are often alike to the byte, so only their files tell a repeat from a new one."""
    earlier = [one for one in history.records if one.revision == removal.revision and one.status != Status.PUBLISHED]
    standing = history.standing
    if not earlier or _order(removal, history) > 0:
        return False
    if standing and deliveries.brings_later(standing):
        return True
    if standing and standing.input_file == removal.input_file and not deliveries.brings(standing):
        return False  # it has taken the article's place in their file
    with_its_article = any(map(deliveries.brings, history.records))
    for one in earlier:
        is_copy = (one.file_size, one.file_time) == (removal.file_size, removal.file_time)
        has_grown = one.input_file == removal.input_file and one.file_size < removal.file_size
        is_one_more = deliveries.occurrence() > sum(other.input_file == one.input_file for other in earlier)
        if _may_be_one_place(one, removal) and not is_one_more and (is_copy or has_grown or with_its_article):
            return True
    return False


def reason_for(verdict: Verdict, record: Fingerprint) -> str:
    if verdict != Verdict.UNPUBLISHED:
        return verdict.value
    if record.release:
        return f"embargoed until {datetime.fromtimestamp(record.release // 10**6, UTC):%Y-%m-%d %H:%M} UTC"
    return f"not published: {record.status}"


def _may_be_one_place(one: Fingerprint, other: Fingerprint) -> bool:
    """What was "line 7" is "byte 900" once its file is read in pieces."""
    units = {str(record.position).partition(" ")[0] for record in (one, other)}
    return one.position == other.position or units == {"line", "byte"}


def _order(record: Fingerprint, history: History) -> int:
    return history.order(record, "version") or history.order(record, "updated")


def _updated_since_withdrawal(record: Fingerprint, history: History) -> bool:
    """With no update time to compare it with, the withdrawal's is that of its file."""
    if record.updated is None or history.values["updated"] or history.order(record, "version") < 0:
        return False
    return record.updated * 1000 > history.withdrawn_at


def _must_not_replace(record: Fingerprint, standing: Fingerprint, history: History, rule: Rule | None) -> bool:
    """A page that shrank by half is probably a paywall. An agency's item may shrink, on a GUID or an update time."""
    if not is_far_shorter(record, standing) or history.order(record, "version") > 0:
        return False
    is_vouched_for = rule == Rule.GUID or history.order(record, "updated") != 0
    return not record.length or record.url in history.values["url"] or not is_vouched_for


def _is_latest_delivery(record: Fingerprint, history: History, deliveries: Deliveries) -> bool:
    """With no version or time to go by, the later record stands, unless it is only an old one sent again."""
    standing = history.standing
    twins = history.twins(record)
    replaced = [ours for ours in twins if ours.status == Status.PUBLISHED]
    if standing is None:
        return not replaced or any(ours.status == Status.LOST for ours in twins)
    if record.input_file in deliveries.resent and record.file_time < standing.file_time:
        return False
    if not replaced:
        # An item whose embargo has ended counts as delivered when it first came.
        return all(ours.file_time >= standing.file_time for ours in twins if ours.status in WAITING and record.release)
    if deliveries.brings_later(standing):
        return False
    if record.input_file == standing.input_file:
        return True
    is_copy = any(ours.file_size == record.file_size for ours in replaced)
    return not (is_copy or record.input_file in deliveries.resent or deliveries.brings(standing))
