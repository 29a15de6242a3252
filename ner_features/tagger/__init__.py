"""The entity tagger: the steps that join the model, the gazetteers and naming. `tagger.py` has them in order."""

from pathlib import Path

from ner_features.bundle import find_model
from ner_features.model.stored import unpack_model
from ner_features.tagger.tagger import Tagged, Tagger
from ner_features.tagger.user_gazetteer import read_gazetteer

__all__ = ["Tagged", "Tagger", "load"]


def load(model: str | Path = "el", gazetteer: str | Path | None = None) -> Tagger:
    """The bundled model of a language, or the one in a folder, with a user's list of names if given."""
    stored = find_model(model)
    loaded = unpack_model(stored.files, stored.place)
    return Tagger(loaded, None if gazetteer is None else read_gazetteer(gazetteer, list(loaded.types)), stored.files)
