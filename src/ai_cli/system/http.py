"""HTTP with the user's proxies and certificates, and failures put in plain words."""

import os
import socket
import ssl
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import unquote

import urllib3
from urllib3 import exceptions
from urllib3.connection import HTTPConnection
from urllib3.util import Url, parse_url

from ai_cli.core.errors import AiError
from ai_cli.system import debug

_CONNECT_SECONDS = 10
_MAX_BODY_BYTES = 16_000_000


class ConnectionLost(AiError):
    """The server hung up. Trying again may help."""


class Unreachable(AiError):
    """Nothing answers at the address."""


class Response:
    def __init__(self, raw: urllib3.BaseHTTPResponse, host: str, deadline: float) -> None:
        self.status = raw.status
        self.headers = raw.headers
        self._raw = raw
        self._host = host
        self._deadline = deadline

    def chunks(self, limit: int = _MAX_BODY_BYTES) -> Iterator[bytes]:
        """The body, each piece as soon as it arrives."""
        size = 0
        with _plain_failures(self._host):
            while chunk := self._raw.read1(65536, decode_content=True):
                size += len(chunk)
                if size > limit:
                    raise AiError(
                        f"{self._host} sent more than {limit // 10**6} MB.",
                        "Check that the endpoint is a model's API.",
                    )
                yield chunk

    def chunks_in_time(self) -> Iterator[bytes]:
        """As `chunks`, but the timeout holds for the whole of it, however it drips."""
        for chunk in self.chunks():
            if time.monotonic() > self._deadline:
                raise _too_slow(self._host)
            yield chunk

    def read(self) -> bytes:
        return b"".join(self.chunks_in_time())

    def finish(self) -> None:
        """Reads the end of a body whose content is complete, so the connection can be kept."""
        connection = self._raw.connection
        if connection is not None and (sock := getattr(connection, "sock", None)):
            sock.settimeout(0.05)
            with suppress(AiError):
                next(self.chunks(), None)


class Http:
    """Keeps connections open between requests. Follows no redirect, so a key stays put."""

    def __init__(self, ca_file: str = "", timeout: float = 120, socket_path: str = "") -> None:
        self.timeout = timeout
        self._ca_file = ca_file
        self._socket_path = socket_path
        self._pools: dict[tuple[object, ...], urllib3.PoolManager] = {}

    @contextmanager
    def request(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
    ) -> Iterator[Response]:
        address = parse_address(url)
        host = address.netloc or url
        debug.log("http", f"{method} {url}")
        deadline = time.monotonic() + self.timeout
        with _plain_failures(host):
            raw = self._pool(address).urlopen(
                method,
                url,
                body=body,
                headers={"User-Agent": "ai-cli", **(headers or {})},
                redirect=False,
                retries=False,
                preload_content=False,
                timeout=urllib3.Timeout(connect=_CONNECT_SECONDS, read=self.timeout),
            )
        debug.log("http status", raw.status)
        try:
            yield Response(raw, host, deadline)
        finally:
            # A body read to its end has given its connection back; any other must not be reused.
            raw.close()
            raw.release_conn()

    def _pool(self, address: Url) -> urllib3.PoolManager:
        origin = (address.scheme, address.host, address.port)
        if origin not in self._pools:
            self._pools[origin] = self._new_pool(address)
        return self._pools[origin]

    def _new_pool(self, address: Url) -> urllib3.PoolManager:
        if self._socket_path:
            return _unix_pool(self._socket_path)
        context = tls_context(self._ca_file) if address.scheme == "https" else None
        proxy = proxy_for(address)
        if proxy is None:
            return urllib3.PoolManager(ssl_context=context)
        login = urllib3.make_headers(proxy_basic_auth=unquote(proxy.auth)) if proxy.auth else None
        return urllib3.ProxyManager(proxy.url, proxy_headers=login, ssl_context=context)


