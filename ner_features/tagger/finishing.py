"""From a batch's spans to its mentions, with the names that each whole article gives them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.model.model import Model
from ner_features.naming.article_names import Located
from ner_features.naming.named import NamedPhrases
from ner_features.naming.namer import NameLookup, Namer
from ner_features.naming.within_article import WithinArticle
from ner_features.schemas import FOUND, SHORT_FORMS
from ner_features.tagger.articles import ArticleBatch
from ner_features.tagger.mentions import locate, mention_table
from ner_features.text.spans import Labelled, Role, has_role
from ner_features.text.strings import Strings


class _Piece(NamedTuple):
    """What is kept of a piece of a long article."""

    found: pa.Table  # with the names that the mentions' own words give
    is_name: np.ndarray  # [mention]
    at: Located  # of the names, in the whole article
    rows: np.ndarray  # of the names


class Finisher:
    def __init__(self, model: Model, look_up: NameLookup) -> None:
        self.namer = Namer(model.lexicon, model.types, look_up)
        self._within_article = WithinArticle(model.language, list(model.types), self.namer.read_name)
        self._types, self._is_name = pa.array(list(model.types)), has_role(model.types, Role.NAME, Role.PERSON)

    def finish(self, batches: Iterable[tuple[ArticleBatch, Labelled]]) -> tuple[pa.Table, pa.Table]:
        """The mentions, as FOUND, and their SHORT_FORMS: of one batch, or of all the pieces of one article."""
        kept, pieces = NamedPhrases(self.namer.named.trait_finder), []
        for batch, labelled in batches:
            if batch.long_article is None:
                return self._whole_articles(batch, labelled)
            pieces.append(self._piece(batch, labelled, kept))
        return self._long_article(batch, pieces, kept) if pieces else (FOUND.empty_table(), SHORT_FORMS.empty_table())

    def _whole_articles(self, batch: ArticleBatch, labelled: Labelled) -> tuple[pa.Table, pa.Table]:
        passages, spans = batch.tokens.passages, labelled.spans
        rows, dates = self.namer.name(labelled, batch.published)
        at, named = locate(passages, spans), self.namer.named
        rows = named.linked(rows, np.searchsorted(spans.starts, passages.article_tokens))
        text = Strings(passages.chars, passages.field_chars)
        short_forms = self._within_article.rename(at, text, rows, named, batch.articles, batch.first_row)
        names = named.columns(rows) | {"date_value": dates}
        return mention_table(batch, at, spans.confidences, names, self._types), short_forms

    def _piece(self, batch: ArticleBatch, labelled: Labelled, kept: NamedPhrases) -> _Piece:
        """Its names are copied into `kept`, since the namer's cache may be emptied before the last piece."""
        rows, dates = self.namer.name(labelled, batch.published)
        at, named = locate(batch.tokens.passages, labelled.spans), self.namer.named
        names = named.columns(rows) | {"date_value": dates}
        found, is_name = (
            mention_table(batch, at, labelled.spans.confidences, names, self._types),
            self._is_name[at.types],
        )
        sentences, chars = at.sentences + batch.before.sentences[at.fields], batch.before.chars.sum()
        at = at._replace(sentences=sentences, starts=at.starts + chars, ends=at.ends + chars)
        return _Piece(found, is_name, at.take(is_name), kept.copy_from(named, rows[is_name]))

    def _long_article(self, last: ArticleBatch, pieces: list[_Piece], kept: NamedPhrases) -> tuple[pa.Table, pa.Table]:
        assert last.long_article is not None
        at = Located(*map(np.concatenate, zip(*(piece.at for piece in pieces), strict=True)))
        rows = kept.linked(np.concatenate([piece.rows for piece in pieces]), np.array([0, len(at.types)]))
        short_forms = self._within_article.rename(at, last.long_article, rows, kept, last.articles, last.first_row)
        by_piece = zip(pieces, np.split(rows, np.cumsum([len(piece.rows) for piece in pieces[:-1]])), strict=True)
        tables = [_with_names(piece.found, piece.is_name, kept.columns(own)) for piece, own in by_piece]
        return pa.concat_tables(tables), short_forms


def _with_names(found: pa.Table, chosen: np.ndarray, names: dict[str, pa.Array]) -> pa.Table:
    for column, values in names.items():
        changed = pc.replace_with_mask(found[column].combine_chunks(), chosen, values)
        found = found.set_column(found.schema.get_field_index(column), column, changed)
    return found
