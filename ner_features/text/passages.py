"""A batch of articles cut into tokens and sentences."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ner_features.compiled import kernel
from ner_features.text.hashing import hash_ranges
from ner_features.text.language import Language, installed_language
from ner_features.text.sentences import LONGEST_SENTENCE, find_sentences
from ner_features.text.strings import Strings, decoded, encoded
from ner_features.text.tokeniser import find_tokens

FIELDS = ("title", "text")

# From code points and their tokens' starts, ends and hashes, to the offsets at which tokens are to be parted.
SeamFinder = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], np.ndarray]


class GivenTokens(NamedTuple):
    """Tokens that came with some of the articles, in order. Offsets are into each one's own text."""

    articles: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    sentences: np.ndarray
    tags: Sequence[int | None]
    lemmas: Sequence[str | None]


class Passages(NamedTuple):
    """Fields laid end to end, and their tokens. In a batch of articles, each has its FIELDS in turn.

    Methods that take the positions of tokens need them in ascending order.
    """

    chars: np.ndarray  # code points
    field_chars: np.ndarray  # field f is chars[field_chars[f]:field_chars[f + 1]]
    field_tokens: np.ndarray  # and tokens field_tokens[f]:field_tokens[f + 1]
    starts: np.ndarray  # token t is chars[starts[t]:ends[t]]
    ends: np.ndarray
    hashes: np.ndarray  # [token], of its code points as they were typed
    sentences: np.ndarray  # sentence s is tokens sentences[s]:sentences[s + 1]
    given_tags: Mapping[int, int]  # by position, for the tokens that came with their grammar
    given_lemmas: Mapping[int, str]

    @property
    def article_tokens(self) -> np.ndarray:
        """Article a is tokens article_tokens[a]:article_tokens[a + 1]."""
        return self.field_tokens[:: len(FIELDS)]

    def for_each_token(self, of_articles: np.ndarray) -> np.ndarray:
        """Each article's value, repeated for its tokens."""
        return np.repeat(of_articles, np.diff(self.article_tokens))

    def field_of(self, positions: np.ndarray) -> np.ndarray:
        return _intervals_of(self.field_tokens, positions)

    def article_of(self, positions: np.ndarray) -> np.ndarray:
        return self.field_of(positions) // len(FIELDS)

    def sentence_of(self, positions: np.ndarray) -> np.ndarray:
        return _intervals_of(self.sentences, positions)

    def first_sentences(self, count: int) -> "Passages":
        """All that stands before the sentence after these. There must be one, and no given tokens."""
        tokens = self.sentences[count]
        chars = int(self.starts[tokens])
        return self._replace(
            chars=self.chars[:chars],
            field_chars=np.minimum(self.field_chars, chars),
            field_tokens=np.minimum(self.field_tokens, tokens),
            starts=self.starts[:tokens],
            ends=self.ends[:tokens],
            hashes=self.hashes[:tokens],
            sentences=self.sentences[: count + 1],
        )

    def surfaces(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        """The text between each pair of offsets into `chars`."""
        return encoded(self.chars, starts, ends).to_pylist()  # type: ignore[no-any-return]


class _TokenArrays(NamedTuple):
    """Each is indexed by token."""

    starts: np.ndarray
    ends: np.ndarray
    hashes: np.ndarray
    opens_sentence: np.ndarray


def text_field(articles: np.ndarray) -> np.ndarray:
    """The number of the field that is each article's text."""
    return articles * len(FIELDS) + FIELDS.index("text")


def cut(fields: list[str], code: str) -> Passages:
    """By this release's rules for a language, where there is no model to bring its own."""
    return tokenise(fields, installed_language(code))


def tokenise(
    fields: list[str] | Strings, language: Language, given: GivenTokens | None = None, seams: SeamFinder | None = None
) -> Passages:
    """A text that has `given` tokens keeps those."""
    chars, field_chars = fields if isinstance(fields, Strings) else decoded(fields)
    starts, ends, hashes = find_tokens(chars, field_chars, language)
    if seams:
        starts, ends, hashes = _parted(chars, starts, ends, hashes, seams(chars, starts, ends, hashes))
    tokens = _TokenArrays(starts, ends, hashes, find_sentences(chars, field_chars, starts, ends, language))
    tags, lemmas = {}, {}
    if given is not None:
        tokens, positions = _with_given(tokens, given, chars, field_chars)
        tags = {position: tag for position, tag in zip(positions, given.tags, strict=True) if tag is not None}
        lemmas = {position: lemma for position, lemma in zip(positions, given.lemmas, strict=True) if lemma}
    field_tokens = np.searchsorted(tokens.starts, field_chars.astype(np.int32))
    sentences = _sentence_bounds(tokens.opens_sentence, field_tokens)
    return Passages(
        chars, field_chars, field_tokens, tokens.starts, tokens.ends, tokens.hashes, sentences, tags, lemmas
    )


def _parted(
    chars: np.ndarray, starts: np.ndarray, ends: np.ndarray, hashes: np.ndarray, seams: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The tokens, with two in the place of each that has a seam."""
    if not len(seams):
        return starts, ends, hashes
    glued = np.searchsorted(starts, seams) - 1
    hashes[glued] = hash_ranges(chars, seams, ends[glued])
    hashes = np.insert(hashes, glued, hash_ranges(chars, starts[glued], seams))
    return np.insert(starts, glued + 1, seams), np.insert(ends, glued, seams), hashes


def _with_given(
    ours: _TokenArrays, given: GivenTokens, chars: np.ndarray, field_chars: np.ndarray
) -> tuple[_TokenArrays, list[int]]:
    """The given tokens in the place of ours in their texts, and the positions that they now have."""
    fields = text_field(given.articles)
    starts = (given.starts + field_chars[fields]).astype(np.int32)
    ends = (given.ends + field_chars[fields]).astype(np.int32)
    theirs = _TokenArrays(starts, ends, hash_ranges(chars, starts, ends), np.diff(given.sentences, prepend=0) != 0)
    kept = ~np.isin(_intervals_of(field_chars, ours.starts), fields)
    both = _TokenArrays(*(np.append(our[kept], their) for our, their in zip(ours, theirs, strict=True)))
    order = np.argsort(both.starts, kind="stable")
    return _TokenArrays(*(column[order] for column in both)), np.flatnonzero(order >= kept.sum()).tolist()


@kernel
def _intervals_of(bounds: np.ndarray, ascending: np.ndarray) -> np.ndarray:
    """For each value, the i for which bounds[i] <= value < bounds[i + 1]."""
    intervals, interval = np.empty(len(ascending), np.int64), 0
    for index in range(len(ascending)):
        while bounds[interval + 1] <= ascending[index]:
            interval += 1
        intervals[index] = interval
    return intervals


@kernel
def _sentence_bounds(opens: np.ndarray, field_tokens: np.ndarray) -> np.ndarray:
    """A sentence begins at each token that `opens` one, with each field, and after LONGEST_SENTENCE tokens."""
    bounds, count = np.empty(len(opens) + 1, np.int64), 0
    for field in range(len(field_tokens) - 1):
        for token in range(field_tokens[field], field_tokens[field + 1]):
            if token == field_tokens[field] or opens[token] or token - bounds[count - 1] == LONGEST_SENTENCE:
                bounds[count] = token
                count += 1
    bounds[count] = len(opens)
    return bounds[: count + 1]
