"""A data set's index, and how it catches up.

The index has a document for each article, under a key that changes whenever its searched words can. It also has one for
each part, which lists that part's keys. Both are committed together, so a kill leaves them in step. Parts never change,
so only new ones are read; and of those, only the articles whose keys are new, so a merged part costs little.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import tantivy
from tantivy import Document, Query
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from ner_features.analysis.connection import Row
from ner_features.dataset import Dataset
from ner_features.dataset.staging import published
from ner_features.retrieval.articles import WORDING, Place, read_articles, stretches
from ner_features.retrieval.cache import IndexFolder
from ner_features.retrieval.terms import Analyser, analyser_of

TITLE_WEIGHT = 2
COMMIT_ARTICLES = 100_000  # a kill loses at most about this many
WRITER_BYTES, MOST_THREADS = 200_000_000, 2  # for each thread; Python cannot feed more
ENTRY = np.dtype([("key", "<i8"), ("revision", "<u8")])

SCHEMA = (
    tantivy.SchemaBuilder()
    .add_text_field("terms", tokenizer_name="whitespace")
    .add_integer_field("key", indexed=True, fast=True)
    .add_text_field("part", stored=True, tokenizer_name="raw", index_option="basic")
    .add_bytes_field("entries", stored=True)
    .build()
)
Parts = dict[str, np.ndarray]  # for each part's name, an ENTRY for each of its rows


class Progress:
    """Is told how indexing goes. This one shows nothing."""

    def waiting(self) -> None:
        """Another process is indexing."""

    def indexed(self, done: int, total: int) -> None:
        """Called for each article that is added."""


class Index:
    """The articles of one state of a data set. What other processes index later does not change it."""

    def __init__(self, searcher: tantivy.Searcher, parts: Parts, analyser: Analyser) -> None:
        self.searcher, self.analyser = searcher, analyser
        self.entries = _joined(parts.values())
        self._order = cache(lambda column: np.argsort(self.entries[column]))
        self._names = list(parts)
        self._starts = np.cumsum([0, *map(len, parts.values())])

    def best(self, query: Query, most: int, among: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The best articles' positions in `entries`, and their scores. `among` has the only positions to try."""
        if among is not None:
            keys = Query.term_set_query(SCHEMA, "key", self.entries["key"][among].tolist())
            query = query.and_must_match(Query.const_score_query(keys, 0))
        found = self.searcher.search(query, max(1, min(most, len(self.entries))), count=False).hits
        found_keys = self.searcher.fast_field_values("key", [address for _, address in found])
        return self.positions("key", found_keys), np.array([score for score, _ in found])

    def positions(self, column: str, values: Any) -> np.ndarray:
        """For each key or revision, its position in `entries`."""
        stored = self.entries[column]
        order = self._order(column)
        return order[np.searchsorted(stored[order], np.asarray(values, stored.dtype))]

    def places(self, positions: np.ndarray) -> list[Place]:
        parts = np.searchsorted(self._starts, positions, "right") - 1
        rows = positions - self._starts[parts]
        return [Place(self._names[part], row) for part, row in zip(parts.tolist(), rows.tolist(), strict=True)]

    def articles_with(self, term: str) -> int:
        return self.searcher.doc_freq("terms", term)


def open_index(dataset: Dataset, progress: Progress) -> Index:
    """The data set's index, made or brought up to date if need be."""
    analyser = analyser_of(dataset.manifest.setup.language)
    folder = IndexFolder(dataset.folder.location, _version(analyser))
    with folder.locked(progress.waiting):
        index, parts = _open_or_start(folder)
        if set(parts) != {part.name for part in dataset.manifest.parts}:
            folder.remove_unused_neighbours()
            with _writer(index, folder) as writer:
                parts = _catch_up(writer, parts, dataset, analyser, progress.indexed)
            folder.seal()
            index.reload()
        return Index(index.searcher(), parts, analyser)


def _version(analyser: Analyser) -> str:
    """Changes with anything that decides what is in the index."""
    code = [Path(__file__).with_name(name).read_text("utf-8") for name in ("terms.py", "articles.py", "index.py")]
    return xxh3_64_hexdigest(repr([metadata.version("tantivy"), analyser.rules, code]).encode())


