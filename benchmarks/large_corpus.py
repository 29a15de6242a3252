"""A large corpus from a small one, that no cache of sentences or articles can help with."""

import random
import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice
from pathlib import Path

import orjson

CHANGED = 0.01  # the share of words that become unseen forms in each copy
LETTERS = "αβγδεζηθικλμνξοπρστυφχψω"
FILE_BYTES = 200 << 20
ARTICLES_A_DAY = 500
FIRST_DAY = date(2020, 1, 1)


def articles(corpus: Path, seed: int = 0) -> Iterator[dict]:
    """Endless copies, each with the sentences dealt afresh among the articles and its own new words."""
    chance = random.Random(seed)
    records = [orjson.loads(line) for line in corpus.read_bytes().splitlines()]
    split = [re.split(r"(?<=[.;!])\s+", record["text"]) for record in records]
    sentences = [sentence for article in split for sentence in article]
    sizes = [sentence.count(" ") + 1 for sentence in sentences]
    changes = round(CHANGED * sum(len(sentence.split()) for sentence in sentences))
    copy = 0
    while True:
        dealt = list(sentences)
        for place in chance.choices(range(len(dealt)), sizes, k=changes):
            words = dealt[place].split() or [""]
            chosen = chance.randrange(len(words))
            middle = max(1, len(words[chosen]) // 2)
            words[chosen] = words[chosen][:middle] + "".join(chance.choices(LETTERS, k=4)) + words[chosen][middle:]
            dealt[place] = " ".join(words)
        chance.shuffle(dealt)
        for number, (record, article) in enumerate(zip(records, split, strict=True)):
            text = " ".join(dealt.pop() for _ in article)
            yield record | {"url": f"https://example.org/{copy}/{number}", "text": text}
        copy += 1


def write_corpus(corpus: Path, folder: Path, words: int) -> int:
    """At least this many words as JSON Lines files. Returns how many there are, counted between spaces."""
    folder.mkdir(parents=True)
    written, source = 0, articles(corpus)
    while written < words:
        with (folder / f"{len(list(folder.iterdir())):04}.jsonl").open("wb") as file:
            while written < words and file.tell() < FILE_BYTES:
                record = next(source)
                written += len(record["text"].split()) + len(record["title"].split())
                file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
    return written


def daily_lines(corpus: Path) -> Iterator[bytes]:
    """Those articles as JSON Lines, numbered, and dated like an archive that grows day by day."""
    for number, record in enumerate(articles(corpus)):
        own = {"id": number, "date": FIRST_DAY + timedelta(number // ARTICLES_A_DAY)}
        yield orjson.dumps(record | own, option=orjson.OPT_APPEND_NEWLINE)


def write(path: Path, lines: Iterator[bytes], count: int) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(islice(lines, count))
    return path
