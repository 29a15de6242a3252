"""What kind of word a token is, and where it stands: first in its sentence, in quotes, or among capitals."""

import numpy as np

from ner_features.compiled import kernel
from ner_features.text.alphabet import DIGIT, LOWER, NATIVE, TABLE_SIZE, Alphabet
from ner_features.text.spelling import LOWER_CASE, TITLE_CASE, UPPER_CASE, Spelled

# The kinds of word. Those from EITHER_SCRIPT on have a letter or a digit.
PUNCTUATION, OPENING_QUOTE, CLOSING_QUOTE, PLAIN_QUOTE, DASH, EITHER_SCRIPT, NATIVE_WORD, FOREIGN_WORD, ADDRESS = range(
    9
)
# The bits of a token's context. IN_TITLE is a short quotation that begins with a capital.
# JOINED is a dash with no space on either side, and the word after it.
FIRST, QUOTED, IN_CAPITALS, IN_TITLE, JOINED = 1, 2, 4, 8, 16
CONTEXTS = 32
_NOT_QUOTING = -1


@kernel
def word_kinds(words: Spelled, alphabet: Alphabet) -> np.ndarray:
    kinds = np.empty(len(words.hashes), np.int8)
    for word in range(len(kinds)):
        native = foreign = alphanumeric = at_signs = letter = 0
        for index in range(words.offsets[word], words.offsets[word + 1]):
            letter = min(words.letters[index], TABLE_SIZE - 1)
            alphanumeric += alphabet.kind[letter] >= DIGIT
            at_signs += letter == ord("@")
            if alphabet.kind[letter] >= LOWER:
                # A word made only of look-alikes could be in either script.
                native += (alphabet.traits[letter] & NATIVE) != 0 and alphabet.twin[letter] == 0
                foreign += (alphabet.traits[letter] & NATIVE) == 0
        if native:
            kinds[word] = NATIVE_WORD
        elif alphanumeric and at_signs:
            kinds[word] = ADDRESS
        elif foreign:
            kinds[word] = FOREIGN_WORD
        elif alphanumeric:
            kinds[word] = EITHER_SCRIPT
        elif letter == ord("«"):
            kinds[word] = OPENING_QUOTE
        elif letter == ord("»"):
            kinds[word] = CLOSING_QUOTE
        elif letter == ord('"'):
            kinds[word] = PLAIN_QUOTE
        elif letter in (ord("-"), ord("–")):
            kinds[word] = DASH
        else:
            kinds[word] = PUNCTUATION
    return kinds


@kernel
def find_contexts(
    words: np.ndarray, sentences: np.ndarray, kinds: np.ndarray, cases: np.ndarray, longest_title: int
) -> np.ndarray:
    """[token] context bits, from [token] word numbers, the sentences' bounds, and [word] kinds and cases."""
    contexts = np.empty(len(words), np.uint8)
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        quotation_start, in_capitals, in_small_letters = _NOT_QUOTING, 0, 0
        for token in range(start, end):
            word = np.uint32(words[np.uint64(token)])
            kind, quoting = kinds[word], quotation_start != _NOT_QUOTING
            contexts[np.uint64(token)] = QUOTED if quoting else 0
            if OPENING_QUOTE <= kind <= PLAIN_QUOTE:
                closes = kind == CLOSING_QUOTE or (kind == PLAIN_QUOTE and quoting)
                short = quoting and token - quotation_start <= longest_title
                if closes and short and cases[words[quotation_start]] >= TITLE_CASE:
                    contexts[quotation_start:token] |= np.uint8(IN_TITLE)
                contexts[token] = 0
                quotation_start = _NOT_QUOTING if closes else token + 1
            in_capitals += cases[word] == UPPER_CASE
            in_small_letters += cases[word] == LOWER_CASE
        contexts[start] |= FIRST
        if in_capitals > 3 * in_small_letters + 1:
            contexts[start:end] |= np.uint8(IN_CAPITALS)
    return contexts


@kernel
def mark_joined(
    contexts: np.ndarray, words: np.ndarray, kinds: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> None:
    """Add the JOINED bits, which tell Ζαν-Κλοντ from Ζαν - Κλοντ."""
    for token in range(1, len(words) - 1):
        if kinds[np.uint32(words[token])] == DASH:
            unspaced = ends[token - 1] == starts[token] and ends[token] == starts[token + 1]
            if unspaced and not (contexts[token] | contexts[token + 1]) & FIRST:
                contexts[token : token + 2] |= np.uint8(JOINED)
