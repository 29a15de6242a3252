"""Headers and footers, stories and entities, as nights go by."""

import random
from collections import defaultdict
from datetime import date, timedelta

import pytest

from ner_features.dataset import periods
from ner_features.errors import UserError
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.settings import TagSettings
from ner_features.pipelines.tag import tag
from tests.pipelines.archive import Archive, story
from tests.pipelines.faults import check_what_readers_see, failing_at

FOOTER = "Ακολουθήστε τον Φάρο για όλες τις ειδήσεις της Κρήτης."
WORDS = """έργο δρόμος λιμάνι σχολείο νόμος αγορά τιμή νερό πόλη νησί βροχή μέτρο σχέδιο ψήφος και για από με στο το
νέο μεγάλο άνοιξε έκλεισε είπε ζήτησε θα δεν"""
PEOPLE = ["Νίκος Παπαδάκης", "Γιώργος Παπαδάκης", "Παπαδάκης", "Αλέξης Σταθογιάννης", "Σταθογιάννης", "Ν. Παπαδάκης"]
FORECAST = (
    "Η υπηρεσία προβλέπει για τη {} τοπικές βροχές στα δυτικά και λίγες νεφώσεις στην υπόλοιπη χώρα. Οι άνεμοι θα"
    " πνέουν βόρειοι με ένταση {} μποφόρ και θα εξασθενήσουν το βράδυ. Η θερμοκρασία θα κυμανθεί από {} έως {} βαθμούς"
    " και στα ορεινά θα είναι λίγο χαμηλότερη, ενώ η ορατότητα θα είναι περιορισμένη τις πρωινές ώρες στα ηπειρωτικά."
)


def prose(seed, words=80):
    return " ".join(random.Random(seed).choices(WORDS.split(), k=words)) + " σήμερα."


def with_footer(number, **fields):
    return story(number, f"ο Νίκος {prose(number, 20)} {FOOTER}", **fields)


def surfaces(archive):
    return {row["surface"] for row in archive.rows("mentions")}


def groups(pairs):
    """What is together, whatever each group is called."""
    members = defaultdict(list)
    for name, member in pairs:
        members[name].append(repr(member))
    return sorted(map(sorted, members.values()))


def stories(archive):
    return groups((row["story_id"], row["article_id"]) for row in archive.rows("stories"))


def test_a_footer_is_learned_and_the_stored_articles_that_have_it_are_redone(archive, fake_tagger):
    archive.deliver("1.jsonl", *map(with_footer, range(3)), *map(story, range(10, 40)))
    archive.run()
    assert "Φάρο" in surfaces(archive)
    texts, fake_tagger.articles_tagged = archive.texts(), 0

    archive.deliver("2.jsonl", *map(with_footer, range(3, 6)))
    assert archive.run()["redone"] == 3
    assert fake_tagger.articles_tagged == 3 + 3
    assert "Φάρο" not in surfaces(archive)
    assert texts.items() <= archive.texts().items()
    left_out = [
        (one["reason"], row["text"][one["start_char"] : one["end_char"]])
        for row in archive.rows("articles")
        for one in row["untagged"]
    ]
    assert left_out == [("footer", FOOTER)] * 6


def test_the_ending_of_one_article_that_came_in_many_versions_is_no_footer(archive):
    versions = [story(1, f"ο Νίκος {prose(0, 60)} {prose(one, 3)} {FOOTER}", version=one) for one in range(1, 7)]
    archive.deliver("1.jsonl", *versions)
    counts = archive.run()
    assert (counts["redone"], counts["with_page_text"], counts["mentions"]) == (1, 0, len(archive.rows("mentions")))
    assert "Φάρο" in surfaces(archive)


def test_a_learned_footer_stays_learned_and_is_its_outlets_alone(archive):
    archive.deliver("1.jsonl", *map(with_footer, range(5)))
    archive.run()
    archive.deliver("2.jsonl", *(story(number, deleted=True) for number in range(5)))
    archive.run()
    archive.deliver("3.jsonl", with_footer(7, date="2025-01-01"), with_footer(8, source="dyo"))
    assert archive.run()["with_page_text"] == 1
    assert {row["article_id"] for row in archive.rows("mentions") if row["surface"] == "Φάρο"} == {"8"}


def test_a_daily_report_keeps_the_sentence_that_it_always_ends_with(archive):
    ending = "Τα στοιχεία έδωσε το Χρηματιστήριο μετά το κλείσιμο."
    reports = [story(day, f"{prose(day, 20)} {ending}", date=f"2024-03-{day:02}") for day in range(1, 21)]
    archive.deliver("1.jsonl", *reports, *map(story, range(100, 150)))
    assert archive.run()["with_page_text"] == 0


def test_page_text_can_be_tagged(archive):
    archive.deliver("1.jsonl", *map(with_footer, range(6)), story(9, "έβρεξε πολύ. Πηγή: Reuters"))
    assert archive.run(settings={"tag_page_text": True})["with_page_text"] == 0
    assert {"Φάρο", "Reuters"} <= surfaces(archive)


