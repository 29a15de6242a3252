import pytest

import ner_features
from ner_features.errors import UserError
from ner_features.tagger import Tagger, prepared_gazetteer

NAMES = """name,type,id,aliases
Ζέφυρος Ναυτιλιακή,ORG,Q1,ΖΕΦΝΑ|Zefyros Shipping
Αλέξανδρος Βρακάς,person,Q2,
Σάμη,GPE,Q3,
Ελπίδα,PRODUCT,Q4,
Αθήνα,GPE,Q5,
Γιάννης Λέκκας,PERSON,Q6,
Γιάννης Λέκκας,PERSON,Q7,
Γαλλία,none,,
Τράπεζα Πειραιώς,ORG,Q8,Πειραιώς
Κυριάκος Μητσοτάκης,PERSON,Q9,Μητσοτάκης
Άτλας Τεχνική Α.Ε.,ORG,Q10,
"""


def column(tagger, text, name):
    return {mention["surface"]: mention[name] for mention in tagger.tag(text).to_pylist()}


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        (
            "Κυριάκος Μητσοτάκης",
            ["Μίλησε ο [Κυριάκος Μητσοτάκης].", "Η ομιλία του [Κυριάκου Μητσοτάκη].", "ΜΙΛΗΣΕ Ο [ΚΥΡΙΑΚΟΣ ΜΗΤΣΟΤΑΚΗΣ]"],
        ),
        ("Ελένη Παπαδοπούλου", ["Μίλησε η [Ελένη Παπαδοπούλου].", "Η ομιλία της [Ελένης Παπαδοπούλου]."]),
        (
            "Γιώργος Νικολάου",
            ["Μίλησε ο [Γιώργος Νικολάου].", "Η ομιλία του [Γιώργου Νικολάου].", "Είδε τον [Γιώργο Νικολάου]."],
        ),
        ("Μαριάνο Ραχόι", ["Συνάντησε τον [Μαριάνο Ραχόι]."]),
        ("Γεωργία Γεωργόνη", ["Παίζουν: Νίκος Δήμου, [Γεωργία Γεωργόνη], Άννα Πέτρου."]),
        ("Βόλος", ["Το λιμάνι του [Βόλου] έκλεισε.", "Πήγε στο [Βόλο]."]),
        ("Βενιζέλος", ["Μίλησε ο [Βενιζέλος].", "Οι φίλοι του προέπεμψαν τον κ. [Βενιζέλον]."]),
        ("Γερμανία", ["Ζει στη [Γερμανία].", "Ανεχώρησε εις την [Γερμανίαν] χθες."]),
        ("Κωνσταντινούπολη", ["Ζει στην [Κωνσταντινούπολη].", "Οι κάτοικοι της [Κων/πολης] ανησυχούν."]),
        ("Διεθνής Αμνηστία", ["Μίλησε στη [Διεθνή Αμνηστία].", "Η έκθεση της [Διεθνούς Αμνηστίας] βγήκε."]),
        ("Ιατρικός Σύλλογος Αθηνών", ["Η ανακοίνωση του [Ιατρικού Συλλόγου Αθηνών]."]),
        ("Κόλπος", ["Οι χώρες του [Κόλπου] ανησυχούν.", "Ο πόλεμος στον [Κόλπο] συνεχίζεται."]),
        ("Περού", ["Ο πρόεδρος του [Περού] μίλησε."]),
        ("Ολυμπιακοί Αγώνες", ["Πήγε στους [Ολυμπιακούς Αγώνες].", "Η αναβολή των [Ολυμπιακών Αγώνων]."]),
        ("Μπαράκ Ομπάμα", ["Η ομιλία του [Μπαράκ Ομπάμα]."]),
        ("Πειραιάς", ["Το λιμάνι του [Πειραιά] έκλεισε.", "Ο [Πειραιάς] πλημμύρισε."]),
        ("Σέρρες", ["Ζει στις [Σέρρες].", "Οι κάτοικοι των [Σερρών] ανησυχούν."]),
        ("Χανιά", ["Ζει στα [Χανιά].", "Οι κάτοικοι των [Χανίων] ανησυχούν."]),
        ("Κύπρος", ["Ζει στην [Κύπρο].", "Οι κάτοικοι της [Κύπρου] ανησυχούν."]),
        ("Λονδίνο", ["Ζει στο [Λονδίνο].", "Οι κάτοικοι του [Λονδίνου] ανησυχούν."]),
        ("Λευκός Οίκος", ["Η ανακοίνωση του [Λευκού Οίκου].", "Πήγε στον [Λευκό Οίκο]."]),
        ("Σοσιαλιστικό Κόμμα", ["Η ανακοίνωση του [Σοσιαλιστικού Κόμματος].", "Μίλησε στο [Σοσιαλιστικό Κόμμα]."]),
        ("Υπουργείο Παιδείας", ["Η ανακοίνωση του [υπουργείου Παιδείας].", "Πήγε στο [Υπουργείο Παιδείας]."]),
        ("ΗΠΑ", ["Ζει στις [ΗΠΑ].", "Ο πρόεδρος των [Ηνωμένων Πολιτειών] μίλησε."]),
        ("IBM", ["Η [IBM] ανακοίνωσε κέρδη.", "Η [\u0399\u0392\u039c] ανακοίνωσε κέρδη."]),
    ],
)
def test_one_key_and_a_nominative_name(tagger, name, texts):
    keys = set()
    for text in texts:
        surface, plain = text.partition("[")[2].partition("]")[0], text.replace("[", "").replace("]", "")
        assert column(tagger, plain, "name")[surface] == name
        keys.add(column(tagger, plain, "entity_key")[surface])
    assert len(keys) == 1


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("Ταξίδεψε από τη Σάμο στη Σάμη.", [0, 1]),
        ("Μίλησαν ο Αλέξανδρος Παπαδόπουλος και η Αλεξάνδρα Παπαδοπούλου.", [0, 1]),
        ("Μίλησε ο Γιώργος Παπαδάκης. Απάντησε ο Νίκος Παπαδάκης. Ο Παπαδάκης έφυγε.", [0, 1, 2]),
        ("Μίλησε ο Γιώργος Παπαδάκης. Απάντησε ο Νίκος Παπαδάκης. Ο Ν. Παπαδάκης έφυγε.", [0, 1, 1]),
        (
            "Μίλησε ο Γιώργος Παπαδάκης. Απάντησε η Μαρία Παπαδάκη. Η κ. Παπαδάκη έφυγε. Ο κ. Παπαδάκης έμεινε.",
            [0, 1, 1, 0],
        ),
        ("Μίλησε ο Γιώργος Παπαδάκης. Η κυρία Παπαδάκη έφυγε.", [0, 1]),
        ("Η Μέρκελ επιμένει. Η Άνγκελα Μέρκελ μίλησε.", [0, 0]),
        ("Μίλησε ο Γ. Παπαδάκης. Ο Παπαδάκης έφυγε.", [0, 0]),
    ],
)
def test_who_shares_a_key(tagger, text, groups):
    keys = tagger.tag(text)["entity_key"].to_pylist()
    assert [list(dict.fromkeys(keys)).index(key) for key in keys] == groups


