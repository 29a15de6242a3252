"""Dates, partitions and Delta tables in the names of folders."""

from datetime import date

import pytest

from ner_features.corpus import list_inputs, plan
from tests.corpus.test_reading import zipped

DAY = date(1931, 6, 14)


@pytest.mark.parametrize(
    ("path", "published"),
    [
        ("1931/1931-06-14/txt/1.txt", DAY),
        ("1931/06/14/1.txt", DAY),
        ("1931/6/14/1.md", DAY),
        ("2025-03-04/19310614/1.txt", DAY),
        ("2025-03-04/1931_06_14.txt", DAY),
        ("export-2025-03-04/1.txt", None),
        ("1931/06/1.txt", None),
    ],
)
def test_a_date_in_the_folders(inbox, path, published):
    assert inbox.read(path, "Άρτα").only["published"] == published
    assert inbox.read("a.zip", zipped({path: "Άρτα"})).only["published"] == published


@pytest.mark.parametrize(("given", "published"), [("1931/06/14", DAY), ("1931/06/14/inbox", None)])
def test_folders_above_the_inbox_give_no_date(inbox, given, published):
    inbox.write({"1931/06/14/inbox/1.txt": "Άρτα"})
    listed = list_inputs([str(inbox.folder / given)])
    assert inbox.read_pieces(plan(listed, listed, 100)).only["published"] == published


def test_a_folder_dates_no_record_that_has_a_date_or_can_be_corrected(inbox):
    records = [{"text": "α"}, {"text": "β", "date": "2020-04-09"}, {"text": "γ", "id": 1}]
    result = inbox.read_records(records, "1931-06-14/a.jsonl")
    assert result.values("published") == [DAY, date(2020, 4, 9), None]
    assert ("published", "(the folder's name)") in result.layouts[0].fields


@pytest.mark.parametrize(
    ("folders", "expected"),
    [
        ("date=1931-06-14/source=Ηχώ%2FΆρτα", (DAY, "Ηχώ/Άρτα")),
        ("year=1931/month=6/day=14/source=__HIVE_DEFAULT_PARTITION__", (DAY, None)),
        ("crawl_date=1931-06-14", (None, None)),
        ("source=Ηχώ/other", (None, None)),
    ],
)
def test_partitions_are_columns(inbox, folders, expected):
    result = inbox.read_records([{"id": 1, "text": "α"}], f"{folders}/part-0.json")
    assert result.values("published", "source") == [expected]


@pytest.mark.parametrize("packed", [False, True])
def test_a_delta_table_is_refused_by_name(inbox, packed):
    table = ["t/_delta_log/0.json", "t/_delta_log/1.json", "t/a=1/part-0.parquet", "t/_change_data/cdc-0.parquet"]
    files = dict.fromkeys([*table, "t2/a.jsonl"], '{"text": "α"}')
    result = inbox.read_all({"a.zip": zipped(files)} if packed else files)
    assert len(result.records) == 1 and result.reason.startswith("a Delta table")
