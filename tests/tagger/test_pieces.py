import random

import numpy as np
import pyarrow as pa
import pytest

from ner_features.model.forest_input import HYPOTHESIS_LABELS, HYPOTHESIS_SCORES, VOTES, from_table
from ner_features.tagger import pieces
from ner_features.tagger.token_table import tag_with_votes, token_table

SENTENCES = [
    "Ο Νίκος Παπαδάκης έφτασε χθες στη Θεσσαλονίκη.",
    "Ο κ. Παπαδάκης δεν έκανε δηλώσεις.",
    "Το Ευρωπαϊκό Λαϊκό Κόμμα (ΕΛΚ) ζητά 3,5 εκατ. ευρώ.",
    "Η απόφαση του ΕΛΚ θα ανακοινωθεί στις 3 Μαΐου 2021.",
    "«Δεν θα το δεχτούμε!» είπε η Μαρία Ιωάννου.",
    "Οι κάτοικοι του Βόλου ανησυχούν για τον καιρό 🌧.",
    "Το ισπανικό υπουργείο Υγείας ανακοίνωσε νέα μέτρα.",
]
PLACES = ["row", "field", "sentence", "token", "start_char", "end_char", "word"]


def articles(seed, parts=SENTENCES):
    chance = random.Random(seed)
    texts = [
        "".join(one + chance.choice([" ", " ", "\n", "\n\n"]) for one in chance.choices(parts, k=k))
        for k in (2, 150, 2)
    ]
    return pa.table({"title": ["Η Γαλλία ψηφίζει", texts[1][: chance.choice([46, 3000])], None], "text": texts})


def in_pieces(monkeypatch, tagger, table, seed):
    monkeypatch.setattr(pieces, "PIECE_CHARS", random.Random(seed).randrange(300, 2000))
    assert len(tagger.map_batches(len, table)) > len(table) + 1


@pytest.mark.parametrize("seed", range(5))
def test_pieces_change_no_mention_of_ordinary_text(tagger, monkeypatch, seed):
    table = articles(seed)
    whole = tagger.tag_articles(table)
    in_pieces(monkeypatch, tagger, table, seed)
    monkeypatch.setattr("ner_features.naming.namer.MOST_NAMES", 3)
    monkeypatch.setattr("ner_features.tagger.tagger.MOST_WORDS", 20)
    pieced = tagger.tag_articles(table)
    # The forest looks at the rest of the piece, and so may be a little more or less sure.
    assert pieced.mentions.drop_columns("confidence").equals(whole.mentions.drop_columns("confidence"))
    assert pieced.short_forms.equals(whole.short_forms)
    assert pieced.word_count.tolist() == whole.word_count.tolist() == tagger.count_words(table).word_count.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_pieces_change_no_token_of_odd_text(tagger, monkeypatch, seed):
    table = articles(seed, [*SENTENCES, "12 " * 90, "7" * 700, "...", "Θεσσα-\nλονίκη", "ΗΠΑ.Η", " " * 400, "-2"])
    whole = token_table(tagger, table).select(PLACES).to_pydict()
    in_pieces(monkeypatch, tagger, table, seed)
    assert token_table(tagger, table).select(PLACES).to_pydict() == whole


def test_a_surname_finds_its_full_name_in_a_later_piece(tagger, monkeypatch):
    table = pa.table({"text": [" ".join([SENTENCES[1], *[SENTENCES[5]] * 100, SENTENCES[0]])]})
    in_pieces(monkeypatch, tagger, table, 0)
    assert tagger.tag_articles(table).mentions["name"][0].as_py() == "Νίκος Παπαδάκης"


def test_votes_find_their_tokens_in_pieces(tagger, monkeypatch):
    table = articles(0)
    in_pieces(monkeypatch, tagger, table, 0)
    tokens = token_table(tagger, table)
    candidates = tokens.filter(tokens["candidate"])
    votes = np.column_stack([*(candidates[name] for name in HYPOTHESIS_SCORES), np.zeros(len(candidates))])
    labels = from_table(candidates, HYPOTHESIS_LABELS, tagger.model.types)
    voted = pa.table(
        {**candidates.select(["row", "token"]).to_pydict(), **labels, **dict(zip(VOTES, votes.T, strict=True))}
    )
    found, expected = tag_with_votes(tagger, table, voted).mentions, tagger.tag_articles(table).mentions
    assert found.drop_columns("confidence").equals(expected.drop_columns("confidence"))
