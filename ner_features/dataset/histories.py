"""All that is known of an article: every record that was ever taken for it, and the one that stands."""

from collections import defaultdict
from collections.abc import Iterable

from ner_features.dataset import sketches
from ner_features.dataset.fingerprints import Fingerprint
from ner_features.schemas import Status

HASHES = ("revision", "wording", "id", "guid", "url", "heading", "place", "source", "host", "title")
NUMBERS = ("day", "page", "version", "updated")
WAITING = (Status.SCHEDULED, Status.EMBARGOED)
TEXTS_COMPARED = 8  # the latest; a live blog has thousands
MOST_ALIASES = 8  # a sheet that is renumbered every night would otherwise gain a row a night for each article


class History:
    def __init__(self, key: int) -> None:
        self.key = key  # the `article` of its fingerprints
        self.article_id: str | None = None  # given when it is first published
        self.name = 0
        self.first_run_id: str | None = None
        self.records: list[Fingerprint] = []
        self.stored: Fingerprint | None = None  # what the tables held before this run
        self.standing: Fingerprint | None = None
        self.is_withdrawn = False
        self.values: dict[str, set[int]] = defaultdict(set)  # all that its records give for each field

    @classmethod
    def restore(cls, rows: Iterable[Fingerprint]) -> "History":
        """From an article's rows in the history and the index."""
        records = sorted(rows, key=lambda row: (row.part is not None, row.file_time))
        history = cls(records[0].article)
        for record in records:
            history.add(record)
            if record.article_id is not None:
                history.article_id, history.name = record.article_id, record.name
                history.first_run_id = record.first_run_id
            if record.part is not None:
                history.stored = history.standing = record
        fates = [record.status for record in records if record.status in (Status.WITHDRAWN, Status.LOST)]
        history.is_withdrawn = history.standing is None and fates[-1:] == [Status.WITHDRAWN]
        return history

    def add(self, record: Fingerprint) -> None:
        self.records.append(record)
        for field, value in stated(record):
            self.values[field].add(value)

    def compare(self, record: Fingerprint) -> tuple[set[str], set[str]]:
        """The fields in which the record is the same as one of ours, and those in which it differs from them all.

        A field that either side leaves empty is in neither. The `article_id` in the tables also serves as an id.
        """
        same, other = set(), set()
        for field, value in stated(record):
            if value in self.values[field] or (field == "id" and value == self.name):
                same.add(field)
            elif self.values[field]:
                other.add(field)
        return same, other

    def likeness(self, record: Fingerprint) -> float:
        """How much of its wording the record shares with the closest of our texts; 0 unless that is most of it."""
        return max(_likeness(ours, record) for ours in self.records[-TEXTS_COMPARED:])

    def twins(self, record: Fingerprint) -> list[Fingerprint]:
        """Our records with this one's content. Those that format 1 left are known by their revision alone."""
        return [ours for ours in self.records if ours.content == record.content or ours.revision == record.revision]

    def is_news(self, record: Fingerprint) -> bool:
        """Whether remembering the record could matter to a later decision."""
        twins = [ours for ours in self.twins(record) if ours.status == record.status]
        if len(twins) < MOST_ALIASES and _identity(record) not in map(_identity, twins):
            return True
        return any(self.order(record, field) > 0 for field in ("version", "updated", "captured"))

    def order(self, record: Fingerprint, field: str) -> int:
        """1, 0 or -1 as the record's `field` is above, level with or below our highest. 0 if either has none."""
        if (value := getattr(record, field)) is None:
            return 0
        # The record itself may be among ours, from while it was embargoed.
        rivals = (ours for ours in self.records if ours.status not in WAITING or ours.content != record.content)
        highest = max((one for ours in rivals if (one := getattr(ours, field)) is not None), default=None)
        if highest is None:
            return int(field == "version" and value > 1)  # a first version often has no number
        return int(value > highest) - int(value < highest)

    @property
    def latest_text(self) -> Fingerprint:
        return self.standing or max(reversed(self.records), key=lambda record: record.status != Status.WITHDRAWN)

    @property
    def is_withdrawal_alone(self) -> bool:
        """It is withdrawn, and there is no text to know it by."""
        return self.is_withdrawn and not any(one.sketch and one.status != Status.WITHDRAWN for one in self.records)

    @property
    def withdrawn_at(self) -> int:
        """When the file with its latest withdrawal was written, in nanoseconds."""
        return max(record.file_time for record in self.records if record.status == Status.WITHDRAWN)


def stated(record: Fingerprint) -> list[tuple[str, int]]:
    hashes = [(field, value) for field in HASHES if (value := getattr(record, field))]
    return hashes + [(field, value) for field in NUMBERS if (value := getattr(record, field)) is not None]


def is_far_shorter(record: Fingerprint, other: Fingerprint) -> bool:
    return 2 * record.length < other.length


def _identity(record: Fingerprint) -> tuple[object, ...]:
    """A withdrawal is also known by its delivery, since the next one may be alike to the byte."""
    delivery = () if record.status == Status.PUBLISHED else (record.input_file, record.position)
    return record.revision, record.guid, record.release, *delivery


def _likeness(one: Fingerprint, other: Fingerprint) -> float:
    if one.title and one.title == other.title and not (one.length and other.length):
        return sketches.MOSTLY  # a headline alone, and the same with its story
    return sketches.likeness(one.sketch, other.sketch) if one.sketch and other.sketch else 0
