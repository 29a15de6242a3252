"""Records whose fields are inside other objects, and objects that hold many records."""

from typing import Any

from ner_features.corpus.tables.columns import Cells, Columns

# Where a feed, which may have a description of its own, keeps its articles.
LIST_NAMES = frozenset(["articles", "items", "entries", "posts", "stories", "results", "records", "data"])


def flattened(value: dict[str, Any], prefix: str = "", levels: int = 3) -> dict[str, Any]:
    """The members of `value`, and those of the objects inside it under dotted names."""
    flat = {prefix + key: member for key, member in value.items()}
    for key, member in value.items():
        if isinstance(member, dict) and levels:
            flat |= flattened(member, f"{prefix}{key}.", levels - 1)
    return flat


def nested_cells(value: dict[str, Any], columns: Columns) -> Cells:
    """`value` flattened, without the objects that only hold its text."""
    flat = flattened(value)
    found = columns.match(tuple(flat))
    # `article` may be the text, or the object that holds it.
    while isinstance(flat.get(found.get("text", "")), dict) and "rendered" not in flat[found["text"]]:
        del flat[found["text"]]
        found = columns.match(tuple(flat))
    # Nor is the object that holds the text another field, though Elasticsearch calls it `_source`.
    if (holder := found.get("text", found.get("summary", "")).rpartition(".")[0]) in found.values():
        del flat[holder]
    return flat


def listed_records(value: dict[str, Any], cells: Cells, columns: Columns) -> list[Any] | None:
    """The records that `value` holds, if it is not itself one. `cells` is `value` read as one."""
    if rows := frame_rows(value, columns):
        return rows
    own = columns.match(tuple(cells))
    if not columns.lacking(own):
        return None
    for name, members in cells.items():
        if is_list_of_objects(members):
            inner = columns.match(tuple(nested_cells(members[0], columns)))
            # A list under another name, such as `comments` or `related`, must have more to it than its holder.
            is_fuller = "summary" not in own and (
                not columns.lacking(inner) or "title" not in own or "summary" in inner
            )
            if columns.are_content(inner) and (name in LIST_NAMES or is_fuller):
                return members
    return None


def is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def frame_rows(value: dict[str, Any], columns: Columns) -> list[Any] | None:
    """A data frame as pandas writes it: by column (its default), by row, or with the names apart."""
    names, data = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    members = list(value.values())
    if not members or not all(isinstance(member, dict | list) for member in members):
        return None
    if not columns.are_content(columns.match(tuple(value))):
        are_rows = all(isinstance(one, dict) and columns.are_content(columns.match(tuple(one))) for one in members)
        return members if are_rows and len(members) > 1 else None
    if all(isinstance(one, dict) and one.keys() == members[0].keys() for one in members):
        keys = list(members[0])
        # One column of rows has their numbers for keys, which an object that wraps a record has not.
        if "rendered" not in keys and (len(members) > 1 or all(map(str.isdecimal, keys))):
            return [{name: column[key] for name, column in value.items()} for key in keys]
    elif len(members) > 1 and all(isinstance(one, list) and len(one) == len(members[0]) > 1 for one in members):
        return [dict(zip(value, row, strict=True)) for row in zip(*members, strict=True)]
    return None
