"""Ids and hashes of records: all that the rest of a run needs to know of their content."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_digest, xxh3_64_hexdigest, xxh3_64_intdigest, xxh3_128

from ner_features.corpus.records import TEXT_GUID
from ner_features.dataset.sketches import sketch
from ner_features.dataset.tables import ARRIVALS, ARTICLES, conform
from ner_features.schemas import Status
from ner_features.urls import host_of, page_of

_SPACES = b" \t\r\n"
_TEXT_GUID = TEXT_GUID.encode()


class Fingerprint(NamedTuple):
    """A row of ARRIVALS, which says what each field is."""

    article_id: str | None
    article: int
    name: int
    revision: int
    content: int
    wording: int
    id: int
    guid: int
    url: int
    heading: int
    place: int
    source: int
    host: int
    title: int
    day: int | None
    page: int | None
    length: int
    sketch: bytes | None
    version: int | None
    updated: int | None
    captured: int | None
    release: int | None
    status: str
    input_file: str
    position: str | None
    file_size: int
    file_time: int
    first_run_id: str | None
    part: str | None


class _Fields(NamedTuple):
    """A record's fields in UTF-8, empty where it has none."""

    id: bytes
    guid: bytes
    url: bytes
    source: bytes
    title: bytes
    published: bytes
    section: bytes
    page: bytes
    text: bytes
    status: bytes
    input_file: bytes
    position: bytes


def fingerprints_in(rows: pa.Table) -> Iterator[Fingerprint]:
    for batch in rows.to_batches(10_000):
        yield from map(Fingerprint, *(column.to_pylist() for column in batch.columns))


def arriving_in(run_id: str, fingerprints: pa.Table) -> pa.Table:
    """As first stored by this run. Settling gives those that turn out to be corrections their article's run."""
    return conform(fingerprints.schema, fingerprints, first_run_id=pa.repeat(run_id, len(fingerprints)))


def fingerprint_table(fingerprints: list[Fingerprint]) -> pa.Table:
    return pa.Table.from_struct_array(pa.array(fingerprints, pa.struct(ARRIVALS)))


def hash_of(value: bytes | None) -> int:
    return xxh3_64_intdigest(value) if value else 0


def hashes_of(values: Iterable[bytes]) -> pa.Array:
    return pa.array(list(map(hash_of, values)), pa.uint64())


def revision_text(revision: int) -> str:
    return f"{revision:016x}"


def qualified(article_id: str, revision: int) -> str:
    """The id for an article whose own id belongs to another."""
    return f"{article_id}~{revision_text(revision)[:8]}"


def identify(records: pa.Table) -> tuple[pa.Table, pa.Table]:
    """DELIVERED records as untagged ARTICLES and as ARRIVALS."""
    columns = (pc.fill_null(records[name].cast(pa.string()), "").cast(pa.binary()) for name in _Fields._fields)
    fields = list(map(_Fields, *(column.to_pylist() for column in columns)))
    described = zip(*map(_describe, fields), strict=True)
    article_ids, revisions, text_hashes, lengths, *hashed = described
    article_id = pa.array(article_ids, pa.binary()).cast(pa.string())

    articles = conform(
        ARTICLES,
        records,
        article_id=article_id,
        revision=pa.array(revisions, pa.string()),
        text_hash=pa.array(text_hashes, pa.string()),
    )
    names = hashes_of(article_ids)
    arrivals = conform(
        ARRIVALS,
        records.select(["page", "version", "status", "input_file", "position", "file_size", "file_time"]),
        article_id=article_id,
        article=names,
        name=names,
        revision=pa.array([int(revision, 16) for revision in revisions], pa.uint64()),
        day=records["published"].cast(pa.int32()),
        length=pa.array(lengths, pa.int32()),
        sketch=pa.array(sketch([one.text or one.title for one in fields]), pa.binary()),
        **{name: records[name].cast(pa.int64()) for name in ("updated", "captured", "release")},
        **dict(zip(_HASHED, map(hashes_of, hashed), strict=True)),
    )
    return articles, arrivals


_HASHED = ("content", "wording", "id", "guid", "url", "heading", "place", "source", "host", "title")


def _describe(record: _Fields) -> tuple[object, ...]:
    """The record's article id, revision, text hash and length, then what each of _HASHED is the hash of."""
    own_id, url = record.id or record.guid, record.url.decode()
    page_url, host = page_of(url).encode(), host_of(url).encode()
    digest = _digest(record, own_id)
    letters = record.text.translate(None, _SPACES)
    text_hash = xxh3_64_hexdigest(letters or record.title.translate(None, _SPACES))

    details = record.source, record.title, record.published, record.page
    content = b"\0".join([page_url, record.section, *details, xxh3_64_digest(record.text)])
    wording = (letters or record.title) and record.title + text_hash.encode()
    heading = record.title and record.published and b"\0".join(details)
    place = b"" if page_url else _place(record, own_id, text_hash)
    stated_source = b"" if record.source == host else record.source
    return (
        *(own_id or (page_url and record.url) or digest.encode(), digest[:16], text_hash, len(letters)),
        *(content, wording, own_id, record.guid, page_url, heading, place, stated_source, host, record.title),
    )


def _digest(record: _Fields, own_id: bytes) -> str:
    """Stored revisions and ids begin with this, so it must never change."""
    withdrawn = b"true" if record.status.decode() == Status.WITHDRAWN else b"false"
    labels = own_id, record.guid, record.url, record.source, record.title, record.published, record.section, record.page
    digest = xxh3_128(b"\0".join([*labels, withdrawn, b""]))
    digest.update(record.text)
    return digest.hexdigest()


def _place(record: _Fields, own_id: bytes, text_hash: str) -> bytes:
    """What finds a record in its file again: its text, should its id change; else its position, should its text."""
    if own_id and not record.guid.startswith(_TEXT_GUID):
        return b"\0".join([record.input_file, text_hash.encode(), record.published])
    return b"\0".join([record.input_file, record.position, record.published])
