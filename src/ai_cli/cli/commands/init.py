"""`ai init SHELL`."""

import sys
from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.config import keys
from ai_cli.core import status
from ai_cli.core.errors import AiError
from ai_cli.shells.integration.scripts import init_script, loading_line


def run(app: App, args: Namespace) -> int:
    try:
        script = init_script(args.shell, app.settings[keys.KEY_BINDING.of("hotkey")])
    except AiError as error:
        # A slip in the settings should not cost every new shell its integration.
        app.note(f"ai: {error.message} Using the default hotkey. {error.advice}")
        script = init_script(args.shell, "")
    print(script, end="", flush=True)
    if sys.stdout.isatty():
        app.note(f"To load this now: {loading_line(args.shell)}")
        app.note("To have it in every shell: ai doctor")
    return status.OK
