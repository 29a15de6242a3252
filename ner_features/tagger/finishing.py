"""From a batch's spans to its mentions, with the names that each whole article gives them."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.model.model import Model
from ner_features.naming.article_names import Located
from ner_features.naming.named import NamedPhrases
from ner_features.naming.namer import NameLookup, Namer
from ner_features.naming.within_article import WithinArticle
from ner_features.schemas import FOUND, SHORT_FORMS
from ner_features.tagger.articles import ArticleBatch, read_fields
from ner_features.tagger.mentions import locate, mention_table
from ner_features.text.spans import Labelled, Role, has_role
from ner_features.text.strings import Strings


class Finisher:
    def __init__(self, model: Model, look_up: NameLookup) -> None:
        self.namer = Namer(model.lexicon, model.types, look_up)
        self._within_article = WithinArticle(model.language, list(model.types), self.namer.read_name)
        self._types, self._is_name = pa.array(list(model.types)), has_role(model.types, Role.NAME, Role.PERSON)

    def finish(self, batches: Iterator[tuple[ArticleBatch, Labelled]]) -> tuple[pa.Table, pa.Table]:
        """The mentions, as FOUND, and their SHORT_FORMS: of one batch, or of all the pieces of one article."""
        for batch, labelled in batches:
            if batch.is_whole:
                return self._whole_articles(batch, labelled)
            return self._long_article(chain([(batch, labelled)], batches))
        return FOUND.empty_table(), SHORT_FORMS.empty_table()

    def _whole_articles(self, batch: ArticleBatch, labelled: Labelled) -> tuple[pa.Table, pa.Table]:
        passages, spans = batch.tokens.passages, labelled.spans
        at, (rows, dates), named = locate(passages, spans), self.namer.name(labelled, batch.published), self.namer.named
        rows = named.linked(rows, np.searchsorted(spans.starts, passages.article_tokens))
        text = Strings(passages.chars, passages.field_chars)
        short_forms = self._within_article.rename(at, text, rows, named, batch.articles, batch.first_row)
        names = named.columns(rows) | {"date_value": dates}
        return mention_table(batch, at, spans.confidences, names, self._types), short_forms

    def _long_article(self, pieces: Iterable[tuple[ArticleBatch, Labelled]]) -> tuple[pa.Table, pa.Table]:
        """Its names are kept aside until the last piece is done, since the namer's cache may be emptied meanwhile."""
        kept, tables, flags, places, kept_rows = NamedPhrases(self.namer.named.trait_finder), [], [], [], []
        for batch, labelled in pieces:
            at, (rows, dates) = (
                locate(batch.tokens.passages, labelled.spans),
                self.namer.name(labelled, batch.published),
            )
            names = self.namer.named.columns(rows) | {"date_value": dates}
            tables.append(mention_table(batch, at, labelled.spans.confidences, names, self._types))
            flags.append(self._is_name[at.types])
            at, chars = at.take(flags[-1]), batch.before.chars.sum()
            sentences = at.sentences + batch.before.sentences[at.fields]
            places.append(at._replace(sentences=sentences, starts=at.starts + chars, ends=at.ends + chars))
            kept_rows.append(kept.copy_from(self.namer.named, rows[flags[-1]]))
        at = Located(*map(np.concatenate, zip(*places, strict=True)))
        rows = kept.linked(np.concatenate(kept_rows), np.array([0, len(at.types)]))
        text = read_fields(batch.articles)
        short_forms = self._within_article.rename(at, text, rows, kept, batch.articles, batch.first_row)
        for piece, own_rows in enumerate(np.split(rows, np.cumsum(list(map(len, kept_rows)))[:-1])):
            tables[piece] = _with_names(tables[piece], flags[piece], kept.columns(own_rows))
        return pa.concat_tables(tables), short_forms


def _with_names(found: pa.Table, chosen: np.ndarray, names: dict[str, pa.Array]) -> pa.Table:
    for column, values in names.items():
        changed = pc.replace_with_mask(found[column].combine_chunks(), chosen, values)
        found = found.set_column(found.schema.get_field_index(column), column, changed)
    return found
