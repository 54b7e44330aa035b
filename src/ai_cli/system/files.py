"""Private folders, and writes that are never seen half done."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


def private_folder(path: str) -> str:
    """Makes `path` and its missing parents, open to their owner alone."""
    if not os.path.isdir(path):
        parent = os.path.dirname(os.path.abspath(path))
        if parent != path:
            private_folder(parent)
        with suppress(FileExistsError):
            os.mkdir(path, 0o700)
    return path


def open_private(path: str, flags: int) -> int:
    """An `opener` for `open` whose new files only their owner can read."""
    return os.open(path, flags, 0o600)


def write_atomically(path: str, data: bytes, *, durable: bool = True) -> None:
    # Following the link keeps a file that a dotfile manager owns in its place.
    path = os.path.realpath(path)
    private_folder(os.path.dirname(path))
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(draft, "xb", opener=open_private) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        error.filename = path
        raise
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


@contextmanager
def locked(path: str, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Waits for other `ai` processes that hold the lock file at `path`."""
    from filelock import FileLock, Timeout

    private_folder(os.path.dirname(path))
    lock = FileLock(path, mode=0o600)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        on_wait()
        held = lock.acquire()
    with held:
        yield
