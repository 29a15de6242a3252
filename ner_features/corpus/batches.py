"""Gathers what readers yield into Arrow tables."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import pyarrow as pa

from ner_features.corpus.checking import CheckedRow, Checker
from ner_features.corpus.decoding import UNDECODABLE
from ner_features.corpus.layouts import ColumnLayout, LayoutsMet
from ner_features.corpus.records import (
    WHOLE_FILE,
    BadInput,
    Item,
    Record,
    Refusal,
    SetAside,
    Skipped,
    Unreachable,
    unexpected,
)
from ner_features.corpus.settings import InputSettings
from ner_features.corpus.values import printable
from ner_features.schemas import RECORDS, REFUSALS

BATCH_CHARS = 2_000_000
# What a record with no text weighs, so that batches of tiny records are bounded too.
ITEM_CHARS = 200
MESSAGE_CHARS = 1000  # of a position or a reason, which may quote the file


@dataclass(frozen=True)
class Batch:
    """Some of a piece's records, in the file's order, and what was not taken.

    `refusals` and `skipped` are REFUSALS; a skipped file has no position, and a record that is set aside has one.
    `unfinished` counts the refusals that are only the cut-off end of a file that may still be being written.
    `retry` says that the storage failed, so the file should be read again even if it does not change.
    `layouts` say how the tables were read. `day_orders` has the outlets whose dates in this file showed their order,
    and whether the day comes first.
    """

    records: pa.Table
    refusals: pa.Table
    skipped: pa.Table
    unreadable_dates: int
    unfinished: int = 0
    retry: bool = False
    layouts: list[ColumnLayout] = field(default_factory=list)
    day_orders: dict[str, bool] = field(default_factory=dict)


def batches(items: Iterable[Item], uri: str, settings: InputSettings) -> Iterator[Batch]:
    """At least one batch, even for no items."""
    builder = BatchBuilder(uri, settings)
    try:
        for item in items:
            if builder.is_full():
                yield builder.finish()
                builder = BatchBuilder(uri, settings)
            builder.add(item)
    except Unreachable as error:
        builder.add(Refusal(WHOLE_FILE, f"{error}. It is tried again on the next run."))
        builder.retry = True
    yield builder.finish()


class BatchBuilder:
    def __init__(self, uri: str, settings: InputSettings) -> None:
        self.uri = uri
        self.checker = Checker(uri, settings)
        self.rows: list[CheckedRow] = []
        self.refusals: list[Refusal] = []
        self.skipped: list[CheckedRow] = []
        self.layouts = LayoutsMet()
        self.day_orders: dict[str, bool] = {}
        self.items = 0
        self.retry = False

    def is_full(self) -> bool:
        return self.checker.chars + self.items * ITEM_CHARS >= BATCH_CHARS

    def add(self, item: Item) -> None:
        self.items += 1
        checked = self._checked(item) if isinstance(item, dict) else item
        if isinstance(checked, tuple):
            self.rows.append(checked)
        elif isinstance(checked, Refusal):
            self.refusals.append(checked)
        elif isinstance(checked, SetAside):
            self.skipped.append((self.uri, _message(checked.position), _message(checked.reason)))
        else:
            self.skipped.append((self._name_of(checked), None, _message(checked.reason)))

    def finish(self) -> Batch:
        try:
            records = as_table(self.rows, RECORDS)
        except (ValueError, TypeError, OverflowError):
            records = as_table([row for row in self.rows if self._is_storable(row)], RECORDS)
        refused = [(self.uri, _message(refusal.position), _message(refusal.reason)) for refusal in self.refusals]
        return Batch(
            records,
            as_table(refused, REFUSALS),
            as_table(self.skipped, REFUSALS),
            self.checker.unreadable_dates,
            sum(refusal.unfinished for refusal in self.refusals),
            self.retry,
            self.layouts.as_list(),
            self.day_orders,
        )

    def _checked(self, record: Record) -> CheckedRow | Refusal | SetAside:
        position = str(record["position"])[:MESSAGE_CHARS]
        try:
            row = self.checker.row(record, position)
        except BadInput as error:
            return Refusal(position, error.refusal.reason)
        except Exception as error:
            return unexpected(position, error)
        if isinstance(row, tuple):
            self._note_assumptions(record)
        return row

    def _note_assumptions(self, record: Record) -> None:
        order = record.get("day_order")
        if order and order.shown_by:
            self.day_orders[printable(order.shown_by)] = order.day_first
        if "layout" in record:
            self.layouts.add(record["layout"], order and order.phrase)

    def _is_storable(self, row: CheckedRow) -> bool:
        """Refuses the row if it is not."""
        try:
            as_table([row], RECORDS)
        except UnicodeEncodeError:
            self.refusals.append(Refusal(row[-1], UNDECODABLE))
        except Exception as error:
            self.refusals.append(unexpected(row[-1], error))
        else:
            return True
        return False

    def _name_of(self, skipped: Skipped) -> str:
        return self.uri if skipped.position == WHOLE_FILE else f"{self.uri}/{_message(skipped.position)}"


def _message(text: str) -> str:
    return printable(text[:MESSAGE_CHARS])


def as_table(rows: list[CheckedRow], schema: pa.Schema) -> pa.Table:
    """One conversion for all columns, since its fixed cost is most of what a one-article file takes."""
    if not rows:
        return pa.Table.from_batches([], schema)
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(schema)))
