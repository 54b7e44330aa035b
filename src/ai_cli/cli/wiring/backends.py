"""Picking the back end."""

from ai_cli.cli.app import App
from ai_cli.config import keys
from ai_cli.config.connection import Connection
from ai_cli.core.model import Backend


def make_backend(app: App, connection: Connection) -> Backend:
    if connection.backend == "local":
        from ai_cli.backends.local.backend import LocalBackend

        return LocalBackend(connection.model, app.settings, app.note)
    from ai_cli.backends.openai.client import OpenAiBackend
    from ai_cli.system.http import Http

    http = Http(app.settings[keys.CA_FILE], app.settings[keys.NETWORK_TIMEOUT])
    return OpenAiBackend(connection, http, app.redactor.learn)
