"""A tagger's model as files, for a process that hands it on: nothing is unpacked, and numba is not imported."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ner_features.bundle.folders import bundled_models, read_folder
from ner_features.bundle.manifest import TAGGER, blaming_manifest, check_file, model_id, read_manifest


class StoredModel(NamedTuple):
    """Its files, and what its manifest says."""

    files: Mapping[str, bytes]
    place: str  # where errors say that it is
    model_id: str
    language: str

    def check(self) -> None:
        """Raise for a damaged file now, as unpacking would later."""
        with blaming_manifest(self.place):
            manifest = read_manifest(TAGGER, self.files, self.place)
            for name in TAGGER.files:
                check_file(name, self.files.get(name, b""), manifest, self.place)


def find_model(model: str | Path) -> StoredModel:
    """The bundled model of a language, or the one in a folder."""
    bundled = bundled_models(TAGGER)
    location = bundled.get(model, model) if isinstance(model, str) else model
    files = read_folder(TAGGER, location, advice=f", or a bundled language: {', '.join(bundled)}")
    with blaming_manifest(str(location)):
        language = read_manifest(TAGGER, files, str(location)).settings["language"]["code"]
        return StoredModel(files, str(location), model_id(TAGGER, files), language)
