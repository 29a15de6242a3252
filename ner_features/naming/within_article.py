"""Keys that the rest of an article decides: acronyms, short forms, vague names, and whose ministry it means."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa

from ner_features.entity_types import GROUPS
from ner_features.naming.article_names import ArticleNames, Located
from ner_features.naming.institutions import Institutions
from ner_features.naming.named import NamedPhrases
from ner_features.naming.vague_names import NameReader, VagueNames
from ner_features.schemas import ACRONYM_MARK, SHORT_FORMS
from ner_features.text.folding import fold
from ner_features.text.hashing import ABSENT, Index
from ner_features.text.language import Language
from ner_features.text.passages import FIELDS
from ner_features.text.strings import Strings

ACRONYM = re.compile(r"(?:[^\W\d_]\.?){2,10}")
OPENING_BRACKET = re.compile(r"[»\"]?\s*\(\s*")
WIDEST_BRACKET = 4  # characters between a name and the one in brackets after it
LONGEST_HOMOGRAPH = 5  # letters; a longer word in capitals is only shouted
SHOUTING_REACH = 20  # characters either side of a word that show whether all is in capitals
_NO_SHORT_FORMS = SHORT_FORMS.empty_table()


class WithinArticle:
    """Each rule finds its few mentions among those of all the articles at once."""

    def __init__(self, language: Language, types: list[str], read_name: NameReader) -> None:
        self._institutions = Institutions(language, types)
        self._vague = VagueNames(language.rules.within_article, types, read_name)
        group_of = {name: group for group, names in enumerate(GROUPS.values()) for name in names}
        self._types, self._groups = pa.array(types), np.array([group_of.get(name, ABSENT) for name in types])

    def rename(
        self, at: Located, text: Strings, rows: np.ndarray, named: NamedPhrases, articles: pa.Table, first_row: int
    ) -> pa.Table:
        """Change the mentions' `rows` of `named`, and return the SHORT_FORMS that may hold in other articles too."""
        groups = self._groups[at.types]
        chosen = np.flatnonzero(groups != ABSENT)
        names = ArticleNames(at.take(chosen), groups[chosen], text, rows[chosen], named)
        if len(names.people) > 1:
            _join_first_names(names)
        if len(names.organisations):
            _mark_homographs(names)
            self._institutions.give_countries(names, articles)
            _join_acronyms(names)
        self._vague.settle(names)
        if len(names.organisations) > 1:
            _join_short_forms(names)
        rows[chosen] = names.rows
        return self._short_forms(names, first_row) if names.short_forms else _NO_SHORT_FORMS

    def _short_forms(self, names: ArticleNames, first_row: int) -> pa.Table:
        found = np.array(names.short_forms)
        mentions, short, long = found[np.argsort(names.articles[found[:, 0]], kind="stable")].T
        rows, types, named = names.articles[mentions] + first_row, names.at.types[mentions], names.named
        columns = [rows, self._types.take(types), named.names.take(short), *map(named.keys.take, (long, short))]
        return pa.table(columns, schema=SHORT_FORMS)


def _join_short_forms(names: ArticleNames) -> None:
    """Μπάγερν, after Μπάγερν Μονάχου. A short name that comes first is a name in its own right."""
    shorts, longs = _lone_first_words(names, names.organisations)
    if not len(shorts):
        return
    in_text = names.organisations[names.at.fields[names.organisations] % len(FIELDS) == FIELDS.index("text")]
    by_first_use = Index(names.in_article("key", in_text))
    short_use, long_use = (by_first_use.find(names.in_article("key", these)) for these in (shorts, longs))
    long_is_first = (long_use != ABSENT) & ((short_use == ABSENT) | (long_use < short_use))
    short = names.traits[shorts]
    joined = long_is_first & ~short["in_capitals"] & ~short["is_vague"]
    names.join(shorts[joined], longs[joined], hold_elsewhere=~short["is_institution"][joined])


