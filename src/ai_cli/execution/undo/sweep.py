"""For changes that nobody foresaw: saves a small folder whole, and lists the others."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from ai_cli.core.verdict import Verdict
from ai_cli.execution.preview.disk import Disk
from ai_cli.execution.preview.plan import Doubt, Keep, Plan
from ai_cli.execution.undo.git import git_folder
from ai_cli.system.places import is_within, outermost, parent_of

_MAX_COPIED_BYTES = 64_000_000
_MAX_COPIES = {Doubt.PROGRAM: 500, Doubt.SCRIPT: 2_000, Doubt.FILES: 5_000}
_MAX_LINKS = 50_000
_MAX_LISTED = 20_000
_MAX_MENTIONED = 4
_NO_FILES = ("/dev", "/proc", "/sys")


class Sweep(NamedTuple):
    keeps: dict[str, Keep]
    listings: dict[str, list[str]]
    # Every folder was small enough to be saved.
    is_whole: bool


def sweep(
    plan: Plan,
    folders: set[str],
    listed: Iterable[str],
    skipped: str,
    skips_git: bool,
    *,
    room: int,
    may_link: bool,
) -> Sweep:
    """A link changes a file's ctime, which git takes for an edit, so it is the last resort."""
    disk = plan.disk
    budget = min(_MAX_COPIED_BYTES, room) if plan.only_unlinks else _MAX_COPIED_BYTES
    keeps: dict[str, Keep] = {}
    listable, is_whole = {*folders, *listed}, True
    pending = set(folders)
    while tops := outermost(pending):
        pending.difference_update(tops)
        for top in tops:
            keep = Keep.COPY
            paths = _contents(disk, top, _MAX_COPIES[plan.doubt], budget, skipped, skips_git)
            if paths is None and plan.only_unlinks and may_link:
                keep = Keep.LINK
                paths = _contents(disk, top, _MAX_LINKS, None, skipped, skips_git)
            if paths is None:
                is_whole &= top not in plan.open_folders
                continue
            for path in paths:
                keeps[path] = Keep.LINK if keep is Keep.LINK or _needs_link(plan, path) else keep
            listable.update(filter(disk.is_folder, paths))
            pending = {folder for folder in pending if not is_within(folder, top)}
    listings = {folder: disk.names(folder) for folder in listable if disk.is_folder(folder)}
    return Sweep(
        keeps, {f: names for f, names in listings.items() if len(names) <= _MAX_LISTED}, is_whole
    )


def mentioned_folders(verdict: Verdict, here: str) -> list[str]:
    """In `grep -rl x /srv | xargs sed -i ...`, only an argument tells where the files are."""
    folders: dict[str, None] = {}
    for command in verdict.commands:
        for argument in filter(None, command.arguments):
            if os.path.exists(path := os.path.join(command.folder or here, argument)):
                path = os.path.realpath(path)
                folders[path if os.path.isdir(path) else parent_of(path)] = None
    plain = [f for f in folders if not any(is_within(f, place) for place in _NO_FILES)]
    return plain[:_MAX_MENTIONED]


def _needs_link(plan: Plan, path: str) -> bool:
    """It is about to be deleted anyway, or cannot be copied."""
    return plan.only_unlinks and (plan.keeps.get(path) is Keep.LINK or not os.access(path, os.R_OK))


def _contents(
    disk: Disk, top: str, limit: int, budget: int | None, skipped: str, skips_git: bool
) -> list[str] | None:
    """None if there is too much."""
    paths: list[str] = []
    pending, size = [top], 0
    home = disk.state(top)
    while home and pending:
        folder = pending.pop()
        if len(paths) + len(disk.names(folder)) > limit:
            return None
        for path, state in disk.children(folder):
            if path == skipped or (skips_git and git_folder(path)):
                continue
            if state.is_folder and state.device != home.device:
                return None
            paths.append(path)
            size += state.bytes
            if state.is_folder:
                pending.append(path)
        if budget is not None and size > budget:
            return None
    return paths
