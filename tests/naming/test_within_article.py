import re

import numpy as np
import pyarrow as pa
import pytest

from ner_features.naming.article_names import Located
from ner_features.naming.named import NamedPhrases
from ner_features.naming.traits import TraitFinder
from ner_features.naming.within_article import WithinArticle
from ner_features.text.folding import fold
from ner_features.text.language import installed_language
from ner_features.text.strings import decoded

MARK = re.compile(r"\[(.+?) ([A-Z]+)(?:=(.+?))?\]")
TYPES = ["PERSON", "ORG", "GPE", "LOC"]


def renamed(*articles):
    """Mentions are written [surface TYPE] or [surface TYPE=name]."""
    language, places, names, texts = installed_language("el"), [], [], []
    for marked in articles:
        while mark := MARK.search(marked):
            start, sentence = sum(map(len, texts)) + mark.start(), marked[: mark.start()].count(". ")
            places.append((2 * len(texts) + 1, sentence, start, start + len(mark[1]), TYPES.index(mark[2])))
            names.append(mark[3] or mark[1])
            marked = marked[: mark.start()] + mark[1] + marked[mark.end() :]
        texts.append(marked)
    named = NamedPhrases(TraitFinder(language))
    rows = named.add(pa.array(map(fold, names)), pa.array(names), pa.nulls(len(names), pa.string()))
    rules = WithinArticle(language, TYPES, lambda name, _: (fold(name), name, None))
    at, text = Located(*np.array(places).T.copy()), decoded([""] * len(texts), texts)
    short_forms = rules.rename(at, text, rows, named, pa.table({"text": texts}), 0)
    return pa.table(named.columns(rows)), short_forms


@pytest.mark.parametrize(
    ("marked", "entities"),
    [
        ("Το [Ευρωπαϊκό Λαϊκό Κόμμα ORG] ([ΕΛΚ ORG]) νίκησε. Το [ΕΛΚ ORG] χάρηκε.", "aaa"),
        ("Το [ΕΛΚ ORG] ([Ευρωπαϊκό Λαϊκό Κόμμα ORG]) νίκησε.", "aa"),
        ("Το [Σοσιαλδημοκρατικό Κόμμα ORG] ([SPD ORG]) νίκησε.", "aa"),
        ("Το [Ευρωπαϊκό Λαϊκό Κόμμα ORG] ([ΝΔ ORG]) νίκησε.", "ab"),
        ("Η [Μπάγερν Μονάχου ORG] νίκησε. Η [Μπάγερν ORG] προηγείται.", "aa"),
        ("Ο [Ολυμπιακός ORG] νίκησε τον [Ολυμπιακό Βόλου ORG=Ολυμπιακός Βόλου].", "ab"),
        ("Η [Ρεάλ Μαδρίτης ORG] και η [Ρεάλ Σοσιεδάδ ORG] έπαιξαν. Η [Ρεάλ ORG] νίκησε.", "abc"),
        ("Η [Ελένη Βαρδαλάκη PERSON] ήρθε. Η [Ελένη PERSON] μίλησε.", "aa"),
        ("Η [Ελένη Βαρδαλάκη PERSON] και η [Ελένη Παππά PERSON] ήρθαν. Η [Ελένη PERSON] μίλησε.", "abc"),
        ("Το [Διεθνές Νομισματικό Ταμείο ORG] ήρθε. Το [Ταμείο ORG] έφυγε.", "aa"),
        ("Το [Διεθνές Νομισματικό Ταμείο ORG] και το [Ταμείο Ανάκαμψης ORG]. Το [Ταμείο ORG] έφυγε.", "abc"),
        ("Η [ΑΕΚ ORG] νίκησε τον [Άρη ORG]. Η [Ένωση ORG] προηγείται.", "aba"),
        ("Ο [Δικέφαλος ORG] νίκησε: [ΑΕΚ ORG] 1, [ΠΑΟΚ ORG] 0.", "abc"),
        ("Η [Κεντρική Ευρώπη LOC] και η [Ευρώπη LOC].", "ab"),
        ("Ο [Άμπε PERSON] μίλησε στο [ΑΜΠΕ ORG].", "ab"),
        ("Το ισπανικό [υπουργείο Υγείας ORG] και το ελληνικό [υπουργείο Υγείας ORG] συμφώνησαν.", "ab"),
    ],
)
def test_which_mentions_share_a_key(marked, entities):
    keys = renamed(marked)[0]["entity_key"].to_pylist()
    assert [keys.index(key) for key in keys] == [entities.index(letter) for letter in entities]


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("Το [υπουργείο Υγείας ORG] της [Ισπανίας GPE=Ισπανία] μίλησε.", "υπουργείο Υγείας (Ισπανία)"),
        (
            "Το [υπουργείο Υγείας ORG] μίλησε. Η [Ισπανία GPE] πενθεί. Η [Ισπανία GPE] ελπίζει.",
            "υπουργείο Υγείας (Ισπανία)",
        ),
        ("Το [υπουργείο Υγείας ORG] μίλησε για όσους γύρισαν από την [Ισπανία GPE] στην Αθήνα.", "υπουργείο Υγείας"),
        ("Η [Βουλή ORG] έκλεισε στη [Βουλγαρία GPE]. Στην [Τσεχία GPE] όχι.", "Βουλή (Βουλγαρία)"),
        ("Η [Βουλή ORG] έκλεισε. Στη [Βουλγαρία GPE] και στην [Τσεχία GPE] όχι.", "Βουλή"),
        ("Η [Εθνική ORG] και η [Eurobank ORG] ανέβηκαν.", "Εθνική Τράπεζα"),
        ("Η [Εθνική ORG] νίκησε τη [Γαλλία ORG].", "Εθνική"),
    ],
)
def test_whose_ministry(marked, name):
    assert renamed(marked)[0]["name"][0].as_py() == name


def test_an_article_decides_only_its_own_names():
    articles = [
        "Το [Λαϊκό Κόμμα ORG] ([ΛΚ ORG]) και η [Μπάγερν Μονάχου ORG] στην [Ισπανία GPE]. Η [Ισπανία GPE] πενθεί.",
        "Το [ΛΚ ORG], η [Μπάγερν ORG], η [Βουλή ORG] και η [Ελένη PERSON].",
        "Η [Ελένη Παππά PERSON], το [Διεθνές Νομισματικό Ταμείο ORG] και η [Βουλή ORG]",
        "της [Γαλλίας GPE=Γαλλία] το [Ταμείο ORG].",
    ]
    assert renamed(*articles)[0].equals(pa.concat_tables(renamed(article)[0] for article in articles))


def test_acronyms_may_hold_in_other_articles_but_first_names_do_not():
    _, short_forms = renamed("Το [Λαϊκό Κόμμα ORG] ([ΛΚ ORG]) και η [Ελένη Παππά PERSON]. Η [Ελένη PERSON] μίλησε.")
    assert short_forms["name"].to_pylist() == ["ΛΚ"]


def test_a_common_first_name_is_not_one_person_in_all_articles():
    def first_key(marked):
        return renamed(marked)[0]["entity_key"][0].as_py()

    at_home, abroad = (
        first_key("Η [Γεωργία PERSON] ζει στη [Χίο GPE]."),
        first_key("Η [Γεωργία PERSON] και η [ΑΕΚ ORG]."),
    )
    assert at_home != abroad
    assert at_home == first_key("Η [Γεωργία PERSON] γύρισε στη [Χίο GPE].")
    assert first_key("Η [Γεωργία GPE] και η [Ρωσία GPE].") == "γεωργια"
