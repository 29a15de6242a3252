import random

import pyarrow as pa
import pytest

from ner_features.text.page_text import PageText
from ner_features.text.rules import installed_rules

FINDER = PageText(installed_rules("el"))


def marked(text):
    """The text with each stretch in brackets."""
    for stretch in reversed(FINDER.stretches(pa.array([text]))[0].as_py()):
        start, end = stretch["start_char"], stretch["end_char"]
        text = (
            f"{text[:start]}[{text[start:end].rstrip()}]{text[start:end][len(text[start:end].rstrip()) :]}{text[end:]}"
        )
    return text


@pytest.mark.parametrize(
    "expected",
    [
        "Έβρεξε στα Χανιά. [Διαβάστε επίσης: Ο Παπαδάκης στο Βιετνάμ Μαδρίτη: Νέα μέτρα]",
        "Έβρεξε στα Χανιά. [ΔΙΑΒΑΣΤΕ ΕΠΙΣΗΣ Ο Παπαδάκης στο Βιετνάμ]",
        "Έβρεξε.\n[Δείτε ακόμη: Ο Παπαδάκης στο Βιετνάμ]\nΣτα Χανιά άνοιξαν οι δρόμοι.",
        "Έβρεξε. [Διαβάστε επίσης: Νέα μέτρα στη Μαδρίτη] Ο δήμαρχος Χανίων άνοιξε τους δρόμους. Μετά έφυγε.",
        "Έβρεξε στα Χανιά. [Πηγή: ΑΠΕ-ΜΠΕ]",
        "[Φωτογραφία: Νίκος Παπαδάκης / Eurokinissi]\nΈβρεξε στα Χανιά.",
        "Έβρεξε στα Χανιά. [Με πληροφορίες από Reuters και ΑΠΕ]",
        "Έβρεξε στα Χανιά. [faros.gr]",
        "Βρέχει! pic.twitter.com/a1 [— Faros News (@faros_gr) April 21, 2026] Ο δήμαρχος ήρθε.",
        "Με πληροφορίες από την Αστυνομία συνελήφθη ο δράστης.",
        "Όπως μεταδίδει το Reuters, έβρεξε. Πηγή του Μαξίμου το διέψευσε.",
        "Αν θέλετε, διαβάστε επίσης το βιβλίο του Παπαδάκη.",
    ],
)
def test_stretches(expected):
    assert marked(expected.replace("[", "").replace("]", "")) == expected


def test_stretches_are_in_order_and_the_same_in_any_batch():
    chance = random.Random(0)
    pieces = ["Διαβάστε επίσης", "Πηγή:", "Ο", "Νίκος", "πήγε", "😀", ".", ":", "\n", "\n\n", " ", " ", "faros.gr", "«"]
    texts = [" ".join(chance.choices(pieces, k=chance.randrange(40))) for _ in range(500)]
    found = FINDER.stretches(pa.array([*texts, None])).to_pylist()
    assert found.pop() == []
    assert sum(map(bool, found)) > 200
    for text, stretches in zip(texts, found, strict=True):
        assert FINDER.stretches(pa.array([text]))[0].as_py() == stretches
        bounds = [0, *(one[end] for one in stretches for end in ("start_char", "end_char")), len(text)]
        assert bounds == sorted(bounds)
