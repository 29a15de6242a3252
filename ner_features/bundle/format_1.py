"""Models of format 1, which release 0.1.0 wrote, as manifests of format 2.

Their other files are read as they are. What they took from the installed package is frozen in format_1.yaml, so an old
model has the same results and the same id whatever becomes of `languages/`.
"""

from functools import cache
from pathlib import Path
from typing import Any

from ner_features.resources import read_yaml

_RENAMED_ARRAYS = {
    "sequencer.gate_margin": "gate.margin",
    "sequencer.transitions": "crf.transitions",
    "tables.known": "word_features.hashes",
    "tables.listed_roots": "word_features.listed_roots",
    "tables.listed_in": "word_features.listed_in",
    "tables.clusters": "word_features.clusters",
    "seen.sentences": "training.sentence_hashes",
}
_SCORER_KINDS = {
    "Linear": "linear",
    "Balls": "balls",
    "Boxes": "boxes",
    "Neighbours": "neighbours",
    "KernelMachine": "kernel_machine",
    "Layers": "layers",
    "Trees": "trees",
}


def tagger_manifest(old: dict[str, Any]) -> dict[str, Any]:
    frozen = _frozen()["tagger"]
    own_rules = frozen["languages"].get(old["language"], {})
    rules = {subject: common | own_rules.get(subject, {}) for subject, common in frozen["every_language"].items()}
    return {
        "checksums": {name: f"sha256:{digest}" for name, digest in old["sha256"].items()},
        "settings": {
            "language": {"code": old["language"], **rules},
            "types": {name: frozen["roles"].get(name.upper(), "name") for name in old["types"]},
            "thresholds": frozen["thresholds"],
            "linear_templates": frozen["linear_templates"],
            "forest_features": frozen["forest_features"],
        },
        "about": old["about"],
        "renamed_arrays": _RENAMED_ARRAYS,
    }


def topics_manifest(old: dict[str, Any]) -> dict[str, Any]:
    frozen = _frozen()["topics"]
    return {
        "checksums": {"arrays.npz": f"xxh3_64:{old['arrays_hash']}"},
        "settings": {
            "language": frozen["every_language"] | frozen["languages"][old["recipe"]["preparation"]["language"]],
            "labels": old["labels"],
            "recipe": old["recipe"],
            "scorer": _SCORER_KINDS[old["scorer"]],
            "scale": old["scale"],
            "values": old["values"],
        },
        "about": old["training"],
    }


@cache
def _frozen() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_suffix(".yaml"))
