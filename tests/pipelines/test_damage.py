"""A missing, truncated or stray file is noticed, and `--repair` is a way back."""

import shutil

import pytest

import ner_features
from ner_features.dataset.status import status_of
from ner_features.errors import Damaged
from tests.pipelines.archive import content, edited, story
from tests.pipelines.faults import failing_at

FOLDERS = ["articles", "mentions", "entity_days", "source_days", "changes", "runs", "rejects"]
FOLDERS += [f"_ner_features/{name}" for name in ("index", "history", "outlines", "keys", "names", "ledger")]
DAMAGE = {
    "deleted": lambda file: file.unlink(),
    "truncated": lambda file: file.write_bytes(file.read_bytes()[:-20]),
}


@pytest.fixture
def whole(archive):
    """The rows that a repair must give back."""
    archive.deliver("1.jsonl", story(1), story(2), story(3), story(4, id="3", version=3, date="2024-04-01"), "broken")
    archive.run()
    archive.deliver("2.jsonl", edited(1, "Κώστας"), {"id": "2", "withdrawn": True})
    archive.run()
    return published(archive)


def published(archive):
    return {table: content(archive.output)[table] for table in ("articles", "mentions", "entity_days", "source_days")}


def largest(archive, folder):
    return max((archive.output / folder).iterdir(), key=lambda file: ("empty" not in file.name, file.stat().st_size))


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("folder", FOLDERS)
def test_damage_is_named_and_repaired(archive, whole, folder, damage):
    file = largest(archive, folder)
    DAMAGE[damage](file)
    for command in (archive.run, lambda: status_of(archive.output), lambda: ner_features.open(archive.output)):
        with pytest.raises(Damaged, match=f"{file.name} .* --repair"):
            command()
    archive.run(repair=True)
    assert published(archive) == whole
    archive.deliver("3.jsonl", edited(4, "Παλιός", id="3", version=2, date="2024-04-01"), story(2))
    assert archive.run()["taken"] == 0


@pytest.mark.parametrize("name", ["1.jsonl", "2.jsonl"])
def test_lost_articles_come_back_under_their_ids_when_they_are_sent_again(archive, whole, tmp_path, name):
    before = archive.texts()
    for file in archive.output.glob("articles/*"):
        file.unlink()
    (archive.inbox / name).rename(tmp_path / name)
    assert archive.run(repair=True)["lost"] == 3
    assert archive.texts().items() < before.items()
    shutil.copy(tmp_path / name, archive.inbox / "again.jsonl")
    archive.run()
    assert archive.texts() == before


def test_a_stray_part_and_one_that_is_garbled_at_its_own_size(archive, whole):
    file = largest(archive, "mentions")
    shutil.copy(file, file.with_name("part-restored.parquet"))
    with pytest.raises(Damaged, match=r"part-restored\.parquet is not one of"):
        archive.run()
    file.write_bytes(bytes(file.stat().st_size))
    archive.run(repair=True)
    assert published(archive) == whole
    assert len(list(archive.output.glob("_ner_features/damaged/*"))) == 2


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_model_is_given_again(archive, whole, damage):
    DAMAGE[damage](largest(archive, "_ner_features/models"))
    for repair in (False, True):
        with pytest.raises(Damaged, match=r"model-el\.zip .* --repair --model MODEL"):
            archive.run(repair=repair)
    archive.run(repair=True, model="el")
    assert published(archive) == whole


def test_a_repair_can_be_killed(archive, whole):
    largest(archive, "articles").unlink()
    for step in range(0, 100, 7):
        with failing_at(step):
            archive.run(repair=True)
    archive.run(repair=True)
    assert published(archive) == whole
