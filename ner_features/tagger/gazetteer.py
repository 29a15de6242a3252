"""One list of names, matched whatever the accents, capitals and case endings."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.compiled import kernel, loop
from ner_features.model.labels import NO_TYPE
from ner_features.text.hashing import ABSENT, SEED, Index, append_rows, hash_ranges, look_up, mix
from ner_features.text.lexicon import AnalysedWords, Lexicon
from ner_features.text.spans import EntityTypes, Role, has_role
from ner_features.text.spelling import LOWER_CASE, TITLE_CASE
from ner_features.text.tokens import Tokens, WordColumns

# An entry's force: how much it weighs against the model. Each includes those before it.
HINT = 0  # it is a feature for the forest
FILLS_GAPS = 1  # it is a mention where the model found none
SETTLES_DOUBT = 2  # it gives the type where the model is unsure
OVERRIDES = 3  # it has the last word
LONGEST_NAME = 50  # tokens
START, END, ENTRY = range(3)  # the columns of an array of matches; a match is the tokens START:END
_ANY_DECLENSION = -1  # all bits set

# A row per way of writing a name. With `name`, a mention of `text` takes that name and its key.
ENTRIES = pa.schema(
    [
        ("text", pa.string()),
        ("type", pa.string()),  # one that the model lacks marks words that only look like a name
        ("name", pa.string()),
        ("id", pa.string()),
        ("share", pa.float32()),  # of the text's occurrences that were this entity in training
        ("force", pa.int8()),
    ]
)


class EntryTrie(NamedTuple):
    """A gazetteer for kernels. Every prefix of an entry's words is numbered by the hash of its roots."""

    slots: np.ndarray  # of the prefixes' Index
    first_entry: np.ndarray  # [prefix] the first entry that it is the whole of, or ABSENT
    next_entry: np.ndarray  # [entry] the next with the same roots, or ABSENT
    forms: np.ndarray  # [entry] the hash of its words with their endings
    declensions: np.ndarray  # [entry] those that its first word may have
    capitalised: np.ndarray  # [entry] whether its first word is
    types: np.ndarray  # [entry], or NO_TYPE
    force: np.ndarray  # [entry]
    shares: np.ndarray  # [entry]
    is_person: np.ndarray  # [type]


