"""A list of changes in one line."""

from collections.abc import Sequence
from heapq import nsmallest

from ai_cli.core.changes import Change, Fate
from ai_cli.system.places import name_from, parent_of
from ai_cli.system.text import counted, size_in_words

_NAMES_SHOWN = 3
_NAME_LENGTH = 60
_VERBS = {
    Fate.SHREDDED: "shreds",
    Fate.DELETED: "deletes",
    Fate.OVERWRITTEN: "overwrites",
    Fate.EDITED: "edits",
    Fate.MOVED: "moves",
    Fate.CREATED: "creates",
    Fate.MODE: "sets permissions of",
    Fate.OWNER: "sets the owner of",
    Fate.TIMES: "touches",
}
_WITH_SIZE = (Fate.SHREDDED, Fate.DELETED, Fate.OVERWRITTEN)


def clauses(changes: Sequence[Change], folder: str, is_partial: bool) -> list[str]:
    """Such as "deletes 14 files, 38 MB: a.log, b.log, c.log, ...", one for each fate."""
    said = []
    for fate, verb in _VERBS.items():
        if alike := [change for change in changes if change.fate is fate]:
            amount = "at least " * is_partial + count(alike)
            if fate in _WITH_SIZE and (size := sum(change.size for change in alike)):
                amount += f", {size_in_words(size)}"
            said.append(f"{verb} {amount}: {_first_names(alike, folder)}")
    return said


def count(changes: Sequence[Change]) -> str:
    folders = sum(change.is_folder for change in changes)
    amounts = ((len(changes) - folders, "file"), (folders, "folder"))
    return " and ".join(counted(number, noun) for number, noun in amounts if number)


def some_names(paths: Sequence[str], folder: str) -> str:
    names = [_short(folder, path) for path in nsmallest(_NAMES_SHOWN, paths)]
    return ", ".join(names + ["..."] * (len(paths) > _NAMES_SHOWN))


def _first_names(changes: Sequence[Change], folder: str) -> str:
    folders = {change.path for change in changes if change.is_folder}
    # What the command names itself says more than what merely lies inside.
    first = nsmallest(
        _NAMES_SHOWN, changes, key=lambda change: (parent_of(change.path) in folders, change.path)
    )
    names = [
        _short(folder, change.path, change.is_folder)
        + (f" -> {_short(folder, change.destination)}" if change.fate is Fate.MOVED else "")
        for change in first
    ]
    return ", ".join(names + ["..."] * (len(changes) > _NAMES_SHOWN))


def _short(folder: str, path: str, is_folder: bool = False) -> str:
    name = name_from(folder, path, is_folder)
    return name if len(name) <= _NAME_LENGTH else "..." + name[3 - _NAME_LENGTH :]
