"""Learning from unlabelled articles: the folds' models label the sentences that have new names in them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ner_features.model.candidates import HYPOTHESES, Candidates
from ner_features.model.decoding import CandidateVotes, decode
from ner_features.model.labels import OUTSIDE
from ner_features.model.thresholds import Thresholds
from ner_features.text.alphabet import TABLE_SIZE, UPPER
from ner_features.text.language import Language
from ner_features.text.passages import tokenise
from ner_features.text.spelling import TITLE_CASE
from ner_features.text.tokens import Tokens
from ner_features.training.annotations import AnnotatedText, sentence_hash
from ner_features.training.batches import TrainingSentences
from ner_features.training.corpus import Corpus, labels_of
from ner_features.training.texts import RawArticle

MOST_CHARACTERS = 30_000_000  # of unlabelled text; past that, articles are taken at even steps
MOST_SHARE = 0.5  # the added tokens over the labelled ones
SURE = 0.7  # a less likely label is left open
FAMILIAR = 3  # a word that the labelled text has this often is not new


class Guessed(NamedTuple):
    """Sentences with the labels that the models gave them."""

    words: np.ndarray
    contexts: np.ndarray
    lengths: np.ndarray  # [sentence]
    targets: np.ndarray  # the labels, and the open target where the models are unsure


def unseen_articles(
    articles: Sequence[RawArticle], labelled: Sequence[AnnotatedText], held_out: Sequence[AnnotatedText]
) -> list[str]:
    """The titles and texts of those that are not held out, and not labelled from their beginning on."""
    banned, openings = {each.url for each in held_out}, {each.url: each.text for each in labelled if each.url}
    unseen = {
        (each.title, each.text): None
        for each in articles
        if each.url not in banned and not (each.url in openings and each.whole.startswith(openings[each.url]))
    }
    step = 1 + sum(len(text) for _, text in unseen) // MOST_CHARACTERS
    return [field for fields in list(unseen)[::step] for field in fields]


def capitalised_words(fields: list[str], language: Language) -> Counter[str]:
    """Only these get features of their own from unlabelled text, which keeps the model small."""
    passages = tokenise(fields, language)
    chosen = language.alphabet.kind[np.minimum(passages.chars[passages.starts], TABLE_SIZE - 1)] == UPPER
    return Counter(passages.surfaces(passages.starts[chosen], passages.ends[chosen]))


def with_open_target(corpus: Corpus) -> np.ndarray:
    """The corpus's `allowed`, and then the open target, which allows every label."""
    return np.vstack([corpus.allowed, np.ones_like(corpus.allowed[0])])


def guess(
    tokens: Tokens, opinions: Sequence[Candidates], corpus: Corpus, known: np.ndarray, thresholds: Thresholds
) -> Guessed:
    """From each model's candidates among the tokens. No sentence is taken whose hash is `known`."""
    votes = _mean_votes(opinions, corpus.allowed.shape[1])
    spans = decode(votes, tokens.contexts, thresholds)
    targets = labels_of(spans.take(spans.confidences > SURE), len(tokens))
    uses = np.bincount(corpus.written.words, minlength=tokens.known_words)
    is_new_name = (
        (targets != OUTSIDE) & (uses[tokens.words] < FAMILIAR) & (tokens.columns.cases[tokens.words] >= TITLE_CASE)
    )
    in_doubt = np.append(votes.positions[votes.shares[:, 0] <= SURE], spans.positions())
    targets[in_doubt[targets[in_doubt] == OUTSIDE]] = len(corpus.allowed)

    passages, lengths = tokens.passages, np.diff(tokens.passages.sentences)
    chosen = np.unique(passages.sentence_of(np.flatnonzero(is_new_name)))
    texts = passages.surfaces(
        passages.starts[passages.sentences[chosen]], passages.ends[passages.sentences[chosen + 1] - 1]
    )
    hashes = np.array(list(map(sentence_hash, texts)), np.uint32)
    # In the order of their hashes the sentences are shuffled, and each stands once.
    distinct, firsts = np.unique(hashes, return_index=True)
    chosen = chosen[firsts[~np.isin(distinct, known)]]
    chosen = np.sort(chosen[np.cumsum(lengths[chosen]) <= MOST_SHARE * len(corpus)])
    kept = np.repeat(np.isin(np.arange(len(lengths)), chosen), lengths)
    return Guessed(tokens.words[kept], tokens.contexts[kept], lengths[chosen], targets[kept])


def with_guessed(data: TrainingSentences, guessed: Guessed) -> TrainingSentences:
    """They are added as they are written, in every version."""
    return replace(
        data,
        words=np.hstack([data.words, np.tile(guessed.words, (len(data.words), 1))]),
        contexts=np.hstack([data.contexts, np.tile(guessed.contexts, (len(data.contexts), 1))]),
        offsets=np.append(data.offsets, data.offsets[-1] + np.cumsum(guessed.lengths)),
        targets=np.append(data.targets, guessed.targets),
    )


def _mean_votes(opinions: Sequence[Candidates], labels: int) -> CandidateVotes:
    """A model that has no candidate at a position is sure of O there."""
    positions = np.unique(np.concatenate([each.positions for each in opinions]))
    sums = np.zeros((len(positions), labels), np.float32)
    sums[:, OUTSIDE] = len(opinions)
    for each in opinions:
        rows = np.searchsorted(positions, each.positions)
        sums[rows, OUTSIDE] -= 1
        np.add.at(sums, (rows[:, None], each.labels), each.scores)
    best = np.argsort(-sums, axis=1, kind="stable")[:, :HYPOTHESES]
    return CandidateVotes(positions, best.astype(np.int32), np.take_along_axis(sums, best, axis=1) / len(opinions))
