import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest

from ner_features.errors import UserError
from ner_features.topics import TopicModel
from ner_features.topics.evaluation import evaluate
from ner_features.topics.examples import Examples
from ner_features.topics.learners import LEARNERS
from ner_features.topics.settings import Recipe
from ner_features.topics.training import train


@pytest.mark.parametrize("classifier", ["auto", *LEARNERS, {"kind": "svm", "kernel": "rbf"}], ids=str)
def test_every_classifier_learns_and_survives_saving(classifier, news, unseen_news, tmp_path):
    model = train(news, Recipe.model_validate({"classifier": classifier, "folds": 2}))
    model.save(tmp_path)
    loaded = TopicModel.load(tmp_path)
    assert loaded.model_id == model.model_id == TopicModel.unpack(loaded.pack()).model_id
    assert np.allclose(loaded.probabilities(unseen_news.texts), model.probabilities(unseen_news.texts))
    assert evaluate(loaded, unseen_news).confusion.accuracy > 2 / 3
    assert loaded.probabilities(["unknown"]).sum() == pytest.approx(1)


def test_label_articles(topic_model):
    articles = pa.table(
        {
            "title": ["ΓΚΟΛ ΚΑΙ ΝΙΚΗ", None, None, " ", None],
            "text": [None, "<p>Οι τράπεζες</p>", None, "\n", "<br> …"],
        }
    )
    topics, confidence = topic_model.label_articles(pa.concat_tables([articles[:1], articles[1:]]))
    assert (topics.type, confidence.type) == (pa.string(), pa.float32())
    assert topics.to_pylist() == ["αθλητικά", "οικονομία", None, None, None]
    assert [value and 0.5 < value <= 1 for value in confidence.to_pylist()] == [True, True, None, None, None]
    assert [len(column) for column in topic_model.label_articles(articles[:0])] == [0, 0]


def test_batches_do_not_change_the_answers(topic_model, news, monkeypatch):
    texts = ["", *news.texts, ""]
    whole = topic_model.probabilities(texts)
    monkeypatch.setattr("ner_features.topics.model.BATCH_BYTES", 300)
    assert np.array_equal(topic_model.probabilities(texts), whole, equal_nan=True)


def test_predicting_needs_no_scikit_learn(topic_model, tmp_path):
    topic_model.save(tmp_path)
    script = (
        "import sys; sys.modules['sklearn'] = None; from ner_features.topics import TopicModel;"
        "print(TopicModel.load(sys.argv[1]).probabilities(['θέατρο']).argmax())"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "2\n"


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_saving_spares_what_is_not_a_topic_model(topic_model, tmp_path, name):
    (tmp_path / name).write_text("{}")
    for destination in (tmp_path, tmp_path / name):
        with pytest.raises(UserError, match="is not a topic model"):
            topic_model.save(destination)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "{}"}


def test_saving_replaces_a_model_and_keeps_other_files(topic_model, news, tmp_path):
    train(news.take([0, 20])).save(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    topic_model.save(tmp_path)
    assert TopicModel.load(tmp_path).model_id == topic_model.model_id
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("language", "question", "expected"),
    [
        ("en", "What's the capital of New Zealand?", ["New Zealand", "capital"]),
        (
            "en",
            "Is the WHO in the U.S. Senate's 3.5 COVID-19 club?",
            ["WHO", "U.S", "Senate", "3.5", "COVID-19", "club"],
        ),
        ("en", "WHO IS THE KING?", ["KING"]),
        ("tr", "Ankara'da hangi müze var?", ["Ankara", "müze"]),
        ("el", "Πού είναι το μουσείο και το ΜΟΥΣΕΙΟ της πόλης;", ["μουσείο", "πόλης"]),
        ("vi", "Tại sao động mạch thận bị hẹp?", ["thận", "hẹp", "động mạch"]),
        ("vi", "Tại_sao động_mạch thận bị hẹp ?", ["thận", "hẹp", "động mạch"]),
        ("en", "", []),
    ],
)
def test_key_terms(language, question, expected):
    examples = Examples(["capital động mạch", "động_mạch capital"], ["a", "b"])
    model = train(examples, Recipe.model_validate({"preparation": {"language": language}}))
    assert model.key_terms([question]) == [expected]
