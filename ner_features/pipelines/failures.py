"""A record on which the code fails is rejected alone."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import pyarrow as pa

from ner_features.corpus.records import unexpected
from ner_features.dataset.fingerprints import identify
from ner_features.dataset.intake import Intake
from ner_features.dataset.queue import Records
from ner_features.dataset.tables import DELIVERED, conform
from ner_features.pipelines.annotating import Job, forget_models
from ner_features.schemas import Status

HARMLESS_RECORD = {"text": ["Test 1."], "status": [Status.PUBLISHED.value]}

Batch = TypeVar("Batch", pa.Table, Records)
Result = TypeVar("Result")


def each_that_works(
    job: Job, intake: Intake, work: Callable[[Batch], Result], records: Batch, origins: pa.Table
) -> Iterator[Result]:
    """The result for all the records, or else for each half, and so on. If a harmless one fails too, so does the run.

    `origins` has each record's `input_file` and `position`.
    """
    try:
        result = work(records)
    except Exception as error:
        refusal = unexpected(origins["position"][0].as_py(), error)
    else:
        yield result
        return
    forget_models()  # the failure may have left the tagger's caches half filled
    job.annotate(*identify(conform(DELIVERED, pa.table(HARMLESS_RECORD))))
    if half := len(origins) // 2:
        yield from each_that_works(job, intake, work, records.slice(0, half), origins.slice(0, half))
        yield from each_that_works(job, intake, work, records.slice(half), origins.slice(half))
    else:
        file = origins["input_file"][0].as_py()
        refused = {"input_file": [file], "position": [refusal.position], "reason": [refusal.reason]}
        intake.reject(file, pa.table(refused))
