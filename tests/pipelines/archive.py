"""An inbox and a data set, and the checks that must hold for any data set."""

import json
import os
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path

import pyarrow.parquet as pq

from ner_features.dataset import TABLES, Dataset
from ner_features.dataset.folder import Folder
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.models import Choice
from ner_features.pipelines.settings import TagSettings
from ner_features.pipelines.tag import tag

_clock = count(1_770_000_000, 60)


def deliver(path, *records, append=False):
    """Write JSON Lines a minute after the last delivery."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a" if append else "w", encoding="utf-8") as file:
        file.writelines(f"{one if isinstance(one, str) else json.dumps(one, ensure_ascii=False)}\n" for one in records)
    return stamp(path)


def stamp(path):
    moment = next(_clock)
    os.utime(path, (moment, moment))
    return path


def story(number, text=None, **fields):
    words = " ".join(f"λέξη{number}α{place}" for place in range(8))
    base = {"id": str(number), "url": f"https://example.org/{number}", "source": "ena", "date": "2024-03-01"}
    record = base | {"title": f"τίτλος {number}", "text": text or f"ο Νίκος και η Μαρία{number} {words}"} | fields
    return {name: value for name, value in record.items() if value is not None}


def edited(number, name, **fields):
    """The story with another name for its second word."""
    return story(number, story(number)["text"].replace("Νίκος", name), **fields)


class Archive:
    def __init__(self, folder, output=None):
        self.inbox = Path(folder) / "inbox"
        self.inbox.mkdir(parents=True, exist_ok=True)
        self.output = output or Path(folder) / "out"

    def deliver(self, name, *records, append=False):
        return deliver(self.inbox / name, *records, append=append)

    def run(self, runner=None, settings=None, **choice):
        settings = settings and TagSettings(**settings)
        run = tag([self.inbox], self.output, runner or InProcess(), Choice(**choice), settings)
        check(self.output)
        counts = run.outcome.counts
        assert counts["records_read"] == counts["taken"] + counts["unchanged"] + counts["rejected"]
        assert min(counts.values(), default=0) >= 0
        return counts

    def rows(self, table):
        return rows(self.output, table)

    def texts(self):
        return {row["article_id"]: row["text"] for row in self.rows("articles")}


def rows(output, table):
    """As a plain reader sees them: every file in the folder."""
    folder = Folder(output)
    return pq.read_table(folder.path(table), filesystem=folder.filesystem).to_pylist()


def content(output):
    """The rows of all tables, without run ids and times."""
    return {
        table: sorted(repr({**row, "run_id": None, "first_run_id": None}) for row in rows(output, table))
        for table in TABLES
        if table != "runs"
    }


def check_no_duplicates(output):
    keys = {
        "articles": ["article_id"],
        "mentions": ["article_id", "field", "start_char"],
        "entity_days": ["entity_id", "entity_key", "type", "published", "source"],
        "entities": ["entity_id"],
        "entity_links": ["entity_key", "type", "month"],
        "stories": ["article_id"],
        "source_days": ["published", "source"],
        "rejects": ["input_file", "position"],
        "runs": ["run_id"],
    }
    for table, key in keys.items():
        if Folder(output).parquet_files(table):
            found = [tuple(map(row.get, key)) for row in rows(output, table)]
            assert len(found) == len(set(found)), table


def check(output):
    """The tables agree with each other and with the manifest, counted afresh."""
    check_no_duplicates(output)
    dataset = Dataset.open(output)
    assert not dataset.unfinished
    articles = {(row["article_id"], row["revision"]): row for row in rows(output, "articles")}
    mentions = rows(output, "mentions")
    assert len(articles) == sum(part.articles for part in dataset.manifest.parts)
    assert len(mentions) == sum(part.mentions for part in dataset.manifest.parts)

    links = {(row["entity_key"], row["type"], row["month"]): row["entity_id"] for row in rows(output, "entity_links")}
    assert set(links.values()) == {row["entity_id"] for row in rows(output, "entities")}
    assert {row["article_id"] for row in rows(output, "stories")} == {article_id for article_id, _ in articles}

    by_entity = defaultdict(list)
    for mention in mentions:
        article = articles[mention["article_id"], mention["revision"]]
        assert article[mention["field"]][mention["start_char"] : mention["end_char"]] == mention["surface"]
        assert all(mention[name] == article[name] for name in ("published", "source", "text_hash"))
        if mention["entity_key"] is not None:
            key, day = (mention["entity_key"], mention["type"]), mention["published"]
            by_entity[links.get((*key, day and day.replace(day=1)), key), day, mention["source"]].append(mention)
    for row in rows(output, "entity_days"):
        found = by_entity.pop((row["entity_id"] or (row["entity_key"], row["type"]), row["published"], row["source"]))
        assert (row["mentions"], row["articles"]) == (len(found), len({one["article_id"] for one in found}))
    assert not by_entity

    totals = defaultdict(Counter)
    for article in articles.values():
        totals[article["published"], article["source"]].update(articles=1, words=article["word_count"])
    assert {(row.pop("published"), row.pop("source")): row for row in rows(output, "source_days")} == totals
