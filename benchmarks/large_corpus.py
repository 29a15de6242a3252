"""A large corpus from a small one, that no cache of sentences or articles can help with."""

import gzip
import random
import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import islice
from pathlib import Path

import orjson

CHANGED = 0.01  # the share of words that become unseen forms in each copy
RENAMED = 0.05  # the share of distinct names that are new throughout each copy
NAME = re.compile(r"(?<=[a-zα-ωά-ώ,] )[A-ZΑ-ΩΆ-Ώ][a-zα-ωά-ώ]{4,}")
LETTERS = "αβγδεζηθικλμνξοπρστυφχψω"
FILE_BYTES = 200 << 20
ARTICLES_A_DAY = 500
FIRST_DAY = date(2020, 1, 1)


def records_of(*corpora: Path) -> list[dict]:
    contents = (gzip.decompress(one.read_bytes()) if one.suffix == ".gz" else one.read_bytes() for one in corpora)
    return [orjson.loads(line) for content in contents for line in content.splitlines()]


def words_in(record: dict) -> int:
    """Counted between spaces."""
    return len(record["text"].split()) + len((record.get("title") or "").split())


def articles(*corpora: Path) -> Iterator[dict]:
    """Endless copies, each with the sentences dealt afresh among the articles, and its own new names and words."""
    chance, records = random.Random(0), records_of(*corpora)
    split = [re.split(r"(?<=[.;!])\s+", record["text"]) for record in records]
    sentences = [sentence for article in split for sentence in article]
    sizes = [sentence.count(" ") + 1 for sentence in sentences]
    names = sorted({name for sentence in sentences for name in NAME.findall(sentence)})

    def unseen(word: str) -> str:
        middle = max(1, len(word) // 2)
        return word[:middle] + "".join(chance.choices(LETTERS, k=4)) + word[middle:]

    copy = 0
    while True:
        new_names = {name: unseen(name) for name in chance.sample(names, round(RENAMED * len(names)))}
        dealt = [NAME.sub(lambda name, new=new_names: new.get(name[0], name[0]), one) for one in sentences]
        for place in chance.choices(range(len(dealt)), sizes, k=round(CHANGED * sum(sizes))):
            words = dealt[place].split() or [""]
            chosen = chance.randrange(len(words))
            words[chosen] = unseen(words[chosen])
            dealt[place] = " ".join(words)
        chance.shuffle(dealt)
        for number, (record, article) in enumerate(zip(records, split, strict=True)):
            text = " ".join(dealt.pop() for _ in article)
            yield record | {"id": None, "url": f"https://example.org/{copy}/{number}", "text": text}
        copy += 1


def write_corpus(records: Iterable[dict], folder: Path, words: float = float("inf")) -> int:
    """Records as JSON Lines files, until they have this many words. Returns how many they have."""
    folder.mkdir(parents=True)
    written, source = 0, iter(records)
    while written < words and (record := next(source, None)):
        with (folder / f"{len(list(folder.iterdir())):04}.jsonl").open("wb") as file:
            while record:
                written += words_in(record)
                file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
                record = next(source, None) if written < words and file.tell() < FILE_BYTES else None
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
