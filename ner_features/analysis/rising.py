"""The names that rose in the latest days. Each outlet is compared with itself, so joining or leaving lifts none."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from ner_features.analysis.connection import Row
from ner_features.analysis.counts import EntityCounts, Split, row_of
from ner_features.analysis.periods import EARLIER_TIMES, LATEST_ARTICLES, Windows, latest_windows, most_latest
from ner_features.analysis.selection import Selection
from ner_features.entity_types import group_of
from ner_features.resources import language_data

FEWEST_EARLIER = 3  # articles, for an outlet to have been there before
FEWEST_STORIES, LEAST_RISE, MOST_CHANCE = 3, 1.5, 0.01
CANDIDATES = 20  # are looked at for each name that is wanted
# Nationalities and languages only echo a country, and a law's number is seldom tagged whole.
PASSED_OVER = ("NORP", "LANGUAGE", "LAW")
LATEST = EARLIER_TIMES  # the earlier days are cut into steps, and the latest period is the step after them


class Riser(NamedTuple):
    entity: int
    steps: list[int]  # its articles in each
    articles: list[int]  # of the latest period, one for each story, the latest first


class Rising(NamedTuple):
    windows: Windows
    sizes: list[int]  # the articles of each step that were compared
    left_out: int  # the latest period's articles from outlets that were not there before
    names: list[Riser]


class Panel(NamedTuple):
    """The articles of the outlets that are in both windows."""

    windows: Windows
    step: np.ndarray  # of each article, or -1
    left_out: int


def rising(selection: Selection, counts: EntityCounts, most: int) -> Rising | None:
    """The surest rises first. None if no day came before the latest."""
    ranks = "dense_rank() OVER (ORDER BY source) AS outlet, dense_rank() OVER (ORDER BY story_id) AS story"
    articles = selection.connection.sql(f"SELECT {ranks} FROM numbered ORDER BY article").fetchnumpy()
    if (panel := _panel(counts, articles["outlet"])) is None:
        return None
    steps = Split([""] * (LATEST + 1), panel.step)
    named, sizes = counts.by(steps).toarray(), steps.sizes
    chance = _chance(counts, panel, articles["outlet"], named)
    sure = np.flatnonzero(_rose(named, sizes) & (chance <= MOST_CHANCE))
    risers = []
    for entity in sure[np.argsort(chance[sure], kind="stable")][: CANDIDATES * most].tolist():
        own = row_of(counts.named, entity)[0]
        by_story = {articles["story"][article]: article for article in own[panel.step[own] == LATEST].tolist()}
        if len(by_story) >= FEWEST_STORIES:
            risers.append(Riser(entity, named[entity].tolist(), sorted(by_story.values(), reverse=True)))
    names = whole_names(risers, counts.entities, selection.language)
    return Rising(panel.windows, sizes.tolist(), panel.left_out, names[:most])


def _panel(counts: EntityCounts, outlet: np.ndarray) -> Panel | None:
    """The latest period grows until the outlets that were there before have enough articles in it."""
    enough, wanted = min(LATEST_ARTICLES, most_latest(counts.days)), LATEST_ARTICLES
    shortest = None
    while windows := latest_windows(counts.days, wanted):
        panel = _panel_of(counts, outlet, windows)
        shortest = shortest or panel
        if (panel.step == LATEST).sum() >= enough:
            return panel
        if wanted >= most_latest(counts.days):
            break
        wanted += wanted // 4
    return shortest


def _panel_of(counts: EntityCounts, outlet: np.ndarray, windows: Windows) -> Panel:
    earlier, latest, last = windows
    edges = [latest - (latest - earlier) * (LATEST - step) // LATEST for step in range(LATEST + 1)]
    step = counts.dated([], np.where(counts.days <= last, np.searchsorted(edges, counts.days, "right") - 1, -1)).part
    before = np.bincount(outlet, (step >= 0) & (step < LATEST))
    now = np.bincount(outlet, step == LATEST)
    is_steady = ((now > 0) & (before >= np.maximum(FEWEST_EARLIER, now / EARLIER_TIMES)))[outlet]
    return Panel(windows, np.where(is_steady, step, -1), int((~is_steady & (step == LATEST)).sum()))


def _rose(named: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Whether each entity's share is well above its earlier one, and has not begun to fall again."""
    shares = named / np.maximum(sizes, 1)
    before = named[:, :LATEST].sum(axis=1) / max(sizes[:LATEST].sum(), 1)
    return np.asarray((shares[:, LATEST] >= LEAST_RISE * before) & (shares[:, LATEST] > shares[:, LATEST - 1]))


def _chance(counts: EntityCounts, panel: Panel, outlet: np.ndarray, named: np.ndarray) -> np.ndarray:
    """How likely so many of each entity's articles were to be late ones, had each outlet named it at an even rate."""
    is_compared = panel.step >= 0
    late_share = np.bincount(outlet, panel.step == LATEST) / np.maximum(np.bincount(outlet, is_compared), 1)
    expected, total = counts.named @ (late_share[outlet] * is_compared), named.sum(axis=1)
    return np.asarray(bdtrc(named[:, LATEST] - 1, total, expected / np.maximum(total, 1)))


def whole_names(risers: list[Riser], entities: list[Row], language: str) -> list[Riser]:
    """Without the names that could be any of many, such as a lone surname, and the short forms of other risers."""
    people = [entity["name"].split() for entity in entities if group_of(entity["type"]) == "people"]
    fragments = {("people", word) for words in people if len(words) > 1 for word in words}
    vague = language_data(language, "within_article").get("vague", {})
    fragments |= {(group, name) for group, names in vague.items() for name in names}

    def is_short_form(one: Riser, other: Riser) -> bool:
        words, other_words = (set(entities[riser.entity]["name"].split()) for riser in (one, other))
        return words < other_words and 2 * len({*one.articles} & {*other.articles}) >= len(one.articles)

    def is_whole(riser: Riser) -> bool:
        name, kind = entities[riser.entity]["name"], entities[riser.entity]["type"]
        if kind in PASSED_OVER or (group_of(kind), name) in fragments:
            return False
        return not any(is_short_form(riser, other) for other in risers)

    return list(filter(is_whole, risers))
