"""The user's gazetteer, as the data set keeps it, and the entities that it lists."""

import io

import duckdb
import pyarrow.parquet as pq

from ner_features.dataset import Dataset
from ner_features.dataset.model_store import stored_model
from ner_features.errors import UserError


def load_gazetteer(dataset: Dataset, connection: duckdb.DuckDBPyConnection) -> None:
    """Make the table gazetteer(text, type, name, id), with a row for each name and alias. It may be empty."""
    connection.execute("CREATE OR REPLACE TABLE gazetteer (text VARCHAR, type VARCHAR, name VARCHAR, id VARCHAR)")
    if gazetteer_id := dataset.manifest.setup.gazetteer_id:
        stored = stored_model(dataset.folder, f"gazetteer-{gazetteer_id}")["gazetteer.parquet"]
        connection.from_arrow(pq.ParquetFile(io.BytesIO(stored)).read()).insert_into("gazetteer")


def load_listed(dataset: Dataset, connection: duckdb.DuckDBPyConnection) -> None:
    """Make the table listed(entity_id). A gazetteer need have no ids, but its names are those that its mentions get."""
    if not dataset.manifest.setup.gazetteer_id:
        location = dataset.folder.location
        raise UserError(
            f"{location}: --listed needs a gazetteer, and this data set has none. "
            f"To add one, run: ner-features tag -o {location} --gazetteer FILE --retag"
        )
    load_gazetteer(dataset, connection)
    connection.execute("""
        CREATE TABLE listed AS
        SELECT entity_id FROM entity_links SEMI JOIN gazetteer USING (name, type)
        UNION SELECT entity_id FROM entities WHERE gazetteer_id IN (SELECT id FROM gazetteer)
    """)
