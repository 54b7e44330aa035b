"""A command at the gate."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from ai_cli.core.changes import Forecast
from ai_cli.core.replies import Proposal
from ai_cli.core.verdict import Risk, Verdict


class Origin(StrEnum):
    MODEL = "model"
    USER = "user"
    EDIT = "edit"
    RECALL = "recall"
    REPLAY = "replay"


class Offer(NamedTuple):
    # `proposal.command` is what is shown.
    proposal: Proposal
    # `verdict.command` is what runs: the same text, with any secrets put back.
    verdict: Verdict
    origin: Origin = Origin.MODEL
    forecast: Forecast = Forecast()
    spoken: bool = False
    # Its place among the reply's commands, and their number.
    position: tuple[int, int] = (1, 1)

    @property
    def risk(self) -> Risk:
        """A model's label can raise the risk, never lower it."""
        return max(self.verdict.risk, self.proposal.risk or Risk.SAFE, key=list(Risk).index)

    @property
    def reasons(self) -> tuple[str, ...]:
        raised = (f"the model calls it {self.risk}",) if self.risk != self.verdict.risk else ()
        return raised + self.verdict.reasons

    @property
    def restores_secret(self) -> bool:
        return self.proposal.command != self.verdict.command


class Question(Enum):
    DEFAULT_YES = auto()
    DEFAULT_NO = auto()
    TYPE_YES = auto()


class Choice(Enum):
    RUN = auto()
    REJECT = auto()
    DISMISS = auto()
    EDIT = auto()
    REVISE = auto()
    PREVIEW = auto()
    EXPLAIN = auto()
    ASK_MODEL = auto()
    ALTERNATIVE = auto()
