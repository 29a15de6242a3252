"""A user's own decisions on which names are one entity. They overrule the linking, and need no tagging."""

from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from xxhash import xxh3_64_hexdigest

from ner_features.archive import linking
from ner_features.archive.sql import query
from ner_features.dataset.manifest import Ruling
from ner_features.errors import UserError
from ner_features.text.folding import fold

COLUMNS = {"name": ("όνομα", "entity_key", "key"), "same_as": ("ίδιο με", "entity", "join")}
MOST_LINES = 10_000


class RulingLine(NamedTuple):
    position: str
    name: str
    same_as: str | None  # None keeps the name apart from all others


def read_rulings(path: str | Path) -> list[RulingLine]:
    from ner_features.corpus.tables import read_rows

    lines: list[RulingLine] = []
    for position, row in read_rows(path, COLUMNS, required=("name",)):
        if not row["name"] or len(lines) == MOST_LINES:
            problem = f"the limit is {MOST_LINES:,} lines" if row["name"] else "the name is missing"
            raise UserError(f"{path}, {position}: {problem}.")
        lines.append(RulingLine(f"{path}, {position}", row["name"], row["same_as"]))
    return lines


def named_in(names: pa.Table, typed: list[str]) -> pa.Table:
    """The rows of NAMES whose name or key is among those typed, with that as `typed`."""
    wanted = pa.table({"typed": typed, "plain": [" ".join(fold(one).replace("ς", "σ").split()) for one in typed]})
    return query(
        """
        CREATE TEMP MACRO plain_of(text) AS replace(strip_accents(lower(text)), 'ς', 'σ');
        SELECT typed, own.* FROM (SELECT *, unnest([plain_of(name), plain_of(entity_key)]) AS plain FROM names) own
        JOIN wanted USING (plain) WHERE entity_id IS NOT NULL
        """,
        names=names,
        wanted=wanted,
    )


def resolve(lines: list[RulingLine], named: list[pa.Table]) -> tuple[Ruling, ...]:
    """`named` is what `named_in` gives. A name that several keys have means the one in most articles."""
    meant = _most_used(pa.concat_tables(named)) if named else {}
    for line in lines:
        for typed in filter(None, (line.name, line.same_as)):
            if typed not in meant:
                raise UserError(
                    f"{line.position}: no entity is called {typed!r}. Give a name or key as `find` shows it."
                )

    targets = {meant[line.name]["entity_key"]: line.same_as for line in lines}
    rulings = []
    for key, line in {meant[line.name]["entity_key"]: line for line in lines}.items():
        passed = [meant[line.name]]
        while (same_as := targets.get(passed[-1]["entity_key"])) and meant[same_as] not in passed:
            passed.append(meant[same_as])
        if same_as and len(passed) > 1:
            raise UserError(f"{line.position}: these lines join {line.name!r} in a circle. Remove one of them.")
        last = passed[-1]
        is_apart = last["entity_key"] in targets
        entity_id = xxh3_64_hexdigest(last["entity_key"].encode()) if is_apart else last["own_id"]
        own_id = passed[0]["own_id"] if len(passed) > 1 else None
        rulings.append(Ruling(entity_key=key, own_id=own_id, entity_id=entity_id, entity_type=last["entity_type"]))
    return tuple(rulings)


def _most_used(named: pa.Table) -> dict[str, dict[str, str]]:
    best = query(
        """
        SELECT typed, entity_key, entity_type, own_id FROM named GROUP BY typed, entity_key, entity_type, own_id
        QUALIFY row_number() OVER (PARTITION BY typed ORDER BY sum(articles) DESC, entity_key, entity_type) = 1
        """,
        named=linking.own_ids(named),
    )
    return {row.pop("typed"): row for row in best.to_pylist()}


def as_table(rulings: tuple[Ruling, ...]) -> pa.Table:
    schema = pa.schema(dict.fromkeys(Ruling.model_fields, pa.string()))
    return pa.Table.from_pylist([ruling.model_dump() for ruling in rulings], schema)
