"""The analysts' report: who and where a data set's articles are about, and how that moved."""

import os
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ner_features.analysis.counts import EntityCounts, Split, count, largest, split_by, standing_out
from ner_features.analysis.patterns import search_rules
from ner_features.analysis.periods import Timeline, slices, timelines
from ner_features.analysis.rising import rising
from ner_features.analysis.selection import Filters, Selection, ask
from ner_features.dataset import status
from ner_features.entity_types import AMOUNTS, DATES, GROUPS, group_of
from ner_features.reports import lookup
from ner_features.reports.heat_map import heat_map
from ner_features.reports.page import check_destination, write_page

LEADERS, RISERS, PAIRS, COMPANIONS, DISTINCTIVE = 10, 10, 10, 10, 4
MOST_PARTS, PARTS_LISTED, NAMES_DRAWN, OUTLETS_STACKED = 500, 20, 12, 6
RUNS = 7
# A type that is not here, as in a model of the user's, goes by its own name.
TYPE_NAMES = {
    "PERSON": "person",
    "PER": "person",
    "ORG": "organisation",
    "GPE": "country or city",
    "LOC": "location",
    "FAC": "building or road",
    "NORP": "nationality or group",
    "EVENT": "event",
    "PRODUCT": "product",
    "WORK_OF_ART": "work of art",
    "LAW": "law",
    "LANGUAGE": "language",
    "DATE": "date",
    "TIME": "time",
    "CARDINAL": "number",
    "ORDINAL": "ordinal",
    "PERCENT": "percentage",
    "MONEY": "money",
    "QUANTITY": "quantity",
}


def write_report(dataset: str | os.PathLike[str], output: str | Path, filters: Filters, title: str | None) -> int:
    """Write the page, and return how many articles it covers."""
    check_destination(Path(output))
    context = ask(dataset, filters, lambda selection: Coverage(selection).context())
    write_page(output, "coverage.html", title=title or "Who and where in the news", **context)
    return int(context["totals"]["articles"])


