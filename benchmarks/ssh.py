"""The interactive mode through `ai serve` on loopback, beside the same on a local terminal.

Run: python -m benchmarks.ssh
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.timing import side_by_side
from tests.ssh.serving import Served
from tests.support.model_server import ModelServer
from tests.support.user import Pty, User


def to_the_prompt(start: Callable[[], Pty]) -> Callable[[], float]:
    def job() -> float:
        began = time.perf_counter()
        terminal = start().see("ai>")
        taken = time.perf_counter() - began
        terminal.close(force=True)
        return taken

    return job


def echo_of_a_key(start: Callable[[], Pty]) -> Callable[[], None]:
    terminal = start().see("ai>")
    terminal.send("\x14")
    terminal.see("[shell]")

    def job() -> None:
        terminal.send("Q")
        terminal.see("Q")

    return job


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        user = User(Path(scratch), server)
        served = Served(user)
        try:
            for measure, rounds in ((to_the_prompt, 7), (echo_of_a_key, 200)):
                jobs = {"local": measure(user.spawn), "over SSH": measure(served.spawn)}
                for name, taken in side_by_side(jobs, rounds).items():
                    print(f"{measure.__name__.replace('_', ' '):16} {name:10} {taken:8.2f} ms")
        finally:
            user.leave()
            served.stop()


if __name__ == "__main__":
    main()
