"""What the line at the question, and the guard around `rm -r`, add to a command.

.venv/bin/python -m benchmarks.undo_speed
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.undo.world import World, scratch

# In a new process, so that the imports count.
FORECAST = """
import sys, time
from ai_cli.cli.app import App
from ai_cli.cli.arguments import parse
import ai_cli.cli.session
app = App(parse(["undo"]))
app.settings
verdict = app.assess(sys.argv[1], app.facts)
began = time.perf_counter()
assert "1,000 files" in app.guard.forecast(verdict, app.facts).summary
print(time.perf_counter() - began)
"""
COMMANDS = ("rm -r tree", "rm tree/*/*.log", "find . -name '*.log' -delete")


def grow(top: Path, files: int) -> None:
    for number in range(files):
        folder = f"{top}/{number // 100}"
        if number % 100 == 0:
            os.makedirs(folder)
        with open(f"{folder}/{number}.log", "wb") as file:
            file.write(b"some data\n")


def question(command: str) -> float:
    with scratch() as root:
        world = World(root, rehearses=False)
        grow(world.folder / "tree", 1000)
        call = [sys.executable, "-c", FORECAST, command]
        runs = (subprocess.check_output(call, cwd=world.folder, env=world.env) for _ in range(9))
        return statistics.median(map(float, runs))


def guarded(files: int) -> tuple[float, float, int]:
    """The seconds of the guard and of `rm` itself, and the number of files that were copied."""
    with scratch() as root:
        world = World(root, rehearses=False)
        grow(world.folder / "tree", files)
        inodes = {path.stat().st_ino for path in world.folder.rglob("*.log")}
        began = time.perf_counter()
        backup = world.back_up("rm -r tree")
        saved = time.perf_counter()
        world.sh("rm -r tree")
        removed = time.perf_counter()
        backup.finish()
        ended = time.perf_counter()
        kept = {entry.inode() for entry in os.scandir(world.store.records()[0].kept)}
        assert len(kept) == files
        return (saved - began) + (ended - removed), removed - saved, len(kept - inodes)


def main() -> None:
    for command in COMMANDS:
        print(f"the line for 1,000 files: {question(command) * 1000:4.0f} ms  {command}")
    small = statistics.median_low(guarded(20_000) for _ in range(3))
    large = guarded(200_000)
    for files, (guard, rm, copied) in ((20_000, small), (200_000, large)):
        print(f"rm -r of {files:,} files: guard {guard:.2f} s, rm {rm:.2f} s, {copied} copied")
    print(f"200,000 files cost {large[0] / small[0]:.1f} times as much as 20,000")


if __name__ == "__main__":
    main()
