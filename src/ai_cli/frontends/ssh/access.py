"""The server's own key, and who may log in."""

import os
import re
from typing import NamedTuple

import asyncssh

from ai_cli.core.errors import AiError
from ai_cli.system.files import locked, write_atomically

# Those that we enforce, and those about features that are never offered.
_HONOURED = {
    *("from", "restrict", "pty", "no-pty", "no-touch-required", "no-user-rc"),
    *("no-port-forwarding", "no-agent-forwarding", "no-x11-forwarding"),
    *("port-forwarding", "agent-forwarding", "x11-forwarding", "user-rc"),
    *("permitopen", "permitlisten"),
}
_QUOTED = r'"(?:\\.|[^"\\])*"'
_ENTRY = rf'(?:((?:{_QUOTED}|[^\s"])+)\s+)??((?:ssh|ecdsa|sk)-\S+\s+[A-Za-z0-9+/=]+)(?:\s.*)?'


class AuthorizedKeys(NamedTuple):
    keys: asyncssh.SSHAuthorizedKeys
    # Why each of the other lines lets nobody in.
    refusals: list[str]


def host_key(path: str) -> asyncssh.SSHKey:
    with locked(path + ".lock"):
        if not os.path.exists(path):
            key = asyncssh.generate_private_key("ssh-ed25519")
            write_atomically(path, key.export_private_key())
    try:
        return asyncssh.read_private_key(path)
    except ValueError as error:
        raise AiError(
            f"The host key {path} cannot be read: {error}.",
            "Restore it, or delete it to get a new one, which clients will warn about.",
        ) from error


def authorized_keys(path: str) -> AuthorizedKeys:
    advice = f"Put a public key in it: cat ~/.ssh/id_ed25519.pub >> {path}"
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            details, lines = os.fstat(file.fileno()), [line.strip() for line in file]
    except OSError as error:
        raise AiError(f"No authorised keys in {path}: {error.strerror}.", advice) from error
    if details.st_mode & 0o022 or details.st_uid not in (0, os.getuid()):
        raise AiError(f"Others can add keys to {path}.", f"Own it, and run: chmod 600 {path}")
    found, refusals, usable = asyncssh.SSHAuthorizedKeys(), [], 0
    for number, line in enumerate(lines, 1):
        if line and not line.startswith("#"):
            try:
                found.load(_entry(line))
                usable += 1
            except ValueError as error:
                refusals.append(f"{path}, line {number} lets nobody in: {error}.")
    if not usable:
        raise AiError(" ".join([f"No authorised keys in {path}.", *refusals[:1]]), advice)
    return AuthorizedKeys(found, refusals)


def _entry(line: str) -> str:
    """The line as asyncssh reads it: options in lower case, and `restrict` spelled out."""
    if not (match := re.fullmatch(_ENTRY, line)):
        raise ValueError("it is not a public key")
    asyncssh.import_public_key(match[2])
    kept, has_pty = {}, True
    for option in re.findall(rf'(?:{_QUOTED}|[^,"])+', match[1] or ""):
        name, _, value = option.partition("=")
        name = name.lower()
        if name not in _HONOURED or name in kept:
            raise ValueError(f"ai serve cannot honour its option '{name}'")
        if name in ("restrict", "no-pty", "pty"):
            has_pty = name == "pty"
        elif name in ("from", "no-touch-required"):
            kept[name] = f"{name}={value}" if name == "from" else name
    options = [*kept.values(), *["no-pty"] * (not has_pty)]
    return f"{','.join(options)} {match[2]}".strip()
