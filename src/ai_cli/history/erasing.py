"""Deleting files so that their content is gone, and not just their names."""

import os
import stat
from collections.abc import Iterator

# The ending of a file whose erasing was cut short.
ERASING = ".erasing"
_BLOCK_BYTES = 1 << 20


def files_under(path: str) -> Iterator[str]:
    if os.path.isdir(path):
        for folder, _, names in os.walk(path):
            yield from (os.path.join(folder, name) for name in sorted(names))
    elif os.path.lexists(path):
        yield path


def erase(path: str) -> None:
    details = os.lstat(path)
    # Content that has another name is somebody's backup, or no file of ours.
    if not stat.S_ISREG(details.st_mode) or details.st_nlink > 1:
        os.unlink(path)
        return
    # Out of the way first, so that no other `ai` opens it half erased.
    doomed = path.removesuffix(ERASING) + ERASING
    os.replace(path, doomed)
    with open(doomed, "r+b") as file:
        for start in range(0, details.st_size, _BLOCK_BYTES):
            file.write(bytes(min(_BLOCK_BYTES, details.st_size - start)))
        file.flush()
        os.fsync(file.fileno())
    os.unlink(doomed)
