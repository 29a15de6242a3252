import re

import pytest

from ner_features.analysis.patterns import WHOLE
from ner_features.analysis.transliteration import LatinName
from ner_features.archive.sounds import sounds_of


@pytest.mark.parametrize(
    ("typed", "name", "key"),
    [
        ("Mitsotakis", "Κυριάκος Μητσοτάκης", "κυριακο μητσοτακη"),
        ("Mhtsotakhs Kuriakos", "Κυριάκος Μητσοτάκης", "κυριακο μητσοτακη"),
        ("Olympiacos", "Ολυμπιακός", "ολυμπιακο"),
        ("Nea Dimokratia", "Νέα Δημοκρατία", "νε δημοκρατ"),
        ("Lefkada", "Λευκάδα", "λευκαδα"),
        ("DEI", "ΔΕΗ", "δεη"),
        ("Trump", "Ντόναλντ Τραμπ", "ντοναλντ τραμπ"),
        ("Erdoğan", "Ταγίπ Ερντογάν", "ταγιπ ερντογαν"),
        ("Bush", "Τζορτζ Μπους", "τζορτζ μπου"),
        ("von der Leyen", "Ούρσουλα φον ντερ Λάιεν", "ουρσουλα φον ντερ λαιεν"),
    ],
)
def test_the_stored_skeleton_is_a_candidate_and_the_name_matches(typed, name, key):
    latin = LatinName(typed, "el")
    assert re.search(latin.skeleton_pattern(), sounds_of([key], "el")["skeleton"][0].as_py())
    assert latin.match(name, is_person=True).rank == WHOLE


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Tesla", "Κώστας Τασούλας"), ("KKE", "Υγεία και Πρόνοια"), ("Alexis Mitsotakis", "Αλέξης Τσίπρας")],
)
def test_another_name_does_not_match(typed, name):
    assert LatinName(typed, "el").match(name, is_person=True) is None
