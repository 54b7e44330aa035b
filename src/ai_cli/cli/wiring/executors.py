"""Picking what runs the commands of a single request."""

import sys
from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.cli.wiring.protection import make_sandbox
from ai_cli.core.protocols import Executor
from ai_cli.execution.process import ProcessExecutor


def make_executor(app: App, args: Namespace) -> Executor:
    # Piped input was context. A command that asks for something gets the terminal.
    terminal = app.questions.terminal.input if app.questions else None
    return ProcessExecutor(
        app.shell,
        app.facts,
        stdin=sys.stdin if sys.stdin and sys.stdin.isatty() else terminal,
        captures=args.json,
        sandbox=make_sandbox(app),
        suggests_integration=True,
    )
