"""Keys that the rest of an article decides: its acronyms, short forms and first names, and whose ministry it means."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np
import pyarrow as pa

from ner_features.naming.involved import COUNTRIES, ORGANISATIONS, PEOPLE, WIDEST_BRACKET, involved
from ner_features.schemas import ACRONYM_MARK, SHORT_FORMS
from ner_features.text.folding import cached_fold, fold
from ner_features.text.rules import WithinArticleRules

ACRONYM = re.compile(r"(?:[^\W\d_]\.?){2,10}")
OPENING_BRACKET = re.compile(r"[»\"]?\s*\(\s*")
LONGEST_HOMOGRAPH = 5  # letters; a longer word in capitals is only shouted
RENAMED = ("entity_key", "name", "gazetteer_id")


@dataclass(slots=True)
class Mention:
    place: int  # in the table of mentions
    row: int
    field: str
    start_char: int
    end_char: int
    surface: str
    type: str
    entity_key: str
    name: str
    gazetteer_id: str | None


class ArticleNames:
    """One article's people, organisations and countries, and the changes that are made to them."""

    def __init__(self, mentions: list[Mention], articles: pa.Table, row: int) -> None:
        self.mentions, self.articles, self.row = mentions, articles, row
        self.people = [mention for mention in mentions if mention.type in PEOPLE]
        self.organisations = [mention for mention in mentions if mention.type in ORGANISATIONS]
        self.changed: list[Mention] = []
        self.short_forms: dict[str, tuple[int, str, str, str, str]] = {}  # rows of SHORT_FORMS

    @cached_property
    def texts(self) -> dict[str, str]:
        fields = (field for field in ("title", "text") if field in self.articles.schema.names)
        return {field: self.articles[field][self.row].as_py() or "" for field in fields}

    @cached_property
    def by_place(self) -> dict[int, Mention]:
        return {mention.place: mention for mention in self.mentions}

    @cached_property
    def by_key(self) -> dict[str, list[Mention]]:
        """A mention that is renamed is under its old key too."""
        mentions = defaultdict(list)
        for mention in self.mentions:
            mentions[mention.entity_key].append(mention)
        return mentions

    def between(self, one: Mention, other: Mention) -> str:
        return self.texts[one.field][one.end_char : other.start_char] if one.field == other.field else "\n"

    def rename(self, mention: Mention, key: str, name: str, gazetteer_id: str | None = None) -> None:
        mention.entity_key, mention.name, mention.gazetteer_id = key, name, gazetteer_id
        self.changed.append(mention)
        self.by_key[key].append(mention)

    def join(self, short: Mention, long: Mention, holds_elsewhere: bool) -> None:
        """Give the long name's key to all mentions with the short one's. A name in the gazetteer keeps its own."""
        if short.gazetteer_id is not None or short.entity_key == long.entity_key:
            return
        short_key = short.entity_key
        if holds_elsewhere:
            self.short_forms[short_key] = short.row, long.type, short.name, long.entity_key, short_key
        for mention in list(self.by_key[short_key]):
            if (mention.entity_key, mention.type) == (short_key, short.type):
                self.rename(mention, long.entity_key, long.name, long.gazetteer_id)


class WithinArticle:
    def __init__(self, rules: WithinArticleRules) -> None:
        self._rules = rules
        self._institutions = tuple(f"{fold(name)} " for name in rules.institutions)
        self._countries = {fold(name) + ending: name for name in rules.countries for ending in ("", fold("ς"))}
        self._adjectives = {fold(root): name for name, roots in rules.countries.items() for root in roots}

    def rename(self, found: pa.Table, articles: pa.Table, first_row: int) -> tuple[pa.Table, pa.Table]:
        """FOUND with its keys as each article decides them, and the SHORT_FORMS that may hold in other articles too."""
        places = involved(found, self._is_institution)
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
                self._give_countries(names)
                _join_acronyms(names)
                self._join_short_forms(names)
            changed += names.changed
            short_forms += names.short_forms.values()
        return _with_changes(found, changed), pa.Table.from_struct_array(pa.array(short_forms, pa.struct(SHORT_FORMS)))

    def _join_short_forms(self, names: ArticleNames) -> None:
        """Μπάγερν, after Μπάγερν Μονάχου. A short name that comes first is a name in its own right."""
        for short, long in _lone_first_words(names.organisations):
            both = names.by_key[short.entity_key] + names.by_key[long.entity_key]
            in_text = (one for one in both if one.field == "text" and one.type in ORGANISATIONS)
            first = min(in_text, key=attrgetter("place"), default=short)
            if first.entity_key == long.entity_key and not short.name.isupper():
                names.join(short, long, holds_elsewhere=not self._is_institution(short.name))

    def _is_institution(self, name: str) -> bool:
        return f"{cached_fold(name)} ".startswith(self._institutions)

    def _give_countries(self, names: ArticleNames) -> None:
        """The country that stands beside an institution, else the one in which a foreign story is set."""
        unlisted = (one for one in names.organisations if one.gazetteer_id is None)
        institutions = [one for one in unlisted if self._is_institution(one.name)]
        stated = [self._stated_country(names, mention) for mention in institutions]
        setting = self._setting(names, stated) if institutions and not all(stated) else None
        for mention, country in zip(institutions, stated, strict=True):
            if (country := country or setting) and cached_fold(mention.name).split()[-1] not in self._countries:
                names.rename(mention, f"{mention.entity_key} ({cached_fold(country)})", f"{mention.name} ({country})")

    def _stated_country(self, names: ArticleNames, mention: Mention) -> str | None:
        before = names.texts[mention.field][max(mention.start_char - 40, 0) : mention.start_char].split()
        adjective = cached_fold(before[-1]) if before else ""
        if country := next(filter(None, (self._adjectives.get(adjective[:-cut]) for cut in (1, 2, 3))), None):
            return country
        after = names.by_place.get(mention.place + 1)
        if after and after.type in COUNTRIES and names.between(mention, after).strip() in self._rules.of:
            return self._countries.get(cached_fold(after.name))
        return None

    def _setting(self, names: ArticleNames, stated: list[str | None]) -> str | None:
        """The foreign country that an article names at least twice as often as any other, unless it speaks of home."""
        if any(word in text for text in names.texts.values() for word in self._rules.home):
            return None
        named = (self._countries.get(cached_fold(one.name)) for one in names.mentions if one.type in COUNTRIES)
        counts = Counter(filter(None, [*named, *stated, *stated]))
        (country, most), (_, second), *_ = [*counts.most_common(2), (None, 0), (None, 0)]
        return country if most >= max(2, 2 * second) else None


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
