"""What the report's search box knows of each entity, packed to fit the page."""

import base64
import gzip
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson
import pyarrow as pa
from scipy import sparse

from ner_features.analysis.counts import EntityCounts, row_of
from ner_features.analysis.search import load_aliases
from ner_features.analysis.selection import Selection
from ner_features.analysis.sentences import picked_sentences

PACKED_BYTES = 4_500_000  # plotly.js takes about half of the 10 MB that a page may have
WELL_KNOWN, EXAMPLES = 1000, 4  # the other entities get one example each
RISING_EXAMPLES = 3
VARIANTS, ALIASES = 10, 20
Example = dict[str, Any]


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
    variants, aliases = _variants(selection), _aliases(selection)
    examples = _examples(selection, counts, facts.rising_articles)
    briefs, details = [], []
    for place, (entity, articles) in enumerate(zip(counts.entities, counts.articles.tolist(), strict=True)):
        brief = {"id": entity["entity_id"], "key": entity["entity_key"], "type": entity["type"], "name": entity["name"]}
        brief |= {"articles": articles, "mentions": entity["mentions"], "aliases": aliases.get(place, [])}
        detail = {
            "variants": variants[place],
            "trend": [values.tolist() for values in row_of(facts.trends, place)],
            "outlets": [values.tolist() for values in row_of(facts.outlets, place)],
            "companions": facts.companions[place],
            "examples": examples.get(place, []),
        }
        briefs.append(Fragment(-1, place, orjson.dumps([place, brief])))
        details.append(Fragment(int(row_of(counts.named, place)[0][-1]), place, orjson.dumps([place, detail])))

    needed = [part for part in briefs + details if part.place in shown]
    optional = [part for part in briefs + details if part.place not in shown]
    while True:
        parts = sorted(needed + optional)
        packed = base64.b64encode(gzip.compress(b"[%s]" % b",".join(part.json for part in parts), 6, mtime=0))
        if len(packed) <= PACKED_BYTES or not optional:
            searchable = sum(part.article < 0 for part in parts)
            return Packed(packed.decode(), searchable, len(parts) - searchable)
        sizes = np.cumsum([len(part.json) for part in optional])
        optional = optional[: np.searchsorted(sizes, 0.95 * sizes[-1] * PACKED_BYTES / len(packed))]


def _variants(selection: Selection) -> dict[int, list[Any]]:
    query = f"""
        SELECT entity, list((surface, uses) ORDER BY uses DESC, surface)[:{VARIANTS}]
        FROM (SELECT entity, regexp_replace(surface, '[\\s\\pZ]+', ' ', 'g') AS surface, sum(uses) AS uses
              FROM (SELECT entity, surface, count(*) AS uses FROM named GROUP BY ALL) GROUP BY ALL)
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


def _examples(
    selection: Selection, counts: EntityCounts, rising_articles: dict[int, list[int]]
) -> dict[int, list[Example]]:
    """Sentences from articles that are spread over each entity's time, and over its rising days; the latest first."""
    rising = {entity: _spread(articles, RISING_EXAMPLES) for entity, articles in rising_articles.items()}
    entities, articles = [], []
    for entity in range(len(counts.entities)):
        own = row_of(counts.named, entity)[0][::-1]
        chosen = {*_spread(own, EXAMPLES if entity < WELL_KNOWN else 1), *rising.get(entity, ())}
        entities += [entity] * len(chosen)
        articles += chosen
    wanted = pa.table({"entity": pa.array(entities, pa.int32()), "article": pa.array(articles, pa.int32())})
    selection.connection.register("wanted", wanted)
    selection.connection.execute("""
        CREATE TABLE picked AS
        SELECT entity, article, article_id, field, sentence, published, start_char, end_char
        FROM named JOIN (SELECT entity, article, article_id FROM wanted JOIN numbered USING (article))
             USING (entity, article_id)
        QUALIFY row_number() OVER (PARTITION BY entity, article ORDER BY field, start_char) = 1
        ORDER BY entity, article DESC
    """)
    examples: dict[int, list[Example]] = {}
    for sentence in picked_sentences(selection):
        about = sentence.mention
        earlier = examples.setdefault(about["entity"], [])
        own = counts.entities[about["entity"]]["entity_id"]
        # Text and marks alternate, so that the script counts no offsets: its strings are UTF-16.
        pieces = [[text, mark.type, int(mark.entity_id == own)] if mark else text for text, mark in sentence.pieces()]
        example = {"pieces": pieces, "day": about["published"], "source": about["source"], "url": about["url"]}
        if about["article"] in rising.get(about["entity"], ()):
            example["isRising"] = True
            earlier[:] = [other for other in earlier if other["pieces"] != pieces]
        if all(other["pieces"] != pieces for other in earlier):
            earlier.append(example)
    return examples


def _spread(articles: Sequence[int] | np.ndarray, most: int) -> list[int]:
    return [*map(int, articles[:: max(1, len(articles) // most)][:most])]
