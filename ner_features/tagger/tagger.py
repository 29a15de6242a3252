"""The tagger: articles in, mentions out."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features import bundle
from ner_features.model.evidence import ListedTokens
from ner_features.model.labeller import Labeller
from ner_features.model.model import Model
from ner_features.model.stored import pack_model, unpack_model
from ner_features.schemas import FOUND, SHORT_FORMS
from ner_features.tagger import prepared_gazetteer, user_gazetteer
from ner_features.tagger.articles import ArticleBatch, article_table, in_batches, read_pieces
from ner_features.tagger.finishing import Finisher
from ner_features.tagger.gazetteers import Gazetteers
from ner_features.tagger.language_check import check_language
from ner_features.tagger.overrides import apply_matches
from ner_features.tagger.regions import Regions
from ner_features.text.page_text import PageText
from ner_features.text.spans import Labelled
from ner_features.text.tokens import WordCache

MOST_WORDS = 240_000  # with more than this many cached, the cache starts afresh, so that memory stays flat

# Finds the spans of a batch, given what the gazetteers say of its tokens.
Labelling = Callable[[ArticleBatch, ListedTokens], Labelled]
T = TypeVar("T")


class Tagged(NamedTuple):
    """The mentions of some articles, as FOUND, and their SHORT_FORMS; and each one's words and language."""

    mentions: pa.Table
    word_count: np.ndarray
    in_language: np.ndarray
    short_forms: pa.Table = SHORT_FORMS.empty_table()


