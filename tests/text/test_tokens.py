import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_features.text.passages import cut
from ner_features.text.sentences import LONGEST_SENTENCE

AWKWARD = "ΑΗΟκαιοςσέΐAHoa19 .,;:!-'’«»%/&@_\n\r\u00ad\u00a0\u0301\u200b\u037e\x00🎉"
texts = st.text(st.one_of(st.sampled_from(AWKWARD), st.characters(exclude_categories=["Cs"])), max_size=40)


def sentences(text, language="el"):
    passages = cut(["", text], language)
    words = passages.surfaces(passages.starts, passages.ends)
    return [" ".join(words[start:end]) for start, end in zip(passages.sentences, passages.sentences[1:], strict=False)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Είπε: «όχι», (ναι)...", "Είπε : « όχι » , ( ναι ) ..."),
        ("1.000,5 ευρώ, 3,5%, -2%, 5/4/2020, 20:30, 2-1", "1.000,5 ευρώ , 3,5% , -2% , 5/4/2020 , 20:30 , 2-1"),
        ("το ΑΠΕ-ΜΠΕ, η S&P, τα F-35", "το ΑΠΕ - ΜΠΕ , η S&P , τα F-35"),
        ("Ιταλίας-Γαλλίας, G-League, USB-C, νόμος-πλαίσιο", "Ιταλίας - Γαλλίας , G-League , USB-C , νόμος-πλαίσιο"),
        ("στη Θεσσα-\nλονίκη και στην Πά\u00ad\r\n  τρα", "στη Θεσσα-\nλονίκη και στην Πά\u00ad\r\n  τρα"),
        ("στο Anna-Maria.Liakou@Mail.Example.org, @Liakou", "στο Anna-Maria.Liakou@Mail.Example.org , @ Liakou"),
        ("#Νέα_Σμύρνη, #New_York, file_name", "# Νέα Σμύρνη , # New York , file_name"),
        ("Θεσ/νίκη, η Δ/νση, και/ή, Ελλάδα/χώρα", "Θεσ/νίκη , η Δ/νση , και / ή , Ελλάδα / χώρα"),
        ("οΣΥΡΙΖΑ στηΓερμανία, το iPhone", "ο ΣΥΡΙΖΑ στη Γερμανία , το iPhone"),
        ("η ΕΛ.ΑΣ. και η Ε.Ε, π.χ. το in.gr", "η ΕΛ.ΑΣ. και η Ε.Ε , π.χ. το in.gr"),
        ("ο κ.Παπαδάκης, ο Γ.Νικολάου, ο Χρ. Δήμου", "ο κ. Παπαδάκης , ο Γ. Νικολάου , ο Χρ. Δήμου"),
        ("απ’όλα, η Moody's, το ’80, στο 59’", "απ’ όλα , η Moody's , το ’80 , στο 59’"),
        (
            "ο οίκοςένδυσης στην ΑθήναΣήμερα, το ΣτΕ, το YouTube",
            "ο οίκος ένδυσης στην Αθήνα Σήμερα , το ΣτΕ , το YouTube",
        ),
        ("5 εκατ. ευρώ ή 4 ΔΙΣ. ΕΥΡΩ", "5 εκατ. ευρώ ή 4 ΔΙΣ. ΕΥΡΩ"),
    ],
)
def test_tokens(text, expected):
    assert sentences(text) == [expected]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Ήρθε. Έφυγε! Γιατί; Έτσι\u037e Ναι.", 5),
        ("Είπε «ναι.» Μετά έφυγε.", 2),
        ("Πήγε στις ΗΠΑ.Η Γαλλία όχι.", 2),
        ("Πήγε στις Η.Π.Α. Ο άλλος όχι.", 2),
        ("Η Ε.Ε. Ευρώπης και ο Γ. Ο. Δήμου", 1),
        ("Τίτλος χωρίς τελεία\nΤο κείμενο αρχίζει.", 2),
        ("Μίλησε με τον\r\nΝίκο Παπαδάκη.", 1),
        ("Στη χθεσινή πολύωρη συνεδρίαση της επιτροπής μίλησε και ο Νίκος\nΠαπαδάκης.", 1),
        ("Στη χθεσινή πολύωρη συνεδρίαση της επιτροπής μίλησε και ο Νίκος\nΠολλοί " + "και άλλοι " * 10, 2),
        ("πρώτη παράγραφος\n\nδεύτερη παράγραφος", 2),
        ("Περίμενε... και έφυγε.", 1),
    ],
)
def test_sentences(text, count):
    assert len(sentences(text)) == count


def test_english_has_its_own_rules():
    assert sentences("Mr. Smith's aide left; Ms. Lee stayed. Why?", "en") == [
        "Mr. Smith 's aide left ; Ms. Lee stayed .",
        "Why ?",
    ]


def test_an_endless_sentence_is_cut():
    assert [len(each.split()) for each in sentences("λέξη " * (2 * LONGEST_SENTENCE + 1))] == [LONGEST_SENTENCE] * 2 + [
        1
    ]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(texts, min_size=1, max_size=3))
def test_tokens_are_in_order_and_cover_all_that_is_visible(fields):
    passages = cut(fields, "el")
    covered = [place for start, end in zip(passages.starts, passages.ends, strict=True) for place in range(start, end)]
    assert covered == sorted(set(covered))
    assert all(passages.starts < passages.ends)
    left_out = {chr(passages.chars[place]) for place in set(range(len(passages.chars))) - set(covered)} - {"_"}
    assert all(unicodedata.category(char)[0] in "ZM" or unicodedata.category(char) in ("Cc", "Cf") for char in left_out)
    words = passages.surfaces(passages.starts, passages.ends)
    assert all(len(word.split()) == 1 or re.search("[-¬\u00ad][^\\S ]", word) for word in words)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(texts, texts)
def test_a_text_is_cut_the_same_whatever_stands_before_or_after_it(text, other):
    alone, among = cut([text], "el"), cut([other, text, other], "el")
    first, end = among.field_tokens[1:3]
    assert (among.starts[first:end] - len(other)).tolist() == alone.starts.tolist()
    assert (among.ends[first:end] - len(other)).tolist() == alone.ends.tolist()
    assert [bound - first for bound in among.sentences if first <= bound <= end] == alone.sentences.tolist()


def test_a_wrapped_line_is_measured_within_its_own_text():
    wrapped = "Στη χθεσινή πολύωρη συνεδρίαση της επιτροπής μίλησε και ο Νίκος\nΠαπαδάκης."
    assert len(cut(["λέξη " * 30, wrapped], "el").sentences) == 3
