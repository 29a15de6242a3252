"""The user's gazetteer, as the data set keeps it, and the entities that it lists."""

import tempfile
from pathlib import Path

import duckdb

from ner_features.dataset import Dataset
from ner_features.dataset.model_store import stored_model
from ner_features.errors import UserError


def load_gazetteer(dataset: Dataset, connection: duckdb.DuckDBPyConnection) -> None:
    """Make the table gazetteer(text, type, name, id), with a row for each name and alias. It may be empty."""
    connection.execute("CREATE OR REPLACE TABLE gazetteer (text VARCHAR, type VARCHAR, name VARCHAR, id VARCHAR)")
    if gazetteer_id := dataset.manifest.setup.gazetteer_id:
        stored = stored_model(dataset.folder, f"gazetteer-{gazetteer_id}")["gazetteer.parquet"]
        with tempfile.TemporaryDirectory() as folder:  # handing DuckDB an Arrow table would import pandas
            (file := Path(folder) / "gazetteer.parquet").write_bytes(stored)
            connection.execute(
                "INSERT INTO gazetteer BY NAME FROM read_parquet(?, hive_partitioning = false)", [str(file)]
            )


def load_listed(dataset: Dataset, connection: duckdb.DuckDBPyConnection) -> None:
    """Make the table listed(entity_id)."""
    if not dataset.manifest.setup.gazetteer_id:
        location = dataset.folder.location
        raise UserError(
            f"{location}: --listed needs a gazetteer, and this data set has none. "
            f"To add one, run: ner-features tag -o {location} --gazetteer FILE --retag"
        )
    load_gazetteer(dataset, connection)
    connection.execute(f"CREATE TABLE listed AS {entities_of('true')}")


def entities_of(condition: str) -> str:
    """SQL for the `entity_id` of the entries that meet a condition. They need no ids: mentions get their names."""
    entries = f"(FROM gazetteer WHERE {condition})"
    return f"""
        SELECT entity_id FROM entity_links SEMI JOIN {entries} USING (name, type)
        UNION SELECT entity_id FROM entities WHERE gazetteer_id IN (SELECT id FROM {entries})
    """
