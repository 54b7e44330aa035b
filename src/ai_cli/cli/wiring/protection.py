"""Picking what guards the user's files: backups and the sandbox."""

from ai_cli.cli.app import App
from ai_cli.core.changes import Backup, Forecast, Guard, Preview
from ai_cli.core.verdict import Facts, Verdict
from ai_cli.execution.process import Wrapper


class _Unguarded:
    shortfall = ""

    def forecast(self, verdict: Verdict, facts: Facts) -> Forecast:
        return Forecast()

    def preview(self, verdict: Verdict, facts: Facts) -> Preview:
        return Preview()

    def back_up(self, verdict: Verdict, facts: Facts, forecast: Forecast, label: str) -> Backup:
        return self

    def finish(self) -> str:
        return ""

    def discard(self) -> None:
        pass


def make_guard(app: App) -> Guard:
    return _Unguarded()


def make_sandbox(app: App) -> Wrapper | None:
    return None
