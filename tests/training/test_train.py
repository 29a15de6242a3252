import hashlib
import json
import random
import tarfile
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import ner_features
from ner_features.cli import main
from ner_features.errors import UserError
from ner_features.resources import shipped
from ner_features.text.rules import installed_rules
from ner_features.training.annotations import AnnotatedText, was_trained_on
from ner_features.training.gold import read_gold
from ner_features.training.recipe import RecipeFile, load_recipe
from ner_features.training.sources import checksum, locate
from ner_features.training.standoff import without_text

SMALL = (
    "entity_network: {embedding: 32, hidden: 32}\ngrammar_network: {embedding: 32, hidden: 32}\nforest: {folds: 2}\n"
)
PATTERNS = [
    "Το πλοίο {SHIP} έδεσε νωρίς στο λιμάνι .",
    "Ο καπετάνιος {CREW} είδε το πλοίο {SHIP} .",
    "Χθες ο καπετάνιος {CREW} έφυγε .",
    "Η θάλασσα ήταν ήρεμη όλη τη νύχτα .",
]


def invented(count, seed):
    """Span records whose names are never the same twice, so that only their context tells their type."""
    chance, records = random.Random(seed), []
    for _ in range(count):
        text, spans = "", []
        for word in chance.choice(PATTERNS).split():
            if word[0] == "{":
                name = " ".join(
                    "".join(chance.choices("βγδλαεηω", k=6)).capitalize() for _ in range(chance.randint(1, 2))
                )
                spans.append([len(text), len(text) + len(name), word[1:-1]])
            text += (name if word[0] == "{" else word) + " "
        records.append(json.dumps({"text": text, "label": spans}))
    return "\n".join(records)


def run(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A model trained wholly on its owner's data: no treebank, vectors or word lists."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "train.jsonl").write_text(invented(300, 0))
    (folder / "test.jsonl").write_text(invented(80, 1))
    (folder / "recipe.yaml").write_text(f"entities: [train.jsonl]\ndev: test.jsonl\nlicence: ours alone\n{SMALL}")
    run("train", folder / "recipe.yaml", "-o", folder / "model")
    return folder


def test_a_model_from_ones_own_data_finds_unseen_names(project):
    scores = json.loads(run("evaluate", project / "test.jsonl", "--model", project / "model", "--json").stdout)
    assert scores["f1"] > 0.95
    assert set(scores["types"]) == {"SHIP", "CREW"}
    card = (project / "model/README.md").read_text()
    assert "ours alone" in card
    assert "NC" not in card


def test_training_is_repeatable(project, tmp_path):
    run("train", project / "recipe.yaml", "-o", tmp_path)
    assert ner_features.load(tmp_path).model_id == ner_features.load(project / "model").model_id


def test_the_model_is_stored_in_todays_format_with_its_rules(project):
    manifest = json.loads((project / "model/manifest.json").read_bytes())
    assert manifest["format_version"] == 2
    assert manifest["settings"]["language"] == installed_rules("el").model_dump(mode="json")


def test_the_model_knows_its_training_sentences(project):
    texts = [json.loads(line)["text"] for seed in (0, 1) for line in invented(20, seed).splitlines() if "SHIP" in line]
    seen = was_trained_on(
        ner_features.load(project / "model").model, [AnnotatedText(text, ()) for text in (texts[0], texts[-1])]
    )
    assert seen.tolist() == [True, False]


def test_a_treebank_and_vectors_are_used(project, tmp_path):
    rows = ["1 Τα ο DET _ Case=Nom|Number=Plur", "2 πλοία πλοίο NOUN _ Case=Nom|Number=Plur", "3 έδεσαν δένω VERB _ _"]
    (tmp_path / "tree.conllu").write_text(
        ("".join(f"{row} 0 dep _ _\n" for row in rows).replace(" ", "\t") + "\n") * 5, "utf-8"
    )
    vectors = np.random.default_rng(0).random((4, 3))
    lines = (
        f"{word} {' '.join(map(str, row))}\n"
        for word, row in zip(["το", "πλοίο", "καπετάνιος", "ο"], vectors, strict=True)
    )
    (tmp_path / "words.vec").write_text("4 3\n" + "".join(lines), "utf-8")
    (tmp_path / "recipe.yaml").write_text(
        f"extends: {project}/recipe.yaml\ntreebank: [tree.conllu]\nvectors: words.vec\n"
    )
    run("train", tmp_path / "recipe.yaml", "-o", tmp_path / "model", "--data", project)
    scores = json.loads(run("evaluate", tmp_path / "tree.conllu", "--model", tmp_path / "model", "--json").stdout)
    assert scores["grammar"] == {"tokens": 15, "upos": 1, "features": 1, "lemma": 1}


def test_types_that_a_file_does_not_label_are_not_learned_as_no_entity(project, tmp_path):
    rows = [json.loads(line) for line in invented(900, 2).splitlines()]
    crew_only = (row | {"label": [span for span in row["label"] if span[2] == "CREW"]} for row in rows)
    (tmp_path / "crew.jsonl").write_text("\n".join(map(json.dumps, crew_only)))

    def ship_recall(entry):
        (tmp_path / "recipe.yaml").write_text(f"extends: {project}/recipe.yaml\nentities: [{entry}]\n")
        run("train", tmp_path / "recipe.yaml", "-o", tmp_path / "model")
        return ner_features.load(tmp_path / "model").model.about["scores"]["dev"]["types"]["SHIP"]["recall"]

    assert ship_recall("{path: crew.jsonl, types: [CREW]}") > 0.95
    assert ship_recall("crew.jsonl") < 0.5


def test_labels_without_text_name_lists_and_unlabelled_text(project, tmp_path):
    documents = [
        replace(each, url=f"https://example.org/{n}") for n, each in enumerate(read_gold(project / "train.jsonl"))
    ]
    labels = (without_text(each, f"Τίτλος\n{each.text}") for each in documents)
    (tmp_path / "own.standoff.jsonl").write_text("\n".join(map(json.dumps, labels)))
    articles = ({"url": each.url, "title": "Τίτλος", "text": each.text} for each in documents[2:])
    (tmp_path / "articles.jsonl").write_text("\n".join(map(json.dumps, articles)))
    held_out = [json.loads(line)["text"] for line in (project / "test.jsonl").read_text().splitlines()]
    new = [json.loads(line)["text"] for line in invented(40, 3).splitlines() if "SHIP" in line]
    (tmp_path / "raw.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in held_out + new))
    (tmp_path / "ships.csv").write_text("name,type\nΑργώ,SHIP\n", "utf-8")
    (tmp_path / "recipe.yaml").write_text(
        "entities: [{path: own.standoff.jsonl, model_labelled: true}]\ntexts: [articles.jsonl]\n"
        f"unlabelled: [raw.jsonl]\nname_lists: [ships.csv]\ndev: {project}/test.jsonl\n{SMALL}"
    )
    result = run("train", tmp_path / "recipe.yaml", "-o", tmp_path / "model")
    assert "2 of 300 passages are not in the recipe's `texts`" in result.stderr
    model = ner_features.load(tmp_path / "model").model
    assert model.about["data"][0]["unmatched"] == ["https://example.org/0", "https://example.org/1"]
    assert model.about["scores"]["dev"]["f1"] > 0.95
    assert len(new) / 2 < model.about["self_labelled_sentences"] <= len(new)
    assert model.lexicon.analyse_strings(["Αργώ"]).roots.hashes[0] in model.features.tables.listed_roots
    assert "(model-labelled; 2 passages were not found)" in (tmp_path / "model/README.md").read_text()


def test_cross_validation_scores_every_document_once(project):
    (project / "folds.yaml").write_text(SMALL)
    gold = project / "test.jsonl"
    scores = json.loads(run("evaluate", gold, "--folds", 2, "--recipe", project / "folds.yaml", "--json").stdout)
    assert len(scores["folds"]) == 2
    assert scores["support"] == sum(len(json.loads(line)["label"]) for line in gold.read_text().splitlines())
    assert scores["f1"] > 0.8


def test_evaluate_shows_confusions_and_errors_in_context(tmp_path):
    (tmp_path / "gold").write_text("Ζει O\nστην O\nΑθήνα B-ORG\nκαι O\nστη O\nΓαλλία B-LOC\n", "utf-8")
    scores = json.loads(run("evaluate", tmp_path / "gold", "--rename", "GPE=LOC", "--json").stdout)
    assert (scores["precision"], scores["recall"]) == (0.5, 0.5)
    assert scores["errors"] == [
        {"surface": "Αθήνα", "gold": "ORG", "found": "LOC", "count": 1, "context": "Ζει στην [Αθήνα] και στη Γαλλία"}
    ]
    assert "Ζει στην [Αθήνα]" in run("evaluate", tmp_path / "gold").stdout


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("entitys: [a]\nseed: x", "entitys: unknown key"),
        ("seed: 1", "names no annotated file"),
        ("entities: [absent.iob2]", "absent.iob2: no such file"),
        (f"entities: [{{path: plain, sha256: '{'0' * 64}'}}]", "the recipe expects 000"),
        ("entities: [{path: named, types: [B]}]", "named: labels A too"),
        ("entities: [{path: named, types: [A, C]}]", "no file has a C"),
        ("entities: [named]\nunlabelled: [absent]", "absent: no such file or folder"),
        ("entities: [plain]", "needs labelled entities"),
    ],
)
def test_a_bad_recipe(tmp_path, recipe, message):
    (tmp_path / "plain").write_text("a O\n")
    (tmp_path / "named").write_text("a B-A\n")
    (tmp_path / "recipe.yaml").write_text(recipe)
    assert message in run("train", tmp_path / "recipe.yaml", "-o", tmp_path / "model", code=2).stderr


