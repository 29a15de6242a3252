from datetime import date

import pytest

from ner_features.naming.date_parts import DatePhraseReader
from ner_features.naming.dates import COMING, NO_TENSE, PAST, date_value
from ner_features.text.cues import AGO, NO_CUE
from ner_features.text.language import installed_language
from ner_features.text.spelling import spell_strings

WEDNESDAY = date(2020, 3, 18)


def value(phrase, published=WEDNESDAY, tense=NO_TENSE, cue=NO_CUE, language="el"):
    language = installed_language(language)
    parts = DatePhraseReader(language).read(spell_strings(phrase.split(), language.alphabet).folded_forms(), cue)
    return parts and date_value(language.rules.dates, parts, published, tense)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("25ης Μαρτίου 1821", "1821-03-25"),
        ("Τρίτη , 7 ΙΟΥΛΗ 2015", "2015-07-07"),
        ("Σεπτέμβρη του 2013", "2013-09"),
        ("τέλη του 2019", "2019"),
        ("2019-12-01", "2019-12-01"),
        ("5.4.20", "2020-04-05"),
        ("5/4/89", "1989-04-05"),
        ("17 Απρ.", "2020-04-17"),
        ("28/12", "2019-12-28"),
        ("Παρασκευή 18 Οκτωβρίου", "2019-10-18"),
        ("μεθαύριο", "2020-03-20"),
        ("χθες Τρίτη", "2020-03-17"),
        ("πέρυσι", "2019"),
        ("χθεσινή ημέρα", "2020-03-17"),
        ("Τετάρτη", "2020-03-18"),
        ("περασμένη Τετάρτη", "2020-03-11"),
        ("επόμενη Δευτέρα", "2020-03-23"),
        ("περασμένο Μάρτιο", "2019-03"),
        ("επόμενο μήνα", "2020-04"),
        ("περασμένη εβδομάδα", "2020-W11"),
        ("Φεβρουάριο", "2020-02"),
        ("Μάιο του τρέχοντος έτους", "2020-05"),
        *(
            (phrase, None)
            for phrase in ("31 Απριλίου 2020", "13/13/2020", "δεκαετία του 1980", "2015-2019", "τρεις μήνες")
        ),
        *(
            (phrase, None)
            for phrase in ("Δευτέρα", "Οκτώβριο", "Μεγάλη Τετάρτη", "επόμενη μέρα", "15", "Μάρτιο Απρίλιο")
        ),
    ],
)
def test_value(phrase, expected):
    assert value(phrase) == expected


def test_the_tense_chooses_among_far_dates():
    assert [value("Δευτέρα", tense=tense) for tense in (PAST, COMING)] == ["2020-03-16", "2020-03-23"]
    assert [value("Οκτώβριο", tense=tense) for tense in (PAST, COMING)] == ["2019-10", "2020-10"]


def test_ago():
    assert value("τρεις μήνες", cue=AGO) == "2019-12"


def test_only_absolute_dates_have_a_value_without_a_publication_date():
    assert [value(phrase, None) for phrase in ("3 Μαΐου 2019", "3 Μαΐου", "χθες")] == ["2019-05-03", None, None]


def test_english_numeric_dates_need_to_be_unambiguous():
    phrases = ("4/5/2020", "4/25/2020", "25/4/2020", "May 3rd , 2019")
    assert [value(phrase, language="en") for phrase in phrases] == [None, "2020-04-25", "2020-04-25", "2019-05-03"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Η σύσκεψη θα γίνει την Παρασκευή.", "2020-03-20"),
        ("Η σύσκεψη έγινε την Παρασκευή.", "2020-03-13"),
        ("Η σύσκεψη γίνεται αύριο.", "2020-03-19"),
        ("Η σύσκεψη έγινε πριν από δύο χρόνια.", "2018"),
        ("Η σύσκεψη έγινε την περασμένη Δευτέρα.", "2020-03-16"),
    ],
)
def test_in_running_text(tagger, text, expected):
    assert tagger.tag(text, WEDNESDAY)["date_value"].to_pylist() == [expected]
