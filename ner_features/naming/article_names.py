"""One article's people, organisations and places, while the rest of the article is consulted on their keys."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from ner_features.entity_types import GROUPS

PEOPLE, ORGANISATIONS, PLACES, COUNTRIES = GROUPS["people"], GROUPS["organisations"], GROUPS["places"], ("GPE",)
WIDEST_BRACKET = 4  # characters between a name and the one in brackets after it


@dataclass(slots=True)
class Mention:
    place: int  # in the table of mentions
    row: int
    field: str
    sentence: int
    start_char: int
    end_char: int
    surface: str
    type: str
    entity_key: str
    name: str
    gazetteer_id: str | None


class ArticleNames:
    """The mentions, and the changes that are made to them."""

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
