"""Imports go one way."""

import ast
from collections import defaultdict

from ner_features.resources import PACKAGE

# A package imports only from the rows below its own, so those of one row know nothing of each other.
ORDER = [
    ["__main__"],
    ["cli"],
    ["pipelines"],
    ["spark"],
    ["reports", "answering"],
    ["retrieval"],
    ["analysis", "study"],
    ["training"],
    ["tagger", "topics"],
    ["model", "naming"],
    ["archive"],
    ["dataset"],
    ["corpus", "places"],
    ["text", "metrics", "bundle"],
    ["compiled", "config", "schemas", "storage"],
    ["errors", "resources", "urls", "entity_types"],
]
ROW = {name: row for row, names in enumerate(ORDER) for name in names}


def imported_names(path):
    """In full, wherever in the file they are imported."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imports():
    """For each package or top-level module, its files with each name that they import."""
    found = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        file = path.relative_to(PACKAGE)
        found[file.parts[0].removesuffix(".py")] += [(str(file), name.split(".")) for name in imported_names(path)]
    del found["__init__"]  # the public names, which are imported on first use
    return found


def test_every_package_has_its_place():
    assert set(imports()) == set(ROW)


def test_packages_import_only_from_below():
    upward = [
        f"{file} imports {'.'.join(name)}"
        for package, names in imports().items()
        for file, name in names
        if name[0] == "ner_features" and name[1] in ROW and name[1] != package and ROW[name[1]] <= ROW[package]
    ]
    assert upward == []


def test_only_the_spark_layers_use_pyspark():
    users = {package for package, names in imports().items() for _, name in names if name[0] == "pyspark"}
    assert users <= {"spark", "pipelines"}


def test_tagging_reads_no_installed_language():
    installed = {"language_data", "installed_rules", "installed_language", "cut"}
    readers = [
        file for room in ("model", "naming", "tagger") for file, name in imports()[room] if name[-1] in installed
    ]
    assert readers == []