class Gazetteer:
    """A table of ENTRIES, ready to be matched. Where entries have the same words, the earlier one is preferred."""

    def __init__(self, entries: pa.Table, lexicon: Lexicon, types: EntityTypes) -> None:
        self.entries = entries.combine_chunks()
        self.is_named = entries["name"].is_valid().to_numpy()
        words, word_of_token, bounds = _words_of(entries["text"].to_pylist(), lexicon)
        self.lengths = np.diff(bounds)
        self._prefixes = Index()
        prefix_of_token, _ = self._prefixes.add(_prefix_hashes(words.roots.hashes[word_of_token], bounds))
        first_entry, next_entry = _chain(prefix_of_token, bounds, self._prefixes.size)
        roots, forms = words.roots.hashes[word_of_token], words.spelled.hashes[word_of_token]
        self.after_first_word = hash_ranges(roots, bounds[:-1] + 1, bounds[1:])
        first_words = word_of_token.take(bounds[:-1], mode="clip")  # an entry with no words never matches
        entry_types = pc.index_in(entries["type"], pa.array(list(types))).fill_null(NO_TYPE).to_numpy().copy()
        is_person = has_role(types, Role.PERSON)
        # Αλέξανδρος is not Αλεξάνδρα, nor Σάμος Σάμη. In other long names the roots are proof enough.
        needs_declension = (self.lengths == 1) | is_person[entry_types]
        self.trie = EntryTrie(
            slots=self._prefixes.slots,
            first_entry=first_entry,
            next_entry=next_entry,
            forms=hash_ranges(forms, bounds[:-1], bounds[1:]),
            declensions=np.where(needs_declension, words.roots.declensions[first_words], _ANY_DECLENSION),
            capitalised=words.spelled.cases[first_words] >= TITLE_CASE,
            types=entry_types,
            force=entries["force"].to_numpy().copy(),
            shares=entries["share"].to_numpy().copy(),
            is_person=is_person,
        )
        self.forget_words()

    def forget_words(self) -> None:
        """Get ready for the tokens of a new `WordCache`."""
        self._begins_entry, self._known_words = np.zeros(0, np.bool_), 0

    def matches(self, tokens: Tokens) -> np.ndarray:
        """[match, (START, END, ENTRY)]: the longest matches, from the left, each within a sentence."""
        self._learn_words(tokens)
        openings, passages = np.flatnonzero(self._begins_entry.take(tokens.words)), tokens.passages
        sentence_ends = passages.sentences[passages.sentence_of(openings) + 1]
        matches = np.empty((len(openings), 3), np.int32)
        count = _find_matches(self.trie, openings, sentence_ends, tokens.words, tokens.columns, matches)
        return matches[:count]

    def in_listed_form(self, tokens: Tokens, matches: np.ndarray) -> np.ndarray:
        """For each match, whether some entry has its very words, and not just another case form of them."""
        return _in_listed_form(self.trie, matches, tokens.words, tokens.columns.forms)

    def names_as(self, matches: np.ndarray, types: np.ndarray) -> np.ndarray:
        """For each match, whether some entry with its roots has a name, and is of the type given for it."""
        found, rows, entries = np.zeros(len(matches), np.bool_), np.arange(len(matches)), matches[:, ENTRY]
        while len(rows):
            found[rows] |= self.is_named[entries] & (self.trie.types[entries] == types[rows])
            following = self.trie.next_entry[entries]
            rows, entries = rows[following != ABSENT], following[following != ABSENT]
        return found

    def whole_matches(self, words: AnalysedWords, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """[match, (phrase, entry)]: every entry that is the whole of a phrase, which is the words starts[i]:ends[i]."""
        hashes = hash_ranges(words.roots.hashes, starts, ends)
        return _whole_matches(self.trie, hashes, words.roots.declensions[starts], words.spelled.cases[starts])

    def _learn_words(self, tokens: Tokens) -> None:
        """Note for each word that is new to us whether some entry begins with it, as few do."""
        roots = tokens.columns.roots[self._known_words : tokens.known_words]
        if len(roots):
            begins = self._prefixes.find(_prefix_hashes(roots, np.arange(len(roots) + 1))) != ABSENT
            self._begins_entry = append_rows(self._begins_entry, self._known_words, begins)
            self._known_words = tokens.known_words


def _words_of(texts: list[str], lexicon: Lexicon) -> tuple[AnalysedWords, np.ndarray, np.ndarray]:
    """The distinct words of some texts, each token's number among them, and each text's bounds among the tokens."""
    passages = lexicon.tokenise(texts)
    word_of_token, firsts = Index().add(passages.hashes)
    return lexicon.analyse_tokens(passages, firsts), word_of_token, passages.field_tokens


@kernel
def _prefix_hashes(roots: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """[token] the hash of the roots of its phrase, up to and including its own."""
    hashes = np.empty(len(roots), np.int64)
    for phrase in range(len(bounds) - 1):
        state = SEED
        for token in range(bounds[phrase], bounds[phrase + 1]):
            hashes[token] = state = mix(state, roots[token])
    return hashes


@kernel
def _chain(prefix_of_token: np.ndarray, bounds: np.ndarray, prefixes: int) -> tuple[np.ndarray, np.ndarray]:
    """`first_entry` and `next_entry`. Entries are put in front from the last on, so each chain is in their order."""
    first_entry, next_entry = np.full(prefixes, ABSENT, np.int32), np.full(len(bounds) - 1, ABSENT, np.int32)
    for entry in range(len(bounds) - 2, -1, -1):
        if 0 < bounds[entry + 1] - bounds[entry] <= LONGEST_NAME:
            whole = prefix_of_token[bounds[entry + 1] - 1]
            next_entry[entry], first_entry[whole] = first_entry[whole], entry
    return first_entry, next_entry


@loop
def fitting_entry(trie: EntryTrie, entry: int, declensions: int, case: int) -> int:
    """The first of a chain, from `entry` on, that fits a first word of this declension and letter case, or ABSENT."""
    while entry != ABSENT:
        lacks_capital = trie.capitalised[entry] and case == LOWER_CASE
        if trie.declensions[entry] & declensions and not lacks_capital:
            break
        entry = trie.next_entry[entry]
    return entry


@loop
def _find_matches(
    trie: EntryTrie,
    openings: np.ndarray,
    sentence_ends: np.ndarray,
    words: np.ndarray,
    columns: WordColumns,
    matches: np.ndarray,
) -> int:
    """Fill `matches` with those that begin at `openings`, and return their number."""
    count = matched_up_to = 0
    for index in range(len(openings)):
        start, state = openings[index], SEED
        if start < matched_up_to:
            continue
        declensions, case = columns.declensions[words[start]], columns.cases[words[start]]
        for token in range(start, sentence_ends[index]):
            state = mix(state, columns.roots[words[token]])
            prefix = look_up(trie.slots, state)
            if prefix == ABSENT:
                break
            entry = fitting_entry(trie, trie.first_entry[prefix], declensions, case)
            if entry != ABSENT:
                matched_up_to = token + 1
                matches[count, START], matches[count, END], matches[count, ENTRY] = start, matched_up_to, entry
        if matched_up_to > start:
            count += 1
    return count


@kernel
def _in_listed_form(trie: EntryTrie, matches: np.ndarray, words: np.ndarray, forms: np.ndarray) -> np.ndarray:
    listed = np.empty(len(matches), np.bool_)
    for match in range(len(matches)):
        form, entry = SEED, matches[match, ENTRY]
        for token in range(matches[match, START], matches[match, END]):
            form = mix(form, forms[words[token]])
        while entry != ABSENT and trie.forms[entry] != form:
            entry = trie.next_entry[entry]
        listed[match] = entry != ABSENT
    return listed


@kernel
def _whole_matches(trie: EntryTrie, hashes: np.ndarray, declensions: np.ndarray, cases: np.ndarray) -> np.ndarray:
    """The arguments are indexed by phrase: the hash of its roots, and its first word's declensions and case."""
    pairs, count = np.empty((len(hashes) + 1, 2), np.int64), 0
    for phrase in range(len(hashes)):
        whole = look_up(trie.slots, hashes[phrase])
        if whole == ABSENT:
            continue
        entry = fitting_entry(trie, trie.first_entry[whole], declensions[phrase], cases[phrase])
        while entry != ABSENT:
            if count == len(pairs):
                pairs = np.concatenate((pairs, pairs))  # for room
            pairs[count, 0], pairs[count, 1] = phrase, entry
            count += 1
            entry = fitting_entry(trie, trie.next_entry[entry], declensions[phrase], cases[phrase])
    return pairs[:count]
