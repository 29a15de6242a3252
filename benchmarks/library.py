"""The Python interface on one core: python benchmarks/library.py data/greek-news/articles.jsonl

Bulk speed beside spaCy, one sentence, awkward inputs at two sizes, and a gazetteer of a million names.
Each row runs in a process of its own, so that its peak memory is its own.
"""

import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import peers
from large_corpus import LETTERS, articles
from threadpoolctl import threadpool_limits

import ner_features

SENTENCE = "Ο Νίκος Παπαδάκης μίλησε χθες στην Αθήνα για τη Γαλλία."
BATCH = 5000  # articles a call


def timed(tag, batches):
    """Words and seconds, not counting the making of the batches."""
    words = seconds = 0
    for texts in batches:
        started = time.perf_counter()
        tag(texts)
        seconds += time.perf_counter() - started
        words += sum(text.count(" ") + 1 for text in texts)
    return words, seconds


def news(corpus, count):
    texts = (" ".join(article["text"].split()) for article in articles(corpus))
    return (list(islice(texts, min(BATCH, count))) for _ in range(max(1, count // BATCH)))


def warm(gazetteer=None):
    tagger = ner_features.load("el", gazetteer)
    tagger.tag(SENTENCE)
    return tagger


def new_name(chance):
    return " ".join(("".join(chance.choices(LETTERS, k=6)) + ending).capitalize() for ending in ("ος", "άκης"))


def spacy_bulk(corpus, count):
    list(peers.spacy_mentions([SENTENCE]))
    with threadpool_limits(1):
        return timed(lambda texts: list(peers.spacy_mentions(texts)), news(corpus, count))


def bulk(corpus, count):
    return timed(warm().tag, news(corpus, count))


def one_sentence(corpus, count):
    return timed(warm().tag, [[SENTENCE]] * count)


def no_full_stop(corpus, characters):
    text = " ".join(next(news(corpus, BATCH))).translate(str.maketrans("", "", ".;!?…"))
    return timed(warm().tag, [[text[:characters]]])


def digits(corpus, characters):
    chance = random.Random(0)
    text = " ".join(str(chance.randrange(10 ** chance.randint(1, 6))) for _ in range(characters // 4))
    return timed(warm().tag, [[text[:characters]]])


def new_names(corpus, count):
    chance = random.Random(0)
    texts = (" ".join(f"Ο {new_name(chance)} μίλησε στη Βουλή." for _ in range(20)) for _ in range(count // 20))
    return timed(warm().tag, iter(lambda: list(islice(texts, 500)), []))


def with_gazetteer(count):
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "names.csv")
        path.write_text(
            "name,type,id\n" + "".join(f"{new_name(chance)},PERSON,{number}\n" for number in range(count)), "utf-8"
        )
        started = time.perf_counter()
        return warm(path), time.perf_counter() - started


def load_gazetteer(corpus, count):
    return 2 * count, with_gazetteer(count)[1]


def packed(count):
    return with_gazetteer(count)[0].pack()


def as_worker(count):
    """A tagger from the files that another process packed, and the seconds that this took."""
    files = apart(packed, count)
    warm()
    started = time.perf_counter()
    tagger = ner_features.Tagger.unpack(files)
    return tagger, time.perf_counter() - started


def unpack_gazetteer(corpus, count):
    return 2 * count, as_worker(count)[1]


def tag_with_gazetteer(corpus, count):
    return timed(as_worker(count)[0].tag, news(corpus, 50_000))


CASES = [
    ("spaCy el_core_news_md, {:,} articles", spacy_bulk, [1000]),
    ("`tag`, {:,} articles", bulk, [1000, 10_000, 100_000]),
    ("one sentence, {:,} calls", one_sentence, [1000]),
    ("one article of {:,} characters with no full stop", no_full_stop, [1_000_000, 10_000_000]),
    ("one article of {:,} characters of numbers", digits, [1_900_000, 19_000_000]),
    ("{:,} names that never repeat", new_names, [100_000, 1_000_000]),
    ("`load` with a gazetteer of {:,} names", load_gazetteer, [1_000_000]),
    ("a worker's start with a gazetteer of {:,} names", unpack_gazetteer, [1_000_000]),
    ("`tag`, 50,000 articles, with a gazetteer of {:,} names", tag_with_gazetteer, [1_000_000]),
]


def apart(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def measure(case, corpus, size):
    return *case(corpus, size), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    print("| input | seconds | words/s | peak MB |\n|---|--:|--:|--:|")
    for title, case, sizes in CASES:
        for size in sizes:
            words, seconds, megabytes = apart(measure, case, Path(sys.argv[1]), size)
            print(f"| {title.format(size)} | {seconds:.2f} | {words / seconds:,.0f} | {megabytes:.0f} |", flush=True)
