"""What runs a job's tasks: `SparkRunner`, or `InProcess` with no JVM."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")


class Runner(Protocol):
    """A task may be run twice; one of its results is given."""

    @property
    def cores(self) -> int: ...

    def start(self) -> None:
        """Get ready, without waiting: there will be work."""

    def map(self, label: str, work: Callable[[Any, Any], Result], shared: Any, tasks: Sequence[Any]) -> list[Result]:
        """`work(shared, task)` for each task."""

    def share(self, value: Any) -> Any:
        """Send something large to each worker once. The result has it as `.value`."""
