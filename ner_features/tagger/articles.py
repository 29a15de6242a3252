"""Articles as the tagger takes them: a table, read in batches."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.errors import UserError
from ner_features.tagger import pieces
from ner_features.tagger.pieces import Before, Piece
from ner_features.text.grammar import tag_of
from ner_features.text.lexicon import Lexicon
from ner_features.text.passages import FIELDS, GivenTokens, Passages, text_field
from ner_features.text.strings import Strings, decoded
from ner_features.text.tokens import Tokens

BATCH_BYTES = 3 << 19
_BYTES_BESIDE_TEXT = 200  # what an article counts for even if its text is empty


class ArticleBatch(NamedTuple):
    """Some consecutive articles, or a piece of a long one, cut into tokens."""

    first_row: int  # in the table that the tagger was given
    articles: pa.Table
    tokens: Tokens
    word_count: np.ndarray  # [article]
    in_language: np.ndarray  # [article]
    wanted: np.ndarray  # [token] whether it is to be tagged
    before: Before
    long_article: Strings | None  # all its fields, if the batch is a piece of one

    @property
    def published(self) -> pa.Array | None:
        return self.articles["published"].combine_chunks() if "published" in self.articles.schema.names else None


def article_table(
    texts: str | Iterable[str | None], published: date | str | Sequence[date | str | None] | None
) -> pa.Table:
    """From the arguments of `Tagger.tag`."""
    try:
        if not isinstance(texts, pa.Array | pa.ChunkedArray):
            texts = pa.array([texts] if isinstance(texts, str) else list(texts), pa.large_string(), from_pandas=True)
    except (pa.ArrowException, TypeError, UnicodeError) as error:
        raise UserError(f"texts must be strings of valid Unicode, or None: {error}") from error
    table = pa.table({"text": texts})
    if published is None:
        return table
    days = [published] * len(table) if isinstance(published, str | date) else list(published)
    if len(days) != len(table):
        raise UserError(f"there are {len(table)} texts but {len(days)} publication dates.")
    try:
        return table.append_column("published", pa.array(list(map(_as_date, days)), pa.date32()))
    except (pa.ArrowException, ValueError) as error:
        raise UserError(f"published must be dates, or strings like 2020-03-18: {error}") from error


def _as_date(day: Any) -> Any:
    if day != day:  # NaN and NaT, pandas' missing values, are not equal to themselves
        return None
    moment = datetime.fromisoformat(day) if isinstance(day, str) else day
    return moment.date() if isinstance(moment, datetime) else moment


def in_batches(articles: pa.Table) -> Iterator[tuple[int, pa.Table]]:
    """Slices of about BATCH_BYTES of text, each with its first row. An article that may need pieces is alone in one."""
    if "text" not in articles.schema.names:
        raise UserError(f"no text column (found: {', '.join(articles.schema.names)}).")
    firsts = [0] if len(articles) else []
    if len(articles) > 1:
        columns = (articles[name].cast(pa.large_string()) for name in FIELDS if name in articles.schema.names)
        sizes = np.sum([pc.binary_length(column).fill_null(0).to_numpy() for column in columns], axis=0)
        batch_numbers, is_long = np.cumsum(sizes + _BYTES_BESIDE_TEXT) // BATCH_BYTES, sizes > pieces.PIECE_CHARS
        firsts += (np.flatnonzero((np.diff(batch_numbers) > 0) | is_long[:-1] | is_long[1:]) + 1).tolist()
    for first, end in pairwise([*firsts, len(articles)]):
        yield first, articles.slice(first, end - first)


def read_articles(articles: pa.Table, lexicon: Lexicon) -> Passages:
    """Tokens and sentences, outside the `untagged` stretches. Given tokens, grammar and lemmas are kept."""
    fields = _fields(articles)
    if not _has_given_tokens(articles):
        return lexicon.tokenise(fields)
    given = _given_tokens(articles["given_tokens"].combine_chunks())
    _check_offsets(given, np.diff(fields.offsets)[text_field(given.articles)])
    return lexicon.tokenise(fields, given)


def read_pieces(articles: pa.Table, lexicon: Lexicon) -> Iterable[Piece]:
    """Of a slice that `in_batches` gave. Only a long article has more than one."""
    if len(articles) > 1 or _has_given_tokens(articles):
        return [Piece(read_articles(articles, lexicon))]
    return pieces.in_pieces(_fields(articles), lexicon)


def _has_given_tokens(articles: pa.Table) -> bool:
    return "given_tokens" in articles.schema.names and articles["given_tokens"].null_count < len(articles)


def _fields(articles: pa.Table) -> Strings:
    """Each article's FIELDS in turn. An untagged stretch is a blank line as long as itself, so that offsets hold."""
    missing = pa.nulls(len(articles), pa.large_string())
    fields = decoded(*(_in_one(articles[name]) if name in articles.schema.names else missing for name in FIELDS))
    if "untagged" in articles.schema.names:
        lists = articles["untagged"].combine_chunks()
        rows = pc.list_parent_indices(lists).to_pylist()
        for row, stretch in zip(rows, lists.flatten().to_pylist() if rows else (), strict=True):
            text = fields.chars[fields.offsets[text_field(row)] : fields.offsets[text_field(row) + 1]]
            blank = text[stretch["start_char"] : stretch["end_char"]]
            blank[:2], blank[2:] = ord("\n"), ord(" ")
    return fields


def _in_one(column: pa.ChunkedArray) -> pa.Array:
    """`combine_chunks` would copy even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _given_tokens(lists: pa.Array) -> GivenTokens:
    tokens = pa.Table.from_struct_array(lists.flatten())
    grammar = zip(tokens["pos"].to_pylist(), tokens["morphology"].to_pylist(), strict=True)
    return GivenTokens(
        articles=pc.list_parent_indices(lists).to_numpy(),
        starts=tokens["start_char"].to_numpy(),
        ends=tokens["end_char"].to_numpy(),
        sentences=tokens["sentence"].to_numpy(),
        tags=[tag_of(pos, morphology) if pos else None for pos, morphology in grammar],
        lemmas=tokens["lemma"].to_pylist(),
    )


def _check_offsets(given: GivenTokens, lengths: np.ndarray) -> None:
    """Kernels do not. `lengths` has that of each token's text."""
    in_order = (np.diff(given.articles) > 0) | (given.starts[1:] >= given.ends[:-1])
    inside = (given.starts >= 0) & (given.starts < given.ends) & (given.ends <= lengths)
    if not (in_order.all() and inside.all()):
        raise UserError("given_tokens must be in order, not empty, not overlapping, and inside the text.")
