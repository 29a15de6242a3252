"""`train`: from a recipe to a model folder. It needs no Spark."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features import bundle
from ner_features.errors import UserError
from ner_features.model.model import Model
from ner_features.model.stored import pack_model
from ner_features.tagger import Tagger
from ner_features.training.ablation import ablate
from ner_features.training.annotations import AnnotatedText
from ner_features.training.card import CARD, model_card
from ner_features.training.evaluation import find_mentions, score_mentions
from ner_features.training.ingredients import RecipeReader
from ner_features.training.recipe import load_recipe, recipe_folders
from ner_features.training.trainer import Training, TrainingProgress

_SCORES = ("precision", "recall", "f1", "support", "types")


def train(
    recipe_path: Path, output: Path, data: Sequence[Path], progress: TrainingProgress, warn: Callable[[str], None]
) -> Model:
    recipe = load_recipe(recipe_path)
    if not recipe.entities:
        raise UserError(f"{recipe_path}: `entities` names no annotated file.")
    _check_output(output)
    reader = RecipeReader(recipe, [*data, *recipe_folders(recipe_path)], warn)
    ingredients = reader.ingredients()
    training = Training(recipe, ingredients, progress)
    model = training.run()
    about: dict[str, Any] = {"seed": recipe.seed, "licence": recipe.licence, "data": reader.credits(), "scores": {}}
    tagger = Tagger(model)
    for name, documents in ingredients.held_out.items():
        scores = score_mentions(documents, find_mentions(tagger, documents))
        about["scores"][name] = {key: scores[key] for key in _SCORES} | {"file": reader.account(getattr(recipe, name))}
    about["ablation"] = ablate(model, training, ingredients.held_out)
    model = replace(model, about=about | model.about)
    bundle.write_folder(bundle.TAGGER, output, pack_model(model) | {CARD: model_card(model).encode()})
    return model


def cross_validate(
    documents: Sequence[AnnotatedText], folds: int, reader: RecipeReader, progress: TrainingProgress
) -> list[tuple[list[int], pa.Table]]:
    """For each fold its documents' numbers, and their mentions by a model of the others and the recipe's data."""
    if len(documents) < 2 * folds:
        raise UserError(
            f"{folds} folds need at least {2 * folds} articles or sentences, and there are {len(documents)}."
        )
    recipe, base, results = reader.recipe, reader.ingredients(), []
    texts = {document.text for document in documents}
    others = [document for document in base.entities if document.text not in texts]
    fold_of = np.random.default_rng(recipe.seed).permutation(len(documents)) % folds
    for fold in range(folds):
        numbers = np.flatnonzero(fold_of == fold).tolist()
        seen = [*others, *(documents[number] for number in np.flatnonzero(fold_of != fold).tolist())]
        unseen = [documents[number] for number in numbers]
        model = Training(recipe, replace(base, entities=seen, held_out={"fold": unseen}), progress).run()
        results.append((numbers, find_mentions(Tagger(model), unseen)))
    return results


def pooled(results: list[tuple[list[int], pa.Table]]) -> pa.Table:
    """The folds' mentions, with `row` counting all the documents."""
    return pa.concat_tables(found.set_column(0, "row", pc.take(numbers, found["row"])) for numbers, found in results)


def _check_output(output: Path) -> None:
    """Before the training, not after it."""
    bundle.check_destination(bundle.TAGGER, output, [CARD])
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"{output}: {error.strerror}.") from error
    if not os.access(output, os.W_OK):
        raise UserError(f"{output}: cannot be written to.")