def test_near_copies_are_one_story_across_outlets_nights_and_months(archive):
    words = prose(0, 200).split()
    archive.deliver("1.jsonl", story(1, " ".join(words), date="2024-02-29"), story(2, prose(1)))
    archive.run()
    cut, edited = words[:120], [*words[:50], "ωστόσο", *words[50:150], *words[151:]]
    under_a_new_lead = [prose(2, 50), *words]
    archive.deliver(
        "2.jsonl",
        story(3, " ".join(cut), source="dyo"),
        story(4, " ".join(edited), source="tria"),
        story(5, " ".join(under_a_new_lead), date="2024-02-29"),
    )
    archive.run()
    assert stories(archive) == [["'1'", "'3'", "'4'"], ["'2'"], ["'5'"]]


@pytest.mark.parametrize("source", ["ena", "dyo"])
def test_yesterdays_weather_is_another_story(archive, source):
    archive.deliver(
        "1.jsonl",
        story(1, FORECAST.format("Δευτέρα", 5, 9, 17), date="2024-03-04"),
        story(2, FORECAST.format("Δευτέρα", 5, 9, 17), date="2024-03-04", source="tria"),
        story(3, FORECAST.format("Τρίτη", 5, 9, 18), date="2024-03-05", source=source),
    )
    archive.run()
    assert stories(archive) == [["'1'", "'2'"], ["'3'"]]


def entities(archive):
    return groups((row["entity_id"], row["name"]) for row in archive.rows("entity_links"))


def test_a_users_file_joins_and_parts_entities_for_good(tmp_path):
    archive, file = Archive(tmp_path), tmp_path / "entities.csv"
    names = ["Νίκος Παπαδάκης", "Παπαδάκης", "Νικόλας Παπαδάκης", "Αλέξης Σταθογιάννης", "Σταθογιάννης"]
    records = [story(number, f"Χθες μίλησε στους κατοίκους ο {name}.") for number, name in enumerate(names)]
    archive.deliver("1.jsonl", *records[:1], *records[2:])
    archive.run()
    before, files = entities(archive), set(archive.output.glob("mentions/*"))
    assert before == [["'Αλέξης Σταθογιάννης'", "'Σταθογιάννης'"], ["'Νίκος Παπαδάκης'"], ["'Νικόλας Παπαδάκης'"]]

    file.write_text("name,same_as\nΝικόλας Παπαδάκης,νικος παπαδακης\nΣταθογιάννης,\n", encoding="utf-8")
    archive.run(entities=str(file))
    ruled = [["'Αλέξης Σταθογιάννης'"], ["'Νίκος Παπαδάκης'", "'Νικόλας Παπαδάκης'"], ["'Σταθογιάννης'"]]
    assert entities(archive) == ruled
    assert set(archive.output.glob("mentions/*")) == files

    file.write_text("name,same_as\nΖέφυρος,Σταθογιάννης\n", encoding="utf-8")
    with pytest.raises(UserError, match="line 2: no entity is called 'Ζέφυρος'"):
        archive.run(entities=str(file))
    archive.deliver("2.jsonl", story(9, "Σήμερα έφυγε από την πόλη ο Σταθογιάννης."))
    archive.run()
    assert entities(archive) == ruled
    archive.run(entities="none")
    assert entities(archive) == before


def random_records(chance):
    """Articles with copies, footers and shared surnames, then corrections and withdrawals of some with no footer."""
    records = []
    for number in range(60):
        day = date(2024, 1, 20) + timedelta(chance.choice([0, 0, 1, 10, 12, 13, 45, 400]))
        source, body = chance.choice(["ena", "dyo"]), prose(chance.randrange(25), 60)
        ending = FOOTER if source == "ena" and chance.random() < 0.8 else ""
        text = f"Χθες μίλησε ο {chance.choice(PEOPLE)}. Το {body} {ending}"
        records.append(story(number, text, source=source, date=chance.choice([str(day)] * 9 + [None]), version=1))
    for record in chance.sample([one for one in records if FOOTER not in one["text"]], 12):
        text = f"Σήμερα μίλησε ο {chance.choice(PEOPLE)}. Το {prose(chance.randrange(25), 60)}"
        records.append(record | {"version": 2} | chance.choice([{"text": text}, {"deleted": True}]))
    return records


def facts(archive):
    links = [(row.pop("entity_id"), row) for row in archive.rows("entity_links")]
    plain = ("mentions", "entities", "entity_days", "source_days")
    return groups(links), stories(archive), {table: sorted(map(repr, archive.rows(table))) for table in plain}


@pytest.mark.parametrize("seed", range(3))
def test_any_division_into_nights_gives_the_facts_of_one_run(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(periods, "PERIOD_ARTICLES", 16)
    chance = random.Random(seed)
    records = random_records(chance)
    clean, nightly = Archive(tmp_path / "clean"), Archive(tmp_path / "nightly")
    clean.deliver("all.jsonl", *records)
    assert clean.run()["with_page_text"]

    nights = defaultdict(list)
    for record in records:
        nights[chance.randrange(5)].append(record)
    for night, own in sorted(nights.items()):
        nightly.deliver(f"{night}.jsonl", *own)
        with failing_at(chance.randrange(150)):
            tag([nightly.inbox], nightly.output, InProcess(2), settings=TagSettings(part_megabytes=0.01))
        check_what_readers_see(nightly.output)
        nightly.run()
    assert facts(nightly) == facts(clean)
    assert any(len(group) > 1 for group in stories(clean))
    assert any(row["reason"] == "surname" for row in clean.rows("entity_links"))
