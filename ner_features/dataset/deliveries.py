"""What a run's files show of a record beyond the record itself: what stands beside it, and what was sent before."""

from collections import Counter, defaultdict

from ner_features.dataset.fingerprints import Fingerprint
from ner_features.dataset.histories import History
from ner_features.schemas import Status


class Deliveries:
    """Some of a run's records, in the order of delivery. `resent` are the files that repeat earlier deliveries."""

    def __init__(self, records: list[Fingerprint], resent: set[str]) -> None:
        self.records = records
        self.resent = resent
        self.turn = 0  # the place of the record that is being decided
        self.last_turns = {one.revision: turn for turn, one in enumerate(records) if one.status == Status.PUBLISHED}
        self.revisions = {(one.input_file, one.revision) for one in records}
        self.contents = {(one.input_file, one.content) for one in records}
        self.titles: dict[tuple[str, int, int | None], set[int]] = defaultdict(set)
        self._occurrences: list[int] = []
        given: Counter[tuple[str, int]] = Counter()
        for one in records:
            given[one.input_file, one.revision] += one.status != Status.PUBLISHED
            self._occurrences.append(given[one.input_file, one.revision])
            if one.length and one.captured is None:
                self.titles[one.input_file, one.url, one.day].add(one.title)

    def occurrence(self) -> int:
        """How many times its file has now given the withdrawal that is being decided."""
        return self._occurrences[self.turn]

    def brings(self, record: Fingerprint) -> bool:
        return record.revision in self.last_turns

    def brings_later(self, record: Fingerprint) -> bool:
        return self.last_turns.get(record.revision, -1) > self.turn

    def stands_beside(self, record: Fingerprint, history: History) -> bool:
        """The record's file lists the article too."""
        return (record.input_file, history.latest_text.content) in self.contents

    def renumbers(self, record: Fingerprint, history: History) -> bool:
        """The record's file lists the article under a new id, so the old id says nothing."""
        text = history.latest_text
        return self.stands_beside(record, history) and (record.input_file, text.revision) not in self.revisions

    def took_its_place(self, record: Fingerprint, history: History) -> bool:
        """The article came from the record's file, which has been saved again without it."""
        text = history.latest_text
        is_gone = (record.input_file, text.revision) not in self.revisions
        has_moved = self.stands_beside(record, history) and text.content != record.content
        return text.input_file == record.input_file and is_gone and not has_moved

    def shares_its_url(self, record: Fingerprint) -> bool:
        """The record's file gives its URL for several headlines of one day."""
        return len(self.titles[record.input_file, record.url, record.day]) > 1
