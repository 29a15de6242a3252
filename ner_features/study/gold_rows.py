"""Rows from annotated files, each with the production model's answer."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ner_features.errors import UserError
from ner_features.model.forest_input import COLUMNS, COMPARISONS, FEATURES, HYPOTHESIS_LABELS, forest_input, from_table
from ner_features.study.rows import Rows
from ner_features.study.settings import StudySettings
from ner_features.study.tokens import OUTSIDE, feature_table, listed_types, sentences, token_types
from ner_features.tagger import Tagger
from ner_features.text import grammar
from ner_features.text.folding import fold
from ner_features.training.annotations import AnnotatedText, Span, as_articles, was_trained_on
from ner_features.training.gold import read_gold

NO_CLASS = "(none)"
OFFERED = ("word", "lemma", "gazetteer", *FEATURES)
FREE_OF_LABELS = {"word", "lemma", "lemma_code", "gazetteer", "letter_case", "capital_share", "word_rank", "context"}
FREE_OF_LABELS |= {side + name for side in ("", "previous_", "next_") for name in ("pos", "morphology")}
LEARNED_FROM_LABELS = set(OFFERED) - FREE_OF_LABELS
CODES = ("lemma_code", "letter_case", "context", "gazetteer_place")


def gold_rows(paths: Sequence[str], tagger: Tagger, settings: StudySettings, notes: list[str]) -> Rows:
    """The tokens of the wanted classes and parts of speech. A second path is the test file."""
    _check_names("features", settings.features, OFFERED)
    _check_names("parts_of_speech", settings.parts_of_speech, grammar.POS)
    files = [read_gold(path) for path in paths]
    documents = [document for file in files for document in file]
    settings = _fitting(settings, paths[0], files[0], notes)
    articles = as_articles(documents)
    tokens = feature_table(tagger, articles).append_column("gazetteer", listed_types(tagger, articles))
    found, offsets = sentences(tokens, documents)
    sentence, in_test_file = tokens["sentence_id"].to_numpy(), tokens["row"].to_numpy() >= len(files[0])

    # Of a repeated sentence only the last copy is kept, which is the test file's if it has one.
    repeated = pd.Series(["".join(fold(each.text).split()) for each in found]).duplicated(keep="last").to_numpy()
    if repeated.any():
        notes.append(f"{repeated.sum():,} repeats of a sentence were left out, so that no test sentence is trained on.")
    types = token_types(tokens, [(row, span) for row, each in enumerate(documents) for span in each.spans])
    labels = _classes(types, settings)
    wanted = (labels != NO_CLASS) & ~repeated[sentence]
    if settings.parts_of_speech and tagger.model.grammar:
        wanted &= np.isin(tokens["pos"].to_numpy(), settings.parts_of_speech)
    elif settings.parts_of_speech:
        notes.append("The model knows no parts of speech, so words of every kind are used.")

    in_first_file = sentence[~in_test_file].max(initial=-1) + 1
    tokens, sentence, in_test_file = tokens.filter(wanted), sentence[wanted], in_test_file[wanted]
    file_names = np.where(in_test_file, Path(paths[-1]).name, Path(paths[0]).name)
    numbers_in_file = sentence + 1 - np.where(in_test_file, in_first_file, 0)
    tagged, chosen = _answers(tagger, articles, tokens, settings, set(labels[wanted]))
    return Rows.of(
        _features(tagger, tokens, settings.features or tagger.model.forest_features),
        label=labels[wanted],
        group=sentence,
        place=[f"{name}, sentence {number}" for name, number in zip(file_names, numbers_in_file, strict=True)],
        text=[found[number].text for number in sentence],
        start=tokens["start_char"].to_numpy() - offsets[sentence],
        end=tokens["end_char"].to_numpy() - offsets[sentence],
        seen=was_trained_on(tagger.model, found)[sentence],
        in_test_file=in_test_file,
        production=chosen,
        production_as_tagged=tagged,
        model_has_class=np.isin(labels[wanted], _classes(np.array([OUTSIDE, *tagger.model.types], object), settings)),
    )


def _check_names(key: str, names: Sequence[str], known: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise UserError(f"{key}: there is no {', '.join(unknown)}. Choose among {', '.join(known)}.")


def _fitting(settings: StudySettings, path: str, documents: Sequence[AnnotatedText], notes: list[str]) -> StudySettings:
    """A file with types of its own is studied by those, unless the user named the classes."""
    types = sorted({span.type for document in documents for span in document.spans})
    if not types:
        raise UserError(f"{path}: no entity is labelled in it.")
    present = {settings.class_of(name) for name in (*types, OUTSIDE)} - {None}
    if len(present) >= 2:
        if absent := [name for name in settings.classes if name not in present]:
            notes.append(f"Nothing in {Path(path).name} is labelled as {' or '.join(absent)}.")
        return settings
    if "classes" in settings.model_fields_set:
        raise UserError(f"{path}: has fewer than two of the `classes` (its types: {', '.join(types)}).")
    notes.append("The file has fewer than two of the thesis's classes, so each of its own types is a class.")
    return settings.without_preset("classes")


def _classes(types: np.ndarray, settings: StudySettings) -> np.ndarray:
    """Words outside any entity are a class only where `classes` says so."""
    classes = {name: settings.class_of(name) for name in set(types) if settings.classes or name != OUTSIDE}
    return np.array([classes.get(name) or NO_CLASS for name in types], object)


def _answers(
    tagger: Tagger, articles: pa.Table, tokens: pa.Table, settings: StudySettings, classes: set[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The model's class for each token; and the same when, like the other learners, it is told the possible classes.

    It then falls back on the likeliest of its hypotheses that is one of them.
    """
    mentions = tagger.tag_articles(articles, any_language=True).mentions
    columns = (mentions[name].to_pylist() for name in ("row", "start_char", "end_char", "type"))
    types = token_types(tokens, [(row, Span(*span)) for row, *span in zip(*columns, strict=True)])
    hypotheses = ([label.split("-", 1)[-1] for label in tokens[name].to_pylist()] for name in HYPOTHESIS_LABELS)
    tagged, *fallbacks = (_classes(np.array(each, object), settings) for each in (types, *hypotheses))
    chosen = tagged = np.where(np.isin(tagged, list(classes)), tagged, NO_CLASS)
    for fallback in fallbacks:
        chosen = np.where((chosen == NO_CLASS) & np.isin(fallback, list(classes)), fallback, chosen)
    return tagged, chosen


def _features(tagger: Tagger, tokens: pa.Table, names: Sequence[str]) -> dict[str, np.ndarray]:
    """Categories as strings, and the others as the numbers that the production forest sees."""
    rows = forest_input(from_table(tokens, COLUMNS, tagger.model.types), FEATURES)
    numbers = dict(zip(FEATURES, rows.T, strict=True))

    def column(name: str) -> np.ndarray:
        if name in CODES or (name not in COMPARISONS and pa.types.is_string(tokens[name].type)):
            return tokens[name].cast(pa.string()).fill_null(NO_CLASS).to_numpy()
        return numbers[name]

    return {name: column(name) for name in names}
