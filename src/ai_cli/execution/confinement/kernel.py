"""The few Linux system calls that Python has no function for."""

import ctypes
import os

_NO_NEW_PRIVILEGES = 38

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long


def syscall(number: int, *arguments: int | bytes | None) -> int:
    return _checked(_libc.syscall(ctypes.c_long(number), *_widened(arguments)))


def prctl(option: int, *arguments: int | bytes) -> int:
    return _checked(_libc.prctl(option, *_widened((*arguments, 0, 0, 0, 0)[:4])))


def give_up_new_privileges() -> None:
    """Landlock and seccomp demand it of an unprivileged process."""
    prctl(_NO_NEW_PRIVILEGES, 1)


def _widened(arguments: tuple[int | bytes | None, ...]) -> list[ctypes.c_long | bytes | None]:
    return [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
