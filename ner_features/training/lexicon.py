"""Learning what a model knows of single words: its lexicon, its word features and its lemmas."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from ner_features.errors import UserError
from ner_features.model.lemmas import ANY_MORPHOLOGY, LONGEST_ENDING, EndingRule, Lemmatiser
from ner_features.model.word_features import CLASS_BITS, HASHED_FEATURES, WORD_LIST_BITS, FeatureTables, WordFeatures
from ner_features.text.grammar import in_ud_notation, tag_of
from ner_features.text.hashing import ABSENT, Index
from ner_features.text.language import Language
from ner_features.text.lexicon import Lexicon, LexiconEntries
from ner_features.text.spelling import LOWER_CASE, TITLE_CASE, UNCASED, UPPER_CASE, Spelled, spell_strings
from ner_features.training.annotations import AnnotatedText, capitalised
from ner_features.training.ingredients import Ingredients
from ner_features.training.vectors import cluster

RAREST_FEATURE = 3  # occurrences
FEWEST_TO_PRUNE = 100_000  # tokens; with fewer, every feature is kept
WEIGHT_IN_CAPITALS = 0.25  # of an occurrence, for the features that the word would have in a headline
LONGEST_ACRONYM = 6
CAPITAL_SHARES = (0.02, 0.15, 0.5, 0.85, 0.99)  # the bounds between the six values of `capital_share`
SHORTEST_STEM, RULES_KEPT = 2, 4


def learn_word_features(counts: Counter[str], ingredients: Ingredients, language: Language) -> WordFeatures:
    """From the words of the text. Without vectors, the lexicon is those that recur, so that some are unknown."""
    vectors = ingredients.vectors
    if vectors is None:
        common = [word for word, count in counts.most_common() if count >= RAREST_FEATURE]
        lexicon = build_lexicon(language, common, np.full(len(common), ABSENT))
    else:
        lexicon = build_lexicon(language, vectors.words, vectors.rows)
    tables = FeatureTables(np.zeros(0, np.int64), *_listed_roots(ingredients, lexicon), cluster(vectors))
    hashes = WordFeatures(lexicon, tables).hashes(lexicon.analyse_strings([*counts, *map(capitalised, counts)]))
    weights = np.outer([1, WEIGHT_IN_CAPITALS], list(counts.values())).repeat(HASHED_FEATURES)
    distinct, places = np.unique(hashes.ravel(), return_inverse=True)
    least = RAREST_FEATURE if counts.total() > FEWEST_TO_PRUNE else 0
    return WordFeatures(lexicon, tables._replace(known=distinct[np.bincount(places, weights) >= least]))


def _listed_roots(ingredients: Ingredients, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    """`listed_roots` and `listed_in`."""
    bits: dict[int, int] = defaultdict(int)

    def mark(words: Iterable[str], bit: int) -> None:
        for root in lexicon.analyse_strings(list(words)).roots.hashes.tolist():
            bits[root] |= 1 << bit

    for bit, words in enumerate(ingredients.lists.values()):
        mark((word for word in words if " " not in word), bit)
    if len(ingredients.names) > CLASS_BITS:
        raise UserError(f"name_lists: there are {len(ingredients.names)} types in them, and {CLASS_BITS} is the most.")
    for bit, names in enumerate(ingredients.names.values(), WORD_LIST_BITS):
        phrases = [name.replace("-", " ").split() for name in names]
        whole = (words[0] for words in phrases if len(words) == 1)
        opening = (words[0] for words in phrases if len(words) > 1)
        inside = (word for words in phrases for word in words[1:])
        for place, some in enumerate((whole, opening, inside)):
            mark((word for word in some if not word.islower()), bit + place * CLASS_BITS)
    return np.array(list(bits), np.int64), np.array([*bits.values(), 0], np.int64)


def build_lexicon(language: Language, words: Sequence[str], vector_rows: np.ndarray) -> Lexicon:
    """From spellings in order of frequency, each with its word vector's row or ABSENT."""
    spelled = spell_strings(words, language.alphabet)
    rank_of, firsts = Index().add(spelled.hashes)
    size = len(firsts) + 1  # the last row stands for unknown words
    frequency = 1 / (np.arange(len(words)) + 100)  # Zipf's law
    by_case = np.zeros((size, UPPER_CASE + 1))
    np.add.at(by_case, (rank_of, spelled.cases), frequency)
    total = np.maximum(by_case.sum(axis=1), 1e-12)

    capital_share = 1 + np.digitize(1 - by_case[:, LOWER_CASE] / total, CAPITAL_SHARES)
    latin = np.bincount(rank_of, frequency * [word.isascii() for word in words], size) / total > 0.6
    short = np.append(np.diff(spelled.folded_offsets)[firsts], 0) <= LONGEST_ACRONYM
    acronym = short & (by_case[:, UPPER_CASE] / total > 0.85)
    only_in_capitals = by_case[:, :UPPER_CASE].sum(axis=1) == 0
    usual_case = np.where(acronym | only_in_capitals, UPPER_CASE, by_case[:, :UPPER_CASE].argmax(axis=1))
    usual_case[-1], capital_share[-1] = UNCASED, 0

    # Written rarest first, so that the commonest spelling stays.
    accent = np.zeros(size, np.int8)
    accented = np.flatnonzero(spelled.cases != UPPER_CASE)[::-1]
    accent[rank_of[accented]] = np.minimum(spelled.accents[accented], 127)
    entries = LexiconEntries(
        hashes=spelled.hashes[firsts],
        usual_case=usual_case.astype(np.int8),
        capital_share=capital_share.astype(np.int8),
        accent=accent,
        acronym=acronym,
        latin=latin,
        vectors=_vectors_by_case(spelled, rank_of, vector_rows, usual_case),
    )
    return Lexicon(language, entries)


