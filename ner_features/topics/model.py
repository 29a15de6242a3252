"""A trained topic model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features import bundle
from ner_features.topics import stored
from ner_features.topics.alphabet import unpacked
from ner_features.topics.key_terms import key_terms
from ner_features.topics.linear import Linear
from ner_features.topics.preparation import Texts, as_strings, prepare
from ner_features.topics.rules import TopicRules
from ner_features.topics.settings import STORED, Recipe
from ner_features.topics.vocabulary import Vocabulary

if TYPE_CHECKING:
    from ner_features.topics.scorers import Scorer

BATCH_BYTES = 1_000_000  # the arrays of a larger batch cost page faults
TITLE_BREAK = "\n\n"


@dataclass(frozen=True, eq=False)
class TopicModel:
    """A text classifier with all that its answers depend on: texts become words, then weighted terms, then scores."""

    recipe: Recipe
    rules: TopicRules
    labels: list[str]
    vocabulary: Vocabulary
    scorer: "Scorer"
    scale: float  # softmax(scale * scores) gives the probabilities
    training: dict[str, Any]  # the number of texts, and how cross-validation went

    def log_probabilities(self, texts: Texts) -> np.ndarray:
        """(texts, labels). The row of a text with no letter or digit, or below `min_script_share`, is NaN."""
        rows = [np.empty((0, len(self.labels)))]
        for batch in _batches(texts):
            words = prepare(batch, self.recipe.preparation, self.rules)
            vectors = self.vocabulary.rows(words)
            scores = self.scorer.scores(vectors if isinstance(self.scorer, Linear) else vectors.matrix())
            scores = self.scale * scores.astype(np.float64)
            scores -= np.logaddexp.reduce(scores, axis=1, keepdims=True)
            scores[words.blank] = np.nan
            rows.append(scores)
        return np.concatenate(rows)

    def probabilities(self, texts: Texts) -> np.ndarray:
        return np.exp(self.log_probabilities(texts))

    def key_terms(self, texts: Texts, limit: int = 8) -> list[list[str]]:
        """For each text, the words to search for, as typed and the most telling first."""
        found = (
            key_terms(batch, self.recipe.preparation, self.rules, self.vocabulary, limit) for batch in _batches(texts)
        )
        return [terms for batch in found for terms in batch]

    def label_articles(self, articles: pa.Table) -> tuple[pa.Array, pa.Array]:
        """Each article's topic and its probability, from `title` and `text`; both null if it has none."""
        columns = [name for name in ("title", "text") if name in articles.column_names]
        parts = [as_strings(articles[name].combine_chunks()) for name in columns]
        texts = pc.binary_join_element_wise(*parts, pa.scalar(TITLE_BREAK, pa.large_string()), null_handling="replace")
        probabilities = self.probabilities(texts)
        confidence = probabilities.max(axis=1).astype(np.float32)
        blank = np.isnan(confidence)
        best = pa.array(probabilities.argmax(axis=1), mask=blank)
        return pa.array(self.labels, pa.string()).take(best), pa.array(confidence, mask=blank)

    @property
    def model_id(self) -> str:
        return bundle.model_id(bundle.TOPICS, self._files)

    def pack(self) -> dict[str, bytes]:
        """The model's files, to save or to broadcast. A model that was read stays in the format that it had."""
        return dict(self._files)

    @classmethod
    def unpack(cls, files: Mapping[str, bytes], place: str = "topic model") -> "TopicModel":
        """From what `pack` gave, in this release or an earlier one. Errors name the files as being at `place`."""
        with bundle.unpacking(bundle.TOPICS, files, place) as (settings, about, contents):
            recipe = Recipe.model_validate(settings["recipe"], context=STORED)
            parts = settings["values"] | contents[stored.ARRAYS]
            model = cls(
                recipe=recipe,
                rules=TopicRules.model_validate(settings["language"]),
                labels=settings["labels"],
                vocabulary=stored.read_vocabulary(recipe.features, parts),
                scorer=stored.read_scorer(settings["scorer"], parts),
                scale=settings["scale"],
                training=about,
            )
        vars(model)["_files"] = dict(files)  # so the id is that of the files, whichever NumPy wrote them
        return model

    def save(self, location: str | Path) -> None:
        bundle.write_folder(bundle.TOPICS, location, self._files)

    @classmethod
    def load(cls, location: str | Path) -> "TopicModel":
        """The model in a folder, or the bundled one of a language."""
        bundled = bundle.bundled_models(bundle.TOPICS)
        if isinstance(location, str) and location in bundled and not Path(location, bundle.MANIFEST).exists():
            location = bundled[location]
        files = bundle.read_folder(bundle.TOPICS, location, advice=f", or a bundled language: {', '.join(bundled)}")
        return cls.unpack(files, str(location))

    @cached_property
    def _files(self) -> dict[str, bytes]:
        values, arrays = stored.values_and_arrays(self.vocabulary, self.scorer)
        settings = {
            "language": self.rules.model_dump(mode="json"),
            "labels": self.labels,
            "recipe": self.recipe.model_dump(mode="json"),
            "scorer": stored.kind_of(self.scorer),
            "scale": self.scale,
            "values": values,
        }
        return bundle.pack(bundle.TOPICS, bundle.Bundle(settings, self.training, {stored.ARRAYS: arrays}))


def _batches(texts: Texts) -> Iterator[pa.LargeStringArray]:
    strings = as_strings([texts] if isinstance(texts, str) else texts)
    if strings.null_count:
        strings = strings.fill_null("")
    if len(strings):
        offsets = unpacked(strings, np.uint8)[0]
        firsts = np.unique((offsets[:-1] - offsets[0]) // BATCH_BYTES, return_index=True)[1].tolist()
        yield from (strings[first:end] for first, end in zip(firsts, [*firsts[1:], len(strings)], strict=True))
