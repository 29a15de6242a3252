import re

import pyarrow as pa
import pytest

from ner_features.naming import involved
from ner_features.naming.within_article import WithinArticle
from ner_features.schemas import FOUND
from ner_features.text.folding import fold
from ner_features.text.rules import installed_rules

MARK = re.compile(r"\[(.+?) ([A-Z]+)(?:=(.+?))?\]")


@pytest.fixture(autouse=True, params=[0, 1000], ids=["picked", "all tried"])
def few_mentions(request, monkeypatch):
    monkeypatch.setattr(involved, "FEW_MENTIONS", request.param)


def renamed(marked):
    """Mentions are written [surface TYPE] or [surface TYPE=name]."""
    mentions = []
    while mark := MARK.search(marked):
        surface, kind, name = mark[1], mark[2], mark[3] or mark[1]
        place = {"row": 0, "field": "text", "start_char": mark.start(), "end_char": mark.start() + len(surface)}
        place["sentence"] = marked[: mark.start()].count(". ")
        mentions.append(place | {"surface": surface, "type": kind, "name": name, "entity_key": fold(name)})
        marked = marked[: mark.start()] + surface + marked[mark.end() :]
    rules = WithinArticle(installed_rules("el").within_article, lambda name, _: (fold(name), name, None))
    return rules.rename(pa.Table.from_pylist(mentions, FOUND), pa.table({"text": [marked]}), 0)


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
