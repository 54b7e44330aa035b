"""Which folders get a copy-on-write layer. Everything else is read-only in a rehearsal."""

import os
import re
from collections.abc import Iterable

from ai_cli.execution.preview.disk import USER, Disk
from ai_cli.system.places import all_ancestors, ancestors, is_within, outermost, parent_of

_NEVER = ("/proc", "/sys", "/dev")
_MAX_LAYERS = 40


def layers(wanted: Iterable[str]) -> list[str]:
    """The widest folders that an overlay can cover, and that together hold `wanted`."""
    mounts = _mounts()
    # The kernel refuses an overlay on a folder that has a mount inside.
    split = all_ancestors(mounts) | {"/", "/run"}
    disk = Disk()

    def is_usable(folder: str) -> bool:
        is_special = any(is_within(folder, special) for special in _NEVER)
        is_special &= not folder.startswith("/dev/shm/")
        return not is_special and disk.is_folder(folder) and os.access(folder, os.W_OK | os.X_OK)

    def is_ours(folder: str) -> bool:
        # An ordinary user's overlay cannot copy up a folder that belongs to another.
        state = disk.state(folder)
        return state is not None and USER in (0, state.uid)

    def widened(folder: str) -> str:
        for parent in ancestors(folder):
            if parent in split or folder in mounts or not (is_ours(folder) and is_usable(parent)):
                break
            folder = parent
        return folder

    chosen: dict[str, None] = {}
    pending = list(dict.fromkeys(wanted))
    for folder in pending:
        while not disk.is_folder(folder):
            folder = parent_of(folder)
        if folder not in split:
            chosen.update({widened(folder): None} if is_usable(folder) else {})
        elif folder not in (*_NEVER, "/run") and len(pending) < 20 * _MAX_LAYERS:
            pending += [path for path, state in disk.children(folder) if state.is_folder]
    tops = set(outermost(chosen))
    return [folder for folder in chosen if folder in tops][:_MAX_LAYERS]


def _mounts() -> set[str]:
    with open("/proc/self/mountinfo", "rb") as table:
        places = [line.split()[4] for line in table]
    plain = (re.sub(rb"\\([0-7]{3})", lambda m: bytes([int(m[1], 8)]), place) for place in places)
    return set(map(os.fsdecode, plain))
