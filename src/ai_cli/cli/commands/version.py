"""`ai version`."""

from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.core import status
from ai_cli.core.version import VERSION


def run(app: App, args: Namespace) -> int:
    print(f'{{"version": "{VERSION}"}}' if args.json else f"ai {VERSION}")
    return status.OK
