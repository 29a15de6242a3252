import re
import unicodedata

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_features.errors import UserError
from ner_features.topics.preparation import prepare, with_language
from ner_features.topics.rules import installed_topic_rules
from ner_features.topics.settings import Preparation


def words_of(texts, language="en", **options):
    words = prepare(texts, Preparation(language=language, **options), installed_topic_rules(language))
    spellings = words.spellings()
    return [
        " ".join(spellings[i] for i in words.ids[a:b]) for a, b in zip(words.starts, words.starts[1:], strict=False)
    ]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("tr", "IŞIK İstanbul ılık", "ışık istanbul ılık"),
        ("en", "IT in İstanbul", "it in istanbul"),
        ("el", "Ο ΝΟΜΟΣ, ο νόμος, Μαΐου", "ο νομοσ , ο νομοσ , μαιου"),
        ("ru", "Ёлка ЙОД", "елка йод"),
        ("vi", "Động_mạch HÒA hoà", "động mạch hoà hoà"),
        ("en", "co\u00adop\u00a0“ｆull” 🙂", 'coop " full " 🙂'),
        ("en", "<p>One<br>t<b>w</b>o &amp; <!-- no --></p><script>no()</script>&Eacute;", "one two & é"),
        ("en", "a < b, c > d; R&D <me@example.org>", "a < b , c > d ; r & d < me @ example . org >"),
        ("en", "<!-- only -->", ""),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_words(language, text, expected, form):
    assert words_of([unicodedata.normalize(form, text)], language) == [expected]


@pytest.mark.parametrize(
    ("language", "stemmer", "text", "expected"),
    [
        ("en", "porter", "He was generously hospitalized.", "gener hospit"),
        ("en", "snowball", "He was generously hospitalized.", "generous hospit"),
        ("tr", "snowball", "Bu kitaplar İÇİN", "kitap"),
        ("ru", "snowball", "Это были статьи и статья", "стат стат"),
        ("el", "snowball", "ΤΩΝ ΑΝΘΡΩΠΩΝ και ο άνθρωπος", "ανθρωπ ανθρωπ"),
        ("vi", "snowball", "Bao_nhiêu bao gạo, tại sao?", "bao gạo"),
    ],
)
def test_stop_words_and_stems(language, stemmer, text, expected):
    assert words_of([text], language, stemmer=stemmer, remove_stop_words=True, keep_punctuation=False) == [expected]


def test_a_pile_of_accents_is_cut_short():
    assert (
        len(
            prepare(["x" + "\u0301\u0323" * 5000 + " y"], Preparation(), installed_topic_rules("en")).cleaned[0].as_py()
        )
        == 103
    )


def test_a_stop_phrase_does_not_reach_across_texts():
    assert words_of(["một bao", "nhiêu"], "vi", remove_stop_words=True) == ["bao", "nhiêu"]


def test_length_and_case_options():
    assert words_of(["The Ox ate Hay"], min_word_length=3, lower_case=False, remove_stop_words=True) == ["ate Hay"]


def test_porter_is_for_english():
    with pytest.raises(UserError, match="Use snowball"):
        words_of(["λέξη"], "el", stemmer="porter")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Ποιος είναι ο πρόεδρος;", "el"),
        ("Who is the president?", "en"),
        ("Bu takım için en iyi kim?", "tr"),
        ("Кто был на матче?", "ru"),
        ("Tổng_thống là ai?", "vi"),
        ("12345", "en"),
    ],
)
def test_language_is_found(text, language):
    assert with_language(Preparation(), [text]).language == language


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.text("aZ9λЖệ_ \n.?€🙂"), min_size=1))
def test_tokens_and_their_spans_match_a_regular_expression(texts):
    expected = [re.findall(r"[^\W_]+|[^\w\s]", text) for text in texts]
    sliced = pa.array(["before", *texts])[1:]
    assert words_of(sliced) == [" ".join(tokens).lower() for tokens in expected]
    words = prepare(sliced, Preparation(), installed_topic_rules("en"))
    for text, tokens, first, end in zip(texts, expected, words.starts, words.starts[1:], strict=False):
        assert [text.encode()[a:b].decode() for a, b in words.spans[first:end]] == tokens
