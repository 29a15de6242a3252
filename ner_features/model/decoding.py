"""From the forest's votes to legal spans."""

from typing import NamedTuple

import numpy as np

from ner_features.compiled import inlined, kernel
from ner_features.model.candidates import HYPOTHESES, runs_of
from ner_features.model.labels import OUTSIDE, inside_label, is_inside, may_follow, type_of
from ner_features.model.thresholds import Thresholds
from ner_features.text.sentences import LONGEST_SENTENCE
from ner_features.text.spans import Spans

# A candidate's options are its hypotheses and then a bare O, for when none of those is legal.
OPTIONS = HYPOTHESES + 1


class CandidateVotes(NamedTuple):
    """Candidates, each with the support for its hypotheses."""

    positions: np.ndarray
    labels: np.ndarray  # [candidate, hypothesis]
    shares: np.ndarray  # [candidate, hypothesis]; a further column is ignored


class Calibration(NamedTuple):
    """A curve from the forest's raw confidence in a mention to the share of such mentions that are right."""

    raw: np.ndarray
    right: np.ndarray


def likely_spans(
    votes: CandidateVotes, contexts: np.ndarray, calibration: Calibration, thresholds: Thresholds
) -> Spans:
    """Calibrated, and without the unlikely ones. One that is surely some entity stays, however unsure its type."""
    spans = decode(votes, contexts, thresholds)
    spans = spans._replace(confidences=np.interp(spans.confidences, *calibration).astype(np.float32))
    likely = spans.confidences >= thresholds.least_confidence
    return spans.take(likely | _surely_entities(spans, votes, thresholds))


def decode(votes: CandidateVotes, contexts: np.ndarray, thresholds: Thresholds) -> Spans:
    """The legal labelling with the highest product of votes. A span is as sure as its least sure edge or token."""
    runs = runs_of(votes.positions, contexts)
    chosen = _best_options(votes.labels, votes.shares, runs, thresholds.least_vote)
    return Spans(*_spans_of(chosen, votes.positions, votes.labels, votes.shares, runs))


def _surely_entities(spans: Spans, votes: CandidateVotes, thresholds: Thresholds) -> np.ndarray:
    """For each span, whether none of its tokens is much suspected of being outside."""
    for_outside = (votes.shares[:, :HYPOTHESES] * (votes.labels == OUTSIDE)).sum(axis=1)
    suspects_before = np.append(0, np.cumsum(for_outside > thresholds.surely_entity))
    first = np.searchsorted(votes.positions, spans.starts)
    end = first + spans.ends - spans.starts
    return suspects_before[end] == suspects_before[first]


@inlined
def _label_of(labels: np.ndarray, candidate: int, option: int) -> int:
    return labels[candidate, option] if option < HYPOTHESES else OUTSIDE


@kernel
def _best_options(labels: np.ndarray, shares: np.ndarray, runs: np.ndarray, least_vote: float) -> np.ndarray:
    """[candidate] the option on the best legal path through its run, by Viterbi's algorithm."""
    chosen = np.empty(len(labels), np.int64)
    best, came_from = np.empty((LONGEST_SENTENCE, OPTIONS)), np.zeros((LONGEST_SENTENCE, OPTIONS), np.int64)
    for run in range(len(runs) - 1):
        first, length = runs[run], runs[run + 1] - runs[run]
        for step in range(length):
            candidate, highest = first + step, 0.0
            for option in range(OPTIONS):
                label, arriving = _label_of(labels, candidate, option), 0.0
                if step:
                    for before in range(OPTIONS):
                        better = best[step - 1, before] > arriving
                        if better and may_follow(_label_of(labels, candidate - 1, before), label):
                            arriving, came_from[step, option] = best[step - 1, before], before
                elif may_follow(OUTSIDE, label):
                    arriving = 1.0
                vote = shares[candidate, option] if option < HYPOTHESES else 0
                best[step, option] = arriving * (least_vote + vote)
                if best[step, option] > highest:
                    highest, chosen[candidate] = best[step, option], option
            for option in range(OPTIONS):
                best[step, option] /= highest  # so that a long run does not underflow
        for step in range(length - 1, 0, -1):
            chosen[first + step - 1] = came_from[step, chosen[first + step]]
    return chosen


@kernel
def _spans_of(
    chosen: np.ndarray, positions: np.ndarray, labels: np.ndarray, shares: np.ndarray, runs: np.ndarray
) -> tuple[np.ndarray, ...]:
    """The fields of `Spans`, from each candidate's chosen option."""
    starts, ends = np.empty(len(chosen), np.int64), np.empty(len(chosen), np.int64)
    types, confidences = np.empty(len(chosen), np.int64), np.empty(len(chosen), np.float32)
    span = -1
    for run in range(len(runs) - 1):
        in_span = False
        for candidate in range(runs[run], runs[run + 1]):
            option = chosen[candidate]
            label = _label_of(labels, candidate, option)
            if is_inside(label):
                ends[span] += 1
                confidences[span] = min(confidences[span], shares[candidate, option])
                continue
            if in_span:
                # The span ends here, and a vote for going on with it counts against that edge.
                for hypothesis in range(HYPOTHESES):
                    if labels[candidate, hypothesis] == inside_label(types[span]):
                        confidences[span] = min(confidences[span], 1 - shares[candidate, hypothesis])
            in_span = label != OUTSIDE
            if in_span:
                span += 1
                starts[span], ends[span] = positions[candidate], positions[candidate] + 1
                types[span], confidences[span] = type_of(label), shares[candidate, option]
    count = span + 1
    return starts[:count], ends[:count], types[:count], confidences[:count]
