import unicodedata

import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_features.text.language import installed_language
from ner_features.text.lettering import put_accent, to_small
from ner_features.text.strings import StringColumn, decoded

texts = st.lists(st.none() | st.text(st.characters(exclude_categories=["Cs"]), max_size=6), max_size=6)
seeded = settings(derandomize=True, deadline=None)


@seeded
@given(texts)
def test_code_points_are_pythons_and_give_the_strings_back(strings):
    plain, both_ways = [text or "" for text in strings], pa.array(strings + strings[::-1], pa.string())
    found = decoded(both_ways[: len(strings)], both_ways[len(strings) :])
    in_turn = [text for pair in zip(plain, plain[::-1], strict=True) for text in pair]
    assert found.chars.tolist() == list(map(ord, "".join(in_turn)))
    assert found.to_arrow().to_pylist() == in_turn


@seeded
@given(texts, texts)
def test_a_column_is_like_a_list(first, second):
    column, strings = StringColumn(), first + second
    column.append(pa.array(first, pa.string()))
    column.append(pa.array(strings, pa.string())[len(first) :])
    rows, present = np.arange(len(strings))[::-1], np.array([text is not None for text in strings[::-1]], np.bool_)
    assert column.take(rows, present).to_pylist() == strings[::-1]
    assert column.take(rows).to_pylist() == [column[row] for row in rows] == [text or "" for text in strings[::-1]]


def changed(change, word, *arguments):
    letters = decoded([word])
    change(letters.chars, *arguments, installed_language("el").lettering)
    return letters.to_arrow()[0].as_py()


@seeded
@given(st.text("ΣΣΑΆΪσςaÉЖ.'-3😀", max_size=6))
def test_small_letters_are_pythons(word):
    assert changed(to_small, word) == word.lower()


@seeded
@given(st.text("αάΈΟϊΐλς", max_size=6), st.integers(0, 4))
def test_one_vowel_gets_the_accent(word, place):
    letters = [unicodedata.normalize("NFD", letter).replace("\u0301", "") for letter in word]
    vowels = [index for index, letter in enumerate(letters) if letter not in "λς"]
    if 0 < place <= len(vowels):
        letters[vowels[-place]] += "\u0301"
    assert changed(put_accent, word, place) == unicodedata.normalize("NFC", "".join(letters))
