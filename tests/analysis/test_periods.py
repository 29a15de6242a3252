import numpy as np
import pytest

from ner_features.analysis.counts import standing_out
from ner_features.analysis.periods import MOST_PERIODS, latest_windows, slices, timelines


def timeline(days):
    return timelines(days)[0]


def days(span, each=10, others=()):
    return np.sort(np.append(np.repeat(np.datetime64("2020-01-06") + np.arange(span), each), np.array(others, "M8[D]")))


@pytest.mark.parametrize(
    ("span", "each", "unit"),
    [
        (1, 1, "day"),
        (20, 1, "day"),
        (100, 10, "day"),
        (100, 1, "week"),
        (800, 10, "week"),
        (3000, 5, "month"),
        (9000, 1, "year"),
    ],
)
def test_periods_are_neither_too_many_nor_nearly_empty(span, each, unit):
    drawn = timeline(days(span, each))
    assert drawn.unit == unit
    assert set(drawn.period) == set(range(len(drawn.starts)))


def test_weeks_begin_on_monday():
    assert timeline(days(200)[30:]).starts[:2] == ["2020-01-06", "2020-01-13"]


def test_mistyped_years_are_left_off_and_do_not_become_the_latest_period():
    dated = days(60, others=["0202-01-01", "2202-01-01"])
    drawn = timeline(dated)
    assert (drawn.unit, len(drawn.starts), (drawn.period < 0).sum()) == ("day", 60, 2)
    assert str(latest_windows(dated).last) == "2020-03-05"


def test_weeks_are_offered_beside_months_and_the_latest_are_kept():
    months, weeks, years = timelines(days(3000, 5))
    assert [(one.unit, one.is_cut) for one in (months, weeks, years)] == [
        ("month", False),
        ("week", True),
        ("year", False),
    ]
    assert (len(weeks.starts), weeks.period[0], weeks.period[-1]) == (MOST_PERIODS, -1, MOST_PERIODS - 1)


def test_periods_that_the_articles_do_not_fill_are_partial():
    partial = {one.unit: one.partial for one in timelines(days(35))}
    assert partial == {"day": {}, "week": {}, "month": {0: "from 2020-01-06", 1: "up to 2020-02-09"}}


@pytest.mark.parametrize("seed", range(5))
def test_slices_add_up_to_every_timeline(seed):
    random = np.random.default_rng(seed)
    offered = timelines(np.sort(np.datetime64("2020-01-06") + random.integers(0, 20 * 4**seed, 500)))
    part, firsts = slices(offered)
    for one in offered:
        assert one.period[firsts][part].tolist() == one.period.tolist()


def test_the_last_week_is_compared_with_the_four_before():
    assert [str(day) for day in latest_windows(days(70, 20))] == ["2020-02-10", "2020-03-09", "2020-03-15"]
    assert latest_windows(days(1)) is None
    assert latest_windows(days(0)) is None


def test_a_sure_rise_comes_before_a_steep_one_in_few_articles():
    now, before = np.array([50, 2, 40, 1, 5]), np.array([200, 0, 20, 0, 100])
    assert standing_out(now, 100, before, 400, 10) == [2, 1]
