"""The stored form of a tagger or topic model: a JSON manifest beside arrays and tables, never a pickle."""

from ner_features.bundle.folders import bundled_models, check_destination, read_folder, write_folder
from ner_features.bundle.manifest import MANIFEST, TAGGER, TOPICS, BundleKind, model_id, short_digest
from ner_features.bundle.packing import Bundle, pack, unpacking
from ner_features.bundle.taggers import StoredModel, find_model

__all__ = [
    "MANIFEST",
    "TAGGER",
    "TOPICS",
    "Bundle",
    "BundleKind",
    "StoredModel",
    "bundled_models",
    "check_destination",
    "find_model",
    "model_id",
    "pack",
    "read_folder",
    "short_digest",
    "unpacking",
    "write_folder",
]
