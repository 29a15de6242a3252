"""Training a model, step by step."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from ner_features.errors import UserError
from ner_features.model.candidates import CandidateFinder, Candidates, Gate, SequenceModel, log_odds
from ner_features.model.evidence import Evidence
from ner_features.model.forest import flatten
from ner_features.model.forest_input import CLASSES, FEATURES, forest_input
from ner_features.model.inference import NetworkRunner, blocks
from ner_features.model.labels import OUTSIDE, label_names
from ner_features.model.lemmas import LemmaCache
from ner_features.model.model import Model
from ner_features.model.network import WindowNetwork
from ner_features.model.thresholds import Thresholds
from ner_features.model.token_grammar import TokenGrammar
from ner_features.tagger.gazetteer import ENTRIES
from ner_features.tagger.gazetteers import Gazetteers
from ner_features.text.grammar import CHOICES
from ner_features.training.batches import HEADLINE_SHARE, TrainingSentences
from ner_features.training.forest import ForestRows, calibrate, diagnose, fit_forest, in_order
from ner_features.training.linear import fit_linear
from ner_features.training.losses import Choices, Sequences
from ner_features.training.material import Ingredients, Material
from ner_features.training.name_lists import learned_entries
from ner_features.training.network import Loss, NetworkTrainer
from ner_features.training.recipe import Shape, TaggerRecipe
from ner_features.training.swapping import swapped_words

GATE_RECALL = 0.9993  # of the tokens that the entity network labels
FEWEST_FOR_GATE = 100_000  # tokens; with fewer, the gate would turn away too much
GATE_HOLDS_OUT_EVERY = 10  # sentences

# Starts a named step, and gives the function that is told each share of it done.
TrainingProgress = Callable[[str], Callable[[float], None]]


class Learned(NamedTuple):
    """All that depends on the entity labels, but for the forest. Each fold has its own."""

    sequence: SequenceModel
    names: pa.Table


class Training:
    """Fits the parts of a model. The forest learns from candidates of sequence models that never saw their article.

    After `run`, `rows` and `material` stay, for fitting other forests.
    """

    rows: ForestRows

    def __init__(self, recipe: TaggerRecipe, ingredients: Ingredients, progress: TrainingProgress) -> None:
        self.recipe, self.thresholds, self._progress = recipe, Thresholds(), progress
        self.material = Material(recipe, ingredients)
        passages = self.material.corpus.passages
        articles = len(passages.article_tokens) - 1
        folds = np.random.default_rng(recipe.seed).permutation(articles) % recipe.forest.folds
        headlines = np.random.default_rng(recipe.seed + 1).random(articles) < HEADLINE_SHARE
        self._fold_of, self._as_headline = passages.for_each_token(folds), passages.for_each_token(headlines)

    def run(self) -> Model:
        recipe, material = self.recipe, self.material
        brief = recipe.entity_network.model_copy(update={"epochs": (recipe.entity_network.epochs + 1) // 2})
        held_out = [self._fold_of == fold for fold in range(recipe.forest.folds)]
        # One thread a network: their matrices are too small to share out, and the result must not depend on the cores.
        with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
            whole = pool.submit(self._learn, np.ones(len(material.corpus), np.bool_), recipe.entity_network, "entities")
            folds = [pool.submit(self._learn, ~tokens, brief, f"fold {n}") for n, tokens in enumerate(held_out, 1)]
            grammar = pool.submit(self._fit_grammar).result()
            parts = zip(folds, held_out, strict=True)
            self.rows = in_order([self._rows(fold.result(), grammar, tokens) for fold, tokens in parts])
            gate = self._fit_gate(self.rows.candidates)
            sequence, names = whole.result()
        if not len(self.rows.features):
            raise UserError("there are too few labelled entities to learn from.")

        advance = self._progress("forest")
        classifier = fit_forest(self.rows, material.corpus, recipe.forest, recipe.seed)
        calibration = calibrate(self.rows, material.corpus, recipe.forest, recipe.seed, self.thresholds)
        diagnosis = diagnose(classifier, self.rows, material.corpus, recipe.seed)
        advance(1)
        return Model(
            types=material.types,
            features=material.features,
            gate=gate,
            sequence=sequence,
            grammar=grammar,
            lemmas=material.lemmas,
            forest=flatten(classifier, CLASSES),
            forest_features=FEATURES,
            calibration=calibration,
            thresholds=self.thresholds,
            names=names,
            sentence_hashes=material.sentence_hashes,
            about={"forest": diagnosis},
        )

    def _learn(self, usable: np.ndarray, shape: Shape, step: str) -> Learned:
        """From the labels of the tokens that are flagged as `usable`."""
        material, corpus, seed = self.material, self.material.corpus, self.recipe.seed
        labels = len(label_names(material.types))
        network_loss, linear_loss = Sequences(labels), Sequences(labels)
        swapped = swapped_words(corpus, usable, material.types, material.listed_words, seed)
        network = self._fit(material.sentences(corpus, corpus.labels, swapped), usable, network_loss, shape, step)
        plain = material.sentences(corpus, corpus.labels)
        linear = fit_linear(plain, plain.among(usable), linear_loss, seed, self._progress(f"{step} linear"))
        # The mean of the two CRFs: half of each one's scores, and so the geometric mean of their factors.
        sequence = SequenceModel(
            network._replace(output=network.output / 2, output_bias=network.output_bias / 2),
            linear._replace(scale=np.array(linear.scale / 2)),
            np.sqrt(network_loss.factors() * linear_loss.factors()),
        )
        learned = learned_entries(corpus, usable, material.features.lexicon, material.types)
        return Learned(sequence, pa.concat_tables([material.aliases, learned, material.listed_names]))

    def _fit(
        self, sentences: TrainingSentences, usable: np.ndarray, loss: Loss, shape: Shape, step: str
    ) -> WindowNetwork:
        trainer = NetworkTrainer(sentences, loss, shape, self.recipe.seed)
        return trainer.fit(sentences.among(usable), self._progress(f"{step} network"))

    def _fit_grammar(self) -> WindowNetwork | None:
        tags = self.material.treebank_tags
        if not len(tags):
            return None
        sentences = self.material.sentences(self.material.treebank, np.stack(np.unravel_index(tags, CHOICES), axis=1))
        return self._fit(
            sentences, np.ones(len(tags), np.bool_), Choices(CHOICES), self.recipe.grammar_network, "grammar"
        )

    def _rows(self, learned: Learned, grammar: WindowNetwork | None, held_out: np.ndarray) -> ForestRows:
        """The candidates among the tokens that are flagged as `held_out`. Some articles are taken in capitals."""
        material, lexicon = self.material, self.material.features.lexicon
        finder = CandidateFinder(learned.sequence, None, self.thresholds)
        gazetteers = Gazetteers(learned.names, ENTRIES.empty_table(), lexicon, material.types)
        grammar_network, lemmas = NetworkRunner(grammar) if grammar else None, LemmaCache(material.lemmas, lexicon)
        parts = []
        for tokens, chosen in (
            (material.corpus.written, ~self._as_headline),
            (material.corpus.capitals, self._as_headline),
        ):
            candidates = finder.find(tokens, held_out & chosen)
            listed, _ = gazetteers.match(tokens)
            evidence = Evidence(tokens, candidates, TokenGrammar(tokens, grammar_network, lemmas), listed, lexicon)
            parts.append(ForestRows(candidates, forest_input(evidence.columns(candidates.positions), FEATURES)))
        return in_order(parts)

    def _fit_gate(self, candidates: Candidates) -> Gate | None:
        """It learns to pass what is an entity, or is taken for one. Its margin is set on held-out sentences."""
        corpus = self.material.corpus
        if len(corpus) < FEWEST_FOR_GATE:
            return None
        is_entity, taken_for_one = corpus.labels != OUTSIDE, np.zeros(len(corpus), np.bool_)
        taken_for_one[candidates.positions] = candidates.labels[:, 0] != OUTSIDE
        lengths = np.diff(corpus.passages.sentences)
        held_out = np.repeat(np.arange(len(lengths)) % GATE_HOLDS_OUT_EVERY == 0, lengths)
        sentences = self.material.sentences(corpus, (is_entity | taken_for_one)[:, None].astype(int))
        network = self._fit(sentences, ~held_out, Choices([2]), self.recipe.gate_network, "gate")

        runner, must_pass = NetworkRunner(network), held_out & is_entity & taken_for_one
        odds = np.concatenate([log_odds(runner, block, block.part_of(must_pass)) for block in blocks(corpus.written)])
        return Gate(network, float(np.float32(np.quantile(odds, 1 - GATE_RECALL)))) if len(odds) else None
