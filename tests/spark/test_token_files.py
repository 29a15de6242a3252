"""Each token's own columns meet those from Spark, however the two are cut."""

import numpy as np
import pyarrow as pa
import pytest

from ner_features.dataset.folder import Folder
from ner_features.dataset.staging import Staging
from ner_features.model.forest_input import NEIGHBOURS
from ner_features.spark.files import stage_rows
from ner_features.spark.token_files import TokenWriter, neighbour_at, pack_shown


def random_tokens(random, count):
    names = pa.array([f"name {number}" for number in range(200)])
    coded = {
        column: pa.DictionaryArray.from_arrays(random.integers(200, size=count, dtype=np.int16), names)
        for column in ("pos", "morphology", "first_label")
    }
    return pa.table(coded | {"first_score": random.random(count, np.float32)})


def context_of(tokens, batch):
    """As Spark gives it for one sentence."""
    shown = pack_shown(tokens).tolist()
    neighbours = {neighbour_at(-1): [None, *shown[:-1]], neighbour_at(1): [*shown[1:], None]}
    return pa.table({"batch": [batch] * len(tokens)} | neighbours)


@pytest.mark.parametrize("rows_at_once", [1, 7, 1000])
def test_several_batches_in_a_partition(tmp_path, rows_at_once):
    random, staging = np.random.default_rng(0), Staging.begin(Folder(tmp_path), "run")
    batches = [random_tokens(random, count) for count in (30, 2, 45, 13)]
    own_files = [stage_rows(staging, pa.Table.from_batches(own.to_batches(11))).name for own in batches]
    schema = pa.schema({name: batches[0][column].type for name, (column, _) in NEIGHBOURS.items()})
    context = pa.concat_tables(context_of(batches[batch], batch) for batch in (0, 1, 3)).combine_chunks()

    writer = TokenWriter(staging, own_files, NEIGHBOURS, schema)
    written = list(writer.write_partition(iter(context.to_batches(rows_at_once))))

    assert [(file.batches, file.rows) for file in written] == [([0], 30), ([1], 2), ([3], 13)]
    for file in written:
        table = staging.folder.read_table(staging.file(file.name, "tokens"))
        for name, (column, offset) in NEIGHBOURS.items():
            own = batches[file.batches[0]][column].to_pylist()
            assert table[name].to_pylist() == ([None, *own[:-1]] if offset < 0 else [*own[1:], None])
