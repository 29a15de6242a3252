"""Lemmas: from the treebank where it has the word, else by the ending rules that it suggests."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ner_features.compiled import loop
from ner_features.text.grammar import MORPHOLOGIES, POS, morphology_of, pos_of
from ner_features.text.hashing import ABSENT, SEED, Index, append_rows, combine, hash_range, look_up, mix
from ner_features.text.lettering import is_alphabetic, put, put_accent, to_small
from ner_features.text.lexicon import UNKNOWN_RANK, Lexicon, rank_with_ending
from ner_features.text.passages import Passages
from ner_features.text.spelling import Spelled
from ner_features.text.strings import StringColumn, Strings, decoded, string_at

LONGEST_ENDING = 7
ANY_MORPHOLOGY = "*"
NAME_LIKE = (POS.index("PROPN"), POS.index("X"))
UNKNOWN_LEMMA = 0  # the code of one that the treebank lacks
MOST_LEMMAS = 200_000  # with more than this many cached, the cache starts afresh, so that memory stays flat

# How many letters to cut from a word's end, and what to add: as it is written, and folded.
EndingRule = tuple[int, str, str]
_SPACE = ord(" ")
_GRAMMAR_WORDS = (*POS, *MORPHOLOGIES, ANY_MORPHOLOGY)
_FIRST_MORPHOLOGY, _ANY = len(POS), len(_GRAMMAR_WORDS) - 1


class _Tables(NamedTuple):
    """A `Lemmatiser` for kernels. Its keys are numbered by an Index of their hashes."""

    known_slots: np.ndarray
    known: Strings
    rule_slots: np.ndarray
    first_rules: np.ndarray  # key k has the rules first_rules[k]:first_rules[k + 1]
    cuts: np.ndarray  # [rule]
    added: Strings
    folded_added: Strings
    grammar_words: Strings


@dataclass(frozen=True)
class Lemmatiser:
    """What a treebank shows of lemmas. A key is its parts with spaces between them."""

    known: dict[str, str]  # by folded word and POS
    rules: dict[str, list[EndingRule]]  # by folded ending, POS and morphology; the commonest first
    by_frequency: list[str]

    @cached_property
    def by_hash(self) -> Index:
        """Of `by_frequency`."""
        return Index(decoded(self.by_frequency).hashes())

    @cached_property
    def tables(self) -> _Tables:
        rules = [rule for of_key in self.rules.values() for rule in of_key]
        return _Tables(
            known_slots=Index(decoded(list(self.known)).hashes()).slots,
            known=decoded(list(self.known.values())),
            rule_slots=Index(decoded(list(self.rules)).hashes()).slots,
            first_rules=np.cumsum([0, *map(len, self.rules.values())]),
            cuts=np.array([cut for cut, _, _ in rules], np.int64),
            added=decoded([added for _, added, _ in rules]),
            folded_added=decoded([folded for _, _, folded in rules]),
            grammar_words=decoded(_GRAMMAR_WORDS),
        )

    def lemmas(self, words: Spelled, tags: np.ndarray, lexicon: Lexicon) -> Strings:
        tables = self.tables
        growth = max(np.diff(strings.offsets).max(initial=0) for strings in (tables.known, tables.added))
        lemmas = Strings(np.empty(len(words.letters) + growth * len(tags), np.int32), np.zeros(len(tags) + 1, np.int64))
        known = lexicon.index.slots, lexicon.entries.accent, lexicon.language.lettering
        _write_lemmas(words, pos_of(tags), morphology_of(tags), tables, *known, lemmas)
        return lemmas


@loop
def _write_lemmas(
    words: Spelled,
    parts_of_speech: np.ndarray,
    morphologies: np.ndarray,
    tables: _Tables,
    lexicon: np.ndarray,
    accents: np.ndarray,
    lettering: np.ndarray,
    lemmas: Strings,
) -> None:
    """Fill `lemmas`. `lexicon` is the slots of its Index, and `accents` are by rank."""
    for word, pos in enumerate(parts_of_speech):
        folded, start = string_at(Strings(words.folded, words.folded_offsets), word), lemmas.offsets[word]
        known = look_up(tables.known_slots, _followed_by(hash_range(SEED, folded, 0, len(folded)), pos, tables))
        if known != ABSENT:
            lemmas.offsets[word + 1] = put(string_at(tables.known, known), lemmas.chars, start)
            continue
        end = put(string_at(Strings(words.letters, words.offsets), word), lemmas.chars, start)
        if pos not in NAME_LIKE:
            to_small(lemmas.chars[start:end], lettering)
        if end - start == len(folded) and is_alphabetic(lemmas.chars[start:end], lettering):
            rule, rank = _best_rule(folded, pos, morphologies[word], tables, lexicon)
            if rule != ABSENT and (tables.cuts[rule] or len(string_at(tables.added, rule))):
                end = put(string_at(tables.added, rule), lemmas.chars, end - tables.cuts[rule])
                if rank != UNKNOWN_RANK:
                    put_accent(lemmas.chars[start:end], np.int64(accents[rank]), lettering)
        lemmas.offsets[word + 1] = end


@loop
def _best_rule(folded: np.ndarray, pos: int, morphology: int, tables: _Tables, lexicon: np.ndarray) -> tuple[int, int]:
    """The most specific that gives a real word, and that word's rank; else the most specific, or ABSENT."""
    first = ABSENT
    for length in range(min(LONGEST_ENDING, len(folded) - 1), 0, -1):
        ending = _followed_by(hash_range(SEED, folded, len(folded) - length, len(folded)), pos, tables)
        for grammar in (_FIRST_MORPHOLOGY + morphology, _ANY):
            key = look_up(tables.rule_slots, _followed_by(ending, grammar, tables))
            if key == ABSENT:
                continue
            for rule in range(tables.first_rules[key], tables.first_rules[key + 1]):
                stem = hash_range(SEED, folded, 0, len(folded) - tables.cuts[rule])
                rank = rank_with_ending(lexicon, stem, string_at(tables.folded_added, rule))
                if rank != UNKNOWN_RANK:
                    return rule, rank
                first = rule if first == ABSENT else first
    return first, UNKNOWN_RANK


