"""What the binding gazetteer entries do to the model's spans."""

import numpy as np

from ner_features.compiled import inlined, kernel
from ner_features.model.labels import NO_TYPE
from ner_features.model.model import Model
from ner_features.tagger.articles import ArticleBatch
from ner_features.tagger.gazetteer import (
    END,
    ENTRY,
    OVERRIDES,
    SETTLES_DOUBT,
    START,
    EntryTrie,
    Gazetteer,
    fitting_entry,
)
from ner_features.text.contexts import FIRST, IN_CAPITALS
from ner_features.text.hashing import ABSENT
from ner_features.text.spans import Spans
from ner_features.text.tokens import Tokens


def apply_matches(spans: Spans, matches: np.ndarray, gazetteer: Gazetteer, batch: ArticleBatch, model: Model) -> Spans:
    """Make a mention of each match, in place of the spans that it overlaps, as far as its entry's force allows.

    An entry with no type removes its span. A match gives way to a longer span around it (Αθήνα in Δήμος Αθήνας), and
    is no mention if it is an ordinary word (Νίκη opening a sentence) in which the model saw no name. Nor does it
    change the type of a sure mention that it matches only in another case form (Πειραιώς, a bank, and Πειραιάς).
    """
    matches = matches[batch.wanted[matches[:, START]]]
    if not len(matches):
        return spans
    columns, first_words = batch.tokens.columns, batch.tokens.words[matches[:, START]]
    ordinary = _are_ordinary_words(matches, gazetteer.trie, batch.tokens, model)
    declensions, cases = columns.declensions[first_words], columns.cases[first_words]
    # The language's own entries, which have no name, bind in every case form.
    exact = gazetteer.in_listed_form(batch.tokens, matches) | ~gazetteer.is_named[matches[:, ENTRY]]
    return _apply(spans, matches, gazetteer.trie, ordinary, exact, declensions, cases, model.thresholds.doubt)


def _are_ordinary_words(matches: np.ndarray, trie: EntryTrie, tokens: Tokens, model: Model) -> np.ndarray:
    """For each match, whether it is one word that is mostly not a name, in a place where its capital proves nothing."""
    starts, ends, entries = matches.T
    capital_shares = model.lexicon.entries.capital_share[tokens.columns.ranks[tokens.words[starts]]]
    mostly_small = (capital_shares > 0) & (capital_shares <= model.thresholds.ordinary_word)
    capital_anyway = tokens.contexts[starts] & (FIRST | IN_CAPITALS) != 0
    return (ends - starts == 1) & trie.capitalised[entries] & mostly_small & capital_anyway


@kernel
def _apply(
    spans: Spans,
    matches: np.ndarray,
    trie: EntryTrie,
    ordinary: np.ndarray,
    exact: np.ndarray,
    declensions: np.ndarray,
    cases: np.ndarray,
    doubt: float,
) -> Spans:
    """Merge the spans and the matches, which are both in order. The four arrays after `trie` are indexed by match."""
    span_count, room = len(spans.starts), len(spans.starts) + len(matches)
    merged = Spans(
        np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.float32)
    )
    types = spans.types.copy()
    count = span = 0
    for match in range(len(matches)):
        start, end, entry = matches[match, START], matches[match, END], matches[match, ENTRY]
        while span < span_count and spans.ends[span] <= start:
            _put(merged, count, spans.starts[span], spans.ends[span], types[span], spans.confidences[span])
            count, span = count + 1, span + 1
        overlaps = span < span_count and spans.starts[span] < end
        covered = overlaps and spans.starts[span] <= start and end <= spans.ends[span]
        same_tokens = covered and spans.ends[span] - spans.starts[span] == end - start
        inside_longer = covered and not same_tokens

        if trie.types[entry] == NO_TYPE:
            if same_tokens:
                span += 1
        elif not overlaps:
            if not ordinary[match]:
                _put(merged, count, start, end, trie.types[entry], trie.shares[entry])
                count += 1
        elif trie.force[entry] == OVERRIDES and not inside_longer:
            entry = _of_type_if_any(trie, entry, types[span], declensions[match], cases[match])
            sure_of_another = same_tokens and types[span] != trie.types[entry] and spans.confidences[span] >= doubt
            if sure_of_another and not exact[match]:
                continue
            _put(merged, count, start, end, trie.types[entry], trie.shares[entry])
            count += 1
            while span < span_count and spans.starts[span] < end:
                span += 1
        elif trie.force[entry] == SETTLES_DOUBT and same_tokens:
            in_doubt = spans.confidences[span] < doubt and not trie.is_person[types[span]]
            if in_doubt:
                types[span] = trie.types[entry]
    for rest in range(span, span_count):
        _put(merged, count, spans.starts[rest], spans.ends[rest], types[rest], spans.confidences[rest])
        count += 1
    return Spans(merged.starts[:count], merged.ends[:count], merged.types[:count], merged.confidences[:count])


@inlined
def _put(spans: Spans, span: int, start: int, end: int, entity_type: int, confidence: float) -> None:
    spans.starts[span], spans.ends[span] = start, end
    spans.types[span], spans.confidences[span] = entity_type, confidence


@inlined
def _of_type_if_any(trie: EntryTrie, entry: int, entity_type: int, declensions: int, case: int) -> int:
    """Of the entries with the same words, the one of the model's type; else the first, which is `entry`."""
    other = entry
    while other != ABSENT and trie.types[other] != entity_type:
        other = fitting_entry(trie, trie.next_entry[other], declensions, case)
    return entry if other == ABSENT else other
