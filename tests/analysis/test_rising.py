from datetime import date

import pytest

from ner_features.analysis.counts import count
from ner_features.analysis.rising import Riser, rising, whole_names
from ner_features.analysis.selection import Filters, ask
from tests.analysis import newsroom


def risen(tmp_path_factory, **filters):
    def question(selection):
        counts = count(selection)
        return rising(selection, counts, 10), [entity["name"] for entity in counts.entities]

    return ask(newsroom.dataset(tmp_path_factory), Filters(**filters), question)


def test_only_a_whole_name_that_rose_in_the_same_outlets_is_rising(tmp_path_factory):
    found, names = risen(tmp_path_factory)
    # Seen twice; a fragment; past its peak; one story; a new outlet's; a growing outlet's.
    assert {"Ισπανία", "Γιώργος", "Γαλλία", "Ιαπωνία", "Πάτρα", "Φλώρινα"} <= {*names}
    assert [(names[riser.entity], riser.steps) for riser in found.names] == [(newsroom.RISER, [0, 0, 0, 0, 14])]
    assert (str(found.windows.latest), found.sizes[-1], found.left_out) == (newsroom.LAST_WEEK, 120, 14)


def test_one_day_has_nothing_to_rise_from(tmp_path_factory):
    assert risen(tmp_path_factory, since=date(2024, 3, 10))[0] is None


@pytest.mark.parametrize(("articles", "kept"), [([1, 2, 9], [0]), ([1, 8, 9], [0, 1])])
def test_a_short_form_gives_way_to_the_name_in_the_same_articles(articles, kept):
    entities = [{"name": name, "type": "PRODUCT"} for name in ("Εξπρές Σάμινα", "Σάμινα")]
    risers = [Riser(0, [], [1, 2, 3]), Riser(1, [], articles)]
    assert [riser.entity for riser in whole_names(risers, entities, "el")] == kept


def test_a_name_that_many_bear_is_no_riser():
    names = [("Επιτροπή", "ORG"), ("Ρηγόπουλος", "PERSON"), ("Νίκος Ρηγόπουλος", "PERSON"), ("Μαντόνα", "PERSON")]
    names += [("Γάλλος", "NORP")]
    entities = [{"name": name, "type": kind} for name, kind in names]
    risers = [Riser(place, [], [place]) for place in range(len(names))]
    assert [riser.entity for riser in whole_names(risers, entities, "el")] == [2, 3]
