"""The analysts' report: who and where a data set's articles are about, and how that moved."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ner_features.analysis.counts import EntityCounts, Split, count, largest, split_by, standing_out
from ner_features.analysis.patterns import search_rules
from ner_features.analysis.periods import Timeline, timeline
from ner_features.analysis.selection import Filters, Selection, ask
from ner_features.dataset import status
from ner_features.entity_types import AMOUNTS, DATES, GROUPS, group_of
from ner_features.reports import lookup
from ner_features.reports.page import chart_text, check_destination, write_page

LEADERS, RISERS, PAIRS, COMPANIONS, DISTINCTIVE = 10, 10, 10, 10, 4
MOST_PARTS, PARTS_LISTED, PARTS_DRAWN, NAMES_DRAWN, OUTLETS_STACKED = 500, 20, 10, 12, 6
RUNS = 7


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
        self.timeline: Timeline = timeline(self.counts.days)
        self.periods = self.counts.dated(self.timeline.starts, self.timeline.period)
        self.outlets = split_by(selection, "source", MOST_PARTS)
        self.companions = self.counts.companions(COMPANIONS)
        self.articles = self.counts.articles
        self.ranked = sorted(range(len(self.articles)), key=self._standing)
        self.shown: set[int] = set()

    def context(self) -> dict[str, Any]:
        counts, selection = self.counts, self.selection
        topics, sections = (split_by(selection, column, MOST_PARTS) for column in ("topic", "section"))
        context = {
            "name": selection.dataset.folder.root.rpartition("/")[2],
            "filters": selection.filters.describe(),
            "totals": self._totals(),
            "unit": self.timeline.unit,
            "left_off": int((self.timeline.period < 0).sum()),
            "leaders": {group: self._leaders(group) for group in GROUPS},
            "rising": self._rising(),
            "pairs": self._pairs(),
            "together": self._together(),
            "outlets": self._compare(self.outlets),
            "topics": self._compare(topics),
            "sections": None if topics.labels else self._compare(sections),
            "health": status.describe(selection.dataset, RUNS),
            "settings": {
                "rules": search_rules(selection.language)._asdict(),
                "groups": {kind: group_of(kind) for kinds in (*GROUPS.values(), DATES, AMOUNTS) for kind in kinds},
                "unit": self.timeline.unit,
                "periods": self.periods.labels,
                "periodSizes": self.periods.sizes,
                "outlets": self.outlets.labels,
                "stacks": self._stacks(),
            },
        }
        by_period, by_outlet = counts.by(self.periods), counts.by(self.outlets)
        packed, searchable = lookup.pack_entities(selection, counts, by_period, by_outlet, self.companions, self.shown)
        return context | {"packed": packed, "searchable": searchable}

    def _standing(self, place: int) -> tuple[Any, ...]:
        entity = self.counts.entities[place]
        return -self.articles[place], -entity["mentions"], entity["entity_key"]

    def _entity(self, place: int, **facts: Any) -> dict[str, Any]:
        self.shown.add(place)
        entity = self.counts.entities[place]
        own = {"place": place, "group": group_of(entity["type"]), "articles": int(self.articles[place])}
        return entity | own | facts

    def _totals(self) -> dict[str, Any]:
        [totals] = self.selection.rows("""
            SELECT count(*) AS articles, count(DISTINCT story_id) AS stories, coalesce(sum(words), 0) AS words,
                   count(DISTINCT source) AS outlets, count(*) - count(published) AS undated,
                   min(published) AS first, max(published) AS last
            FROM numbered
        """)
        return totals | {"entities": self.counts.all_entities}

    def _stacks(self) -> list[dict[str, Any]]:
        """Articles in each period, for the largest outlets and for the rest."""
        labels, part = self.outlets.labels[:OUTLETS_STACKED], self.outlets.part
        stacks = [(label, part == place) for place, label in enumerate(labels)]
        stacks.append(("others" if labels else "articles", (part < 0) | (part >= len(labels))))
        return [
            {"name": name, "articles": self.periods.sums(inside), "is_rest": 0 < place == len(labels)}
            for place, (name, inside) in enumerate(stacks)
            if inside.any()
        ]

    def _leaders(self, group: str) -> list[dict[str, Any]]:
        places = [place for place in self.ranked if self.counts.entities[place]["type"].upper() in GROUPS[group]]
        return [self._entity(place) for place in places[:LEADERS]]

    def _rising(self) -> dict[str, Any] | None:
        if (windows := self.counts.windows) is None:
            return None
        part = np.searchsorted([windows.earlier, windows.latest], self.counts.days, "right") - 1
        split = self.counts.dated(["earlier", "latest"], part)
        (before, now), (size_before, size_now) = self.counts.by(split).toarray().T, split.sizes.tolist()
        names = [
            self._entity(place, now=int(now[place]), before=int(before[place]))
            for place in standing_out(now, size_now, before, size_before, RISERS)
        ]
        return {**windows._asdict(), "size_now": size_now, "size_before": size_before, "names": names}

    def _pairs(self) -> list[dict[str, Any]]:
        """The pairs in most articles. Each entity has at least as many companions as there are pairs to find."""
        shared = {
            (min(one, other), max(one, other)): articles
            for one, companions in enumerate(self.companions)
            for other, articles in companions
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
        return _heat_map(self._names(people), self._names(others), shares, shared, "%{text}")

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
            shared = inside[drawn, :PARTS_DRAWN]
            shares = shared / sizes[:PARTS_DRAWN]
            figure = _heat_map(self._names(drawn), split.labels[:PARTS_DRAWN], shares, shared, "%{z:.0%}")
        return {"parts": parts, "figure": figure, "is_cut": len(split.labels) > PARTS_LISTED}

    def _names(self, places: Iterable[int]) -> list[str]:
        return [self.counts.entities[place]["name"] for place in places]


def _heat_map(
    rows: list[str], columns: list[str], shares: np.ndarray, articles: np.ndarray, cell: str
) -> dict[str, Any]:
    """The axes are numbered, as two entities may have one name."""

    def axis(labels: list[str]) -> dict[str, Any]:
        short = [chart_text(label if len(label) <= 24 else f"{label[:23]}…") for label in labels]
        ticks = {"tickvals": list(range(len(labels))), "ticktext": short, "ticks": ""}
        return ticks | {"showgrid": False, "zeroline": False, "fixedrange": True}

    heat_map = {
        "type": "heatmap",
        "z": np.where(articles > 0, shares.round(4), np.nan),
        "text": np.where(articles > 0, articles.astype(str), "").tolist(),
        "texttemplate": cell,
        "hovertemplate": "%{y} · %{x}<br>%{text} articles (%{z:.1%})<extra></extra>",
        "textfont": {"color": "#172033"},
        "hoverongaps": False,
        "colorscale": [[0, "#eef3fe"], [1, "#6d9bf5"]],
        "zmin": 0,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    layout = {"xaxis": axis(columns) | {"side": "top"}, "yaxis": axis(rows) | {"autorange": "reversed"}}
    return {"data": [heat_map], "layout": layout}
