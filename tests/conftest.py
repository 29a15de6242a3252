import pytest

from tests.s3_server import s3_server  # noqa: F401


@pytest.fixture(scope="session")
def spark():
    """The one Spark session that tests share."""
    from pyspark.sql import SparkSession

    from ner_features.spark.session import start_context

    context = start_context("tests", "local[2]")
    session = SparkSession.builder.config("spark.sql.shuffle.partitions", 2).getOrCreate()
    yield session
    context.stop()


@pytest.fixture
def index_cache(tmp_path, monkeypatch):
    """Keeps a test's search indexes out of the user's cache."""
    monkeypatch.setattr("ner_features.retrieval.cache.user_cache", lambda: tmp_path / "cache" / "ner-features")
    return tmp_path / "cache"
