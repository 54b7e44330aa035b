"""Each interface from exec to exit, on usual and on large inputs, and a request in hard places.

Run: python -m benchmarks.interfaces
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.timing import side_by_side
from tests.support.model_server import ModelServer, commands
from tests.support.user import User

ROUNDS = 11
MANY = 100_000
COMMAND = "find . -name '*.log' -mtime +7 | xargs grep -c error | sort -n"


def fill(folder: Path, count: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / f"file{number}.log").write_bytes(b"x")
    return folder


def calling(user: User, *arguments: str, **options: str) -> Callable[[], None]:
    def job() -> None:
        result = user.run(*arguments, **options)
        assert result.returncode == 0, result

    return job


def undoing(user: User, folder: str) -> Callable[[], float]:
    def job() -> float:
        calling(user, "--yes", "--run", f"rm -r {folder}")()
        began = time.perf_counter()
        calling(user, "undo", "--yes")()
        return time.perf_counter() - began

    return job


def interfaces(user: User) -> None:
    fill(user.folder / "usual", 20)
    fill(user.folder / "large", 200)
    log = "2027-01-02 12:00:00 INFO request served in 12 ms, token count 512\n"
    jobs = {
        "python, doing nothing": calling(user, "-c", "", program=sys.executable),
        "--help": calling(user, "--help"),
        "config get": calling(user, "config", "get", "model"),
        "config set": calling(user, "config", "set", "min_certainty", "80"),
        "a Tab": calling(user, "--complete", "ai c"),
        "--check": calling(user, "--check", COMMAND),
        "--check, 10 times as long": calling(user, "--check", "; ".join([COMMAND] * 10)),
        "--print": calling(user, "--print", "list the files"),
        "--print, 200 kB piped": calling(user, "--print", "why", input=log * 3000),
        "--print, 2 MB piped": calling(user, "--print", "why", input=log * 30_000),
        "--yes, running ls": calling(user, "--yes", "list the files"),
        "--preview, 20 files": calling(user, "--preview", "rm -r usual"),
        "--preview, 200 files": calling(user, "--preview", "rm -r large"),
        "undo, 20 files": undoing(user, "usual"),
        "undo, 200 files": undoing(user, "large"),
        "history -n 20": calling(user, "history", "-n", "20"),
    }
    for name, taken in side_by_side(jobs, ROUNDS).items():
        print(f"{name:34} {taken:6.0f} ms")


def hard_places(scratch: Path, server: ModelServer) -> None:
    empty, crowded, repository = (User(scratch / name, server) for name in "abc")
    fill(crowded.folder, MANY)
    for number in range(MANY // 100):
        fill(repository.folder / f"part{number}", 100)
    for arguments in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *arguments], cwd=repository.folder, env=repository.env, check=True)
    request = ("--print", "list the files")
    long_path = f"{crowded.folder}:{empty.env['PATH']}"
    times = side_by_side(
        {
            "an empty folder": calling(empty, *request),
            f"a folder of {MANY:,} files": calling(crowded, *request),
            f"a PATH entry of {MANY:,} files": calling(empty, *request, PATH=long_path),
            f"a repository of {MANY:,} files": calling(repository, *request),
        },
        ROUNDS,
    )
    for name, taken in times.items():
        print(f"--print in {name:32} {taken:6.0f} ms {taken - times['an empty folder']:+5.0f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        server.reply(commands("ls -d ."))
        interfaces(User(Path(scratch), server))
        hard_places(Path(scratch), server)


if __name__ == "__main__":
    main()
