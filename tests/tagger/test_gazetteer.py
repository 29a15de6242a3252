import random

import pyarrow as pa
import pytest

from ner_features.tagger.gazetteer import ENTRIES, HINT, Gazetteer

WORDS = ["red", "Red", "sea", "Sea", "gulf", "Gulf", "bay"]


def plain_matches(entries, sentence, offset):
    """The longest from the left; of equally long ones, the first. An entry with a capital needs one."""
    start = 0
    while start < len(sentence):
        fitting = [
            (-len(words), number)
            for number, words in enumerate(map(str.split, entries))
            if " ".join(sentence[start : start + len(words)]).lower() == " ".join(words).lower()
            and (sentence[start].istitle() or words[0].islower())
        ]
        shortness, number = min(fitting, default=(-1, None))
        if fitting:
            yield [offset + start, offset + start - shortness, number]
        start -= shortness


@pytest.mark.parametrize("seed", range(20))
def test_the_kernel_finds_the_plain_matches(tagger, seed):
    chance = random.Random(seed)
    entries = [" ".join(chance.choices(WORDS, k=chance.randint(1, 3))) for _ in range(8)]
    sentences = [chance.choices(WORDS, k=12) for _ in range(10)]
    table = pa.Table.from_pylist(
        [{"text": text, "type": "LOC", "share": 1, "force": HINT} for text in entries], ENTRIES
    )
    gazetteer = Gazetteer(table, tagger.model.lexicon, tagger.model.types)
    text = pa.table({"text": ["\n\n".join(map(" ".join, sentences))]})
    [found] = tagger.map_batches(lambda batch: gazetteer.matches(batch.tokens).tolist(), text)
    assert found == [
        match for place, words in enumerate(sentences) for match in plain_matches(entries, words, 12 * place)
    ]
