"""`evaluate`: a model's scores on an annotated file, or cross-validated ones. It needs no Spark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ner_features.errors import UserError
from ner_features.tagger import load
from ner_features.training.annotations import AnnotatedText, as_typed, in_capitals
from ner_features.training.evaluation import find_mentions, score_grammar, score_mentions
from ner_features.training.gold import read_gold


@dataclass(frozen=True)
class Options:
    """Those of the command."""

    model: str
    gazetteer: str | None
    raw: bool
    capitals: bool
    rename: Mapping[str, str]
    types: Sequence[str]
    errors: int
    folds: int | None
    recipe: Path | None
    data: Sequence[Path]


def evaluate(gold: str, options: Options, progress: Any = None, warn: Callable[[str], None] = print) -> dict[str, Any]:
    documents = [in_capitals(each) if options.capitals else each for each in read_gold(gold)]
    typed = [as_typed(document) if options.raw else document for document in documents]
    known = {options.rename.get(span.type, span.type) for document in documents for span in document.spans}
    if unknown := [name for name in options.types if name not in known]:
        raise UserError(f"{gold}: has no {', '.join(unknown)} (found: {', '.join(sorted(known))}).")
    if options.folds:
        return _cross_validated(typed, options, progress, warn)
    tagger = load(options.model, options.gazetteer)
    scores: dict[str, Any] = {"model_id": tagger.model_id}
    if documents[0].grammar and tagger.model.grammar:
        scores["grammar"] = score_grammar(tagger, documents)
    elif not known:
        raise UserError(f"{gold}: no entity is labelled in it.")
    if known:
        scores |= score_mentions(typed, find_mentions(tagger, typed), options.rename, options.types, options.errors)
    return scores


def _cross_validated(
    documents: list[AnnotatedText], options: Options, progress: Any, warn: Callable[[str], None]
) -> dict[str, Any]:
    from ner_features.pipelines.train import cross_validate, pooled
    from ner_features.training.ingredients import RecipeReader
    from ner_features.training.recipe import TaggerRecipe, load_recipe, recipe_folders

    recipe = load_recipe(options.recipe) if options.recipe else TaggerRecipe(language=load(options.model).language)
    folders = [*options.data, *(recipe_folders(options.recipe) if options.recipe else [])]
    results = cross_validate(documents, options.folds or 0, RecipeReader(recipe, folders, warn), progress)
    folds = [
        score_mentions([documents[number] for number in numbers], found, options.rename, options.types)["f1"]
        for numbers, found in results
    ]
    return score_mentions(documents, pooled(results), options.rename, options.types, options.errors) | {"folds": folds}