def test_a_surname_is_linked_only_within_its_article(tagger):
    assert len(set(tagger.tag(["Μίλησε ο Γιώργος Παπαδάκης.", "Ο Παπαδάκης έφυγε."])["entity_key"].to_pylist())) == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Γερμανίαστην Γερμανίαυπάρχουν", "Γερμανία στην Γερμανία υπάρχουν"),
        ("ΗΠΑσήμερα ΚΚΕΔημήτρη Facebookείναι", "ΗΠΑ σήμερα ΚΚΕ Δημήτρη Facebook είναι"),
        ("Καλαμαριώτης Χάμιλτον Οργάνωσή Aθήνα PlayStation", "Καλαμαριώτης Χάμιλτον Οργάνωσή Aθήνα PlayStation"),
    ],
)
def test_glued_words_are_parted_and_others_are_not(tagger, text, words):
    passages = tagger.model.lexicon.tokenise([text])
    assert passages.surfaces(passages.starts, passages.ends) == words.split()
    assert passages.hashes.tolist() == tagger.model.lexicon.tokenise([words]).hashes.tolist()


@pytest.mark.parametrize(
    ("text", "surfaces"),
    [
        ("Η συνάντηση Μητσοτάκη-Ερντογάν έγινε στην Άγκυρα.", ["Μητσοτάκη", "Ερντογάν", "Άγκυρα"]),
        ("Ο Ζαν-Κλοντ Γιούνκερ μίλησε στο ΑΠΕ-ΜΠΕ.", ["Ζαν-Κλοντ Γιούνκερ", "ΑΠΕ-ΜΠΕ"]),
    ],
)
def test_a_hyphen_joins_two_names_or_is_part_of_one(tagger, text, surfaces):
    assert tagger.tag(text)["surface"].to_pylist() == surfaces


