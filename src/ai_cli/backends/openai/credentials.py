"""Turning a connection's key into request headers."""

import os
import subprocess

from ai_cli.config.connection import Connection, Credential
from ai_cli.core.errors import AiError

_COMMAND_SECONDS = 60


def api_key(connection: Connection) -> str:
    credential = connection.credential
    if connection.lacks_key:
        raise AiError(
            f"There is no API key for {connection.profile or connection.backend}.",
            f"{credential.advice}  (--backend local needs none)",
        )
    key = _printed_by_command(credential) if credential.command else credential.value
    if not (key.isascii() and key.isprintable()):
        raise AiError(
            f"The API key from {credential.source} holds a line break or an unusual character.",
            credential.advice,
        )
    return key


def auth_headers(connection: Connection, key: str) -> dict[str, str]:
    if not key:
        return {}
    is_azure = connection.profile == "azure" or ".azure.com" in connection.endpoint
    return {"api-key": key} if is_azure else {"Authorization": f"Bearer {key}"}


def _printed_by_command(credential: Credential) -> str:
    advice = "Run that command yourself to see why."
    try:
        result = subprocess.run(
            credential.command,
            shell=True,
            cwd=os.path.expanduser("~"),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            timeout=_COMMAND_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise AiError(f"api_key_cmd took over {_COMMAND_SECONDS} seconds.", advice) from error
    # Password managers print the secret on the first line, and notes after it.
    key = result.stdout.decode(errors="replace").strip().partition("\n")[0].strip()
    if result.returncode or not key:
        raise AiError(f"api_key_cmd gave no key (exit status {result.returncode}).", advice)
    return key
