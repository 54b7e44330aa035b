"""A profile's MCP servers as one toolbox. They start when the model is first asked."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from typing import NamedTuple

from ai_cli.backends.mcp import catalogue as offers
from ai_cli.backends.mcp.catalogue import READ_RESOURCE, Catalogue
from ai_cli.backends.mcp.server import Server, ServerFailure
from ai_cli.backends.mcp.session import Session
from ai_cli.core.health import Finding
from ai_cli.core.protocols import Tool
from ai_cli.core.replies import ToolCall
from ai_cli.system.excerpt import Excerpt
from ai_cli.system.text import counted, one_line

_START_SECONDS = 30
# Shared among all tools, so that a wordy server does not push another's out of the prompt.
_DESCRIPTION_CHARACTERS = 12_000
_LONGEST_DESCRIPTION = 2000
_LONGEST_NAME = 128


class Host(NamedTuple):
    """What the toolbox needs from the program around it."""

    timeout: float
    ca_file: str
    hide: Callable[[str], str]
    warn: Callable[[str], None]
    waiting: Callable[[Callable[[], str]], AbstractContextManager[object]]


class McpToolbox:
    def __init__(self, servers: Sequence[Server], host: Host) -> None:
        self._servers = servers
        self._host = host
        self._sessions: dict[str, Session] = {}
        # For each server, what it offers or why it did not start.
        self._found: dict[str, Catalogue | str] = {}
        self._tools: list[Tool] | None = None
        self._owners: dict[str, tuple[Server, str]] = {}

    def tools(self) -> Sequence[Tool]:
        if self._tools is None:
            self._start()
            for found in self._found.values():
                if isinstance(found, str):
                    self._host.warn(f"{found} Going on without it.")
            self._tools = self._described()
        return self._tools

    def call(self, call: ToolCall) -> str:
        server, name = self._owners[call.name]
        found = self._found[server.name]
        if isinstance(found, Catalogue) and name in found.tools:
            job = partial(offers.call_tool, name, call.arguments)
        else:
            job = partial(offers.read_resource, call.arguments)
        try:
            text = self._session(server).run(job, self._host.timeout)
        except ServerFailure as failure:
            text = self._gave_up(server, failure)
            self._host.warn(text)
        return _bounded(text) or "The tool returned nothing."

    def check(self) -> Iterator[Finding]:
        self._start()
        for server in self._servers:
            found, subject = self._found[server.name], f"mcp {server.name}"
            if isinstance(found, str):
                yield Finding("warning", subject, found, f"Check [mcp.{server.name}].")
                continue
            tools, resources = len(found.tools), len(found.resources)
            yield Finding(
                "ok", subject, f"{counted(tools, 'tool')}, {counted(resources, 'resource')}"
            )
            if unknown := sorted(set(server.allowed_tools) - set(_names(found))):
                detail = f"allowed_tools names what it does not offer: {', '.join(unknown)}"
                yield Finding("warning", subject, detail)

    def close(self) -> None:
        with ExitStack() as closing:
            while self._sessions:
                closing.callback(self._sessions.popitem()[1].close)

    def _start(self) -> None:
        with self._host.waiting(lambda: "Starting MCP servers..."):
            # Side by side.
            sessions = [self._session(server) for server in self._servers]
            for server, session in zip(self._servers, sessions, strict=True):
                try:
                    self._found[server.name] = session.run(
                        offers.read_catalogue, min(self._host.timeout, _START_SECONDS)
                    )
                except ServerFailure as failure:
                    self._found[server.name] = self._gave_up(server, failure)

    def _session(self, server: Server) -> Session:
        """A server that broke off is started again for its next call."""
        self._drop_if_broken(server)
        if server.name not in self._sessions:
            self._sessions[server.name] = Session(server, self._host.ca_file)
        return self._sessions[server.name]

    def _drop_if_broken(self, server: Server) -> None:
        if server.name in self._sessions and self._sessions[server.name].is_broken:
            self._sessions.pop(server.name).close()

    def _gave_up(self, server: Server, failure: ServerFailure) -> str:
        self._drop_if_broken(server)
        return f"The MCP server '{server.name}' {self._short(str(failure), 300).rstrip('.')}."

    def _described(self) -> list[Tool]:
        offered = [
            (server, found, name)
            for server in self._servers
            if isinstance(found := self._found[server.name], Catalogue)
            for name in _names(found)
        ]
        room = min(_DESCRIPTION_CHARACTERS // max(len(offered), 1), _LONGEST_DESCRIPTION)
        tools = []
        for server, found, name in offered:
            if name in found.tools:
                purpose, arguments = found.tools[name]
                arguments = self._short(arguments, max(room * 2 // 3, 40))
                purpose = self._short(purpose, max(room - len(arguments), 40))
                description = f"{purpose} Arguments: {arguments}"
            else:
                listing = self._short("; ".join(found.resources), _LONGEST_DESCRIPTION)
                description = f'Reads a resource. Arguments: {{"uri":"..."}}, one of: {listing}'
            full_name = f"{server.name}.{name}"
            self._owners[full_name] = (server, name)
            tools.append(Tool(full_name, description, name in server.allowed_tools))
        return tools

    def _short(self, text: str, limit: int) -> str:
        # Redacted first, because half a secret is not recognised.
        return one_line(self._host.hide(_bounded(text)), limit)


def _names(found: Catalogue) -> list[str]:
    """A name reaches the model and the screen as it is, so an odd one is left out."""
    plain = [
        name
        for name in found.tools
        if name.isprintable() and " " not in name and len(name) <= _LONGEST_NAME
    ]
    return plain + [READ_RESOURCE] * found.offers_resources


def _bounded(text: str) -> str:
    excerpt = Excerpt()
    excerpt.add(text.encode(errors="replace"))
    return excerpt.text()
