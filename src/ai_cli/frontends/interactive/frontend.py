"""How the loop shows and asks at the AI prompt."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ai_cli.core.offer import Offer
from ai_cli.core.protocols import Outcome
from ai_cli.frontends.console import ConsoleFrontend
from ai_cli.system.text import visible
from ai_cli.ui.card import card_lines
from ai_cli.ui.questions import Questions
from ai_cli.ui.screen import Screen


class InteractiveFrontend(ConsoleFrontend):
    def __init__(
        self, screen: Screen, questions: Questions, hide: Callable[[str], str], has_shell: bool
    ) -> None:
        super().__init__(screen, questions)
        # What Edit chose for the shell's own line.
        self.line_for_shell: str | None = None
        self._terminal = questions.terminal
        self._hide = hide
        self._has_shell = has_shell

    @contextmanager
    def working(self, draft: Callable[[], str]) -> Iterator[None]:
        # An echoed key would move the rows that the status redraws.
        with self._terminal.single_keys(), super().working(draft):
            yield

    def show_offer(self, offer: Offer) -> None:
        self._show(card_lines(offer, self.screen))

    def show_outcome(self, outcome: Outcome) -> None:
        super().show_outcome(outcome)
        if outcome.status and not (outcome.timed_out or outcome.interrupted):
            self.screen.say("error", f"Exit status {outcome.status}")

    def edit(self, offer: Offer) -> str | None:
        command = offer.verdict.command
        # From the shell's own line, a secret would enter its history.
        has_secret = offer.restores_secret or self._hide(command) != command
        # Nor could invisible characters be seen there.
        if not self._has_shell or has_secret or visible(command, "\n\t") != command:
            return super().edit(offer)
        self.line_for_shell = command
        return None