def test_a_disease_is_no_entity(tagger):
    assert column(tagger, "Ο Κορωνοϊός και η Covid-19 έφτασαν στην Ιταλία.", "type") == {"Ιταλία": "GPE"}


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    path = tmp_path_factory.mktemp("names") / "names.csv"
    path.write_text(NAMES, "utf-8")
    return ner_features.load("el", path)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Τα πλοία της Ζεφύρου Ναυτιλιακής έδεσαν.", {"Ζεφύρου Ναυτιλιακής": "Q1"}),
        ("ΚΕΡΔΗ ΓΙΑ ΤΗ ΖΕΦΥΡΟ ΝΑΥΤΙΛΙΑΚΗ", {"ΖΕΦΥΡΟ ΝΑΥΤΙΛΙΑΚΗ": "Q1"}),
        ("Η ΖΕΦ.ΝΑ. και η Zefyros Shipping είναι το ίδιο.", {"ΖΕΦ.ΝΑ.": "Q1", "Zefyros Shipping": "Q1"}),
        ("Είδε τον Αλέξανδρο Βρακά. Ο Βρακάς γέλασε.", {"Αλέξανδρο Βρακά": "Q2", "Βρακάς": "Q2"}),
        ("Είδε την Αλεξάνδρα Βρακά.", {"Αλεξάνδρα Βρακά": None}),
        ("Πήγε από τη Σάμο στο λιμάνι της Σάμης.", {"Σάμο": None, "Σάμης": "Q3"}),
        ("Δεν έχει καμία ελπίδα.", {}),
        ("Σπούδασε στο Πανεπιστήμιο Αθηνών.", {"Πανεπιστήμιο Αθηνών": None}),
        ("Μίλησε ο Γιάννης Λέκκας.", {"Γιάννης Λέκκας": None}),
        ("Ζει στη Γαλλία.", {}),
        ("Το πλοίο έφτασε στον Πειραιά. Η Πειραιώς έχει κέρδη.", {"Πειραιά": None, "Πειραιώς": "Q8"}),
        ("Μίλησε ο Α. Βρακάς.", {"Α. Βρακάς": "Q2"}),
        ("Η δήλωση του Κυρ. Μητσοτάκη.", {"Κυρ. Μητσοτάκη": "Q9"}),
        ("Μίλησε ο Ν. Βρακάς.", {"Ν. Βρακάς": None}),
        ("Μίλησε η Α. Βρακά.", {"Α. Βρακά": None}),
        ("Μίλησε ο Γ. Λέκκας.", {"Γ. Λέκκας": None}),
        ("Μίλησε ο Αντώνης Βρακάς. Ο Α. Βρακάς έφυγε.", {"Αντώνης Βρακάς": None, "Α. Βρακάς": None}),
        ("Ο Μητσοτάκης έφυγε.", {"Μητσοτάκης": "Q9"}),
        ("Μίλησε ο Κώστας Μητσοτάκης. Ο Μητσοτάκης έφυγε.", {"Κώστας Μητσοτάκης": None, "Μητσοτάκης": None}),
        (
            "Ο Κυριάκος Μητσοτάκης είδε τον Νίκο Μητσοτάκη. Ο Μητσοτάκης έφυγε.",
            {"Κυριάκος Μητσοτάκης": "Q9", "Νίκο Μητσοτάκη": None, "Μητσοτάκης": None},
        ),
        ("Η εταιρεία Ζέφυρος Ναυτιλιακή Α.Ε. έχει κέρδη.", {"Ζέφυρος Ναυτιλιακή Α.Ε.": "Q1"}),
        ("Η Άτλας Τεχνική έχει κέρδη.", {"Άτλας Τεχνική": "Q10"}),
    ],
)
def test_a_users_gazetteer(listed, text, ids):
    assert column(listed, text, "gazetteer_id") == ids


