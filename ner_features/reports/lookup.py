"""What the report's search box knows of each entity, packed to fit the page."""

import base64
import gzip
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import orjson
import pyarrow as pa
from scipy import sparse

from ner_features.analysis.counts import EntityCounts, row_of
from ner_features.analysis.search import load_aliases
from ner_features.analysis.selection import Selection
from ner_features.reports.examples import examples_of, most_examples

PACKED_BYTES = 4_800_000  # plotly.js takes about half of the 10 MB that a page may have
# What each takes once packed, on the low side. On news, a sentence and its entity's other details take about 220 bytes.
BRIEF_BYTES, EXAMPLE_BYTES, COUNT_BYTES = 35, 200, 1
VARIANTS, ALIASES = 10, 20


class Fragment(NamedTuple):
    """Some fields of an entity. Parts are sorted by article, as those of one article compress well together."""

    article: int
    place: int
    json: bytes


class Facts(NamedTuple):
    """All are by entity."""

    trends: sparse.csr_array  # [entity, slice of time]
    outlets: sparse.csr_array  # [entity, outlet]
    companions: list[list[tuple[int, int]]]
    rising_articles: dict[int, list[int]]


class Packed(NamedTuple):
    text: str  # gzipped JSON in base64
    searchable: int  # how many entities it holds
    detailed: int  # and of how many it has the details


def pack_entities(selection: Selection, counts: EntityCounts, facts: Facts, shown: Collection[int]) -> Packed:
    """A brief record of each entity, then the details of as many as fit. Those `shown` on the page always have both."""
    briefs = _briefs(selection, counts)
    details = _details(selection, counts, facts, sorted({*range(_most_detailed(facts)), *shown}))
    needed = [part for part in briefs + details if part.place in shown]
    optional = [part for part in briefs + details if part.place not in shown]
    while True:
        parts = sorted(needed + optional)
        packed = base64.b64encode(gzip.compress(b"[%s]" % b",".join(part.json for part in parts), 5, mtime=0))
        if len(packed) <= PACKED_BYTES or not optional:
            searchable = sum(part.article < 0 for part in parts)
            return Packed(packed.decode(), searchable, len(parts) - searchable)
        sizes = np.cumsum([len(part.json) for part in optional])
        optional = optional[: np.searchsorted(sizes, 0.98 * sizes[-1] * PACKED_BYTES / len(packed))]


def _most_detailed(facts: Facts) -> int:
    """How many entities' details may fit. Sentences are slow to fetch, so those of the others are not."""
    cells = np.diff(facts.trends.indptr) + np.diff(facts.outlets.indptr)
    sizes = COUNT_BYTES * cells + EXAMPLE_BYTES * np.array([*map(most_examples, range(len(cells)))])
    return int(np.searchsorted(np.cumsum(sizes), PACKED_BYTES - BRIEF_BYTES * len(cells)))


def _briefs(selection: Selection, counts: EntityCounts) -> list[Fragment]:
    aliases, briefs = _aliases(selection), []
    for place, (entity, articles) in enumerate(zip(counts.entities, counts.articles.tolist(), strict=True)):
        brief = {"id": entity["entity_id"], "key": entity["entity_key"], "type": entity["type"], "name": entity["name"]}
        brief |= {"articles": articles, "mentions": entity["mentions"], "aliases": aliases.get(place, [])}
        briefs.append(Fragment(-1, place, orjson.dumps([place, brief])))
    return briefs


def _details(selection: Selection, counts: EntityCounts, facts: Facts, places: list[int]) -> list[Fragment]:
    variants, examples = _variants(selection, places), examples_of(selection, counts, places, facts.rising_articles)
    details = []
    for place in places:
        detail = {
            "variants": variants[place],
            "trend": [values.tolist() for values in row_of(facts.trends, place)],
            "outlets": [values.tolist() for values in row_of(facts.outlets, place)],
            "companions": facts.companions[place],
            "examples": examples.get(place, []),
        }
        details.append(Fragment(int(row_of(counts.named, place)[0][-1]), place, orjson.dumps([place, detail])))
    return details


def _variants(selection: Selection, places: list[int]) -> dict[int, list[Any]]:
    selection.connection.register("detailed", pa.table({"entity": pa.array(places, pa.int32())}))
    query = f"""
        SELECT entity, list((surface, uses) ORDER BY uses DESC, surface)[:{VARIANTS}]
        FROM (SELECT entity, regexp_replace(surface, '[\\s\\pZ]+', ' ', 'g') AS surface, sum(uses) AS uses
              FROM (SELECT entity, surface, count(*) AS uses FROM named SEMI JOIN detailed USING (entity) GROUP BY ALL)
              GROUP BY ALL)
        GROUP BY entity
    """
    return dict(selection.connection.sql(query).fetchall())


def _aliases(selection: Selection) -> dict[int, list[str]]:
    load_aliases(selection)
    query = f"""
        WITH links AS (SELECT DISTINCT entity, link.entity_key, link.name,
                              link.entity_key <> chosen.entity_key AS is_other
                       FROM chosen JOIN entity_links link USING (entity_id))
        SELECT entity, list(alias ORDER BY alias)[:{ALIASES}]
        FROM (SELECT entity, alias FROM links JOIN aliases USING (name)
              UNION SELECT entity, entity_key FROM links WHERE is_other)
        GROUP BY ALL
    """
    return dict(selection.connection.sql(query).fetchall())
