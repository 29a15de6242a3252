"""A user's list of names: reading it, and its entries."""

import re
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ner_features.bundle import short_digest
from ner_features.errors import UserError
from ner_features.tagger.gazetteer import ENTRIES, LONGEST_NAME, OVERRIDES
from ner_features.text.folding import fold
from ner_features.text.rules import WritingRules

NAMES = pa.schema(map(ENTRIES.field, ("text", "type", "name", "id")))  # a row per name and alias
COLUMNS = {
    "name": ("όνομα", "ονομασία", "επωνυμία", "entity"),
    "type": ("τύπος", "είδος", "κατηγορία", "label"),
    "id": ("κωδικός", "gazetteer_id"),
    "aliases": ("alias", "συνώνυμα", "ψευδώνυμα"),
}
TYPE_SYNONYMS = {
    "PERSON": "per people πρόσωπο άτομο",
    "ORG": "organisation organization company οργανισμός εταιρεία",
    "GPE": "place city country τόπος πόλη χώρα",
    "LOC": "location τοποθεσία",
}
NONE = "none"  # the type for words that must never be a mention
MOST_WORDS, MOST_CHARACTERS = LONGEST_NAME // 2, 10 * LONGEST_NAME  # in a name
_HAS_WORD, _ALIAS_SEPARATOR = re.compile(r"[^\W_]"), re.compile(r"[|;\n]")


def read_gazetteer(path: str | Path, types: list[str]) -> pa.Table:
    """As NAMES, in an order that does not depend on the file's."""
    from ner_features.corpus.tables import read_rows

    by_folded = {fold(word): name for name in types for word in TYPE_SYNONYMS.get(name, "").split()}
    by_folded |= {NONE: NONE} | {fold(name): name for name in types}
    fold_once = cache(fold)
    rows = []
    for position, row in read_rows(path, COLUMNS, required=("name", "type")):
        name, written_type = " ".join((row["name"] or "").split()), row["type"] or ""
        if not (kind := by_folded.get(fold_once(written_type))):
            raise UserError(f"{path}, {position}: unknown type {written_type!r}. The model has {', '.join(types)}.")
        for text in (name, *_aliases(row.get("aliases"))):
            if not _HAS_WORD.search(text) or len(text) > MOST_CHARACTERS or text.count(" ") >= MOST_WORDS:
                raise UserError(f"{path}, {position}: a name needs 1 to {MOST_WORDS} words, not {text[:80]!r}.")
            rows.append((text, kind, None if kind == NONE else name, row.get("id")))
    if not rows:
        raise UserError(f"{path}: there are no names in it.")
    table = pa.table([pa.array(column, pa.string()) for column in zip(*rows, strict=True)], schema=NAMES)
    return table.sort_by([(name, "ascending") for name in NAMES.names])


def _aliases(cell: str | None) -> list[str]:
    """Commas part aliases only where nothing else does, as a name may have one."""
    if not cell:
        return []
    parts = _ALIAS_SEPARATOR.split(cell) if _ALIAS_SEPARATOR.search(cell) else cell.split(",")
    return [part.strip() for part in parts if part.strip()]


def gazetteer_id(names: pa.Table) -> str:
    """It depends on the rows alone, whichever library wrote their file."""
    lines = pc.binary_join_element_wise(*names.columns, "\t", null_handling="replace")
    return short_digest("\n".join(lines.to_pylist()).encode())


def as_entries(names: pa.Table, types: list[str], writing: WritingRules) -> pa.Table:
    """As ENTRIES that have the last word."""
    if unknown := sorted(set(pc.unique(names["type"]).to_pylist()) - {*types, NONE}):
        raise UserError(f"the gazetteer has types that the model lacks: {', '.join(unknown)}.")
    names = pa.concat_tables([names, _without_legal_forms(names, writing.legal_forms.split())])
    shares, force = pa.repeat(1.0, len(names)), pa.repeat(OVERRIDES, len(names))
    return names.append_column("share", shares).append_column("force", force).cast(ENTRIES)


def _without_legal_forms(names: pa.Table, forms: list[str]) -> pa.Table:
    """An alias for each name that ends in one of these, with its dots or without, unless that alias is listed."""
    if not forms:
        return names.slice(0, 0)
    ending = f"[ ,]+(?:{'|'.join(re.escape(form).replace('.', '.?') for form in forms)})$"
    firms = names.filter(pc.match_substring_regex(names["text"], ending)).filter(pc.field("type") != NONE)
    bare = pc.replace_substring_regex(firms["text"], ending, "")
    return firms.set_column(0, NAMES.field("text"), bare).filter(
        pc.invert(pc.is_in(bare, names["text"].combine_chunks()))
    )
