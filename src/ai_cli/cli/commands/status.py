"""`ai status`: the set-up at a glance. It asks no server."""

import json
from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.config import keys, paths
from ai_cli.core import status
from ai_cli.system.redaction import masked
from ai_cli.ui.findings import show_fields


def run(app: App, args: Namespace) -> int:
    connection, policy = app.connection, app.policy
    credential = connection.credential
    key = f"{masked(credential.value)} from {credential.source}".strip()
    unasked = f"safe and allowlisted commands run unasked from {policy.min_certainty}% certainty"
    fields = {
        "backend": connection.backend,
        "profile": connection.profile,
        "model": connection.model or "default",
        "endpoint": app.hide(connection.endpoint),
        "key": key if credential.source else "none" * (connection.backend in keys.HOSTED),
        "shell": f"{app.shell.name} ({app.shell.path})",
        "approval": "every command asks" if policy.always_confirm else unasked,
        "settings": paths.settings_file(),
    }
    if args.json:
        print(json.dumps(fields))
    else:
        show_fields(app.out, {name: value for name, value in fields.items() if value})
    return status.OK
