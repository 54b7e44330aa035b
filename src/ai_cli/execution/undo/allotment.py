"""Which files of a plan can be saved. The forecast and the backup ask the same question."""

import os
import shutil
import sys
from collections import Counter
from typing import NamedTuple

from ai_cli.core.changes import Fate
from ai_cli.execution.preview.disk import USER, State
from ai_cli.execution.preview.plan import Keep, Plan
from ai_cli.execution.undo.store import Store
from ai_cli.system.places import ancestors, parent_of
from ai_cli.system.text import size_in_words

LOSSES = (Fate.SHREDDED, Fate.DELETED, Fate.OVERWRITTEN, Fate.EDITED)
SHREDDED = "what is shredded is never kept"
# The command and the record need some room too.
_SPARE_BYTES = 256 * 1024


class Item(NamedTuple):
    path: str
    state: State
    keep: Keep
    is_bystander: bool


class Allotment(NamedTuple):
    # One for each file, however many names it has.
    items: list[Item]
    # Paths that the command is expected to change for good, and why.
    unsaved: dict[str, str]
    is_sheltered: bool
    # Set if some path is unsaved because the store is full or cannot be written to.
    fault: str


def allot(plan: Plan, store: Store, is_privileged: bool, links_are_free: bool = False) -> Allotment:
    is_threatened = plan.harms_store or plan.searches_store
    is_sheltered = is_threatened and store.can_shelter(
        [*plan.searched, *_deleted_tops(plan, store)]
    )
    place = store.nearest_folder(is_sheltered)
    wanted, refused = _wanted(plan, os.stat(place).st_dev)
    if plan.harms_store and not is_sheltered and not plan.searches_store:
        refused = dict.fromkeys([*wanted, *refused], "it deletes undo's own store")
        wanted = {}
    room, free = store.cap, free_bytes(place)
    closure = _why_closed(place)
    fault = closure or f"no room on the disk of {store.folder}"
    items = list(wanted.values())
    if sum(item.state.size for item in items) > min(room, free):
        # What is surely lost comes first, and many small files before one large one.
        items.sort(key=lambda item: (plan.fates.get(item.path) not in LOSSES, item.state.size))
    fitting = []
    over_cap = f"over the limit of {size_in_words(store.cap)}"
    for item in items:
        size, is_copy = item.state.size, item.keep is Keep.COPY
        if size > room and (is_copy or not links_are_free):
            refused[item.state.identity] = over_cap
        elif closure or (is_copy and size > free):
            refused[item.state.identity] = fault
        else:
            fitting.append(item)
            room, free = room - size, free - size * is_copy
    unsaved = _unsaved(plan, refused, is_privileged)
    return Allotment(fitting, unsaved, is_sheltered, fault if fault in unsaved.values() else "")


def free_bytes(place: str) -> int:
    return max(shutil.disk_usage(place).free - _SPARE_BYTES, 0)


def main_reason(unsaved: dict[str, str]) -> str:
    return Counter(unsaved.values()).most_common(1)[0][0]


def _why_closed(place: str) -> str:
    if os.access(place, os.W_OK):
        return ""
    if sys.platform != "win32" and os.statvfs(place).f_flag & os.ST_RDONLY:
        return f"{place} is on a read-only file system"
    return f"no permission to write to {place}"


def _deleted_tops(plan: Plan, store: Store) -> list[str]:
    return [
        path for path in (*ancestors(store.folder), *ancestors(store.shelter)) if path in plan.fates
    ]


def _wanted(
    plan: Plan, device: int
) -> tuple[dict[tuple[int, int], Item], dict[tuple[int, int], str]]:
    wanted: dict[tuple[int, int], Item] = {}
    refused = {}
    disk = plan.disk
    for path, keep in plan.keeps.items():
        if keep is Keep.STATE or not ((state := disk.state(path)) and state.is_file):
            continue
        # On an overlay, a file's own device is not that of its folder.
        if state.device != device and (folder := disk.state(parent_of(path))):
            keep = keep if folder.device == device else Keep.COPY
        is_ours = USER in (0, state.uid)
        if not state.inode:
            refused[state.identity] = "their file system does not number its files"
        elif (keep is Keep.COPY or not is_ours) and not os.access(path, os.R_OK):
            refused[state.identity] = "not readable"
        elif keep is Keep.COPY or state.identity not in wanted:
            wanted[state.identity] = Item(path, state, keep, path in plan.bystanders)
    for path, fate in plan.fates.items():
        if fate is Fate.SHREDDED and (state := disk.state(path)):
            refused[state.identity] = SHREDDED
    return {key: item for key, item in wanted.items() if key not in refused}, refused


def _unsaved(
    plan: Plan, refused: dict[tuple[int, int], str], is_privileged: bool
) -> dict[str, str]:
    unsaved = {}
    needs_root = is_privileged and USER != 0
    for path in plan.keeps if refused or needs_root else ():
        state, fate = plan.disk.state(path), plan.fates.get(path)
        is_moved = plan.keeps[path] is not Keep.STATE and any(
            plan.fates.get(folder) is Fate.MOVED for folder in (path, *ancestors(path))
        )
        if state and state.identity in refused and (fate in LOSSES or is_moved):
            unsaved[path] = refused[state.identity]
        elif needs_root and fate and not _is_in_our_power(plan, path, fate):
            unsaved[path] = "that would take root's rights"
    return unsaved


def _is_in_our_power(plan: Plan, path: str, fate: Fate) -> bool:
    state = plan.disk.state(path)
    if fate is Fate.OWNER or (state is None and path in plan.new_folders):
        return False
    if state and state.uid != USER:
        return False
    places = filter(None, (path, plan.moves.get(path)))
    return all(os.access(parent_of(place), os.W_OK) for place in places)
