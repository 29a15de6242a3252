"""The schemas of a data set's tables, and how their files are written."""

import pyarrow as pa
import pyarrow.parquet as pq

from ner_features.schemas import FOUND, GIVEN_TOKENS, RECORDS, REFUSALS, STRETCHES

STATE = "_ner_features"
FEATURES_MARK = f"{STATE}/features"  # a folder that has it is a feature table
MOMENT = pa.timestamp("us", "UTC")

ARTICLES = pa.schema(
    [
        ("article_id", pa.string()),
        ("revision", pa.string()),
        ("source", pa.string()),
        ("section", pa.string()),
        ("url", pa.string()),
        ("title", pa.string()),
        ("text", pa.string()),
        ("published", pa.date32()),
        ("page", pa.int32()),
        ("word_count", pa.int32()),
        ("text_hash", pa.string()),
        ("in_language", pa.bool_()),
        ("topic", pa.string()),
        ("topic_confidence", pa.float32()),
        ("given_tokens", GIVEN_TOKENS),
        ("input_file", pa.string()),
        ("model_id", pa.string()),
        ("untagged", STRETCHES),
        ("first_run_id", pa.string()),
    ]
)

MENTIONS = pa.schema(
    [
        *map(ARTICLES.field, ["article_id", "revision"]),
        *(field for field in FOUND if field.name != "row"),
        *map(ARTICLES.field, ["published", "source", "text_hash"]),
    ]
)

ENTITY_DAYS = pa.schema(
    [
        *map(MENTIONS.field, ["entity_key", "type", "name", "published", "source"]),
        ("mentions", pa.int64()),
        ("articles", pa.int64()),
        ("entity_id", pa.string()),
    ]
)

ENTITIES = pa.schema(
    [
        *((name, pa.string()) for name in ("entity_id", "name", "type", "gazetteer_id", "wikidata_id")),
        ("latitude", pa.float64()),
        ("longitude", pa.float64()),
        ("entity_key", pa.string()),
    ]
)

ENTITY_LINKS = pa.schema(
    [
        *map(MENTIONS.field, ["entity_key", "type"]),
        ("month", pa.date32()),
        *((name, pa.string()) for name in ("entity_id", "reason", "name")),
        ("articles", pa.int64()),
    ]
)

STORIES = pa.schema([("article_id", pa.string()), ("story_id", pa.string())])

SOURCE_DAYS = pa.schema(
    [*map(ARTICLES.field, ["published", "source"]), ("articles", pa.int64()), ("words", pa.int64())]
)

# `input_file` may name a member of an archive; `inbox_file` is then the archive.
REJECTS = pa.schema([*REFUSALS, ("run_id", pa.string()), ("inbox_file", pa.string())])
SKIPPED = pa.schema(map(REJECTS.field, ["input_file", "reason", "run_id", "inbox_file", "position"]))

CHANGES = pa.schema(
    (name, pa.string())
    for name in ("article_id", "change", "rule", "old_revision", "new_revision", "old_file", "new_file", "run_id")
)

COUNTS = (
    "records_read",
    "taken",
    "unchanged",
    "rejected",
    "added",
    "corrected",
    "withdrawn",
    "retagged",
    "id_collisions",
    "files_read",
    "files_skipped",
    "unreadable_dates",
    "other_language",
    "words",
    "mentions",
    "set_aside",
    "with_page_text",
    "redone",
)

RUNS = pa.schema(
    [
        ("run_id", pa.string()),
        ("started", MOMENT),
        ("finished", MOMENT),
        *((name, pa.int64()) for name in COUNTS),
        *((name, pa.string()) for name in ("model_id", "gazetteer_id", "topics_id", "settings")),
    ]
)

TABLES = {
    "articles": ARTICLES,
    "mentions": MENTIONS,
    "entities": ENTITIES,
    "entity_links": ENTITY_LINKS,
    "stories": STORIES,
    "entity_days": ENTITY_DAYS,
    "source_days": SOURCE_DAYS,
    "rejects": REJECTS,
    "skipped": SKIPPED,
    "changes": CHANGES,
    "runs": RUNS,
}

# Records with the size and modification time of their file.
DELIVERED = pa.schema([*RECORDS, ("file_size", pa.int64()), ("file_time", pa.int64())])

# Records that wait for their embargo to end. `key` is the same for a record that is read twice.
EMBARGOED = pa.schema([*DELIVERED, ("key", pa.string())])

# All that is needed to tell a duplicate from a correction without the text. Each uint64 is a hash, and 0 means "none".
FINGERPRINTS = pa.schema(
    [
        ("article_id", pa.string()),  # null in the history of what was never published
        ("article", pa.uint64()),  # the same for all the records of an article
        ("name", pa.uint64()),  # of the article_id
        ("revision", pa.uint64()),  # of every field
        ("content", pa.uint64()),  # of every field but the id, the GUID and the URL's spelling
        ("wording", pa.uint64()),  # of the title and text
        ("id", pa.uint64()),
        ("guid", pa.uint64()),
        ("url", pa.uint64()),  # however it is spelt
        ("heading", pa.uint64()),  # of the title, date, page and outlet
        ("place", pa.uint64()),  # in its file, for a record with no URL
        ("source", pa.uint64()),  # only if the record states one
        ("host", pa.uint64()),
        ("title", pa.uint64()),
        ("day", pa.int32()),
        ("page", pa.int32()),
        ("length", pa.int32()),  # the text's bytes, without white space
        ("sketch", pa.binary()),
        *((name, pa.int64()) for name in ("version", "updated", "captured", "release")),
        *map(DELIVERED.field, ["status", "input_file", "position", "file_size", "file_time"]),
        ARTICLES.field("first_run_id"),  # like `article_id`, the same for all the records of an article
    ]
)

