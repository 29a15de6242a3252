"""Training: cross-validate, weigh the classifiers by how they did, then fit on all the texts."""

from typing import Any, cast

import numpy as np
from threadpoolctl import threadpool_limits

from ner_features.errors import UserError
from ner_features.topics.blending import fit_blend
from ner_features.topics.examples import Examples
from ner_features.topics.linear import Linear
from ner_features.topics.model import TopicModel
from ner_features.topics.pipeline import Classify, feature_steps
from ner_features.topics.preparation import with_language
from ner_features.topics.scorers import Scorer
from ner_features.topics.settings import Auto, NaiveBayes, NbSvm, Recipe, Single, Svm

# All are linear, so their blend is one linear model, and as quick as any of them.
AUTO_MEMBERS: dict[str, Single] = {
    "SVM": Svm(c=2),
    "class-balanced SVM": Svm(c=0.5, balanced=True),
    "NB-SVM": NbSvm(),
    "naive Bayes": NaiveBayes(smoothing=0.01),
}
# Further folds would cost time and move the weights very little.
ENOUGH_HELD_OUT = 8000
MAX_CLASSES = 500
MAX_CHARACTERS = 200_000_000


@threadpool_limits.wrap(limits=1)
def train(examples: Examples, recipe: Recipe | None = None, calibrate: bool = True) -> TopicModel:
    """Without `calibrate`, a single classifier skips cross-validation, and its probabilities only rank."""
    recipe = recipe or Recipe()
    labels = sorted({*examples.labels})
    _check(examples, labels)
    texts, classes = np.array(examples.texts, object), np.searchsorted(labels, examples.labels)
    recipe = recipe.model_copy(update={"preparation": with_language(recipe.preparation, examples.texts)})
    members = AUTO_MEMBERS if isinstance(recipe.classifier, Auto) else {recipe.classifier.kind: recipe.classifier}

    scores, truth = np.empty((len(members), 0, len(labels))), classes[:0]
    if calibrate or len(members) > 1:
        scores, truth = _cross_validate(texts, classes, recipe, list(members.values()))
    weights, offsets = fit_blend(scores, truth)

    features = feature_steps(recipe)
    vectors = features.fit_transform(texts, classes)
    scorers = [Classify(member, recipe.seed).fit(vectors, classes).scorer_ for member in members.values()]
    scorer, scale = (scorers[0], weights[0]) if len(scorers) == 1 else (_blend(scorers, weights, offsets), 1)

    summary: dict[str, Any] = {"texts": len(texts), "held_out": len(truth)}
    if len(truth):
        blended = np.tensordot(weights, scores, 1) + offsets
        summary["accuracy"] = float((blended.argmax(axis=1) == truth).mean())
        summary["members"] = dict(zip(members, (scores.argmax(axis=2) == truth).mean(axis=1).tolist(), strict=True))
    vocabulary = features["vectorise"].vocabulary_
    recipe = recipe.model_copy(update={"features": vocabulary.settings})
    return TopicModel(recipe, features["prepare"].rules_, labels, vocabulary, scorer, float(scale), summary)


def _check(examples: Examples, labels: list[str]) -> None:
    if len(labels) < 2:
        found = f"only one class, {labels[0]!r}" if labels else "no class"
        raise UserError(f"{examples.origin}: {found}. A classifier needs texts of at least two classes.")
    if len(labels) > MAX_CLASSES:
        raise UserError(
            f"{examples.origin}: {len(labels):,} different labels, and the limit is {MAX_CLASSES}. "
            "Check --label-column, or merge classes."
        )
    if sum(map(len, examples.texts)) > MAX_CHARACTERS:
        raise UserError(f"{examples.origin}: more than {MAX_CHARACTERS:,} characters of text. Train on a sample.")


def _folds(texts: np.ndarray, classes: np.ndarray, recipe: Recipe) -> np.ndarray:
    """Each class's texts are dealt round the folds. Copies of a text stay together, or they would flatter the score."""
    order = np.random.default_rng(recipe.seed).permutation(len(texts))
    dealt: dict[str, int] = {}
    for text in texts[order[np.argsort(classes[order], kind="stable")]]:
        dealt.setdefault(text, len(dealt) % recipe.folds)
    return np.array([dealt[text] for text in texts])


def _cross_validate(
    texts: np.ndarray, classes: np.ndarray, recipe: Recipe, members: list[Single]
) -> tuple[np.ndarray, np.ndarray]:
    """Held-out scores (members, texts, classes), and those texts' classes. Terms are chosen afresh in each fold."""
    folds, class_count = _folds(texts, classes, recipe), classes.max() + 1
    all_scores, truth = [np.empty((len(members), 0, class_count))], [classes[:0]]
    for fold in range(recipe.folds):
        seen = folds != fold
        known = np.unique(classes[seen])
        held_out = ~seen & np.isin(classes, known)
        if len(known) < 2 or not held_out.any() or sum(map(len, truth)) >= ENOUGH_HELD_OUT:
            continue
        features = feature_steps(recipe)
        vectors = features.fit_transform(texts[seen], classes[seen])
        unseen = features.transform(texts[held_out])
        scores = np.array(
            [Classify(m, recipe.seed).fit(vectors, classes[seen]).scorer_.scores(unseen) for m in members]
        )
        # A class whose only text is held out gets the lowest score.
        widened = np.repeat(scores.min(axis=2, keepdims=True), class_count, axis=2)
        widened[:, :, known] = scores
        all_scores.append(widened)
        truth.append(classes[held_out])
    return np.concatenate(all_scores, axis=1), np.concatenate(truth)


def _blend(scorers: list[Scorer], weights: np.ndarray, offsets: np.ndarray) -> Linear:
    parts = list(zip(weights.tolist(), cast(list[Linear], scorers), strict=True))
    return Linear(
        np.asarray(sum(weight * part.weights for weight, part in parts)),
        (offsets + sum(weight * part.bias for weight, part in parts)).astype(np.float32),
    )
