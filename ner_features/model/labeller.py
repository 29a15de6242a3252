"""A model at work: tokens in, labelled spans and their grammar out."""

import numpy as np

from ner_features.model.candidates import HYPOTHESES, CandidateFinder
from ner_features.model.decoding import CandidateVotes, likely_spans
from ner_features.model.evidence import Evidence, ListedTokens
from ner_features.model.forest import predict_proba
from ner_features.model.forest_input import CLASSES, HYPOTHESIS_SCORES, NumberColumns, forest_input
from ner_features.model.inference import NetworkRunner
from ner_features.model.lemmas import LemmaCache
from ner_features.model.model import Model
from ner_features.model.thresholds import Thresholds
from ner_features.model.token_grammar import TokenGrammar
from ner_features.text.spans import Labelled
from ner_features.text.tokens import Tokens


class Labeller:
    """Runs a model, and keeps what its networks and its lemmatiser have worked out for the words seen so far.

    `label` is the whole of it. The other methods are its steps, for those who stop halfway or bring their own votes.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._lemmas = LemmaCache(model.lemmas, model.lexicon)
        self.forget_words()

    def forget_words(self) -> None:
        """Get ready for the tokens of a new `WordCache`."""
        model = self._model
        self._finder = CandidateFinder(model.sequence, model.gate, model.thresholds)
        self._grammar_network = NetworkRunner(model.grammar, model.thresholds.eight_bits) if model.grammar else None

    def label(self, tokens: Tokens, wanted: np.ndarray, listed: ListedTokens) -> Labelled:
        """The entities among the tokens that are flagged as `wanted`."""
        evidence = self.evidence(tokens, wanted, listed)
        candidates = evidence.candidates
        # The columns take longer than the forest, so they are made only where it has a say.
        shares, asked = own_votes(candidates.scores), candidates.scores[:, 0] <= self._model.thresholds.settled
        shares[asked] = forest_votes(self._model, evidence.columns(candidates.positions[asked]))
        return self.decode(tokens, CandidateVotes(candidates.positions, candidates.labels, shares), evidence.grammar)

    def grammar(self, tokens: Tokens) -> TokenGrammar:
        return TokenGrammar(tokens, self._grammar_network, self._lemmas)

    def evidence(self, tokens: Tokens, wanted: np.ndarray, listed: ListedTokens) -> Evidence:
        """The sequence model's candidates, with all else that the forest may look at."""
        return Evidence(tokens, self._finder.find(tokens, wanted), self.grammar(tokens), listed, self._model.lexicon)

    def decode(self, tokens: Tokens, votes: CandidateVotes, grammar: TokenGrammar) -> Labelled:
        spans = likely_spans(votes, tokens.contexts, self._model.calibration, self._model.thresholds)
        return Labelled(tokens, spans, grammar.tags_at)


def forest_votes(model: Model, columns: NumberColumns) -> np.ndarray:
    """[row, CLASSES]: the forest's vote for each row's first, second and third label, and for none of them.

    Where the sequence model has settled the matter, the votes are its own.
    """
    scores = np.stack([columns[name] for name in HYPOTHESIS_SCORES], axis=1)
    return blended(predict_proba(model.forest, forest_input(columns, model.forest_features)), scores, model.thresholds)


def blended(votes: np.ndarray, scores: np.ndarray, thresholds: Thresholds) -> np.ndarray:
    """A forest's leaves are coarser than the scores that it was given, so those keep a share of the votes."""
    own_shares = np.where(scores[:, :1] > thresholds.settled, np.float32(1), np.float32(thresholds.own_share))
    return (1 - own_shares) * votes + own_shares * own_votes(scores)


def own_votes(scores: np.ndarray) -> np.ndarray:
    """[row, CLASSES] from the sequence model's [row, hypothesis] probabilities."""
    votes = np.zeros((len(scores), CLASSES), np.float32)
    votes[:, :HYPOTHESES] = scores
    return votes
