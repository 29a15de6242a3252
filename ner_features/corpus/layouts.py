"""What was assumed about each layout of columns, for the user to check."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace

import xxhash

from ner_features.corpus.values import printable

MOST_LAYOUTS = 20
MOST_COLUMNS = 50
NAME_CHARS = 60
WITHOUT_DIGITS = str.maketrans("", "", "0123456789")


@dataclass(frozen=True)
class ColumnLayout:
    """A table's header, and how it was read.

    `fields` are pairs of a field and its column. `unused` are the columns of long text that became no field.
    `day_order` says how dates such as 4/9/2020 were read and why; None if there were none.
    """

    columns: tuple[str, ...]
    fields: tuple[tuple[str, str], ...]
    unused: tuple[str, ...] = ()
    day_order: str | None = None

    @property
    def key(self) -> str:
        """The same whenever the same columns become the same fields, however they are ordered or numbered."""
        names = sorted({column.translate(WITHOUT_DIGITS) for column in self.columns})
        return xxhash.xxh64_hexdigest(json.dumps([names, self.fields]).encode())

    def describe(self) -> str:
        fields = ", ".join(field if field == column else f"{field} from {column!r}" for field, column in self.fields)
        unused = f"; unused long columns: {', '.join(map(repr, self.unused))}" if self.unused else ""
        return fields + unused + (f"; dates: {self.day_order}" if self.day_order else "")


def short_name(column: str) -> str:
    return printable(column[:NAME_CHARS])


def short_names(columns: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(short_name, columns)))[:MOST_COLUMNS]


class LayoutsMet:
    """The layouts of one batch. Those with the same fields count as one, since JSON records vary in their keys."""

    def __init__(self) -> None:
        self.layouts: dict[tuple[tuple[str, str], ...], ColumnLayout] = {}
        self.day_orders: dict[tuple[tuple[str, str], ...], set[str]] = {}
        self.latest: ColumnLayout | None = None

    def add(self, layout: ColumnLayout, day_order: str | None) -> None:
        if layout is not self.latest:
            self.latest = layout
            if known := self.layouts.get(layout.fields):
                shared = tuple(column for column in known.columns if column in layout.columns)
                self.layouts[layout.fields] = ColumnLayout(
                    shared, known.fields, short_names(known.unused + layout.unused)
                )
            elif len(self.layouts) < MOST_LAYOUTS:
                self.layouts[layout.fields] = layout
        if day_order:
            self.day_orders.setdefault(layout.fields, set()).add(day_order)

    def as_list(self) -> list[ColumnLayout]:
        return [
            replace(layout, day_order="; ".join(sorted(self.day_orders.get(fields, ()))) or None)
            for fields, layout in self.layouts.items()
        ]
