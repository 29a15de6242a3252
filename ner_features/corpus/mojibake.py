"""Text that was decoded with the wrong encoding, before it reached us or because its file is mislabelled."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from ner_features.corpus.decoding import encoding_of
from ner_features.corpus.records import BadInput

GIBBERISH = re.compile(
    r"(?:[ÎÏΞΟ][^\x00-\x7fΑ-ώ]){3,}"  # Greek in UTF-8, read as a Western or Greek encoding: Î±Î¹Î¼, Ξ±ΞΉΞΌ
    r"|[À-ÿ][À-ÿ·‰‹›ﬂ˘ˆ¯]{3,}"  # Greek read as Western or Mac Roman: Ãåñìáíßá, ÂÒÏ·Ìﬂ·
    r"|(?:[ÃŒœ][^\x00-\x7f]){2,}"  # UTF-8 misread twice, or as Mac Roman: ÃŽÂ±, ŒÜœÅœÑŒ±
    r"|[а-я]{1,20}[Ь-Я][а-я]*"  # Greek read as Cyrillic: ГесмбнЯб
    r"|\ufffd{3,}|\?{2,20}(?: \?+){2,}"  # letters that were lost
)
# A text is mojibake if gibberish makes up this much of it. Less may be a quotation.
GIBBERISH_SHARE = 0.2
# GIBBERISH is slow, so it is tried only if two of these are among a few evenly spaced characters.
SUSPECT = re.compile(r"[\x80-\x9f±-ºÀ-ÿŒœΞа-я?\ufffd]")
SAMPLE_CHARS = 48
MISTAKEN_ENCODINGS = ("latin-1", "sloppy-windows-1252", "iso8859-7", "sloppy-windows-1251")
GREEK_WORD = re.compile("[Α-ώ]{3}")
# Where several repairs give Greek, the wrong ones have capitals and symbols in the place of these.
SMALL_LETTER = re.compile("[ά-ώ]")

# Windows-1253 and ISO-8859-7 are often taken for each other. That turns Ά into ¶ or ’, and “, – or € into controls.
# A true apostrophe begins a word only after a particle or pronoun (να ’ναι, μου ’πε), or where it opens a quotation.
NO_APOSTROPHE = r"(?<![\w’‘].)(?<!\b(?i:να|θα|τα|το)\s.)(?<!\b(?i:[μσπτ]ο[υύ])\s.)(?=[α-ω]{2,}\b(?!’))"
LOST_ALPHAS = {"¶": re.compile("¶(?=[α-ω])"), "’": re.compile(f"’{NO_APOSTROPHE}")}
CONTROL_IN_GREEK = re.compile(r"[\x80-\x9f] ?[Α-ώ]|[Α-ώ] ?[\x80-\x9f]")


def repaired(text: str) -> str:
    """`text` as it was written. Raises BadInput for mojibake that cannot be undone."""
    if not is_mojibake(text):
        return with_symbols_restored(text)
    sound = [one for one in decodings(text) if GREEK_WORD.search(one) and "\ufffd" not in one and not is_mojibake(one)]
    if not sound:
        raise BadInput(
            f"its text was decoded wrongly and cannot be repaired: {text[:40]!r}. "
            "If the file looks right in an editor, set `encoding`; otherwise export it again as UTF-8."
        )
    return max(sound, key=lambda one: len(SMALL_LETTER.findall(one)))


@lru_cache(maxsize=4096)
def repaired_label(label: str) -> str:
    """A source or a section, which is not worth losing its article for."""
    try:
        return repaired(label)
    except BadInput:
        return label


def is_mojibake(text: str) -> bool:
    sample = text[:: len(text) // SAMPLE_CHARS + 1]
    if len(SUSPECT.findall(sample)) < 2:
        return False
    return sum(map(len, GIBBERISH.findall(text))) > GIBBERISH_SHARE * len(text)


def decodings(text: str) -> Iterator[str]:
    """What `text` may have been. ftfy undoes misreadings of UTF-8, and brings the "sloppy" codecs."""
    import ftfy

    yield ftfy.fix_encoding(text)
    for mistaken in MISTAKEN_ENCODINGS:
        with suppress(UnicodeError):
            content = text.encode(mistaken)
            yield content.decode(encoding_of(content))


def with_symbols_restored(text: str) -> str:
    """Undoes the mix-ups that leave the letters alone. Each is first looked for by a character, which is quick."""
    has_control = "\x80" in text or "\x92" in text or "\x93" in text or "\x96" in text
    if ("â" in text and "â€" in text) or (has_control and CONTROL_IN_GREEK.search(text)):
        import ftfy

        text = ftfy.fix_encoding(text)
    for mark, lost_alpha in LOST_ALPHAS.items():
        if mark in text and "Ά" not in text:
            text = lost_alpha.sub("Ά", text)
    return text
