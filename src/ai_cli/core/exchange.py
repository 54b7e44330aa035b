"""The record of one reply, or of one command in it."""

from enum import StrEnum
from typing import NamedTuple, Protocol

from ai_cli.core.conversation import Habit
from ai_cli.core.model import Usage
from ai_cli.core.offer import Origin
from ai_cli.core.replies import Proposal


class Decision(StrEnum):
    APPROVED = "approved"
    APPROVED_BY_FLAG = "approved by --yes"
    AUTO_RUN = "auto-run"
    DECLINED = "declined"
    DISMISSED = "dismissed"
    REVISED = "revised"
    PASSED_TO_MODEL = "passed to the model"
    EDITED_IN_SHELL = "edited in the shell"
    DENIED = "denied"
    SHOWN = "shown"
    FAILED = "failed"


class Exchange(NamedTuple):
    """All of its text is redacted."""

    request: str
    folder: str
    shell: str
    decision: Decision = Decision.SHOWN
    origin: Origin = Origin.MODEL
    # The model's own text, or the error that came in its place.
    reply: str = ""
    description: str = ""
    proposed: str = ""
    # As it was last offered, after any edit. It ran if there is a status.
    command: str = ""
    risk: str = ""
    reasons: tuple[str, ...] = ()
    status: int | None = None
    output: str = ""
    backend: str = ""
    model: str = ""
    usage: Usage = Usage()
    model_seconds: float = 0
    run_seconds: float = 0
    # The request and its one command depend on nothing else: no conversation, input or memory.
    stands_alone: bool = False
    has_secret: bool = False


class Journal(Protocol):
    """None of these raises: a store that is out of order never stops a request."""

    def record(self, exchange: Exchange) -> None: ...

    def recall(self, request: str, folder: str, shell: str) -> Proposal | None:
        """The command that served this very request here before."""

    def habits(self, request: str, shell: str) -> list[Habit]:
        """Commands that the user edited for similar requests."""
