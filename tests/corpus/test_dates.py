import gzip
import io
import zipfile
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_features.corpus import InputSettings
from ner_features.corpus.dates import date_reader

GREEK = date_reader(InputSettings())


@pytest.mark.parametrize(
    "printed",
    [
        "14:28 Πέμπτη, 9 Απριλίου 2020", "00:08 Πέμπτη, 09 Απριλίου 2020-", "9 Απρ. 2020 14:31", "9.4.2020",
        "09 04 2020",
        "09.04.2020,", "09.04.2020 | 10:44", "Πέμ, 09/04/2020 - 17:52", "9 Απρ. 20", "9 Απρ. 20 10 Απρ. 20", "9/4/20",
        "Δημοσίευση 9 Απριλίου 2020, 18:00", "Πέμπτη, 09 Απρίλιος 2020", "9 ΑΠΡΙΛΙΟΥ 2020", "9η Απριλίου του 2020",
        "9-Απρ-20", "9/4/2020 11:30 μ.μ.", "10:30 - 09/04/2020", "10:30-09.04.2020", "2020-04-09", "2020/4/9",
        "20200409", 20200409, "20200409T235900+0300", "20200409235900", "2020-04-09 23:59:00", "April 9th, 2020",
        "Thu, 09 Apr 2020 23:30:00 +0300", "Thu, 09 Apr 2020 23:30:00 EDT", "Thu Apr 09 10:00:00 +0000 2020",
        "Thu Apr  9 10:00:00 2020", "2020-04-09T23:30:00-05:00", "2020-04-09T00:30:00+09:00", 43930, date(2020, 4, 9),
        # Stored in UTC, and already the next day in Athens.
        "2020-04-08T22:30:00Z", "Wed, 08 Apr 2020 22:30:00 GMT", "2020-04-08 22:30:00 UTC", 1586385000, "1586385000",
        1586385000.5, 1586385000000, 1586385000000000, datetime(2020, 4, 8, 22, 30, tzinfo=UTC),
    ],
)  # fmt: skip
def test_spellings_of_one_day(printed):
    assert GREEK.day(printed) == date(2020, 4, 9)


@pytest.mark.parametrize(
    "printed",
    ["Δημοσίευση 4 ώρες", "χθες", "Απρίλιος 2020", "9 Απριλίου", "9 Απριλίου, 14:30", "9 Απριλίου 14.30", "2020",
     "2020-04", "31/02/2020", "04/20/2020", "0000-00-00", "0001-01-01T00:00:00Z",
     0, True, float("nan"), {"a": 1}, "9" * 500],
)  # fmt: skip
def test_what_names_no_day_is_null(printed):
    assert GREEK.day(printed) is None


def test_english_numeric_dates_are_read_only_where_they_are_unambiguous():
    english = date_reader(InputSettings(language="en"))
    assert english.day("4/9/2020") is None
    assert english.day("4/20/2020") == english.day("20/4/2020") == date(2020, 4, 20)
    assert date_reader(InputSettings(day_first=False)).day("4/9/2020") == date(2020, 4, 9)


def test_time_zone_setting():
    assert date_reader(InputSettings(time_zone="America/New_York")).day("2020-04-09T01:00Z") == date(2020, 4, 8)


def test_an_update_time_without_a_zone_is_local():
    assert GREEK.instant("9/4/2020 2:30 μμ") == datetime(2020, 4, 9, 11, 30, tzinfo=UTC)


@settings(derandomize=True, deadline=None)
@given(
    st.datetimes(datetime(1800, 1, 1), datetime(2100, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%H:%M %d.%m.%Y", "%Y-%m-%dT%H:%M:%S", "%a, %d %b %Y %H:%M:%S +0200", "%B %d, %Y"]),
)
def test_any_day_survives_printing(moment, pattern):
    assert GREEK.day(moment.strftime(pattern)) == moment.date()


def test_an_unreadable_date_is_counted_and_keeps_its_article(inbox):
    result = inbox.read("a.csv", "date,text\nχθες,Ένα\n,Δύο\n9.4.2020,Τρία\n")
    assert result.values("published") == [None, None, date(2020, 4, 9)]
    assert result.unreadable_dates == 1


@pytest.mark.parametrize("piece_bytes", [60, 1 << 30])
def test_a_later_date_shows_that_a_file_has_the_month_first(inbox, piece_bytes):
    lines = [f'{{"date": "{day}", "text": "Ένα"}}\n' for day in ["04/09/2020"] * 5 + ["4/25/2020 1:00 PM"]]
    result = inbox.read("a.jsonl", "".join(lines), piece_bytes=piece_bytes)
    assert result.values("published") == [date(2020, 4, 9)] * 5 + [date(2020, 4, 25)]


def test_each_source_and_each_member_has_its_own_order(inbox):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w") as archive:
        archive.writestr("a.csv", "source,date,text\nus,4/9/20,α\ngr,9/4/20,β\nus,4/25/20,γ\ngr,25/4/20,δ\n")
        archive.writestr("b.csv.gz", gzip.compress("date,text\n4/9/20,α\n4/25/20,β\n".encode()))
        archive.writestr("c.csv", "date,text\n9/4/20,α\n")
    assert inbox.read("a.zip", sink.getvalue()).values("published") == [
        date(2020, 4, day) for day in (9, 9, 25, 25, 9, 25, 9)
    ]


@pytest.mark.parametrize(
    ("rows", "options", "month", "phrase", "shown"),
    [
        ("", {}, 9, "day first, assumed", {}),
        ("us,4/25/20,β", {"day_orders": {"us": True}}, 4, "month first, shown by its dates", {"us": False}),
        ("", {"day_orders": {"us": False}}, 4, "month first, shown by earlier files", {}),
        ("", {"day_orders": {"gr": False}}, 9, "day first, assumed", {}),
        ("", {"day_orders": {"us": False}, "day_first": True}, 9, "day first, by your settings", {}),
        (
            "gr,25/4/20,β",
            {"day_orders": {"us": False}},
            4,
            "day first, shown by its dates; month first, shown by earlier files",
            {"gr": True},
        ),
    ],
)
def test_an_outlets_order_holds_for_its_later_files(inbox, rows, options, month, phrase, shown):
    result = inbox.read("a.csv", f"source,date,text\nus,4/9/20,α\n{rows}\n", **options)
    assert (result.records[0]["published"].month, result.layouts[0].day_order, result.day_orders) == (
        month,
        phrase,
        shown,
    )


def test_one_stray_date_or_a_setting_keeps_the_day_first(inbox):
    result = inbox.read("a.csv", "date,text\n4/25/20,α\n9/4/20,β\n25/4/20,γ\n26/4/20,δ\n")
    assert result.values("published")[:2] == [None, date(2020, 4, 9)]
    result = inbox.read("a.csv", "date,text\n4/25/20,α\n9/4/20,β\n", day_first=True)
    assert result.values("published") == [None, date(2020, 4, 9)]
