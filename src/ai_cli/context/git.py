"""The branch and state of the repository around a folder."""

import os
import subprocess
import time
from contextlib import suppress

from ai_cli.core.verdict import Facts

_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}
_STATUS = ("git", "--no-optional-locks", "status", "--porcelain", "-b", "--ignore-submodules")


class GitSurvey:
    def __init__(self, facts: Facts) -> None:
        self._git_folder = git_folder(facts.folder)
        self._status = None
        # A repository's own settings can make `git status` start a program, unapproved.
        if self._git_folder and facts.git_programs and not facts.git_programs(facts.folder):
            with suppress(OSError):
                self._status = subprocess.Popen(
                    _STATUS,
                    cwd=facts.folder,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                )

    def result(self, deadline: float) -> str:
        if not self._git_folder:
            return ""
        head = _read(os.path.join(self._git_folder, "HEAD"))
        branch = head.removeprefix("ref: refs/heads/")
        under_way = [
            f"{action} in progress"
            for name, action in _UNDER_WAY.items()
            if os.path.exists(os.path.join(self._git_folder, name))
        ]
        position = f"branch {branch}" if branch != head else "detached HEAD"
        return ", ".join([position, *under_way, *self._changes(deadline)])

    def _changes(self, deadline: float) -> list[str]:
        if self._status is None:
            return []
        try:
            printed = self._status.communicate(timeout=max(0.002, deadline - time.monotonic()))[0]
        except subprocess.TimeoutExpired:
            self._status.kill()
            return []
        if self._status.returncode:
            return []
        header, *lines = printed.decode(errors="replace").splitlines()
        counts = {
            "staged": sum(line[0] not in " ?" for line in lines),
            "modified": sum(line[1] not in " ?" for line in lines),
            "untracked": sum(line[0] == "?" for line in lines),
        }
        upstream = [f"tracks {header.partition('...')[2]}"] if "..." in header else []
        return upstream + ([f"{n} {kind}" for kind, n in counts.items() if n] or ["clean"])


def git_folder(folder: str) -> str | None:
    while True:
        marker = os.path.join(folder, ".git")
        if os.path.isfile(marker):
            return os.path.join(folder, _read(marker).removeprefix("gitdir: "))
        if os.path.isdir(marker):
            return marker
        if folder == (folder := os.path.dirname(folder)):
            return None


def _read(path: str) -> str:
    with suppress(OSError), open(path, errors="replace") as file:
        return file.readline(4096).strip()
    return ""
