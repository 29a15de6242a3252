"""A language's rules, as data. `train` copies them from `languages/` into the model, and tagging reads only that copy.

A rule that is added here must default to having no effect, since the models that are already stored lack it.
The files of `languages/el` explain the word lists.
"""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from ner_features.config import Settings
from ner_features.resources import language_data

Letter = Annotated[str, Field(min_length=1, max_length=1)]
LetterPair = Annotated[str, Field(min_length=2, max_length=2)]
Group = Literal["people", "organisations", "places"]
CueName = Literal["last", "next", "this", "ago", "ago_link", "future", "unanchored"]


class WritingRules(Settings):
    """Letters, and what tokens and sentences are cut by. A list of words is one string, with spaces between them."""

    letters: str = ""
    vowels: str = ""
    question_mark: Letter = "?"
    identical_twins: tuple[LetterPair, ...] = ()
    similar_twins: tuple[LetterPair, ...] = ()
    abbreviations: str = ""
    elisions: str = ""
    clitics: str = ""
    sentence_openers: str = ""
    not_names: str = ""
    links: str = ""
    regions: dict[str, str] = Field(default={})  # by entity type
    legal_forms: str = ""
    glued_words: str = ""  # without any, words that were glued together stay so
    contractions: dict[str, str] = Field(default={})
    hyphen_parts_names: bool = False
    wrapped_line: tuple[int, int] = (50, 100)  # code points in a line that was broken only to fit a page
    longest_title: NonNegativeInt = 8  # tokens in a quotation that may be the title of a work
    short_acronym: NonNegativeInt = 4  # a word of up to this many letters may be an acronym, whatever it spells
    well_known_rank: PositiveInt | None = None  # unless it spells a name that is at least this common


class Declension(Settings):
    """The endings that one kind of noun or adjective takes."""

    nominative: dict[str, str]  # by gender
    oblique: tuple[str, ...]
    plural: tuple[str, ...] = ()  # the genders whose nominative is a plural


class InflectionRules(Settings):
    """Case endings, and how a word's nominative is chosen by rank: its place among the commonest words."""

    declensions: dict[str, Declension] = Field(default={}, max_length=30)  # each is a bit of an int32
    irregular: dict[str, str] = Field(default={})
    old_accusative: Letter | None = None
    two_gender_adjectives: Declension | None = None
    articles: dict[str, str] = Field(default={})
    titles: str = ""
    endings: dict[str, tuple[str, ...]] = Field(default={})
    shortest_root: PositiveInt = 2
    longest_ending: PositiveInt = 5
    # A form is a mistake of the web's (Ομπάμας) if its rank is above rarer_at_most * (the word's rank + rank_slack).
    rarer_at_most: PositiveInt = 12
    rank_slack: NonNegativeInt = 1000
    penalty: PositiveInt = 8  # times the rank of a form that is an ordinary word, or of the wrong gender or number
    rare_rank: PositiveInt = 100_000  # past this, the lexicon may well lack a word's other forms
    # The rank of a word's masculine nominative over that of its other one: under the first ratio it is surely
    # masculine, and over the second surely not.
    masculine_ratios: tuple[PositiveFloat, PositiveFloat] = (1.5, 2.5)


class DateRules(Settings):
    """The words of dates in running text, and how a date that lacks its year or week is placed."""

    days: dict[str, int] = Field(default={})
    years: dict[str, int] = Field(default={})
    day_adjectives: dict[str, int] = Field(default={})
    units: dict[Literal["day", "week", "month", "year"], str] = Field(default={})
    numbers: dict[str, int] = Field(default={})
    ordinal_endings: tuple[str, ...] = ()
    fillers: str = ""
    feasts: tuple[str, ...] = ()
    cues: dict[CueName, str] = Field(default={})
    year_range: tuple[int, int] = (1000, 2199)  # a bare number in it is a year
    short_year_reach: int = 10  # a year in two digits is at most this many years after publication
    # Without a year, a day or a month this near to publication is taken whatever the tense.
    near_days: NonNegativeInt = 92
    near_months: NonNegativeInt = 1
    tense_reach: PositiveInt = 12  # tokens either side of a date in which its verb is looked for


class CalendarRules(Settings):
    """The names of months and weekdays, by number, and the order of a date in digits."""

    months: dict[int, tuple[str, ...]] = Field(default={})
    weekdays: dict[int, tuple[str, ...]] = Field(default={})
    day_first: bool | None = None


class PageTextRules(Settings):
    """The phrases that begin a teaser or a credit."""

    teasers: tuple[str, ...] = ()
    credits: tuple[str, ...] = ()
    credit_words: str = ""


class WithinArticleRules(Settings):
    """What tells one country's institution from another's, and the names that say too little by themselves."""

    institutions: tuple[str, ...] = ()
    home: tuple[str, ...] = ()
    of: tuple[str, ...] = ()
    countries: dict[str, tuple[str, ...]] = Field(default={})
    vague: dict[Group, tuple[str, ...]] = Field(default={})
    meanings: dict[Group, dict[str, dict[str, tuple[str, ...]]]] = Field(default={})


class LanguageRules(Settings):
    """All that tagging knows of a language beforehand, as opposed to what a model learns."""

    code: str
    writing: WritingRules
    inflection: InflectionRules
    dates: DateRules
    calendar: CalendarRules
    page_text: PageTextRules = PageTextRules()
    within_article: WithinArticleRules = WithinArticleRules()


def installed_rules(code: str) -> LanguageRules:
    """Those of this release. A language that has no folder gets no word lists."""
    subjects = {name: language_data(code, name) for name in LanguageRules.model_fields if name != "code"}
    return LanguageRules.model_validate({"code": code, **subjects})
