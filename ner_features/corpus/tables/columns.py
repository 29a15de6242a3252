"""Finds our fields among a table's columns, by their names."""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from ner_features.corpus.records import BadInput, Refusal
from ner_features.corpus.settings import InputSettings
from ner_features.corpus.vocabulary import plain_name, usual_field_names

# How far down the header may be, below titles and notes.
HEADER_LINES = 30

# A row's values by their columns' names. A nested value has a dotted name.
Cells = dict[str, Any]


class TableRow(NamedTuple):
    position: str
    cells: Cells


TableItem = TableRow | Refusal


class Columns:
    """The names that each field goes by, best first, and the fields that a table must have.

    A table that has one of the `stand_ins` can do without the required fields.
    """

    def __init__(
        self, names: Mapping[str, Sequence[str]], required: Sequence[str], advice: str, stand_ins: Sequence[str] = ()
    ) -> None:
        self.names = {field: [plain_name(name) for name in usual] for field, usual in names.items()}
        self.required = required
        self.advice = advice
        self.stand_ins = stand_ins
        self.candidates = lru_cache(maxsize=256)(self._candidates)
        self.match = lru_cache(maxsize=256)(self._match)

    def _match(self, header: tuple[str, ...]) -> dict[str, str]:
        """Each field's best column."""
        return {field: columns[0] for field, columns in self.candidates(header).items()}

    def _candidates(self, header: tuple[str, ...]) -> dict[str, list[str]]:
        """Each field's columns, best first. Failing a whole name, `article.body` also goes by its last part."""
        spelled: dict[str, str] = {}
        for column in sorted(header, key=lambda column: column.startswith("_")):
            spelled.setdefault(plain_name(column), column)
        last_parts: dict[str, str] = {}
        for column in header:
            if "." in column:
                last_parts.setdefault(plain_name(column.rpartition(".")[2]), column)
        named = {
            field: [known[name] for known in (spelled, last_parts) for name in names if name in known]
            for field, names in self.names.items()
        }
        # The id of an author or an image is not the article's.
        body = named.get("text") or named.get("summary") or [""]
        holders = ("", body[0].rpartition(".")[0], "meta", "metadata")
        own = {
            field: [one for one in columns if one.rpartition(".")[0] in holders or plain_name(one) in self.names[field]]
            for field, columns in named.items()
        }
        return {field: columns for field, columns in own.items() if columns}

    def lacking(self, found: Container[str]) -> list[str]:
        return [field for field in self.required if field not in found]

    def are_content(self, found: Container[str]) -> bool:
        return not self.lacking(found) or any(field in found for field in self.stand_ins)

    def suffice(self, found: Container[str]) -> bool:
        """Whether a table with these fields can be read. A list of withdrawals needs no text."""
        return self.are_content(found) or (
            ("withdrawn" in found or "status" in found) and any(field in found for field in ("id", "guid", "url"))
        )

    def find_header(self, rows: Iterable[list[str]]) -> tuple[int, list[str]]:
        """The place and the names of the first row that names enough fields."""
        widest: list[str] = []
        chosen = None
        for place, names in enumerate(islice(rows, HEADER_LINES)):
            while names and not names[-1]:
                names.pop()
            found = self.match(tuple(names))
            if self.suffice(found) and len(found) > 1:
                return place, names
            # A title such as "Article" alone on its line gives way to a fuller header below it.
            if self.suffice(found) and not chosen:
                chosen = place, names
            if len(widest) < 2 and len(names) > len(widest):
                widest = names
        if not chosen:
            raise BadInput(self.complaint(widest))
        return chosen

    def complaint(self, header: Sequence[str]) -> str:
        field = next(iter(self.lacking(self.match(tuple(header)))), self.required[0])
        shown = ", ".join(column[:40] for column in header[:20]) or "none"
        return f"no {field} column (found: {shown}). {self.advice.format(field=field)}"


def distinct(header: Sequence[str]) -> list[str]:
    """Of two columns with one name, the first keeps it."""
    first_places = {name: place for place, name in reversed(list(enumerate(header)))}
    return [
        name if first_places[name] == place else f"{name} (column {place + 1})" for place, name in enumerate(header)
    ]


def named_cells(names: Sequence[str], values: Sequence[Any]) -> Cells:
    """A short row is filled up with None."""
    return dict(zip_longest(names, values[: len(names)]))


@cache
def _article_columns(language: str, mapped: tuple[tuple[str, str | None], ...]) -> Columns:
    """A mapped name comes before the usual ones, which still serve the other files of a mixed inbox."""
    taken = {plain_name(name) for _, name in mapped if name}
    names = {
        field: [name for name in usual if plain_name(name) not in taken]
        for field, usual in usual_field_names(language).items()
    }
    for field, name in mapped:
        names[field] = [name, *names[field]] if name else []
    if not names["published"]:
        names["created"] = []
    return Columns(names, ["text"], "Set fields.{field} in your config.", stand_ins=["summary", "title"])


def article_columns(settings: InputSettings) -> Columns:
    return _article_columns(settings.language, tuple(settings.fields.items()))
