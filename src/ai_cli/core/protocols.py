"""How the loop shows, asks and executes. Front ends differ in nothing else."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from ai_cli.core.changes import Preview
from ai_cli.core.offer import Choice, Offer, Question
from ai_cli.core.replies import SettingChange, ToolCall
from ai_cli.core.verdict import Facts, Verdict


class Launch(NamedTuple):
    verdict: Verdict
    timeout: float | None = None
    # It runs unasked because it was proved safe, so it should run read-only.
    confined: bool = False
    # It holds a secret, and must stay out of the shell's history.
    private: bool = False


class Outcome(NamedTuple):
    status: int
    # Not yet redacted. Empty where the output went straight to the user.
    output: str = ""
    timed_out: bool = False
    # Something that the user should know about the run.
    note: str = ""
    # The user stopped it, with Ctrl+C or Ctrl+Z. That is no failure to repair.
    interrupted: bool = False


class Executor(Protocol):
    def facts(self) -> Facts:
        """Where the next command would run."""

    def run(self, launch: Launch) -> Outcome: ...


class Frontend(Protocol):
    """Text given to it is untrusted. Asking with nobody there raises `Declined`."""

    def working(self, draft: Callable[[], str]) -> AbstractContextManager[object]:
        """Shows that we are busy, and what `draft` gives as the text so far."""

    def note(self, text: str) -> None: ...

    def show_answer(self, text: str) -> None: ...

    def show_offer(self, offer: Offer) -> None: ...

    def show_preview(self, preview: Preview) -> None: ...

    def show_outcome(self, outcome: Outcome) -> None: ...

    def show_setting_change(self, change: str) -> None: ...

    def show_tool_call(self, call: str) -> None: ...

    def ask(self, offer: Offer, question: Question) -> Choice: ...

    def confirm(self) -> bool:
        """Asks whether to go on with what was just shown. The default is no."""

    def edit(self, offer: Offer) -> str | None:
        """The command as edited, or None if it was handed to the user's shell instead."""

    def read_revision(self) -> str: ...


class SettingsEditor(Protocol):
    def describe(self, change: SettingChange) -> str:
        """The same change as an `ai config set` call, keys masked. Raises for an invalid one."""

    def apply(self, change: SettingChange) -> None: ...


class Tool(NamedTuple):
    name: str
    # What it does and which arguments it takes. Untrusted.
    description: str
    # The user has listed it by name, so it needs no approval.
    allowed: bool = False


class Toolbox(Protocol):
    """What the model may consult before it proposes."""

    def tools(self) -> Sequence[Tool]: ...

    def call(self, call: ToolCall) -> str:
        """Untrusted text, which says so if the tool failed."""

    def close(self) -> None:
        """Ends its servers."""
