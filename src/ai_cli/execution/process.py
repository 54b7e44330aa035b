"""The executor that starts a new shell for each command, and carries `cd` and `export` over."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import IO

from ai_cli.core.effects import Kind
from ai_cli.core.errors import AiError
from ai_cli.core.protocols import Launch, Outcome
from ai_cli.core.verdict import Facts, Verdict
from ai_cli.shells.shell import Shell

# Given the program to start and its folder, what to start in its place.
Wrapper = Callable[[list[str], str], list[str]]

_NOT_FOUND = 127
_REPORT = "import json,os,sys;json.dump([os.getcwd(),dict(os.environ)],open(sys.argv[1],chr(119)))"


class ProcessExecutor:
    def __init__(
        self,
        shell: Shell,
        facts: Facts,
        *,
        stdin: IO[str] | None = None,
        captures: bool = False,
        sandbox: Wrapper | None = None,
        suggests_integration: bool = False,
    ) -> None:
        self._shell = shell
        self._facts = facts
        self._stdin = stdin
        self._captures = captures
        self._sandbox = sandbox
        self._suggests_integration = suggests_integration
        self._lost_track = False

    def facts(self) -> Facts:
        return self._facts

    def run(self, launch: Launch) -> Outcome:
        from ai_cli.execution.job import run_job

        if self._lost_track:
            self._lost_track = False
            raise AiError(
                "The last command changed the shell in a way that the next would not see.",
                "Ask for both in one command.",
            )
        verdict, environment = launch.verdict, dict(self._facts.environment)
        with ExitStack() as stack:
            confinement = report = None
            if launch.confined and not self._sandbox:
                from ai_cli.execution.confinement.readonly import read_only

                confinement = stack.enter_context(read_only(verdict))
                environment.update(confinement.environment if confinement else {})
            if verdict.changes_shell and not (confinement or self._sandbox):
                from tempfile import TemporaryDirectory

                report = os.path.join(stack.enter_context(TemporaryDirectory()), "state")
            invocation = self._shell.invocation(
                verdict.command,
                pristine=launch.confined,
                afterwards=[sys.executable, "-I", "-S", "-c", _REPORT, report] if report else [],
            )
            if self._sandbox:
                assert isinstance(invocation, list)
                invocation = self._sandbox(invocation, self._facts.folder)
            try:
                outcome = run_job(
                    invocation,
                    launch.timeout,
                    self._captures,
                    cwd=self._facts.folder,
                    env=environment,
                    stdin=self._stdin or subprocess.DEVNULL,
                    preexec_fn=confinement.enter if confinement else None,
                )
            except (OSError, subprocess.SubprocessError) as error:
                raise AiError(
                    f"The command could not start: {error}.", "Nothing was run."
                ) from error
            if verdict.changes_shell and not outcome.timed_out:
                self._follow(report)
        return outcome._replace(note=self._note(verdict, outcome))

    def _follow(self, report: str | None) -> None:
        if report is None or not os.path.exists(report):
            self._lost_track = True
            return
        with open(report, "rb") as file:
            folder, environment = json.load(file)
        self._facts = self._facts._replace(folder=folder, environment=environment)

    def _note(self, verdict: Verdict, outcome: Outcome) -> str:
        if not self._suggests_integration or self._shell.name in ("sh", "cmd"):
            return ""
        advice = f"shell integration: see `ai init {self._shell.name}`."
        if outcome.status == _NOT_FOUND:
            return f"If that is an alias or function of yours, it needs {advice}"
        last = len(verdict.commands) - 1
        ends_by_changing_shell = any(
            effect.kind is Kind.SHELL and effect.command == last for effect in verdict.effects
        )
        if ends_by_changing_shell and outcome.status == 0:
            return f"That ran in a child shell, so yours is unchanged. It needs {advice}"
        return ""
