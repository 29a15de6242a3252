"""The tagger in two halves, with a table of tokens between them, for `features`, `score` and `study`."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.errors import UserError
from ner_features.model.decoding import CandidateVotes
from ner_features.model.evidence import Evidence, ListedTokens
from ner_features.model.forest_input import (
    CODED,
    COLUMNS,
    GAZETTEER_KEY,
    HYPOTHESIS_LABELS,
    MISSING,
    OWN_COLUMNS,
    VOTES,
    NumberColumns,
    for_table,
)
from ner_features.tagger.articles import ArticleBatch
from ner_features.tagger.mentions import locate, where_in_articles
from ner_features.tagger.tagger import Tagged, Tagger
from ner_features.text.hashing import ABSENT
from ner_features.text.spans import Labelled, Spans

# `row` is the article's place in its table, and `token` counts through its title and then its text.
_TOKEN_FACTS = {
    "row": pa.int32(),
    "field": pa.string(),
    **dict.fromkeys(("sentence", "token", "start_char", "end_char"), pa.int32()),
    "word": pa.string(),
    "lemma": pa.string(),
    "candidate": pa.bool_(),
    GAZETTEER_KEY: pa.int32(),
}
# Coded strings are quicker to stage and to write.
_CODED = {name: CODED for name, kind in OWN_COLUMNS.items() if kind == pa.string()}
_CODED |= dict.fromkeys(("word", "lemma"), pa.dictionary(pa.int32(), pa.string()))
TOKENS = pa.schema(_TOKEN_FACTS | OWN_COLUMNS | _CODED)
TOKENS_IN_CONTEXT = pa.schema(_TOKEN_FACTS | COLUMNS)


def token_table(tagger: Tagger, articles: pa.Table, any_language: bool = False) -> pa.Table:
    """TOKENS: a row per token with its own columns, for Spark to add the others to."""
    return _table(tagger, articles, any_language, Evidence.own_columns, TOKENS)


def tokens_in_context(tagger: Tagger, articles: pa.Table, any_language: bool = False) -> pa.Table:
    """TOKENS_IN_CONTEXT: a row per token with all the columns, just as `tag` gives them to the forest."""
    return _table(tagger, articles, any_language, Evidence.columns, TOKENS_IN_CONTEXT)


def tag_with_votes(tagger: Tagger, articles: pa.Table, voted: pa.Table, any_language: bool = False) -> Tagged:
    """Like `Tagger.tag_articles`, from the candidates' `row`, `token`, HYPOTHESIS_LABELS as numbers, and VOTES."""
    voted = voted.sort_by([("row", "ascending"), ("token", "ascending")])
    rows, token_numbers = voted["row"].to_numpy(), voted["token"].to_numpy()
    labels = np.column_stack([voted[name].to_numpy() for name in HYPOTHESIS_LABELS]).astype(np.int32)
    shares = np.column_stack([voted[name].to_numpy() for name in VOTES])

    def from_votes(batch: ArticleBatch, listed: ListedTokens) -> Labelled:
        here = slice(*np.searchsorted(rows, [batch.first_row, batch.first_row + len(batch.articles)]))
        if batch.long_article is not None:
            piece = batch.before.tokens + np.array([0, len(batch.tokens)])
            here = slice(*(here.start + np.searchsorted(token_numbers[here], piece)))
        bounds, articles_here = batch.tokens.passages.article_tokens, rows[here] - batch.first_row
        positions = bounds[articles_here] + token_numbers[here] - batch.before.tokens
        # Kernels do not check positions.
        inside = (positions >= bounds[articles_here]) & (positions < bounds[articles_here + 1])
        if not inside.all() or (labels[here] == MISSING).any():
            raise UserError("the feature table does not fit its articles or this model. Run `features` again.")
        votes = CandidateVotes(positions, labels[here], shares[here])
        return tagger.labeller.decode(batch.tokens, votes, tagger.labeller.grammar(batch.tokens))

    return tagger.tag_articles(articles, any_language, from_votes)


def _table(
    tagger: Tagger,
    articles: pa.Table,
    any_language: bool,
    columns_of: Callable[[Evidence, np.ndarray], NumberColumns],
    schema: pa.Schema,
) -> pa.Table:
    def of_batch(batch: ArticleBatch) -> pa.Table:
        passages, positions = batch.tokens.passages, np.arange(len(batch.tokens))
        listed, _ = tagger.gazetteers.match(batch.tokens)
        evidence = tagger.labeller.evidence(batch.tokens, batch.wanted, listed)
        columns = columns_of(evidence, positions)
        table = where_in_articles(batch, locate(passages, Spans(positions, positions + 1, positions, positions)))
        table |= {
            "token": positions - passages.for_each_token(passages.article_tokens[:-1]) + batch.before.tokens,
            "word": _coded(passages.hashes, table["surface"].take),
            "lemma": _coded(columns["lemma"], lambda some: evidence.grammar.lemma_texts(columns["lemma"][some])),
            "candidate": np.isin(positions, evidence.candidates.positions, kind="table"),
            GAZETTEER_KEY: pa.array(columns[GAZETTEER_KEY], mask=columns[GAZETTEER_KEY] == ABSENT),
        }
        table |= {name: for_table(name, columns[name], tagger.model.types) for name in columns if name in COLUMNS}
        return pa.table(table, schema)

    return pa.concat_tables([schema.empty_table(), *tagger.map_batches(of_batch, articles, any_language)])


def _coded(keys: np.ndarray, texts_at: Callable[[np.ndarray], pa.Array]) -> pa.DictionaryArray:
    """Each token's text. Those with one key have one text, so `texts_at` gets the position of only one of them."""
    coded_keys = pc.dictionary_encode(keys)
    examples = np.empty(len(coded_keys.dictionary), np.int64)
    examples[coded_keys.indices.to_numpy()] = np.arange(len(keys))
    return texts_at(examples).dictionary_encode().take(coded_keys.indices)