# Fingerprints with the part that holds their article, if one does.
ARRIVALS = pa.schema([*FINGERPRINTS, ("part", pa.string())])

# Of each article, what headers, footers and stories are found from. archive/edges.py and stories.py say how.
OUTLINES = pa.schema(
    [
        ("month", pa.int32()),
        ("revision", pa.uint64()),
        *map(ARTICLES.field, ["article_id", "published", "source", "word_count", "text_hash"]),
        ("edges", pa.binary()),
        ("sketch", pa.binary()),
    ]
)

# A key's `name` and `gazetteer_id` in some articles. For a short form, `stands_for` is the key that it was used for.
_KEY = [(name, pa.string()) for name in ("entity_key", "type", "stands_for", "name", "gazetteer_id")]
_CONFIDENCE = ("confidence", pa.int16())  # in percent, so that sums are exact in any order

# A row for each article and key.
ARTICLE_KEYS = pa.schema(
    [
        *map(OUTLINES.field, ["month", "revision", "published", "source"]),
        *_KEY,
        _CONFIDENCE,
        ("mentions", pa.int32()),
    ]
)

# A row for each month and key. archive/sounds.py explains the last four; `long_sound` is that of `stands_for`.
NAME_COUNTS = pa.schema(
    [
        OUTLINES.field("month"),
        *_KEY,
        _CONFIDENCE,
        ("articles", pa.int64()),
        *((name, pa.string()) for name in ("sound", "skeleton", "block", "long_sound")),
    ]
)
_LINK = [(name, pa.string()) for name in ("entity_id", "entity_type", "reason")]
LINKS = pa.schema([*map(NAME_COUNTS.field, ["month", "entity_key", "type"]), *_LINK])
NAMES = pa.schema([*NAME_COUNTS, *_LINK])

# The headers and footers that have been learned.
PAGE_TEXT = pa.schema([ARTICLES.field("source"), ("passage", pa.uint64()), ("anchor", pa.uint64())])

# The files that have been read. `retry_unless` holds the hash of the settings under which some of one was refused.
LEDGER = pa.schema(
    [("inbox_file", pa.string()), ("size", pa.int64()), ("mtime_ns", pa.int64()), ("retry_unless", pa.string())]
)

INDEX_FOLDER = f"{STATE}/index"
HISTORY_FOLDER = f"{STATE}/history"
OUTLINES_FOLDER = f"{STATE}/outlines"
ARTICLE_KEYS_FOLDER = f"{STATE}/keys"
NAMES_FOLDER = f"{STATE}/names"
PAGE_TEXT_FOLDER = f"{STATE}/page_text"
LEDGER_FOLDER = f"{STATE}/ledger"
EMBARGO_FOLDER = f"{STATE}/embargoed"
MODELS_FOLDER = f"{STATE}/models"
SCHEMAS = {
    **TABLES,
    INDEX_FOLDER: FINGERPRINTS,
    HISTORY_FOLDER: FINGERPRINTS,
    OUTLINES_FOLDER: OUTLINES,
    ARTICLE_KEYS_FOLDER: ARTICLE_KEYS,
    NAMES_FOLDER: NAMES,
    PAGE_TEXT_FOLDER: PAGE_TEXT,
    LEDGER_FOLDER: LEDGER,
    EMBARGO_FOLDER: EMBARGOED,
}

# A part, and a period, has a file of its name in each of these.
PART_TABLES = ("articles", "mentions", INDEX_FOLDER, OUTLINES_FOLDER, ARTICLE_KEYS_FOLDER)
PERIOD_TABLES = (NAMES_FOLDER, "entity_links", "stories", "entity_days", "source_days")

# Dictionaries and statistics cost more than they save on columns whose values are long or seldom repeat.
_REPEATING = {
    *("source", "section", "published", "topic", "input_file", "inbox_file", "model_id", "run_id", "reason"),
    *("field", "type", "entity_type", "month", "day", "part", "status", "host", "file_size", "file_time"),
    "first_run_id",
}
_FILTERED = {"published", "month"}


def parquet_writer(sink: pa.NativeFile, schema: pa.Schema) -> pq.ParquetWriter:
    repeating = _REPEATING | ({"article_id", "revision", "text_hash"} if schema == MENTIONS else set())
    if schema in (ENTITY_DAYS, ARTICLE_KEYS):  # smaller, and quicker for the analysts' commands to search
        repeating |= {"entity_id", "entity_key"}
    if "token" in schema.names:  # words and their features all repeat
        repeating = set(schema.names)
    return pq.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=[name for name in schema.names if name in repeating],
        write_statistics=[name for name in schema.names if name in _FILTERED],
    )


def conform(schema: pa.Schema, base: pa.Table, **columns: pa.Array | pa.ChunkedArray) -> pa.Table:
    """A table with `schema`, each column taken from `columns`, else from `base`, else null."""
    present = {**dict(zip(base.column_names, base.columns, strict=True)), **columns}
    arrays = [present[field.name] if field.name in present else pa.nulls(len(base), field.type) for field in schema]
    return pa.table(arrays, schema=schema)


def concat(schema: pa.Schema, tables: list[pa.Table]) -> pa.Table:
    return pa.concat_tables(tables) if tables else schema.empty_table()