class Tagger:
    """A model and, optionally, a user's gazetteer, ready to find and name the entities in articles.

    An article's mentions depend only on that article, `model_id` and `gazetteer_id`. The tagger caches what it works
    out for each word and name, so it gets faster as it goes. Threads may share one; they take turns.
    """

    def __init__(
        self,
        model: Model,
        users_names: pa.Table | None = None,
        model_files: Mapping[str, bytes] | None = None,
        users_words: pa.Table | None = None,
    ) -> None:
        """`model_files` are those that the model was read from, if it was, and `users_words` were stored with it."""
        self.model, self.language = model, model.language.rules.code
        self._users = None if users_names is None else prepared_gazetteer.prepare(users_names, model, users_words)
        self.gazetteers = Gazetteers.of(model, self._users)
        self.labeller = Labeller(model)
        self._regions = Regions(model)
        self._finisher = Finisher(model, self.gazetteers.names_of)
        self._page_text = PageText(model.language.rules)
        self._words = WordCache(model.lexicon, model.features.numbers)
        self._stored_files = model_files
        self._lock = threading.Lock()

    def tag(
        self,
        texts: str | Iterable[str | None],
        published: date | str | Sequence[date | str | None] | None = None,
        any_language: bool = False,
        tag_page_text: bool = False,
    ) -> pa.Table:
        """The mentions of one text or many; `row` is the text's place. `published` anchors relative dates."""
        articles = article_table(texts, published)
        articles = articles if tag_page_text else self.with_page_text(articles)
        return self.tag_articles(articles, any_language).mentions.drop_columns("field")

    def page_text(self, articles: pa.Table) -> pa.Array:
        """The STRETCHES of each text that are teasers or credits. An article that came with tokens has none."""
        texts = articles["text"].cast(pa.large_string())
        if "given_tokens" in articles.schema.names:
            texts = pc.if_else(articles["given_tokens"].is_null(), texts, None)
        return self._page_text.stretches(texts.combine_chunks())

    def with_page_text(self, articles: pa.Table) -> pa.Table:
        return articles.append_column("untagged", self.page_text(articles))

    def tag_articles(self, articles: pa.Table, any_language: bool = False, label: Labelling | None = None) -> Tagged:
        """Reads any of `title`, `text`, `published`, `given_tokens`, `untagged`. `label` stands in for the model."""
        return self._tag_all(articles, any_language, label or self._label)

    def count_words(self, articles: pa.Table) -> Tagged:
        """Each article's words and language, and no mentions."""
        return self._tag_all(articles, any_language=False, label=None)

    def map_batches(self, work: Callable[[ArticleBatch], T], articles: pa.Table, any_language: bool = False) -> list[T]:
        """Cut the articles into tokens, a batch at a time, and give each to `work`, which must not keep it."""
        with self._lock:
            return [work(batch) for some in in_batches(articles) for batch in self._read(*some, any_language)]

    def _tag_all(self, articles: pa.Table, any_language: bool, label: Labelling | None) -> Tagged:
        with self._lock:
            return _together([self._tag(self._read(*some, any_language), label) for some in in_batches(articles)])

    def _read(self, first_row: int, articles: pa.Table, any_language: bool) -> Iterator[ArticleBatch]:
        """One batch, or one for each piece of a long article."""
        for passages, before, long_article in read_pieces(articles, self.model.lexicon):
            if len(self._words) > MOST_WORDS:
                self._forget_words()
            tokens = self._words.read(passages)
            word_count, in_language = check_language(tokens, self.model)
            wanted = passages.for_each_token(in_language | any_language)
            wanted &= tokens.columns.may_be_in_name.take(tokens.words)
            yield ArticleBatch(first_row, articles, tokens, word_count, in_language, wanted, before, long_article)

    def _tag(self, batches: Iterator[ArticleBatch], label: Labelling | None) -> Tagged:
        """From what one `_read` gives. Without `label`, the words are only counted."""
        word_counts, in_language = [], []

        def with_spans() -> Iterator[tuple[ArticleBatch, Labelled]]:
            for batch in batches:
                word_counts.append(batch.word_count)
                in_language.append(batch.in_language)
                if label:
                    yield batch, self._find_spans(batch, label)

        found, short_forms = self._finisher.finish(with_spans())
        return Tagged(found, np.sum(word_counts, axis=0).astype(np.int32), np.any(in_language, axis=0), short_forms)

    def _find_spans(self, batch: ArticleBatch, label: Labelling) -> Labelled:
        """The steps from tokens to the final spans."""
        listed, binding_matches = self.gazetteers.match(batch.tokens)
        labelled = label(batch, listed)
        spans = self._regions.part(labelled)
        spans = apply_matches(spans, binding_matches, self.gazetteers.binding, batch, self.model)
        return labelled._replace(spans=spans)

    def _label(self, batch: ArticleBatch, listed: ListedTokens) -> Labelled:
        return self.labeller.label(batch.tokens, batch.wanted, listed)

    def _forget_words(self) -> None:
        self._words = WordCache(self.model.lexicon, self.model.features.numbers)
        self.labeller.forget_words()
        self.gazetteers.forget_words()

    @cached_property
    def model_id(self) -> str:
        return bundle.model_id(bundle.TAGGER, self._model_files)

    @cached_property
    def gazetteer_id(self) -> str | None:
        return user_gazetteer.gazetteer_id(self._users.names) if self._users else None

    def pack(self) -> dict[str, bytes]:
        """The files of the model and the gazetteer, to broadcast or store. A model stays in the format that it had."""
        return self._model_files | (prepared_gazetteer.pack(self._users, self.model_id) if self._users else {})

    @classmethod
    def unpack(cls, files: Mapping[str, bytes], place: str = "model") -> "Tagger":
        """From what `pack` gave, in this release or an earlier one. Errors name the files as being at `place`."""
        model_files = {name: content for name, content in files.items() if name not in prepared_gazetteer.FILES}
        model, names = unpack_model(model_files, place), prepared_gazetteer.stored_names(files, place)
        if names is None:
            return cls(model, None, model_files)
        words = prepared_gazetteer.stored_words(files, bundle.model_id(bundle.TAGGER, model_files))
        return cls(model, names, model_files, words)

    def __reduce__(self) -> tuple[object, ...]:
        return Tagger.unpack, (self.pack(),)

    @cached_property
    def _model_files(self) -> dict[str, bytes]:
        return dict(self._stored_files or pack_model(self.model))


def _together(parts: list[Tagged]) -> Tagged:
    if not parts:
        return Tagged(FOUND.empty_table(), np.zeros(0, np.int32), np.zeros(0, np.bool_))
    if len(parts) == 1:
        return parts[0]
    mentions, word_counts, in_language, short_forms = zip(*parts, strict=True)
    counts, flags = np.concatenate(word_counts), np.concatenate(in_language)
    return Tagged(pa.concat_tables(mentions), counts, flags, pa.concat_tables(short_forms))
