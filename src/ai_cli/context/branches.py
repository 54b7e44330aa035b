"""The branches of the repository around a folder, read without starting git."""

import os
import re
from contextlib import suppress
from itertools import islice

from ai_cli.context.git import git_folder
from ai_cli.context.wording import FILLERS, words_of

_MOST = 500
_HEADS = "refs/heads/"
_TRUNKS = ("main", "master", "trunk")
# They say what sort of branch it is, not which.
_SORTS = frozenset(("feature", "feat", "fix", "bugfix", "branch", "new"))


def branches(folder: str) -> list[str]:
    if (repository := git_folder(folder)) is None:
        return []
    heads = os.path.join(repository, _HEADS)
    loose = (
        os.path.relpath(os.path.join(place, name), heads).replace(os.sep, "/")
        for place, _, names in os.walk(heads)
        for name in names
    )
    found = set(islice(loose, _MOST))
    packed = os.path.join(repository, "packed-refs")
    with suppress(OSError), open(packed, encoding="utf-8", errors="replace") as file:
        found.update(line.partition(_HEADS)[2].strip() for line in islice(file, _MOST))
    return sorted(name for name in found if name and name.isprintable())


def trunk(names: list[str]) -> str | None:
    return next((name for name in _TRUNKS if name in names), None)


def meant_branch(request: str, names: list[str]) -> str | None:
    """The one that shares most words with the request. The trunk only if no other does."""
    said = set(words_of(request)) - FILLERS

    def fit(name: str) -> tuple[bool, bool, int, int]:
        shared = said.intersection(words_of(name))
        return bool(shared - _SORTS), name not in _TRUNKS, len(shared), -len(name)

    best = max(names, key=fit, default=None)
    if best and fit(best)[0]:
        return best
    if re.search(r"\b(called|named)\b", request):
        return None
    sorts = [name for name in names if said.intersection(words_of(name)) - {"new", "branch"}]
    return sorts[0] if len(sorts) == 1 and "branch" in said else None
