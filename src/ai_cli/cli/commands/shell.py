"""`ai shell`."""

from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.cli.commands import interactive


def run(app: App, args: Namespace) -> int:
    return interactive.run(app, args, starts_in_shell=True)
