import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_features.text.hashing import ABSENT, Index, combine
from ner_features.text.language import installed_language
from ner_features.text.roots import find_roots
from ner_features.text.spelling import spell_strings


def spelled(*words):
    return spell_strings(words, installed_language("el").alphabet)


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        (unicodedata.normalize("NFD", "Μαΐου"), "Μαΐου"),
        ("\u1f08θ\u1fc6ναι", "Αθήναι"),
        ("Aθήνα", "Αθήνα"),
        ("Βo\u0301λoς", "Βόλος"),
        ("\u00b5ετά", "μετά"),
        ("\u2206ήμος", "Δήμος"),
        ("Θεσσα\u00adλονίκη", "Θεσσαλονίκη"),
        ("\u039cicrosoft", "Microsoft"),
        ("Cafe\u0301", "Café"),
        ("ΑΠΕ-Reuters", "ΑΠΕ-Reuters"),
    ],
)
def test_normal_spelling(typed, normal):
    assert spelled(typed).spellings() == [normal]


@pytest.mark.parametrize(
    "words",
    [
        ("Τσίπρας", "ΤΣΙΠΡΑΣ", "τσιπρασ"),
        ("Η.Π.Α.", "ΗΠΑ", "Η.Π.Α", "HΠA"),
        ("Nato", "NATO", "ΝΑΤΟ"),
        ("Μαΐου", "ΜΑΪΟΥ"),
    ],
)
def test_one_folded_form(words):
    assert len(set(spelled(*words).folded_forms())) == 1


@pytest.mark.parametrize(
    "forms",
    ["Βόλος Βόλου Βόλο", "Παρίσι Παρισιού", "Ένωση Ένωσης Ενώσεως", "Κίνημα Κινήματος", "Σέρρες Σερρών", "Χίος Χίου"],
)
def test_case_forms_share_a_root_and_a_declension(forms):
    roots = find_roots(spelled(*forms.split()), *np.zeros((2, 3), bool), installed_language("el").endings)
    assert len(set(roots.hashes)) == 1
    assert np.bitwise_and.reduce(roots.declensions)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(-(2**63), 2**63 - 1) | st.integers(0, 5), max_size=30), max_size=4))
def test_index_numbers_like_a_dictionary(batches):
    index, plain = Index(), {}
    for keys in [*batches, (np.arange(3000) * 2**21).tolist()]:
        new = [keys.index(key) for key in dict.fromkeys(keys) if key not in plain] if len(keys) < 100 else None
        numbers, first = index.add(np.array(keys, np.int64))
        assert numbers.tolist() == [plain.setdefault(key, len(plain)) for key in keys]
        assert new in (None, first.tolist())
    assert index.find(np.array([*plain, 2**21 + 7])).tolist() == [*plain.values(), plain.get(2**21 + 7, ABSENT)]


def test_pairs_of_a_number_and_a_one_letter_word_do_not_collide():
    letters = spelled(*map(chr, range(33, 65))).hashes
    pairs = combine(np.arange(100).repeat(len(letters)), np.tile(letters, 100))
    assert len(set(pairs)) == len(pairs)