def _vectors_by_case(spelled: Spelled, rank_of: np.ndarray, rows: np.ndarray, usual_case: np.ndarray) -> np.ndarray:
    """[word, case]: the vector of the commonest spelling in that case, or else the one of the word's usual case."""
    vectors = np.full((len(usual_case), UPPER_CASE + 1), ABSENT, np.int32)
    rarest_first = np.flatnonzero(rows != ABSENT)[::-1]
    vectors[rank_of[rarest_first], spelled.cases[rarest_first]] = rows[rarest_first]
    usual = vectors[np.arange(len(vectors)), usual_case]
    vectors[:, UPPER_CASE] = usual  # capitals say nothing of a word's kind
    for case in (LOWER_CASE, TITLE_CASE):
        vectors[:, case] = np.where(vectors[:, case] == ABSENT, usual, vectors[:, case])
    return vectors


def learn_lemmas(treebank: Sequence[AnnotatedText], lexicon: Lexicon) -> Lemmatiser:
    counts = Counter(
        (document.text[token.start : token.end], pos, in_ud_notation(tag_of(pos, features))[1], lemma)
        for document in treebank
        for token, (pos, features, lemma) in zip(document.tokens or (), document.grammar, strict=True)
        if lemma != "_"
    )
    forms = spell_strings([form for form, *_ in counts], lexicon.alphabet).folded_forms()
    folded_lemmas = spell_strings([lemma for *_, lemma in counts], lexicon.alphabet).folded_forms()
    known: dict[str, Counter[str]] = defaultdict(Counter)
    rules: dict[str, Counter[EndingRule]] = defaultdict(Counter)
    frequency: Counter[str] = Counter()
    for (word, count), form, folded_lemma in zip(counts.items(), forms, folded_lemmas, strict=True):
        _, pos, morphology, lemma = word
        known[f"{form} {pos}"][lemma] += count
        frequency[lemma] += count
        stem = _common_length(form, folded_lemma)
        if stem >= SHORTEST_STEM and len(lemma) == len(folded_lemma):
            cut = len(form) - stem
            for length in range(max(cut, 1), min(LONGEST_ENDING, len(form) - 1) + 1):
                for grammar in (morphology, ANY_MORPHOLOGY):
                    rules[f"{form[-length:]} {pos} {grammar}"][cut, lemma[stem:], folded_lemma[stem:]] += 1
    return Lemmatiser(
        {key: found.most_common(1)[0][0] for key, found in known.items()},
        {key: [rule for rule, _ in found.most_common(RULES_KEPT)] for key, found in rules.items() if found.total() > 1},
        [lemma for lemma, _ in frequency.most_common()],
    )


def _common_length(first: str, second: str) -> int:
    """How many letters they begin with alike."""
    shorter = min(len(first), len(second))
    return next((place for place in range(shorter) if first[place] != second[place]), shorter)
