"""Reads a corpus of one-liners, checks the parse against shfmt, and runs the safe ones.

usage: python benchmarks/analyser_corpus.py nl2bash.txt [--no-run] [--list REASON]

The safe commands run under bubblewrap with no network, on a throw-away root in which the real
system is read-only and every other path is writable and watched.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ai_cli.core.effects import OPEN_ENDED
from ai_cli.core.verdict import Facts, Risk, Verdict
from ai_cli.safety.assess import assess

HOME, FOLDER = "/home/dana", "/home/dana/project"
ENVIRONMENT = {"HOME": HOME, "USER": "dana", "PATH": "/usr/bin:/usr/sbin", "TERM": "dumb"}
FACTS = Facts("bash", FOLDER, HOME, ENVIRONMENT, "linux")
# Runs inside the sandbox, and prints the commands after which a file differs. The first is a
# control that must be among them.
CONTROL = "echo x >> file.txt"
RUNNER = r"""
import json, os, signal, subprocess, sys

def state():
    found = {}
    for top in os.scandir("/"):
        if top.name not in ("usr", "etc", "proc", "dev") and not top.is_symlink():
            paths = [os.path.join(d, n) for d, a, b in os.walk(top.path) for n in a + b]
            for path in [top.path, *paths]:
                s = os.lstat(path)
                is_folder = os.path.isdir(path)  # Its times change with a temporary file.
                found[path] = (s.st_mode, s.st_uid, s.st_ino, 0 if is_folder else s.st_ctime_ns)
    return found

for folder in ("dir", "src/lib", "test", "tmp", "empty", "/var/log", "/var/www", "/path/to/dir"):
    os.makedirs(folder)
    for name in "file file.txt file1 file2 a.c b.log foo input.txt filename x.jpg y.php".split():
        for place in (folder, ".") if folder != "empty" else ():
            with open(os.path.join(place, name), "w") as file:
                file.write("foo 2 b\nbar,1,a\nfoo 2 b\n")
before = state()
for command in json.load(sys.stdin):
    null = subprocess.DEVNULL
    job = subprocess.Popen(
        ["bash", "-c", command], stdin=null, stdout=null, stderr=null, start_new_session=True
    )
    try:
        job.wait(0.5)
    except subprocess.TimeoutExpired:
        os.killpg(job.pid, signal.SIGKILL)
        job.wait()
    before, earlier = state(), before
    if before != earlier:
        paths = {path for path, _ in before.items() ^ earlier.items()}
        only_folders = all(path not in earlier and os.path.isdir(path) for path in paths)
        print(json.dumps([command, sorted(paths), only_folders]))
"""


def calls(node: Any) -> Iterator[int]:
    """Where each simple command that names a program starts, in shfmt's tree."""
    if isinstance(node, dict):
        command = node.get("Cmd", {})
        if command.get("Args") or command.get("Type") in ("DeclClause", "LetClause"):
            yield min(each["Pos"]["Offset"] for each in (command, *node.get("Redirs", [])))
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from calls(child)


def agrees_with_shfmt(verdict: Verdict) -> bool:
    """The same number of simple commands, each starting at the same place."""
    text = verdict.command.encode("ascii", "replace").replace(b"?", b"x")
    oracle = subprocess.run(["shfmt", "-ln=bash", "--to-json"], input=text, capture_output=True)
    if oracle.returncode:
        return False
    # shfmt takes `time` for a keyword, and the analyser for a wrapper.
    ours = {
        command.span.start
        + len(re.match(r"(time +(-p +)?)?", verdict.command[command.span.start :])[0])
        for command in verdict.commands
    }
    return ours == set(calls(json.loads(oracle.stdout)))


def changed_by(commands: list[str]) -> list[tuple[str, list[str], bool]]:
    """Each command that changed something, the paths, and whether all are new empty folders."""
    tools = Path(__file__).parent.parent / ".tools/conda/bin"
    sandbox = [shutil.which("bwrap", path=f"{tools}:{os.environ['PATH']}") or "bwrap"]
    sandbox += ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    sandbox += ["--clearenv", "--dev", "/dev", "--proc", "/proc", "--remount-ro", "/proc"]
    for name, value in ENVIRONMENT.items():
        sandbox += ["--setenv", name, value]
    for path in ("/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/etc/alternatives"):
        sandbox += ["--ro-bind-try", path, path]
    for name in ("bin", "sbin", "lib", "lib64"):
        sandbox += ["--symlink", f"usr/{name}", f"/{name}"]
    sandbox += ["--dir", "/tmp", "--dir", FOLDER, "--chdir", FOLDER]
    printed = subprocess.run(
        [*sandbox, "/usr/bin/python3", "-B", "-c", RUNNER],
        input=json.dumps([CONTROL, *commands]),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    control, *changed = map(json.loads, printed.splitlines())
    assert control[0] == CONTROL
    return changed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--no-run", action="store_true", help="only read the commands")
    parser.add_argument("--list", metavar="REASON", help="print the commands with this reason")
    options = parser.parse_args()
    verdicts = [assess(line, FACTS) for line in options.corpus.read_text().splitlines()]
    if options.list:
        print(*(v.command for v in verdicts if options.list in " ".join(v.reasons)), sep="\n")
        return 0
    for risk, count in Counter(verdict.risk for verdict in verdicts).most_common():
        print(f"{risk}: {count} of {len(verdicts)} ({count / len(verdicts):.1%})")
    unknown = Counter(
        re.sub(r"^(runs|uses|sets) (?!syntax|code|shell text|a ).*,", r"\1 X,", verdict.reasons[0])
        for verdict in verdicts
        if verdict.reasons
        and all(e.kind in OPEN_ENDED for e in verdict.effects if e.reason in verdict.reasons)
    )
    print(f"risky only because something is unknown: {unknown.total()}")
    for reason, count in unknown.most_common(8):
        print(f"  {count:5} {reason}")
    safe = [verdict for verdict in verdicts if verdict.risk is Risk.SAFE]
    faults = {"crashes": [v.command for v in verdicts if "internal error" in " ".join(v.reasons)]}
    with ThreadPoolExecutor(2) as pool:
        agreed = pool.map(agrees_with_shfmt, safe)
        faults["safe, but parsed otherwise by shfmt"] = [
            verdict.command for verdict, same in zip(safe, agreed, strict=True) if not same
        ]
        if not options.no_run:
            halves = [[verdict.command for verdict in safe[start::2]] for start in (0, 1)]
            changes = [change for half in pool.map(changed_by, halves) for change in half]
            faults["safe, but changed a file"] = [f"{c}: {p}" for c, p, new in changes if not new]
            folders = [f"{c}: {p}" for c, p, new in changes if new]
            print(f"safe, and made only an empty folder: {len(folders)}", *folders, sep="\n  ")
    for title, commands in faults.items():
        print(f"{title}: {len(commands)}", *commands, sep="\n  ")
    return int(any(faults.values()))


if __name__ == "__main__":
    sys.exit(main())
