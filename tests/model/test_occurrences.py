import numpy as np
import pytest

import ner_features
from ner_features.model.candidates import Candidates
from ner_features.model.forest_input import ARTICLE_COLUMNS
from ner_features.model.occurrences import ALONE, article_columns
from ner_features.text.tokens import WordCache

B_PLACE, B_TEAM, I_TEAM = 1, 3, 4


def test_what_the_rest_of_the_article_says():
    model = ner_features.load().model
    fields = ["", "Ρεάλ Μαδρίτης ( ΡΜ ) Μαδρίτη , Ρεάλ Μαδρίτης . Μαδρίτη", "", "Μαδρίτη"]
    tokens = WordCache(model.lexicon, model.features.numbers).read(model.lexicon.tokenise(fields))
    rows = {
        0: (B_TEAM, B_PLACE, 0.9),
        1: (I_TEAM, B_PLACE, 0.8),
        3: (B_PLACE, B_TEAM, 0.6),
        5: (B_PLACE, B_TEAM, 0.7),
        7: (B_TEAM, B_PLACE, 0.6),
        8: (I_TEAM, B_PLACE, 0.5),
        10: (B_PLACE, B_TEAM, 1.0),
        11: (B_PLACE, B_TEAM, 1.0),
    }
    labels = np.array([[first, second, 0] for first, second, _ in rows.values()], np.int32)
    scores = np.array([[sure, 1 - sure, 0] for *_, sure in rows.values()], np.float32)
    found = article_columns(tokens, Candidates(np.array(list(rows)), labels, scores), model.language)
    columns = {name: values.tolist() for name, values in zip(ARTICLE_COLUMNS, found, strict=True)}
    assert columns["echo_count"] == [1, 3, 0, 3, 1, 3, 3, 0]
    assert columns["name_count"] == [1, 1, 0, 1, 1, 1, 1, 0]
    assert columns["name_first"] == pytest.approx([0.6, 0.5, ALONE, 1, 0.9, 0.8, 0.7, ALONE])
    assert columns["partner_first"] == pytest.approx([0.4, 0.4, 0.1, 0.4, 0.3, 0.3, 0, 0])
