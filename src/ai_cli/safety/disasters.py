"""Which changes to files wipe or cripple a home folder, the system or a disk."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from ai_cli.core.effects import Action
from ai_cli.safety import values
from ai_cli.safety.reading import Scope
from ai_cli.safety.values import listed

_SYSTEM = listed(
    "/ /bin /boot /boot/efi /boot/grub /dev /etc /etc/pam.d /etc/systemd /lib /lib32 "
    "/lib64 /lib/modules /lib/systemd /lib/x86_64-linux-gnu /lib/aarch64-linux-gnu /nix "
    "/nix/store /proc /sbin /sys /sys/firmware/efi/efivars /usr /usr/bin /usr/lib "
    "/usr/lib64 /usr/libexec /usr/lib/modules /usr/lib/systemd /usr/lib/x86_64-linux-gnu "
    "/usr/lib/aarch64-linux-gnu /usr/sbin /usr/share /var /var/lib /var/lib/dpkg "
    "/var/lib/rpm /var/lib/pacman /Applications /Library /System /System/Library "
    "/System/Volumes/Data /Volumes /private /private/etc /private/var /mnt/c "
    "/mnt/c/Windows"
)
_HOMES = ("/home", "/Users", "/var/home", "/mnt/c/Users")
_VITAL_FILES = listed(
    "/etc/passwd /etc/shadow /etc/group /etc/fstab /etc/sudoers /bin/sh /bin/bash "
    "/usr/bin/sh /usr/bin/bash /usr/bin/sudo /usr/bin/env /sbin/init /boot/grub/grub.cfg "
    "/boot/vmlinuz"
)
_SCRATCH = ("/tmp", "/var/tmp", "/private/tmp")
_DISKS = tuple(
    f"/dev/{name}"
    for name in listed(
        "sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/ root mem kmem port ada da0"
    )
)
_VERBS = {
    Action.DELETE: "wipes",
    Action.SHRED: "wipes",
    Action.OVERWRITE: "overwrites all of",
    Action.MOVE: "moves away",
    Action.MODE: "changes permissions all over",
    Action.OWNER: "changes owners all over",
}
HOME, SYSTEM = "a home folder", "the system"


def is_disk(path: str) -> bool:
    wildcard = path.startswith("/dev/") and path[5:6] in (values.STAR, values.TEXT, values.NAME)
    return wildcard or path.startswith(_DISKS)


def disaster(scope: Scope, action: Action, value: str, recursive: bool) -> str | None:
    """Why doing this to the path is dangerous, if it is. For a move, the path is the source."""
    if not value or (action not in _VERBS and action is not Action.EDIT):
        return None
    for path, deep, caveat in _readings(scope, value):
        if action in (Action.OVERWRITE, Action.EDIT, Action.SHRED):
            if is_disk(path):
                return "overwrites a disk"
            if path == "/proc/sysrq-trigger":
                return "can crash the system"
        if action is Action.EDIT:
            continue
        if action not in (Action.MODE, Action.OWNER) and is_vital_file(path):
            return f"destroys {values.shown(path)}, which the system needs"
        if place := vital_place(scope, path, recursive or deep or action is Action.MOVE):
            return f"{_VERBS[action]} {place}{caveat}"
    return None


def _readings(scope: Scope, value: str) -> list[tuple[str, bool, str]]:
    """The paths that a value surely or most likely stands for, and whether all below them too."""
    if values.is_known(value):
        return [(scope.absolute(value), False, "")]
    found = [(scope.absolute(value), False, "")]
    clues = scope.reading.clues(value)
    if clues and values.UNKNOWN.match(value):
        rest = value[2:]
        found += [(scope.absolute(path + rest), clues[0].deep, "") for path in clues[0].everything]
    if len(clues) == 1 and clues[0].entries_of:
        path = scope.absolute(values.UNKNOWN.sub(values.STAR, value))
        found += [(path, False, "")] * (posixpath.dirname(path) == clues[0].entries_of)
    if clues and all(clue.unset for clue in clues):
        emptied = values.UNKNOWN.sub(lambda match: "" if match[1] else match[0], value)
        # `$PREFIX/lib` is everyday usage; `$DIR/` and `$DIR/*` are the classic slip.
        if emptied and not (emptied.strip("/" + values.STAR) and values.UNKNOWN.match(value)):
            found.append((scope.absolute(emptied), False, " if the variable is empty"))
    return found


def is_vital_file(path: str) -> bool:
    if not path.startswith(("/etc/", "/bin/", "/sbin/", "/usr/", "/lib", "/boot/")):
        return False
    if path.startswith(("/boot/vmlinuz", "/boot/initr")) and path.rstrip("-").endswith(values.STAR):
        return not re.search(r"\d", path)
    name = posixpath.basename(path)
    return path in _VITAL_FILES or name.startswith(("libc.so", "ld-linux"))


def vital_place(scope: Scope, path: str, recursive: bool) -> str | None:
    """HOME or SYSTEM, if the path is one of their main folders or all that is in one."""
    folder, name = posixpath.split(path)
    emptied = False
    while _is_everything(name):
        path, emptied = folder, True
        folder, name = posixpath.split(path)
    if not (recursive or emptied):
        return None
    home = scope.reading.facts.home.rstrip("/")
    above_home = home.startswith(path + "/") and not path.startswith(_SCRATCH)
    if _any_match(path, _SYSTEM):
        return SYSTEM
    a_user = folder in _HOMES and not values.is_glob(name) and name != "Shared"
    if a_user or above_home or _any_match(path, [home, "/root", "/var/root", *_HOMES]):
        return HOME
    return None


def _is_everything(name: str) -> bool:
    return values.STAR in name and bool(
        re.fullmatch(r"[*?.]*(\[[!^]\.\])?[*?]*", values.written(name))
    )


def _any_match(path: str, places: Sequence[str]) -> bool:
    if not values.is_glob(path):
        return path in places
    glob, slashes = values.pattern(path), path.count("/")
    return any(place.count("/") == slashes and fnmatchcase(place, glob) for place in places)
