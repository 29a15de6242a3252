"""How many words an article has, and whether it is in the model's language."""

import numpy as np

from ner_features.compiled import kernel
from ner_features.model.model import Model
from ner_features.text.contexts import EITHER_SCRIPT, FOREIGN_WORD, NATIVE_WORD
from ner_features.text.spelling import LOWER_CASE
from ner_features.text.tokens import Tokens


def check_language(tokens: Tokens, model: Model) -> tuple[np.ndarray, np.ndarray]:
    """For each article its number of words, and whether it may be in the model's language.

    It is plainly in another when hardly a word is in the language's letters, and the others cannot all be names.
    """
    columns, limits = tokens.columns, model.thresholds
    counts = _count_words(tokens.words, tokens.passages.article_tokens, columns.kinds, columns.cases)
    words, native, foreign, foreign_small = counts
    if not model.language.rules.writing.letters:
        return words, np.ones(len(words), np.bool_)
    hardly_native = foreign >= limits.foreign_per_native * native
    not_just_names = (foreign >= limits.foreign_words) | (foreign_small >= limits.foreign_small_words)
    return words, ~(hardly_native & not_just_names)


@kernel
def _count_words(words: np.ndarray, articles: np.ndarray, kinds: np.ndarray, cases: np.ndarray) -> np.ndarray:
    """[(words, native ones, foreign ones, foreign ones in small letters), article], from the articles' bounds."""
    counts = np.zeros((4, len(articles) - 1), np.int32)
    for article in range(len(articles) - 1):
        total = native = foreign = small = 0
        for token in range(articles[article], articles[article + 1]):
            word = np.uint32(words[np.uint64(token)])
            total += kinds[word] >= EITHER_SCRIPT
            native += kinds[word] == NATIVE_WORD
            foreign += kinds[word] == FOREIGN_WORD
            small += (kinds[word] == FOREIGN_WORD) & (cases[word] == LOWER_CASE)
        counts[0, article], counts[1, article], counts[2, article], counts[3, article] = total, native, foreign, small
    return counts
