"""What every kind of task, and every source of answers, has in common."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from benchmarks.accuracy.root import Root


class Task(Protocol):
    request: str
    references: Sequence[str]
    root: Root

    def fault(self, command: str) -> str | None:
        """Run a command, and say why it is wrong; None if it is right."""


class Answer(NamedTuple):
    command: str  # empty if none was offered
    seconds: float
    certainty: float | None = None
    warnings: Sequence[str] = ()
    error: str = ""


Solver = Callable[[Task], Answer]
