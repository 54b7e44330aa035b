"""Carries out an undo, in an order that lets it be killed at any point and begun again."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

from ai_cli.core.changes import Way
from ai_cli.execution.preview.disk import USER, Disk, State, read_state
from ai_cli.execution.undo import saving
from ai_cli.execution.undo.steps import DRAFT, Steps, Task
from ai_cli.system.places import as_prefix, parent_of


def writes_in_place(task: Task) -> bool:
    """A rename is safer, but would cut the file off from its other names, or change its owner."""
    before, after, now = task.entry.before, task.entry.after, task.now
    if not (task.source and before and after and now and before.identity == after.identity):
        return False
    if not now.is_file:
        return False
    is_mounted = os.path.ismount(task.entry.path)
    is_ours = USER in (0, now.uid) and os.access(parent_of(task.entry.path), os.W_OK)
    return before.links > 1 or is_mounted or not is_ours


class Restoring:
    def __init__(self, steps: Steps, disk: Disk, in_place: set[str]) -> None:
        self.failures: dict[str, str] = {}
        self._steps = steps
        self._disk = disk
        self._in_place = in_place
        self._sources = {t.entry.moved_to: p for p, t in steps.tasks.items() if t.entry.moved_to}
        # A saved copy becomes the file itself. Across file systems, its first new name does.
        self._placed: dict[str, str] = {}
        self._made: set[str] = set()
        self._rewritten: set[tuple[int, int]] = set()

    def run(self) -> None:
        tasks = list(self._steps.tasks.values())
        for folder in sorted({parent_of(p) for p in (*self._steps.tasks, *self._sources)}):
            self._disk.open(folder)
            for leftover in (DRAFT, f"{DRAFT}.part"):
                with suppress(OSError):
                    os.unlink(as_prefix(folder) + leftover)
        restored = [task for task in tasks if task.way is Way.RESTORE]
        folders = [task for task in restored if _before(task).is_folder]
        displaced = [t for t in tasks if t.now and t.way is not Way.RESET]
        displaced = [task for task in displaced if task.entry.path not in self._sources]
        # What is in the way goes first. What is merely new goes last, once the old is safely back.
        self._each(self._make_way, (task for task in displaced if self._is_in_the_way(task)))
        self._each(self._make_folder_if_possible, folders)
        self._each(self._move_back, (task for task in tasks if task.way is Way.MOVE_BACK))
        self._each(self._remove_folder, (t for t in reversed(displaced) if self._is_blocking(t)))
        self._each(self._make_folder, folders)
        self._each(self._put, (task for task in restored if not _before(task).is_folder))
        if not self.failures:
            self._each(self._remove, (t for t in reversed(displaced) if t.way is Way.REMOVE))
        resets = [task for task in tasks if task.way is Way.RESET]
        self._each(self._reset, (task for task in resets if not _before(task).is_folder))
        for entry in self._steps.times:
            with suppress(OSError):
                _set_times(entry.path, entry.before or State(0))
        late = folders + [task for task in resets if _before(task).is_folder]
        self._each(self._reset, sorted(late, key=lambda task: task.entry.path, reverse=True))

    def _each(self, do: Callable[[Task], None], tasks: Iterable[Task]) -> None:
        for task in tasks:
            try:
                if task.entry.path not in self.failures:
                    do(task)
            except OSError as error:
                self.failures[task.entry.path] = error.strerror or str(error)

    def _check_unchanged(self, task: Task) -> None:
        assert task.now
        is_our_doing = task.now.identity in self._rewritten
        if not is_our_doing and read_state(task.entry.path).content != task.now.content:
            raise OSError(errno.EBUSY, "it has changed just now")

    def _is_under_a_new_kind(self, path: str) -> bool:
        """It lies in a folder that has to give way to a file."""
        while task := self._steps.tasks.get(path := parent_of(path)):
            if task.way is not Way.REMOVE:
                return not _before(task).is_folder
        return False

    def _is_in_the_way(self, task: Task) -> bool:
        assert task.now
        if task.now.is_folder:
            return False
        if task.way is Way.REMOVE:
            return self._is_under_a_new_kind(task.entry.path)
        return _before(task).is_folder

    def _is_blocking(self, task: Task) -> bool:
        is_folder = task.now is not None and task.now.is_folder
        return is_folder and (
            task.way is not Way.REMOVE or self._is_under_a_new_kind(task.entry.path)
        )

    def _make_way(self, task: Task) -> None:
        os.unlink(task.entry.path)

    def _remove_folder(self, task: Task) -> None:
        os.rmdir(task.entry.path)
        self._disk.opened.pop(task.entry.path, None)

    def _remove(self, task: Task) -> None:
        assert task.now
        with suppress(FileNotFoundError, NotADirectoryError):
            if self._is_under_a_new_kind(task.entry.path):
                return
            if task.now.is_folder:
                self._remove_folder(task)
            else:
                self._check_unchanged(task)
                os.unlink(task.entry.path)

    def _make_folder_if_possible(self, task: Task) -> None:
        with suppress(OSError):
            self._make_folder(task)

    def _make_folder(self, task: Task) -> None:
        if task.entry.path not in self._made:
            os.mkdir(task.entry.path, 0o700)
            self._made.add(task.entry.path)

    def _move_back(self, task: Task) -> None:
        path, source = task.entry.path, task.entry.moved_to
        if task.now:
            self._check_unchanged(task)
        else:
            _check_free(path)
        # Moving a folder rewrites its `..` entry.
        self._disk.open(source)
        try:
            os.replace(source, path)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            shutil.move(source, path)
        for folder in [each for each in self._disk.opened if each == source]:
            os.chmod(path, stat.S_IMODE(self._disk.opened.pop(folder)))
        if not _before(task).is_folder:
            _set_attributes(path, _before(task))

    def _put(self, task: Task) -> None:
        path, before = task.entry.path, _before(task)
        if self._sources.get(path) in self.failures:
            raise OSError(errno.EEXIST, "what was moved here could not be moved back")
        if path in self._in_place:
            self._write_in_place(task)
            return
        is_replacing = task.now and not task.now.is_folder and path not in self._sources
        if is_replacing:
            self._check_unchanged(task)
        elif task.source and self._link(task.source, path, before):
            return
        draft = as_prefix(parent_of(path)) + DRAFT
        try:
            self._make(task, draft)
            if not is_replacing:
                _check_free(path)
            os.replace(draft, path)
            self._placed[task.source] = path
        finally:
            with suppress(OSError):
                os.unlink(draft)

    def _link(self, source: str, path: str, state: State) -> bool:
        """Unlike a rename, a link can never replace anything."""
        try:
            _set_attributes(source, state)
            os.link(self._placed.get(source, source), path)
        except FileExistsError:
            raise
        except OSError:
            return False
        return True

    def _make(self, task: Task, draft: str) -> None:
        before = _before(task)
        if task.source:
            if self._link(task.source, draft, before):
                return
            with suppress(OSError):
                os.chmod(task.source, stat.S_IMODE(before.mode) | stat.S_IRUSR)
            saving.copy(task.source, draft)
        elif before.is_link:
            os.symlink(before.target, draft)
        elif sys.platform != "win32" and stat.S_ISFIFO(before.mode):
            os.mkfifo(draft)
        elif sys.platform != "win32":
            os.mknod(draft, before.mode, before.size)
        _set_attributes(draft, before)

    def _write_in_place(self, task: Task) -> None:
        path, before, now = task.entry.path, _before(task), task.now
        assert now
        if now.identity not in self._rewritten:
            self._check_unchanged(task)
            if shutil.disk_usage(path).free < before.size - now.size:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            if not os.access(path, os.W_OK):
                os.chmod(path, stat.S_IMODE(now.mode) | stat.S_IWUSR)
            shutil.copyfile(task.source, path)
            self._rewritten.add(now.identity)
            self._placed[task.source] = path
        # Only its owner can set the times of a file that others may write.
        with suppress(*[PermissionError] * (USER not in (0, now.uid))):
            _set_attributes(path, before)

    def _reset(self, task: Task) -> None:
        path, before = task.entry.path, _before(task)
        if before.is_folder and path not in self._made:
            # Its time is put back only if nothing else has changed it.
            before = before._replace(mtime=read_state(path).mtime)
        self._disk.opened.pop(path, None)
        _set_attributes(path, before)


def _before(task: Task) -> State:
    assert task.entry.before
    return task.entry.before


def _check_free(path: str) -> None:
    if os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))


def _set_attributes(path: str, state: State) -> None:
    now = read_state(path)
    if sys.platform != "win32" and (now.uid, now.gid) != (state.uid, state.gid):
        # A deleted file of another user comes back as our own: only root can give files away.
        with suppress(*[PermissionError] * (now.uid == USER)):
            os.lchown(path, state.uid, state.gid)
        now = read_state(path)
    if now.mode != state.mode and not state.is_link:
        os.chmod(path, stat.S_IMODE(state.mode))
    if now.mtime != state.mtime:
        _set_times(path, state)


def _set_times(path: str, state: State) -> None:
    if not state.is_link:
        os.utime(path, ns=(state.atime, state.mtime))
    elif os.utime in os.supports_follow_symlinks:
        os.utime(path, ns=(state.atime, state.mtime), follow_symlinks=False)
