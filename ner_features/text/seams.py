"""Where a scraper glued a name to the next word: Γερμανία|στην, ΗΠΑ|σήμερα, Post|ανέφερε.

A word is parted only if the lexicon lacks it and has both parts, and something in its letters shows the seam.
"""

import numpy as np

from ner_features.compiled import inlined, kernel, loop
from ner_features.text.alphabet import ACCENTED, DIGIT, LATIN, LOWER, UPPER, Alphabet, kind_at, plain_at
from ner_features.text.hashing import ABSENT, SEED, look_up, mix

SHORTEST_PART, LONGEST_WORD = 2, 40
SHORTEST_BEFORE_SMALL_WORD = 5  # letters; a shorter word and a small one often spell a foreign name
NO_SEAM = 0


@kernel
def find_seams(
    chars: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    hashes: np.ndarray,
    alphabet: Alphabet,
    lexicon: np.ndarray,
    small_words: np.ndarray,
    seamless: np.ndarray,
) -> np.ndarray:
    """The offsets of the seams in these tokens. `lexicon` and `small_words` are the slots of an `Index` each.

    `seamless` keeps the hashes of recent tokens that had none, each in the place that its last bits give.
    """
    seams, count = np.empty(len(starts), np.int32), 0
    for token in range(len(starts)):
        start, end = starts[token], ends[token]
        place = np.uint64(hashes[token] & (len(seamless) - 1))
        if seamless[place] == hashes[token]:
            continue
        seams[count] = NO_SEAM
        if kind_at(chars, start, end, alphabet.kind) == UPPER and 2 * SHORTEST_PART <= end - start <= LONGEST_WORD:
            seams[count] = _likeliest_seam(chars, start, end, alphabet, lexicon, small_words)
        if seams[count] == NO_SEAM:
            seamless[place] = hashes[token]
        else:
            count += 1
    return seams[:count]


@loop
def _likeliest_seam(
    chars: np.ndarray, start: int, end: int, alphabet: Alphabet, lexicon: np.ndarray, small_words: np.ndarray
) -> int:
    """The one whose rarer part is commonest, or NO_SEAM."""
    if look_up(lexicon, _folded_hash(chars, start, end, alphabet)) != ABSENT:
        return NO_SEAM
    best, best_rank = NO_SEAM, len(lexicon)
    for seam in range(start + SHORTEST_PART, end - SHORTEST_PART + 1):
        if _shows_seam(chars, start, seam, end, alphabet, small_words):
            left = look_up(lexicon, _folded_hash(chars, start, seam, alphabet))
            right = look_up(lexicon, _folded_hash(chars, seam, end, alphabet))
            if min(left, right) != ABSENT and max(left, right) < best_rank:
                best, best_rank = seam, max(left, right)
    return best


@loop
def _shows_seam(
    chars: np.ndarray, start: int, seam: int, end: int, alphabet: Alphabet, small_words: np.ndarray
) -> bool:
    """By a change of script, the end of an acronym, an accent on either side, or a small word that is often glued."""
    kinds = alphabet.kind
    begins_word = kind_at(chars, seam, end, kinds) >= DIGIT and kind_at(chars, seam + 1, end, kinds) == LOWER
    if not begins_word or _has_trait(chars, seam, end, alphabet, LATIN):
        return False
    if _has_trait(chars, seam - 2, seam - 1, alphabet, LATIN) and _has_trait(chars, seam - 1, seam, alphabet, LATIN):
        return True
    if kind_at(chars, seam - 2, end, kinds) == UPPER and kind_at(chars, seam - 1, end, kinds) == UPPER:
        return True
    if not _has_trait(chars, start, seam, alphabet, ACCENTED):
        return False
    if _has_trait(chars, seam, end, alphabet, ACCENTED):
        return True
    long_enough = seam - start >= SHORTEST_BEFORE_SMALL_WORD
    return long_enough and look_up(small_words, _folded_hash(chars, seam, end, alphabet)) != ABSENT


@inlined
def _has_trait(chars: np.ndarray, start: int, end: int, alphabet: Alphabet, trait: int) -> bool:
    """Whether any of these letters has it."""
    traits = 0
    for index in range(start, end):
        traits |= alphabet.traits[plain_at(chars, index, end, alphabet.plain)]
    return traits & trait != 0


@inlined
def _folded_hash(chars: np.ndarray, start: int, end: int, alphabet: Alphabet) -> int:
    """Letter by letter, which is quicker than spelling the word, and the same for one that is typed as usual."""
    state = SEED
    for index in range(start, end):
        state = mix(state, plain_at(chars, index, end, alphabet.folded))
    return state
