"""Finding a record's article among those that share an id, a GUID, a URL, a title and date, or a place in a file."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ner_features.dataset import matching
from ner_features.dataset.deliveries import Deliveries
from ner_features.dataset.fingerprints import Fingerprint
from ner_features.dataset.histories import History
from ner_features.dataset.matching import WEAK_RULES, Rule
from ner_features.schemas import Status

MOST_COMPARED = 64  # the latest under each key, which keeps a feed with a constant id linear
REMOVALS = (Status.WITHDRAWN, Status.PRIVATE, Status.DRAFT)
RANKS = {rule: rank for rank, rule in enumerate(Rule)}

Key = tuple[object, ...]


class Match(NamedTuple):
    history: History
    rule: Rule


class Catalogue:
    """Articles, filed under all that may lead to them. An id or URL that recurs daily is also filed by day."""

    def __init__(self, deliveries: Deliveries, unique_ids: bool) -> None:
        self.deliveries = deliveries
        self.unique_ids = unique_ids
        self.filed: dict[Key, dict[History, None]] = defaultdict(dict)  # each an ordered set

    def file(self, history: History, record: Fingerprint) -> None:
        keys = _exact_keys(record)
        for link in filter(None, (record.id, record.url, history.name)):
            keys += [(link,), (link, record.day), *_narrow_keys(link, record)]
        for key in keys:
            self.filed[key][history] = None

    def with_revision(self, record: Fingerprint) -> list[History]:
        return list(self.filed.get((record.revision,), ()))

    def matches(self, record: Fingerprint) -> list[Match]:
        """The articles that the record may be. With more than one, the evidence does not decide."""
        url_is_shared = self.deliveries.shares_its_url(record) or len(self.filed.get((record.url, record.day), ())) > 1
        candidates = self._candidates(record)
        found = [
            Match(history, rule)
            for history in candidates
            if (rule := matching.rule_for(record, history, self.deliveries, url_is_shared, self.unique_ids))
        ]
        best = min((match.rule for match in found), key=RANKS.__getitem__, default=None)
        fitting = [match for match in found if match.rule == best]
        if best is not None and best not in WEAK_RULES:
            return [max(fitting, key=lambda match: match.history.likeness(record))] if fitting[1:] else fitting
        if record.status in REMOVALS:
            return self._meant_by(record, [match for match in fitting if match.rule != Rule.STUB])
        early = (Match(history, Rule.ONLY_CANDIDATE) for history in candidates if matching.awaits(history, record))
        return fitting or list(islice(early, 1))

    def _candidates(self, record: Fingerprint) -> list[History]:
        keys = _exact_keys(record)
        for link in filter(None, (record.id, record.url)):
            keys += _narrow_keys(link, record)
            if record.day is None or self.unique_ids:
                keys.append((link,))
            else:
                keys += [(link, day) for day in (record.day, record.day - 1, record.day + 1, None)]
        return list(dict.fromkeys(history for key in keys for history in islice(self._latest(key), MOST_COMPARED)))

    def _meant_by(self, withdrawal: Fingerprint, by_version: list[Match]) -> list[Match]:
        """The articles that a bare withdrawal may mean; failing those, a withdrawal like it that came before."""
        unpublished: list[Match] = []
        links = filter(None, (withdrawal.id, withdrawal.url))
        for link in sorted(links, key=lambda link: len(self.filed.get((link,), ()))):
            possible = (history for history in self._latest((link,)) if matching.may_mean(withdrawal, history))
            found = {history: Match(history, Rule.ONLY_CANDIDATE) for history in islice(possible, MOST_COMPARED)}
            found |= {match.history: match for match in by_version}
            if meant := [match for match in found.values() if match.history.article_id is not None]:
                return _closest(withdrawal, meant)
            unpublished += found.values()
        return unpublished[:1]

    def _latest(self, key: Key) -> Iterator[History]:
        return reversed(self.filed.get(key, {}))


def _closest(withdrawal: Fingerprint, matches: list[Match]) -> list[Match]:
    """An article that merely states nothing against a withdrawal gives way to one that agrees with it."""
    agreements = [match.history.compare(withdrawal)[0] & {"id", "url", "source", "day"} for match in matches]
    return [
        match for match, ours in zip(matches, agreements, strict=True) if not any(ours < other for other in agreements)
    ]


def _exact_keys(record: Fingerprint) -> list[Key]:
    return [(value,) for value in (record.revision, record.heading, record.place) if value] + (
        [("guid", record.guid)] if record.guid else []
    )


def _narrow_keys(link: int, record: Fingerprint) -> list[Key]:
    return [(link, "wording", record.wording), (link, "heading", record.title, record.day)]
