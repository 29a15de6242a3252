import pyarrow as pa
import pytest

from ner_features.archive import counting, linking, rulings
from ner_features.dataset.tables import ARTICLE_KEYS, NAME_COUNTS
from ner_features.text.folding import fold


def key_of(name):
    return " ".join(fold(word.removesuffix("ς")) for word in name.split())


def uses(name, articles=1, kind="PERSON", month=600, stands_for=None, confidence=95, **others):
    row = {"month": month, "entity_key": key_of(name), "type": kind, "name": name, "confidence": confidence}
    return [row | {"stands_for": stands_for and key_of(stands_for)} | others] * articles


def links(*groups, reach=1000):
    """The link of each group's key, type and month."""
    keys = pa.Table.from_pylist([row for group in groups for row in group], ARTICLE_KEYS)
    counts = counting.count_names(keys, "el").select(NAME_COUNTS.names).cast(NAME_COUNTS)
    counts = counts.append_column("reach", pa.repeat(reach, len(counts)))
    linked = linking.link(counts, rulings.as_table(()), "el").to_pylist()
    found = {(row["entity_key"], row["type"], row["month"]): row for row in linked}
    assert len(found) == len(linked)
    return [found[group[0]["entity_key"], group[0]["type"], group[0]["month"]] for group in groups]


@pytest.mark.parametrize(
    ("reason", "joined", "owner"),
    [
        ("surname", uses("Τσίπρας", 3), uses("Αλέξης Τσίπρας", 5)),
        ("surname", uses("Α. Τσίπρας"), uses("Αλέξης Τσίπρας")),
        ("surname", uses("Τσίπρας", month=601), uses("Αλέξης Τσίπρας", 5)),
        ("fuller name", uses("Ρετζέπ Ταγίπ Ερντογάν", month=500), uses("Ταγίπ Ερντογάν")),
        ("spelling", uses("Ουχάν", kind="GPE"), uses("Γουχάν", 2, "GPE")),
        ("spelling", uses("Νίκολα Μιλουτίνοβ"), uses("Νίκολα Μιλουτίνοφ", 2)),
        ("Latin letters", uses("Kyriakos Mitsotakis"), uses("Κυριάκος Μητσοτάκης", 2)),
        ("spelling", uses("ΠΑΕ Ολυμπιακός", kind="ORG"), uses("Ολυμπιακός", 2, "ORG")),
        ("spelling", uses("Παναθηναϊκός ΟΠΑΠ", kind="ORG"), uses("Παναθηναϊκός", 2, "ORG")),
        ("spelling", uses("Γκάρντιαν", kind="ORG"), uses("Guardian", 2, "ORG")),
        ("spelling", uses("Τζίμερ Φρεντέτ", 2, month=601), uses("Τζίμερ Φριντέτ", 3)),
        ("spelling", uses("Λάιονελ Μέσι", month=601), uses("Λιονέλ Μέσι", 3)),
        ("spelling", uses("Γεώργιος Μυλωνάκης"), uses("Γιώργος Μυλωνάκης", 2)),
        ("Latin surname", uses("Trump"), uses("Ντόναλντ Τραμπ", 10)),
        ("surname", uses("Βανς"), uses("Τζέι Ντι Βανς")),
        ("Latin letters", uses("Donald Trump"), uses("Ντόναλντ Τραμπ")),
        ("type", uses("Μπαρτσελόνα", kind="PERSON"), uses("Μπαρτσελόνα", 20, "ORG")),
    ],
)
def test_joined(reason, joined, owner):
    one, other = links(joined, owner)
    assert (one["entity_id"], one["entity_type"]) == (other["entity_id"], other["entity_type"])
    assert (one["reason"], other["reason"]) == (reason, None)


@pytest.mark.parametrize(
    "groups",
    [
        [uses("Παπανδρέου", 5), uses("Γιώργος Παπανδρέου", 9), uses("Ανδρέας Παπανδρέου", 4)],
        [uses("Κωνσταντίνος Καραμανλής"), uses("Κώστας Καραμανλής", 5)],
        [uses("Μαρία Παπαδάκη"), uses("Μαρία Παπαδίκη", 5)],
        [uses("Ρίτσαρντ Νέλσον"), uses("Ρόμπερτ Νίλσον", 5)],
        [uses("Tramp"), uses("Ντόναλντ Τραμπ", 3)],
        [uses("Γιάννη (Χίος)"), uses("Γιάννη (Ρόδος)"), uses("Νίκος Γιάννης", 5)],
        [uses("Ν. Τσίπρας"), uses("Αλέξης Τσίπρας", 5)],
        [uses("Τσίπρας", 40), uses("Δημήτρης Τσίπρας")],
        [uses("Τσίπρας", month=500), uses("Αλέξης Τσίπρας", 90)],
        [uses("Τσίπρας", gazetteer_id="mine"), uses("Αλέξης Τσίπρας", 5)],
        [uses("Ισπανία", 2, "ORG"), uses("Ισπανία", 50, "GPE")],
        [uses("Ρομά", kind="NORP", confidence=60), uses("Ρόμα", 50, "ORG")],
        [uses("ΔΕΗ", kind="ORG"), uses("ΔΕΙ", kind="ORG")],
    ],
)
def test_kept_apart(groups):
    assert len({link["entity_id"] for link in links(*groups)}) == len(groups)


def test_a_surname_follows_its_owner_of_the_time():
    father, son = uses("Κωνσταντίνος Μητσοτάκης", 9, month=260), uses("Κυριάκος Μητσοτάκης", 9)
    ids = [link["entity_id"] for link in links(father, son, uses("Μητσοτάκης", month=260), uses("Μητσοτάκης"))]
    assert ids[:2] == ids[2:]
    assert ids[0] != ids[1]


def test_an_acronym_holds_in_every_year_unless_it_has_two_meanings():
    party, centre = "Ευρωπαϊκό Λαϊκό Κόμμα", "Εθνικό Λαογραφικό Κέντρο"
    groups = uses("ΕΛΚ", 9, "ORG", month=500), uses(party, kind="ORG")
    defined = [uses(name, kind="ORG") + uses("ΕΛΚ", kind="ORG", stands_for=name) for name in (party, centre)]
    acronym, name, _ = links(*groups, defined[0])
    assert (acronym["entity_id"], acronym["reason"]) == (name["entity_id"], "acronym")
    assert links(*groups, *defined)[0]["reason"] is None


def test_an_id_does_not_change_as_the_counts_do():
    first = links(uses("Ουχάν", 5, "GPE"))[0]
    later = links(uses("Ουχάν", 5, "GPE"), uses("Γουχάν", 50, "LOC"))[0]
    assert first["entity_id"] == later["entity_id"]


def test_months_past_its_reach_do_not_decide_a_surname():
    groups = uses("Τσίπρας"), uses("Αλέξης Τσίπρας", 9, month=602)
    assert [links(*groups, reach=reach)[0]["reason"] for reach in (602, 603)] == [None, "surname"]


def test_months_past_its_reach_do_not_decide_an_acronym():
    groups = uses("ΕΛΚ", kind="ORG"), uses("Λαϊκό Κόμμα", kind="ORG")
    defined = uses("ΕΛΚ", kind="ORG", month=700, stands_for="Λαϊκό Κόμμα")
    assert links(groups[0] + defined, groups[1], reach=701)[0]["reason"] == "acronym"
    assert links(groups[0] + defined, groups[1], reach=700)[0]["reason"] is None
