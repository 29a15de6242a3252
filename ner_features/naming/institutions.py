"""Whose ministry, parliament or police an article means. Another country's gets that country in its key and name."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.compiled import kernel
from ner_features.naming.article_names import COUNTRY_TYPES, ArticleNames
from ner_features.naming.traits import mix_folded
from ner_features.text.alphabet import INVISIBLE, MARK, NEWLINE, Alphabet, kind_at
from ner_features.text.folding import cached_fold, fold
from ner_features.text.hashing import ABSENT, SEED, Index, look_up
from ner_features.text.language import Language
from ner_features.text.passages import FIELDS
from ner_features.text.strings import decoded

REACH = 40  # characters before an institution in which its adjective stands, and after it before its country
LONGEST_ENDING = 3  # letters after an adjective's beginning


class Institutions:
    """A country is its place in the rules, or ABSENT."""

    def __init__(self, language: Language, types: list[str]) -> None:
        self._rules, self._alphabet = language.rules.within_article, language.alphabet
        self._may_be_country, self._countries = np.isin(types, COUNTRY_TYPES), list(self._rules.countries)
        self._country_words = {fold(name) + ending for name in self._countries for ending in ("", fold("ς"))}
        roots = {fold(root): number for number, own in enumerate(self._rules.countries.values()) for root in own}
        self._adjectives = Index(decoded(list(roots)).hashes())
        self._country_of_adjective = np.array([*roots.values(), ABSENT])
        self._home = "|".join(map(re.escape, self._rules.home))

    def give_countries(self, names: ArticleNames, articles: pa.Table) -> None:
        """The one that stands beside it. In a story with no word of home, else the story's, else its sentence's."""
        bodies = names.organisations
        institutions = bodies[names.traits["is_institution"][bodies] & ~names.traits["is_listed"][bodies]]
        if not len(institutions):
            return
        named = np.where(self._may_be_country[names.at.types], names.traits["country"], ABSENT)
        countries = self._stated_countries(names, institutions, named)
        own_articles, foreign = names.articles[institutions], np.flatnonzero(named != ABSENT)
        has_country = {*names.articles[foreign].tolist(), *own_articles[countries != ABSENT].tolist()}
        in_doubt = sorted(has_country.intersection(own_articles[countries == ABSENT].tolist()))
        for article in self._without_word_of_home(articles, np.array(in_doubt, np.int64)).tolist():
            own = slice(*own_articles.searchsorted([article, article + 1]))
            in_article = foreign[slice(*names.articles[foreign].searchsorted([article, article + 1]))]
            countries[own] = _inferred(names, institutions[own], countries[own], in_article, named[in_article])
        self._rename(names, institutions[countries != ABSENT], countries[countries != ABSENT])

    def _stated_countries(self, names: ArticleNames, institutions: np.ndarray, named: np.ndarray) -> np.ndarray:
        """By the adjective before each, or the country after it. `named` has the country that each mention is."""
        earliest, starts = names.around(institutions, REACH)[0], names.at.starts[institutions]
        adjectives = _adjectives_before(names.text.chars, earliest, starts, self._alphabet, self._adjectives.slots)
        countries = self._country_of_adjective[adjectives]
        after = np.minimum(institutions + 1, len(named) - 1)
        has_country = (after > institutions) & (named[after] != ABSENT) & names.are_near(institutions, after, REACH)
        unstated = np.flatnonzero(has_country & (countries == ABSENT))
        for place, text in zip(unstated, names.between(institutions[unstated], after[unstated]), strict=True):
            if text.strip() in self._rules.of:
                countries[place] = named[after[place]]
        return np.asarray(countries)

    def _without_word_of_home(self, articles: pa.Table, rows: np.ndarray) -> np.ndarray:
        for field in FIELDS:
            if self._home and len(rows) and field in articles.schema.names:
                texts = articles[field].take(rows).cast(pa.large_string())
                rows = rows[~pc.match_substring_regex(texts, self._home).fill_null(False).to_numpy()]
        return rows

    def _rename(self, names: ArticleNames, institutions: np.ndarray, countries: np.ndarray) -> None:
        each = zip(institutions, names.keys(institutions), names.names(institutions), countries.tolist(), strict=True)
        renamed = {
            mention: (f"{key} ({cached_fold(self._countries[country])})", f"{name} ({self._countries[country]})", None)
            for mention, key, name, country in each
            if cached_fold(name).split()[-1] not in self._country_words
        }
        names.rename(list(renamed), list(renamed.values()))


def _inferred(
    names: ArticleNames, institutions: np.ndarray, stated: np.ndarray, foreign: np.ndarray, named: np.ndarray
) -> np.ndarray:
    """The countries of one article's institutions. Its mentions `foreign` are the countries `named`."""
    setting = _setting(named.tolist(), stated[stated != ABSENT].tolist())
    if setting != ABSENT:
        return np.where(stated == ABSENT, setting, stated)

    def sentences(mentions: np.ndarray) -> list[tuple[int, int]]:
        return list(zip(names.at.fields[mentions].tolist(), names.at.sentences[mentions].tolist(), strict=True))

    only: dict[tuple[int, int], int] = {}
    for sentence, country in zip(sentences(foreign), named.tolist(), strict=True):
        only[sentence] = country if only.get(sentence, country) == country else ABSENT
    return np.where(stated == ABSENT, [only.get(sentence, ABSENT) for sentence in sentences(institutions)], stated)


def _setting(named: list[int], stated: list[int]) -> int:
    """The country that is named at least twice, and twice as often as any other. An institution's counts double."""
    (country, most), (_, second), *_ = [*Counter([*named, *stated, *stated]).most_common(2), (ABSENT, 0), (ABSENT, 0)]
    return country if most >= max(2, 2 * second) else ABSENT


@kernel
def _adjectives_before(
    chars: np.ndarray, earliest: np.ndarray, limits: np.ndarray, alphabet: Alphabet, slots: np.ndarray
) -> np.ndarray:
    """For each stretch, the longest beginning in an Index that its last word has before its ending; or ABSENT."""
    found = np.full(len(limits), ABSENT, np.int64)
    for stretch, limit in enumerate(limits):
        end = limit
        while end > earliest[stretch] and kind_at(chars, end - 1, limit, alphabet.kind) <= NEWLINE:
            end -= 1
        start, letters_left, state = end, 0, SEED
        while start > earliest[stretch] and kind_at(chars, start - 1, limit, alphabet.kind) > NEWLINE:
            start -= 1
            letters_left += kind_at(chars, start, limit, alphabet.kind) not in (MARK, INVISIBLE)
        for index in range(start, end):
            state = mix_folded(state, chars[index], alphabet)
            letters_left -= kind_at(chars, index, limit, alphabet.kind) not in (MARK, INVISIBLE)
            if 0 < letters_left <= LONGEST_ENDING and look_up(slots, state) != ABSENT:
                found[stretch] = look_up(slots, state)
    return found
