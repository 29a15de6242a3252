"""Ten weeks of news, in which one name truly rises and several only seem to."""

from datetime import date, timedelta
from itertools import product

from tests.analysis import datasets

LAST_WEEK = "2024-03-04"
RISER, NEWCOMER, NEWCOMERS_OWN, UNDATED, STRAY = "Ελένη Βαρδαλάκη", "newcomer", "Πάτρα", "Λάρισα", "Καβάλα"
FIRST_NAMES = ["Νίκος", "Γιώργος", "Κώστας", "Δημήτρης", "Γιάννης", "Πέτρος", "Σπύρος"]
SURNAMES = ["Παπαδάκης", "Αλεξίδης", "Μαυρίδης", "Κοντογιάννης", "Ζαφειρίδης", "Λιακόπουλος", "Δρακάκης", "Ρηγόπουλος"]
PEOPLE = [" ".join(words) for words in product(FIRST_NAMES, SURNAMES)]
LATELY = {
    2: " Ο Γιώργος δεν απάντησε.",
    **dict.fromkeys((0, 4, 7), " Έπειτα πήγε στη Γαλλία."),
    5: f" Η {RISER} διαφώνησε.",
    6: f" Η {RISER} συμφώνησε.",
}
WIRE = (
    "Ισχυρός σεισμός έγινε τα ξημερώματα στην Ιαπωνία, χωρίς να αναφερθούν ζημιές ή τραυματισμοί, όπως ανακοίνωσαν οι "
    "αρχές, που κάλεσαν τους κατοίκους των παράκτιων περιοχών να μείνουν μακριά από τη θάλασσα για λίγες ώρες ακόμη."
)


def records():
    for day, outlet in product(range(70), range(8)):
        text = f"Ο {PEOPLE[(day * 8 + outlet) % 55]} μίλησε {day * 8 + outlet} φορές στην Αθήνα."
        if day >= 63:
            text += LATELY.get(outlet, "") + " Έπειτα πήγε στην Ισπανία." * (outlet == 1 and day < 65)
        elif day >= 56 and outlet < 3:
            text += " Έπειτα πήγε στη Γαλλία."
        yield dated(day, f"outlet {outlet}", text)
    for outlet in range(8):
        yield dated(68, f"outlet {outlet}", WIRE)
    for day, number in product(range(63, 70), range(2)):
        yield dated(day, NEWCOMER, f"Βρέχει {day * 2 + number} ώρες στην {NEWCOMERS_OWN}.")
    for day, number in product(range(35, 70), range(8)):  # an outlet that grows, and keeps to its own subject
        if day >= 63 or number == 0:
            yield dated(day, "local", f"Χιονίζει {day * 8 + number} ώρες στη Φλώρινα.")
    yield {"source": "outlet 0", "text": f"Πήγε στη {UNDATED}."}
    yield dated(-4000, "outlet 0", f"Πήγε στην {STRAY}.")


def dated(day, source, text):
    return {"date": str(date(2024, 1, 1) + timedelta(day)), "source": source, "text": text}


@datasets.once
def dataset(tmp_path_factory):
    numbered = [record | {"id": number} for number, record in enumerate(records())]
    return datasets.tagged(tmp_path_factory.mktemp("newsroom"), numbered)
