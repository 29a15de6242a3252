"""Listing, choosing a reader, archives, limits, and damage of any kind."""

import bz2
import gzip
import io
import json
import lzma
import os
import pickle
import sys
import tarfile
import zipfile
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_features.corpus import list_inputs, plan, streams
from ner_features.errors import UserError

LINES = "".join(f'{{"id": {number}, "text": "Άρθρο {number**7}"}}\n' for number in range(3000)).encode()


def zipped(members):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return sink.getvalue()


def tarred(members):
    sink = io.BytesIO()
    with tarfile.open(fileobj=sink, mode="w:gz") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return sink.getvalue()


PACKERS = {
    ".gz": lambda name, content: gzip.compress(content),
    ".bz2": lambda name, content: bz2.compress(content),
    ".xz": lambda name, content: lzma.compress(content),
    ".zst": lambda name, content: pa.compress(content, "zstd", asbytes=True),
    ".zip": lambda name, content: zipped({name: content}),
    ".tar.gz": lambda name, content: tarred({f"./{name}.gz": gzip.compress(content)}),
}


def test_listing(inbox):
    listed = inbox.write({"b.txt": "β", "a/c.txt": "γγ", ".git/config": "", "a/_temporary/part": ""})
    assert [(Path(file.uri).name, file.size) for file in listed] == [("c.txt", 4), ("b.txt", 2)]
    assert list_inputs([str(inbox.folder), str(inbox.folder / "b.txt"), (inbox.folder / "a").as_uri()]) == listed
    pieces = plan(listed, listed, 10)
    assert pickle.loads(pickle.dumps(pieces)) == pieces
    with pytest.raises(UserError, match="no such file"):
        list_inputs([str(inbox.folder / "absent")])


@pytest.mark.parametrize("name", ["a.txt", "Άρτα; #1 100%?.TXT", "10234", "license-plates-in-athens.txt"])
def test_plain_text(inbox, name):
    assert inbox.read(name, "Η Άννα\r\nστην Άρτα.\r\n".encode("cp1253")).only["text"] == "Η Άννα\nστην Άρτα.\n"


def test_files_that_are_not_corpora_are_listed(inbox):
    names = [".DS_Store", "README", "README.md", "LICENSE.txt", "SOURCES.txt", "a.jsonl.part", "_SUCCESS", "a.docx"]
    files = dict.fromkeys(names, "λόγια") | {
        "a.png": b"\x89PNG\0\0",
        "core": b"\x7fELF\0",
        "empty.jsonl": "",
        "blank.csv": "\n",
        "no-items.xml": "<rss/>",
    }
    result = inbox.read_all(files)
    assert sorted(Path(name).name for name, _ in result.skipped) == sorted(files)
    assert not result.records and not result.refusals


@pytest.mark.parametrize("suffix", PACKERS)
def test_every_example_reads_the_same_when_packed(inbox, examples, suffix):
    files = {name: content.encode() for name, content in examples.items() if "/" not in name} | {
        "z.txt": "Άρτα".encode()
    }
    expected = inbox.read_all(files).values("title", "text", "published")
    packed = {name + suffix: PACKERS[suffix](name, content) for name, content in files.items()}
    assert len(expected) == 8 and inbox.read_all(packed).values("title", "text", "published") == expected


def test_compression_under_a_plain_name_is_read_once(inbox):
    assert len(inbox.read("a.jsonl", gzip.compress(LINES), piece_bytes=1000).records) == 3000


@pytest.mark.parametrize("suffix", [".gz", ".tar.gz"])
def test_a_cut_off_archive_gives_its_complete_records(inbox, suffix):
    content = (
        gzip.compress(LINES) if suffix == ".gz" else tarred({"a.jsonl": LINES, "b.jsonl": LINES, "c.jsonl": LINES})
    )
    result = inbox.read("a.jsonl" + suffix, content[: len(content) // 2])
    assert result.values("id") == [str(number % 3000) for number in range(len(result.records))]
    assert len(result.records) > 500 and result.unfinished == len(result.refusals) > 0 and not result.retry


def test_a_broken_member_costs_only_itself(inbox):
    result = inbox.read(
        "a.zip", zipped({"a.xml": "<rss><", "README": "α", "in/b.zip": zipped({"c.csv": "text\nΆρτα\n"})})
    )
    assert result.values("position", "text") == [("in/b.zip, c.csv, line 2", "Άρτα")]
    assert result.refusals[0]["position"] == "a.xml, line 1"
    assert result.skipped[0][0].endswith("a.zip/README")


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".zst", ".zip"])
def test_the_decompression_ratio_is_limited(inbox, suffix):
    content = PACKERS[suffix]("a.txt", b"a" * 3_000_000)
    assert "200 times" in inbox.read("a.txt" + suffix, content, limits={"decompression_floor_bytes": 1000}).reason


