"""An `[mcp.NAME]` table of the settings."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ai_cli.config import keys, paths
from ai_cli.config.keys import Key
from ai_cli.config.settings import Settings
from ai_cli.core.errors import AiError
from ai_cli.system.secret_shapes import secret_values


class Server(NamedTuple):
    name: str
    # Either a command line with its variables, or an address with its headers.
    argv: tuple[str, ...]
    variables: Mapping[str, str]
    url: str
    headers: Mapping[str, str]
    allowed_tools: tuple[str, ...]

    def secrets(self) -> Iterator[str]:
        """What the server is trusted with, and might say back."""
        yield from secret_values(self.variables)
        # The token without its "Bearer".
        yield from (value.rpartition(" ")[2] for value in self.headers.values())


class ServerFailure(Exception):
    """What went wrong, as the end of a sentence that starts with the server's name."""


def read_server(settings: Settings, name: str) -> Server:
    command, url = settings[keys.MCP_COMMAND.of(name)], settings[keys.MCP_URL.of(name)]
    advice = f"Correct [mcp.{name}] in {paths.settings_file()}"
    if bool(command) == bool(url):
        fault = "has both a command and a url" if url else "has no command or url"
        raise AiError(f"The MCP server '{name}' {fault}.", advice)
    argv = (command, *settings[keys.MCP_ARGUMENTS.of(name)]) if command else ()
    return Server(
        name,
        tuple(map(os.path.expanduser, argv)),
        _table(settings, keys.MCP_VARIABLE.of(name)),
        url,
        _table(settings, keys.MCP_HEADER.of(name)),
        settings[keys.MCP_ALLOWED_TOOLS.of(name)],
    )


def _table(settings: Settings, template: Key[str]) -> dict[str, str]:
    return {
        key.name.rpartition(".")[2]: _expanded(key.name, settings[key])
        for key in settings.present(template)
    }


def _expanded(setting: str, text: str) -> str:
    """`${NAME}` keeps a token out of the file."""

    def value(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise AiError(f"{setting} needs {match[1]}, which is not set.", f"Export {match[1]}.")
        return os.environ[match[1]].strip()

    return re.sub(r"\$\{(\w+)\}", value, text)
