"""The words of a gazetteer's entries, as hashes. They are most of the work of preparing one, and can be stored."""

import numpy as np
import pyarrow as pa

from ner_features.compiled import kernel
from ner_features.text.hashing import SEED, Index, hash_ranges, mix
from ner_features.text.lexicon import Lexicon
from ner_features.text.spelling import TITLE_CASE
from ner_features.text.strings import decoded

ENTRY_WORDS = pa.schema(
    [
        ("prefixes", pa.list_(pa.int64())),  # for each word, the hash of the roots up to and including its own
        ("after_first_word", pa.int64()),  # the hash of the other words' roots
        ("form", pa.int64()),  # the hash of its words with their endings
        ("declensions", pa.int32()),  # of its first word
        ("capitalised", pa.bool_()),  # whether its first word is
    ]
)
_ENTRIES_AT_ONCE = 100_000


def entry_words(texts: pa.ChunkedArray, lexicon: Lexicon) -> pa.Table:
    """ENTRY_WORDS, a row for each text."""
    slices = (texts.slice(first, _ENTRIES_AT_ONCE) for first in range(0, len(texts), _ENTRIES_AT_ONCE))
    return pa.Table.from_batches([_of_some(some.combine_chunks(), lexicon) for some in slices], ENTRY_WORDS)


def _of_some(texts: pa.Array, lexicon: Lexicon) -> pa.RecordBatch:
    passages = lexicon.tokenise(decoded(texts))
    word_of_token, firsts = Index().add(passages.hashes)
    words, bounds = lexicon.analyse_tokens(passages, firsts), passages.field_tokens
    roots, forms = words.roots.hashes[word_of_token], words.spelled.hashes[word_of_token]
    first_words = word_of_token.take(bounds[:-1], mode="clip")  # an entry with no words never matches
    columns = [
        pa.ListArray.from_arrays(bounds.astype(np.int32), _prefix_hashes(roots, bounds)),
        hash_ranges(roots, bounds[:-1] + 1, bounds[1:]),
        hash_ranges(forms, bounds[:-1], bounds[1:]),
        words.roots.declensions[first_words].astype(np.int32),
        words.spelled.cases[first_words] >= TITLE_CASE,
    ]
    return pa.record_batch(columns, schema=ENTRY_WORDS)


@kernel
def _prefix_hashes(roots: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(roots), np.int64)
    for phrase in range(len(bounds) - 1):
        state = SEED
        for token in range(bounds[phrase], bounds[phrase + 1]):
            hashes[token] = state = mix(state, roots[token])
    return hashes
