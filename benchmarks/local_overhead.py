"""What `ai` adds to a warm request to the embedded model.

Each request is timed through `ai --print`, from exec to exit, and as the very same HTTP body sent
straight to the same server. The two take turns, and neither follows a request in the same words,
so both find the same part of the prompt cached.

    python benchmarks/local_overhead.py [--model FILE_OR_REPOSITORY]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from ai_cli.backends.local import record
from ai_cli.backends.local.backend import LocalBackend
from ai_cli.config import settings
from ai_cli.system.http import Http

REQUESTS = (
    "find all files larger than 10MB",
    "count the lines in all python files",
    "show which process listens on port 8080",
    "compress the docs folder into an archive",
    "list the five biggest folders here",
    "search for TODO in every file",
)
# `ai`, writing the bodies of its chat requests, one a line, to the file that it is given first.
RECORDING_AI = """
import sys
from ai_cli.__main__ import main
from ai_cli.system.http import Http

send, bodies = Http.request, open(sys.argv.pop(1), "wb", buffering=0)
def request(self, method, url, headers=None, body=None):
    if url.endswith("/chat/completions"):
        bodies.write(body + b"\\n")
    return send(self, method, url, headers, body)
Http.request = request
sys.exit(main())
"""
AI = str(Path(sys.executable).with_name("ai"))


def seconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def ask(request: str, program: tuple[str, ...] = (AI,)) -> None:
    subprocess.run(
        [*program, "--print", request], check=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    )


def bodies_of(request: str, scratch: Path) -> bytes:
    ask(request, (sys.executable, "-c", RECORDING_AI, str(scratch / "body")))
    return (scratch / "body").read_bytes()


def ask_bare(bodies: bytes) -> None:
    server = record.read()
    assert server
    http = Http(socket_path=server.socket_path)
    headers = {"Authorization": f"Bearer {server.key}"}
    for body in bodies.splitlines():
        with http.request("POST", f"{server.url}/v1/chat/completions", headers, body) as response:
            assert response.status == 200
            response.read()


def stop() -> None:
    subprocess.run([AI, "local", "stop"], check=True, capture_output=True)


def measure(scratch: Path, rounds: int) -> None:
    print(f"first start             {seconds(ask, REQUESTS[0]):.2f} s")
    stop()
    print(f"start with saved prompt {seconds(ask, REQUESTS[0]):.2f} s")
    bodies = [bodies_of(request, scratch) for request in REQUESTS]
    ours: list[list[float]] = [[] for _ in REQUESTS]
    bare: list[list[float]] = [[] for _ in REQUESTS]
    for _ in range(rounds):
        for index, request in enumerate(REQUESTS):
            ours[index].append(seconds(ask, request))
            other = index - len(REQUESTS) // 2
            bare[other].append(seconds(ask_bare, bodies[other]))
    through_ai, direct = (sum(map(median, times)) / len(REQUESTS) for times in (ours, bare))
    print(f"warm, through ai        {through_ai:.2f} s")
    print(f"warm, bare              {direct:.2f} s")
    print(f"ratio                   {through_ai / direct:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time ai against bare requests to its server.")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    model = LocalBackend(options.model, settings.load(), print).prepare()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "project" / "docs").mkdir(parents=True)
        (scratch / "project" / "main.py").touch()
        os.chdir(scratch / "project")
        os.environ.update(
            AI_CLI_HOME=str(scratch / "home"), AI_CLI_BACKEND="local", AI_CLI_MODEL=model
        )
        try:
            measure(scratch, options.rounds)
        finally:
            stop()


if __name__ == "__main__":
    main()
