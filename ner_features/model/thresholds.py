"""Where a tagger draws its lines. A model stores its own copy, so these defaults reach only new models."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat

from ner_features.config import Settings

Probability = Annotated[float, Field(ge=0, le=1)]


class Thresholds(Settings):
    """One that is added here must default to having no effect, since the models that are already stored lack it."""

    eight_bits: bool = False  # the networks round what they multiply, so that x86 processors do it faster

    # Candidates
    beam: PositiveFloat = 6.0  # a label that scores this much under a token's best is not considered
    surely_outside: Probability = 0.99  # a token this likely to be O is no candidate
    settled: NonNegativeFloat = 2.0  # the forest is not asked about a candidate whose first label is likelier than this
    own_share: Probability = 0.0  # of a candidate's votes are the sequence model's own, and the rest the forest's

    # Spans
    least_vote: PositiveFloat = 1e-4  # added to every vote, so that some labelling is always possible
    least_confidence: Probability = 0.45  # F1 is highest where mentions less likely than about half of it are left out
    surely_entity: Probability = 0.15  # but one stays if O gets no more than this of any of its tokens' votes

    # Gazetteers
    doubt: Probability = 0.65  # under this confidence, an entry that settles doubt changes a mention's type
    ordinary_word: NonNegativeInt = 3  # a word with a capital share up to this is mostly not a name

    # An article is in another language if it has this many foreign words for each native one,
    foreign_per_native: NonNegativeInt = 12
    # and they cannot all be names: they are this many, or this many of them are in small letters.
    foreign_words: NonNegativeInt = 12
    foreign_small_words: NonNegativeInt = 2