class Coverage:
    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.counts: EntityCounts = count(selection)
        self.timelines = timelines(self.counts.days)
        part, self.first_of_slices = slices(self.timelines)
        self.slices = self.counts.dated([""] * len(self.first_of_slices), part)
        self.rising = rising(selection, self.counts, RISERS)
        self.outlets = split_by(selection, "source", MOST_PARTS)
        self.companions = self.counts.companions(COMPANIONS)
        self.articles = self.counts.articles
        self.ranked = sorted(range(len(self.articles)), key=self._standing)
        self.shown: set[int] = set()

    def context(self) -> dict[str, Any]:
        counts, selection = self.counts, self.selection
        topics, sections = (split_by(selection, column, PARTS_LISTED) for column in ("topic", "section"))
        context = {
            "name": selection.dataset.folder.root.rpartition("/")[2],
            "filters": selection.filters.describe(),
            "is_listed": selection.filters.listed,
            "totals": self._totals(),
            "left_off": int((self.timelines[0].period < 0).sum()) if self.timelines else 0,
            "leaders": {group: self._leaders(group) for group in GROUPS},
            "rising": self._rising(),
            "pairs": self._pairs(),
            "together": self._together(),
            "outlets": self._compare(self.outlets),
            "topics": self._compare(topics),
            "sections": self._compare(sections),
            "health": status.describe(selection.dataset, RUNS),
        }
        settings = {
            "rules": search_rules(selection.language)._asdict(),
            "groups": {kind: group_of(kind) for kinds in (*GROUPS.values(), DATES, AMOUNTS) for kind in kinds},
            "typeNames": TYPE_NAMES,
            "timelines": [*map(self._timeline, self.timelines)],
            "sliceSizes": self.slices.sizes,
            "stacks": self._stacks(),
            "rising": self.rising and {name: str(day) for name, day in self.rising.windows._asdict().items()},
            "outlets": self.outlets.labels,
            "outletSizes": self.outlets.sizes,
        }
        risers = {riser.entity: riser.articles for riser in self.rising.names} if self.rising else {}
        facts = lookup.Facts(counts.by(self.slices), counts.by(self.outlets), self.companions, risers)
        packed = lookup.pack_entities(selection, counts, facts, self.shown)
        return context | {"settings": settings, "packed": packed}

    def _standing(self, place: int) -> tuple[Any, ...]:
        entity = self.counts.entities[place]
        return -self.articles[place], -entity["mentions"], entity["entity_key"]

    def _entity(self, place: int, **facts: Any) -> dict[str, Any]:
        self.shown.add(place)
        entity = self.counts.entities[place]
        own = {"place": place, "group": group_of(entity["type"]), "articles": int(self.articles[place])}
        return entity | own | {"type_name": TYPE_NAMES.get(entity["type"].upper(), entity["type"])} | facts

    def _totals(self) -> dict[str, Any]:
        [totals] = self.selection.rows("""
            SELECT count(*) AS articles, count(DISTINCT story_id) AS stories, coalesce(sum(words), 0) AS words,
                   count(DISTINCT source) AS outlets, count(DISTINCT topic) AS topics,
                   count(DISTINCT section) AS sections, count(*) - count(published) AS undated,
                   min(published) AS first, max(published) AS last
            FROM numbered
        """)
        return totals | {"entities": self.counts.all_entities}

    def _timeline(self, timeline: Timeline) -> dict[str, Any]:
        about = {"unit": timeline.unit, "starts": timeline.starts, "partial": timeline.partial}
        return about | {"isCut": timeline.is_cut, "periodOfSlice": timeline.period[self.first_of_slices]}

    def _stacks(self) -> list[dict[str, Any]]:
        """Articles in each slice, for the largest outlets and for the rest."""
        labels, part = self.outlets.labels[:OUTLETS_STACKED], self.outlets.part
        stacks = [(label, part == place) for place, label in enumerate(labels)]
        stacks.append(("others" if labels else "articles", (part < 0) | (part >= len(labels))))
        return [
            {"name": name, "articles": self.slices.sums(inside), "is_rest": 0 < place == len(labels)}
            for place, (name, inside) in enumerate(stacks)
            if inside.any()
        ]

    def _leaders(self, group: str) -> list[dict[str, Any]]:
        places = (place for place in self.ranked if self.counts.entities[place]["type"].upper() in GROUPS[group])
        return [*map(self._entity, islice(places, LEADERS))]

    def _rising(self) -> dict[str, Any] | None:
        if self.rising is None:
            return None
        windows, sizes, left_out, risers = self.rising
        names = [self._entity(riser.entity, steps=riser.steps) for riser in risers]
        return {**windows._asdict(), "sizes": sizes, "left_out": left_out, "names": names}

    def _pairs(self) -> list[dict[str, Any]]:
        """The pairs in most articles. Each entity has at least as many companions as there are pairs to find."""
        # A pair is first for two entities at most, so there are enough pairs that share `least` articles.
        firsts = sorted(companions[0][1] for companions in self.companions if companions)
        least = firsts[-2 * PAIRS] if len(firsts) >= 2 * PAIRS else 0
        shared = {
            (min(one, other), max(one, other)): articles
            for one, companions in enumerate(self.companions)
            for other, articles in companions
            if articles >= least
        }
        best = sorted(shared, key=lambda pair: (-shared[pair], pair))[:PAIRS]
        return [{"names": [*map(self._entity, pair)], "articles": shared[pair]} for pair in best]

    def _together(self) -> dict[str, Any] | None:
        """The leading people against the leading organisations and places."""
        people = [entity["place"] for entity in self._leaders("people")]
        others = [one["place"] for group in ("organisations", "places") for one in self._leaders(group)[: LEADERS // 2]]
        if not people or not others:
            return None
        shared = (self.counts.named[people] @ self.counts.named[others].T).toarray()
        shares = shared / self.articles[people, None]
        return heat_map(self._names(people), self._names(others), shares, shared, "%{text}")

    def _compare(self, split: Split) -> dict[str, Any] | None:
        if not split.labels:
            return None
        counts, sizes, total = self.counts, split.sizes.tolist(), len(self.counts.words)
        inside = counts.by(split)[:, :PARTS_LISTED].toarray()
        everyone, parts = np.arange(len(inside)), []
        for label, own, size, words in zip(split.labels, inside.T, sizes, split.sums(counts.words), strict=False):
            most_named = [place for place, articles in largest(everyone, own, DISTINCTIVE) if articles]
            distinctive = standing_out(own, size, self.articles - own, total - size, DISTINCTIVE)
            names = {"most_named": most_named, "distinctive": distinctive}
            parts.append(
                {"label": label, "articles": size, "words": words / size}
                | {kind: [*map(self._entity, places)] for kind, places in names.items()}
            )
        figure, drawn = None, self.ranked[:NAMES_DRAWN]
        if drawn and len(parts) > 1:
            shares = inside[drawn] / sizes[:PARTS_LISTED]
            figure = heat_map(self._names(drawn), split.labels[:PARTS_LISTED], shares, inside[drawn], "%{z:.0%}")
        return {"parts": parts, "figure": figure}

    def _names(self, places: Iterable[int]) -> list[str]:
        return [self.counts.entities[place]["name"] for place in places]
