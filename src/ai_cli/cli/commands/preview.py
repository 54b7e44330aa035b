"""`ai --preview CMD`: what a command of the user's own would change. No model is asked."""

import json
from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.core import status
from ai_cli.core.changes import Preview
from ai_cli.core.errors import Declined, UsageError
from ai_cli.safety import gate
from ai_cli.ui.preview import show_preview


def run(app: App, args: Namespace) -> int:
    if not args.preview.strip():
        raise UsageError("The command is empty.", "Use it like: ai --preview 'rm *.log'")
    if number := gate.denying_pattern(args.preview, app.policy):
        raise Declined(
            f"The command matches entry {number} of deny_patterns, so it is not even rehearsed.",
            "See the patterns with: ai config get deny_patterns",
        )
    verdict = app.assess(args.preview, app.facts)
    forecast = app.guard.forecast(verdict, app.facts)
    with app.screen.status(lambda: "Rehearsing..."):
        preview = app.guard.preview(verdict, app.facts)
    if args.json:
        about = {"command": app.hide(args.preview), "risk": verdict.risk}
        print(json.dumps({**about, "undo": forecast.undo or None, **_fields(app, preview)}))
    else:
        show_preview(app.out, preview)
    return status.OK


def _fields(app: App, preview: Preview) -> dict[str, object]:
    changes = [
        {**change._asdict(), "diff": app.hide("\n".join(change.diff))} for change in preview.changes
    ]
    return {**preview._asdict(), "changes": changes, "output": app.hide(preview.output)}
