"""How many edited copies join their story: python benchmarks/stories.py data/greek-news/articles.jsonl

Tags the corpus, and then, as another night, copies of some of its articles. Each has another headline, and half come
from another outlet. It prints the share that joined, by kind of edit, and then the corpus's own joins, to be read.
"""

import argparse
import random
import tempfile
from datetime import timedelta
from pathlib import Path

import orjson

import ner_features
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.tag import tag

COPIES = 300  # of each kind
ORIGINALS = """
    SELECT url, source, published, text FROM articles WHERE published IS NOT NULL AND word_count >= 60 ORDER BY url"""
OWN_JOINS = """
    SELECT a.title, b.title FROM articles a JOIN articles b ON a.story_id = b.article_id
    WHERE a.article_id <> b.article_id ORDER BY ALL"""
SHARES = """
    SELECT coalesce(a.section, 'all'), avg((a.story_id = b.story_id)::INT)
    FROM articles a JOIN articles b ON a.title = b.url GROUP BY ROLLUP (a.section) ORDER BY 2 DESC"""


def cut_ending(words: list[str], chance: random.Random) -> list[str]:
    return words[: round(len(words) * chance.uniform(0.5, 0.9))]


def few_edits(words: list[str], chance: random.Random) -> list[str]:
    """One word in fifty is dropped, replaced, or has another put before it."""
    words = list(words)
    for _ in range(max(2, len(words) // 50)):
        place = chance.randrange(len(words))
        words[place : place + 1] = chance.choice([[], ["πλέον"], ["ωστόσο", words[place]]])
    return words


EDITS = {
    "headline": lambda words, chance: words,
    "cut ending": cut_ending,
    "edits": few_edits,
    "cut ending and edits": lambda words, chance: few_edits(cut_ending(words, chance), chance),
}


def copy_of(record: dict, kind: str, chance: random.Random) -> dict:
    return {
        "url": f"https://example.org/{chance.getrandbits(64)}",
        "title": record["url"],
        "section": kind,
        "source": chance.choice([record["source"], "example.org"]),
        "date": record["published"] + timedelta(chance.choice([0, 0, 1, 2])),
        "text": " ".join(EDITS[kind](record["text"].split(" "), chance)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    corpus, chance = parser.parse_args().corpus, random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        night, output = Path(scratch, "copies.jsonl"), f"{scratch}/tagged"
        tag([str(corpus)], output, InProcess())
        archive = ner_features.open(output)
        joins = archive.sql(OWN_JOINS).fetchall()
        chosen = chance.sample(archive.sql(ORIGINALS).to_arrow_table().to_pylist(), COPIES * len(EDITS))
        copies = [copy_of(record, kind, chance) for record, kind in zip(chosen, list(EDITS) * COPIES, strict=True)]
        night.write_bytes(b"\n".join(map(orjson.dumps, copies)))
        tag([str(night)], output, InProcess())
        shares = ner_features.open(output).sql(SHARES).fetchall()
    for kind, share in shares:
        print(f"{kind}: {share:.1%}")
    print(f"\n{len(joins)} joins in the corpus:", *(" | ".join(titles) for titles in joins), sep="\n")


if __name__ == "__main__":
    main()
