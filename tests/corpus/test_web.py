import gzip
import io
from datetime import date

import pyarrow as pa
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

TITLE = "Άνοιξε το μουσείο της Άμφισσας"


def crawl(*responses):
    sink = io.BytesIO()
    writer = WARCWriter(sink, gzip=False)
    for url, status, headers, body in responses:
        http = StatusAndHeaders(status, list(headers.items()), protocol="HTTP/1.1")
        writer.write_record(writer.create_warc_record(url, "response", io.BytesIO(body), len(body), http_headers=http))
    return sink.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1253", "iso8859-7"])
def test_a_saved_page(inbox, examples, encoding):
    record = inbox.read("a.html", examples["page.html"].encode(encoding)).only
    assert (record["title"], record["source"], record["published"]) == (TITLE, "ΦΩΝΗ ΤΗΣ ΦΩΚΙΔΑΣ", date(2020, 4, 9))
    assert [paragraph[:13] for paragraph in record["text"].split("\n\n")] == ["Το μουσείο τη", "Οι επισκέπτες"]


@pytest.mark.parametrize(
    "tag",
    [
        '<meta property="article:published_time" content="2020-04-07T22:30:00Z">',
        '<script type="application/ld+json">{"@graph": [{"datePublished": "2020-04-08"}]}</script>',
        '<link rel="canonical" href="https://foni.example/2020/04/08/mouseio">',
    ],
)
def test_a_declared_date_comes_before_a_printed_one(inbox, examples, tag):
    assert inbox.read("a.html", examples["page.html"].replace("</head>", tag + "</head>")).only["published"] == date(
        2020, 4, 8
    )


def test_a_home_page_is_not_an_articles_address(inbox, examples):
    page = examples["page.html"].replace("</head>", '<link rel="canonical" href="https://foni.example/"></head>')
    assert inbox.read("a.html", page).only["url"] is None


def test_a_page_past_the_limit(inbox, examples):
    assert "limits.html_tags" in inbox.read("a.html", examples["page.html"], limits={"html_tags": 10}).reason


def test_a_page_nested_past_the_limit(inbox):
    assert "nested" in inbox.read("a.html", "<html><body>" + "<div>" * 5000 + "Άρτα").reason


@pytest.mark.parametrize("opening", ["<!-- από την κρυφή μνήμη -->\n", '<!-- α --><meta charset="utf-8">'])
def test_a_page_is_known_without_its_suffix(inbox, examples, opening):
    assert inbox.read("www.foni.example_5f2c", opening + examples["page.html"]).only["title"] == TITLE


@pytest.mark.parametrize(("coding", "codec"), [("br", "brotli"), ("zstd", "zstd"), ("x-gzip", "gzip"), ("br", None)])
def test_content_encodings(inbox, examples, coding, codec):
    page = examples["page.html"].encode()
    body = pa.compress(page, codec, asbytes=True) if codec else page
    content = crawl(("https://foni.example/1", "200 OK", {"Content-Encoding": coding}, body))
    assert inbox.read("a.warc", content).only["title"] == TITLE


def test_a_damaged_capture_costs_only_itself(inbox, examples):
    damaged = ("https://foni.example/1", "200 OK", {"Content-Encoding": "zstd"}, b"damaged")
    sound = ("https://foni.example/2", "200 OK", {}, examples["page.html"].encode())
    result = inbox.read("a.warc", crawl(damaged, sound))
    assert result.values("title") == [TITLE] and "zstd data" in result.reason


def test_warc(inbox, examples):
    page, html = examples["page.html"], {"Content-Type": "text/html"}
    content = crawl(
        (
            "https://www.foni.example/1",
            "200 OK",
            {"Content-Type": "text/html; charset=windows-1253"},
            page.encode("cp1253"),
        ),
        ("https://foni.example/2", "404 Not Found", html, page.encode()),
        ("https://foni.example/3.png", "200 OK", {"Content-Type": "image/png"}, b"\x89PNG"),
        ("https://foni.example/4", "200 OK", html | {"Content-Encoding": "gzip"}, gzip.compress(page.encode())),
    )
    result = inbox.read("a.warc.gz", gzip.compress(content))
    assert result.values("url", "source", "title") == [
        ("https://www.foni.example/1", "foni.example", TITLE),
        ("https://foni.example/4", "foni.example", TITLE),
    ]
    assert result.skipped[0][1].startswith("1 of its captures")
    assert "status 404" in result.set_aside[0][1]
    cut = inbox.read("a.warc", content[:-100])
    assert (len(cut.records), cut.unfinished) == (1, 1)
