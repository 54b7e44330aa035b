"""Reads what a rehearsal left in an overlay's upper folder."""

import os
import stat
import sys
from contextlib import suppress

from ai_cli.core.changes import Fate
from ai_cli.execution.preview.disk import Disk, State, same_bytes
from ai_cli.system.places import as_prefix

OPAQUE = "user.overlay.opaque"


class Traces:
    def __init__(self, real: Disk, scratch: str) -> None:
        self.fates: dict[str, Fate] = {}
        # Files that it opened for writing and left as they were.
        self.opened: list[str] = []
        # For each path that it wrote: where the result lies, and its state.
        self.results: dict[str, tuple[str, State]] = {}
        self._real = real
        self._scratch = scratch

    def read(self, upper_disk: Disk, upper: str, lower: str) -> None:
        old, new = self._real.state(lower), upper_disk.state(upper)
        if old and new and old.mode != new.mode:
            self.fates[lower], self.results[lower] = Fate.MODE, (upper, new)
        pending = [(upper, lower, False)]
        while pending:
            source, folder, is_fresh = pending.pop()
            prefix, names = as_prefix(folder), set(upper_disk.names(source))
            # A folder that was deleted and made again hides all that the real one holds.
            for path, _ in self._real.children(folder) if is_fresh else ():
                if path[len(prefix) :] not in names:
                    self._delete(path)
            for result, state in upper_disk.children(source):
                path = prefix + os.path.basename(result)
                if path == self._scratch:
                    continue
                if stat.S_ISCHR(state.mode) and state.size == 0:
                    self._delete(path)
                    continue
                upper_disk.open(result)
                is_replaced = state.is_folder and (is_fresh or _is_opaque(result))
                self._compare(path, result, state, is_replaced)
                if state.is_folder:
                    pending.append((result, path, is_replaced))

    def _delete(self, top: str) -> None:
        if self._real.state(top):
            self.fates[top] = Fate.DELETED
            self.fates.update((path, Fate.DELETED) for path, _ in self._real.walk(top))

    def _compare(self, path: str, result: str, new: State, is_replaced: bool) -> None:
        old = self._real.state(path)
        if old is None:
            fate = Fate.CREATED
        elif old.shape != new.shape or is_replaced:
            if not new.is_folder:
                self._delete(path)
            fate = Fate.OVERWRITTEN
        elif old.is_file and not _holds_the_same(path, result, old, new):
            fate = Fate.EDITED
        elif old.access != new.access:
            fate = Fate.MODE if old.mode != new.mode else Fate.OWNER
            self.opened += [path] * (old.is_file and old.mtime != new.mtime)
        elif old.mtime != new.mtime and not old.is_folder:
            fate = Fate.TIMES
        else:
            self.opened += [path] * old.is_file
            return
        self.fates[path], self.results[path] = fate, (result, new)


def _holds_the_same(path: str, result: str, old: State, new: State) -> bool:
    with suppress(OSError):
        return old.size == new.size and same_bytes(path, result, old.size)
    return old.content == new.content


def _is_opaque(folder: str) -> bool:
    assert sys.platform == "linux"
    try:
        return os.getxattr(folder, OPAQUE) == b"y"
    except OSError:
        return False
