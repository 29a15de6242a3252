"""A mention's words, and a fingerprint of all that its naming depends on."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ner_features.compiled import inlined, kernel
from ner_features.naming.words import Word, word_list
from ner_features.text import cues
from ner_features.text.contexts import FIRST
from ner_features.text.grammar import FEATURES
from ner_features.text.hashing import SEED, mix, mix_word
from ner_features.text.lexicon import AnalysedWords
from ner_features.text.passages import Passages
from ner_features.text.rules import InflectionRules
from ner_features.text.spans import Spans
from ner_features.text.tokens import Tokens

_PUNCTUATION = frozenset("«»\"'‘-–—,.")


class Agreement(NamedTuple):
    """The gender and case that the article before a name shows; empty where it does not."""

    gender: str = ""
    case: str = ""


class Phrase(NamedTuple):
    """The tokens of one mention."""

    words: list[Word]
    spaced: list[bool]  # whether a space stands before each
    tags: list[int]

    def without_punctuation(self) -> list[Word]:
        return [word for word in self.words if word.spelling not in _PUNCTUATION] or self.words


def agreements(rules: InflectionRules) -> dict[int, Agreement]:
    """By cue. The rules name each group of articles by what it shows: "Masc Acc"."""

    def shown(group: str, feature: str) -> str:
        return next((value for value in group.split() if value in FEATURES[feature]), "")

    groups = enumerate(rules.articles, cues.FIRST_ARTICLE)
    return {cue: Agreement(shown(group, "Gender"), shown(group, "Case")) for cue, group in groups}


def read_phrases(
    passages: Passages, positions: np.ndarray, words: AnalysedWords, tags: np.ndarray, bounds: np.ndarray
) -> list[Phrase]:
    """Phrase i is items bounds[i]:bounds[i + 1] of the tokens at `positions`, which have these words and tags."""
    all_words, all_tags = word_list(words), tags.tolist()
    spaced = (passages.starts[positions] > passages.ends[positions - 1]).tolist()
    return [
        Phrase(all_words[first:end], spaced[first:end], all_tags[first:end]) for first, end in pairwise(bounds.tolist())
    ]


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


def fingerprints(
    passages: Passages, spans: Spans, cue_of_span: np.ndarray, tags: np.ndarray, is_declined: np.ndarray
) -> np.ndarray:
    """For each span a hash of its type, cue, words and spacing, and of its grammar if its type is declined.

    `tags` are those of the spans' tokens, end to end, and `is_declined` has a flag for each type.
    """
    return _fingerprints(spans, cue_of_span, tags, is_declined, passages.starts, passages.ends, passages.hashes)


@kernel
def _fingerprints(
    spans: Spans,
    cue_of_span: np.ndarray,
    tags: np.ndarray,
    is_declined: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    word_hashes: np.ndarray,
) -> np.ndarray:
    hashes, done = np.empty(len(spans.starts), np.int64), 0
    for span in range(len(hashes)):
        first, kind = spans.starts[span], spans.types[span]
        state = mix(mix(SEED, kind), cue_of_span[span])
        for token in range(first, spans.ends[span]):
            spaced = token > first and starts[token] > ends[token - 1]
            tag = tags[done] if is_declined[kind] else 0
            state = mix_word(mix(mix(state, spaced), tag), word_hashes[token])
            done += 1
        hashes[span] = state
    return hashes
