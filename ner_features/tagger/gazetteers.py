"""A tagger's two gazetteers, and what they tell the model and naming."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.compiled import kernel
from ner_features.model.evidence import ListedTokens
from ner_features.model.forest_input import (
    GAZETTEER_COLUMNS,
    GAZETTEER_KEY,
    INSIDE_MATCH,
    MISSING,
    OPENS_MATCH,
    UNMATCHED,
    from_table,
)
from ner_features.model.model import Model
from ner_features.tagger.entry_words import entry_words
from ner_features.tagger.gazetteer import END, ENTRIES, ENTRY, FILLS_GAPS, HINT, OVERRIDES, START, Gazetteer
from ner_features.tagger.listed_names import ListedNames
from ner_features.tagger.prepared_gazetteer import UsersGazetteer
from ner_features.tagger.user_gazetteer import NONE
from ner_features.text.hashing import ABSENT
from ner_features.text.lexicon import Lexicon
from ner_features.text.rules import LanguageRules
from ner_features.text.spans import EntityTypes, Role
from ner_features.text.tokens import Tokens


class Gazetteers:
    """`own` has the model's names, and `binding` all the entries that are more than hints. Where both match, it wins
    if it has the very words, or is a user's entry of the same type.
    """

    def __init__(
        self,
        own: pa.Table,
        binding: pa.Table,
        lexicon: Lexicon,
        types: EntityTypes,
        binding_words: pa.Table | None = None,
    ) -> None:
        self.own, self.binding = Gazetteer(own, lexicon, types), Gazetteer(binding, lexicon, types, binding_words)
        self.names_of = ListedNames(self.own, self.binding, lexicon, types)
        columns = from_table(self._facts(), GAZETTEER_COLUMNS, types)
        self._entry_columns = {name: np.append(values, np.float32(MISSING)) for name, values in columns.items()}

    @classmethod
    def of(cls, model: Model, users: UsersGazetteer | None) -> "Gazetteers":
        """The user's entries come first, and so are preferred."""
        rules, names = _language_entries(model.language.rules, model.types), model.names
        binding = pa.concat_tables([rules, names.filter(pc.not_equal(names["force"], HINT))])
        words = entry_words(binding["text"], model.lexicon)
        if users:
            binding, words = pa.concat_tables([users.entries, binding]), pa.concat_tables([users.words, words])
        return cls(names, binding, model.lexicon, model.types, words)

    @cached_property
    def table(self) -> pa.Table:
        """A row for each entry of both. Tokens are joined to it by GAZETTEER_KEY, here and on Spark."""
        entries = pa.concat_tables([self.own.entries, self.binding.entries])
        keys, names = np.arange(len(entries), dtype=np.int32), pc.coalesce(entries["name"], entries["text"])
        return self._facts().add_column(0, GAZETTEER_KEY, [keys]).add_column(1, "gazetteer_name", names)

    def _facts(self) -> pa.Table:
        entries = pa.concat_tables([self.own.entries, self.binding.entries])
        words = np.concatenate([self.own.lengths, self.binding.lengths], dtype=np.int32)
        return pa.table(
            {"gazetteer_type": entries["type"], "gazetteer_share": entries["share"], "gazetteer_words": words}
        )

    def forget_words(self) -> None:
        """Get ready for the tokens of a new `WordCache`."""
        self.own.forget_words()
        self.binding.forget_words()

    def match(self, tokens: Tokens) -> tuple[ListedTokens, np.ndarray]:
        """What the forest is told of each token, and the matches of the binding entries."""
        entries, places = np.full(len(tokens), ABSENT, np.int32), np.full(len(tokens), UNMATCHED, np.int8)
        binding_matches = self.binding.matches(tokens)
        _mark(binding_matches, len(self.own.entries), entries, places)
        _mark(self.own.matches(tokens), 0, entries, places)
        # Πειραιώς, a bank, is no reason to doubt Πειραιάς, a city that the model knows.
        known_types = self._entry_columns["gazetteer_type"][entries[binding_matches[:, START]]]
        agrees = self.binding.names_as(binding_matches, known_types)
        wins = agrees | self.binding.in_listed_form(tokens, binding_matches)
        _mark(binding_matches[wins], len(self.own.entries), entries, places)
        return ListedTokens(entries, places, self._entry_columns), binding_matches


def _language_entries(rules: LanguageRules, types: EntityTypes) -> pa.Table:
    """The words that are always dates, and those that are never names."""
    date_type = next((name for name, role in types.items() if role is Role.DATE), None)
    always_dates = [*rules.dates.days, *rules.dates.years] if date_type else []
    feasts = rules.dates.feasts if date_type else ()
    never_names = rules.writing.not_names.split()
    rows = [
        *({"text": word, "type": date_type, "share": 1.0, "force": FILLS_GAPS} for word in always_dates),
        *({"text": feast, "type": date_type, "share": 1.0, "force": OVERRIDES} for feast in feasts),
        *({"text": word, "type": NONE, "share": 0.0, "force": OVERRIDES} for word in never_names),
    ]
    return pa.Table.from_pylist(rows, ENTRIES)


@kernel
def _mark(matches: np.ndarray, entries_before: int, entries: np.ndarray, places: np.ndarray) -> None:
    """Give each matched token its entry's row in the table of all entries, and its place in the match."""
    for match in range(len(matches)):
        for token in range(matches[match, START], matches[match, END]):
            entries[token] = entries_before + matches[match, ENTRY]
            places[token] = OPENS_MATCH if token == matches[match, START] else INSIDE_MATCH
