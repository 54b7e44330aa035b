"""Front ends for programs: `--print` and `--json`. Neither ever asks."""

import json
from collections.abc import Callable
from typing import Any

from ai_cli.core.errors import AiError
from ai_cli.core.offer import Offer
from ai_cli.core.protocols import Outcome
from ai_cli.frontends.console import ConsoleFrontend
from ai_cli.system.text import visible
from ai_cli.ui.screen import Screen


class PrintFrontend(ConsoleFrontend):
    """Puts bare commands on stdout."""

    def __init__(self, screen: Screen, out: Screen) -> None:
        super().__init__(screen, None)
        self._out = out

    def show_offer(self, offer: Offer) -> None:
        command = offer.verdict.command
        if offer.restores_secret:
            self.note("The command holds one of your secrets.")
        for warning in offer.proposal.warnings:
            self.screen.say("warning", f"warning: {warning}")
        self._out.write((visible(command, "\n\t") if self._out.stream.isatty() else command) + "\n")


class JsonFrontend(ConsoleFrontend):
    """Gathers all that happens into one object. Secrets stay placeholders."""

    def __init__(self, screen: Screen, hide: Callable[[str], str]) -> None:
        super().__init__(screen, None)
        self._hide = hide
        self._result: dict[str, Any] = {}
        self._tool_calls: list[str] = []

    def show_answer(self, text: str) -> None:
        self._result = {"type": "answer", "text": text}

    def show_setting_change(self, change: str) -> None:
        self._result = {"type": "config", "change": change}

    def show_tool_call(self, call: str) -> None:
        self._tool_calls.append(call)

    def show_offer(self, offer: Offer) -> None:
        proposal, hide = offer.proposal, self._hide
        entry = {
            "command": hide(proposal.command),
            "description": proposal.description,
            "risk": offer.risk,
            "certainty": proposal.certainty,
            "reasons": list(map(hide, offer.reasons)),
            "changes": hide(offer.forecast.summary),
            "undo": offer.forecast.undo or None,
            "warnings": proposal.warnings,
            "alternatives": proposal.alternatives,
            "status": None,
            "output": None,
        }
        self._result = {"type": "commands", "commands": [*self._result.get("commands", []), entry]}

    def show_outcome(self, outcome: Outcome) -> None:
        super().show_outcome(outcome)
        self._result["commands"][-1].update(
            status=outcome.status, output=self._hide(outcome.output)
        )

    def fail(self, error: AiError) -> None:
        problem = {"message": self._hide(error.message), "advice": error.advice}
        self._result = {"type": "error", **self._result, "error": problem}

    def text(self, **more: object) -> str:
        calls = {"tool_calls": self._tool_calls} if self._tool_calls else {}
        return json.dumps({**self._result, **calls, **more}) + "\n"