def parse_address(url: str) -> Url:
    try:
        address = parse_url(url)
    except exceptions.LocationParseError:
        address = Url()
    if address.scheme not in ("http", "https") or not address.host:
        raise AiError(f"'{url}' is not a web address.", "Write it like https://example.com/v1")
    return address


def proxy_for(address: Url) -> Url | None:
    if sys.platform == "linux" and not any(name.lower().endswith("_proxy") for name in os.environ):
        return None
    from urllib.request import getproxies, proxy_bypass

    host = address.host or ""
    proxies = getproxies()
    proxy = proxies.get(address.scheme or "") or proxies.get("all")
    is_loopback = host in ("localhost", "[::1]") or host.startswith("127.")
    if not proxy or is_loopback or proxy_bypass(address.netloc or host):
        return None
    if proxy.startswith("socks"):
        raise AiError("SOCKS proxies are not supported.", "Set HTTPS_PROXY to an HTTP proxy.")
    return parse_address(proxy if "://" in proxy else f"http://{proxy}")


def tls_context(ca_file: str) -> ssl.SSLContext:
    if sys.platform == "linux":
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        folder = ssl.get_default_verify_paths().capath
        # A hashed folder is read on demand; loading the whole bundle takes 25 ms.
        is_hashed = folder and any(name.endswith(".0") for name in os.listdir(folder))
        if is_hashed and "SSL_CERT_FILE" not in os.environ:
            context.load_verify_locations(capath=folder)
        else:
            context.load_default_certs()
    else:
        import truststore

        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if ca_file:
        try:
            context.load_verify_locations(cafile=os.path.expanduser(ca_file))
        except OSError as error:
            raise AiError(
                f"The CA file {ca_file} cannot be used: {error.strerror or error}.",
                "Name a PEM file with: ai config set ca_file PATH",
            ) from error
    return context


def _unix_pool(path: str) -> urllib3.PoolManager:
    class UnixConnection(HTTPConnection):
        def _new_conn(self) -> socket.socket:
            sock = socket.socket(socket.AF_UNIX)
            try:
                sock.connect(path)
            except OSError as error:
                sock.close()
                raise exceptions.NewConnectionError(self, str(error)) from error
            return sock

    class UnixPool(urllib3.HTTPConnectionPool):
        ConnectionCls: Any = UnixConnection

    manager = urllib3.PoolManager()
    manager.pool_classes_by_scheme = {"http": UnixPool}
    return manager


@contextmanager
def _plain_failures(host: str) -> Iterator[None]:
    try:
        yield
    except exceptions.HTTPError as error:
        debug.log("http failure", repr(error))
        raise _in_plain_words(error, host) from error


def _in_plain_words(error: exceptions.HTTPError, host: str) -> AiError:
    check_address = "Check the address, the network, and that the server is running."
    if isinstance(error, exceptions.ProxyError):
        return AiError(
            f"The proxy did not connect to {host}: {_root_cause(error.original_error)}.",
            "Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.",
        )
    if isinstance(error, exceptions.SSLError):
        cause = error.args[0] if error.args else error
        if isinstance(cause, ssl.SSLCertVerificationError):
            return AiError(
                f"The certificate of {host} is not trusted: {cause.verify_message.rstrip('.')}.",
                "If you trust its issuer: ai config set ca_file PATH",
            )
        return AiError(f"TLS with {host} failed: {cause}.", "Does the server speak https?")
    if isinstance(error, exceptions.ConnectTimeoutError):
        return Unreachable(f"Cannot connect to {host}: {_root_cause(error)}.", check_address)
    if isinstance(error, exceptions.ReadTimeoutError):
        return _too_slow(host)
    return ConnectionLost(f"The connection to {host} broke off.", "Try again.")


def _too_slow(host: str) -> AiError:
    return AiError(
        f"{host} did not answer in time.",
        "Try again, or wait longer: ai config set network.timeout SECONDS",
    )


def _root_cause(error: BaseException) -> str:
    cause = error.__cause__ or error
    return getattr(cause, "strerror", None) or str(cause)
