"""What the forest, and each group of its features, is worth."""

from collections.abc import Sequence
from dataclasses import replace

from ner_features.model.decoding import CandidateVotes
from ner_features.model.evidence import ListedTokens
from ner_features.model.forest import flatten
from ner_features.model.forest_input import CLASSES, FEATURES
from ner_features.model.model import Model
from ner_features.tagger import Tagger
from ner_features.tagger.articles import ArticleBatch
from ner_features.tagger.tagger import Labelling
from ner_features.text.spans import Labelled
from ner_features.training.annotations import AnnotatedText, into_stories
from ner_features.training.evaluation import find_mentions, score_mentions
from ner_features.training.forest import fit_forest
from ner_features.training.trainer import Training

# A feature belongs to a group if its name has one of these parts.
GROUPS = {
    "the gazetteer": {"gazetteer"},
    "other occurrences": {"echo"},
    "lemma, POS and morphology": {"lemma", "pos", "morphology"},
}


def ablate(model: Model, training: Training, documents: Sequence[AnnotatedText]) -> dict[str, list[float]]:
    """F1 of each variant on the documents as they are, and with lone sentences gathered into stories."""
    recipe, whole = training.recipe, Tagger(model)
    versions = documents, into_stories(documents, 1, recipe.seed)

    def f1_of(tagger: Tagger, label: Labelling | None = None) -> list[float]:
        return [round(score_mentions(each, find_mentions(tagger, each, label))["f1"], 4) for each in versions]

    def by_sequence_scores(batch: ArticleBatch, listed: ListedTokens) -> Labelled:
        evidence = whole.labeller.evidence(batch.tokens, batch.wanted, listed)
        return whole.labeller.decode(batch.tokens, CandidateVotes(*evidence.candidates), evidence.grammar)

    scores = {"sequence scores alone": f1_of(whole, by_sequence_scores), "whole forest": f1_of(whole)}
    for group, parts in GROUPS.items():
        without = [name for name in FEATURES if parts & set(name.split("_"))]
        classifier = fit_forest(training.rows, training.material.corpus, recipe.forest, recipe.seed, without)
        scores[f"forest without {group}"] = f1_of(Tagger(replace(model, forest=flatten(classifier, CLASSES))))
    return scores
