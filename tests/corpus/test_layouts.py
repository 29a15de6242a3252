"""Which column becomes which field, and what the user is told about it."""

from datetime import date, datetime, timedelta

import pytest

from ner_features.corpus import ColumnLayout

SUMMARY = "Λίγα λόγια για το θέμα."
LONG = "Το κείμενο του άρθρου συνεχίζεται. " * 10


def stamped(step, **more):
    times = (datetime(2023, 5, 10, 9, 15) + number * step for number in range(80))
    return [{"text": "Ένα", "created_at": time.isoformat()} | more for time in times]


def test_a_layout_says_what_became_of_each_column(inbox):
    result = inbox.read("a.csv", f"Τίτλος,body,date,σχόλια,score\nΆρτα,Ένα,4/9/2020,{LONG},7\n")
    fields = (("published", "date"), ("text", "body"), ("title", "Τίτλος"))
    columns = ("Τίτλος", "body", "date", "σχόλια", "score")
    assert result.layouts == [ColumnLayout(columns, fields, ("σχόλια",), "day first, assumed")]


def test_a_key_depends_on_the_columns_and_not_on_the_night(inbox):
    tables = [f"date,text,x\n4/9/2020,α,{LONG}\n", "text,x,date\nβ,,2020-04-09\n", "date,text,y\n4/9/2020,α,\n"]
    first, later, other = (inbox.read("a.csv", table).layouts[0] for table in tables)
    assert first.key == later.key != other.key
    assert later.day_order is None


def test_ever_changing_keys_give_one_layout(inbox):
    (layout,) = inbox.read_records({"text": "α", f"{n} {'x' * 500}": LONG} for n in range(300)).layouts
    assert layout.columns == ("text",)
    assert len(layout.unused) == 50 and max(map(len, layout.unused)) == 60


@pytest.mark.parametrize(
    ("record", "text"),
    [
        ({"title": "Άρτα", "label": 1}, ""),
        ({"title": "Άρτα", "lead": SUMMARY}, SUMMARY),
        ({"title": "Άρτα", "keimeno": LONG}, LONG),
        ({"summary": SUMMARY, "keimeno": LONG}, LONG),
        ({"summary": LONG * 2, "σχόλια": LONG}, LONG * 2),
        ({"summary": SUMMARY, "vector": str([0.5] * 99), "page_source": f"<html>{LONG}", "image": "x" * 999}, SUMMARY),
        ({"summary": LONG, "text": SUMMARY}, SUMMARY),
        ({"title": "Άρτα", "description": SUMMARY, "maintext": LONG, "text": None}, LONG),
    ],
)
def test_the_column_of_the_text(inbox, record, text):
    assert inbox.read_records([record]).only["text"] == text


def test_a_blank_text_gives_way_to_another_text_column(inbox):
    records = [{"text": "Ένα", "maintext": "Άλλο"}, {"text": None, "maintext": "Δύο"}]
    assert inbox.read_records(records).values("text") == ["Ένα", "Δύο"]


def test_headlines_in_an_envelope(inbox):
    result = inbox.read_records([{"title": "Φύλλο", "items": [{"title": "Ένα"}, {"title": "Δύο"}]}])
    assert result.values("title", "text") == [("Ένα", ""), ("Δύο", "")]


@pytest.mark.parametrize(
    ("records", "is_taken"),
    [
        (stamped(timedelta(hours=3)), True),
        (stamped(timedelta(0), created_at="2023-05-10"), True),
        (stamped(timedelta(seconds=1), url="https://icho.example/2023/05/10/a"), True),
        (stamped(timedelta(seconds=40)), False),
        (stamped(timedelta(hours=3), annotator=1), False),
        (stamped(timedelta(hours=3), url="https://icho.example/2019/01/02/a"), False),
    ],
)
def test_created_at_is_the_date_only_where_its_values_bear_it_out(inbox, records, is_taken):
    result = inbox.read_records(records, piece_bytes=1000)
    assert {published is not None for published in result.values("published")} == {is_taken}
    assert {("published", "created_at") in layout.fields for layout in result.layouts} == {is_taken}


def test_the_settings_have_the_last_word_on_created_at(inbox):
    assert inbox.read_records(stamped(timedelta(0)), fields={"published": "created_at"}).records[0]["published"]
    assert not inbox.read_records(stamped(timedelta(days=1)), fields={"published": None}).records[0]["published"]


def test_a_flag_named_published_is_not_the_date(inbox):
    result = inbox.read_records({"text": "α", "published": flag, "date": "2020-04-09"} for flag in (True, False))
    assert result.values("published", "status") == [(date(2020, 4, 9), "published"), (date(2020, 4, 9), "draft")]


def test_a_wordpress_table_gives_only_its_articles(inbox):
    kinds = ["post", "news", "attachment", "revision", "nav_menu_item", "wpcf7_contact_form"]
    result = inbox.read_records({"post_title": kind, "post_content": "α", "post_type": kind} for kind in kinds)
    assert (result.values("title"), len(result.set_aside)) == (["post", "news"], 4)
