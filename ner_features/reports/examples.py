"""The sentences that the report quotes for each entity."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ner_features.analysis.counts import EntityCounts, row_of
from ner_features.analysis.selection import Selection
from ner_features.analysis.sentences import load_nearby, picked_sentences

WELL_KNOWN, EXAMPLES = 1000, 4  # the other entities get one example each
RISING_EXAMPLES = 3
Example = dict[str, Any]


def most_examples(entity: int) -> int:
    return EXAMPLES if entity < WELL_KNOWN else 1


def examples_of(
    selection: Selection, counts: EntityCounts, entities: Sequence[int], rising_articles: Mapping[int, list[int]]
) -> dict[int, list[Example]]:
    """Sentences from articles that are spread over each entity's time, and over its rising days; the latest first."""
    rising = {entity: _spread(articles, RISING_EXAMPLES) for entity, articles in rising_articles.items()}
    wanted = [
        (entity, article)
        for entity in entities
        for article in {*_spread(row_of(counts.named, entity)[0][::-1], most_examples(entity)), *rising.get(entity, ())}
    ]
    _pick_mentions(selection, np.array(wanted, np.int32).reshape(-1, 2))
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


def _pick_mentions(selection: Selection, wanted: np.ndarray) -> None:
    """Make the table `picked`: for each row (entity, article) of `wanted`, its first mention there."""
    connection = selection.connection
    connection.register("wanted", pa.table({"entity": wanted[:, 0], "article": wanted[:, 1]}))
    load_nearby(selection, "(FROM numbered SEMI JOIN wanted USING (article))")
    connection.execute("""
        CREATE TABLE picked AS
        SELECT entity, article, article_id, field, sentence, published, start_char, end_char
        FROM (SELECT entity, entity_id, article, article_id
              FROM wanted JOIN numbered USING (article) JOIN chosen USING (entity))
        JOIN nearby USING (entity_id, article_id)
        QUALIFY row_number() OVER (PARTITION BY entity, article ORDER BY field, start_char) = 1
        ORDER BY entity, article DESC
    """)


def _spread(articles: Sequence[int] | np.ndarray, most: int) -> list[int]:
    return [*map(int, articles[:: max(1, len(articles) // most)][:most])]
