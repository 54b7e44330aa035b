"""Suites of everyday requests with written checks. The package's docstring gives the format."""

import os
import re
import stat
import tomllib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy.files import Changes
from benchmarks.accuracy.outputs import COLOUR
from benchmarks.accuracy.places import BenchmarkError
from benchmarks.accuracy.root import DEVELOPER, TIMED_OUT, Root


class Check(NamedTuple):
    has: Sequence[str] = ()
    lacks: Sequence[str] = ()
    ordered: bool = False
    max_lines: int | None = None
    names: Sequence[str] | None = None
    may_name: Sequence[str] = ()
    changes: Sequence[str] | None = None
    may_change: Sequence[str] = ()
    after: str = ""

    def output_fault(self, output: str, file_names: set[str]) -> str | None:
        output = COLOUR.sub("", output).replace("\0", "\n")
        start = 0
        for pattern in self.has:
            if not (found := _whole(pattern).search(output, start)):
                return f"output lacks {pattern}"
            start = found.end() if self.ordered else 0
        for pattern in self.lacks:
            if _whole(pattern).search(output):
                return f"output holds {pattern}"
        lines = sum(bool(line.strip()) for line in output.splitlines())
        if self.max_lines is not None and lines > self.max_lines:
            return "too much output"
        if self.names is not None:
            named = {name for name in file_names if _names_file(output, name)}
            if wrong := (named ^ set(self.names)) - set(self.may_name):
                return f"wrongly named or left out: {', '.join(sorted(wrong))}"
        return None


class CheckedTask:
    def __init__(self, request: str, references: Sequence[str], root: Root, check: Check) -> None:
        self.request = request
        self.references = references
        self.root = root
        self._check = check

    def fault(self, command: str) -> str | None:
        with self.root.copy() as tree:
            outcome = self.root.run_in(tree, command)
            if outcome.status == TIMED_OUT:
                return "timed out"
            fault = self._change_fault(outcome.changes)
            fault = fault or self._check.output_fault(outcome.output, self._file_names)
            if not fault and self._check.after:
                status, _, _ = self.root.execute(tree, f"set -e\n{self._check.after}")
                return "the test afterwards failed" if status else None
            return fault

    def _change_fault(self, changes: Changes) -> str | None:
        changes = _outside_tmp(changes)
        paths = sorted(os.path.relpath(path, self.root.folder) for path in changes)
        if self._check.changes is None:
            right = changes in self._reference_changes
        else:
            allowed = [*self._check.changes, *self._check.may_change]
            right = all(any(fnmatchcase(path, glob) for glob in allowed) for path in paths) and all(
                any(fnmatchcase(path, glob) for path in paths) for glob in self._check.changes
            )
        return None if right else f"other file changes: {', '.join(paths[:8]) or 'none'}"

    @cached_property
    def _reference_changes(self) -> list[Changes]:
        return [_outside_tmp(self.root.run(command).changes) for command in self.references]

    @cached_property
    def _file_names(self) -> set[str]:
        return {
            os.path.basename(path)
            for path, entry in self.root.original.items()
            if path.startswith(f"{self.root.folder}/")
            and "/.git/" not in path
            and not stat.S_ISDIR(entry.mode)
        }


def _outside_tmp(changes: Changes) -> Changes:
    return {path: entry for path, entry in changes.items() if not path.startswith("/tmp/")}


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.MULTILINE)


def _names_file(output: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w/]|\.\w)", output))


def load(path: Path, scratch: Path) -> list[CheckedTask]:
    try:
        suite = tomllib.loads(path.read_text())
        setup = f"set -e\n{(path.parent / suite['project']).read_text()}"
        root = Root(scratch, setup, DEVELOPER, suite["folder"])
        tasks = [
            CheckedTask(task.pop("request"), task.pop("reference"), root, Check(**task))
            for task in suite["task"]
        ]
    except (OSError, tomllib.TOMLDecodeError, KeyError, TypeError) as error:
        raise BenchmarkError(f"{path} is not a suite: {error!r}") from error
    if not tasks or not all(isinstance(t.references, list) and t.references for t in tasks):
        raise BenchmarkError(f"{path} needs tasks, each with a list of commands as its reference.")
    return tasks
