"""Single words as Python values, and how they are written in a name."""

from typing import NamedTuple

from ner_features.text.hashing import ABSENT
from ner_features.text.lexicon import UNKNOWN_RANK, AnalysedWords, Lexicon
from ner_features.text.spelling import LOWER_CASE, TITLE_CASE, UPPER_CASE

_PARTICLE = 2  # letters; a word this short (ΤΟ, ΣΕ) is no acronym, and takes no capital in a name


class Word(NamedTuple):
    """One row of `AnalysedWords`."""

    spelling: str
    folded: str
    root: str
    ending: str  # the rest of `folded`
    declensions: int
    case: int  # of its letters
    accent: int
    rank: int


def word_list(words: AnalysedWords) -> list[Word]:
    spelled, roots = words.spelled, words.roots
    folded = spelled.folded_forms()
    cuts = list(zip(folded, roots.lengths.tolist(), strict=True))
    columns = (
        spelled.spellings(),
        folded,
        [form[:length] for form, length in cuts],
        [form[length:] for form, length in cuts],
        roots.declensions.tolist(),
        spelled.cases.tolist(),
        spelled.accents.tolist(),
        [UNKNOWN_RANK if rank == ABSENT else rank for rank in words.ranks.tolist()],
    )
    return list(map(Word._make, zip(*columns, strict=True)))


def usual_writing(word: Word, lexicon: Lexicon, in_name: bool) -> str:
    """As the lexicon knows it: ΒΟΛΟΣ is Βόλος, Ελληνες Έλληνες, Π.Α.Ο.Κ. ΠΑΟΚ, and ΝΒΑ is in Latin letters."""
    spelling, in_capitals = word.spelling, word.case == UPPER_CASE
    if word.rank == UNKNOWN_RANK or word.accent or (not in_capitals and spelling.isascii()):
        return spelling
    usual_case = lexicon.entries.usual_case[word.rank]
    if lexicon.entries.latin[word.rank]:
        spelling = lexicon.in_latin(spelling)
    is_short = len(spelling) <= lexicon.language.rules.writing.short_acronym
    if not in_capitals:
        return spelling if is_short else lexicon.accented(spelling, word.folded, 0)
    if usual_case == UPPER_CASE:
        return spelling.replace(".", "")
    may_be_acronym = in_name and usual_case != TITLE_CASE and is_short and len(spelling) > _PARTICLE
    if may_be_acronym or not spelling.isalpha():
        return spelling
    small = lexicon.accented(spelling.lower(), word.folded, 0)
    stays_small = usual_case == LOWER_CASE and (not in_name or len(small) <= _PARTICLE)
    return small if stays_small else small.capitalize()


def joined(words: list[str], spaced: list[bool]) -> str:
    """With a space where one stood before the word in the text, and where two words were glued together."""
    name = words[0] or " "
    for word, after_space in zip(words[1:], spaced[1:], strict=True):
        needs_space = after_space or (word[:1].isalpha() and (name[-1].isalpha() or name[-1] == "."))
        name += " " + word if needs_space else word
    return name
