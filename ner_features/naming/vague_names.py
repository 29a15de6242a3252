"""Names that say too little by themselves: Γιάννης, το Ταμείο, ο Δικέφαλος. Only their article tells who is meant."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache

import numpy as np

from ner_features.entity_types import group_of
from ner_features.naming.article_names import ArticleNames
from ner_features.naming.named import Identity
from ner_features.text.folding import cached_fold, fold
from ner_features.text.rules import WithinArticleRules

Entry = tuple[str, str]  # a group and a folded name
NameReader = Callable[[str, str], Identity]  # from a name and its type


class VagueNames:
    """The rules are kept by group and folded name: Γεωργία is one woman among many, but only one country."""

    def __init__(self, rules: WithinArticleRules, types: list[str], read_name: NameReader) -> None:
        self._borne_by_many = {(group, fold(name)) for group, names in rules.vague.items() for name in names}
        self._meanings: dict[Entry, dict[str, tuple[str, ...]]] = {
            (group, fold(name)): own[name] for group, own in rules.meanings.items() for name in own
        }
        self._types, self._groups, self._read_name = types, list(map(group_of, types)), cache(read_name)

    def settle(self, names: ArticleNames) -> None:
        """Give each vague name its only meaning in the article, or else a key that tells what the article is about."""
        is_vague = names.traits["is_vague"]
        vague = np.flatnonzero(is_vague & ~names.traits["is_listed"])
        if not len(vague):
            return
        in_question = np.zeros(names.articles[-1] + 1, np.bool_)
        in_question[names.articles[vague]] = True
        plain = np.flatnonzero(in_question[names.articles] & ~is_vague)
        plain_names, plain_mentions = names.names(plain), plain.tolist()
        bounds = names.articles[plain].searchsorted(np.arange(len(in_question) + 1)).tolist()

        same: dict[tuple[int, int, str], list[int]] = defaultdict(list)
        each = zip(names.articles[vague].tolist(), names.at.types[vague].tolist(), names.names(vague), strict=True)
        for mention, article_type_and_name in zip(vague.tolist(), each, strict=True):
            same[article_type_and_name].append(mention)
        renamed: dict[int, Identity] = {}
        for (article, _, name), mentions in same.items():
            own = slice(bounds[article], bounds[article + 1])
            if identity := self._identity(names, mentions[0], name, plain_names[own], plain_mentions[own]):
                renamed |= dict.fromkeys(mentions, identity)
        names.rename(list(renamed), list(renamed.values()))

    def _identity(
        self, names: ArticleNames, vague: int, name: str, plain_names: list[str], plain: list[int]
    ) -> Identity | None:
        """`plain` are the article's mentions that are not vague."""
        kind, present = names.at.types[vague], dict(zip(plain_names, plain, strict=True))
        group, folded = entry = self._groups[kind], cached_fold(name)
        meant = [
            self._read_name(meaning, self._types[kind])
            for meaning, signs in self._meanings.get(entry, {}).items()
            if not present.keys().isdisjoint([meaning, *signs])
        ]
        # A first name has had its turn already, by a stricter rule.
        if entry in self._borne_by_many and group != "people":
            longer = (one for long, one in present.items() if " " in long and f" {folded} " in f" {cached_fold(long)} ")
            meant += [names.named[names.rows[one]] for one in longer if names.groups[one] == names.groups[vague]]
        if len({key for key, _, _ in meant}) == 1:
            return meant[0]
        if not plain or entry not in self._borne_by_many:
            return None
        return f"{names.named.keys[names.rows[vague]]} ({_subject(plain_names)})", name, None


def _subject(names: list[str]) -> str:
    """The commonest, folded; of several, the first."""
    counts = Counter(names)
    return cached_fold(max(counts, key=counts.__getitem__))
