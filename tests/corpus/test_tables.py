import csv
import gzip
import io
import itertools
from datetime import UTC, date, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_features.corpus.decoding import open_text
from ner_features.corpus.tables import read_rows
from ner_features.errors import UserError

CLEAN = 'id,title,text\n1,Άρτα,"Ο Άρης, είπε ""ναι"".\nΈφυγε."\n2,Βόλος,Βρέχει στην Άνδρο.\n'
EXPECTED = [("1", "Άρτα", 'Ο Άρης, είπε "ναι".\nΈφυγε.'), ("2", "Βόλος", "Βρέχει στην Άνδρο.")]


def delimited(delimiter):
    return CLEAN.replace(", ", "@").replace(",", delimiter).replace("@", ", ")


def parquet(table, **options):
    sink = io.BytesIO()
    pq.write_table(table, sink, **options)
    return sink.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1253", "iso8859-7")),
        *(delimited(delimiter) for delimiter in (";", "\t", "|", ", ")),
        CLEAN.replace("\n", "\r\n"),
        "sep=;\n" + delimited(";"),
        "Άρθρο\nΕξαγωγή της 9/4/2020,,\n\n" + CLEAN + ",,\n\n",
        CLEAN.replace("id,title,text", "Κωδικός, ΤΙΤΛΟΣ ,Κείμενο,,"),
        CLEAN.replace("\n1,", "\n1.0,").replace("\n2,", "\nid,title,text\n2.0,"),
    ],
    ids=itertools.count(),
)
def test_every_way_of_saving_gives_the_same_articles(inbox, content):
    result = inbox.read("a.csv", content)
    assert (result.values("id", "title", "text"), result.refusals) == (EXPECTED, [])


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text('αΆb ,;"\t\n|', min_size=1).filter(str.strip), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_text_survives_a_csv_writer(inbox, texts, delimiter):
    if delimiter == "\t":  # A line of a cell that has as many tabs as a row is taken for one.
        texts = [text.replace("\t", " ") if "\n" in text else text for text in texts]
    sink = io.StringIO()
    csv.writer(sink, delimiter=delimiter).writerows([("τίτλος", "text"), *enumerate(texts)])
    assert inbox.read("a.csv", sink.getvalue()).values("text") == texts


def test_a_spreadsheets_unicode_text_is_a_table(inbox):
    assert inbox.read("a.txt", delimited("\t").encode("utf-16")).values("id", "title", "text") == EXPECTED


def test_a_missing_text_column_is_named(inbox):
    assert inbox.read("a.csv", "id,λόγια\n1,α\n").reason.startswith(
        "no text column (found: id, λόγια). Set fields.text"
    )


@pytest.mark.parametrize(
    ("row", "cause"), [("2,α, β", "3 cells"), ('2,"α"β', "quote"), ('2,"ανοιχτό', "quote"), ("2", "1 cells")]
)
def test_a_bad_row_costs_only_itself(inbox, row, cause):
    result = inbox.read("a.csv", f'id,text\n1,"Ένα\nΔύο"\n{row}\n3,"Τρία"\n')
    assert result.values("id") == ["1", "3"]
    assert cause in result.reason and result.refusals[0]["position"] == "line 4"


def test_rows_after_a_quote_that_never_closes_are_kept(inbox):
    result = inbox.read("a.csv", 'id,text\n1,"Ένα\n2,Δύο\n3,Τρία\n')
    assert result.values("id") == ["2", "3"] and "quote" in result.reason


def test_a_cut_off_row(inbox):
    result = inbox.read("a.csv", 'id,text\n1,Ένα\n2,"Δύο, ναι\nκαι, ίσως')
    assert (result.values("id"), result.unfinished, len(result.refusals)) == (["1"], 1, 1)


def test_quotes_are_text_in_plain_tsv(inbox):
    assert inbox.read("a.tsv", 'id\ttext\n1\t"Ναι" είπε\n2\t"Όχι\n').values("text") == ['"Ναι" είπε', '"Όχι']


@pytest.mark.parametrize("last", ['Οθόνη 27"', 'Είπε "ναι" χθες', "Τέλος", '"Ναι", είπε'])
@pytest.mark.parametrize("end", ["\n", ""])
def test_a_quotation_mark_in_plain_tsv_swallows_no_rows(inbox, last, end):
    texts = ['"Θα νικήσουμε, είπε', "Βρέχει", last]
    result = inbox.read("a.tsv", "id\ttext\n" + "\n".join(f"{n}\t{text}" for n, text in enumerate(texts)) + end)
    assert result.values("position", "text") == [(f"line {n}", text) for n, text in enumerate(texts, 2)]


def test_a_quoted_tsv_cell_keeps_its_indented_paragraphs(inbox):
    assert inbox.read("a.tsv", 'id\ttext\n1\t"Ένα\n\tΔύο\n\tΤρία"\n').only["text"] == "Ένα\n\tΔύο\n\tΤρία"


def test_binary_columns_are_text_unless_they_cannot_be(inbox):
    row = {"id": b"\xff\x00", "source": "Ηχώ".encode(), "date": b"2020-04-09", "text": "Άρτα".encode()}
    result = inbox.read("a.parquet", parquet(pa.Table.from_pylist([row])))
    assert result.values("id", "source", "published", "text") == [("ff00", "Ηχώ", date(2020, 4, 9), "Άρτα")]


