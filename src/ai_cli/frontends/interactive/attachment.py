"""The last command of shell mode: all that a model may learn of what the user did there."""

from ai_cli.core.conversation import Attachment
from ai_cli.core.errors import UsageError
from ai_cli.core.protocols import Outcome
from ai_cli.system.text import one_line
from ai_cli.ui.screen import Screen


class LastCommand:
    def __init__(self, screen: Screen) -> None:
        self.is_attached = False
        self._screen = screen
        self._command = ""
        self._outcome: Outcome | None = None

    @property
    def has_failed(self) -> bool:
        return bool(self._outcome and self._outcome.status and not self._outcome.interrupted)

    def note(self, command: str, outcome: Outcome) -> None:
        self._command, self._outcome, self.is_attached = command, outcome, False
        # A leading blank is how people keep a command to themselves.
        if self.has_failed and command and not command.startswith(" "):
            self.attach()

    def attach(self) -> None:
        if self._outcome is None:
            raise UsageError("No command has run in shell mode.", "Run one there first.")
        self.is_attached = True
        name = f"`{one_line(self._command, 24)}`" if self._command else "The last command"
        failure = f" (exit {self._outcome.status})" * self.has_failed
        self._screen.say("muted", f"{name}{failure} and its output go with your next request.")

    def detach(self) -> None:
        self.is_attached = False
        self._screen.say("muted", "Nothing from shell mode goes with your next request.")

    def forget(self) -> None:
        self._outcome, self.is_attached = None, False

    def take(self) -> tuple[Attachment, ...]:
        if not (self.is_attached and self._outcome):
            return ()
        self.is_attached = False
        label = f"user's last shell command, which ended with exit status {self._outcome.status}"
        parts = (Attachment(label, self._command), Attachment("its output", self._outcome.output))
        return parts if self._outcome.output.strip() else parts[:1]
