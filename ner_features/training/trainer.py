"""Training a model, step by step."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from ner_features.errors import UserError
from ner_features.model.candidates import CandidateFinder, Candidates, Gate, SequenceModel
from ner_features.model.evidence import Evidence
from ner_features.model.forest import flatten
from ner_features.model.forest_input import CLASSES, TRAINED_FEATURES, forest_input
from ner_features.model.inference import NetworkRunner, blocks
from ner_features.model.labels import OUTSIDE
from ner_features.model.lemmas import LemmaCache
from ner_features.model.linear import LinearCrf
from ner_features.model.model import Model
from ner_features.model.network import WindowNetwork
from ner_features.model.thresholds import Thresholds
from ner_features.model.token_grammar import TokenGrammar
from ner_features.tagger.gazetteer import ENTRIES
from ner_features.tagger.gazetteers import Gazetteers
from ner_features.text.grammar import CHOICES
from ner_features.training.batches import HEADLINE_SHARE, TrainingSentences
from ner_features.training.forest import ForestRows, ForestTrainer, in_order
from ner_features.training.ingredients import Ingredients
from ner_features.training.linear import fit_linear
from ner_features.training.losses import Choices, Loss, Sequences
from ner_features.training.material import Material
from ner_features.training.name_lists import learned_entries
from ner_features.training.network import NetworkTrainer
from ner_features.training.recipe import Shape, TaggerRecipe
from ner_features.training.self_training import Guessed, guess, with_guessed, with_open_target
from ner_features.training.swapping import swapped_words

FOLD_EPOCHS = 0.4  # of the final network's
THRESHOLDS = Thresholds(settled=0.98, own_share=0.35, eight_bits=True)
# The final network trains longer than the folds', and grows surer than it grows right. The calibration is the folds'.
SOFTENING = 0.85  # times its scores
GATE_RECALL = 0.9996  # of the tokens that the entity network labels
FEWEST_FOR_GATE = 100_000  # tokens; with fewer, the gate would turn away too much
GATE_HOLDS_OUT_EVERY = 10  # sentences

# Starts a named step, and gives the function that is told each share of it done.
TrainingProgress = Callable[[str], Callable[[float], None]]


class Training:
    """Fits the parts of a model. The forest learns from candidates of sequence models that never saw their article.

    Those models also label the unlabelled text, which the final network then learns from too. After `run`, `forests`
    and `material` stay, for fitting other forests.
    """

    forests: ForestTrainer

    def __init__(self, recipe: TaggerRecipe, ingredients: Ingredients, progress: TrainingProgress) -> None:
        self.recipe, self.thresholds, self._progress = recipe, THRESHOLDS, progress
        self.material = Material(recipe, ingredients)
        passages = self.material.corpus.passages
        articles = len(passages.article_tokens) - 1
        folds = np.random.default_rng(recipe.seed).permutation(articles) % recipe.forest.folds
        headlines = np.random.default_rng(recipe.seed + 1).random(articles) < HEADLINE_SHARE
        self._fold_of, self._as_headline = passages.for_each_token(folds), passages.for_each_token(headlines)

    def run(self) -> Model:
        recipe, material = self.recipe, self.material
        everything = np.ones(len(material.corpus), np.bool_)
        held_out = [self._fold_of == fold for fold in range(recipe.forest.folds)]
        # One thread a network: their matrices are too small to share out, and the result must not depend on the cores.
        with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
            fitting = [pool.submit(self._fit_fold, ~tokens, f"fold {n}") for n, tokens in enumerate(held_out, 1)]
            linear = pool.submit(self._fit_linear, everything, "entities")
            grammar = pool.submit(self._fit_grammar).result()
            folds = [fold.result() for fold in fitting]
            guessed = self._guess(list(pool.map(self._opinion, folds)))
            network = pool.submit(self._fit_network, everything, recipe.entity_network, "entities", guessed)
            rows = in_order([self._rows(fold, grammar, tokens) for fold, tokens in zip(folds, held_out, strict=True)])
            if not len(rows.features):
                raise UserError("there are too few labelled entities to learn from.")
            gate = self._fit_gate(rows.candidates)
            advance = self._progress("forest")
            self.forests = ForestTrainer(rows, material.corpus, recipe, self.thresholds)
            classifier, calibration = self.forests.fit(), self.forests.calibrate(self.forests.held_out_votes())
            diagnosis = self.forests.diagnose(classifier)
            advance(1)
            sharp, factors = network.result()
            sequence = _mean_of(_scaled(sharp, SOFTENING), factors, *linear.result())
        return Model(
            types=material.types,
            features=material.features,
            gate=gate,
            sequence=sequence,
            grammar=grammar,
            lemmas=material.lemmas,
            forest=flatten(classifier, CLASSES),
            forest_features=TRAINED_FEATURES,
            calibration=calibration,
            thresholds=self.thresholds,
            names=self._names(everything),
            sentence_hashes=material.sentence_hashes,
            about={"forest": diagnosis, "self_labelled_sentences": len(guessed.lengths)},
        )

    def _fit_fold(self, usable: np.ndarray, step: str) -> SequenceModel:
        """From the labels of the tokens that are flagged as `usable`, and more briefly than the final one."""
        shape = self.recipe.entity_network
        brief = shape.model_copy(update={"epochs": math.ceil(shape.epochs * FOLD_EPOCHS)})
        return _mean_of(*self._fit_network(usable, brief, step), *self._fit_linear(usable, step))

    def _fit_network(
        self, usable: np.ndarray, shape: Shape, step: str, guessed: Guessed | None = None
    ) -> tuple[WindowNetwork, np.ndarray]:
        """The entity network, and its transitions."""
        material, corpus = self.material, self.material.corpus
        swapped = swapped_words(corpus, usable, material.types, material.listed_words, self.recipe.seed)
        sentences, loss = material.sentences(corpus, corpus.targets, swapped), Sequences(with_open_target(corpus))
        if guessed:
            sentences = with_guessed(sentences, guessed)
            usable = np.pad(usable, (0, len(guessed.words)), constant_values=True)
        return self._fit(sentences, usable, loss, shape, step), loss.factors()

    def _fit_linear(self, usable: np.ndarray, step: str) -> tuple[LinearCrf, np.ndarray]:
        """The linear CRF, and its transitions."""
        corpus, advance = self.material.corpus, self._progress(f"{step} linear")
        sentences, loss = self.material.sentences(corpus, corpus.targets), Sequences(corpus.allowed)
        return fit_linear(sentences, sentences.among(usable), loss, self.recipe.seed, advance), loss.factors()

    def _names(self, usable: np.ndarray) -> pa.Table:
        """The model's own gazetteer."""
        material = self.material
        learned = learned_entries(material.corpus, usable, material.features.lexicon, material.types)
        return pa.concat_tables([material.aliases, learned, material.listed_names])

    def _opinion(self, fold: SequenceModel) -> Candidates:
        """Of the unlabelled text."""
        tokens = self.material.unlabelled
        return CandidateFinder(fold, None, self.thresholds).find(tokens, np.ones(len(tokens), np.bool_))

    def _guess(self, opinions: list[Candidates]) -> Guessed:
        material = self.material
        known = np.append(material.held_out_hashes, material.sentence_hashes)
        return guess(material.unlabelled, opinions, material.corpus, known, self.thresholds)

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

    def _rows(self, fold: SequenceModel, grammar: WindowNetwork | None, held_out: np.ndarray) -> ForestRows:
        """The candidates among the tokens that are flagged as `held_out`. Some articles are taken in capitals."""
        material, lexicon = self.material, self.material.features.lexicon
        finder = CandidateFinder(fold, None, self.thresholds)
        gazetteers = Gazetteers(self._names(~held_out), ENTRIES.empty_table(), lexicon, material.types)
        grammar_network, lemmas = NetworkRunner(grammar) if grammar else None, LemmaCache(material.lemmas, lexicon)
        parts = []
        for tokens, chosen in (
            (material.corpus.written, ~self._as_headline),
            (material.corpus.capitals, self._as_headline),
        ):
            candidates = finder.find(tokens, held_out & chosen)
            listed, _ = gazetteers.match(tokens)
            evidence = Evidence(tokens, candidates, TokenGrammar(tokens, grammar_network, lemmas), listed, lexicon)
            parts.append(ForestRows(candidates, forest_input(evidence.columns(candidates.positions), TRAINED_FEATURES)))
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
        odds = np.concatenate([runner.log_odds(block, block.flagged(must_pass)) for block in blocks(corpus.written)])
        return Gate(network, float(np.float32(np.quantile(odds, 1 - GATE_RECALL)))) if len(odds) else None


def _mean_of(
    network: WindowNetwork, network_factors: np.ndarray, linear: LinearCrf, linear_factors: np.ndarray
) -> SequenceModel:
    """Half of each CRF's scores, and so the geometric mean of their factors."""
    return SequenceModel(
        _scaled(network, 0.5),
        linear._replace(scale=np.array(linear.scale / 2)),
        np.sqrt(network_factors * linear_factors),
    )


def _scaled(network: WindowNetwork, factor: float) -> WindowNetwork:
    """With its scores multiplied."""
    return network._replace(output=network.output * factor, output_bias=network.output_bias * factor)
