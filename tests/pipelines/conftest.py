import sys

import pytest

from ner_features.dataset.folder import Folder
from ner_features.pipelines import annotating, models
from tests.pipelines import fakes
from tests.pipelines.archive import Archive


@pytest.fixture
def fake_tagger(monkeypatch):
    monkeypatch.setitem(sys.modules, "ner_features.tagger", fakes)
    monkeypatch.setattr(fakes.Tagger, "articles_tagged", 0)
    monkeypatch.setattr(annotating, "_unpacked", {})
    monkeypatch.setattr(models, "default_topics", lambda language: {})
    monkeypatch.setattr(models, "default_model", lambda: ("el", fakes.Tagger.language, fakes.load().pack()))
    monkeypatch.setattr(Folder, "sync", lambda self, name: None)  # no test cuts the power
    return fakes.Tagger


@pytest.fixture
def archive(tmp_path, fake_tagger):
    return Archive(tmp_path)
