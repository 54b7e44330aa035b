"""The loop's `Guard`. A command that concerns no file loads nothing beyond this module."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from ai_cli.core.changes import Backup, Forecast, Preview
from ai_cli.core.errors import Declined
from ai_cli.core.verdict import Facts, Verdict
from ai_cli.execution.undo import reach

if TYPE_CHECKING:
    from ai_cli.execution.rehearsal.stage import Stage
    from ai_cli.execution.undo.store import Store

FORECAST_SECONDS = 0.5


class NoBackup:
    def __init__(self, shortfall: str = "") -> None:
        self.shortfall = shortfall

    def finish(self) -> str:
        return ""

    def discard(self) -> None:
        pass


class FileGuard:
    def __init__(
        self, store: Callable[[], "Store"], is_on: Callable[[], bool], stage: Callable[[], "Stage"]
    ) -> None:
        """The settings are read anew for each command: they can change within a session."""
        self._store = store
        self._is_on = is_on
        self._make_stage = stage

    @cached_property
    def _stage(self) -> "Stage":
        return self._make_stage()

    def forecast(self, verdict: Verdict, facts: Facts) -> Forecast:
        if not reach.may_change_files(verdict):
            return Forecast("cannot be undone" * reach.goes_beyond_files(verdict))
        from ai_cli.execution.preview.disk import Disk
        from ai_cli.execution.preview.resolve import resolve
        from ai_cli.execution.undo.allotment import allot
        from ai_cli.execution.undo.forecast import forecast

        store = self._store()
        plan = resolve(verdict, facts, Disk(), store.folder, FORECAST_SECONDS)
        allotment = allot(plan, store, reach.is_privileged(verdict)) if self._is_on() else None
        return forecast(
            verdict, plan, facts.folder, allotment, lambda: not self._stage.objection(verdict)
        )

    def preview(self, verdict: Verdict, facts: Facts) -> Preview:
        from ai_cli.execution.rehearsal.report import preview

        return preview(self._stage, verdict, facts, self._store().folder)

    def back_up(self, verdict: Verdict, facts: Facts, forecast: Forecast, label: str) -> Backup:
        is_concerned = reach.may_change_files(verdict) or reach.changes_repository(verdict)
        if not (is_concerned and self._is_on()):
            return NoBackup()
        from ai_cli.execution.undo.closing import recover
        from ai_cli.execution.undo.preparation import prepare

        store = self._store()
        try:
            recover(store)
            return prepare(store, lambda: self._stage, verdict, facts, forecast, label)
        except OSError as error:
            return NoBackup(
                f"The backup in {store.folder} failed: {error.strerror}. "
                "ai undo could not take this back."
            )
        except KeyboardInterrupt:
            raise Declined("Interrupted. Nothing was run.") from None
