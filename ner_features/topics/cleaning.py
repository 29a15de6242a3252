"""Texts without markup or loose accents, and cut to their openings."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.compiled import kernel
from ner_features.topics.alphabet import unpacked
from ner_features.topics.rules import TopicRules
from ner_features.topics.settings import Preparation

MARKUP = r"</?[a-zA-Z][a-zA-Z0-9:]*(?:\s[^<>]*)?/?>|<!--|&#?[a-zA-Z0-9]+;"
LOOSE_ACCENT = "[\u0300-\u036f]"
# Normalising takes time with the square of the accents piled on one letter.
PILE_OF_MARKS = re.compile(r"([^\w\s]{100})[^\w\s]+")
INLINE_TAGS = ("a", "b", "em", "font", "i", "mark", "span", "strong", "u")
_LESS_THAN, _AMPERSAND = b"<&"


def clean(texts: pa.LargeStringArray, settings: Preparation, rules: TopicRules) -> pa.LargeStringArray:
    """Few texts hold markup or loose accents, so only those pass through Python. They are cleaned whole, then cut."""
    openings, suspect = _openings(texts, settings.max_characters)
    unusual, pattern = suspect.copy(), f"{LOOSE_ACCENT}|{MARKUP}" if settings.strip_html else LOOSE_ACCENT
    unusual[suspect] = pc.match_substring_regex(texts.filter(suspect), pattern).to_numpy(zero_copy_only=False)
    if unusual.any():
        found = texts.filter(unusual).to_pylist()
        if settings.strip_html:
            found = [_without_markup(text) if re.search(MARKUP, text) else text for text in found]
        composed = [unicodedata.normalize("NFC", PILE_OF_MARKS.sub(r"\1", text)) for text in found]
        cut = [text[: settings.max_characters] for text in composed]
        openings = pc.replace_with_mask(openings, pa.array(unusual), pa.array(cut, pa.large_string()))
    for variant, usual in rules.spellings.items():
        for case in (str.lower, str.capitalize, str.upper):
            openings = pc.replace_substring(openings, case(variant), case(usual))
    return openings


def _openings(texts: pa.LargeStringArray, characters: int | None) -> tuple[pa.LargeStringArray, np.ndarray]:
    """The start of each text, and whether that may hold markup or a loose accent."""
    offsets, content = unpacked(texts, np.uint8)
    copied, bounds, suspect = _copy_openings(content, offsets, min(characters or len(content), len(content)))
    return pa.LargeStringArray.from_buffers(len(texts), pa.py_buffer(bounds), pa.py_buffer(copied)), suspect


@kernel
def _copy_openings(content: np.ndarray, offsets: np.ndarray, characters: int) -> tuple[np.ndarray, ...]:
    """One pass over valid UTF-8, which is several times as fast as Arrow's slice and regular expression."""
    copied = np.empty(offsets[-1] - offsets[0], np.uint8)
    bounds, suspect = np.zeros(len(offsets), np.int64), np.zeros(len(offsets) - 1, np.bool_)
    for text in range(len(suspect)):
        written, left, found = bounds[text], characters, False
        for at in range(offsets[text], offsets[text + 1]):
            byte = content[np.uint64(at)]
            left -= byte & 0xC0 != 0x80  # the first byte of a character
            if left < 0:
                break
            found |= (byte == _LESS_THAN) | (byte == _AMPERSAND) | (byte == 0xCC) | (byte == 0xCD)  # U+0300 to U+037F
            copied[np.uint64(written)] = byte
            written += 1
        bounds[text + 1], suspect[text] = written, found
    return copied[: bounds[-1]], bounds, suspect


def _without_markup(text: str) -> str:
    from lxml import etree

    root = etree.HTML(text.encode(), etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True))
    if root is None:
        return ""
    etree.strip_elements(root, "script", "style", with_tail=False)
    etree.strip_tags(root, *INLINE_TAGS)
    return "\n".join(map(str, root.itertext()))
