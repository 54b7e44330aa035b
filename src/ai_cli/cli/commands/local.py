"""`ai local status|pull|stop`. They mean the embedded model, whichever back end is the default."""

import json
import os
from argparse import Namespace

from ai_cli.backends.local import catalog, supervisor
from ai_cli.backends.local import record as records
from ai_cli.backends.local.backend import LocalBackend
from ai_cli.cli.app import App
from ai_cli.config import keys
from ai_cli.config.connection import Choice, resolve
from ai_cli.core import status
from ai_cli.system.text import size_in_words
from ai_cli.ui.findings import show_fields


def run(app: App, args: Namespace) -> int:
    if args.action == "stop":
        app.note("Stopped the embedded model." if supervisor.stop() else "It was not running.")
    elif args.action == "pull":
        _pull(app, _backend(app), args.dry_run)
    else:
        _status(app, _backend(app), args.json)
    return status.OK


def _backend(app: App) -> LocalBackend:
    connection = app.connection
    if connection.backend != "local":
        connection = resolve(app.settings, Choice("local", app.choice.model))
    return LocalBackend(connection.model, app.settings, app.note)


def _pull(app: App, backend: LocalBackend, is_dry_run: bool) -> None:
    if is_dry_run and (announcement := backend.pending_download()):
        app.note(announcement)
    else:
        path = backend.prepare()
        app.note(f"{backend.model} is ready ({size_in_words(os.path.getsize(path))}).")


def _status(app: App, backend: LocalBackend, as_json: bool) -> None:
    path, record = backend.path(), records.read()
    server = record if record and supervisor.process_of(record) else None
    others = [str(model) for model in catalog.downloaded() if model.path() != path]
    if as_json:
        running = server and {"pid": server.pid, "file": server.model_path}
        print(json.dumps({"model": backend.model, "file": path, "server": running, "also": others}))
        return
    fields = {
        "model": backend.model,
        "file": "not downloaded yet; run: ai local pull",
        "server": "not running; it starts with the next request",
    }
    if path:
        fields["file"] = f"{path} ({size_in_words(os.path.getsize(path))})"
    if server:
        other = f", with {server.model_path}" if server.model_path != path else ""
        idle = app.settings[keys.LOCAL_IDLE_SECONDS]
        fields["server"] = f"running as process {server.pid}{other}; ends after {idle} idle seconds"
    if others:
        fields["also here"] = ", ".join(others)
    show_fields(app.out, fields)
