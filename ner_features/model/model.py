"""A trained model: its weights, word lists, rules and thresholds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from ner_features.model.candidates import Gate, SequenceModel
from ner_features.model.decoding import Calibration
from ner_features.model.forest import FlatForest
from ner_features.model.lemmas import Lemmatiser
from ner_features.model.network import WindowNetwork
from ner_features.model.thresholds import Thresholds
from ner_features.model.word_features import WordFeatures
from ner_features.text.language import Language
from ner_features.text.lexicon import Lexicon
from ner_features.text.spans import EntityTypes


@dataclass(frozen=True)
class Model:
    """All that a tagger's results depend on, but for the user's gazetteer. It is only data: a `Labeller` runs it."""

    types: EntityTypes
    features: WordFeatures
    gate: Gate | None  # a model of little data has none
    sequence: SequenceModel
    grammar: WindowNetwork | None  # nor has one that was trained without a treebank
    lemmas: Lemmatiser
    forest: FlatForest
    forest_features: tuple[str, ...]  # among forest_input.FEATURES, in the forest's order
    calibration: Calibration
    thresholds: Thresholds
    names: pa.Table  # its own gazetteer's entries
    sentence_hashes: np.ndarray  # of the sentences that it was trained on, so that `study` can avoid them
    about: dict[str, Any]  # its data, licence and scores

    @property
    def lexicon(self) -> Lexicon:
        return self.features.lexicon

    @property
    def language(self) -> Language:
        return self.lexicon.language
