"""BIO labels as numbers: 0 is O, and type t has its B at 2t + 1 and its I at 2t + 2."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numba.extending import register_jitable

OUTSIDE = 0
NO_TYPE = -1  # the type of OUTSIDE

# These functions take numbers or arrays, in Python and in kernels.
Numbers = TypeVar("Numbers", int, np.ndarray)


def label_names(types: Iterable[str]) -> list[str]:
    return ["O", *(f"{place}-{name}" for name in types for place in "BI")]


@register_jitable(inline="always")
def begin_label(entity_type: Numbers) -> Numbers:
    return 2 * entity_type + 1


@register_jitable(inline="always")
def inside_label(entity_type: Numbers) -> Numbers:
    return 2 * entity_type + 2


@register_jitable(inline="always")
def type_of(label: Numbers) -> Numbers:
    return (label - 1) >> 1


@register_jitable(inline="always")
def is_inside(label: Numbers) -> Numbers:
    """Whether it is an I, which goes on with a span."""
    return (label != OUTSIDE) & (label % 2 == 0)


@register_jitable(inline="always")
def may_follow(before: int, label: int) -> bool:
    """An I needs the B or the I of its type before it."""
    return (label == OUTSIDE) | (label % 2 == 1) | (type_of(before) == type_of(label))
