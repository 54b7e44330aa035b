"""What verification costs a correct reply, and what it says about a corpus of one-liners.

usage: python -m benchmarks.verification [--corpus nl2bash.txt [--list]]

Each timing is of a new process that has loaded the rest of a request, so it includes importing
the checks. The corpus is only read: none of it is run. Into each of its commands that draws no
finding about options, faults are then planted, one at a time.
"""

import argparse
import compileall
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ai_cli.agent.verification import flags
from ai_cli.agent.verification.findings import findings
from ai_cli.agent.verification.programs import Installed
from ai_cli.agent.verification.step import Step
from ai_cli.core.verdict import Facts
from ai_cli.safety.assess import assess
from ai_cli.shells.shell import Shell
from benchmarks.timing import side_by_side

ROUNDS = 15
BASH = Shell("bash", shutil.which("bash") or "/bin/bash")
CORRECT = (
    "pwd",
    "ls -la",
    "find . -name '*.log' -mtime +7 -delete",
    "git log --oneline --since=yesterday",
    "grep -c error app.log | sort -rn | head -n 5",
    "curl -fsSL --retry 3 https://example.com",
)
TIMED = """
import os, sys, time
import ai_cli.agent.loop, ai_cli.context.survey
from ai_cli.cli.wiring.place import facts_here
from ai_cli.safety.assess import assess
from ai_cli.shells.shell import Shell

shell = Shell("bash", sys.argv[1])
facts = facts_here(shell)
verdict = assess(sys.argv[2], facts)
began = time.perf_counter()
from ai_cli.agent.verification.findings import findings
found = findings("tidy up", [verdict], facts, shell)
print(time.perf_counter() - began)
assert found == [[]], found
"""
INVENTED_OPTIONS = ("--newest", "--by-size", "--last-week", "--only-files", "--top", "--largest")


def time_one(command: str, folder: str, *, cached: bool) -> float:
    with tempfile.TemporaryDirectory() as empty:
        environment = {**os.environ} if cached else {**os.environ, "AI_CLI_HOME": empty}
        argv = [sys.executable, "-c", TIMED, BASH.path, command]
        return float(subprocess.check_output(argv, cwd=folder, env=environment))


def report_times(folder: str) -> None:
    Path(folder, "app.log").touch()
    compileall.compile_dir(Path(flags.__file__).parents[2], quiet=1)  # As an installer does.
    print("median ms added to a correct reply: usually, and the first time that a manual is read")
    for command in CORRECT:
        jobs = {str(c): partial(time_one, command, folder, cached=c) for c in (True, False)}
        usual, first = side_by_side(jobs, ROUNDS).values()
        print(f"{usual:6.1f} {first:6.1f}  {command}")


def faults(command: str, chance: random.Random) -> Iterator[tuple[str, str, str]]:
    """The kind of fault, the command with it, and what a finding must mention to count."""
    program, _, rest = command.partition(" ")
    option = chance.choice(INVENTED_OPTIONS)
    yield "invented option", f"{program} {option} {rest}", option
    yield "invented program", f"{program}-all {rest}", f"{program}-all is not"
    yield "unclosed quote", f'{command} "x', "cannot parse"
    yield "repetition", command + " | sort | uniq" * 6, "repeats"
    if re.search(r" \. ", command):
        yield "missing path", command.replace(" . ", " reports ", 1), "reports does not"
        yield "placeholder", command.replace(" . ", " /path/to/dir ", 1), "placeholder"


def report_corpus(corpus: Path, facts: Facts, *, listing: bool) -> None:
    commands = corpus.read_text().splitlines()
    objected, sound = 0, []
    for command in commands:
        step = Step("go", assess(command, facts), (), facts, BASH, Installed(facts))
        if found := list(flags.wrong(step)):
            objected += 1
            if listing:
                print(f"{found[0]}\n    {command}")
        elif not findings("go", [step.verdict], facts, BASH)[0] and re.match(r"\w+ ", command):
            sound.append(command)
    print(f"findings about options: {objected} of {len(commands)} commands")
    # The corpus is mostly find, so each program gets the same share.
    chance, taken = random.Random(0), Counter[str]()
    planted, caught = Counter[str](), Counter[str]()
    for command in chance.sample(sound, len(sound)):
        taken[program := command.split()[0]] += 1
        for kind, faulty, sign in faults(command, chance) if taken[program] <= 20 else ():
            planted[kind] += 1
            caught[kind] += sign in " ".join(
                findings("go", [assess(faulty, facts)], facts, BASH)[0]
            )
    for kind, count in planted.items():
        print(f"{kind}: caught {caught[kind]} of {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a file with one command a line")
    parser.add_argument("--list", action="store_true", help="print each finding about options")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        os.environ["AI_CLI_HOME"] = home
        if arguments.corpus:
            facts = Facts("bash", folder, home, {"PATH": "/usr/bin:/usr/sbin"}, sys.platform)
            report_corpus(arguments.corpus, facts, listing=arguments.list)
        else:
            report_times(folder)


if __name__ == "__main__":
    main()
