"""Git keeps its own history. Undo names the commit to return to, and restores no part of `.git`."""

import os
from collections.abc import Iterable

from ai_cli.execution.undo.record import Head
from ai_cli.system.places import ancestors

_GIT = os.sep + ".git"
_INSIDE = _GIT + os.sep


def git_folder(path: str) -> str:
    """The `.git` that a path is, or lies in. Empty for any other path."""
    start, mark, _ = (path + os.sep).partition(_INSIDE)
    return start + _GIT if mark else ""


def repository_of(folder: str) -> str | None:
    return next((top for top in (folder, *ancestors(folder)) if os.path.exists(top + _GIT)), None)


def heads(folders: Iterable[str]) -> list[Head]:
    repositories = sorted({top for top in map(repository_of, folders) if top})
    return [head for head in map(head_of, repositories) if head]


def head_of(repository: str) -> Head | None:
    import subprocess

    query = ["git", "-C", repository, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]
    try:
        answer = subprocess.run(
            query, stdin=subprocess.DEVNULL, capture_output=True, timeout=2, check=True
        )
        commit, name = os.fsdecode(answer.stdout).split()
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return Head(repository, commit, "" if name == "HEAD" else name.removeprefix("refs/heads/"))


def way_back(before: Head, after: Head) -> str:
    from shlex import quote

    commit = before.commit[:12]
    said = f"Git's history and index in {before.repository} stay as they are."
    if before == after:
        return f"{said} The commit was and is {commit}."
    if before.branch == after.branch:
        steps = f"git reset {commit}"
    elif before.branch:
        steps = (
            f"git symbolic-ref HEAD {quote('refs/heads/' + before.branch)} && git reset {commit}"
        )
    else:
        steps = f"git update-ref --no-deref HEAD {commit} && git reset"
    return f"{said} To return to commit {commit} and keep the working files: {steps}"