def _join_first_names(names: ArticleNames) -> None:
    lone, full = _lone_first_words(names, names.people)
    if len(lone):
        surnames = Index(names.in_article("last_word", names.people[~names.traits["one_word"][names.people]]))
        joined = surnames.find(names.in_article("last_word", lone)) == ABSENT
        names.join(lone[joined], full[joined], hold_elsewhere=np.zeros(joined.sum(), np.bool_))


def _lone_first_words(names: ArticleNames, mentions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The last mention of each name of one word, and that of the only longer name that begins with it."""
    is_lone, first_words = names.traits["one_word"][mentions], names.in_article("first_word", mentions)
    lone_words = Index()
    numbers, _ = lone_words.add(first_words[is_lone])
    last_mentions = np.zeros(lone_words.size, np.int64)
    np.maximum.at(last_mentions, numbers, mentions[is_lone])
    found = lone_words.find(first_words[~is_lone])
    lone, longer = last_mentions[found[found != ABSENT]], mentions[~is_lone][found != ABSENT]
    owners: dict[int, dict[int, int]] = defaultdict(dict)
    for short, key, long in zip(lone.tolist(), names.traits["key"][longer].tolist(), longer.tolist(), strict=True):
        owners[short][key] = long
    pairs = np.array([(short, *longs.values()) for short, longs in owners.items() if len(longs) == 1], np.int64)
    return pairs.ravel()[::2], pairs.ravel()[1::2]


def _mark_homographs(names: ArticleNames) -> None:
    """ΑΜΠΕ is not Άμπε: among small letters, a short name in capitals that also spells a word is an acronym."""
    at, bodies, describe = names.at, names.organisations, names.named.trait_finder.of_stretches
    short = bodies[(at.ends[bodies] - at.starts[bodies] <= LONGEST_HOMOGRAPH) & ~names.traits["is_listed"][bodies]]
    if not len(short):
        return
    surface, name = describe(names.text.chars, at.starts[short], at.ends[short]), names.traits[short]
    spells_a_word = ~name["in_capitals"] & (name["folded"] == surface["folded"])
    is_person_too = Index(names.in_article("key", names.people)).find(names.in_article("key", short)) != ABSENT
    marked = short[surface["in_capitals"] & (spells_a_word | is_person_too)]
    marked = marked[~describe(names.text.chars, *names.around(marked, SHOUTING_REACH))["in_capitals"]]
    each = zip(names.keys(marked), names.surfaces(marked), strict=True)
    names.rename(marked, [(key + ACRONYM_MARK, written, None) for key, written in each])


def _join_acronyms(names: ArticleNames) -> None:
    """Ευρωπαϊκό Λαϊκό Κόμμα (ΕΛΚ), or the other way round."""
    bodies, one_word, is_listed = names.organisations, names.traits["one_word"], names.traits["is_listed"]
    near = np.flatnonzero(names.are_near(bodies[:-1], bodies[1:], WIDEST_BRACKET))
    if not len(near):
        return
    between = names.between(bodies[near], bodies[near + 1])
    near = near[np.array([OPENING_BRACKET.fullmatch(text) is not None for text in between])]
    both = np.append(bodies[near], bodies[near + 1])
    surfaces, pairs = dict(zip(both.tolist(), names.surfaces(both), strict=True)), []
    for one, other in both.reshape(2, -1).T.tolist():
        for short, long in ((other, one), (one, other)):
            if one_word[short] and _abbreviates(surfaces[short], surfaces[long]):
                pairs.append((long, short) if is_listed[short] else (short, long))
                break
    if pairs:
        shorts, longs = np.array(pairs).T
        names.join(shorts, longs, hold_elsewhere=np.ones(len(pairs), np.bool_))


def _abbreviates(acronym: str, name: str) -> bool:
    """Its letters are in the name, in order and from the start. One in another script must fit its length."""
    if " " not in name or not ACRONYM.fullmatch(acronym) or sum(map(str.isupper, acronym)) < 2:
        return False
    if acronym.isascii() != name[0].isascii():
        return acronym.isascii() and acronym.isupper() and len(acronym) <= len(name.split()) + 1
    letters, folded = fold(acronym).replace(".", ""), fold(name)
    spelled = iter(folded)
    return letters[0] == folded[0] and all(letter in spelled for letter in letters)
