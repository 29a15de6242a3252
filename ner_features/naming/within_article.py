"""Keys that the rest of an article decides: acronyms, short forms, vague names, and whose ministry it means."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np
import pyarrow as pa

from ner_features.naming import involved
from ner_features.naming.article_names import ORGANISATIONS, WIDEST_BRACKET, ArticleNames, Mention
from ner_features.naming.institutions import Institutions
from ner_features.naming.vague_names import NameReader, VagueNames
from ner_features.schemas import ACRONYM_MARK, SHORT_FORMS
from ner_features.text.folding import cached_fold, fold
from ner_features.text.rules import WithinArticleRules

ACRONYM = re.compile(r"(?:[^\W\d_]\.?){2,10}")
OPENING_BRACKET = re.compile(r"[»\"]?\s*\(\s*")
LONGEST_HOMOGRAPH = 5  # letters; a longer word in capitals is only shouted
RENAMED = ("entity_key", "name", "gazetteer_id")


class WithinArticle:
    def __init__(self, rules: WithinArticleRules, read_name: NameReader) -> None:
        self._institutions, self._vague = Institutions(rules), VagueNames(rules, read_name)
        self._traits = lru_cache(1 << 17)(self._traits_of)

    def rename(self, found: pa.Table, articles: pa.Table, first_row: int) -> tuple[pa.Table, pa.Table]:
        """FOUND with its keys as each article decides them, and the SHORT_FORMS that may hold in other articles too."""
        places = involved.places(found, self._traits)
        columns = found.select(list(Mention.__annotations__)[1:]).take(places).columns
        mentions = map(Mention, places.tolist(), *(column.to_pylist() for column in columns))
        changed: list[Mention] = []
        short_forms: list[tuple] = []
        for row, own in groupby(mentions, attrgetter("row")):
            names = ArticleNames(list(own), articles, row - first_row)
            if len(names.people) > 1:
                _join_first_names(names)
            if names.organisations:
                _mark_homographs(names)
                self._institutions.give_countries(names)
                _join_acronyms(names)
            self._vague.settle(names)
            if len(names.organisations) > 1:
                self._join_short_forms(names)
            changed += names.changed
            short_forms += names.short_forms.values()
        return _with_changes(found, changed), pa.Table.from_struct_array(pa.array(short_forms, pa.struct(SHORT_FORMS)))

    def _traits_of(self, name: str) -> int:
        return involved.traits(name, name in self._institutions, name in self._vague)

    def _join_short_forms(self, names: ArticleNames) -> None:
        """Μπάγερν, after Μπάγερν Μονάχου. A short name that comes first is a name in its own right."""
        for short, long in _lone_first_words(names.organisations):
            both = names.by_key[short.entity_key] + names.by_key[long.entity_key]
            in_text = (one for one in both if one.field == "text" and one.type in ORGANISATIONS)
            first = min(in_text, key=attrgetter("place"), default=short)
            if first.entity_key == long.entity_key and not short.name.isupper() and short.name not in self._vague:
                names.join(short, long, holds_elsewhere=short.name not in self._institutions)


def _join_first_names(names: ArticleNames) -> None:
    surnames = {one.name.rpartition(" ")[2] for one in names.people if " " in one.name}
    for lone, full in _lone_first_words(names.people):
        if lone.name not in surnames:
            names.join(lone, full, holds_elsewhere=False)


def _lone_first_words(mentions: list[Mention]) -> list[tuple[Mention, Mention]]:
    """Each name of one word, with the only longer name that begins with it."""
    lone = {mention.name: mention for mention in mentions if " " not in mention.name}
    owners: dict[str, dict[str, Mention]] = defaultdict(dict)
    for mention in mentions if lone else ():
        first_word, space, _ = mention.name.partition(" ")
        if space and first_word in lone:
            owners[first_word][mention.entity_key] = mention
    return [(lone[word], *longer.values()) for word, longer in owners.items() if len(longer) == 1]  # type: ignore[misc]


def _mark_homographs(names: ArticleNames) -> None:
    """ΑΜΠΕ is not Άμπε: among small letters, a short name in capitals that also spells a word is an acronym."""
    people = {mention.entity_key for mention in names.people}
    for mention in names.organisations:
        if len(mention.surface) <= LONGEST_HOMOGRAPH and mention.surface.isupper() and mention.gazetteer_id is None:
            spells_a_word = not mention.name.isupper() and cached_fold(mention.name) == cached_fold(mention.surface)
            if spells_a_word or mention.entity_key in people:
                around = names.texts[mention.field][max(mention.start_char - 20, 0) : mention.end_char + 20]
                if not around.isupper():
                    names.rename(mention, mention.entity_key + ACRONYM_MARK, mention.surface)


def _join_acronyms(names: ArticleNames) -> None:
    """Ευρωπαϊκό Λαϊκό Κόμμα (ΕΛΚ), or the other way round."""
    for one, other in pairwise(names.organisations):
        if 0 < other.start_char - one.end_char <= WIDEST_BRACKET and OPENING_BRACKET.fullmatch(
            names.between(one, other)
        ):
            for short, long in ((other, one), (one, other)):
                if " " not in short.name and _abbreviates(short.surface, long.surface):
                    pair = (short, long) if short.gazetteer_id is None else (long, short)
                    names.join(*pair, holds_elsewhere=True)
                    break


def _abbreviates(acronym: str, name: str) -> bool:
    """Its letters are in the name, in order and from the start. One in another script must fit its length."""
    if " " not in name or not ACRONYM.fullmatch(acronym) or sum(map(str.isupper, acronym)) < 2:
        return False
    if acronym.isascii() != name[0].isascii():
        return acronym.isascii() and acronym.isupper() and len(acronym) <= len(name.split()) + 1
    letters, spelled = fold(acronym).replace(".", ""), iter(fold(name))
    return letters[0] == fold(name)[0] and all(letter in spelled for letter in letters)


def _with_changes(found: pa.Table, changed: list[Mention]) -> pa.Table:
    if not changed:
        return found
    rows = np.arange(len(found))
    rows[[mention.place for mention in changed]] = len(found) + np.arange(len(changed))
    for column in RENAMED:
        values = pa.array([getattr(mention, column) for mention in changed], pa.string())
        renamed = pa.concat_arrays([*found[column].chunks, values]).take(rows)
        found = found.set_column(found.schema.get_field_index(column), column, renamed)
    return found