def _open_or_start(folder: IndexFolder) -> tuple[tantivy.Index, Parts]:
    if folder.is_sound():
        try:
            index = tantivy.Index.open(str(folder.path))
            index.config_reader("manual")
            return index, _stored_parts(index.searcher())
        except (ValueError, OSError):
            pass  # a file is missing or damaged
    folder.clear()
    index = tantivy.Index(SCHEMA, str(folder.path))
    index.config_reader("manual")
    return index, {}


def _stored_parts(searcher: tantivy.Searcher) -> Parts:
    names = [name for name, _ in searcher.terms_with_prefix("part", "")]
    found = searcher.search(Query.term_set_query(SCHEMA, "part", names), len(names)).hits if names else []
    documents = [searcher.doc(address) for _, address in found]
    return {document["part"][0]: np.frombuffer(document["entries"][0], ENTRY) for document in documents}


@contextmanager
def _writer(index: tantivy.Index, folder: IndexFolder) -> Iterator[tantivy.IndexWriter]:
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    try:
        writer = index.writer(WRITER_BYTES * threads, threads)
        try:
            writer.garbage_collect_files()  # what a killed writer left
            yield writer
        finally:
            writer.wait_merging_threads()
    except ValueError as error:  # how tantivy reports a full disk
        raise folder.unwritable(error) from error


def _catch_up(
    writer: tantivy.IndexWriter, before: Parts, dataset: Dataset, analyser: Analyser, report: Callable[[int, int], None]
) -> Parts:
    """Add the new parts and then drop those that have gone, so that articles which only moved are kept."""
    standing = [part.name for part in dataset.manifest.parts]
    new = {name: _entries(dataset, name) for name in standing if name not in before}
    parts = {name: (before | new)[name] for name in standing}
    fresh_rows = _fresh_rows(new, _joined(before.values())["key"])
    done, committed, total = 0, 0, sum(map(len, fresh_rows.values()))
    for name, entries in new.items():
        for place, article in read_articles(dataset.folder, [Place(name, row) for row in fresh_rows[name]], WORDING):
            writer.add_document(_document(int(entries["key"][place.row]), article, analyser))
            done += 1
            report(done, total)
        writer.add_document(_part_document(name, entries))
        if done - committed >= COMMIT_ARTICLES:
            writer.commit()
            committed = done

    gone = {name: entries for name, entries in before.items() if name not in parts}
    if gone:
        keys = _joined(gone.values())["key"]
        left = keys[~np.isin(keys, _joined(parts.values())["key"])]
        writer.delete_documents_by_query(Query.term_set_query(SCHEMA, "key", left.tolist()))
        writer.delete_documents_by_query(Query.term_set_query(SCHEMA, "part", list(gone)))
    writer.commit()
    return parts


def _entries(dataset: Dataset, part: str) -> np.ndarray:
    """A revision is a hash of the content, but page text can be learned later, so a key has both."""
    rows = dataset.folder.read_table(published(part, "articles"), ["revision", "untagged"]).to_pylist()
    return np.array([(xxh3_64_intdigest(repr(row).encode()) >> 1, int(row["revision"], 16)) for row in rows], ENTRY)


def _fresh_rows(new: Parts, known: np.ndarray) -> dict[str, list[int]]:
    """For each new part, the rows whose keys are not `known`."""
    is_fresh = ~np.isin(_joined(new.values())["key"], known)
    ends = np.cumsum([len(entries) for entries in new.values()], dtype=int)
    return {name: np.flatnonzero(own).tolist() for name, own in zip(new, np.split(is_fresh, ends), strict=False)}


def _document(key: int, article: Row, analyser: Analyser) -> Document:
    """Each stretch is a value of its own, and tantivy matches no phrase across two values."""
    document = Document()
    document.add_integer("key", key)
    for field, start, end in stretches(article):
        terms = analyser.spelled(article[field][start:end])
        for _ in range(TITLE_WEIGHT if field == "title" else 1):
            document.add_text("terms", terms)
    return document


def _part_document(name: str, entries: np.ndarray) -> Document:
    document = Document()
    document.add_text("part", name)
    document.add_bytes("entries", entries.tobytes())
    return document


def _joined(entries: Iterable[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.empty(0, ENTRY), *entries])
