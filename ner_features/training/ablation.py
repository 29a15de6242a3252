"""What the forest, and each group of its features, is worth."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ner_features.model.decoding import CandidateVotes
from ner_features.model.forest import flatten
from ner_features.model.forest_input import CLASSES, TRAINED_FEATURES
from ner_features.model.model import Model
from ner_features.tagger import Tagger
from ner_features.training.annotations import AnnotatedText
from ner_features.training.evaluation import find_mentions, score_mentions
from ner_features.training.trainer import Training

# A feature belongs to a group if its name has one of these parts.
GROUPS = {
    "the gazetteer": {"gazetteer"},
    "the rest of the article": {"echo", "name", "partner"},
    "lemma, POS and morphology": {"lemma", "pos", "morphology"},
}
FEWEST_SENTENCES = 4  # in a whole article


def ablate(
    model: Model, training: Training, held_out: Mapping[str, Sequence[AnnotatedText]]
) -> dict[str, dict[str, float]]:
    """Each variant's F1 on the folds of the training data, and on the held-out files. Each has its own calibration."""
    forests, passages = training.forests, training.material.corpus.passages
    is_whole = np.diff(np.searchsorted(passages.sentences, passages.article_tokens)) >= FEWEST_SENTENCES
    parts = {"folds: articles": is_whole, "folds: sentences": ~is_whole}

    def scores_of(variant: Model, votes: CandidateVotes) -> dict[str, float]:
        calibration = forests.calibrate(votes)
        tagger = Tagger(replace(variant, calibration=calibration))
        scores = {
            name: forests.f1(votes, calibration, passages.for_each_token(articles))
            for name, articles in parts.items()
            if articles.any()
        }
        scores |= {name: score_mentions(each, find_mentions(tagger, each))["f1"] for name, each in held_out.items()}
        return {name: round(score, 4) for name, score in scores.items()}

    never_asked = replace(model, thresholds=model.thresholds.model_copy(update={"settled": 0}))
    table = {
        "sequence scores alone": scores_of(never_asked, forests.sequence_votes()),
        "whole forest": scores_of(model, forests.held_out_votes()),
    }
    for group, marks in GROUPS.items():
        without = [name for name in TRAINED_FEATURES if marks & set(name.split("_"))]
        variant = replace(model, forest=flatten(forests.fit(without), CLASSES))
        table[f"forest without {group}"] = scores_of(variant, forests.held_out_votes(without))
    return table
