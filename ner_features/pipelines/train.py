"""`train`: from a recipe to a model folder. It needs no Spark."""

import os
from collections.abc import Sequence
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
from ner_features.training.material import Ingredients
from ner_features.training.name_lists import WORD_LIST_CREDIT, word_lists
from ner_features.training.recipe import TaggerRecipe, load_recipe
from ner_features.training.sources import checksum, locate, read_source
from ner_features.training.trainer import Training, TrainingProgress
from ner_features.training.vectors import read_vectors


def train(recipe_path: Path, output: Path, data: Sequence[Path], progress: TrainingProgress) -> Model:
    recipe, folders = load_recipe(recipe_path), [*data, recipe_path.parent]
    if not recipe.entities:
        raise UserError(f"{recipe_path}: `entities` names no annotated file.")
    _check_output(output)
    held_out = {
        name: read_source(source, folders) for name, source in (("dev", recipe.dev), ("test", recipe.test)) if source
    }
    training = Training(recipe, ingredients(recipe, folders), progress)
    model = training.run()
    about: dict[str, Any] = {
        "seed": recipe.seed,
        "licence": recipe.licence,
        "data": _credits(recipe, folders),
        "scores": {},
    }
    tagger = Tagger(model)
    for name, documents in held_out.items():
        scores = score_mentions(documents, find_mentions(tagger, documents))
        about["scores"][name] = {key: scores[key] for key in ("precision", "recall", "f1", "support", "types")}
    if held_out:
        about["ablation"] = ablate(model, training, next(iter(held_out.values())))
    model = replace(model, about=about | model.about)
    bundle.write_folder(bundle.TAGGER, output, pack_model(model) | {CARD: model_card(model).encode()})
    return model


def ingredients(recipe: TaggerRecipe, folders: Sequence[Path]) -> Ingredients:
    treebank = []
    for source in recipe.treebank:
        treebank += (documents := read_source(source, folders))
        if not documents[0].grammar:
            raise UserError(f"{source.path}: a treebank must be in CoNLL-U.")
    return Ingredients(
        [document for source in recipe.entities for document in read_source(source, folders)],
        treebank,
        read_vectors(locate(recipe.vectors, folders)) if recipe.vectors else None,
        word_lists(recipe.word_lists, recipe.language),
    )


def cross_validate(
    documents: Sequence[AnnotatedText],
    folds: int,
    recipe: TaggerRecipe,
    folders: Sequence[Path],
    progress: TrainingProgress,
) -> list[tuple[list[int], pa.Table]]:
    """For each fold its documents' numbers, and their mentions by a model of the others and the recipe's data."""
    if len(documents) < 2 * folds:
        raise UserError(
            f"{folds} folds need at least {2 * folds} articles or sentences, and there are {len(documents)}."
        )
    base, results = ingredients(recipe, folders), []
    texts = {document.text for document in documents}
    others = [document for document in base.entities if document.text not in texts]
    fold_of = np.random.default_rng(recipe.seed).permutation(len(documents)) % folds
    for fold in range(folds):
        numbers = np.flatnonzero(fold_of == fold).tolist()
        seen = [*others, *(documents[number] for number in np.flatnonzero(fold_of != fold).tolist())]
        model = Training(recipe, replace(base, entities=seen), progress).run()
        results.append((numbers, find_mentions(Tagger(model), [documents[number] for number in numbers])))
    return results


def pooled(results: list[tuple[list[int], pa.Table]]) -> pa.Table:
    """The folds' mentions, with `row` counting all the documents."""
    return pa.concat_tables(found.set_column(0, "row", pc.take(numbers, found["row"])) for numbers, found in results)


def _credits(recipe: TaggerRecipe, folders: Sequence[Path]) -> list[dict[str, Any]]:
    uses = {
        "entities": recipe.entities,
        "treebank": recipe.treebank,
        "vectors": [recipe.vectors] if recipe.vectors else [],
    }
    data = [
        {
            "use": use,
            "path": source.path if source.url else Path(source.path).name,
            "credit": source.credit,
            "licence": source.licence,
        }
        | {"sha256": checksum(locate(source, folders))}
        for use, sources in uses.items()
        for source in sources
    ]
    lists = {"use": "word lists", "path": recipe.word_lists, "credit": WORD_LIST_CREDIT, "licence": "as credited"}
    return [*data, lists] if recipe.word_lists else data


def _check_output(output: Path) -> None:
    """Before the training, not after it."""
    bundle.check_destination(bundle.TAGGER, output, [CARD])
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"{output}: {error.strerror}.") from error
    if not os.access(output, os.W_OK):
        raise UserError(f"{output}: cannot be written to.")
