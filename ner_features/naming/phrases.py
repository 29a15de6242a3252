"""A mention's words, and a fingerprint of all that its naming depends on."""

from typing import NamedTuple

import numpy as np

from ner_features.compiled import inlined, kernel
from ner_features.text import cues
from ner_features.text.contexts import FIRST
from ner_features.text.grammar import FEATURES
from ner_features.text.hashing import SEED, hash_range, mix, mix_word
from ner_features.text.lexicon import AnalysedWords, Lexicon
from ner_features.text.passages import Passages
from ner_features.text.rules import InflectionRules
from ner_features.text.spans import EntityTypes, Role, Spans, TagFinder
from ner_features.text.tokens import Tokens

_ROLES = (Role.NAME, Role.PERSON, Role.DATE, Role.AMOUNT)
NAME, PERSON, DATE, AMOUNT = range(len(_ROLES))


class Agreement(NamedTuple):
    """The gender and case that the article before a name shows; UNMARKED where it does not."""

    gender: int
    case: int


class Phrases(NamedTuple):
    """The tokens of some mentions, end to end. Phrase i has bounds[i]:bounds[i + 1]."""

    words: AnalysedWords
    spaced: np.ndarray  # [token] whether a space stands before it
    tags: np.ndarray  # [token]
    bounds: np.ndarray
    roles: np.ndarray  # [phrase]
    cues: np.ndarray  # [phrase]


def role_numbers(types: EntityTypes) -> np.ndarray:
    return np.array([_ROLES.index(role) for role in types.values()], np.int64)


def agreements(rules: InflectionRules) -> np.ndarray:
    """[cue, Agreement]. The rules name each group of articles by what it shows: "Masc Acc"."""

    def shown(group: str, feature: str) -> int:
        return next((FEATURES[feature].index(value) for value in group.split() if value in FEATURES[feature]), 0)

    groups = [*[""] * cues.FIRST_ARTICLE, *rules.articles]
    return np.array([Agreement(shown(group, "Gender"), shown(group, "Case")) for group in groups], np.int64)


def read_phrases(
    lexicon: Lexicon, passages: Passages, spans: Spans, roles: np.ndarray, cue_of_span: np.ndarray, tags_at: TagFinder
) -> Phrases:
    """`roles` has that of each type."""
    positions = spans.positions()
    words = lexicon.analyse_tokens(passages, positions)
    spaced = passages.starts[positions] > passages.ends[positions - 1]
    return Phrases(words, spaced, tags_at(positions), spans.bounds(), roles[spans.types], cue_of_span)


def span_cues(tokens: Tokens, spans: Spans, takes_article: np.ndarray, is_date: np.ndarray) -> np.ndarray:
    """For each span the cue beside it that bears on it: an article for a name, a word like πριν for a date.

    The last two arguments have a flag for each type.
    """
    return _span_cues(spans, tokens.words, tokens.contexts, tokens.columns.cues, takes_article, is_date)


@kernel
def _span_cues(
    spans: Spans,
    words: np.ndarray,
    contexts: np.ndarray,
    word_cues: np.ndarray,
    takes_article: np.ndarray,
    is_date: np.ndarray,
) -> np.ndarray:
    found = np.full(len(spans.starts), cues.NO_CUE, np.int64)
    for span in range(len(found)):
        start, end, kind = spans.starts[span], spans.ends[span], spans.types[span]
        before = _cue_before(start, words, contexts, word_cues)
        if before in (cues.TITLE, cues.AGO_LINK) and not contexts[start - 1] & FIRST:
            before = word_cues[words[start - 2]]  # ο κ. Παπαδάκης, πριν από δύο χρόνια
        if takes_article[kind] and before >= cues.FIRST_ARTICLE:
            found[span] = before
        elif is_date[kind]:
            sentence_goes_on = end < len(words) and not contexts[end] & FIRST
            if sentence_goes_on and word_cues[words[end]] == cues.AGO:
                found[span] = cues.AGO
            elif before < cues.FIRST_ARTICLE:
                found[span] = before
    return found


@inlined
def _cue_before(token: int, words: np.ndarray, contexts: np.ndarray, word_cues: np.ndarray) -> int:
    return cues.NO_CUE if contexts[token] & FIRST else word_cues[words[token - 1]]


def fingerprints(passages: Passages, spans: Spans, cue_of_span: np.ndarray) -> np.ndarray:
    """For each span a hash of its type, cue, words and spacing."""
    return _fingerprints(spans, cue_of_span, passages.starts, passages.ends, passages.hashes)


@kernel
def _fingerprints(
    spans: Spans, cue_of_span: np.ndarray, starts: np.ndarray, ends: np.ndarray, word_hashes: np.ndarray
) -> np.ndarray:
    hashes = np.empty(len(spans.starts), np.int64)
    for span in range(len(hashes)):
        first = spans.starts[span]
        state = mix(mix(SEED, spans.types[span]), cue_of_span[span])
        for token in range(first, spans.ends[span]):
            spaced = token > first and starts[token] > ends[token - 1]
            state = mix_word(mix(state, spaced), word_hashes[token])
        hashes[span] = state
    return hashes


@kernel
def with_tags(hashes: np.ndarray, tags: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each fingerprint with the next counts[i] of the tags added to it."""
    longer, done = np.empty(len(hashes), np.int64), 0
    for span in range(len(hashes)):
        longer[span] = hash_range(hashes[span], tags, done, done + counts[span])
        done += counts[span]
    return longer
