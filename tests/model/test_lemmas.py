import random

import numpy as np

from ner_features.model.lemmas import ANY_MORPHOLOGY, LONGEST_ENDING
from ner_features.text.folding import fold
from ner_features.text.grammar import in_ud_notation, tag_of
from ner_features.text.hashing import ABSENT

WORDS = "Υπουργοί μίλησαν στους ΔΗΜΟΣΙΟΓΡΑΦΟΥΣ ανθρώπου Θεσσαλονίκης γκλαμουράτες ζαβαρακατρανέμιας Ε.Σ. 3,5 Reuters α"
GRAMMAR = [
    ("NOUN", "Case=Gen|Gender=Masc|Number=Sing"),
    ("NOUN", "Case=Acc|Gender=Masc|Number=Plur"),
    ("PROPN", "Case=Gen|Gender=Fem|Number=Sing"),
    ("ADJ", "Case=Nom|Gender=Fem|Number=Plur"),
    ("VERB", "Number=Plur|Tense=Past"),
    ("X", None),
]


def plain_lemma(model, word, tag):
    (pos, morphology), folded = in_ud_notation(tag), model.lexicon.analyse_strings([word]).spelled.folded_forms()[0]
    if known := model.lemmas.known.get(f"{folded} {pos}"):
        return known
    word = word if pos in ("PROPN", "X") else word.lower()
    lengths = range(min(LONGEST_ENDING, len(word) - 1), 0, -1) if word.isalpha() else ()
    keys = [f"{folded[-length:]} {pos} {grammar}" for length in lengths for grammar in (morphology, ANY_MORPHOLOGY)]
    options = [word[: len(word) - cut] + added for key in keys for cut, added, _ in model.lemmas.rules.get(key, ())]
    real = [
        one for one, rank in zip(options, model.lexicon.analyse_strings(options).ranks, strict=True) if rank != ABSENT
    ]
    return [*real, *options, word][0]


def test_the_kernel_gives_the_plain_lemmas(tagger):
    model = tagger.model
    words = WORDS.split() + [key.split()[0] for key in random.Random(0).sample(list(model.lemmas.known), 150)]
    spelled = model.lexicon.analyse_strings(words).spelled
    for tag in (tag_of(*grammar) for grammar in GRAMMAR):
        lemmas = model.lemmas.lemmas(spelled, np.full(len(words), tag, np.int32), model.lexicon).to_arrow().to_pylist()
        assert list(map(fold, lemmas)) == [fold(plain_lemma(model, word, tag)) for word in spelled.spellings()]


def test_the_accent_moves_to_where_the_lexicon_has_it(tagger):
    words, tags = (
        tagger.model.lexicon.analyse_strings(["ΑΡΧΙΕΠΙΣΚΟΠΟΥ", "καταδρομέα"]).spelled,
        [tag_of(*GRAMMAR[0])] * 2,
    )
    lemmas = tagger.model.lemmas.lemmas(words, np.array(tags, np.int32), tagger.model.lexicon)
    assert lemmas.to_arrow().to_pylist() == ["αρχιεπίσκοπος", "καταδρομέας"]
