import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_features.retrieval.articles import stretches
from ner_features.retrieval.query import parse
from ner_features.retrieval.snippets import snippet_of
from ner_features.retrieval.terms import analyser_of

GREEK = analyser_of("el")
PIECES = [
    "νόμος",
    "ΝΟΜΟΥ",
    "Η.Π.Α.",
    "1.000",
    "e\u0301",
    "😀",
    "και",
    " ",
    " ",
    "\n",
    "-\n",
    "\u00a0",
    "\u00ad",
    "«",
    ".",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=120).map("".join)
quick = settings(max_examples=60, derandomize=True, deadline=None)


@pytest.mark.parametrize(
    "forms",
    [
        "άνθρωπος ανθρώπου άνθρωπο άνθρωπε άνθρωποι ανθρώπων ανθρώπους",
        "κυβέρνηση κυβέρνησης κυβερνήσεως κυβερνήσεις κυβερνήσεων",
        "πρόγραμμα προγράμματος προγράμματα προγραμμάτων",
        "εμβόλιο εμβολίου εμβόλια εμβολίων",
        "παιδί παιδιού παιδιά παιδιών",
        "εισαγγελέας εισαγγελέα εισαγγελείς εισαγγελέων",
        "κράτος κράτους κράτη κρατών",
        "προϊόν προϊόντος προϊόντα προϊόντων",
        "γεγονός γεγονότος γεγονότα",
        "καφές καφέ καφέδες καφέδων",
        "ιός ιού ιοί",
        "ώρα ώρες ωρών",
        "ισχύς ισχύος ισχύ",
        "Μητσοτάκης Mητσοτάκη Μητσο\u00adτάκη",
        "Αθήνα Ἀθῆνα Αθηνών",
        "ΗΠΑ Η.Π.Α. Η.Π.Α",
        "ΕΛΑΣ ΕΛ.ΑΣ. ΕΛ.ΑΣ",
        "ΝΑΤΟ NATO Nato",
        "Microsoft Μicrosoft",
        "52.835 52835",
    ],
)
def test_all_forms_of_a_word_are_one_term(forms):
    typed = f"{forms} {forms.upper()} {forms.lower()} {unicodedata.normalize('NFD', forms)}".split()
    assert len({tuple(GREEK.terms(form)) for form in typed}) == 1
    assert len(GREEK.terms(typed[0])) == 1


@pytest.mark.parametrize("words", ["Ιταλία Ιταλός", "Κατάρ κατάρα", "ΟΤΕ ΟΤΑ ότι", "ΔΕΗ δε", "Meta μετά", "1,8 18"])
def test_other_words_stay_apart(words):
    assert len(set(GREEK.terms(words))) == len(words.split())


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("τηνΕλλάδα", "την Ελλάδα"),
        ("νόμοςκαι", "νόμος και"),
        ("κυβέρ-\nνηση", "κυβέρνηση"),
        ("Ελλάδα-\nΤουρκία", "Ελλάδα Τουρκία"),
        ("Κ.Μητσοτάκης", "Κ Μητσοτάκης"),
        ("Covid19", "COVID-19"),
    ],
)
def test_words_are_parted_and_joined_as_a_reader_would(typed, clean):
    assert GREEK.terms(typed) == GREEK.terms(clean)


def test_another_language_has_its_own_endings_or_none():
    assert len(set(analyser_of("en").terms("city Cities"))) == 1
    assert len(set(analyser_of("xx").terms("city CITY cities"))) == 2


@quick
@given(TEXTS)
def test_the_index_and_the_snippets_see_the_same_words(text):
    words = list(GREEK.words(text))
    assert GREEK.spelled(text).split() == [word.term for word in words]
    offsets = [offset for word in words for offset in (word.start, word.end)]
    assert offsets == sorted(offsets)
    assert all(word.term in GREEK.terms(text[word.start : word.end]) for word in words)


@quick
@given(TEXTS, TEXTS)
def test_a_snippet_is_the_articles_own_text_with_the_word_marked(before, after):
    own, page_text = f"{before}, νόμου {after}", " ΣΕΛΙΔΑ νόμος"
    untagged = [{"start_char": len(own), "end_char": len(own + page_text)}]
    article = {"title": None, "text": own + page_text, "untagged": untagged}
    assert [stretch[1:] for stretch in stretches(article)] == [(0, len(own))]
    pieces = snippet_of(article, parse("νόμοι", GREEK).required, GREEK).pieces
    assert "".join(piece for piece, _ in pieces).strip("… ") in " ".join(own.split())
    assert {tuple(GREEK.terms(piece)) for piece, is_match in pieces if is_match} == {tuple(GREEK.terms("νόμος"))}
