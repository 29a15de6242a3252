"""A user's gazetteer as it is stored and sent to workers: its names, and their words as one model reads them."""

import io
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ner_features.errors import UserError
from ner_features.model.model import Model
from ner_features.tagger.entry_words import ENTRY_WORDS, entry_words
from ner_features.tagger.user_gazetteer import NAMES, as_entries

NAMES_FILE, WORDS_FILE = FILES = "gazetteer.parquet", "gazetteer-words.parquet"
_ROWS_AT_ONCE = 50_000  # reading more takes memory that a worker never gives back
_DAMAGE = (pa.ArrowException, OSError, ValueError)


class UsersGazetteer(NamedTuple):
    names: pa.Table  # NAMES
    entries: pa.Table  # ENTRIES
    words: pa.Table  # the entries' ENTRY_WORDS


def prepare(names: pa.Table, model: Model, words: pa.Table | None = None) -> UsersGazetteer:
    """`words` are those that were stored, if any."""
    entries = as_entries(names, list(model.types), model.language.rules.writing)
    if words is None or len(words) != len(entries):
        words = entry_words(entries["text"], model.lexicon)
    return UsersGazetteer(names, entries, words)


def pack(gazetteer: UsersGazetteer, model_id: str) -> dict[str, bytes]:
    """The files that go with a model's."""
    words = gazetteer.words.replace_schema_metadata({"model_id": model_id})
    return {NAMES_FILE: _written(gazetteer.names), WORDS_FILE: _written(words, use_dictionary=False)}


def stored_names(files: Mapping[str, bytes], place: str) -> pa.Table | None:
    if NAMES_FILE not in files:
        return None
    try:
        return _read(_opened(files[NAMES_FILE]), NAMES)
    except _DAMAGE as error:
        raise UserError(f"{place}: {NAMES_FILE} is damaged. Copy it again, or give the gazetteer anew.") from error


def stored_words(files: Mapping[str, bytes], model_id: str) -> pa.Table | None:
    """None if they are missing, as in release 0.1.0, or damaged, or another model's: they can be made again."""
    with suppress(KeyError, *_DAMAGE):
        file = _opened(files[WORDS_FILE])
        if (file.schema_arrow.metadata or {})[b"model_id"] == model_id.encode():
            return _read(file, ENTRY_WORDS)
    return None


def _written(table: pa.Table, use_dictionary: bool = True) -> bytes:
    content = io.BytesIO()
    pq.write_table(
        table, content, _ROWS_AT_ONCE, compression="zstd", write_page_checksum=True, use_dictionary=use_dictionary
    )
    return content.getvalue()


def _read(file: pq.ParquetFile, schema: pa.Schema) -> pa.Table:
    groups = (file.read_row_group(group, use_threads=False) for group in range(file.num_row_groups))
    return pa.concat_tables(group.cast(schema) for group in groups)


def _opened(content: bytes) -> pq.ParquetFile:
    return pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
