"""Tagging a user's own DataFrame, batch or streaming."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from ner_features.errors import UserError

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import Column, DataFrame

    from ner_features.tagger import Tagger

BATCH_ROWS = 1000
MOST_TAGGERS = 4
INPUTS = ("title", "text", "published")

_unpacked: dict[tuple[str, str | None], "Tagger"] = {}


def tag(
    df: "DataFrame",
    model: str | Path = "el",
    gazetteer: str | Path | None = None,
    *,
    text: str = "text",
    title: str | None = None,
    published: str | None = None,
    keep: Sequence[str] | None = None,
    any_language: bool = False,
    tag_page_text: bool = False,
) -> "DataFrame":
    """A row for each mention in `df`.

    `text`, `title` and `published` name its columns; the last two default to `title`, and `published` or `date`,
    where there are such. Each mention carries the columns in `keep`: by default, all but the text and the title.
    A kept column that has the name of one of ours, such as `type`, gets the prefix `article_`.
    """
    from pyspark.sql import functions as F
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StringType, StructType

    from ner_features.schemas import FOUND
    from ner_features.tagger import load

    by_name = {name.lower(): name for name in df.columns}

    def find(name: str) -> str:
        if name.lower() not in by_name:
            raise UserError(f"The DataFrame has no column {name} (found: {', '.join(df.columns)}).")
        return by_name[name.lower()]

    text = find(text)
    title = find(title) if title else by_name.get("title")
    published = find(published) if published else by_name.get("published", by_name.get("date"))
    if not isinstance(df.schema[text].dataType, StringType):
        raise UserError(f"Column {text} holds {df.schema[text].dataType.simpleString()}, not strings.")
    kept = [name for name in df.columns if name not in (text, title)] if keep is None else list(map(find, keep))

    ours = from_arrow_schema(FOUND.remove(FOUND.get_field_index("row")))
    carried = [_column(name).alias(f"article_{name}" if name.lower() in ours.names else name) for name in kept]
    inputs = [
        (_column(name) if name else F.lit(None)).cast("string").alias(f"_{role}")
        for role, name in zip(INPUTS, (title, text, published), strict=True)
    ]
    articles = df.select(*inputs, *carried)

    tagger = load(model, gazetteer)
    try:
        files: Any = df.sparkSession.sparkContext.broadcast(tagger.pack())
    except AttributeError:  # Spark Connect has no broadcast, so the model travels with the function
        files = SimpleNamespace(value=tagger.pack())
    work = TagBatches((tagger.model_id, tagger.gazetteer_id), files, any_language, tag_page_text)
    return articles.mapInArrow(work, StructType(articles.schema.fields[len(INPUTS) :] + ours.fields))


@dataclass
class TagBatches:
    """Takes batches of INPUTS followed by the columns to carry."""

    ids: tuple[str, str | None]
    files: Any
    any_language: bool
    tag_page_text: bool

    def __call__(self, batches: Iterator["pa.RecordBatch"]) -> Iterator["pa.RecordBatch"]:
        import pyarrow as pa

        from ner_features.corpus import InputSettings
        from ner_features.corpus.dates import date_reader

        tagger = self._tagger()
        dates = date_reader(InputSettings(language=tagger.language))
        for batch in batches:
            for start in range(0, len(batch), BATCH_ROWS):
                rows = batch.slice(start, BATCH_ROWS)
                titles, texts, printed, *carried = rows.columns
                days = pa.array([(one and dates.day(one)) or None for one in printed.to_pylist()], pa.date32())
                articles = pa.table([titles.cast(pa.string()), texts.cast(pa.string()), days], names=INPUTS)
                articles = articles if self.tag_page_text else tagger.with_page_text(articles)
                found = tagger.tag_articles(articles, any_language=self.any_language).mentions
                ours = found.drop_columns("row")
                columns = [*(column.take(found["row"]) for column in carried), *ours.columns]
                yield from pa.table(columns, names=rows.schema.names[len(INPUTS) :] + ours.column_names).to_batches()

    def _tagger(self) -> "Tagger":
        from ner_features.tagger import Tagger

        if self.ids not in _unpacked:
            if len(_unpacked) >= MOST_TAGGERS:
                _unpacked.clear()
            _unpacked[self.ids] = Tagger.unpack(self.files.value)
        return _unpacked[self.ids]


def _column(name: str) -> "Column":
    from pyspark.sql import functions as F

    return F.col("`" + name.replace("`", "``") + "`")
