"""A short form of a person's name takes the key of the one full name that fits it in the article."""

import numpy as np

from ner_features.compiled import inlined, kernel, loop
from ner_features.text.grammar import FEM, MASC, UNMARKED
from ner_features.text.hashing import SEED, mix

TAILS = 3  # the most words in a surname: φον ντερ Λάιεν
_NOBODY, _SEVERAL = -1, -2
_DESCRIPTIONS_OF_A_TAIL = 6  # three genders, with and without the initial
_ANY_INITIAL = 0

# The columns of an array of people's names. All are 0 for a mention that is not a person.
KEY = 0  # a hash that is never 0
INITIAL = 1  # the first letter of the first name or initial
GENDER = 2  # MASC, FEM or UNMARKED
SURE_GENDER = 3  # only as the article before the name shows it
WORDS = 4  # without initials
INITIALLED = 5
TAIL_1 = 6  # and those after it: hashes of the last one, two and three words
PERSON_COLUMNS = TAIL_1 + TAILS


@kernel
def link_people(names: np.ndarray, bounds: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Change `names`, the mentions' rows in `people`, in place. Article a has mentions bounds[a]:bounds[a + 1].

    Each full name is filed under every description that fits it, and each short one looks its own description up.
    Then Γ. Παπαδάκης, if no full name took it, is filed too, for a bare Παπαδάκης to find.
    Returns for each mention whether several people of its article fit it.
    """
    contested = np.zeros(len(names), np.bool_)
    all_descriptions, all_owners = np.empty(0, np.int64), np.empty(0, np.int64)
    for article in range(len(bounds) - 1):
        mentions = names[bounds[article] : bounds[article + 1]]
        size = _table_size(mentions, people)
        if not size:
            continue
        if size > len(all_owners):
            all_descriptions, all_owners = np.empty(size, np.int64), np.empty(size, np.int64)
        # A hash table from a description to the name that owns it.
        descriptions, owners = all_descriptions[:size], all_owners[:size]
        for initials_are_full in (False, True):
            owners[:] = _NOBODY
            for name in mentions:
                if people[name, KEY] and (initials_are_full or not people[name, INITIALLED]):
                    _file(name, people, descriptions, owners)
            for mention in range(len(mentions)):
                name = mentions[mention]
                if 0 < people[name, WORDS] <= TAILS and not (initials_are_full and people[name, INITIALLED]):
                    owner = _owner_of(name, people, descriptions, owners)
                    mentions[mention] = name if owner in (_NOBODY, _SEVERAL) else owner
                    contested[bounds[article] + mention] = owner == _SEVERAL
    return contested


@inlined
def _table_size(mentions: np.ndarray, people: np.ndarray) -> int:
    """A power of two that these names' descriptions fill half of at most; 0 if there are no people."""
    most = 0
    for name in mentions:
        most += _DESCRIPTIONS_OF_A_TAIL * min(people[name, WORDS], TAILS)
    size = 1 if most else 0
    while size < 2 * most:
        size *= 2
    return size


@loop
def _file(name: int, people: np.ndarray, descriptions: np.ndarray, owners: np.ndarray) -> None:
    """Under its last words, with and without its gender and its initial. A description of two people is nobody's."""
    own_gender = people[name, GENDER]
    after_first_name = people[name, WORDS] if people[name, INITIALLED] else people[name, WORDS] - 1
    for tail in range(min(after_first_name, TAILS)):
        for gender in (UNMARKED, MASC, FEM):
            if gender != own_gender and UNMARKED not in (gender, own_gender):
                continue
            for initial in (_ANY_INITIAL, people[name, INITIAL]):
                description = _description(people[name, TAIL_1 + tail], gender, initial)
                slot = _slot_of(description, descriptions, owners)
                owner = owners[slot]
                if owner == _NOBODY:
                    descriptions[slot], owners[slot] = description, name
                elif owner != _SEVERAL and people[owner, KEY] != people[name, KEY]:
                    owners[slot] = _SEVERAL


@inlined
def _owner_of(name: int, people: np.ndarray, descriptions: np.ndarray, owners: np.ndarray) -> int:
    """The full name that ends in this one and fits its gender and any initial; or _NOBODY, or _SEVERAL."""
    all_words = people[name, TAIL_1 + people[name, WORDS] - 1]
    initial = people[name, INITIAL] if people[name, INITIALLED] else _ANY_INITIAL
    return owners[_slot_of(_description(all_words, people[name, SURE_GENDER], initial), descriptions, owners)]


@inlined
def _description(tail: int, gender: int, initial: int) -> int:
    return mix(mix(mix(SEED, tail), gender), initial)


@inlined
def _slot_of(description: int, descriptions: np.ndarray, owners: np.ndarray) -> int:
    mask = len(owners) - 1
    slot = (description >> 20) & mask
    while owners[slot] != _NOBODY and descriptions[slot] != description:
        slot = (slot + 1) & mask
    return slot
