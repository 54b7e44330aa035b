"""From starting the program until the command is there, beside other tools.

Run: python -m benchmarks.request
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import peers
from benchmarks.timing import side_by_side
from tests.support.model_server import ModelServer
from tests.support.user import AI, User

WORDS = ["list the files"]
ROUNDS = 15


def printing(user: User, program: str, *arguments: str, **env: str) -> Callable[[], None]:
    def job() -> None:
        result = user.run(*arguments, *WORDS, program=program, **env)
        assert result.stdout.strip() == peers.COMMAND, result

    return job


def asking(user: User, program: str, *arguments: str, **env: str) -> Callable[[], float]:
    def job() -> float:
        began = time.perf_counter()
        terminal = user.spawn(*arguments, *WORDS, program=program, **env).see(peers.COMMAND)
        taken = time.perf_counter() - began
        terminal.close(force=True)
        return taken

    return job


def peak_megabytes(user: User) -> float:
    quiet = subprocess.DEVNULL
    # A fork starts with this process's peak, so a small program in between measures.
    command = ["/usr/bin/time", "-f", "%M", AI, "--print", *WORDS]
    result = subprocess.run(
        command, cwd=user.folder, env=user.env, stdin=quiet, stdout=quiet, stderr=subprocess.PIPE
    )
    return int(result.stderr.split()[-1]) / 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        user = User(Path(scratch), server)
        server.reply(peers.reply_to_any_tool)
        sgpt, aichat, llm = (
            make(user.home, server.url) for make in (peers.shell_gpt, peers.aichat, peers.llm_cmd)
        )
        times = side_by_side(
            {
                "ai --print": printing(user, AI, "--print"),
                "shell-gpt": printing(user, sgpt.program, *sgpt.request, **sgpt.env),
                "aichat": printing(user, aichat.program, *aichat.request, **aichat.env),
                "ai, to its question": asking(user, AI),
                "llm-cmd, to its question": asking(user, llm.program, *llm.request, **llm.env),
            },
            ROUNDS,
        )
        for name, taken in times.items():
            print(f"{name:28} {taken:7.0f} ms  {taken / times['ai --print']:5.1f} x")
        if os.path.exists("/usr/bin/time"):
            print(f"{'ai --print, peak memory':28} {peak_megabytes(user):7.0f} MB")


if __name__ == "__main__":
    main()
