import mmap
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ner_features.bundle import array_cache, find_model
from ner_features.bundle.array_cache import MOST_CACHED, cached_arrays
from ner_features.errors import UserError
from ner_features.tagger import Tagger
from tests.bundle.test_bundles import RELEASED, results

ARRAYS = {
    "rows": np.arange(15, dtype=np.int8).reshape(3, 5),
    "columns": np.arange(6.0).reshape(2, 3).T,
    "scalar": np.array(0.5, np.float32),
    "empty": np.zeros((0, 32), np.float32),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(array_cache, "SMALLEST_CACHED", 0)
    return tmp_path / "ner-features/models"


def had_to_unpack(stored=b"model", checksum="sum"):
    calls = []
    arrays = cached_arrays(stored, checksum, lambda: calls.append(1) or ARRAYS)
    assert list(arrays) == list(ARRAYS)
    for name, array in arrays.items():
        np.testing.assert_array_equal(array, ARRAYS[name], strict=True)
    return bool(calls)


def test_arrays_are_unpacked_once_and_then_mapped():
    assert [had_to_unpack(), had_to_unpack()] == [True, False]
    assert had_to_unpack(stored=b"other")
    assert had_to_unpack(checksum="other")
    rows = cached_arrays(b"model", "sum", dict)["rows"]
    assert isinstance(rows.base.base.obj, mmap.mmap)
    assert rows.ctypes.data % 64 == 0
    rows[0] = 9
    assert not had_to_unpack()


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda whole: whole[:9], lambda whole: whole[:-70], lambda whole: whole[:-64] + bytes(64)]
)
def test_a_damaged_cache_is_made_again(folder, damage):
    had_to_unpack()
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [had_to_unpack(), had_to_unpack()] == [True, False]


def test_several_may_fill_the_cache_at_once(folder):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: had_to_unpack(), range(8)))
    assert len(list(folder.iterdir())) == 1
    assert not had_to_unpack()


def test_a_full_disk_only_loses_the_short_cut(folder, monkeypatch):
    def full(arrays):
        raise OSError("No space left on device")

    monkeypatch.setattr(array_cache, "_pieces", full)
    assert [had_to_unpack(), had_to_unpack()] == [True, True]
    assert not list(folder.iterdir())


def test_the_model_that_was_used_longest_ago_makes_way(folder):
    for number in range(MOST_CACHED + 1):
        had_to_unpack(b"%d" % number)
        for path in folder.iterdir():
            os.utime(path, (0, path.stat().st_mtime - 9))
        assert not had_to_unpack(b"0")
    assert len(list(folder.iterdir())) == MOST_CACHED
    assert had_to_unpack(b"1")


def test_a_cached_model_gives_the_same_and_hides_no_damage(folder):
    stored = find_model(RELEASED / "tagger")
    first, second = Tagger.unpack(stored.files), Tagger.unpack(stored.files)
    assert len(list(folder.iterdir())) == 1
    assert results(first) == results(second)
    assert (stored.model_id, stored.language) == (first.model_id, "el")
    damaged = stored.files | {"arrays.npz.zst": stored.files["arrays.npz.zst"][:-1]}
    for reading in (lambda: Tagger.unpack(damaged), stored._replace(files=damaged).check):
        with pytest.raises(UserError, match=r"arrays\.npz\.zst is missing or damaged"):
            reading()
