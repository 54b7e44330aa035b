"""Absolute, normalised paths as plain strings: quick enough to use on every file of a tree."""

import os
from collections.abc import Iterable, Iterator


def parent_of(path: str) -> str:
    """A root is its own parent."""
    head = path.rpartition(os.sep)[0]
    return head if os.sep in head else head + os.sep


def ancestors(path: str) -> Iterator[str]:
    """The nearest first."""
    while (parent := parent_of(path)) != path:
        yield parent
        path = parent


def all_ancestors(paths: Iterable[str]) -> set[str]:
    parents = set(map(parent_of, paths))
    return parents.union(*map(ancestors, parents))


def as_prefix(folder: str) -> str:
    return folder if folder.endswith(os.sep) else folder + os.sep


def is_within(path: str, folder: str) -> bool:
    """A folder is within itself."""
    return path == folder or path.startswith(as_prefix(folder))


def outermost(folders: Iterable[str]) -> list[str]:
    unique = set(folders)
    return sorted(folder for folder in unique if unique.isdisjoint(ancestors(folder)))


def name_from(folder: str, path: str, is_folder: bool = False) -> str:
    """How a user who stands in `folder` would write `path`."""
    name = "." if path == folder else path.removeprefix(as_prefix(folder))
    return as_prefix(name) if is_folder else name
