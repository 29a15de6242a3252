"""A model as a bundle. The names in this file are the stored format's: they stay when the code's names change."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from ner_features.bundle import TAGGER, Bundle, pack, unpacking
from ner_features.model.candidates import Gate, SequenceModel
from ner_features.model.decoding import Calibration
from ner_features.model.forest import FlatForest
from ner_features.model.forest_input import FEATURES
from ner_features.model.lemmas import Lemmatiser
from ner_features.model.linear import LinearCrf, template_places
from ner_features.model.memory import aligned
from ner_features.model.model import Model
from ner_features.model.network import WindowNetwork
from ner_features.model.thresholds import Thresholds
from ner_features.model.word_features import FeatureTables, WordFeatures
from ner_features.text.contexts import CONTEXTS
from ner_features.text.language import Language
from ner_features.text.lexicon import Lexicon, LexiconEntries
from ner_features.text.rules import LanguageRules
from ner_features.text.spans import Role

ARRAYS, NAMES, LEMMAS = TAGGER.files

# For each part of a model, the stored name of each of its fields. An array is stored as "<part>.<name>".
_NETWORK = {
    "embeddings": "embeddings",
    "embedding_scales": "embedding_scales",
    "window": "window",
    "contexts": "contexts",
    "strides": "strides",
    "layers": "layers",
    "biases": "biases",
    "output": "output",
    "output_bias": "output_bias",
}
_LAYOUTS = {
    "gate": _NETWORK,
    "grammar": _NETWORK,
    "entities": _NETWORK,
    "linear": {"weights": "weights", "scale": "scale"},
    "forest": {
        "roots": "roots",
        "depths": "depths",
        "features": "feature",
        "thresholds": "threshold",
        "left_children": "left",
        "shares": "shares",
    },
    "calibration": {"raw": "raw", "right": "right"},
    "lexicon": {
        "hashes": "hashes",
        "usual_case": "usual_case",
        "capital_share": "capital_share",
        "accent": "accent",
        "acronym": "acronym",
        "latin": "latin",
        "vectors": "vectors",
    },
    "word_features": {
        "known": "hashes",
        "listed_roots": "listed_roots",
        "listed_in": "listed_in",
        "clusters": "clusters",
    },
}
_LEMMAS = {"known": "known", "rules": "rules", "by_frequency": "by_frequency"}
_GATE_MARGIN, _TRANSITIONS, _SENTENCE_HASHES = "gate.margin", "crf.transitions", "training.sentence_hashes"
_FORMAT_1_TEMPLATE_STEP = 1 << 56

P = TypeVar("P")


def pack_model(model: Model) -> dict[str, bytes]:
    settings = {
        "language": model.language.rules.model_dump(mode="json"),
        "types": model.types,
        "thresholds": model.thresholds.model_dump(mode="json"),
        "linear_templates": model.sequence.linear.templates,
        "linear_template_step": model.sequence.linear.template_step,
        "forest_features": model.forest_features,
    }
    lemmas = {stored: getattr(model.lemmas, field) for field, stored in _LEMMAS.items()}
    return pack(TAGGER, Bundle(settings, model.about, {ARRAYS: _arrays(model), NAMES: model.names, LEMMAS: lemmas}))


def unpack_model(files: Mapping[str, bytes], place: str) -> Model:
    """From the files of any format. Errors name them as being at `place`."""
    with unpacking(TAGGER, files, place) as bundle:
        return _model(bundle)


def _arrays(model: Model) -> dict[str, np.ndarray]:
    parts = {
        "gate": model.gate.network if model.gate else None,
        "grammar": model.grammar,
        "entities": model.sequence.network,
        "linear": model.sequence.linear,
        "forest": model.forest,
        "calibration": model.calibration,
        "lexicon": model.lexicon.entries,
        "word_features": model.features.tables,
    }
    arrays = {
        f"{name}.{stored}": getattr(part, field)
        for name, part in parts.items()
        if part is not None
        for field, stored in _LAYOUTS[name].items()
    }
    if model.gate:
        arrays[_GATE_MARGIN] = np.array(model.gate.margin, np.float32)
    return arrays | {_TRANSITIONS: model.sequence.transitions, _SENTENCE_HASHES: model.sentence_hashes}


def _model(bundle: Bundle) -> Model:
    settings, arrays = bundle.settings, bundle.contents[ARRAYS]
    _check(settings, arrays)

    def part(name: str, kind: Callable[..., P], **other_fields: Any) -> P:
        # Taken out one by one, so that only one array at a time is held twice, if it must be copied.
        fields = {field: aligned(arrays.pop(f"{name}.{stored}")) for field, stored in _LAYOUTS[name].items()}
        return kind(**fields, **other_fields)

    language = Language(LanguageRules.model_validate(settings["language"]))
    lexicon = Lexicon(language, part("lexicon", LexiconEntries))
    step = int(settings.get("linear_template_step", _FORMAT_1_TEMPLATE_STEP))
    linear = part(
        "linear",
        LinearCrf,
        templates=tuple(settings["linear_templates"]),
        template_step=step,
    )
    return Model(
        types={name: Role(role) for name, role in settings["types"].items()},
        features=WordFeatures(lexicon, part("word_features", FeatureTables)),
        gate=Gate(part("gate", WindowNetwork), float(arrays[_GATE_MARGIN])) if "gate.window" in arrays else None,
        sequence=SequenceModel(part("entities", WindowNetwork), linear, arrays[_TRANSITIONS]),
        grammar=part("grammar", WindowNetwork) if "grammar.window" in arrays else None,
        lemmas=Lemmatiser(**{field: bundle.contents[LEMMAS][stored] for field, stored in _LEMMAS.items()}),
        forest=part("forest", FlatForest),
        forest_features=tuple(settings["forest_features"]),
        calibration=part("calibration", Calibration),
        thresholds=Thresholds.model_validate(settings["thresholds"]),
        names=bundle.contents[NAMES],
        sentence_hashes=arrays[_SENTENCE_HASHES],
        about=bundle.about,
    )


def _check(settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """The settings must fit the arrays, since kernels do not check their indices."""
    if unknown := [name for name in settings["forest_features"] if name not in FEATURES]:
        raise ValueError(f"this release has no feature {', '.join(unknown)}")
    if arrays["forest.feature"].max() >= len(settings["forest_features"]):
        raise ValueError("the forest has more features than are named")
    if len(arrays[_TRANSITIONS]) != 2 * len(settings["types"]) + 1:
        raise ValueError("the model has another number of types")
    contexts = min(len(array) for name, array in arrays.items() if name.endswith(".contexts"))
    if settings["language"]["writing"].get("hyphen_parts_names") and contexts < CONTEXTS:
        raise ValueError("the networks do not know words that a hyphen joins")
    template_places(tuple(settings["linear_templates"]))  # raises if it cannot read one
