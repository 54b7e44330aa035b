"""What an undo would do now, and what it has to leave. It only reads."""

from contextlib import suppress
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from ai_cli.core.changes import Step, Way
from ai_cli.execution.preview.disk import Disk, State, alike, read_state, same_bytes
from ai_cli.execution.undo.closing import digest_of
from ai_cli.execution.undo.git import git_folder
from ai_cli.execution.undo.record import Changes, Entry, Record
from ai_cli.execution.undo.saving import saved_file
from ai_cli.system.places import as_prefix, parent_of

DRAFT = ".ai-undo.tmp"


class Why(StrEnum):
    CHANGED = "changed since"
    TAKEN = "something else is there now"
    NO_FOLDER = "its folder is gone"
    CLOSED = "its folder cannot be read"
    HOLDS_MORE = "it holds other files"
    MOVED_AND_CHANGED = "it was moved, and has changed or gone since"
    HALF_OF_GIT = "the repository has changed since, and half of it would be of no use"
    NOT_SAVED = "no backup of it is kept"
    ONLY_COPY = "it may be the only copy of what cannot be restored"
    DOUBTFUL = "something else may have changed it while the command ran"


# No later try can do better with these.
FINAL = (Why.NOT_SAVED, Why.ONLY_COPY, Why.DOUBTFUL)


class Task(NamedTuple):
    way: Way
    entry: Entry
    now: State | None
    # The saved file to restore from.
    source: str = ""


