import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from ner_features.errors import UserError
from ner_features.topics.hashing import run_hashes
from ner_features.topics.preparation import prepare
from ner_features.topics.rules import installed_topic_rules
from ner_features.topics.settings import Features, Preparation
from ner_features.topics.vocabulary import Vocabulary

TRAINING = ["man was hurt and he was sad", "the man ran", "rain and more rain", "", "he ran and ran"]
NEW = ["the man was running and running", "unknown", "rain rain man"]
WORDS_ONLY = {"word_ngrams": (1, 1), "char_ngrams": None, "edge_words": 0, "idf": False, "unit_length": False}


def words(texts):
    return prepare(texts, Preparation(), installed_topic_rules("en"))


def learn(texts=TRAINING, classes=None, **options):
    return Vocabulary.learn(words(texts), np.array(classes or [0] * len(texts)), Features(**options))


def test_vectors_are_scikit_learns_but_for_the_order_of_columns():
    texts = TRAINING + NEW
    ours = learn(word_ngrams=(1, 3), char_ngrams=(2, 4), edge_words=0, char_weight=0.5).vectors(words(texts))
    by_word = TfidfVectorizer(ngram_range=(1, 3), sublinear_tf=True).fit(TRAINING).transform(texts)
    by_char = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True).fit(TRAINING).transform(texts)
    assert ours.shape[1] == by_word.shape[1] + by_char.shape[1]
    assert np.allclose((ours @ ours.T).toarray(), (by_word @ by_word.T + by_char @ by_char.T / 4).toarray(), atol=1e-6)


@pytest.mark.parametrize(
    ("weighting", "expected"),
    [("count", [1, 2]), ("binary", [1, 1]), ("normalised", [1 / 3, 2 / 3]), ("log", [1, 1 + np.log(2)])],
)
def test_weightings(weighting, expected):
    vectors = learn(weighting=weighting, **WORDS_ONLY).vectors(words(["rain rain man"]))
    assert sorted(vectors.data) == pytest.approx(expected)


def test_each_class_keeps_the_words_in_most_of_its_texts():
    vocabulary = learn(["a b b b b", "a c", "a d", "d e"], [0, 0, 1, 1], top_per_class=1, **WORDS_ONLY)
    assert vocabulary.vectors(words(list("abcde"))).sum(axis=1).tolist() == [1, 0, 0, 1, 0]


@pytest.mark.parametrize("limit", [{"min_documents": 3}, {"max_terms": 1}])
def test_rare_terms_go_first(limit):
    vocabulary = learn(**limit, **WORDS_ONLY)
    assert len(vocabulary.terms) == 1
    assert vocabulary.vectors(words(["and"])).nnz == 1


def test_edge_terms_tell_where_a_word_stands():
    texts = ["who is it", "it is who"]
    vectors = learn(texts, **WORDS_ONLY | {"edge_words": 1}).vectors(words(texts))
    assert (vectors @ vectors.T).toarray().tolist() == [[7, 3], [3, 7]]


def test_no_terms_left():
    with pytest.raises(UserError, match="no term is left"):
        learn(min_documents=99)


def test_hashes_are_those_that_saved_models_hold():
    found = words(["δύο λέξεις"])
    assert run_hashes(found.hashes(), found.starts, 2).tolist() == [6639198732479766877, 0]
