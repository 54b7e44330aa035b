"""`ai memory add|list|remove`."""

import json
import sys
from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.cli.wiring.storage import open_memories
from ai_cli.context.piped import read_piped
from ai_cli.core import status
from ai_cli.system.redaction import starred
from ai_cli.ui.history import memory_lines
from ai_cli.ui.line_input import read_line


def run(app: App, args: Namespace) -> int:
    memories = open_memories()
    # Reading the settings teaches the redactor the keys in them.
    _ = app.settings

    def masked(text: str) -> str:
        return starred(app.hide(text))

    if args.action in ("add", "remove") and args.dry_run:
        app.note(f"This would {args.action} the memory '{args.name}'.")
    elif args.action == "add":
        before = memories.add(args.name, " ".join(args.text) or _read_text(app))
        app.note(f"Saved. Requests that mention '{args.name}' now carry it.")
        if before is not None:
            app.note(f"It replaces: {masked(before)}")
    elif args.action == "remove":
        app.note(f"Forgot '{args.name}': {masked(memories.remove(args.name))}")
    else:
        shown = {name: masked(text) for name, text in memories.all().items()}
        if args.json:
            print(json.dumps(shown))
        elif shown:
            app.out.write(memory_lines(shown, app.out.theme))
        else:
            app.note("There are no memories. Add one with: ai memory add NAME TEXT")
    return status.OK


def _read_text(app: App) -> str:
    """Text that is typed here or piped in stays out of the shell's history."""
    if app.questions and sys.stdin.isatty():
        return read_line(app.questions.terminal, "Text: ")
    return read_piped(app.note, attended=app.questions is not None)
