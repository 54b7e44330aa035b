"""Picking where history and memories are kept."""

from collections.abc import Sequence

from ai_cli.cli.app import App
from ai_cli.core.conversation import Attachment, Habit
from ai_cli.core.exchange import Exchange, Journal
from ai_cli.core.replies import Proposal


class _NoJournal:
    def record(self, exchange: Exchange) -> None:
        pass

    def recall(self, request: str, folder: str, shell: str) -> Proposal | None:
        return None

    def habits(self, request: str, shell: str) -> list[Habit]:
        return []


def make_journal(app: App) -> Journal:
    return _NoJournal()


def memories_for(app: App, request: str) -> Sequence[Attachment]:
    return ()
