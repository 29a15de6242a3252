"""Markdown, HTML in a table's cells, and mojibake."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_features.corpus.markup import readable
from ner_features.corpus.mojibake import repaired

GREEK = "Η Άννα Βαρδάκη ταξίδεψε στη Γερμανία για την έκθεση τροφίμων."


def test_markdown(inbox, examples):
    assert inbox.read("a.md", examples["post.md"]).values("title", "source", "published", "text") == [
        ("Νέα γέφυρα στην Άρτα", "Ηχώ της Ηπείρου", date(2020, 4, 9),
         "Η Άννα Βλάχου εγκαινίασε χθες τη γέφυρα στον Άραχθο.\n\nΤο έργο κράτησε δύο χρόνια.")
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "front_matter"),
    [
        ("a.md", "---\ntitle: Άρτα\npublished: true\ndate: 2020-04-09 10:00\ntags: [α]\n---"),
        ("a.md", '+++\ntitle = "Άρτα"\ndate = 2020-04-09\n+++'),
        ("2020-04-09-arta.markdown", "# Άρτα"),
    ],
)
def test_the_title_and_date_of_markdown(inbox, name, front_matter):
    result = inbox.read(name, f"{front_matter}\n# Ένα\n![1024x683](a.png) Δύο\n")
    assert result.values("title", "published", "text") == [("Άρτα", date(2020, 4, 9), "Ένα\n\nΔύο")]


def test_markdown_that_is_not_taken(inbox):
    assert inbox.read("a.md", "---\ndraft: true\n---\nΈνα").values("status") == ["draft"]
    assert "front matter" in inbox.read("a.md", "---\ntitle: [\n---\nΈνα").reason
    assert "limits.markdown_chars" in inbox.read("a.md", "Ένα δύο", limits={"markdown_chars": 5}).reason


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ('<p>Η <b>Άννα</b>&nbsp;Βλάχου</p>\n<img height="683"><p>σ&#8217; αυτό</p>', "Η Άννα Βλάχου\n\nσ’ αυτό"),
        ("Άρτα &#8211; Βόλος &amp; &amp;quot;Ηχώ&quot;", 'Άρτα – Βόλος & "Ηχώ"'),
        ("&lt;p&gt;Ένα&lt;/p&gt;", "Ένα"),
        ("Ένα<br>Δύο<script>var a = 1</script>", "Ένα\nΔύο"),
        ('[caption width="300"]<a href="a">Ένα</a>[/caption]\n\nΔύο\nΤρία', "Ένα\n\nΔύο\nΤρία"),
    ],
)
def test_html_in_a_cell_gives_its_text(inbox, stored, shown):
    assert inbox.read_records([{"title": stored, "text": stored}]).values("title", "text") == [(shown, shown)]


@pytest.mark.parametrize(
    "text", ["α < β & γ > δ", "p <0,05 και a<p b>c", "Η <Καθημερινή>  και η R&D;", "?a=1&copy=2&notes;"]
)
def test_plain_text_in_a_cell_is_unchanged(inbox, text):
    assert inbox.read_records([{"text": text}]).only["text"] == text


def test_html_in_a_cell_is_limited_for_its_row_alone(inbox):
    result = inbox.read_records([{"text": "<p>α</p>" * 9}, {"text": "<p>β</p>"}], limits={"html_tags": 10})
    assert result.values("text") == ["β"] and "limits.html_tags" in result.reason


@pytest.mark.parametrize("encoding", ["mac-greek", "cp737", "cp1253", "iso8859-7"])
@pytest.mark.parametrize("text", [GREEK, "ΣΥΝΑΝΤΗΣΗ ΤΟΥ ΠΡΩΘΥΠΟΥΡΓΟΥ ΜΕ ΤΟΥΣ ΑΓΡΟΤΕΣ"])
def test_old_greek_encodings(inbox, encoding, text):
    assert inbox.read("a.txt", text.encode(encoding)).only["text"] == text


@pytest.mark.parametrize(
    ("saved", "mistaken"),
    [
        ("utf-8", "latin-1"), ("utf-8", "iso8859-7"), ("utf-8", "mac-roman"), ("cp1253", "cp1252"),
        ("iso8859-7", "latin-1"), ("cp1253", "cp1251"), ("cp1253", "iso8859-7"), ("iso8859-7", "cp1253"),
    ],
)  # fmt: skip
def test_mojibake_is_repaired(inbox, saved, mistaken):
    text, source = (one.encode(saved).decode(mistaken) for one in (GREEK, "Μακεδονία"))
    result = inbox.read_records([{"title": text, "text": text * 40, "source": source}])
    assert result.values("title", "text", "source") == [(GREEK, GREEK * 40, "Μακεδονία")]


@pytest.mark.parametrize(
    "text",
    [
        GREEK.encode("cp1253").decode(errors="replace"),
        GREEK.encode("ascii", "replace").decode(),
        GREEK.encode().decode("cp1252", "replace"),
        GREEK.encode("cp1253").decode("mac-roman"),
    ],
)
def test_mojibake_that_cannot_be_undone_is_rejected(inbox, text):
    result = inbox.read_records([{"text": text}, {"text": GREEK}])
    assert result.values("text") == [GREEK] and "decoded wrongly" in result.reason and "`encoding`" in result.reason


@pytest.mark.parametrize("declared", ["ISO-8859-1", "ISO-8859-7", "windows-1252"])
def test_a_mislabelled_feed_is_repaired(inbox, declared):
    text = f"{GREEK} Είπε “ναι” – για 5€."
    content = f'<?xml version="1.0" encoding="{declared}"?><rss><item><title>{text}</title></item></rss>'
    assert inbox.read("a.xml", content.encode("cp1253")).only["title"] == text


@pytest.mark.parametrize(
    "text",
    [
        "Üçüncü gün", "Þjóðin á Íslandi", "São Tomé, déjà vu", "Người Việt ở Hà Nội", "Москва и ВКонтакте", "Τι???",
        "ΤΑΞΊ ΣΤΟ ΞΕΝΟΔΟΧΕΊΟ", "Να ’ναι καλά, μου ’πε, σ’ αυτό το ’21", "το ‘’ναι’’ και ένα ’ναι’",
        f"{GREEK} Η οθόνη έγραφε Ãåñìáíßá.",
    ],
)  # fmt: skip
def test_sound_text_is_not_taken_for_mojibake(text):
    assert repaired(text) == text


@settings(derandomize=True, deadline=None)
@given(st.text(st.sampled_from([*map(chr, range(ord("Α"), ord("ώ") + 1)), *"Ά «»<>&;.,\n12"])))
def test_any_greek_text_is_unchanged(text):
    assert repaired(readable(text)) == text
