from datetime import date

import pyarrow as pa

from ner_features.dataset import sums
from ner_features.dataset.tables import ARTICLES, MENTIONS

DAY = {"published": date(2024, 3, 1), "source": "ena"}


def tally(sign, **names_by_article):
    articles = pa.Table.from_pylist([DAY | {"word_count": 10}] * len(names_by_article), ARTICLES)
    mentions = [
        DAY | {"revision": article, "entity_key": "key", "type": "ORG", "name": name}
        for article, names in names_by_article.items()
        for name in names
    ]
    columns = ["revision", "published", "source", "entity_key", "type", "name"]
    return sums.tally(
        articles,
        pa.Table.from_pylist(mentions, MENTIONS).select(columns).append_column("batch", [[0] * len(mentions)]),
        sign,
    )


def daily(*tallies):
    return [table.to_pylist() for table in sums.daily_tables(sums.total(pa.concat_tables(tallies)))]


def test_subtracting_an_article_restores_the_counts_and_the_name():
    entity = DAY | {"entity_key": "key", "type": "ORG"}
    added = tally(1, a=["ΔΕΗ", "Δεη"], b=["Δεη"] * 3)
    assert daily(added) == [
        [entity | {"name": "Δεη", "mentions": 5, "articles": 2}],
        [DAY | {"articles": 2, "words": 20}],
    ]
    assert daily(added, tally(-1, b=["Δεη"] * 3)) == daily(tally(1, a=["ΔΕΗ", "Δεη"]))
    assert daily(added, tally(-1, a=["ΔΕΗ", "Δεη"], b=["Δεη"] * 3)) == [[], []]


def test_leaders_are_summed_over_their_names():
    tallies = pa.concat_tables([tally(1, a=["ΔΕΗ"], b=["Δεη"] * 2), tally(1, c=["ΔΕΗ"] * 3)])
    (leader,) = sums.leaders(sums.by_entity(tallies, ["key"]), 5)
    assert (leader["name"], leader["occurrences"]) == ("ΔΕΗ", 6)
    assert sums.leaders(tally(-1, a=["ΔΕΗ"]), 5) == []
