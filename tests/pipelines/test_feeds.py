"""Random feeds with kills: every story that was sent and not withdrawn stands exactly once, in its latest version.

FEED_KILLS=1000 runs it at length.
"""

import os
import random
import shutil
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count

from ner_features.dataset import periods
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.settings import TagSettings
from ner_features.pipelines.tag import tag
from tests.pipelines.archive import Archive, content, stamp
from tests.pipelines.faults import check_what_readers_see, failing_at

KILLS = int(os.environ.get("FEED_KILLS", 30))
TEMPLATE = "ο καιρός σήμερα στην Αττική με βροχές και ανέμους έως το βράδυ σε όλη τη χώρα"
HABITS = ["recycled ids", "issue's PDF", "crawler", "wire", "daily page", "renumbered sheet"]


@dataclass
class Story:
    number: int
    day: date
    row: int  # in its outlet's day
    edition: int = 1
    is_withdrawn: bool = False


class Outlet:
    """One outlet's stories, and the records that its habit makes of them."""

    def __init__(self, habit, chance, serial):
        self.habit, self.chance, self.serial = habit, chance, serial
        self.host = f"outlet{next(serial)}.example"
        self.stories = []

    def text(self, story):
        if self.habit == "daily page" or (self.habit == "recycled ids" and story.row == 1):
            return f"{TEMPLATE} Θέμα{story.number} έκδοση{story.edition}"
        is_rewritten = self.habit == "wire"  # each version is new from end to end, and longer
        words = range(12 * story.edition) if is_rewritten else range(20)
        own = (f"λ{story.number}.{place}.{story.edition * is_rewritten}" for place in words)
        return f"Θέμα{story.number} έκδοση{story.edition} {' '.join(own)}"

    def record(self, story):
        title = "Εν συντομία" if story.number % 3 == 0 else f"τίτλος {story.number}"
        record = {"date": str(story.day), "title": title, "text": self.text(story)}
        spelling = self.chance.choice(["https://{}/{}", "http://www.{}/{}/", "https://{}/{}?utm_source=a#b"])
        return (
            record
            | {
                "recycled ids": {"id": story.row, "source": self.host},
                "issue's PDF": {"url": f"https://{self.host}/{story.day}.pdf", "page": story.row},
                "crawler": {"id": f"db{next(self.serial)}", "url": spelling.format(self.host, story.number)},
                "wire": {"id": f"w{story.row}", "source": self.host, "version": story.edition},
                "daily page": {
                    "id": 1,
                    "source": self.host[:-8],
                    "url": f"https://{self.host}/kairos",
                    "title": "Ο καιρός",
                },
                "renumbered sheet": {"source": self.host},
            }[self.habit]
        )

    def withdrawal(self, story):
        record = self.record(story)
        kept = ["url"] if self.habit == "crawler" else ["id", "source", "url", "page", "date"]
        return {name: record[name] for name in kept if name in record} | {"withdrawn": True}

    def night(self, day):
        """Some new stories; and corrections, withdrawals, re-crawls and bad captures of older ones."""
        chance, records = self.chance, []
        for story in chance.sample(self.stories, min(3, len(self.stories))):
            action = chance.choice(["correct", "withdraw", "again", "bad capture"])
            if action == "correct" and (self.habit == "wire" or not story.is_withdrawn):
                story.edition, story.is_withdrawn = story.edition + 1, False
                records.append(self.record(story))
            elif action == "withdraw" and self.habit != "renumbered sheet" and not story.is_withdrawn:
                story.is_withdrawn = True
                records.append(self.withdrawal(story))
            elif action == "bad capture" and self.habit == "crawler":
                records.append(
                    self.record(story) | chance.choice([{"status": 404}, {"text": ""}, {"text": "συνδρομή"}])
                )
            else:
                records.append(self.record(story))
        for row in range(1, 2 if self.habit == "daily page" else chance.randint(1, 4)):
            self.stories.append(Story(next(self.serial), day, row))
            records.append(self.record(self.stories[-1]))
        if self.habit == "renumbered sheet":
            return [self.record(story) | {"id": row} for row, story in enumerate(reversed(self.stories), 1)]
        return records


def run_feed(folder, seed):
    """Returns the number of kills."""
    chance, serial, kills = random.Random(seed), count(1), 0
    outlets = [Outlet(habit, chance, serial) for habit in chance.choices(HABITS, k=4)]
    archive, small_parts = Archive(folder), TagSettings(part_megabytes=0.02)
    for night in range(chance.randint(3, 7)):
        for outlet in outlets:
            records = outlet.night(date(2024, 3, 1) + timedelta(night))
            if outlet.habit == "renumbered sheet":
                archive.deliver(f"{outlet.host}.jsonl", *records)
            else:
                archive.deliver(f"{outlet.host}-{chance.choice([night, 'log'])}.jsonl", *records, append=True)
        dated = [file for file in sorted(archive.inbox.glob("*-[0-9].jsonl")) if file.stat().st_size]
        if dated and chance.random() < 0.3:
            old = chance.choice(dated)
            shutil.copy2(old, archive.inbox / f"copy {night} of {old.name}.ndjson")
        while chance.random() < 0.7:
            with failing_at(chance.randrange(110), disk_full=chance.random() < 0.2) as fault:
                tag([archive.inbox], archive.output, InProcess(2), settings=small_parts)
            kills += fault.struck
            check_what_readers_see(archive.output)
        tag([archive.inbox], archive.output, InProcess(2), settings=small_parts)

    assert archive.run()["records_read"] == 0
    expected = [outlet.text(story) for outlet in outlets for story in outlet.stories if not story.is_withdrawn]
    assert sorted(archive.texts().values()) == sorted(expected), seed

    before = content(archive.output)
    archive.inbox = shutil.copytree(archive.inbox, folder / "sent again", copy_function=shutil.copy)
    for file in sorted(archive.inbox.iterdir(), key=lambda _: chance.random()):
        stamp(file)
    assert archive.run()["taken"] == 0, seed
    assert content(archive.output)["articles"] == before["articles"]
    return kills


def test_every_story_stands_exactly_once(tmp_path, fake_tagger, monkeypatch):
    monkeypatch.setattr(periods, "PERIOD_ARTICLES", 16)
    kills = feeds = 0
    while kills < KILLS:
        kills += run_feed(tmp_path / str(feeds), seed=feeds)
        shutil.rmtree(tmp_path / str(feeds))
        feeds += 1
    print(f"{feeds} feeds, {kills} kills")
