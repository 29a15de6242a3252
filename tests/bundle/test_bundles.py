"""A stored model is complete: its results depend on its files alone, and its id on all that they depend on."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from ner_features import resources
from ner_features.errors import UserError
from ner_features.model.forest_input import COMPARISONS
from ner_features.model.stored import pack_model
from ner_features.tagger import Tagger, load
from ner_features.text.language import installed_language
from ner_features.text.rules import installed_rules
from ner_features.topics import TopicModel

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests/released/0.1.0"
ARTICLES = [json.loads(line) for line in (ROOT / "examples/articles/2025-03.jsonl").read_text("utf-8").splitlines()]
TEXTS, DATES = [article["text"] for article in ARTICLES], [article["date"] for article in ARTICLES]


def stored_files(kind, version):
    if kind is Tagger:
        tagger = load(RELEASED / "tagger")
        return tagger.pack() if version == 1 else pack_model(tagger.model)
    topics = TopicModel.load(RELEASED / "topics")
    return (topics if version == 1 else replace(topics)).pack()


def results(model):
    if isinstance(model, Tagger):
        return model.tag(TEXTS, DATES).to_pylist()
    return model.probabilities(TEXTS).tolist(), model.key_terms(TEXTS)


def edited(files, path, value):
    """With another value at a path like "settings/thresholds/beam" of the manifest."""
    manifest = section = json.loads(files["manifest.json"])
    *parents, key = path.split("/")
    for parent in parents:
        section = section[parent]
    section[key] = value
    return files | {"manifest.json": json.dumps(manifest).encode()}


@pytest.fixture
def change_installed_greek(tmp_path, monkeypatch):
    def forget():
        resources.language_data.cache_clear()
        installed_language.cache_clear()

    def change():
        languages = shutil.copytree(resources.LANGUAGES, tmp_path / "languages")
        inflection = languages / "el/inflection.yaml"
        inflection.write_text(inflection.read_text("utf-8").replace("oblique: [ου, ους]", "oblique: [ους]"), "utf-8")
        for subject in ("writing", "dates", "calendar", "topics"):
            (languages / f"el/{subject}.yaml").unlink()
        monkeypatch.setattr(resources, "LANGUAGES", languages)
        monkeypatch.setattr("ner_features.topics.rules.LANGUAGES", languages)
        forget()

    yield change
    forget()


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("kind", [Tagger, TopicModel])
def test_the_installed_languages_change_nothing(kind, version, change_installed_greek):
    files = stored_files(kind, version)
    before = kind.unpack(files)
    expected = before.model_id, results(before)
    change_installed_greek()
    assert installed_rules("el").inflection.declensions["ο"].oblique == ("ους",)
    after = kind.unpack(files)
    assert (after.model_id, results(after)) == expected


@pytest.mark.parametrize(
    ("kind", "path", "value"),
    [
        (Tagger, "language/inflection/declensions/ο/oblique", ["ους"]),
        (Tagger, "language/writing/abbreviations", ""),
        (Tagger, "language/dates/days/χθες", -2),
        (Tagger, "language/calendar/weekdays", {}),
        (Tagger, "thresholds/surely_outside", 0),
        (Tagger, "types/PERSON", "name"),
        (Tagger, "linear_templates", ["word@0"]),
        (TopicModel, "language/drop_accents", False),
        (TopicModel, "language/stop_words", "και"),
    ],
)
def test_a_change_in_the_bundle_changes_its_results_and_its_id(kind, path, value):
    files = stored_files(kind, 2)
    before, after = kind.unpack(files), kind.unpack(edited(files, f"settings/{path}", value))
    assert after.model_id != before.model_id
    assert results(after) != results(before)


@pytest.mark.parametrize("kind", [Tagger, TopicModel])
def test_a_converted_model_can_be_stored_in_todays_format(kind):
    files = stored_files(kind, 2)
    assert json.loads(files["manifest.json"])["format_version"] == 2
    model = kind.unpack(files)
    assert results(model) == results(kind.unpack(stored_files(kind, 1)))
    assert kind.unpack(edited(files, "about/licence", "another")).model_id == model.model_id


def test_a_forest_keeps_its_features_when_the_release_gains_one(monkeypatch):
    expected = results(load(RELEASED / "tagger"))
    monkeypatch.setitem(COMPARISONS, "new", lambda columns: columns["context"])
    for module in ("forest_input", "stored"):
        features = sys.modules[f"ner_features.model.{module}"].FEATURES
        monkeypatch.setattr(f"ner_features.model.{module}.FEATURES", ("new", *features))
    assert results(load(RELEASED / "tagger")) == expected


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("kind", [Tagger, TopicModel])
def test_a_damaged_file_is_named(kind, version):
    files = stored_files(kind, version)
    for name, content in files.items():
        without = {other: files[other] for other in files if other != name}
        for damaged in (without, without | {name: content[:-9]}, without | {name: b"[]"}):
            with pytest.raises(UserError, match=rf"^there: .*{name} is missing or damaged"):
                kind.unpack(damaged, "there")


def test_a_damaged_gazetteer_is_named():
    files = load(RELEASED / "tagger", ROOT / "examples/names.csv").pack()
    content = files["gazetteer.parquet"]
    for damaged in (content[:-9], b"", content[:60] + b"!" + content[61:]):
        with pytest.raises(UserError, match=r"^there: gazetteer.parquet is damaged"):
            Tagger.unpack(files | {"gazetteer.parquet": damaged}, "there")


@pytest.mark.parametrize(
    ("kind", "path", "value", "message"),
    [
        (Tagger, "format_version", 99, "format 99.*Upgrade"),
        (Tagger, "format", "ner-features topic model", "not a tagger model"),
        (Tagger, "checksums", [], "manifest.json is damaged"),
        (Tagger, "settings/types", {"PERSON": "person"}, "manifest.json is damaged.*number of types"),
        (Tagger, "settings/forest_features", ["pos"], "manifest.json is damaged.*more features"),
        (Tagger, "settings/forest_features", ["mood"], "no feature mood"),
        (Tagger, "settings/linear_templates", ["word@3"], "no feature word@3"),
        (Tagger, "settings/language/writing/letters", 5, "manifest.json is damaged.*letters"),
        (TopicModel, "format_version", 99, "format 99.*Upgrade"),
        (TopicModel, "format", "other", "not a topic model"),
        (TopicModel, "settings/scorer", "os.system", "manifest.json is damaged"),
    ],
)
def test_a_wrong_manifest_is_refused(kind, path, value, message):
    with pytest.raises(UserError, match=message):
        kind.unpack(edited(stored_files(kind, 2), path, value))


def test_a_folder_is_named_when_its_model_is_damaged(tmp_path):
    folder = shutil.copytree(RELEASED / "tagger", tmp_path / "model")
    (folder / "names.parquet").write_bytes(b"")
    with pytest.raises(UserError, match=f"{folder}: names.parquet is missing or damaged"):
        load(folder)


def test_reading_a_bundle_needs_no_compiler():
    subprocess.run(
        [sys.executable, "-c", "import sys, ner_features.bundle; assert 'numba' not in sys.modules"], check=True
    )
