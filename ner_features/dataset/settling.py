"""Deciding a group of linked records one by one, and noting what follows for the tables."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ner_features.dataset import precedence
from ner_features.dataset.candidates import REMOVALS, Catalogue, Match
from ner_features.dataset.deliveries import Deliveries
from ner_features.dataset.fingerprints import Fingerprint, hash_of, qualified, revision_text
from ner_features.dataset.histories import WAITING, History
from ner_features.dataset.matching import Rule
from ner_features.dataset.parts import Edit, Identity
from ner_features.dataset.precedence import Verdict
from ner_features.schemas import Status

AMBIGUOUS = (
    "a withdrawal that could mean several articles, such as {} and {}. "
    "Give the article_id as its id, or add the article's source, URL or date."
)


class Change(NamedTuple):
    """A row of CHANGES, without the run."""

    article_id: str | None
    change: str
    rule: str
    old_revision: str | None
    new_revision: str | None
    old_file: str | None
    new_file: str


@dataclass
class Decision:
    """What a run's records do to the data set."""

    edits: dict[str, Edit] = field(default_factory=lambda: defaultdict(Edit))  # by part, staged or published
    kept: set[tuple[str, int]] = field(default_factory=set)  # the part and revision of staged articles that stand
    history: list[Fingerprint] = field(default_factory=list)  # replaced, withdrawn and superseded records
    changes: list[Change] = field(default_factory=list)
    refused: list[tuple[Fingerprint, str]] = field(default_factory=list)
    set_aside: list[tuple[Fingerprint, str]] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


class Settlement:
    """The stored articles and new records that are linked, and so must be decided together."""

    def __init__(self, deliveries: Deliveries, unique_ids: bool, taken_names: set[int], decision: Decision) -> None:
        self.deliveries = deliveries
        self.catalogue = Catalogue(deliveries, unique_ids)
        self.taken_names = taken_names
        self.decision = decision
        self.news: dict[History, list[Fingerprint]] = {}  # what each article that this run touched must remember
        self.removed: set[History] = set()

    def settle(self, stored: list[Fingerprint]) -> None:
        by_article = defaultdict(list)
        for row in stored:
            by_article[row.article].append(row)
        for history in sorted(map(History.restore, by_article.values()), key=lambda one: one.records[0].file_time):
            for record in history.records:
                self.catalogue.file(history, record)

        for turn, record in enumerate(self.deliveries.records):
            self.deliveries.turn = turn
            if record.status in REMOVALS:
                self._receive_removal(record)
            else:
                self._receive_text(record)

        staged = {record.revision: record for record in reversed(self.deliveries.records) if record.part}
        for history in self.news:
            self._conclude(history, staged)

    def _receive_text(self, record: Fingerprint) -> None:
        matches = self.catalogue.matches(record)
        history, rule = matches[0] if len(matches) == 1 else (_new_history(record), None)
        if record.status in WAITING:
            verdict = Verdict.UNPUBLISHED
        else:
            verdict = precedence.on_published(record, history, rule, self.deliveries)

        if verdict == Verdict.STANDS:
            self._publish(record, history, rule)
        elif verdict != Verdict.SUPERSEDED:
            self.decision.set_aside.append((record, precedence.reason_for(verdict, record)))
        if verdict not in (Verdict.STUB, Verdict.EMBARGO_EXTENDED) and history.is_news(record):
            self._remember(record, history)

    def _receive_removal(self, record: Fingerprint) -> None:
        known = self.catalogue.with_revision(record)
        repeats = [
            Match(one, Rule.SAME_RECORD) for one in known if precedence.is_sent_again(record, one, self.deliveries)
        ]
        matches = repeats[:1] or self.catalogue.matches(record)
        if len(matches) > 1:
            self.decision.refused.append((record, AMBIGUOUS.format(*(one.history.article_id for one in matches))))
            return
        history, rule = matches[0] if matches else (_new_history(record), Rule.ONLY_CANDIDATE)
        verdict = precedence.on_removal(record, history, self.deliveries)

        if verdict == Verdict.REMOVES:
            self._note_change("withdrawn", history, rule, record)
            self.decision.counts["withdrawn"] += 1
            self.removed.add(history)
            history.standing, record = None, record._replace(status=Status.WITHDRAWN)
        else:
            self.decision.set_aside.append((record, precedence.reason_for(verdict, record)))
        history.is_withdrawn |= record.status == Status.WITHDRAWN and history.standing is None and not repeats
        if not repeats and (verdict == Verdict.REMOVES or history.is_news(record)):
            self._remember(record, history)

    def _publish(self, record: Fingerprint, history: History, rule: Rule | None) -> None:
        if history.article_id is None:
            self._name(history, record)
        elif rule is not None:
            self._note_change("corrected" if history.standing else "restored", history, rule, record)
        history.standing, history.is_withdrawn = record, False
        self.news.setdefault(history, [])
        self.catalogue.file(history, record)

    def _name(self, history: History, record: Fingerprint) -> None:
        article_id = str(record.article_id)
        while hash_of(article_id.encode()) in self.taken_names:
            article_id = qualified(article_id, record.revision)
        history.article_id, history.name = article_id, hash_of(article_id.encode())
        history.first_run_id = record.first_run_id
        if not history.records:
            history.key = history.name
        self.taken_names.add(history.name)
        self.decision.counts["id_collisions"] += article_id != record.article_id

    def _remember(self, record: Fingerprint, history: History) -> None:
        history.add(record)
        self.catalogue.file(history, record)
        self.news.setdefault(history, []).append(record)

    def _note_change(self, change: str, history: History, rule: Rule, record: Fingerprint) -> None:
        old = history.standing
        new_revision = None if change == "withdrawn" else revision_text(record.revision)
        old_revision, old_file = (revision_text(old.revision), old.input_file) if old else (None, None)
        row = Change(history.article_id, change, rule, old_revision, new_revision, old_file, record.input_file)
        self.decision.changes.append(row)

    def _conclude(self, history: History, staged: dict[int, Fingerprint]) -> None:
        """Turn the article's state at the end of the run into edits of parts and rows of the history."""
        decision, stored, standing = self.decision, history.stored, history.standing
        remembered, was_there = self.news[history], stored is not None and history not in self.removed
        identity = Identity(history.article_id, history.key, history.name, history.first_run_id)
        if stored and standing and stored.content == standing.content:
            decision.counts["added"] += not was_there
        else:
            if stored:
                decision.edits[str(stored.part)].drop.add(stored.revision)
                remembered.append(stored)
            if standing:
                decision.counts["corrected" if was_there else "added"] += 1
                row = staged[standing.revision]
                decision.kept.add((str(row.part), row.revision))
                remembered = [record for record in remembered if record is not row]  # the index has it
                if identity != (row.article_id, row.article, row.name, row.first_run_id):
                    decision.edits[str(row.part)].rename[row.revision] = identity
        decision.history += [record._replace(**identity._asdict(), part=None) for record in remembered]


def _new_history(record: Fingerprint) -> History:
    """Its key is not that of its id, which stays free until the article is published."""
    return History(hash_of(repr((record.revision, record.input_file, record.position, record.file_time)).encode()))
