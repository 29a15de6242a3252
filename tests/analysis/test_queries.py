"""Every count is checked against pandas on the plain tables."""

from datetime import date

import pandas as pd
import pytest

from ner_features.analysis import queries
from ner_features.analysis.filters import Filters, period
from ner_features.analysis.selection import ask
from ner_features.entity_types import AMOUNTS, DATES
from ner_features.errors import UserError
from tests.analysis import datasets

FILTERS = {
    Filters(): lambda rows: rows,
    Filters(date(2025, 3, 20), date(2025, 4, 2)): lambda rows: rows[rows.day.between("2025-03-20", "2025-04-02")],
    Filters(sources=("ΑΓΟΡΑ ΣΗΜΕΡΑ", "Βόρειο Δελτίο")): lambda rows: rows[rows.source != "Πρωινός Φάρος"],
    Filters(topics=("οικονομια",)): lambda rows: rows[rows.topic == "Οικονομία"],
    Filters(sections=("Πολιτική",)): lambda rows: rows[rows.section == "Πολιτική"],
    Filters(once=True): lambda rows: rows[rows.article_id != "faros-111"],
    Filters(sources=("Πρωινός Φάρος",), once=True): lambda rows: rows[rows.source == "Πρωινός Φάρος"],
}


@pytest.fixture
def examples(tmp_path_factory):
    return datasets.examples(tmp_path_factory)


def tables(dataset, filters):
    articles, mentions = pd.read_parquet(dataset / "articles"), datasets.mention_table(dataset)
    for rows in (articles, mentions):
        rows["day"] = rows.published.astype(str)
        rows["month"], rows["all"] = rows.day.str[:7], "all"
    return FILTERS[filters](articles), FILTERS[filters](mentions[~mentions.type.isin(DATES + AMOUNTS)])


@pytest.mark.parametrize("filters", FILTERS)
@pytest.mark.parametrize(
    ("by", "key"), [(None, None), ("month", None), ("topic", None), ("source", "αθηνα"), ("section", "κρητη")]
)
def test_top(examples, filters, by, key):
    articles, mentions = tables(examples, filters)
    companion = key and datasets.entity(examples, key)
    if companion:
        is_own = mentions.entity_id == companion["entity"]
        articles = articles[articles.article_id.isin(mentions[is_own].article_id)]
        mentions = mentions[mentions.article_id.isin(articles.article_id) & ~is_own]
    totals = articles[by or "all"].value_counts()
    expected = {
        group: (rows.article_id.nunique(), len(rows), rows.article_id.nunique() / totals[group[0]])
        for group, rows in mentions.groupby([by or "all", "entity_id"])
    }
    found = ask(examples, filters, lambda kept: queries.top(kept, (), 1000, by, companion))
    assert len(found) == len(expected)
    assert expected == {
        (row.get(by, "all"), row["entity_id"]): (row["articles"], row["mentions"], row["share"]) for row in found
    }


def test_top_keeps_the_first_of_each_list(examples):
    found = ask(examples, Filters(), lambda kept: queries.top(kept, ["People"], 1, "month"))
    assert [(row["month"], row["name"]) for row in found] == [
        ("2025-03", "Ελένη Βαρδαλάκη"),
        ("2025-04", "Κατερίνα Φραγκιαδάκη"),
    ]


@pytest.mark.parametrize("filters", FILTERS)
@pytest.mark.parametrize("by", ["month", "source", "topic"])
def test_spread_also_lists_where_a_name_is_absent(examples, filters, by):
    articles, mentions = tables(examples, filters)
    own = mentions[mentions.entity_key == "κρητη"].groupby(by).article_id.nunique()
    found = ask(examples, filters, lambda kept: queries.spread(kept, datasets.entity(examples, "κρητη"), by))
    expected = {part: (own.get(part, 0), total) for part, total in articles[by].value_counts().items()}
    assert {row[by]: (row["articles"], row["all_articles"]) for row in found} == expected


def test_undated_articles_without_a_source_are_a_part_too(tmp_path):
    dataset = datasets.tagged(
        tmp_path, [{"text": "Πήγε στην Αθήνα."}, {"text": "Ήρθε στην Αθήνα.", "date": "2024-01-05"}]
    )
    found = ask(dataset, Filters(), lambda kept: queries.top(kept, by="year") + queries.top(kept, by="source"))
    assert [(*list(row.values())[:1], row["articles"]) for row in found] == [("2024", 1), (None, 1), (None, 2)]


def test_periods():
    assert period("2024") == (date(2024, 1, 1), date(2024, 12, 31))
    assert period("2024-2") == (date(2024, 2, 1), date(2024, 2, 29))
    assert period(" 2024/02/03") == (date(2024, 2, 3), date(2024, 2, 3))
    for wrong in ("", "01/02/2024", "2024-13", "2023-02-29", "2024-00", "0000"):
        with pytest.raises(UserError, match="not a date"):
            period(wrong)
