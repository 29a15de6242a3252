"""From raw texts to their words: cleaned, lower-cased, filtered and stemmed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import Stemmer

from ner_features.errors import UserError
from ner_features.topics.alphabet import tokenise, unpacked
from ner_features.topics.cleaning import clean
from ner_features.topics.hashing import run_hashes, word_hashes
from ner_features.topics.rules import TopicRules, installed_languages, installed_topic_rules
from ner_features.topics.settings import Preparation

Texts: TypeAlias = Sequence[str] | pa.Array


@dataclass(frozen=True, eq=False)
class PreparedTexts:
    """The words of many texts. Text `i` is `distinct[ids[starts[i]:starts[i + 1]]]`."""

    distinct: pa.LargeBinaryArray  # UTF-32
    ids: np.ndarray
    starts: np.ndarray
    spans: np.ndarray  # (words, 2): where each stands in the UTF-8 of its text in `cleaned`
    cleaned: pa.LargeStringArray
    blank: np.ndarray  # for each text: it had no letter or digit at all, or too few in the language's script

    def __len__(self) -> int:
        return len(self.starts) - 1

    def hashes(self) -> np.ndarray:
        """A hash for each entry of `ids`."""
        return word_hashes(*unpacked(self.distinct, np.uint32))[self.ids]

    def spellings(self) -> list[str]:
        return [word.decode("utf-32-le") for word in self.distinct.to_pylist()]

    def only(self, kept: np.ndarray) -> "PreparedTexts":
        places = np.flatnonzero(kept)
        ids, spans = self.ids.take(places), self.spans.take(places, axis=0)
        return replace(self, ids=ids, spans=spans, starts=np.searchsorted(places, self.starts))


def prepare(texts: Texts, settings: Preparation, rules: TopicRules) -> PreparedTexts:
    """Whatever is costly is done once for each distinct word."""
    cleaned = clean(as_strings(texts), settings, rules)
    tokens = tokenise(cleaned, rules, settings.lower_case)
    encoded = tokens.spellings.dictionary_encode()
    blank = np.diff(np.searchsorted(np.flatnonzero(tokens.is_word), tokens.starts)) == 0
    if rules.letters:
        blank |= tokens.script_shares < settings.min_script_share
    words = PreparedTexts(encoded.dictionary, encoded.indices.to_numpy(), tokens.starts, tokens.spans, cleaned, blank)

    kept = tokens.is_word | settings.keep_punctuation
    if settings.remove_stop_words:
        kept &= ~is_stop_word(words, settings, rules)
    if settings.min_word_length > 1:
        kept &= np.diff(unpacked(words.distinct, np.uint32)[0])[words.ids] >= settings.min_word_length
    if not kept.all():
        words = words.only(kept)
    return stemmed(words, settings, rules)


def as_strings(texts: Texts) -> pa.LargeStringArray:
    return texts.cast(pa.large_string()) if isinstance(texts, pa.Array) else pa.array(texts, pa.large_string())


def with_language(settings: Preparation, texts: Sequence[str]) -> Preparation:
    """`auto` becomes the language whose stop words fill most of a sample of the texts."""
    if settings.language != "auto":
        return settings
    sample = [text[:2000] for text in texts[:: len(texts) // 300 + 1]]

    def stop_words_found(code: str) -> int:
        plain, rules = Preparation(), installed_topic_rules(code)
        return int(is_stop_word(prepare(sample, plain, rules), plain, rules).sum())

    return settings.model_copy(update={"language": max(["en", *installed_languages()], key=stop_words_found)})


def is_stop_word(words: PreparedTexts, settings: Preparation, rules: TopicRules) -> np.ndarray:
    """A stop word may be several tokens long, as in Vietnamese."""
    hashes, found = words.hashes(), np.zeros(len(words.ids), bool)
    for length, stop_hashes in _stop_hashes(rules, settings.lower_case).items():
        firsts = np.flatnonzero(np.isin(run_hashes(hashes, words.starts, length), stop_hashes))
        found[firsts[:, None] + np.arange(length)] = True
    return found


@cache
def _stop_hashes(rules: TopicRules, lower_case: bool) -> dict[int, np.ndarray]:
    """The hashes of the stop words, by their number of tokens."""
    listed = rules.stop_words.split(", ")
    if not lower_case:
        listed += [case(word) for word in listed for case in (str.capitalize, str.upper)]
    words = prepare(listed, Preparation(lower_case=lower_case), rules)
    lengths = np.diff(words.starts)
    return {
        n: run_hashes(words.hashes(), words.starts, n)[words.starts[:-1][lengths == n]] for n in {*lengths.tolist()}
    }


def stemmed(words: PreparedTexts, settings: Preparation, rules: TopicRules) -> PreparedTexts:
    if settings.stemmer is None:
        return words
    if settings.stemmer == "porter" and settings.language != "en":
        raise UserError(f"Porter's stemmer is for English, and the language is {settings.language}. Use snowball.")
    algorithm = "porter" if settings.stemmer == "porter" else rules.stemmer
    if algorithm is None:
        return words
    spellings = words.spellings()
    stems = Stemmer.Stemmer(algorithm, 0).stemWords(spellings)
    encoded = [(stem or word).encode("utf-32-le") for stem, word in zip(stems, spellings, strict=True)]
    merged = pa.array(encoded, pa.large_binary()).dictionary_encode()
    return replace(words, distinct=merged.dictionary, ids=merged.indices.to_numpy()[words.ids])
