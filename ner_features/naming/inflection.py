"""What a word's ending and the lexicon say of its gender, its key and its nominative."""

from collections import defaultdict
from typing import NamedTuple

from ner_features.naming.words import Word, usual_writing
from ner_features.text.folding import fold
from ner_features.text.grammar import describe
from ner_features.text.lexicon import UNKNOWN_RANK, Lexicon
from ner_features.text.rules import Declension
from ner_features.text.spelling import LOWER_CASE, UPPER_CASE


class Nominative(NamedTuple):
    """One that a word may have."""

    declension: str
    gender: str
    ending: str
    folded_ending: str
    plural: bool


class Inflector:
    """Declines single words. An ending often fits several declensions, and then the commonest form decides."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.rules = lexicon, lexicon.language.rules.inflection
        self._declensions = [_nominatives(name, declension) for name, declension in self.rules.declensions.items()]
        folded = {kind: tuple(map(fold, endings)) for kind, endings in self.rules.endings.items()}
        self._endings: dict[str, tuple[str, ...]] = defaultdict(tuple, folded)
        self._forms: dict[int, list[Nominative]] = {}

    def ends(self, word: Word, kind: str) -> bool:
        """Whether it has one of the rules' endings of this kind."""
        return word.folded.endswith(self._endings[kind])

    def forms_of(self, word: Word) -> list[Nominative]:
        """Those of all the declensions that have its ending, in the rules' order."""
        if word.declensions not in self._forms:
            fitting = (forms for bit, forms in enumerate(self._declensions) if word.declensions & (1 << bit))
            self._forms[word.declensions] = [form for forms in fitting for form in forms]
        return self._forms[word.declensions]

    def key_words(self, words: list[Word], person: bool) -> list[str]:
        """Roots, with the declension where only that tells names apart: Σάμος and Σάμη, Αλέξανδρος and Αλεξάνδρα."""
        if len(words) > 1 and not person:
            return [word.root for word in words]
        keys = [self._declined_key(word, person) for word in words]
        if person and self.ends(words[-1], "invariable_surname"):
            keys[-1] = words[-1].folded
        return keys

    def nominative(self, word: Word, gender: str, trusted: bool) -> Nominative | None:
        """None where the word is best left as it is. Unless `trusted`, the lexicon must know the new form."""
        forms = self.forms_of(word)
        fitting = [form for form in forms if form.gender == gender]
        if not _has_ending_of(word, forms):
            return self._likeliest(word, forms, fitting, trusted, keeps_accent=False)
        # It looks like a nominative already, so only a gender that rules that out changes it: Βόλο to Βόλος.
        if gender == "Neut" or _has_ending_of(word, fitting):
            return None
        return self._likeliest(word, fitting, fitting, trusted, keeps_accent=True)

    def agreeing(self, adjective: Word, noun: Nominative) -> Nominative | None:
        """The adjective's form that goes with a noun's; None if it has that already."""
        forms = self._two_gender_forms(adjective) or self.forms_of(adjective)
        fitting = [form for form in forms if (form.gender, form.plural) == (noun.gender, noun.plural)]
        if _has_ending_of(adjective, fitting):
            return None
        return self._likeliest(adjective, fitting, fitting, trusted=True, keeps_accent=False)

    def nominative_ranks(self, word: Word, *genders: str) -> list[int]:
        """The rank of its nominative in each gender, by the first declension that has that gender."""
        endings = {form.gender: form.folded_ending for form in reversed(self.forms_of(word))}
        return [self.lexicon.rank(word.root + endings[each]) if each in endings else UNKNOWN_RANK for each in genders]

    def is_adjective(self, word: Word, tag: int) -> bool:
        """By its tag, or because the lexicon knows its stem with nearly all of an adjective's endings."""
        if not self.forms_of(word):
            return False
        if describe(tag).pos == "ADJ" or self._two_gender_forms(word):
            return True
        stem = word.root + word.ending[:1] if word.ending.startswith(self._endings["stem_vowel"]) else word.root
        too_rare = min(self._rarest_plausible(word), UNKNOWN_RANK)
        return sum(self.lexicon.rank(stem + ending) >= too_rare for ending in self._endings["adjective"]) <= 1

    def written(self, word: Word, form: Nominative | None) -> str:
        """The word in this form, or as it stands for None, with its usual capitals and accent."""
        written = usual_writing(word, self.lexicon, in_name=True)
        if form is None or written.isascii():
            return written
        root = written[: len(word.root)]
        if word.case == UPPER_CASE and written.isupper():
            return root + form.ending.upper()
        # Where the lexicon lacks the form, the accent stays on its vowel, which is counted from the end.
        more_vowels = self.lexicon.count_vowels(form.ending) - self.lexicon.count_vowels(word.ending)
        same_vowel = max(1, word.accent + more_vowels) if word.accent else 0
        return self.lexicon.accented(root + form.ending, word.root + form.folded_ending, same_vowel)

    def _two_gender_forms(self, word: Word) -> list[Nominative]:
        """Its nominatives if it is an adjective like διεθνής; else none."""
        declension = self.rules.two_gender_adjectives
        if not declension or word.accent > 1:
            return []
        endings = (*declension.oblique, *declension.nominative.values())
        ranks = (self.lexicon.rank(word.root + fold(ending)) for ending in reversed(declension.oblique))
        fits = word.ending in map(fold, endings) and all(rank < self.rules.rare_rank for rank in ranks)
        return _nominatives("", declension) if fits else []

    def _declined_key(self, word: Word, person: bool) -> str:
        forms = self.forms_of(word)
        if person:
            # Μακαρίου is of Μακάριος, however common μακάρι is.
            forms = [form for form in forms if form.gender != "Neut"] or forms
        if not forms:
            return word.folded
        if forms[0].declension == forms[-1].declension:
            return word.root + forms[0].declension
        ranks = [self._rank(word, form) for form in forms]
        if self.ends(word, "plural") and (person or min(ranks) == UNKNOWN_RANK):
            return word.folded
        return word.root + forms[ranks.index(min(ranks))].declension

    def _likeliest(
        self, word: Word, forms: list[Nominative], fitting: list[Nominative], trusted: bool, keeps_accent: bool
    ) -> Nominative | None:
        """The commonest of `forms`, with a penalty on those that are not `fitting`."""
        if not forms or len(word.spelling) != len(word.folded):
            return None
        ranks = [self._rank(word, form) * (1 if form in fitting else self.rules.penalty) for form in forms]
        if min(ranks) >= UNKNOWN_RANK:
            return fitting[0] if trusted and fitting else None
        form = forms[ranks.index(min(ranks))]
        # Μαριάνο is no case of Μαριανός, nor Περού of Πέρο: these endings do not move the accent.
        if keeps_accent or (word.accent == 1 and word.ending in self._endings["genitive"]):
            accent = self.lexicon.entries.accent[self.lexicon.rank(word.root + form.folded_ending)]
            return form if word.accent in (0, accent) else None
        return form

    def _rank(self, word: Word, form: Nominative) -> int:
        """The rank of the word in this form, made worse if that is an ordinary word or of the wrong number."""
        rank = self.lexicon.rank(word.root + form.folded_ending)
        if rank == UNKNOWN_RANK or rank > self._rarest_plausible(word):
            return UNKNOWN_RANK
        usual_case = self.lexicon.entries.usual_case
        is_ordinary, wrong_number = usual_case[rank] == LOWER_CASE, not form.plural and self.ends(word, "plural")
        if word.rank == UNKNOWN_RANK:
            return rank * self.rules.penalty ** sum([bool(is_ordinary), wrong_number])
        # A word that the lexicon knows is penalised once at most, and not for being ordinary if it is so itself.
        suspect = wrong_number or (is_ordinary and usual_case[word.rank] != LOWER_CASE)
        return rank * self.rules.penalty if suspect else rank

    def _rarest_plausible(self, word: Word) -> int:
        """The worst rank that another form of this word can have."""
        return self.rules.rarer_at_most * (word.rank + self.rules.rank_slack)


def _nominatives(name: str, declension: Declension) -> list[Nominative]:
    return [
        Nominative(fold(name), gender, ending, fold(ending), gender in declension.plural)
        for gender, ending in declension.nominative.items()
    ]


def _has_ending_of(word: Word, forms: list[Nominative]) -> bool:
    return any(form.folded_ending == word.ending for form in forms)
