"""`ai --run CMD`."""

from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.cli.session import serve
from ai_cli.core.errors import UsageError
from ai_cli.core.offer import Origin
from ai_cli.core.replies import Proposal


def run(app: App, args: Namespace) -> int:
    if not args.run.strip():
        raise UsageError("The command is empty.", "Use it like: ai --run 'rm *.log'")
    return serve(app, args, lambda agent: agent.run(Proposal(args.run), Origin.USER))