def test_another_folders_files_are_not_overwritten(project, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "would be lost" in run("train", project / "recipe.yaml", "-o", tmp_path, code=2).stderr
    assert (tmp_path / "README.md").read_text() == "mine"


def test_a_download_is_found_in_its_archive_by_checksum(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with tarfile.open(tmp_path / "data.tar.gz", "w:gz") as archive:
        for name in ("one", "two"):
            (tmp_path / name).write_text(name)
            archive.add(tmp_path / name, f"data/{name}")
        archive.add(tmp_path / "one", "../../../../../escaped")
    source = RecipeFile(
        path="absent", url=(tmp_path / "data.tar.gz").as_uri(), sha256=hashlib.sha256(b"two").hexdigest()
    )
    assert locate(source, []).read_text() == "two"
    assert not list(tmp_path.rglob("escaped"))
    with pytest.raises(UserError, match="has no file with sha256"):
        locate(source.model_copy(update={"sha256": "0" * 64}), [])


def test_the_bundled_model_was_built_from_its_recipe():
    recipe, about = load_recipe(shipped("models/el/recipe.yaml")), ner_features.load("el").model.about
    folder, sources = shipped("models/el"), [*recipe.entities, *recipe.treebank, recipe.vectors, *recipe.name_lists]
    checksums = [source.sha256 if source.url else checksum(folder / source.path) for source in sources]
    assert checksums == [each["sha256"] for each in about["data"] if "sha256" in each]
    assert not any(each.get("unmatched") for each in about["data"])
    assert all(source.downloads for source in recipe.texts)
    assert ner_features.load("el").model.language.rules == installed_rules("el")
    assert sum(path.stat().st_size for path in folder.rglob("*")) < 30e6
