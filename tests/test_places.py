import gzip
import random
import re

import pytest

from ner_features.places import TABLE, Place, locate, name_key
from ner_features.resources import LANGUAGES, language_data
from tools.build_places import encode, owner
from tools.place_claims import COUNTRY, Claim, middle
from tools.place_keys import keys_of


def place(name):
    return locate([name], "el")[0]


@pytest.mark.parametrize(
    ("name", "wikidata_id", "latitude", "longitude"),
    [
        ("Βόλος", "Q200036", 39.4, 22.9),
        ("Ηράκλειο", "Q160544", 35.3, 25.1),  # not the suburb of Athens
        ("Βέροια", "Q201722", 40.5, 22.2),  # not Aleppo, by its ancient name
        ("Αλεξάνδρεια", "Q87", 31.2, 29.9),
        ("Νέα Υόρκη", "Q60", 40.7, -74.0),  # not the state
        ("Ουάσινγκτον", "Q61", 38.9, -77.0),
        ("Βαρκελώνη", "Q1492", 41.4, 2.2),  # not Venezuela's
        ("Βενετία", "Q641", 45.4, 12.3),  # smaller than its province
        ("Γεωργία", "Q230", 41.9, 43.7),
        ("Ρόδος", "Q43048", 36.4, 28.2),  # the island's id
        ("Λομβαρδία", "Q1210", 45.6, 9.8),
    ],
)
def test_a_name_goes_to_its_plain_owner(name, wikidata_id, latitude, longitude):
    assert place(name) == (wikidata_id, pytest.approx(latitude, abs=0.2), pytest.approx(longitude, abs=0.2))


@pytest.mark.parametrize(
    "names",
    [
        ["Πειραιάς", "Πειραιά", "ΠΕΙΡΑΙΑΣ", "Πειραιας", "Piraeus"],
        ["Αττική", "Αττικής"],
        ["ΗΠΑ", "Η.Π.Α.", "Ηνωμένων Πολιτειών", "USA"],
        ["Νέα Σμύρνη", "Νέας Σμύρνης", "Ν. Σμύρνη", "Ν.Σμύρνη"],
        ["Βρυξέλλες", "Βρυξέλες", "Βρυξελλών"],
        ["Γουχάν", "Ουχάν", "Wuhan"],
    ],
)
def test_cases_and_spellings_are_one_place(names):
    (found,) = set(locate(names, "el"))
    assert found is not None


@pytest.mark.parametrize(
    "name", ["Άγιος Γεώργιος", "Τρίπολη", "Μακεδονία", "Κέιμπριτζ", "Κολόνια", "Άρης", "Βιετνάμ Μαδρίτη", "", "."]
)
def test_a_shared_or_unknown_name_has_no_place(name):
    assert place(name) is None


def test_a_language_without_a_table_has_no_places():
    assert locate(["Αθήνα", "Athens"], "vi") == [None, None]


@pytest.mark.parametrize("name", ["Ημαθία", "Έβρος", "Αρκαδία", "Σποράδες", "Κυκλάδες", "Θράκη", "Σύνταγμα"])
def test_a_greek_area_lies_in_greece(name):
    assert 34.8 < place(name).latitude < 41.8
    assert 19.3 < place(name).longitude < 28.3


def test_the_table_agrees_with_the_language_data():
    words = language_data("el", "place_names")
    assert all(locate([*words["areas"], *(name for names in words["other_names"].values() for name in names)], "el"))
    assert not any(locate(words["no_owner"], "el"))


def test_the_table_has_valid_places_and_each_key_once():
    rows = [line.split("\t") for line in gzip.decompress((LANGUAGES / "el" / TABLE).read_bytes()).decode().splitlines()]
    keys = [key for row in rows for key in row[3:]]
    assert len(keys) == len(set(keys)) > 10_000
    assert all(re.fullmatch(r"(Q\d+)?", row[0]) for row in rows)
    assert all(abs(float(row[1])) <= 90 and abs(float(row[2])) <= 180 for row in rows)


def test_only_a_far_larger_place_owns_a_shared_name():
    town = Claim((), 100_000, (38, 23), "Q1", home=True)
    assert owner("α", [town, Claim((), 5_000, (40, 22), home=True)]) == ("Q1", 38, 23)
    assert owner("α", [town, Claim((), 50_000, (40, 22), home=True)]) is None
    assert owner("α", [town, Claim((), 50_000, None, "Q2")]) is None
    assert owner("α", [town, Claim((), COUNTRY, (10, 10), "Q3")]) == ("Q3", 10, 10)


def test_a_place_listed_twice_is_not_its_own_rival():
    twice = [Claim((), 100_000, (38, 23), home=True), Claim((), 90_000, (38.01, 23), "Q1", home=True)]
    assert owner("α", twice) == ("Q1", 38.01, 23)


def test_the_middle_of_an_area_may_cross_the_date_line():
    assert middle([(0, 170), (0, -160)]) == pytest.approx((0, -175))


def test_a_name_is_claimed_in_its_other_cases():
    assert {name_key("Αγίου Νικολάου"), name_key("Αγ. Νικόλαο")} <= keys_of(["Άγιος Νικόλαος"])


def test_the_file_does_not_depend_on_the_order_of_names():
    entries = [(f"name{number}", Place(None, number % 7, 1.0)) for number in range(50)]
    assert encode(dict(entries)) == encode(dict(random.Random(0).sample(entries, len(entries))))