@pytest.mark.parametrize("text_name", ["text", "summary"])
def test_parquet_tells_of_its_other_long_columns(inbox, text_name):
    table = pa.table({text_name: ["Ένα δύο"] * 200, "σχόλια": ["λόγια πολλά " * 50] * 200, "score": range(200)})
    result = inbox.read("a.parquet", parquet(table, row_group_size=60), piece_bytes=2000)
    ((columns, unused),) = {(layout.columns, layout.unused) for layout in result.layouts}
    assert columns == (text_name, "σχόλια", "score")
    expected = (("σχόλια",), {7}) if text_name == "text" else ((), {600})
    assert (unused, set(map(len, result.values("text")))) == expected


def test_a_single_column_keeps_its_commas(inbox):
    assert inbox.read("a.csv", 'text\nΝαι, είπε\n"Όχι, είπε"\n').values("text") == ["Ναι, είπε", "Όχι, είπε"]


def test_a_list_of_withdrawals_needs_no_text(inbox):
    assert inbox.read("a.csv", "id;Κατάσταση\n7;Αποσύρθηκε\n").values("id", "withdrawn") == [("7", True)]


@pytest.mark.parametrize("piece_bytes", [200, 1 << 20])
def test_parquet_is_split_by_row_group(inbox, piece_bytes):
    table = pa.table(
        {"ID": [float(n) for n in range(20)], "Body": [f"Κείμενο {n}" if n != 13 else None for n in range(20)]}
    )
    result = inbox.read("a.parquet", parquet(table, row_group_size=3), piece_bytes=piece_bytes)
    assert result.values("id") == [str(n) for n in range(20) if n != 13]
    assert [refusal["position"] for refusal in result.refusals] == ["row 14"]


@pytest.mark.parametrize("int96", [False, True])
def test_parquet_instants_fall_on_the_local_day(inbox, int96):
    moment = pa.array([datetime(2020, 4, 8, 22, 30, tzinfo=UTC)], pa.timestamp("ns", "UTC"))
    table = pa.table({"article": [{"body": "α"}], "date": moment})
    content = parquet(table, use_deprecated_int96_timestamps=int96)
    assert inbox.read("a.parquet", content).values("text", "published") == [("α", date(2020, 4, 9))]


def test_compressed_and_cut_off_parquet(inbox):
    content = parquet(pa.table({"text": ["α"]}))
    assert inbox.read("a.parquet.gz", gzip.compress(content)).values("text") == ["α"]
    result = inbox.read("a.parquet", content[:-20], piece_bytes=100)
    assert result.unfinished == 1 and "cut off" in result.reason


@pytest.mark.parametrize(
    "content",
    [
        "Όνομα;Aliases\r\nΆρτα;α|β\r\nΆνδρος;\r\n".encode("iso8859-7"),
        '[{"name": "Άρτα", "aliases": ["α", "β"]}, {"name": "Άνδρος"}]'.encode(),
        parquet(pa.table({"name": ["Άρτα", "Άνδρος"], "aliases": [["α", "β"], None]})),
    ],
    ids=["csv", "json", "parquet"],
)
def test_read_rows(tmp_path, content):
    (tmp_path / "names").write_bytes(content)
    rows = [row for _, row in read_rows(tmp_path / "names", {"name": ["όνομα"], "aliases": []}, ["name"])]
    assert rows == [{"name": "Άρτα", "aliases": "α|β"}, {"name": "Άνδρος", "aliases": None}]


def test_read_rows_names_the_place_and_the_cause(tmp_path):
    path = tmp_path / "a.csv"
    with pytest.raises(UserError, match="No such file"):
        list(read_rows(path, {"name": []}, ["name"]))
    path.write_text("name,type\na,b,c\n")
    with pytest.raises(UserError, match=r"a\.csv, line 2: 3 cells"):
        list(read_rows(path, {"name": [], "type": []}, ["name"]))
    with pytest.raises(UserError, match="no label column"):
        list(read_rows(path, {"label": []}, ["label"]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1253", "iso8859-7"])
def test_open_text(tmp_path, encoding):
    (tmp_path / "a").write_bytes("Η Άννα πήγε στην Άρτα.\r\n".encode(encoding))
    with open_text(tmp_path / "a") as stream:
        assert stream.read() == "Η Άννα πήγε στην Άρτα.\n"


@pytest.mark.parametrize("name", ["export.txt", "part-00000"])
@pytest.mark.parametrize("delimiter", ",;|\t")
def test_a_table_is_known_by_its_header(inbox, name, delimiter):
    assert inbox.read(name, "id,text\n1,Ένα\n2,Δύο\n".replace(",", delimiter)).values("text") == ["Ένα", "Δύο"]


@pytest.mark.parametrize("nothing", ["NULL", "\\N", "N/A", "nan", "-"])
def test_a_word_for_no_value_is_no_id_url_source_or_date(inbox, nothing):
    result = inbox.read("a.csv", f"id,url,source,date,text\n{f'{nothing},' * 4}Ένα\n")
    assert (result.values("id", "url", "source", "published"), result.unreadable_dates) == ([(None,) * 4], 0)
