"""Which name a gazetteer gives a mention, whether it is written in full, with an initial, or with a legal form."""

from collections import defaultdict

import numpy as np

from ner_features.naming.namer import ListedName
from ner_features.tagger.gazetteer import Gazetteer
from ner_features.text.folding import fold
from ner_features.text.hashing import hash_ranges
from ner_features.text.lexicon import AnalysedWords, Lexicon
from ner_features.text.spans import EntityTypes
from ner_features.text.spelling import DOT

Options = dict[int, set[ListedName]]  # by phrase


class ListedNames:
    """Looks phrases up in the model's own gazetteer and in the binding one, which wins."""

    def __init__(self, own: Gazetteer, binding: Gazetteer, lexicon: Lexicon, types: EntityTypes) -> None:
        self._own, self._binding, self._roles = own, binding, list(types.values())
        self._has_users_names = binding.is_named.any()
        self._legal_forms = lexicon.analyse_strings(lexicon.language.rules.writing.legal_forms.split()).spelled.hashes
        self._people = np.flatnonzero(
            binding.is_named & binding.trie.is_person[binding.trie.types] & (binding.lengths > 1)
        )
        self._people = self._people[np.argsort(binding.after_first_word[self._people])]
        self._surnames = binding.after_first_word[self._people]

    def __call__(self, words: AnalysedWords, bounds: np.ndarray, types: list[int]) -> dict[int, ListedName]:
        """Naming's `NameLookup`. A phrase that could have several names gets none."""
        starts, ends = bounds[:-1], bounds[1:]
        whole = self._own.whole_matches(words, starts, ends)
        # The model's aliases serve a country's team too. A user's entry is of its own type alone.
        options = self._options(self._own, whole, types, by_role=True) | self._options(self._own, whole, types)
        if self._has_users_names:
            has_legal_form = np.isin(words.spelled.hashes[ends - 1], self._legal_forms) & (ends - starts > 1)
            for matches in (
                self._with_initial(words, starts, ends),
                self._binding.whole_matches(words, starts, ends - has_legal_form),
                self._binding.whole_matches(words, starts, ends),
            ):
                options |= self._options(self._binding, matches, types)
        return {phrase: names.pop() for phrase, names in options.items() if len(names) == 1}

    def _options(self, gazetteer: Gazetteer, matches: np.ndarray, types: list[int], by_role: bool = False) -> Options:
        """From [match, (phrase, entry)], the names of the entries that have the phrase's type, or just its role."""
        phrases, entries = matches[gazetteer.is_named[matches[:, 1]]].T
        options: Options = defaultdict(set)
        names, ids = gazetteer.entries["name"], gazetteer.entries["id"]
        for phrase, entry, kind in np.column_stack([phrases, entries, gazetteer.trie.types[entries]]).tolist():
            if self._roles[kind] == self._roles[types[phrase]] if by_role else kind == types[phrase]:
                options[phrase].add(ListedName(names[entry].as_py(), ids[entry].as_py()))
        return options

    def _with_initial(self, words: AnalysedWords, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """[match, (phrase, entry)]: the listed people whom Κ. Μητσοτάκης or Κυρ. Μητσοτάκης may stand for."""
        spelled = words.spelled
        phrases = np.flatnonzero((spelled.letters[spelled.offsets[starts + 1] - 1] == DOT) & (ends - starts > 1))
        surnames = hash_ranges(words.roots.hashes, starts[phrases] + 1, ends[phrases])
        firsts, lasts = np.searchsorted(self._surnames, surnames), np.searchsorted(self._surnames, surnames, "right")
        folded, texts = spelled.folded_forms() if (firsts < lasts).any() else [], self._binding.entries["text"]
        matches = [
            (phrase, entry)
            for phrase, first, last in zip(phrases.tolist(), firsts, lasts, strict=True)
            for entry in self._people[first:last].tolist()
            if fold(texts[entry].as_py()).startswith(folded[starts[phrase]].rstrip("."))
        ]
        return np.array(matches, np.int64).reshape(-1, 2)
