"""One command's backup, from its approval to the note after its run."""

import os
import time
from contextlib import ExitStack, suppress

from ai_cli.core.changes import Fate
from ai_cli.execution.preview.plan import Plan
from ai_cli.execution.preview.wording import some_names
from ai_cli.execution.undo import closing
from ai_cli.execution.undo.allotment import Allotment
from ai_cli.execution.undo.record import About, Record, Unreadable, Watch
from ai_cli.execution.undo.saving import save
from ai_cli.execution.undo.store import Store
from ai_cli.system.places import all_ancestors
from ai_cli.system.text import counted, size_in_words

# A run this short leaves nobody the time to change the same files by hand.
BRIEF_SECONDS = 3.0
_NOTABLE_BYTES = 100_000


def watch_of(plan: Plan, expected: dict[str, int] | None = None) -> Watch:
    """For a plan that leaves nothing open. `expected` is all of it unless told."""
    paths = [*all_ancestors(plan.keeps), *plan.keeps]
    return Watch(
        before=dict(zip(paths, map(plan.disk.state, paths), strict=True)),
        expected=dict(plan.keeps) if expected is None else expected,
        emptied=list(filter(None, plan.emptied)),
        moves=plan.moves,
        shredded=[path for path, fate in plan.fates.items() if fate is Fate.SHREDDED],
        closed=list(plan.disk.closed),
    )


class Backup:
    def __init__(self, store: Store, about: About, watch: Watch, allotment: Allotment) -> None:
        """Raises OSError, and leaves nothing behind, if not even the record can be written."""
        self.shortfall = ""
        self.closed: closing.Closed | None = None
        self._store = store
        self._watch = watch
        self._claims = ExitStack()
        self._record: Record | None = None
        try:
            self._record = store.begin(self._claims, allotment.is_sheltered)
            self.failures = save(self._record, allotment.items)
            self._record.write(watch)
            # Without this file the record counts as a leftover.
            self._record.write(about)
        except BaseException:
            self.discard()
            raise
        self._unsaved = allotment.unsaved
        self._saved_at = time.monotonic()

    @property
    def folder(self) -> str:
        assert self._record
        return self._record.folder

    def discard(self) -> None:
        with self._claims:
            if self._record:
                self._store.remove(self._record)

    def finish(self) -> str:
        assert self._record
        is_brief = time.monotonic() - self._saved_at < BRIEF_SECONDS
        with self._claims:
            if not os.path.isdir(self._record.kept):
                return "The command deleted its own backup, so ai undo cannot take it back."
            try:
                self.closed = closing.close(self._store, self._record, self._watch, is_brief)
            except (OSError, Unreadable) as error:
                return (
                    f"What the command did could not be recorded: {_cause(error)}. "
                    "The backup is kept, and ai undo will restore what is missing."
                )
        with suppress(OSError):
            self._store.prune()
        return " ".join(self._remarks(self.closed)) if self.closed else ""

    def _remarks(self, closed: closing.Closed) -> list[str]:
        about, changes = closed.about, closed.changes
        remarks = []
        if self._watch.is_open and about.summary:
            is_whole = all(old == new for old, new in changes.heads) and not any(
                changes.mends.values()
            )
            promise = "take this back" if is_whole else "restore the working files"
            remarks.append(f"ai undo can {promise} ({about.summary}).")
        if lost := [path for path in changes.lost if path not in self._unsaved]:
            names = some_names(lost, about.folder)
            remarks.append(f"It cannot restore {counted(len(lost), 'file')}: {names}.")
        deleted = (
            e.before.bytes for e in changes.entries if e.before and not e.after and e.needs_bytes
        )
        if (size := min(about.size, sum(deleted))) >= _NOTABLE_BYTES:
            remarks.append(
                f"The deleted data still takes {size_in_words(size)}, kept for undo for "
                f"{counted(self._store.days, 'day')}; ai undo --clear frees it."
            )
        return remarks


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
