"""One list of names, matched whatever the accents, capitals and case endings."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.compiled import inlined, kernel, loop
from ner_features.model.labels import NO_TYPE
from ner_features.tagger.entry_words import entry_words
from ner_features.text.contexts import FIRST
from ner_features.text.hashing import ABSENT, SEED, Index, append_rows, hash_ranges, look_up, mix
from ner_features.text.lexicon import AnalysedWords, Lexicon
from ner_features.text.spans import EntityTypes, Role, has_role
from ner_features.text.spelling import LOWER_CASE
from ner_features.text.tokens import Tokens, WordColumns

# An entry's force: how much it weighs against the model. Each includes those before it.
HINT = 0  # it is a feature for the forest
FILLS_GAPS = 1  # it is a mention where the model found none
SETTLES_DOUBT = 2  # it gives the type where the model is unsure
OVERRIDES = 3  # it has the last word
LONGEST_NAME = 50  # tokens
START, END, ENTRY = range(3)  # the columns of an array of matches; a match is the tokens START:END
_ANY_DECLENSION = -1  # all bits set
_ALONE, _OPENING = 1, 2  # the bits of a word's parts: it matches an entry by itself, or may begin a longer match
_AFTER_CAPITAL, _IN_ANY_CASE = 1, 2  # the bits of `goes_on`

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
    goes_on: np.ndarray  # [prefix] whether longer entries begin with it, and if they need a capital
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

    def __init__(self, entries: pa.Table, lexicon: Lexicon, types: EntityTypes, words: pa.Table | None = None) -> None:
        """`words` are the entries' ENTRY_WORDS, if those are at hand."""
        self.entries = entries
        self.is_named = entries["name"].is_valid().to_numpy()
        words = entry_words(entries["text"], lexicon) if words is None else words
        self.lengths = pc.list_value_length(words["prefixes"]).to_numpy()
        self.after_first_word = words["after_first_word"].to_numpy()
        bounds, prefixes = np.append(0, np.cumsum(self.lengths)), Index(room=int(self.lengths.sum()))
        prefix_of_token, _ = prefixes.add(_own(pc.list_flatten(words["prefixes"])))
        capitalised = _own(words["capitalised"])
        first_entry, next_entry, goes_on = _chain(prefix_of_token, bounds, capitalised, prefixes.size)
        entry_types = _own(pc.index_in(entries["type"], pa.array(list(types))).fill_null(NO_TYPE))
        is_person = has_role(types, Role.PERSON)
        # Αλέξανδρος is not Αλεξάνδρα, nor Σάμος Σάμη. In other long names the roots are proof enough.
        needs_declension = (self.lengths == 1) | is_person[entry_types]
        self.trie = EntryTrie(
            slots=prefixes.slots,
            first_entry=first_entry,
            goes_on=goes_on,
            next_entry=next_entry,
            forms=_own(words["form"]),
            declensions=np.where(needs_declension, words["declensions"].to_numpy(), _ANY_DECLENSION),
            capitalised=capitalised,
            types=entry_types,
            force=_own(entries["force"]),
            shares=_own(entries["share"]),
            is_person=is_person,
        )
        self.forget_words()

    def forget_words(self) -> None:
        """Get ready for the tokens of a new `WordCache`."""
        self._known_words = 0
        self._own_entries, self._parts = np.zeros(0, np.int32), np.zeros(0, np.uint8)  # see `_first_words`

    def matches(self, tokens: Tokens) -> np.ndarray:
        """[match, (START, END, ENTRY)]: the longest matches, from the left, each within a sentence."""
        if tokens.known_words > self._known_words:
            own_entries, parts = _first_words(self.trie, tokens.columns, self._known_words, tokens.known_words)
            self._own_entries = append_rows(self._own_entries, self._known_words, own_entries)
            self._parts = append_rows(self._parts, self._known_words, parts)
            self._known_words = tokens.known_words
        matches, words = np.empty((len(tokens), 3), np.int32), (tokens.columns, self._own_entries, self._parts)
        return matches[: _find_matches(self.trie, tokens.words, tokens.contexts, *words, matches)]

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


