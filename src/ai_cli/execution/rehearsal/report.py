"""The preview: a rehearsal's result or, where there can be none, the full static listing."""

import os
import stat
import time
from difflib import unified_diff
from itertools import islice

from ai_cli.core.changes import Change, Fate, Preview
from ai_cli.core.verdict import Facts, Verdict
from ai_cli.execution.preview.disk import Disk, State
from ai_cli.execution.preview.plan import Plan
from ai_cli.execution.preview.resolve import resolve
from ai_cli.execution.rehearsal.stage import Limits, Rehearsal, Stage
from ai_cli.execution.rehearsal.traces import Traces
from ai_cli.execution.undo import reach

_LISTING_SECONDS = 20.0
_LIMITS = Limits(10.0, 30.0)
_DIFF_SECONDS = 2.0
_MAX_DIFFED_BYTES = 200_000
_DIFF_LINES = 200


def preview(stage: Stage, verdict: Verdict, facts: Facts, store: str) -> Preview:
    folder = os.path.realpath(facts.folder)
    if reach.concerns_no_files(verdict):
        remark = (
            "Not rehearsed: a rehearsal shows changes to files, and cannot show what this does."
        )
        return Preview(folder, complete=False, remarks=(remark,))
    plan = resolve(verdict, facts, Disk(), store, _LISTING_SECONDS)
    if not (objection := stage.objection(verdict)):
        try:
            with stage.rehearse(verdict, facts, plan, _LIMITS) as rehearsal:
                return _rehearsed(rehearsal, plan, verdict, folder)
        except OSError as error:
            objection = error.strerror or str(error)
    remarks = [f"Not rehearsed, because {objection}. This is read from the command alone."]
    if plan.doubt or plan.disk.closed:
        remarks.append("Incomplete: it may change files that only a run would tell.")
    if plan.is_cut_short:
        remarks.append("Incomplete: there was no time to list every file.")
    changes = tuple(sorted(plan.changes(), key=lambda change: change.path))
    return Preview(folder, changes, complete=len(remarks) == 1, remarks=tuple(remarks))


def _rehearsed(rehearsal: Rehearsal, plan: Plan, verdict: Verdict, folder: str) -> Preview:
    changes = _changes(rehearsal.traces, plan)
    remarks = []
    if rehearsal.flaw:
        remarks.append(
            f"Incomplete: {rehearsal.flaw}, so a real run may do more. "
            "A rehearsal has no network, sockets, input or extra rights."
        )
        seen = {path for change in changes for path in (change.path, change.destination)}
        unreached = (change for change in plan.changes() if change.path not in seen)
        changes += [change._replace(detail="not reached in the rehearsal") for change in unreached]
    if reach.goes_beyond_files(verdict):
        remarks.append("It also acts on more than files, which a rehearsal cannot show.")
    changes.sort(key=lambda change: change.path)
    return Preview(
        folder,
        tuple(changes),
        True,
        not rehearsal.flaw,
        tuple(remarks),
        rehearsal.output,
        rehearsal.status,
    )


def _changes(traces: Traces, plan: Plan) -> list[Change]:
    moves = _moves(traces, plan)
    arrivals = set(moves.values())
    deadline = time.monotonic() + _DIFF_SECONDS
    changes = []
    for path, fate in traces.fates.items():
        old = plan.disk.state(path)
        result, new = traces.results.get(path, ("", None))
        if path in arrivals or (state := new or old) is None:
            continue
        change = Change(fate, path, state.is_folder, state.bytes)
        if path in moves:
            change = change._replace(fate=Fate.MOVED, destination=moves[path])
        if old and new and old.access != new.access and old.shape == new.shape:
            change = change._replace(detail=_new_access(old, new))
        is_written = fate in (Fate.EDITED, Fate.CREATED) and state.is_file
        if is_written and time.monotonic() < deadline:
            change = change._replace(diff=_diff(path if old else None, result))
        changes.append(change)
    return changes


def _moves(traces: Traces, plan: Plan) -> dict[str, str]:
    """An overlay shows a move as a deletion, and a new file of the same size and time."""
    new: dict[object, list[str]] = {}
    for path, (_, state) in traces.results.items():
        if traces.fates[path] is Fate.CREATED and not state.is_folder:
            new.setdefault(state.content, []).append(path)
    gone: dict[object, list[str]] = {}
    for path, fate in traces.fates.items() if new else ():
        if fate is Fate.DELETED and (old := plan.disk.state(path)) and old.content in new:
            gone.setdefault(old.content, []).append(path)
    pairs = (zip(sorted(gone[key]), sorted(new[key]), strict=False) for key in gone)
    return {source: target for group in pairs for source, target in group}


def _new_access(old: State, new: State) -> str:
    if old.mode != new.mode:
        return f"{stat.S_IMODE(old.mode):03o} -> {stat.S_IMODE(new.mode):03o}"
    return f"{old.uid}:{old.gid} -> {new.uid}:{new.gid}"


def _diff(old_path: str | None, new_path: str) -> tuple[str, ...]:
    old, new = _lines(old_path) if old_path else [], _lines(new_path)
    if old is None or new is None:
        return ()
    lines = islice(unified_diff(old, new, n=2), 2, _DIFF_LINES + 3)
    shown = [line.removesuffix("\n") for line in lines]
    return (*shown[:_DIFF_LINES], *["..."] * (len(shown) > _DIFF_LINES))


def _lines(path: str) -> list[str] | None:
    """None for what is not a small text file."""
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_DIFFED_BYTES + 1)
    except OSError:
        return None
    if len(data) > _MAX_DIFFED_BYTES or b"\0" in data:
        return None
    return [line.decode(errors="replace") for line in data.splitlines(keepends=True)]
