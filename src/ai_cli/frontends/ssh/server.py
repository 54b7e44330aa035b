"""The SSH server: public keys only, and nothing but `ai`."""

import asyncio
import os
import signal
from collections.abc import Callable, Mapping
from typing import NamedTuple

import asyncssh

from ai_cli.core import status
from ai_cli.core.errors import AiError
from ai_cli.frontends.ssh.access import authorized_keys
from ai_cli.frontends.ssh.session import Client, serve_session

_LOGIN_SECONDS = 30
# With three unanswered, a client that vanished is cleaned up after two minutes.
_KEEPALIVE_SECONDS = 30
# Connections that may be logging in, or be told that the server is full.
_SPARE_CONNECTIONS = 32


class Options(NamedTuple):
    host: str
    port: int
    authorized_keys: str
    host_key: asyncssh.SSHKey
    max_connections: int
    # What each session starts with.
    environment: Mapping[str, str]


class Server:
    def __init__(self, options: Options, log: Callable[[str], None]) -> None:
        self.options = options
        self.log = log
        self.connections: set[asyncssh.SSHServerConnection] = set()
        self._sessions: set[asyncio.Task[None]] = set()

    async def run(self, on_listening: Callable[[int], None]) -> None:
        """Until Ctrl+C, SIGTERM or SIGHUP. `on_listening` is told the port."""
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # Under nohup it stays ignored here. Sessions would inherit SIG_IGN, but no handler.
            is_ignored = signal.getsignal(number) == signal.SIG_IGN
            handler = (lambda: None) if is_ignored and number == signal.SIGHUP else stop.set
            asyncio.get_running_loop().add_signal_handler(number, handler)
        listener = await self._listen()
        on_listening(listener.get_port())
        await stop.wait()
        listener.close()
        for connection in list(self.connections):
            connection.close()
        await asyncio.gather(*self._sessions, return_exceptions=True)

    async def _listen(self) -> asyncssh.SSHAcceptor:
        host, port = self.options.host, self.options.port
        try:
            return await asyncssh.listen(
                host,
                port,
                config=None,
                server_factory=lambda: _Connection(self),
                server_host_keys=[self.options.host_key],
                process_factory=self._session,
                encoding=None,
                line_editor=False,
                password_auth=False,
                kbdint_auth=False,
                host_based_auth=False,
                gss_host=None,
                agent_forwarding=False,
                x11_forwarding=False,
                login_timeout=_LOGIN_SECONDS,
                keepalive_interval=_KEEPALIVE_SECONDS,
            )
        except (OSError, UnicodeError) as error:
            number = getattr(error, "errno", None) or 0
            cause = os.strerror(number) if number > 0 else "no such address"
            raise AiError(
                f"Cannot listen on {host}, port {port}: {cause}.",
                "Choose another with --host or --port.",
            ) from error

    async def _session(self, client: Client) -> None:
        if client.subsystem or (client.command or "").startswith(("scp -", "rsync --server")):
            client.stderr.write(b"ai: This server transfers no files.\n")
            client.exit(status.MISUSE)
        elif len(self._sessions) >= self.options.max_connections:
            client.stderr.write(b"ai: The server is at its limit of connections. Try later.\r\n")
            client.exit(status.FAILED)
        else:
            task = asyncio.create_task(serve_session(client, self.options.environment))
            self._sessions.add(task)
            task.add_done_callback(self._sessions.discard)
            await asyncio.shield(task)


class _Connection(asyncssh.SSHServer):
    """Every kind of forwarding is refused by the class that this extends."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._event = "was not let in"

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._peer = "{}, port {}".format(*conn.get_extra_info("peername") or ("?", "?"))
        self._server.connections.add(conn)
        if (
            len(self._server.connections)
            > self._server.options.max_connections + _SPARE_CONNECTIONS
        ):
            conn.abort()

    def begin_auth(self, username: str) -> bool:
        # Read for each login, so that a key that was taken out stops working at once.
        try:
            keys = authorized_keys(self._server.options.authorized_keys).keys
        except AiError as error:
            self._server.log(error.message)
            keys = asyncssh.SSHAuthorizedKeys()
        self._connection.set_authorized_keys(keys)
        return True

    def public_key_auth_supported(self) -> bool:
        return True

    def auth_completed(self) -> None:
        self._event = "left"
        self._server.log(f"{self._peer} logged in.")

    def connection_lost(self, exc: Exception | None) -> None:
        self._server.connections.discard(self._connection)
        self._server.log(f"{self._peer} {self._event}.")
