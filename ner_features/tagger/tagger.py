"""The tagger: articles in, mentions out."""

import hashlib
import io
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ner_features.errors import UserError
from ner_features.resources import language_data
from ner_features.schemas import FOUND
from ner_features.tagger import model as bundle
from ner_features.tagger.analyser import Analyser, Reading
from ner_features.tagger.articles import article_table, read_articles
from ner_features.tagger.candidates import Candidates
from ner_features.tagger.decoding import Spans, apply_matches, likely_spans
from ner_features.tagger.forest import predict_proba
from ner_features.tagger.forest_input import forest_input
from ner_features.tagger.gazetteer import HINT, Gazetteer
from ner_features.tagger.mentions import mention_rows
from ner_features.tagger.names import Namer
from ner_features.tagger.user_gazetteer import binding_entries, plain_content

GAZETTEER_FILE = "gazetteer.parquet"
BINDING = 1  # the second gazetteer: the entries that are more than hints, the user's first
BATCH_BYTES = 1 << 21
# With more than this many cached, a cache starts afresh, so that memory stays flat.
MOST_WORDS, MOST_LEMMAS, MOST_NAMES = 450_000, 300_000, 200_000

Votes = Callable[[Reading, np.ndarray, int], tuple[Candidates, np.ndarray]]


class Tagged(NamedTuple):
    mentions: pa.Table
    word_count: np.ndarray
    in_language: np.ndarray


class Tagger:
    """A model with an optional user's gazetteer. Threads may share one; they take turns."""

    def __init__(self, model: bundle.Model, files: Mapping[str, bytes] | None = None) -> None:
        self.model, self.language, self._files = model, model.language, dict(files or {})
        self.model_id = _digest(self._files.get(bundle.MANIFEST, b""))
        content = self._files.get(GAZETTEER_FILE)
        users = None if content is None else pq.ParquetFile(io.BytesIO(content)).read(use_threads=False)
        self.gazetteer_id = None if users is None else _digest(plain_content(users))
        binding = pc.not_equal(model.names["force"], HINT)
        tables = (
            model.names,
            pa.concat_tables([binding_entries(users, model.language, model.types), model.names.filter(binding)]),
        )
        self.gazetteers = [Gazetteer(entries, model.features.lexicon, model.types) for entries in tables]
        self._lock = threading.Lock()
        self.analyser = Analyser(model, self.gazetteers)
        self.namer = Namer(self.analyser)

    def pack(self) -> dict[str, bytes]:
        """The files of the model and the gazetteer, to broadcast or store."""
        return dict(self._files)

    @classmethod
    def unpack(cls, files: Mapping[str, bytes], place: str = "model") -> "Tagger":
        return cls(bundle.from_files(files, bundle.read_manifest(files, place)), files)

    def __reduce__(self) -> tuple[object, ...]:
        return Tagger.unpack, (self._files,)

    def tag(
        self,
        texts: str | Iterable[str | None],
        published: date | str | Sequence[date | str | None] | None = None,
        any_language: bool = False,
    ) -> pa.Table:
        """The mentions of one text or many; `row` is the text's place. `published` anchors relative dates."""
        return self.tag_articles(article_table(texts, published), any_language).mentions.drop_columns("field")

    def tag_articles(self, articles: pa.Table, any_language: bool = False, votes: Votes | None = None) -> Tagged:
        """Reads `title`, `text`, `published` and `given_tokens`, where present. `votes` stands in for the model."""
        parts = []
        with self._lock:
            for first_row, batch, reading in self.readings(articles):
                word_count, in_language, wanted = self.screen(reading, any_language)
                spans = self.spans(reading, *(votes or self._votes)(reading, wanted, first_row), wanted)
                published = batch["published"].combine_chunks() if "published" in batch.schema.names else None
                parts.append(
                    Tagged(mention_rows(self.namer, reading, spans, published, first_row), word_count, in_language)
                )
        if not parts:
            return Tagged(FOUND.empty_table(), np.zeros(0, np.int32), np.zeros(0, np.bool_))
        mentions, word_counts, flags = zip(*parts, strict=True)
        return Tagged(pa.concat_tables(mentions), np.concatenate(word_counts), np.concatenate(flags))

    def count_words(self, articles: pa.Table) -> Tagged:
        """Each article's words and language, and no mentions."""
        screened = [self.screen(reading, False) for _, _, reading in self.readings(articles)]
        word_counts, in_language, _ = map(np.concatenate, zip(*screened, strict=True))
        return Tagged(FOUND.empty_table(), word_counts, in_language)

    def readings(self, articles: pa.Table) -> Iterator[tuple[int, pa.Table, Reading]]:
        """The articles in batches, each with its first row."""
        if "text" not in articles.schema.names:
            raise UserError(f"no text column (found: {', '.join(articles.schema.names)}).")
        cuts = [0, len(articles)]
        if len(articles) > 1:
            filled = np.cumsum(pc.binary_length(articles["text"].cast(pa.large_string())).fill_null(0).to_numpy() + 200)
            cuts = [0, *(np.flatnonzero(np.diff(filled // BATCH_BYTES)) + 1).tolist(), len(articles)]
        for first, end in pairwise(cuts if len(articles) else ()):
            self._empty_full_caches()
            batch = articles.slice(first, end - first)
            yield first, batch, read_articles(self.analyser, batch)

    def screen(self, reading: Reading, any_language: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Per article its words and whether it is in the model's language, and per token whether to tag it.

        An article is plainly in another language when hardly a word is in the language's letters, and
        the other words are too many, or too small-lettered, to be names.
        """
        words, native, foreign, small = self.analyser.count_words(reading).T
        in_language = (native * 12 > foreign) | ((small < 2) & (foreign < 12))
        if "letters" not in language_data(self.language, "writing"):
            in_language[:] = True
        return words, in_language, np.repeat(in_language | any_language, np.diff(reading.passages.field_tokens[::2]))

    def spans(self, reading: Reading, candidates: Candidates, votes: np.ndarray, wanted: np.ndarray) -> Spans:
        """Decoded, calibrated, with the binding gazetteer applied, and with their tokens' grammar found."""
        spans = likely_spans(candidates, votes, reading.contexts, self.model.calibration)
        matches = self.analyser.matches(reading, BINDING)
        if len(matches := matches[wanted[matches[:, 0]]]):
            columns, shares = self.analyser.vocabulary.columns, self.model.features.lexicon.entries.capital_share
            phrases = self.gazetteers[BINDING].phrases
            spans = apply_matches(spans, matches, phrases, reading.words, reading.contexts, columns, shares)
        inside = np.zeros(len(wanted), np.bool_)
        inside[spans.tokens()] = True
        self.analyser.tag_grammar(reading, inside)
        return spans

    def _votes(self, reading: Reading, wanted: np.ndarray, first_row: int) -> tuple[Candidates, np.ndarray]:
        candidates = self.analyser.candidates(reading, wanted)
        rows = forest_input(self.analyser.forest_columns(reading, candidates))
        return candidates, predict_proba(self.model.forest, rows)

    def _empty_full_caches(self) -> None:
        if len(self.analyser.vocabulary) > MOST_WORDS:
            self.analyser.forget_words()
        if len(self.analyser.lemmas) > MOST_LEMMAS:
            self.analyser.forget_lemmas()
        if len(self.namer.names) > MOST_NAMES:
            self.namer = Namer(self.analyser)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