def test_a_flood_of_tiny_lines_is_refused(inbox):
    content = gzip.compress(b'{"text": "a"}' + b"\n" * 2_000_000)
    assert "200 times" in inbox.read("a.jsonl.gz", content).reason


@pytest.mark.parametrize("shape", ["{}\n", "[{}]"])
def test_the_values_of_a_json_record_are_limited(inbox, shape):
    content = shape.format(json.dumps({"text": "a", "more": [0] * 1_000_000}))
    assert "limits.json_values" in inbox.read("a.json", content, limits={"json_values": 1000}).reason


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_read(inbox):
    result = inbox.read_all({os.fsdecode("Άρτα.txt".encode("cp1253")): "α", "b.txt": "Άρτα"})
    assert result.values("text") == ["α", "Άρτα"] and result.records[0]["input_file"].endswith("\\xe1.txt")


def test_the_nesting_of_archives_is_limited(inbox):
    content = zipped({"a.txt": "Άρτα"})
    for _ in range(4):
        content = zipped({"a.zip": content})
    assert "nested more than 4" in inbox.read("a.zip", content).reason


SHAPES = {
    "a.txt": "{}",
    "a.jsonl": '{{"text": "{}"}}\n',
    "a.json": '[{{"text": "{}"}}]',
    "a.csv": "id,text\n1,{}\n",
    "a.xml": "<rss><item><description>{}</description></item></rss>",
}


@pytest.mark.parametrize("name", SHAPES)
def test_an_article_of_ten_million_characters(inbox, name):
    assert len(inbox.read(name, SHAPES[name].format("Άρτα·" * 2_000_000)).only["text"]) == 10_000_000


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("length", [1001, 3_000_000])
def test_an_article_past_the_limit(inbox, name, length):
    assert (
        "limit of 1,000 characters"
        in inbox.read(name, SHAPES[name].format("α" * length), limits={"article_chars": 1000}).reason
    )


def test_the_line_after_an_overlong_one_is_read(inbox):
    content = json.dumps({"text": "a" * 3_000_000}) + '\n{"text": "β"}\n'
    assert inbox.read("a.jsonl", content, limits={"article_chars": 10}).values("position", "text") == [("line 2", "β")]


def test_a_file_that_vanishes_is_tried_again(inbox):
    listed = inbox.write({"a.xml": "<rss/>"})
    Path(listed[0].uri).unlink()
    assert inbox.read_pieces(plan(listed, listed, 100)).retry


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_storage_failure_is_not_taken_for_damage(inbox, monkeypatch, suffix):
    class Failing(io.FileIO):
        def size(self):
            return Path(self.name).stat().st_size

        def readinto(self, buffer):
            if self.tell():
                raise ConnectionResetError
            return super().readinto(memoryview(buffer)[:1000])

    monkeypatch.setattr("ner_features.corpus.reading.open_stored", lambda uri: streams.StoredFile(Failing(uri)))
    result = inbox.read("a.jsonl" + suffix, PACKERS[suffix]("a.jsonl", LINES))
    assert result.retry and "tried again" in result.reason


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.data())
def test_damage_never_raises_and_never_passes_unnoticed(inbox, examples, data):
    name = data.draw(st.sampled_from(sorted(examples)))
    content = examples[name].encode()
    start = data.draw(st.integers(0, len(content)))
    damaged = content[:start] + data.draw(st.binary(max_size=5)) + content[start + data.draw(st.integers(0, 200)) :]
    result = inbox.read(name, damaged)
    assert result.records or result.refusals or result.skipped
    assert not result.retry


def test_hidden_folders_in_an_archive_are_not_read(inbox):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w") as archive:
        for name in ("./a.txt", ".git/description", "b/.ipynb_checkpoints/a.txt"):
            archive.writestr(name, name)
    assert inbox.read("a.zip", sink.getvalue()).values("text") == ["./a.txt"]
