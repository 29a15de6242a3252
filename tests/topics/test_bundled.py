import json
import subprocess
import sys
import unicodedata

import numpy as np
import pyarrow as pa
import pytest

from ner_features import bundle
from ner_features.resources import PACKAGE
from ner_features.topics import TopicModel
from ner_features.topics.rules import installed_topic_rules

FOLDER = bundle.bundled_models(bundle.TOPICS)["el"]
STORIES = {
    "sport": "Η ομάδα του Βόλου κέρδισε με δύο γκολ στο δεύτερο ημίχρονο και ανέβηκε στη βαθμολογία.",
    "economy, business and finance": "Η τράπεζα ανακοίνωσε αυξημένα κέρδη, και η μετοχή της έκλεισε με άνοδο.",
    "crime, law and justice": "Τρεις άνδρες κρατούνται για τη ληστεία σε κοσμηματοπωλείο και θα απολογηθούν αύριο.",
    "weather": "Βροχές και καταιγίδες αναμένονται αύριο στα δυτικά, με πτώση της θερμοκρασίας.",
    "religion": "Ο μητροπολίτης χοροστάτησε στον εσπερινό, και πλήθος πιστών γέμισε τον ναό.",
}


@pytest.fixture(scope="module")
def model():
    return TopicModel.load("el")


def labels(model, titles, texts):
    articles = pa.table({"title": pa.array(titles, pa.string()), "text": pa.array(texts, pa.string())})
    return model.label_articles(articles)[0].to_pylist()


def test_it_is_small_and_has_the_documented_topics_and_the_rules_of_today(model):
    assert sum(file.stat().st_size for file in FOLDER.rglob("*") if file.is_file()) < 4_000_000
    page = (PACKAGE.parent / "docs" / "topics.md").read_text("utf-8")
    assert len(model.labels) == 17
    assert [label for label in model.labels if f"| {label} |" not in page] == []
    assert model.rules == installed_topic_rules("el")


def test_plain_stories_get_their_topics_from_a_title_or_a_text(model):
    stories, nothing = list(STORIES.values()), [None] * len(STORIES)
    assert labels(model, stories, nothing) == labels(model, nothing, stories) == list(STORIES)


@pytest.mark.parametrize(
    "typed",
    [
        str.upper,
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.translate(str.maketrans("άέήίόύώ", "αεηιουω")),
        lambda text: text.translate(str.maketrans("ΒΗΟΤον", "BHOTov")),
        lambda text: f"<style>{'p {} ' * 400}</style><p>{text}</p>",
    ],
)
def test_the_way_of_typing_changes_nothing(model, typed):
    texts = [*STORIES.values(), " ".join([*STORIES.values()] * 4)]
    np.testing.assert_allclose(model.probabilities(list(map(typed, texts))), model.probabilities(texts), atol=1e-5)


def test_only_the_opening_counts_and_its_first_words_most(model):
    sport, weather = STORIES["sport"] + " ", STORIES["weather"] + " "
    first, second = model.probabilities([sport + weather, weather + sport])[:, model.labels.index("sport")]
    assert first > 10 * second
    short, long = model.probabilities([sport * 15, sport * 15 + weather * 500])
    np.testing.assert_array_equal(short, long)


def test_an_article_that_is_empty_or_not_greek_has_no_topic(model):
    english = "The government in Αθήνα won the vote on the budget late on Tuesday."
    texts = [None, "", " … ", "2 - 1", english, "Сборная выиграла матч", "O Olympiakos kerdise ton agona"]
    assert labels(model, [None] * len(texts), texts) == [None] * len(texts)
    assert labels(model, ["Samsung Galaxy και iPhone: τα νέα smartphones"], [None]) == ["science and technology"]


def test_key_terms_put_rare_words_first(model):
    assert model.key_terms(["Σήμερα η κυβέρνηση μίλησε για τη λειψυδρία"])[0][0] == "λειψυδρία"


def test_a_users_folder_of_the_same_name_comes_first(topic_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    topic_model.save("el")
    assert TopicModel.load("el").labels == topic_model.labels


def test_labelling_imports_no_heavy_library(model):
    script = (
        "import json, sys; from ner_features.topics import TopicModel; "
        "TopicModel.load('el').probabilities(['νίκη']); print(json.dumps(list(sys.modules)))"
    )
    imported = json.loads(subprocess.check_output([sys.executable, "-c", script], cwd=PACKAGE.parent))
    assert not {"sklearn", "scipy.sparse"} & {*imported}
