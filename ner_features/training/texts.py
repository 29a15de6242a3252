"""Unlabelled articles: a user's archive, or the public ones that a recipe names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pyarrow.compute as pc

from ner_features import corpus
from ner_features.errors import UserError
from ner_features.schemas import Status
from ner_features.training.recipe import Download, Texts
from ner_features.training.sources import download

PIECE_BYTES = 1 << 28


class RawArticle(NamedTuple):
    """Its `url` is its id where it has no address."""

    url: str
    title: str
    text: str

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.text}" if self.title else self.text


def read_inputs(locations: Sequence[str], settings: corpus.InputSettings) -> Iterator[corpus.Batch]:
    """Only the records that are published."""
    files = corpus.list_inputs(locations)
    for piece in corpus.plan(files, files, PIECE_BYTES):
        for batch in corpus.read(piece, settings):
            yield replace(batch, records=batch.records.filter(pc.field("status") == Status.PUBLISHED.value))


def read_texts(source: Texts, folders: Sequence[Path], language: str) -> list[RawArticle]:
    """From the first of `folders` that has them, or else from their downloads."""
    local = next((folder / source.path for folder in folders if (folder / source.path).exists()), None)
    if local:
        articles = _articles_in([local], language)
    elif source.downloads:
        articles = [article for each in source.downloads for article in _downloaded(each, source.path, language)]
    else:
        raise UserError(f"{source.path}: no such file or folder in {', '.join(map(str, folders))}.")
    if not articles:
        raise UserError(f"{source.path}: there are no articles in it.")
    return articles


def _articles_in(paths: Sequence[Path], language: str) -> list[RawArticle]:
    return [
        RawArticle(row["url"] or row["id"] or "", row["title"] or "", row["text"])
        for batch in read_inputs(list(map(str, paths)), corpus.InputSettings(language=language))
        for row in batch.records.select(["url", "id", "title", "text"]).to_pylist()
    ]


def _downloaded(source: Download, local_path: str, language: str) -> list[RawArticle]:
    """A plain text's address is its path in the archive, as far as `members` gives it."""
    files = sorted(download(source.url, source.sha256, local_path).rglob(source.members))
    if source.encoding is None:
        return _articles_in(files, language)
    articles, depth = [], len(Path(source.members).parts)
    for file in files:
        text = file.read_text(source.encoding, errors="replace")
        for pattern, replacement in source.replace.items():
            text = re.sub(pattern, replacement, text)
        articles.append(RawArticle("/".join(file.parts[-depth:]), "", text))
    return articles
