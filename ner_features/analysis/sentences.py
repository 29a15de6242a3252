"""The sentences behind the numbers."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from ner_features.analysis.connection import Row, with_entity_id
from ner_features.analysis.queries import mentions_of
from ner_features.analysis.selection import Selection

REACH = 260  # a sentence is cut this many characters from the mention
BATCH = 2000


class Mark(NamedTuple):
    """A mention, by its offsets in a sentence."""

    start: int
    end: int
    type: str
    entity_id: str | None = None


class Sentence(NamedTuple):
    text: str
    marks: list[Mark]
    mention: Row  # the one that it was picked for, with its article's title and URL

    def pieces(self) -> Iterator[tuple[str, Mark | None]]:
        """The text in order, each stretch with its mention if it is one."""
        return marked_pieces(self.text, self.marks)


def marked_pieces(text: str, marks: Sequence[Mark]) -> Iterator[tuple[str, Mark | None]]:
    place = 0
    for mark in marks:
        yield text[place : mark.start], None
        yield text[mark.start : mark.end], mark
        place = mark.end
    yield text[place:], None


def sentences_of(selection: Selection, entity: Row, most: int = 20, since: date | None = None) -> list[Sentence]:
    """The latest sentences that name an entity, from the day `since` if one is given."""
    selection.connection.execute(
        f"""
        CREATE OR REPLACE TABLE picked AS
        SELECT article_id, field, sentence, published,
               min(start_char) AS start_char, arg_min(end_char, start_char) AS end_char
        FROM {mentions_of(selection, entity)}
        {f"WHERE published >= '{since.isoformat()}'" if since else ""} GROUP BY ALL
        ORDER BY published DESC NULLS LAST, article_id, field DESC, sentence LIMIT $most
        """,
        {"most": most},
    )
    load_nearby(selection, "picked")
    return list(picked_sentences(selection))


def latest_examples(selection: Selection, found: Row, most: int) -> list[Sentence]:
    """The latest sentences of a row from `find`. For a name in the news, its last day has enough."""
    sentences = sentences_of(selection, found, most, since=found["last"])
    return sentences if len(sentences) == most or found["last"] is None else sentences_of(selection, found, most)


def load_nearby(selection: Selection, articles: str) -> None:
    """Make the table `nearby`: all the mentions of some articles, which come with their article_id and published."""
    own = (
        f"(FROM (FROM near_mentions WHERE {_within_days(selection, articles)}) SEMI JOIN {articles} USING (article_id))"
    )
    selection.connection.execute(f"""
        CREATE OR REPLACE TABLE nearby AS
        SELECT article_id, field, sentence, published, start_char, end_char, type, entity_id
        FROM ({with_entity_id(own, "near_links")})
    """)


def picked_sentences(selection: Selection) -> Iterator[Sentence]:
    """A sentence for each row of the table `picked`, in its order, marked from the table `nearby`.

    The table has a mention's article_id, field, sentence, published, start_char and end_char, and any other columns.
    """
    result = selection.connection.execute(
        f"""
        WITH marks AS (
            SELECT picked.rowid AS place, list((m.start_char, m.end_char, m.type, m.entity_id)) AS marks
            FROM nearby m JOIN picked USING (article_id, field, sentence)
            WHERE m.end_char > picked.start_char - {REACH} AND m.start_char < picked.end_char + {REACH} GROUP BY ALL
        ), excerpts AS (
            SELECT picked.rowid AS place, picked.*, source, title, url, greatest(start_char - {REACH}, 0) AS shift,
                   substring(if(field = 'title', title, text), shift + 1, end_char + {REACH} + 1 - shift) AS excerpt
            FROM (FROM near_articles WHERE {_within_days(selection, "picked")}) JOIN picked USING (article_id)
        )
        FROM excerpts JOIN marks USING (place) ORDER BY place
        """
    )
    columns = [column[0] for column in result.description]
    while batch := [dict(zip(columns, values, strict=True)) for values in result.fetchmany(BATCH)]:
        yield from _trimmed(batch, selection.language)


def _within_days(selection: Selection, articles: str) -> str:
    """An SQL condition that all the articles meet. It lets DuckDB pass over most files."""
    [days] = selection.rows(
        f"SELECT min(published) AS first, max(published) AS last, bool_or(published IS NULL) AS undated FROM {articles}"
    )
    return "true" if days["undated"] is not False else f"published BETWEEN '{days['first']}' AND '{days['last']}'"


def _trimmed(batch: list[Row], language: str) -> Iterator[Sentence]:
    """Each excerpt cut down to the sentence that holds its mention, by the tagger's own rules."""
    from ner_features.text.passages import cut

    passages = cut([row["excerpt"] for row in batch], language)
    opens, closes = passages.starts[passages.sentences[:-1]], passages.ends[passages.sentences[1:] - 1]
    origins = passages.field_chars[:-1]
    own = (
        origins + np.array([(row["start_char"] - row["shift"], row["end_char"] - row["shift"] - 1) for row in batch]).T
    )
    first, last = np.searchsorted(opens, own, "right") - 1
    for row, opening, closing in zip(
        batch, (opens[first] - origins).tolist(), (closes[last] - origins).tolist(), strict=True
    ):
        excerpt, shift = row.pop("excerpt"), row["shift"]
        own_start, own_end = row["start_char"] - shift, row["end_char"] - shift
        start, end = max(opening, 0), min(closing, len(excerpt))
        before = after = ""
        # Where the excerpt ends before the sentence does, its last word may be a broken one.
        if shift and not excerpt[:start].strip():
            start, before = excerpt.find(" ", start + 1, own_start) + 1, "…"
        if len(excerpt) > own_end + REACH and not excerpt[end:].strip():
            end, after = max(excerpt.rfind(" ", own_end, end), own_end), "…"
        moved = shift + start - len(before)
        marks = [
            Mark(mark_start - moved, mark_end - moved, *entity)
            for mark_start, mark_end, *entity in sorted(row.pop("marks"), key=lambda mark: mark[0])
            if start <= mark_start - shift and mark_end - shift <= end
        ]
        yield Sentence(before + excerpt[start:end] + after, marks, row)
