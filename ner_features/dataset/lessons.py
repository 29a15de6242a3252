"""What reading has shown about a user's files, which the data set remembers: layouts of columns, and day orders."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ner_features.corpus import Batch
from ner_features.dataset.commit import Commit

MOST_LAYOUTS, MOST_OUTLETS = 100, 10_000


@dataclass
class Lessons:
    layouts: dict[str, str] = field(default_factory=dict)  # a line for the user, by the layout's key and day order
    day_orders: dict[str, bool] = field(default_factory=dict)

    def note(self, uri: str, batch: Batch) -> None:
        for layout in batch.layouts if len(self.layouts) < MOST_LAYOUTS else ():
            self.layouts.setdefault(f"{layout.key} {layout.day_order or ''}", f"{uri}: {layout.describe()}")
        if len(self.day_orders) < MOST_OUTLETS:
            self.day_orders |= batch.day_orders


def remember(commit: Commit, lessons: Iterable[Lessons]) -> list[str]:
    """Returns the lines of the layouts that are new. A layout is new again when its dates are read in another way."""
    layouts, day_orders, new = dict(commit.before.layouts), dict(commit.before.day_orders), []
    for one in lessons:
        day_orders |= one.day_orders
        for key, line in sorted(one.layouts.items(), reverse=True):
            if not any(known.startswith(key) for known in layouts):
                layouts[key] = line
                new.append(line)
    commit.fields["layouts"] = dict(list(layouts.items())[-MOST_LAYOUTS:])
    commit.fields["day_orders"] = dict(list(day_orders.items())[-MOST_OUTLETS:])
    return new
