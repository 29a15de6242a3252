"""The entity tagger: the steps that join the model, the gazetteers and naming. `tagger.py` has them in order."""

from pathlib import Path

from ner_features.bundle import MANIFEST, TAGGER, read_folder
from ner_features.model.stored import unpack_model
from ner_features.resources import shipped
from ner_features.tagger.tagger import Tagged, Tagger
from ner_features.tagger.user_gazetteer import read_gazetteer

__all__ = ["Tagged", "Tagger", "load"]


def load(model: str | Path = "el", gazetteer: str | Path | None = None) -> Tagger:
    """The bundled model of a language, or the one in a folder, with a user's list of names if given."""
    bundled = {path.parent.name: path.parent for path in shipped("models").glob(f"*/{MANIFEST}")}
    location = bundled.get(model, model) if isinstance(model, str) else model
    files = read_folder(TAGGER, location, advice=f", or a bundled language: {', '.join(bundled)}")
    loaded = unpack_model(files, str(location))
    return Tagger(loaded, None if gazetteer is None else read_gazetteer(gazetteer, list(loaded.types)), files)
