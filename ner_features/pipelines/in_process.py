"""Running a job's tasks one after another, with no JVM."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

from ner_features.pipelines.runner import Result


class InProcess:
    def __init__(self, cores: int = 1) -> None:
        self.cores = cores

    def start(self) -> None:
        pass

    def map(self, label: str, work: Callable[[Any, Any], Result], shared: Any, tasks: Sequence[Any]) -> list[Result]:
        return [work(shared, task) for task in tasks]

    def share(self, value: Any) -> Any:
        return SimpleNamespace(value=value)
