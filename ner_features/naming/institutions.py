"""Whose ministry, parliament or police an article means. Another country's gets that country in its key and name."""

from collections import Counter

from ner_features.naming.article_names import COUNTRIES, ArticleNames, Mention
from ner_features.text.folding import cached_fold, fold
from ner_features.text.rules import WithinArticleRules

LONGEST_ADJECTIVE = 40  # characters


class Institutions:
    def __init__(self, rules: WithinArticleRules) -> None:
        self._rules = rules
        self._beginnings = tuple(f"{fold(name)} " for name in rules.institutions)
        self._countries = {fold(name) + ending: name for name in rules.countries for ending in ("", fold("ς"))}
        self._adjectives = {fold(root): name for name, roots in rules.countries.items() for root in roots}

    def __contains__(self, name: str) -> bool:
        return f"{cached_fold(name)} ".startswith(self._beginnings)

    def give_countries(self, names: ArticleNames) -> None:
        """The one that stands beside it. In a story with no word of home, else the story's, else its sentence's."""
        institutions = [one for one in names.organisations if one.gazetteer_id is None and one.name in self]
        countries = [self._stated_country(names, mention) for mention in institutions]
        if not all(countries) and not self._speaks_of_home(names):
            named = self._countries_by_sentence(names)
            setting = _setting([one for own in named.values() for one in own], countries)
            in_sentence = (_only(named.get((one.field, one.sentence), [])) for one in institutions)
            countries = [stated or setting or near for stated, near in zip(countries, in_sentence, strict=True)]
        for mention, country in zip(institutions, countries, strict=True):
            if country and cached_fold(mention.name).split()[-1] not in self._countries:
                names.rename(mention, f"{mention.entity_key} ({cached_fold(country)})", f"{mention.name} ({country})")

    def _stated_country(self, names: ArticleNames, mention: Mention) -> str | None:
        before = names.texts[mention.field][max(mention.start_char - LONGEST_ADJECTIVE, 0) : mention.start_char].split()
        adjective = cached_fold(before[-1]) if before else ""
        if country := next(filter(None, (self._adjectives.get(adjective[:-cut]) for cut in (1, 2, 3))), None):
            return country
        after = names.by_place.get(mention.place + 1)
        if after and after.type in COUNTRIES and names.between(mention, after).strip() in self._rules.of:
            return self._countries.get(cached_fold(after.name))
        return None

    def _speaks_of_home(self, names: ArticleNames) -> bool:
        return any(word in text for text in names.texts.values() for word in self._rules.home)

    def _countries_by_sentence(self, names: ArticleNames) -> dict[tuple[str, int], list[str]]:
        """The foreign ones, by field and sentence."""
        named: dict[tuple[str, int], list[str]] = {}
        for mention in names.mentions:
            if mention.type in COUNTRIES and (country := self._countries.get(cached_fold(mention.name))):
                named.setdefault((mention.field, mention.sentence), []).append(country)
        return named


def _setting(named: list[str], stated: list[str | None]) -> str | None:
    """The country that is named at least twice, and twice as often as any other. An institution's counts double."""
    counts = Counter(filter(None, [*named, *stated, *stated]))
    (country, most), (_, second), *_ = [*counts.most_common(2), (None, 0), (None, 0)]
    return country if most >= max(2, 2 * second) else None


def _only(countries: list[str]) -> str | None:
    return countries[0] if len(set(countries)) == 1 else None