def test_the_gazetteer_decides_type_name_and_key(listed):
    mentions = listed.tag("Αγόρασε την Ελπίδα από τη ΖΕΦΝΑ, δηλαδή τη Ζέφυρο Ναυτιλιακή.")
    assert mentions["type"].to_pylist() == ["PRODUCT", "ORG", "ORG"]
    assert mentions["name"].to_pylist()[1:] == ["Ζέφυρος Ναυτιλιακή"] * 2
    assert len(set(mentions["entity_key"].to_pylist())) == 2


STORY = "Τα πλοία της Ζεφύρου Ναυτιλιακής έδεσαν στη Σάμη. Μίλησε ο Α. Βρακάς για την Άτλας Τεχνική."


def test_a_packed_gazetteer_is_not_read_again(listed, monkeypatch):
    files = listed.pack()
    monkeypatch.delattr(prepared_gazetteer, "entry_words")
    unpacked = Tagger.unpack(files)
    assert (unpacked.model_id, unpacked.gazetteer_id) == (listed.model_id, listed.gazetteer_id)
    assert unpacked.tag(STORY)["gazetteer_id"].to_pylist() == ["Q1", "Q3", "Q2", "Q10"]


def test_words_that_are_missing_damaged_or_another_models_are_made_again(listed):
    files = listed.pack()
    words = files.pop(prepared_gazetteer.WORDS_FILE)
    assert prepared_gazetteer.stored_words({prepared_gazetteer.WORDS_FILE: words}, "another") is None
    for stored in ({}, {prepared_gazetteer.WORDS_FILE: words[:20] + bytes(40) + words[60:]}):
        assert Tagger.unpack(files | stored).tag(STORY).equals(listed.tag(STORY))


def test_a_gazetteer_saved_another_way_is_the_same(listed, tmp_path):
    header, *rows = NAMES.replace(",", ";").splitlines()
    (tmp_path / "names.csv").write_bytes(
        "\r\n".join(["Ονόματα", header.upper(), *reversed(rows), ";;;"]).encode("cp1253")
    )
    assert ner_features.load("el", tmp_path / "names.csv").gazetteer_id == listed.gazetteer_id


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,type\nΑθήνα,GPE\nΒόλος,TOWN\n", "line 3: unknown type 'TOWN'"),
        ("name,type\nΑθήνα,GPE\n--,GPE\n", "line 3: a name needs"),
        ("name,id\nΑθήνα,1\n", "type"),
        ("name,type\n", "no names"),
    ],
)
def test_a_bad_gazetteer(tmp_path, content, message):
    (tmp_path / "names.csv").write_text(content, "utf-8")
    with pytest.raises(UserError, match=message):
        ner_features.load("el", tmp_path / "names.csv")
