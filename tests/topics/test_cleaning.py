import random
import unicodedata

import pyarrow as pa

from ner_features.topics.alphabet import tokenise
from ner_features.topics.cleaning import clean
from ner_features.topics.rules import TopicRules
from ner_features.topics.settings import Preparation

RULES = TopicRules(stop_words="")


def random_texts(characters):
    choose = random.Random(0)
    return ["".join(choose.choices(characters, k=choose.randrange(12))) for _ in range(200)]


def test_openings_are_cut_as_python_cuts_them():
    texts = random_texts("aα€😀 &\u0301")
    for limit in (None, 1, 5, 10**30):
        cleaned = clean(pa.array(texts, pa.large_string())[3:], Preparation(max_characters=limit), RULES)
        for found, text in zip(cleaned.to_pylist(), texts[3:], strict=True):
            # An accent that lies just past the cut may be lost.
            assert found in (unicodedata.normalize("NFC", text)[:limit], text[:limit])
            assert "α\u0301" not in found


def test_characters_of_every_width_are_read_and_placed():
    texts = random_texts("aжअ中😀 ")
    tokens = tokenise(pa.array(texts, pa.large_string()), RULES, lower_case=True)
    spellings = [spelling.decode("utf-32-le") for spelling in tokens.spellings.to_pylist()]
    for text, first, end in zip(texts, tokens.starts, tokens.starts[1:], strict=False):
        assert spellings[first:end] == text.replace("😀", " 😀 ").split()
        assert [text.encode()[start:stop].decode() for start, stop in tokens.spans[first:end]] == spellings[first:end]