def _own(column: pa.ChunkedArray) -> np.ndarray:
    """Writable, as numba compiles a kernel anew for an array that is not."""
    return np.require(column.to_numpy(), requirements="W")


@kernel
def _chain(prefix_of_token: np.ndarray, bounds: np.ndarray, capitalised: np.ndarray, prefixes: int) -> tuple:
    """`first_entry`, `next_entry` and `goes_on`. Entries are put in front from the last on, to keep their order."""
    first_entry, next_entry = np.full(prefixes, ABSENT, np.int32), np.full(len(bounds) - 1, ABSENT, np.int32)
    goes_on = np.zeros(prefixes, np.uint8)
    for entry in range(len(bounds) - 2, -1, -1):
        if 0 < bounds[entry + 1] - bounds[entry] <= LONGEST_NAME:
            whole = prefix_of_token[bounds[entry + 1] - 1]
            next_entry[entry], first_entry[whole] = first_entry[whole], entry
            for token in range(bounds[entry], bounds[entry + 1] - 1):
                goes_on[prefix_of_token[token]] |= _AFTER_CAPITAL if capitalised[entry] else _IN_ANY_CASE
    return first_entry, next_entry, goes_on


@inlined
def fitting_entry(trie: EntryTrie, entry: int, declensions: int, case: int) -> int:
    """The first of a chain, from `entry` on, that fits a first word of this declension and letter case, or ABSENT."""
    while entry != ABSENT:
        lacks_capital = trie.capitalised[entry] and case == LOWER_CASE
        if trie.declensions[entry] & declensions and not lacks_capital:
            break
        entry = trie.next_entry[entry]
    return entry


@kernel
def _first_words(trie: EntryTrie, columns: WordColumns, first: int, end: int) -> tuple[np.ndarray, np.ndarray]:
    """For the words first:end, the entry that each matches by itself, and its parts in matches, which few have."""
    own_entries, parts = np.full(end - first, ABSENT, np.int32), np.zeros(end - first, np.uint8)
    for word in range(first, end):
        prefix, case = look_up(trie.slots, mix(SEED, columns.roots[word])), columns.cases[word]
        if prefix != ABSENT:
            own_entries[word - first] = entry = fitting_entry(
                trie, trie.first_entry[prefix], columns.declensions[word], case
            )
            opens = trie.goes_on[prefix] & _IN_ANY_CASE or (trie.goes_on[prefix] and case != LOWER_CASE)
            parts[word - first] = _ALONE * (entry != ABSENT) | (_OPENING if opens else 0)
    return own_entries, parts


@loop
def _find_matches(
    trie: EntryTrie,
    words: np.ndarray,
    contexts: np.ndarray,
    columns: WordColumns,
    own_entries: np.ndarray,
    parts: np.ndarray,
    matches: np.ndarray,
) -> int:
    """Fill `matches`, and return their number. `own_entries` and `parts` are those of `_first_words`."""
    count = matched_up_to = 0
    for start in range(len(words)):
        word = np.uint32(words[np.uint64(start)])
        if not parts[word] or start < matched_up_to:
            continue
        best, end = own_entries[word], start + 1
        token, state, goes_on = end, mix(SEED, columns.roots[word]), parts[word] & _OPENING
        while goes_on and token < len(words) and not contexts[token] & FIRST:
            state = mix(state, columns.roots[words[token]])
            prefix, token = look_up(trie.slots, state), token + 1
            if prefix == ABSENT:
                break
            entry = fitting_entry(trie, trie.first_entry[prefix], columns.declensions[word], columns.cases[word])
            if entry != ABSENT:
                best, end = entry, token
            goes_on = trie.goes_on[prefix]
        if best != ABSENT:
            matches[count, START], matches[count, END], matches[count, ENTRY] = start, end, best
            count, matched_up_to = count + 1, end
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
