"""The index is a cache: whatever happens to it or to the data set, a search gives the standing articles."""

import os
import shutil
import time

import pytest

from ner_features.analysis.selection import Filters, ask
from ner_features.dataset import Dataset
from ner_features.retrieval import cache, index
from ner_features.retrieval.search import search
from tests.pipelines.archive import Archive, story
from tests.pipelines.conftest import fake_tagger  # noqa: F401


class Counting(index.Progress):
    def __init__(self, stop_at=None):
        self.done, self.stop_at = 0, stop_at

    def indexed(self, done, total):
        self.done = done
        if done == self.stop_at:
            raise KeyboardInterrupt


def searched(archive, words, stop_at=None):
    """The ids found, and how many articles were indexed for that."""
    progress = Counting(stop_at)
    rows = ask(archive.output, Filters(), lambda selection: search(selection, words, 100, progress))
    return sorted(row["article_id"] for row in rows), progress.done


def night(archive, *records):
    archive.deliver(f"{len(list(archive.inbox.iterdir()))}.jsonl", *records)
    archive.run()


@pytest.fixture
def archive(tmp_path, index_cache, fake_tagger):  # noqa: F811
    archive = Archive(tmp_path)
    night(archive, story(1, "το μήλο είναι κόκκινο"), story(2, "το μήλο είναι πράσινο"))
    return archive


def test_corrections_and_withdrawals_never_come_back(archive):
    assert searched(archive, "μήλο") == (["1", "2"], 2)
    assert searched(archive, "μήλο") == (["1", "2"], 0)
    night(archive, story(1, "το αχλάδι είναι κόκκινο"))
    assert searched(archive, "μήλο") == (["2"], 1)
    night(archive, {"id": "2", "withdrawn": True})
    assert searched(archive, "μήλο") == ([], 0)
    assert searched(archive, "αχλάδι") == (["1"], 0)
    night(archive, {"id": "1", "withdrawn": True})
    assert searched(archive, "αχλάδι") == ([], 0)


def test_merged_parts_are_not_indexed_again(archive, monkeypatch):
    monkeypatch.setattr("ner_features.pipelines.merging.MOST_SMALL_FILES", 1)
    searched(archive, "μήλο")
    night(archive, story(3, "ένα μήλο την ημέρα"))
    assert len(Dataset.open(archive.output).manifest.parts) == 1
    assert searched(archive, "μήλο") == (["1", "2", "3"], 1)


def test_a_footer_that_is_learned_later_is_no_longer_found(archive):
    footer = "Ακολουθήστε τη σελίδα μας για όλες τις ειδήσεις της ημέρας."
    texts = [f"Η είδηση {' '.join(f'λέξη{n}α{place}' for place in range(30))}. {footer}" for n in range(10, 18)]
    records = [story(number, text) for number, text in enumerate(texts, 10)]
    night(archive, records[0])
    assert searched(archive, "ακολουθήστε")[0] == ["10"]
    night(archive, *records[1:])
    assert searched(archive, "ακολουθήστε")[0] == []


def test_a_data_set_made_again_in_the_same_place(archive):
    searched(archive, "μήλο")
    shutil.rmtree(archive.output)
    shutil.rmtree(archive.inbox)
    night(Archive(archive.inbox.parent), story(1, "το σύκο είναι ώριμο"))
    assert (searched(archive, "μήλο")[0], searched(archive, "σύκο")[0]) == ([], ["1"])


def test_interrupted_indexing_goes_on_from_its_last_commit(archive, monkeypatch):
    monkeypatch.setattr(index, "COMMIT_ARTICLES", 1)
    night(archive, story(3, "ένα μήλο την ημέρα"), story(4, "μήλα και πορτοκάλια"))
    with pytest.raises(KeyboardInterrupt):
        searched(archive, "μήλο", stop_at=3)
    assert searched(archive, "μήλο") == (["1", "2", "3", "4"], 2)


def test_a_damaged_or_outdated_index_is_made_again(archive, index_cache, monkeypatch):
    searched(archive, "μήλο")
    for pattern in ("*.idx", "*.store", "meta.json", "seal.json"):
        for damage in (lambda file: file.unlink(), lambda file: file.write_bytes(bytes(file.stat().st_size))):
            damage(next(index_cache.rglob(pattern)))
            assert searched(archive, "μήλο") == (["1", "2"], 2), pattern
    monkeypatch.setattr(index, "_version", lambda analyser: "another")
    assert searched(archive, "μήλο") == (["1", "2"], 2)


def test_the_index_is_private_and_apart_and_holds_no_text(archive, index_cache):
    before = sorted(archive.output.rglob("*"))
    searched(archive, "μήλο")
    assert sorted(archive.output.rglob("*")) == before
    assert (index_cache / "ner-features" / "search").stat().st_mode & 0o077 == 0
    files = [file for file in index_cache.rglob("*") if file.is_file()]
    assert files and not any("κόκκινο".encode() in file.read_bytes() for file in files)


def test_with_no_home_the_index_is_among_the_temporary_files(archive, index_cache, tmp_path, monkeypatch):
    index_cache.write_text("not a folder")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert searched(archive, "μήλο") == (["1", "2"], 2)
    assert list(tmp_path.glob("ner-features-search-*/*/meta.json"))


def test_an_index_that_is_long_unused_is_removed(archive):
    old = cache.IndexFolder("/deleted", "")
    with old.locked(print):
        old.clear()
    os.utime(old.path.with_suffix(".lock"), (time.time() - cache.UNUSED_SECONDS - 1,) * 2)
    searched(archive, "μήλο")
    assert not old.path.exists()
