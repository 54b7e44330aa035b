"""What a command would do to the user's files, and whether that can be taken back."""

from typing import NamedTuple, Protocol

from ai_cli.core.verdict import Facts, Verdict


class Forecast(NamedTuple):
    # One line for the question. Empty when no file is concerned.
    summary: str = ""
    # It loses, or may well lose, data that `ai undo` cannot bring back.
    loses_for_good: bool = False


class Preview(NamedTuple):
    """The result of a rehearsal or, where there can be none, the full static listing."""


class Backup(Protocol):
    @property
    def shortfall(self) -> str:
        """How it falls short of the forecast's promise. Empty when it does not."""

    def finish(self) -> str:
        """Records what the command really did. Returns a note for the user, or nothing."""

    def discard(self) -> None:
        """The command did not run after all."""


class Guard(Protocol):
    """None of these raises for a full disk or an unreadable file: the result says so."""

    def forecast(self, verdict: Verdict, facts: Facts) -> Forecast: ...

    def preview(self, verdict: Verdict, facts: Facts) -> Preview: ...

    def back_up(self, verdict: Verdict, facts: Facts, forecast: Forecast, label: str) -> Backup:
        """`label` is the command with its secrets hidden: the only form that may be stored."""
