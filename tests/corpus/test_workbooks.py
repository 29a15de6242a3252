import gzip
import io
from datetime import date, datetime

import pytest
import xlsxwriter

ARTICLES = [["id", "Τίτλος", "Κείμενο", "Ημερομηνία"], [1, "Άρτα", "Ένα\nΔύο", datetime(2020, 4, 9, 23, 30)]]
NOTES = [["στήλη α", "στήλη β"], [1, 2]]


def workbook(sheets, corner=(0, 0)):
    sink = io.BytesIO()
    with xlsxwriter.Workbook(sink, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
            if name == "hidden":
                sheet.hide()
    return sink.getvalue()


@pytest.mark.parametrize(("name", "pack"), [("a.xlsx", bytes), ("a.xlsx.gz", gzip.compress)])
def test_every_sheet_of_articles_is_read(inbox, name, pack):
    headlines = [["Εξαγωγή"], [], ["headline", "date"], ["Βόλος", "4/25/2020"], [], ["Πάτρα", "4/9/2020"]]
    content = workbook({"notes": NOTES, "2020": ARTICLES, "empty": [], "Τίτλοι": headlines, "hidden": ARTICLES}, (1, 2))
    result = inbox.read(name, pack(content))
    assert result.values("position", "id", "title", "text", "published") == [
        ("sheet 2020, row 3", "1", "Άρτα", "Ένα\nΔύο", date(2020, 4, 9)),
        ("sheet Τίτλοι, row 5", None, "Βόλος", "", date(2020, 4, 25)),
        ("sheet Τίτλοι, row 7", None, "Πάτρα", "", date(2020, 4, 9)),
    ]
    assert sorted(place.rpartition("/")[2] for place, _ in result.skipped) == ["sheet hidden", "sheet notes"]
    assert len(result.layouts) == 2 and not result.refusals


def test_a_workbook_with_no_articles_names_its_columns(inbox):
    assert inbox.read("a.xlsx", workbook({"notes": NOTES})).reason.startswith(
        "no text column (found: στήλη α, στήλη β)"
    )


def test_workbooks_that_cannot_be_read(inbox):
    content = workbook({"2020": ARTICLES})
    assert "limits.workbook_bytes" in inbox.read("a.xlsx", content, limits={"workbook_bytes": len(content)}).reason
    assert inbox.read("a.xlsx", content[:-50]).unfinished == 1
    assert "not a workbook" in inbox.read("a.xls", "<html><table></table></html>").reason


def test_a_stray_cell_far_away_costs_only_its_sheet(inbox):
    far = [["text"], *[[]] * 20_000, [None] * 16_000 + ["x"]]
    result = inbox.read("a.xlsx", workbook({"far": far, "2020": ARTICLES}))
    assert result.values("id") == ["1"] and "limit" in result.reason


def test_text_under_a_workbooks_name(inbox):
    assert inbox.read("a.xls", "id\ttext\n1\tΆρτα\n").only["text"] == "Άρτα"
