"""The `kernel` decorator: numba compilation that is paid once, wherever the code runs."""

import hashlib
import importlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import binding as llvm
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserProvidedCacheLocator
from numba.core.runtime import rtsys

from ner_features.resources import PACKAGE, private_folder, user_cache

KERNEL_HOMES = ("compiled.py", "text", "model", "naming", "tagger", "training", "topics", "archive")


class Locator(UserProvidedCacheLocator):
    """Leaves the source's path and time out of the cache's key: on a cluster they are new in every run."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return Path(py_file).parent.name

    def get_source_stamp(self) -> int:
        return 0


class _Pickling(CompileResultCacheImpl):
    """Leaves out the empty environments of numba's own functions, as loading one imports its module, and so SciPy."""

    def reduce(self, cres: Any) -> tuple[Any, ...]:
        *fields, environments = super().reduce(cres)
        return (*fields, tuple(each for each in environments if each.consts))


class _MachineCode(FunctionCache):
    """numba's cache, which would get the whole compiler ready only to load what is compiled."""

    _impl_class = _Pickling

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # These two define the symbols that machine code may refer to.
        importlib.import_module("numba.cpython.hashing")
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile `function` on first call, and keep the machine code on disk.

    Indices are not checked. Hot loops cast theirs to np.uint64, which spares numba's test for a negative one.
    """
    assert function.__module__.split(".")[1] in KERNEL_HOMES, "a change to this kernel would go unnoticed"
    folder, config = _cache_folder(), vars(numba.config)
    ours = {"CACHE_DIR": str(folder), "CACHE_LOCATOR_CLASSES": f"{__name__}.Locator"}
    users = {name: config[name] for name in ours}
    config.update(ours)
    try:
        options |= {"fastmath": {"contract", "reassoc", "nsz", "arcp"}, "error_model": "numpy", "nogil": True}
        compiled = numba.njit(**options)(function)
        if folder:
            compiled._cache = _MachineCode(function)
        return compiled
    finally:
        config.update(users)


def loop(function: Callable[..., Any]) -> Any:
    """A kernel that makes no arrays, and so need not count references, which in a hot loop takes most of the time."""
    return kernel(function, _nrt=False)


def constants(*values: int) -> tuple[int, ...]:
    """For kernels to pass to each other. Given one of Python's integers, numba compiles the callee for that value."""
    return tuple(np.array(values, np.int64))


def inlined(function: Callable[..., Any]) -> Any:
    """A step of a kernel, too small to be worth a call."""
    return numba.njit(inline="always", error_model="numpy")(function)


@cache
def _cache_folder() -> Path | None:
    """A private, writable folder named after the kernels' source and the processor, as machines may share a home.

    numba notices a change only in a kernel's own file, not in the files of the kernels that it calls.
    """
    digest = hashlib.sha256(
        b"".join(
            path.read_bytes()
            for path in sorted(PACKAGE.rglob("*.py"))
            if path.relative_to(PACKAGE).parts[0] in KERNEL_HOMES
        )
    )
    digest.update(llvm.get_host_cpu_features().flatten().encode())
    name = f"{llvm.get_host_cpu_name()}-{digest.hexdigest()[:16]}"
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return private_folder(name, [*([Path(chosen) / "ner-features"] if chosen else []), user_cache() / "kernels"])
