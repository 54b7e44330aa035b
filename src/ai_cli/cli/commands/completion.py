"""`ai completion SHELL`."""

from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.core import status
from ai_cli.shells.integration.scripts import completion_script


def run(app: App, args: Namespace) -> int:
    print(completion_script(args.shell), end="")
    return status.OK