class Steps:
    def __init__(self, record: Record, changes: Changes, disk: Disk, is_resumed: bool) -> None:
        self.tasks: dict[str, Task] = {}
        self.left: dict[str, Why] = {}
        # Folders that get their time back, with no word about it.
        self.times: list[Entry] = []
        self._record = record
        self._disk = disk
        self._is_resumed = is_resumed
        self._entries = {entry.path: entry for entry in sorted(changes.entries)}
        self._sources = {e.moved_to: e.path for e in changes.entries if e.moved_to}
        for entry in self._entries.values():
            if outcome := self._judge(entry):
                if isinstance(outcome, Why):
                    self.left[entry.path] = outcome
                else:
                    self.tasks[entry.path] = outcome
        self.left.update({p: Why.NOT_SAVED for p in changes.lost if p not in self._entries})
        if Why.NOT_SAVED in self.left.values():
            self._keep_what_may_hold_lost_data()
        while self._leave_what_depends_on_the_rest():
            pass
        # Putting a file back by a rename must not change the time of a folder that had kept it.
        for folder in set(map(parent_of, self.tasks)) - self._entries.keys():
            if state := disk.state(folder):
                self.times.append(Entry(folder, state, state))

    def listed(self) -> list[Step]:
        steps = []
        for path, (way, entry, now, source) in self.tasks.items():
            state = (now if way is Way.REMOVE else entry.before) or State(0)
            remark = entry.moved_to if way is Way.MOVE_BACK else ""
            if source and source == self._record.link_of(state) and _has_changed(source, state):
                remark = "it was written to after it was saved"
            steps.append(Step(way, path, state.is_folder, state.bytes, remark))
        for path, why in self.left.items():
            entry = self._entries.get(path) or Entry(path, None, None)
            is_kept = entry.before and entry.needs_bytes and why is not Why.HALF_OF_GIT
            kept = saved_file(self._record, entry.before) if entry.before and is_kept else None
            steps.append(Step(Way.LEAVE, path, self._disk.is_folder(path), 0, why, kept or ""))
        return steps

    def _judge(self, entry: Entry) -> Task | Why | None:
        path, before, after = entry[:3]
        now = self._disk.state(path)
        if now is None and self._disk.is_hidden(path):
            return Why.CLOSED
        if before and now and before.is_folder and now.is_folder:
            return self._judge_folder(entry, before, now)
        if before is None and (now is None or path in self._sources):
            return None
        if before and now and alike(before, now) and self._has_old_bytes(entry, before):
            return None
        if now and not self._is_as_left(entry, now):
            if entry.moved_to and self._is_resumed and before and before.content == now.content:
                return Task(Way.RESET, entry, now)
            return Why.CHANGED if after else Why.TAKEN
        if now and entry.is_doubtful:
            return Why.DOUBTFUL
        if before is None:
            return Task(Way.REMOVE, entry, now)
        if entry.moved_to:
            return (
                Task(Way.MOVE_BACK, entry, now) if self._is_there(entry) else Why.MOVED_AND_CHANGED
            )
        if entry.needs_bytes:
            source = saved_file(self._record, before)
            return Task(Way.RESTORE, entry, now, source) if source else Why.NOT_SAVED
        if after and after.shape == before.shape:
            # Only its attributes changed. If it is gone, the user has deleted it.
            return Task(Way.RESET, entry, now) if now else None
        return Task(Way.RESTORE, entry, now)

    def _judge_folder(self, entry: Entry, before: State, now: State) -> Task | Why | None:
        after = entry.after
        if entry.moved_to:
            return None if self._disk.state(entry.moved_to) is None else Why.TAKEN
        if self._is_resumed or (after and after.mtime == now.mtime and not entry.is_doubtful):
            self.times.append(entry)
        if now.access == before.access:
            return None
        if after is None or not after.is_folder:
            # Either an undo that was killed has made it, or the user has.
            return Task(Way.RESET, entry, now) if self._is_resumed else None
        if after.access == before.access and not self._is_resumed:
            return None
        if now.access != after.access and not self._is_resumed:
            return Why.CHANGED
        return Why.DOUBTFUL if entry.is_doubtful else Task(Way.RESET, entry, now)

    def _has_old_bytes(self, entry: Entry, before: State) -> bool:
        if not (entry.after and entry.after.content == before.content):
            return True
        if entry.moved_to:
            return self._disk.state(entry.moved_to) is None
        source = saved_file(self._record, before) if entry.needs_bytes else None
        with suppress(OSError):
            return source is None or same_bytes(source, entry.path, before.size)
        return False

    def _is_as_left(self, entry: Entry, now: State) -> bool:
        """Whether it holds no work but the command's."""
        before, after = entry.before, entry.after
        if after is None or after.shape != now.shape:
            return False
        if now.is_folder:
            return True
        if (
            self._is_resumed
            and before
            and now.inode == after.inode
            and self._is_half_done(entry, now)
        ):
            return True
        if not alike(after, now):
            return False
        # A backup or an undo since then has changed the ctime, and so may a well-hidden edit.
        if entry.digest and (now.ctime, now.inode) != (after.ctime, after.inode):
            with suppress(OSError):
                return digest_of(entry.path) == entry.digest
        return True

    def _is_half_done(self, entry: Entry, now: State) -> bool:
        before, after = entry.before, entry.after
        assert before
        assert after
        if now.content == after.content or (
            not entry.needs_bytes and now.content == before.content
        ):
            return True
        source = saved_file(self._record, before) if entry.needs_bytes else None
        with suppress(OSError):
            return source is not None and same_bytes(source, entry.path, now.size)
        return False

    def _is_there(self, entry: Entry) -> bool:
        target, now = self._entries[entry.moved_to], self._disk.state(entry.moved_to)
        if not (now and target.after):
            return False
        if now.is_folder:
            return now.inode == target.after.inode or now.content == target.after.content
        return alike(target.after, now)

    def _leave(self, path: str, why: Why) -> None:
        del self.tasks[path]
        self.left[path] = why

    def _keep_what_may_hold_lost_data(self) -> None:
        """After `gzip big` with no backup of `big`, removing `big.gz` would be the real loss."""
        for path, task in list(self.tasks.items()):
            displaces = task.way in (Way.REMOVE, Way.RESTORE) and path not in self._sources
            if displaces and task.now and task.now.bytes and self._is_new_there(task.entry):
                self._leave(path, Why.ONLY_COPY)

    def _is_new_there(self, entry: Entry) -> bool:
        """An edited file holds its own data, unless something else was lost altogether."""
        return entry.before is None or self._has_lost_a_whole_file

    @cached_property
    def _has_lost_a_whole_file(self) -> bool:
        lost = (path for path, why in self.left.items() if why is Why.NOT_SAVED)
        return any(self._disk.state(path) is None for path in lost)

    def _leave_what_depends_on_the_rest(self) -> bool:
        """True if that has left anything more."""
        count = len(self.left)
        broken = {git_folder(path) for path in self.left} - {""}
        for path, task in list(self.tasks.items()):
            source = self._sources.get(path)
            if broken and not broken.isdisjoint(
                (git_folder(path), git_folder(task.entry.moved_to))
            ):
                self._leave(path, Why.HALF_OF_GIT)
            elif source and source in self.left and task.now:
                self._leave(path, Why.ONLY_COPY)
            elif task.way is not Way.REMOVE and not self._will_be_folder(parent_of(path)):
                self._leave(path, Why.NO_FOLDER)
        for path, task in reversed(list(self.tasks.items())):
            is_displaced = task.way is not Way.RESET and path not in self._sources
            if is_displaced and task.now and task.now.is_folder and not self._will_be_empty(path):
                self._leave(path, Why.HOLDS_MORE)
        return len(self.left) > count

    def _will_be_folder(self, path: str) -> bool:
        task = self.tasks.get(path)
        state = task.entry.before if task else self._disk.state(path)
        return state is not None and state.is_folder

    def _will_be_empty(self, folder: str) -> bool:
        prefix = as_prefix(folder)
        for name in self._disk.names(folder):
            task = self.tasks.get(prefix + name)
            is_removed = task is not None and task.way is Way.REMOVE
            if not (is_removed or self._sources.get(prefix + name) in self.tasks or name == DRAFT):
                return False
        return folder not in self._disk.closed


def _has_changed(source: str, state: State) -> bool:
    with suppress(OSError):
        return read_state(source).content != state.content
    return False
