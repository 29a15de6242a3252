"""What the steps of a run share."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ner_features.dataset.commit import Commit
from ner_features.dataset.runs import mark_ended
from ner_features.dataset.tables import PAGE_TEXT_FOLDER
from ner_features.dataset.writing import Writer
from ner_features.pipelines.annotating import Job
from ner_features.pipelines.models import Models
from ner_features.pipelines.run import Outcome, Run
from ner_features.pipelines.runner import Runner
from ner_features.pipelines.settings import TagSettings


@dataclass
class Night:
    """A locked data set, the models and settings to write it with, and the account of the run."""

    writer: Writer
    runner: Runner
    settings: TagSettings
    models: Models
    run: Run
    mixed: bool = False  # the data set holds articles that were tagged with other models
    finds_mentions: bool = True  # not in `features`, which leaves that to `score`

    def change(self) -> AbstractContextManager[Commit]:
        settings = self.settings.model_dump(mode="json", exclude_unset=True)
        return self.writer.change(self.run.run_id, self.models.setup, mixed=self.mixed, settings=settings)

    def job(self, commit: Commit) -> Job:
        setup = self.models.setup
        reading = self.settings.for_language(setup.language)
        shared = self.models.shared_by(self.runner)
        part_bytes, page_text = self.settings.part_bytes, self.learned_page_text()
        return Job(commit.staging, setup, shared, part_bytes, reading, self.finds_mentions, page_text)

    def learned_page_text(self) -> np.ndarray:
        return page_text_hashes(self.writer.folder.read_all(PAGE_TEXT_FOLDER))

    def record(self, commit: Commit, outcome: Outcome) -> None:
        self.run.record(commit, outcome, self.models.setup)

    def end(self) -> None:
        self.run.collect_examples(self.writer.folder)
        mark_ended(self.writer.folder)


def page_text_hashes(learned: pa.Table) -> np.ndarray:
    """From PAGE_TEXT, as a `Job` has them."""
    hashes = np.union1d(learned["passage"].to_numpy(), learned["anchor"].to_numpy())
    return hashes[hashes != 0]
