import random

import pytest

from ner_features.dataset import sketches

WORDS = [f"λέξη{number}ς".encode() for number in range(2000)]


def sketch(words):
    return sketches.sketch([b" ".join(words)])[0]


@pytest.mark.parametrize("length", [10, 100, 1000])
@pytest.mark.parametrize(("kept", "same"), [(1, True), (0.9, True), (0.4, False), (0, False)])
def test_texts_are_the_same_if_most_words_are(length, kept, same):
    for seed in range(20):
        words = random.Random(seed).sample(WORDS, 2 * length)
        other = words[: int(length * kept)] + words[length + int(length * kept) :]
        assert bool(sketches.likeness(sketch(words[:length]), sketch(other))) == same


def test_a_sketch_depends_on_its_own_words_alone(monkeypatch):
    monkeypatch.setattr(sketches, "MOST_BYTES", 40)
    texts = [b"a bc", b" ", b"\na  bc\t", b" ".join(WORDS[:9]), b"x", b"bc a"]
    together = sketches.sketch(texts)
    assert together == [sketches.sketch([text])[0] for text in texts]
    assert together[0] == together[2] == together[5] != together[4]


def test_a_long_text_does_not_extend_a_short_one_that_has_its_common_words():
    common = [f"κοινή{number}" for number in range(4)]
    for story in range(200):
        short, long = (common + [f"{kind}{story}.{n}" for n in range(size)] for kind, size in (("α", 8), ("β", 600)))
        assert not sketches.likeness(*sketches.sketch([" ".join(words).encode() for words in (short, long)]))
