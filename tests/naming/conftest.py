from tests.tagger.conftest import tagger  # noqa: F401
