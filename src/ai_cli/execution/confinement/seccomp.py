"""A seccomp filter for what Landlock leaves open: attributes, signals, sockets and the machine."""

import ctypes
import errno
import os
import struct
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ai_cli.execution.confinement import syscalls
from ai_cli.execution.confinement.kernel import prctl

_GET_SECCOMP, _SET_SECCOMP, _FILTER_MODE = 21, 22, 2
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16
_X32_CALLS = 0x40000000
_UNIX, _INET, _INET6, _NETLINK = 1, 2, 10, 16
_STREAM, _PACKETS, _TYPE_MASK = 1, 5, 0xF
_TYPING = (0x5412, 0x541C)
# Typing into the terminal, and the two ways to set a file's flags.
_IOCTLS = (*_TYPING, 0x40086602, 0x401C5820)

Instruction = tuple[int, int, int, int]
_ALLOW: Instruction = (_RETURN, 0, 0, 0x7FFF0000)
_REFUSE: Instruction = (_RETURN, 0, 0, 0x00050000 | errno.EPERM)
# Programs fall back to the older call when told that the newer one doesn't exist.
_ABSENT: Instruction = (_RETURN, 0, 0, 0x00050000 | errno.ENOSYS)


class Allowed(NamedTuple):
    attributes: bool
    names: bool
    temporary_files: bool
    signals: bool
    local_sockets: bool
    interfaces: bool


def is_available() -> bool:
    try:
        prctl(_GET_SECCOMP)
    except OSError:
        return False
    return os.uname().machine in syscalls.ARCHITECTURES and struct.calcsize("P") == 8


def restrict(allowed: Allowed) -> None:
    """Confines this process and its children for good."""
    instructions = program(allowed, os.uname().machine, os.getpid())
    code = ctypes.create_string_buffer(_packed(instructions))
    prctl(_SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(instructions), ctypes.addressof(code)))


def program(allowed: Allowed, machine: str, own_pid: int) -> list[Instruction]:
    code, on = _begin(machine)
    on(syscalls.MACHINE.values(), _REFUSE)
    on(syscalls.UNFILTERABLE.values(), _ABSENT)
    on([syscalls.IOCTL], _argument(1), *_when(_IOCTLS, _REFUSE), _ALLOW)
    on([syscalls.SOCKET], *_sockets(allowed))
    if not allowed.attributes:
        on(syscalls.ATTRIBUTES.values(), _REFUSE)
    if not allowed.names:
        on(syscalls.NAMES.values(), _REFUSE)
    if not allowed.temporary_files:
        on(syscalls.TEMPORARY.values(), _REFUSE)
        # Plain O_RDWR must pass: many programs open /dev/null or the terminal so.
        writes = (_IF_ANY_BIT, 0, 1, os.O_CREAT | os.O_TRUNC | os.O_APPEND)
        on([syscalls.OPEN], _argument(1), writes, _REFUSE, _ALLOW)
        on([syscalls.OPENAT], _argument(2), writes, _REFUSE, _ALLOW)
    if not allowed.signals:
        on(syscalls.OTHER_SIGNALS.values(), _REFUSE)
        # Signal 0 only asks whether a process exists. A shell ends by Ctrl+C by signalling itself.
        probes, itself = _when([0], _ALLOW), _when([own_pid], _ALLOW)
        on([syscalls.KILL], _argument(1), *probes, _argument(0), *itself, _REFUSE)
    return [*code, _ALLOW]


def sealed(machine: str) -> bytes:
    """For a process in namespaces of its own: closes the ways out that those leave open."""
    code, on = _begin(machine)
    on([syscalls.UNFILTERABLE["io_uring_setup"]], _ABSENT)
    on(syscalls.KEYRING.values(), _REFUSE)
    on([syscalls.IOCTL], _argument(1), *_when(_TYPING, _REFUSE), _ALLOW)
    on([syscalls.SOCKET], _argument(0), *_when([_INET, _INET6, _NETLINK], _ALLOW), _REFUSE)
    # One end of a datagram pair can still send to any named socket.
    connected = _when([_STREAM, _PACKETS], _ALLOW)
    on([syscalls.SOCKETPAIR], _argument(1), (_AND, 0, 0, _TYPE_MASK), *connected, _REFUSE)
    return _packed([*code, _ALLOW])


def _packed(instructions: list[Instruction]) -> bytes:
    return b"".join(struct.pack("HBBI", *each) for each in instructions)


def _begin(machine: str) -> tuple[list[Instruction], Callable[..., None]]:
    """A program's opening, and a function that adds what is to happen on some system calls."""
    column, architecture = syscalls.ARCHITECTURES[machine]
    code = [
        _load(_ARCHITECTURE),
        (_IF_EQUAL, 1, 0, architecture),
        _REFUSE,
        _load(_NUMBER),
        (_IF_AT_LEAST, 0, 1, _X32_CALLS),
        _REFUSE,
    ]

    def on(calls: Iterable[syscalls.Numbers], *body: Instruction) -> None:
        for numbers in calls:
            if (number := numbers[column]) is not None:
                code.extend([(_IF_EQUAL, 0, len(body), number), *body])

    return code, on


def _sockets(allowed: Allowed) -> list[Instruction]:
    code = [_argument(0), *_when([_UNIX] * allowed.local_sockets, _ALLOW)]
    if not allowed.interfaces:
        return [*code, _REFUSE]
    # ifconfig asks through a datagram socket, and netstat looks names up through one.
    return [
        *code,
        *_when([_NETLINK], _ALLOW),
        (_IF_EQUAL, 2, 0, _INET),
        (_IF_EQUAL, 1, 0, _INET6),
        _REFUSE,
        _argument(1),
        (_AND, 0, 0, _TYPE_MASK),
        *_when([_STREAM], _REFUSE),
        _ALLOW,
    ]


def _load(offset: int) -> Instruction:
    return (_LOAD, 0, 0, offset)


def _argument(position: int) -> Instruction:
    """Its low half, which is all that the kernel reads of these arguments."""
    return _load(_ARGUMENTS + 8 * position)


def _when(choices: Iterable[int], result: Instruction) -> list[Instruction]:
    return [each for choice in choices for each in ((_IF_EQUAL, 0, 1, choice), result)]
