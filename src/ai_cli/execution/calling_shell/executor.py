"""The executor of a request made through the shell integration."""

from collections.abc import Callable

from ai_cli.core.errors import AiError
from ai_cli.core.protocols import Executor, Launch, Outcome
from ai_cli.core.verdict import Facts
from ai_cli.execution.calling_shell.caller import Caller
from ai_cli.execution.calling_shell.link import Link
from ai_cli.execution.calling_shell.needs import needs_live_shell, with_aliases
from ai_cli.shells.shell import named_folder

# After Ctrl+C, and after Ctrl+Z on macOS and on Linux.
_INTERRUPTED = (130, 146, 148)


class CallingShellExecutor:
    """Hands the calling shell the commands that need it, and a child shell all others."""

    def __init__(
        self,
        caller: Caller,
        facts: Facts,
        make_child: Callable[[Facts], Executor],
        *,
        input_path: str = "",
        obstacle: str = "",
    ) -> None:
        """`obstacle` says why no command may run in the calling shell, as in "With --timeout"."""
        self._caller = caller
        self._make_child = make_child
        self._child = make_child(facts)
        self._input_path = input_path
        self._obstacle = obstacle
        self._shell_is_gone = False

    def facts(self) -> Facts:
        return self._child.facts()

    def run(self, launch: Launch) -> Outcome:
        if self._shell_is_gone:
            raise AiError("The last command ended the shell, so the next was not run.")
        link, verdict, facts = self._caller.link, launch.verdict, self.facts()
        is_needed = not launch.confined and needs_live_shell(verdict, facts, self._caller.variables)
        if is_needed and not self._obstacle and link and link.is_open:
            outcome = self._run_live(link, launch)
        else:
            spelled = verdict._replace(command=with_aliases(verdict.command, facts))
            outcome = self._child.run(launch._replace(verdict=spelled))
            if is_needed and (verdict.changes_shell or outcome.status == 127):
                cause = self._obstacle or "As ai was suspended or redirected"
                note = f"{cause}, that ran in a child shell, which cannot see or change yours."
                outcome = outcome._replace(note=note)
        if not (launch.private or self._shell_is_gone):
            self._caller.note_run(verdict.command, outcome.status)
        return outcome

    def _run_live(self, link: Link, launch: Launch) -> Outcome:
        report = link.run(launch.verdict.command, self._input_path)
        if report is None:
            self._shell_is_gone = True
            return Outcome(0)
        self._caller.refresh()
        folder = named_folder(report.folder, report.environment)
        moved = self.facts()._replace(folder=folder, environment=report.environment)
        self._child = self._make_child(self._caller.with_definitions(moved))
        note = ""
        if launch.verdict.changes_shell and link.shell_pid != self._caller.pid:
            note = "In a pipeline ai runs in a subshell, so your own shell is unchanged."
        return Outcome(report.status, note=note, interrupted=report.status in _INTERRUPTED)
