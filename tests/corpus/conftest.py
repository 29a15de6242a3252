import json
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from ner_features.corpus import InputSettings, list_inputs, plan, read
from ner_features.schemas import RECORDS, REFUSALS


@dataclass
class Result:
    records: list = field(default_factory=list)
    refusals: list = field(default_factory=list)
    skipped: list = field(default_factory=list)
    set_aside: list = field(default_factory=list)
    layouts: list = field(default_factory=list)
    day_orders: dict = field(default_factory=dict)
    unreadable_dates: int = 0
    unfinished: int = 0
    retry: bool = False

    def values(self, *names):
        rows = [tuple(record[name] for name in names) for record in self.records]
        return rows if len(names) > 1 else [row[0] for row in rows]

    @property
    def only(self):
        assert len(self.records) == 1 and not self.refusals, self
        return self.records[0]

    @property
    def reason(self):
        assert len(self.refusals) == 1, self
        return self.refusals[0]["reason"]


class Inbox:
    """A new folder for each call, so that property tests can share one fixture."""

    def __init__(self, factory):
        self.factory = factory

    def write(self, files):
        self.folder = self.factory.mktemp("inbox")
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list_inputs([str(self.folder)])

    def read_pieces(self, pieces, day_orders=None, **settings):
        result = Result()
        for piece in pieces:
            for batch in read(piece, InputSettings(**settings), day_orders):
                assert batch.records.schema == RECORDS and batch.refusals.schema == REFUSALS
                result.records += [
                    row | {"withdrawn": row["status"] == "withdrawn"} for row in batch.records.to_pylist()
                ]
                result.refusals += batch.refusals.to_pylist()
                for file, position, reason in (row.values() for row in batch.skipped.to_pylist()):
                    (result.set_aside if position else result.skipped).append((position or file, reason))
                result.unreadable_dates += batch.unreadable_dates
                result.layouts += batch.layouts
                result.day_orders |= batch.day_orders
                result.unfinished += batch.unfinished
                result.retry |= batch.retry
        return result

    def read_all(self, files, piece_bytes=1 << 30, **settings):
        listed = self.write(files)
        return self.read_pieces(plan(listed, listed, piece_bytes), **settings)

    def read(self, name, content, **options):
        return self.read_all({name: content}, **options)

    def read_records(self, records, name="a.jsonl", **options):
        return self.read(name, "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in records), **options)


@pytest.fixture(scope="session")
def inbox(tmp_path_factory):
    return Inbox(tmp_path_factory)


@pytest.fixture(scope="session")
def examples():
    """The text of each file in examples/formats, by its path there."""
    folder = Path(__file__).parents[2] / "examples" / "formats"
    return {
        str(path.relative_to(folder)): path.read_text("utf-8") for path in sorted(folder.rglob("*")) if path.is_file()
    }
