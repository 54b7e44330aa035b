"""Landlock: no file may be written, made or removed, but for a few named places."""

import os
import struct
from contextlib import suppress

from ai_cli.execution.confinement.kernel import syscall

# The same on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

_WRITE_FILE = 1 << 1
_REMOVE_AND_MAKE = 0x1FF0
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_SCOPE_SIGNALS = 1 << 1
# The first version that can keep signals inside the confined processes.
SCOPES_SIGNALS = 6

_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/tty")


def version() -> int:
    """0 where the kernel has no Landlock."""
    try:
        return syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(abi: int, scratch: str, scope_signals: bool) -> None:
    """Confines this process and its children for good."""
    of_files = _WRITE_FILE | (_TRUNCATE if abi >= 3 else 0)
    changes = of_files | _REMOVE_AND_MAKE | (_REFER if abi >= 2 else 0)
    scoped = _SCOPE_SIGNALS if scope_signals and abi >= SCOPES_SIGNALS else 0
    attributes = struct.pack("QQQ", changes, 0, scoped)
    ruleset = syscall(_CREATE_RULESET, attributes, len(attributes), 0)

    def allow(descriptor: int, access: int) -> None:
        syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", access, descriptor), 0)

    for path, access in ((scratch, changes), *((device, of_files) for device in _DEVICES)):
        with suppress(FileNotFoundError):
            descriptor = os.open(path, os.O_PATH)
            allow(descriptor, access)
            os.close(descriptor)
    # `/dev/stdout` opens the caller's file or terminal anew. A pipe needs no rule and takes none.
    for descriptor in (1, 2):
        with suppress(OSError):
            allow(descriptor, of_files)
    syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
