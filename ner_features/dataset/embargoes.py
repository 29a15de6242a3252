"""Records that wait for their embargo to end. The data set keeps them, since their files may be gone by then."""

from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset.folder import Folder
from ner_features.dataset.tables import DELIVERED, EMBARGO_FOLDER, EMBARGOED, concat, conform
from ner_features.schemas import Status


def waiting(records: pa.Table, articles: pa.Table) -> pa.Table:
    """As EMBARGOED, those of the DELIVERED records whose embargo has a set end."""
    waits = pc.and_(pc.equal(records["status"], Status.EMBARGOED), records["release"].is_valid())
    if not pc.any(waits).as_py():
        return EMBARGOED.empty_table()
    release = records["release"].cast(pa.int64()).cast(pa.string())
    return conform(EMBARGOED, records, key=pc.binary_join_element_wise(articles["revision"], release, "@")).filter(
        waits
    )


def due(folder: Folder) -> pa.Table:
    """The `key`, `input_file` and `position` of the records whose time has come."""
    rows = folder.read_all(EMBARGO_FOLDER, ["key", "input_file", "position", "release"])
    return rows.filter(pc.less_equal(rows["release"], datetime.now(UTC)))


def released(folder: Folder, keys: list[str]) -> pa.Table:
    """These records as DELIVERED and published, in the order in which they came."""
    wanted = pa.array(keys, pa.string())
    groups = (group for name in folder.parquet_files(EMBARGO_FOLDER) for group in folder.row_groups(name))
    rows = concat(EMBARGOED, [group.filter(pc.is_in(group["key"], wanted)) for group in groups]).sort_by("file_time")
    return conform(DELIVERED, rows, status=pa.repeat(Status.PUBLISHED.value, len(rows)))
