import os
import subprocess
import sys

from ner_features import compiled

SCRIPT = """
import sys
import numpy as np
from ner_features.compiled import kernel

def distinct(values):
    return np.count_nonzero(np.bincount(values))

distinct.__module__ = "ner_features.text.hashing"
distinct = kernel(distinct)
print(distinct(np.array([4, 4, 5])), sum(distinct.stats.cache_hits.values()), "scipy.linalg" in sys.modules)
"""


def test_compiling_is_paid_once_with_no_writable_home(tmp_path):
    (tmp_path / "home").touch()  # nothing can be made under a file, even by root
    settings = {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path), "XDG_CACHE_HOME": "", "NUMBA_CACHE_DIR": ""}
    (script := tmp_path / "script.py").write_text(SCRIPT)
    runs = [subprocess.check_output([sys.executable, script], env=os.environ | settings, text=True) for _ in range(2)]
    assert runs == ["2 0 True\n", "2 1 False\n"]


def test_machines_that_share_a_home_keep_their_kernels_apart(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    here = compiled._cache_folder.__wrapped__()
    monkeypatch.setattr(compiled.llvm, "get_host_cpu_name", lambda: "another")
    there = compiled._cache_folder.__wrapped__()
    assert here != there
    assert there.name.startswith("another-")
