"""How long a verdict takes: the first one in a process, and each one after that.

Times are processor times, which other work on the machine disturbs least.

usage: python benchmarks/analyser.py
"""

import compileall
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

import ai_cli
from ai_cli.core.verdict import Facts
from ai_cli.safety.assess import MAX_LENGTH, assess

COMMANDS = Path(__file__).parent.parent / "tests/safety/data/commands.jsonl"
FACTS = Facts("bash", "/home/dana/project", "/home/dana", {}, "linux")
# A request has loaded the core types before it reads a command.
FIRST = """
import enum, re, sys, time, typing
from ai_cli.core.verdict import Facts
start = time.process_time()
from ai_cli.safety.assess import assess
assess(sys.argv[1], Facts("bash", "/home/dana/project", "/home/dana", {}, "linux"))
print(time.process_time() - start)
"""
HOSTILE = {
    "too long": "ls " * MAX_LENGTH,
    "nested substitutions": "echo " + "$(echo " * 1000 + ")" * 1000,
    "nested loops": "for a in 1 2 3 4; do " * 20 + "ls" + "; done" * 20,
    "brace explosion": "echo " + "{a,b}" * 1000,
    "unclosed quotes": "'\"(" * 3000,
}


def seconds(command: str) -> float:
    start = time.process_time()
    assess(command, FACTS)
    return time.process_time() - start


def main() -> None:
    commands = [json.loads(line)["command"] for line in COMMANDS.read_text().splitlines()]
    # An installed package has its bytecode; a checkout may not.
    compileall.compile_dir(Path(ai_cli.__path__[0]), quiet=1)
    first = sorted(
        float(subprocess.check_output([sys.executable, "-c", FIRST, command]))
        for command in commands[::4]
    )
    for command in commands:
        seconds(command)
    loaded = sorted(map(seconds, commands))
    for title, times in (("first verdict, with imports", first), ("once loaded", loaded)):
        median, high = statistics.median(times), times[len(times) * 95 // 100]
        print(f"{title}: median {median * 1000:.2f} ms, 95th percentile {high * 1000:.2f} ms")
    for title, command in HOSTILE.items():
        print(f"{title}: {seconds(command) * 1000:.1f} ms, {assess(command, FACTS).reasons}")


if __name__ == "__main__":
    main()
