"""Runs a command that was judged safe so that a mistake in the rules still changes nothing."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ai_cli.core.health import Finding
from ai_cli.core.verdict import Need, Verdict


class Confinement(NamedTuple):
    # For `preexec_fn`. If it raises, the command must not run.
    enter: Callable[[], None]
    environment: Mapping[str, str]


@contextmanager
def read_only(verdict: Verdict) -> Iterator[Confinement | None]:
    """Relaxes only what the verdict says that the command needs. None if nothing can be done."""
    needs = verdict.needs
    if sys.platform != "linux" or (Need.PRIVILEGES in needs and os.geteuid() != 0):
        yield None
        return
    from ai_cli.execution.confinement import kernel, landlock, seccomp

    # Under Landlock, lsof and its like silently see no other process.
    abi = 0 if needs & {Need.PROCESSES, Need.OWN_FILES} else landlock.version()
    filters = seccomp.is_available()
    if not abi and not filters:
        yield None
        return
    own_files = Need.OWN_FILES in needs
    allowed = seccomp.Allowed(
        attributes=own_files,
        names=bool(abi) or own_files,
        temporary_files=bool(abi) or own_files or Need.SCRATCH in needs or _has_script(verdict),
        signals=Need.SIGNALS in needs,
        local_sockets=Need.SOCKETS in needs or _users_come_from_a_service(),
        interfaces=Need.INTERFACES in needs,
    )
    with TemporaryDirectory(prefix="ai-") as scratch:

        def enter() -> None:
            kernel.give_up_new_privileges()
            if abi:
                # Without the filter, Landlock is all that there is to stop signals.
                landlock.restrict(abi, scratch, scope_signals=allowed.signals or not filters)
            if filters:
                seccomp.restrict(allowed)

        # zsh puts here-documents under TMPPREFIX, and `git status` would refresh the index.
        environment = {"TMPDIR": scratch, "TMPPREFIX": f"{scratch}/zsh", "GIT_OPTIONAL_LOCKS": "0"}
        if "TMPDIR" in verdict.command:  # `ls $TMPDIR` is about the user's folder, not ours.
            del environment["TMPDIR"]
        yield Confinement(enter, environment)


def _has_script(verdict: Verdict) -> bool:
    """Programs such as zgrep are scripts, and redirect to /dev/null."""
    for command in verdict.commands:
        with suppress(OSError), open(shutil.which(command.program or "") or "", "rb") as file:
            if file.read(2) == b"#!":
                return True
    return False


def _users_come_from_a_service() -> bool:
    """Then even `ls -l` needs a socket to name a file's owner."""
    with suppress(OSError), open("/etc/nsswitch.conf", errors="replace") as file:
        if re.search(r"(?m)^(passwd|group):[^#\n]*\b(sss|ldap|winbind|nis)\b", file.read()):
            return True
    return any(map(os.path.exists, ("/run/nscd/socket", "/run/systemd/userdb/io.systemd.Home")))


def protections() -> list[Finding]:
    """What confines a safe command that runs without a question on this machine."""
    subject = "Confinement"
    advice = "Keep always_confirm = true to be asked before every command."
    if sys.platform != "linux":
        return [Finding("warning", subject, "none on this system: only the rules decide", advice)]
    from ai_cli.execution.confinement import landlock, seccomp

    abi = landlock.version()
    return [
        Finding("ok", "Landlock", f"version {abi}: safe commands can't write files")
        if abi
        else Finding("warning", "Landlock", "not in this kernel, so some writes stay open", advice),
        Finding("ok", "seccomp", "safe commands can't change modes, send signals or connect")
        if seccomp.is_available()
        else Finding(
            "warning", "seccomp", "not usable here, so modes and sockets stay open", advice
        ),
    ]
