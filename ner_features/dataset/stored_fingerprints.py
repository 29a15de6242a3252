"""The fingerprints of a stored part: from its index, or made anew where that is lost or of format 1.

Format 1 knew a record by the hash of its id, URL or content (`family`), of its URL as written, and of its file.
"""

import re
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset.fingerprints import hash_of, hashes_of, identify
from ner_features.dataset.folder import Folder
from ner_features.dataset.staging import published
from ner_features.dataset.tables import DELIVERED, FINGERPRINTS, INDEX_FOLDER, conform
from ner_features.schemas import Status
from ner_features.urls import host_of, page_of

QUALIFIER = re.compile(r"(~[0-9a-f]{8})+\Z")
KEPT_FROM_FORMAT_1 = ("guid", "version", "updated", "file_size", "file_time")


def with_fingerprints(
    folder: Folder, part: str, file_of: Callable[[str, str], str] = published
) -> Iterator[tuple[pa.Table, pa.Table]]:
    """Each row group of a part's articles, with its FINGERPRINTS."""
    name = file_of(part, INDEX_FOLDER)
    index = folder.read_table(name) if folder.exists(name) else None  # in the order of the articles
    first = 0
    for articles in folder.row_groups(file_of(part, "articles")):
        stored = None if index is None else index.slice(first, len(articles))
        first += len(articles)
        if stored is None:
            yield articles, _from_articles(articles)
        elif _is_format_1(stored):
            fresh = _from_articles(articles)
            place = pc.if_else(stored["place"].cast(pa.bool_()), stored["place"], fresh["place"])
            yield (
                articles,
                conform(FINGERPRINTS, fresh, place=place, **{one: stored[one] for one in KEPT_FROM_FORMAT_1}),
            )
        else:
            yield articles, stored


def without_text(rows: pa.Table, input_files: list[str]) -> pa.Table:
    """As FINGERPRINTS, rows whose text is no longer there: those of the history, or of a lost part's index."""
    if not _is_format_1(rows):
        return rows
    family, url, place = (rows[column].to_numpy() for column in ("family", "url", "place"))
    article_ids = rows["article_id"].to_pylist()
    urls = [QUALIFIER.sub("", one) if is_url else "" for one, is_url in zip(article_ids, family == url, strict=True)]
    files = {hash_of(file.encode()): file for file in input_files}
    names, none = hashes_of(one.encode() for one in article_ids), pa.array(np.zeros(len(rows), np.uint64))
    return conform(
        FINGERPRINTS,
        rows,
        article=names,
        name=names,
        content=rows["revision"],
        id=pa.array(family * ((family != url) & (place == 0))),
        url=hashes_of(page_of(one).encode() for one in urls),
        host=hashes_of(host_of(one).encode() for one in urls),
        source=pa.array(rows["source"].to_numpy() * (url == 0)),  # beside a URL, it may be only the host
        **dict.fromkeys(("wording", "heading", "title"), none),
        length=none.cast(pa.int32()),
        status=pc.if_else(rows["withdrawn"], Status.WITHDRAWN.value, Status.PUBLISHED.value),
        input_file=pa.array([files.get(file, "") for file in rows["file"].to_pylist()], pa.string()),
    )


def _is_format_1(rows: pa.Table) -> bool:
    return "family" in rows.column_names


def _from_articles(articles: pa.Table) -> pa.Table:
    article_ids, revisions, urls = (articles[column].to_pylist() for column in ("article_id", "revision", "url"))
    zeros = pa.repeat(0, len(articles))
    records = conform(
        DELIVERED,
        articles,
        id=pa.array(list(map(_own_id, article_ids, revisions, urls)), pa.string()),
        status=pa.repeat(Status.PUBLISHED.value, len(articles)),
        file_size=zeros,
        file_time=zeros,
    )
    names = hashes_of(one.encode() for one in article_ids)
    revision = pa.array([int(one, 16) for one in revisions], pa.uint64())
    identity = {"article_id": articles["article_id"], "article": names, "name": names, "revision": revision}
    if "first_run_id" in articles.column_names:  # format 1 did not record it
        identity["first_run_id"] = articles["first_run_id"]
    return conform(FINGERPRINTS, identify(records)[1], **identity)


def _own_id(article_id: str, revision: str, url: str | None) -> str | None:
    """None where the article is named after its URL or its content."""
    plain = QUALIFIER.sub("", article_id)
    return None if plain == url or plain.startswith(revision) else plain
