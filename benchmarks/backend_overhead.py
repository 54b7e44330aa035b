"""What `ai` adds to calling Codex, Claude Code or Local Operator directly.

A request is timed through `ai --print`, from exec to exit, and as the very call that `ai` makes:
the same arguments, files and prompt, or the same HTTP body. The two take turns. The model is a
loopback server that answers at once, so none of our work can hide behind its thinking.

    script/setup.d/coding-clis && script/setup.d/local-operator
    python -m benchmarks.backend_overhead [--rounds N]      # as root, or under `unshare -rn`
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from ai_cli.backends.coding_cli.claude import Claude
from tests.support import programs, wire_formats
from tests.support.model_server import ModelServer, commands
from tests.support.network import LoopbackOnly
from tests.support.user import AI, User

REQUEST = "list the five biggest files"
COMMAND = "ls -S | head -n 5"
Call = Callable[[], object]
# `ai`, keeping in the folder that it is given first what it hands to the program or the server.
RECORDING_AI = """
import json, os, shutil, sys
from ai_cli.__main__ import main
from ai_cli.backends.child import Child
from ai_cli.system.http import Http

kept, start, send, request = sys.argv.pop(1), Child.__init__, Child.send, Http.request
def keep(name, data):
    with open(os.path.join(kept, name), "wb") as file:
        file.write(data)
def starting(self, argv, folder, variables):
    scratch = os.path.dirname(folder)
    shutil.copytree(scratch, kept, dirs_exist_ok=True)
    keep("argv", json.dumps(argv).replace(scratch, kept).encode())
    start(self, argv, folder, variables)
def sending(self, data):
    keep("prompt", data)
    send(self, data)
def requesting(self, method, url, headers=None, body=None):
    if url.endswith("/edit"):
        keep("url", url.encode())
        keep("prompt", body)
    return request(self, method, url, headers, body)
Child.__init__, Child.send, Http.request = starting, sending, requesting
main()
"""


def direct_call(user: User, backend: str) -> Call:
    kept = Path(tempfile.mkdtemp(dir=user.home))
    arguments = ("-c", RECORDING_AI, str(kept), "--backend", backend, "--print", REQUEST)
    user.run(*arguments, program=str(Path(AI).with_name("python")))
    prompt = (kept / "prompt").read_bytes()

    def post() -> None:
        host, _, path = (kept / "url").read_text().removeprefix("http://").partition("/")
        connection = HTTPConnection(host)
        connection.request("POST", f"/{path}", prompt, {"Content-Type": "application/json"})
        assert COMMAND.encode() in connection.getresponse().read()
        connection.close()

    def run() -> None:
        argv, env = json.loads((kept / "argv").read_text()), {**user.env, **Claude.variables}
        done = subprocess.run(argv, input=prompt, cwd=kept / "empty", env=env, capture_output=True)
        assert COMMAND.encode() in done.stdout

    return post if backend == "localop" else run


def compare(user: User, backend: str, rounds: int) -> None:
    def through_ai() -> None:
        assert user.run("--backend", backend, "--print", REQUEST).stdout == f"{COMMAND}\n"

    direct = direct_call(user, backend)
    samples = [(*milliseconds(through_ai), *milliseconds(direct)) for _ in range(rounds)]
    ours, our_cpu, bare, bare_cpu = map(median, zip(*samples, strict=True))
    figures = (bare, ours, ours - bare, our_cpu - bare_cpu)
    print(f"{backend:8}", *(f"{figure:8.0f} ms" for figure in figures), f"{ours / bare:6.2f}")


def milliseconds(call: Call) -> tuple[float, float]:
    """On the clock, and of processor time in the programs that it ran: a load changes that less."""

    def now() -> tuple[float, float]:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter() * 1000, (used.ru_utime + used.ru_stime) * 1000

    clock, processor = now()
    call()
    clock_after, processor_after = now()
    return clock_after - clock, processor_after - processor


def measure(scratch: Path, server: ModelServer, rounds: int) -> None:
    user, reply = User(scratch), commands(COMMAND)
    for name in ("path", "operator"):
        (scratch / name).mkdir()
    user.env["PATH"] = programs.path_without_coding_clis(scratch / "path")
    programs.install_codex(user, server)
    programs.install_claude(user, server)
    print(f"load {os.getloadavg()[0]:.1f}, medians of {rounds}")
    print("back end      direct  through ai       added   added CPU  ratio")
    server.reply(wire_formats.responses(reply))
    compare(user, "codex", rounds)
    server.reply(wire_formats.messages(("StructuredOutput", reply)))
    compare(user, "claude", rounds)
    server.reply(reply)
    with programs.LocalOperator(scratch / "operator", server.url, user.env["PATH"]) as operator:
        user.env["LOCALOP_BASE_URL"] = operator.url
        compare(user, "localop", rounds)
    user.leave()


def main() -> None:
    parser = argparse.ArgumentParser(description="Time ai against the programs that it drives.")
    parser.add_argument("--rounds", type=int, default=21)
    rounds = parser.parse_args().rounds
    with LoopbackOnly().entered(), ModelServer() as server, tempfile.TemporaryDirectory() as name:
        measure(Path(name), server, rounds)


if __name__ == "__main__":
    main()
