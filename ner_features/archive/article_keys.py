"""From mentions to a row for each article and key."""

import numpy as np
import pyarrow as pa

from ner_features.text.hashing import Index, combine


def keys_by_article(found: pa.Table, short_forms: pa.Table) -> pa.Table:
    """From the tagger's FOUND and SHORT_FORMS. A short form's row has no mentions, and says what it `stands_for`."""
    found = found.filter(found["entity_key"].is_valid()) if found["entity_key"].null_count else found
    keys, types = (_numbered(found[column]) for column in ("entity_key", "type"))
    groups, firsts = Index().add(combine(found["row"].to_numpy(), combine(keys, types)))
    confidence, listed = np.zeros(len(firsts), np.float32), firsts.copy()
    np.maximum.at(confidence, groups, found["confidence"].to_numpy())
    with_id = np.flatnonzero(found["gazetteer_id"].is_valid())[::-1]
    listed[groups[with_id]] = with_id
    rows = found.select(["row", "entity_key", "type", "name"]).take(firsts)
    rows = rows.append_column("gazetteer_id", found["gazetteer_id"].take(listed))
    rows = rows.append_column("mentions", pa.array(np.bincount(groups, minlength=len(firsts))))
    rows = rows.append_column("confidence", pa.array(np.rint(100 * confidence).astype(np.int16)))
    short_forms = short_forms.rename_columns({"entity_key": "stands_for", "short_key": "entity_key"})
    short_forms = short_forms.append_column("mentions", pa.array(np.zeros(len(short_forms), np.int64)))
    return pa.concat_tables([rows, short_forms], promote_options="default")


def _numbered(values: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(values.combine_chunks().dictionary_encode().indices.to_numpy())