@loop
def _followed_by(key: int, grammar_word: int, tables: _Tables) -> int:
    """The hash of a key with one more part."""
    letters = string_at(tables.grammar_words, grammar_word)
    return hash_range(mix(key, _SPACE), letters, 0, len(letters))


class LemmaCache:
    """Numbers each distinct pair of a word and a tag, and lemmatises it only once."""

    texts: StringColumn
    codes: np.ndarray  # by which the forest knows the lemmas: they count through `by_frequency` from 1

    def __init__(self, lemmatiser: Lemmatiser, lexicon: Lexicon) -> None:
        self._lemmatiser, self._lexicon = lemmatiser, lexicon
        self._start_afresh()

    def numbers(self, passages: Passages, positions: np.ndarray, tags: np.ndarray) -> np.ndarray:
        """Each token's place in `texts` and `codes`, which holds until the next call."""
        if len(self.texts) > MOST_LEMMAS:
            self._start_afresh()
        keys = combine(tags, passages.hashes[positions])
        if given := passages.given_lemmas:
            has_own = np.isin(positions, list(given))
            keys[has_own] = [hash(given[position]) for position in positions[has_own].tolist()]
        numbers, new = self._index.add(keys)
        if len(new):
            lemmas = self._lemmatise(passages, positions[new], tags[new])
            codes = self._lemmatiser.by_hash.find(lemmas.hashes()) + (UNKNOWN_LEMMA - ABSENT)
            self.codes = append_rows(self.codes, len(self.texts), codes)
            self.texts.append(lemmas.to_arrow())
        return numbers

    def _lemmatise(self, passages: Passages, positions: np.ndarray, tags: np.ndarray) -> Strings:
        lemmas = self._lemmatiser.lemmas(self._lexicon.analyse_tokens(passages, positions).spelled, tags, self._lexicon)
        if not (given := passages.given_lemmas):
            return lemmas
        ours = zip(positions.tolist(), lemmas.to_arrow().to_pylist(), strict=True)
        return decoded([given.get(position) or lemma for position, lemma in ours])

    def _start_afresh(self) -> None:
        self._index = Index()
        self.texts = StringColumn()
        self.codes = np.zeros(0, np.int32)
