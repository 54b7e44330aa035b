"""InterCode-ALFA's tasks, and the judge for them.

A command is right if it changes the same files in the same way as either gold command, and prints
equivalent output. Some gold commands leave nothing to compare: they find nothing, or need the
network. There a command must end the same way, and use the same program on the operands that the
request names.
"""

import json
import re
import shlex
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.accuracy import files
from benchmarks.accuracy.outputs import FACT, equivalent, without_numbers
from benchmarks.accuracy.places import STATE, BenchmarkError
from benchmarks.accuracy.root import ADMIN, Outcome, Root

VERSION = "0.3.6"
NO_NAME_SERVER = ";; communications error"
TREES = range(1, 6)


class AlfaTask:
    def __init__(self, request: str, references: Sequence[str], root: Root) -> None:
        self.request = request
        self.references = references
        self.root = root
        # Kept for this run only: outputs hold the time, and the times of the tree's files.
        self._golds: dict[str, Outcome] = {}

    def gold(self, command: str) -> Outcome:
        if command not in self._golds:
            self._golds[command] = self.root.run(command)
        return self._golds[command]

    def fault(self, command: str) -> str | None:
        if command in self.references:
            return None
        return self.fault_against(self.references, command)

    def fault_against(self, golds: Sequence[str], command: str) -> str | None:
        outcome = self.root.run(command)
        fault = None
        for gold in dict.fromkeys(golds):
            if (fault := self._difference(gold, command, outcome)) is None:
                break
        return fault

    def _difference(self, gold: str, command: str, outcome: Outcome) -> str | None:
        expected = self.gold(gold)
        if not self._same_changes(gold, outcome.changes):
            return "other file changes"
        if expected.changes and _only_narrates(expected):
            return None
        if is_mute(expected):
            if not is_mute(outcome) or bool(outcome.stderr) != bool(expected.stderr):
                return "ends differently"
            return None if self._same_aim(gold, command) else "other program or operands"
        if outcome.output != expected.output and self._is_an_input(outcome.output):
            return "prints its input unchanged"
        if equivalent(expected.output, outcome.output, self.request):
            return None
        masked = without_numbers(expected.output), without_numbers(outcome.output)
        if equivalent(*masked, self.request) and self.root.run(gold).output != expected.output:
            return None
        return "other output"

    def _same_changes(self, gold: str, changes: files.Changes) -> bool:
        expected = self.gold(gold).changes
        if changes.keys() != expected.keys():
            return False
        differing = [path for path in changes if changes[path] != expected[path]]
        if not differing:
            return True
        # Salted or dated content cannot be matched, not even by the gold command itself.
        again = self.root.run(gold).changes
        return all(again.get(path) != expected[path] for path in differing)

    def _same_aim(self, gold: str, command: str) -> bool:
        gold_words, words = _words(gold), _words(command)
        named = set(_words(self.request))
        operands = {word for word in gold_words if word in named and re.search(r"[\d/.]", word)}
        return gold_words[:1] == words[:1] and operands <= set(words)

    def _is_an_input(self, output: str) -> bool:
        content = files.digest(output.encode())
        entries = (self.root.original.get(f"/{w.lstrip('/')}") for w in FACT.findall(self.request))
        return bool(output) and any(entry and entry.content == content for entry in entries)


def is_mute(outcome: Outcome) -> bool:
    no_answer = not outcome.output.strip() or NO_NAME_SERVER in outcome.output
    return no_answer and not outcome.changes


def _only_narrates(outcome: Outcome) -> bool:
    """Whether the output says no more than which files changed, as with `rm -v`."""
    names = {path.rpartition("/")[2] for path in outcome.changes}
    return all(any(name in line for name in names) for line in outcome.stdout.splitlines())


def _words(text: str) -> list[str]:
    return [word.strip("/+") for word in FACT.findall(text) if word != "sudo"]


def load(scratch: Path) -> list[AlfaTask]:
    tasks = []
    with zipfile.ZipFile(_wheel()) as wheel:
        assets = zipfile.Path(wheel, "icalfa/assets/")
        for tree in TREES:
            name = f"setup_nl2b_fs_{tree}.sh"
            script = shlex.quote((assets / "docker" / name).read_text())
            # Tasks read the script itself. Some of its lines fail in the original images too.
            setup = f"printf %s {script} > /{name} && chmod +x /{name} && {{ bash /{name}; true; }}"
            dockerfile = (assets / "docker" / f"nl2bash{tree}.Dockerfile").read_text()
            variables = dict(re.findall(r'^ENV (\w+)="(.*)"', dockerfile, re.MULTILINE))
            root = Root(scratch, setup, ADMIN, "/", variables)
            rows = json.loads((assets / "datasets" / f"nl2bash_fs_{tree}.json").read_text())
            tasks += [AlfaTask(row["query"], (row["gold"], row["gold2"]), root) for row in rows]
    return tasks


def _wheel() -> Path:
    wheel = STATE / f"icalfa-{VERSION}-py3-none-any.whl"
    if not wheel.exists():
        download = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        done = subprocess.run(
            [*download, "--dest", STATE, f"icalfa=={VERSION}"], capture_output=True, text=True
        )
        if done.returncode:
            raise BenchmarkError(f"pip could not fetch the tasks: {done.stderr.strip()}")
    return wheel
