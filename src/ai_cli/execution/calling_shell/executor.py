"""The executor of a request made through the shell integration."""

from collections.abc import Callable

from ai_cli.core.errors import AiError
from ai_cli.core.protocols import Executor, Launch, Outcome
from ai_cli.core.verdict import Facts
from ai_cli.execution.calling_shell.caller import Caller
from ai_cli.execution.calling_shell.link import Link
from ai_cli.execution.calling_shell.needs import needs_live_shell
from ai_cli.shells.aliases import with_aliases
from ai_cli.shells.quoting import quote
from ai_cli.shells.shell import named_folder

# After Ctrl+C, and after Ctrl+Z on macOS and on Linux.
_INTERRUPTED = (130, 146, 148)
_NOT_FOUND = 127
_APART = "so your own shell is unchanged."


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
        verdict, link = launch.verdict, self._caller.link
        link = link if link and link.is_open and not self._obstacle else None
        if launch.confined:
            outcome = self._run_confined(launch, link)
        elif not needs_live_shell(verdict, self.facts(), self._caller.variables):
            outcome = self._run_in_child(launch)
        elif link:
            outcome = self._hand_over(link, verdict.command)
            if verdict.changes_shell and self._caller.is_subshell:
                outcome = outcome._replace(note=f"That ran in a subshell, {_APART}")
        else:
            outcome = self._run_in_child(launch)
            if verdict.changes_shell or outcome.status == _NOT_FOUND:
                cause = self._obstacle or "As ai was suspended or redirected"
                outcome = outcome._replace(note=f"{cause}, that ran in a child shell, {_APART}")
        if not (launch.private or self._shell_is_gone):
            self._caller.note_run(verdict.command, outcome.status)
        return outcome

    def _run_confined(self, launch: Launch, link: Link | None) -> Outcome:
        """A plain `cd` is safe and so comes here. The shell then follows to where it led."""
        before = self.facts()
        outcome = self._run_in_child(launch)
        if link and (folder := self.facts().folder) != before.folder:
            change = "Set-Location -LiteralPath" if before.shell == "powershell" else "cd"
            self._hand_over(link, f"{change} {quote(before.shell, folder)}")
        return outcome

    def _run_in_child(self, launch: Launch) -> Outcome:
        command = with_aliases(launch.verdict.command, self.facts())
        return self._child.run(launch._replace(verdict=launch.verdict._replace(command=command)))

    def _hand_over(self, link: Link, command: str) -> Outcome:
        report = link.run(command, self._input_path)
        if report is None:
            self._shell_is_gone = True
            return Outcome(0)
        self._caller.refresh()
        folder = named_folder(report.folder, report.environment)
        moved = self.facts()._replace(folder=folder, environment=report.environment)
        self._child = self._make_child(self._caller.with_definitions(moved))
        return Outcome(report.status, interrupted=report.status in _INTERRUPTED)
