"""Names that say too little by themselves: Γιάννης, το Ταμείο, ο Δικέφαλος. Only their article tells who is meant."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from ner_features.entity_types import group_of
from ner_features.naming.article_names import PEOPLE, ArticleNames, Mention
from ner_features.text.folding import cached_fold, fold
from ner_features.text.rules import WithinArticleRules

Entry = tuple[str, str]  # a group and a folded name
Identity = tuple[str, str, str | None]  # a key, a name and a gazetteer id
NameReader = Callable[[str, str], Identity]  # from a name and its type


class VagueNames:
    """The rules are kept by group and folded name: Γεωργία is one woman among many, but only one country."""

    def __init__(self, rules: WithinArticleRules, read_name: NameReader) -> None:
        self._borne_by_many = {(group, fold(name)) for group, names in rules.vague.items() for name in names}
        self._meanings: dict[Entry, dict[str, tuple[str, ...]]] = {
            (group, fold(name)): own[name] for group, own in rules.meanings.items() for name in own
        }
        self._names = {name for _, name in [*self._borne_by_many, *self._meanings]}
        self._read_name = cache(read_name)

    def __contains__(self, name: str) -> bool:
        return cached_fold(name) in self._names

    def settle(self, names: ArticleNames) -> None:
        """Give each vague name its only meaning in the article, or else a key that tells what the article is about."""
        vague: dict[str, list[Mention]] = {}
        plain: list[Mention] = []
        for mention in names.mentions:
            if mention.name not in self:
                plain.append(mention)
            elif mention.gazetteer_id is None:
                vague.setdefault(f"{mention.type} {mention.name}", []).append(mention)
        for mentions in vague.values() if plain else ():
            if identity := self._identity(mentions[0], plain):
                for mention in mentions:
                    names.rename(mention, *identity)

    def _identity(self, vague: Mention, plain: list[Mention]) -> Identity | None:
        entry, present = (group_of(vague.type), cached_fold(vague.name)), {one.name: one for one in plain}
        meant = [
            self._read_name(meaning, vague.type)
            for meaning, signs in self._meanings.get(entry, {}).items()
            if not present.keys().isdisjoint([meaning, *signs])
        ]
        # A first name has had its turn already, by a stricter rule.
        if entry in self._borne_by_many and vague.type not in PEOPLE:
            meant += [(one.entity_key, one.name, one.gazetteer_id) for one in present.values() if _holds(one, vague)]
        if len({key for key, _, _ in meant}) == 1:
            return meant[0]
        return (f"{vague.entity_key} ({_subject(plain)})", vague.name, None) if entry in self._borne_by_many else None


def _holds(long: Mention, short: Mention) -> bool:
    has_words = f" {cached_fold(short.name)} " in f" {cached_fold(long.name)} "
    return has_words and group_of(long.type) == group_of(short.type)


def _subject(mentions: list[Mention]) -> str:
    """The name with most mentions, folded; of several, the first."""
    return cached_fold(Counter(mention.name for mention in mentions).most_common(1)[0][0])
