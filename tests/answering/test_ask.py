import json

import pytest
from click.testing import CliRunner

from ner_features.answering.questions import classify
from ner_features.cli import main
from ner_features.errors import UserError
from tests.analysis import datasets

pytestmark = pytest.mark.usefixtures("index_cache")


@pytest.mark.parametrize(
    ("question", "first_type"),
    [
        ("Ποιος έγραψε το βιβλίο;", "PERSON"),
        ("ΣΕ ΠΟΙΑ ΜΕΓΑΛΗ ΠΟΛΗ ΕΓΙΝΕ Ο ΣΕΙΣΜΟΣ", "GPE"),
        ("ποια ειναι η εταιρεια που χτιζει τη γεφυρα", "ORG"),
        ("Πώς λέγεται η ταινία;", "WORK_OF_ART"),
        ("Το μετρό της πόλης πότε ανοίγει;", "DATE"),
        ("Αυτός που κέρδισε ποιος ήταν;", "PERSON"),
        ("Πού γεννήθηκε ο ποιητής που πέθανε;", "GPE"),
        ("Πόσοι υπουργοί παραιτήθηκαν;", "CARDINAL"),
        ("Πόσο κοστίζει το έργο;", "MONEY"),
        ("Τι ποσοστό πήρε το κόμμα;", "PERCENT"),
        ("υπουργός Υγείας", "PERSON"),
        ("Γιατί έκλεισε το λιμάνι;", None),
        ("Πώς φτιάχνεται η μαρμελάδα;", None),
        ("Άνοιξε το μετρό;", None),
    ],
)
def test_the_type_of_answer(question, first_type):
    assert next(iter(classify(question, "el").types), None) == first_type


@pytest.mark.parametrize(("question", "language"), [(";", "el"), ("λέξη " * 65, "el"), ("Who?", "xx")])
def test_what_cannot_be_asked(question, language):
    with pytest.raises(UserError):
        classify(question, language)


@pytest.fixture
def ask(tmp_path_factory):
    def run(*arguments):
        command = ["ask", str(datasets.examples(tmp_path_factory)), *arguments, "--json"]
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        answers = json.loads(result.stdout)
        assert result.exit_code == (0 if answers else 1)
        return answers

    return run


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Ποιος είναι ο διευθυντής του λιμανιού του Βόλου;", "Νίκος Σταθογιάννης"),
        ("ποσο θα κοστισουν τα εργα στη γραμμη Αθηνας Θεσσαλονικης", "420 εκατ. ευρώ"),
        ("Πού θα εγκαταστήσει μπαταρίες η ΔΕΗ;", "Πτολεμαΐδα"),
        ("Από πότε κυκλοφορούν ηλεκτρικά λεωφορεία στη Θεσσαλονίκη;", "17 Μαρτίου"),
        ("Πότε επισκέφθηκε η Βαρδαλάκη τη Φλώρινα;", "χθες (2025-04-14)"),
    ],
)
def test_the_first_answer(ask, question, expected):
    assert ask(question)[0]["answer"] == expected


def test_each_entity_is_one_answer_with_its_sentence(ask):
    answers = ask("Ποια εταιρεία ενέκρινε δάνειο για το λιμάνι του Βόλου;")
    assert list(answers[0]) == ["answer", "type", "score", "article_id", "sentence"]
    assert (answers[0]["article_id"], answers[0]["sentence"]) == (
        "agora-102",
        "Η Ευρωπαϊκή Τράπεζα Επενδύσεων ενέκρινε χθες δάνειο 85 εκατ. ευρώ για το λιμάνι του Βόλου.",
    )
    answers = ask("Ποιος επισκέφθηκε τη Φλώρινα;")
    names, scores = ([answer[column] for answer in answers] for column in ("answer", "score"))
    assert len(set(names)) == len(names) > 1
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["Ποιος είναι ο δήμαρχος του Ρέικιαβικ;"],
        ["Ποιος είναι ο Σταθογιάννης;"],
        ["Γιατί έκλεισε το λιμάνι;"],
        ["Ποιος;"],
        ["Πού θα εγκαταστήσει μπαταρίες η ΔΕΗ;", "--during", "2024"],
    ],
)
def test_no_good_answer(ask, arguments):
    assert ask(*arguments) == []
