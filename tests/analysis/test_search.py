import re

import pytest

from ner_features.analysis import search
from ner_features.analysis.patterns import patterns
from ner_features.analysis.selection import Filters, ask
from ner_features.analysis.sentences import REACH, sentences_of
from ner_features.errors import UserError
from tests.analysis import datasets


def find(dataset, typed, **options):
    return ask(dataset, Filters(), lambda kept: search.find(kept, typed, **options))


@pytest.mark.parametrize(("typed", "name"), datasets.SEARCHES.items())
def test_a_name_is_found_however_it_is_typed(tmp_path_factory, typed, name):
    assert find(datasets.examples(tmp_path_factory), typed)[0]["name"] == name


def test_each_mention_as_written_finds_its_own_entity(tmp_path_factory):
    dataset = datasets.examples(tmp_path_factory)
    written = datasets.mention_table(dataset).query("type in ('PERSON', 'ORG', 'GPE')")

    def missed(kept):
        pairs = set(zip(written.surface, written.entity_key, strict=True))
        return [pair for pair in pairs if pair[1] not in [row["entity_key"] for row in search.find(kept, pair[0])]]

    assert ask(dataset, Filters(), missed) == []


@pytest.mark.parametrize(
    ("typed", "key", "fits"),
    [
        ("Σάμου", "σαμο", True),
        ("Σάμος", "σαμη", False),
        ("Σάμος", "σαμ", False),
        ("ΗΠΑ", "ηπια", False),
        ("Κελτών", "κελτες", True),
        ("Κινήματος Αλλαγής", "κινημ αλλαγ", True),
        ("Nato", "νατο", True),
        ("alpha bank", "alpha βανκ", True),
        ("covid 19", "covid-19", True),
        ("Παπαδάκη", "παπαδακη (f)", True),
    ],
)
def test_whole_names(typed, key, fits):
    assert bool(re.search(patterns(typed, "el").whole, key)) == fits


def test_a_gazetteers_alias_is_found_though_no_article_has_it(tmp_path_factory):
    [found] = find(datasets.odd(tmp_path_factory), "ομιλου δυτικων ανεμων")
    assert (found["name"], found["articles"]) == (datasets.ODD_NAME, 3)


def test_a_key_is_matched_exactly(tmp_path_factory):
    dataset = datasets.examples(tmp_path_factory)
    assert [row["name"] for row in find(dataset, "ελλαδα", is_key=True)] == ["Ελλάδα"]
    assert find(dataset, "' OR true --", is_key=True) == []


@pytest.mark.parametrize("typed", ["", "%", "α " * 13, "α" * 201])
def test_what_is_no_name_is_refused(typed):
    with pytest.raises(UserError, match="not a name"):
        patterns(typed, "el")


def test_sentences_are_whole_or_show_where_they_were_cut(tmp_path):
    filler = "και πάλι ξανά " * 60
    short = "Ο κ. Νίκος Παπαδάκης πήγε 😀 στην Αθήνα."
    records = [
        {"date": "2024-01-02", "title": "Βροχή στην Αθήνα", "text": f"Πρώτα έβρεξε. {short} Μετά γύρισε."},
        {"date": "2024-01-01", "text": f"Πήγε {filler}στην Αθήνα {filler}ως το τέλος."},
    ]
    dataset = datasets.tagged(tmp_path, records)
    title, whole, cut = ask(dataset, Filters(), lambda kept: sentences_of(kept, datasets.entity(dataset, "αθηνα")))
    assert (title.text, whole.text) == ("Βροχή στην Αθήνα", short)
    assert [text for text, mark in whole.pieces() if mark] == ["Νίκος Παπαδάκης", "Αθήνα"]
    assert cut.text[0] == cut.text[-1] == "…"
    assert REACH < len(cut.text) < 2 * REACH + 10
    assert set(cut.text[1:-1].split()) == {"και", "πάλι", "ξανά", "στην", "Αθήνα"}
    assert [text for text, mark in cut.pieces() if mark] == ["Αθήνα"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Σταθογιάννης Νίκος", "Νίκος Σταθογιάννης"),
        ("ΒΑΡΔΑΛΑΚΗ, Ε.", "Ελένη Βαρδαλάκη"),
        ("Stathogiannis", "Νίκος Σταθογιάννης"),
        ("Stathoyannis N.", "Νίκος Σταθογιάννης"),
        ("PAOK", "ΠΑΟΚ"),
        ("Thessaloniki", "Θεσσαλονίκη"),
        ("Komision", "Ευρωπαϊκή Επιτροπή"),
        ("Zanzibar", None),
    ],
)
def test_a_surname_first_or_latin_letters(tmp_path_factory, typed, name):
    assert next((row["name"] for row in find(datasets.examples(tmp_path_factory), typed)), None) == name


def test_a_date_is_found_beside_the_names(tmp_path):
    dataset = datasets.tagged(tmp_path, [{"text": "Το 2015 πήγε στην Αθήνα."}, {"text": "Γύρισε το 2015."}])
    assert [(row["type"], row["articles"]) for row in find(dataset, "2015")] == [("DATE", 2)]
