"""The real `ai`, asked from inside a task's root, so that it sees what a user's would."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy.places import CHECKOUT, BenchmarkError
from benchmarks.accuracy.root import PATH, find_bubblewrap
from benchmarks.accuracy.task import Answer, Task

AI = Path(sysconfig.get_path("scripts")) / "ai"
TIMEOUT_SECONDS = 300
# More than one, as a model may fail at any single request.
WARM_UP_REQUESTS = ("print the word ready", "wait one second", "clear the screen")
# The installation is moved, so that it adds no folder to the ones a request could mean.
INSTALLATION = {
    "/usr/local/lib/python": Path(sys.base_prefix),
    "/usr/local/lib/packages": Path(sysconfig.get_path("purelib")),
    "/usr/local/lib/ai": AI,
}
CALL = (f"/usr/local/lib/python/bin/python{sysconfig.get_python_version()}", "/usr/local/lib/ai")
LIBRARY_PATHS = {
    "PYTHONPATH": "/usr/local/lib/source:/usr/local/lib/packages",
    "LD_LIBRARY_PATH": "/usr/local/lib/python/lib",
}
NETWORK_FILES = ("/etc/resolv.conf", "/etc/hosts", "/etc/ssl/certs")
ACCOUNT_VARIABLES = (
    *("AI_CLI_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENROUTER_API_KEY"),
    *("ANTHROPIC_API_KEY", "CLAUDE_CONFIG_DIR", "CODEX_HOME"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
)


class Choice(NamedTuple):
    """The flags of `ai` that choose who answers."""

    backend: str | None = None
    model: str | None = None
    endpoint: str | None = None
    profile: str | None = None

    @property
    def embedded(self) -> bool:
        return self.backend in (None, "local") and not self.endpoint and not self.profile

    @property
    def flags(self) -> list[str]:
        chosen = self._replace(backend="local") if self.embedded else self
        return [f"--{name}={value}" for name, value in chosen._asdict().items() if value]


class Product:
    def __init__(
        self, choice: Choice, home: Path, lent: Sequence[Path], variables: Mapping[str, str]
    ) -> None:
        self._choice = choice
        self._home = home
        self._lent = lent
        self._variables = {**variables, **LIBRARY_PATHS, "AI_CLI_HOME": str(home)}

    def __call__(self, task: Task) -> Answer:
        mounts = [("--ro-bind", str(path), str(path)) for path in self._lent]
        mounts += [("--bind", str(self._home), str(self._home))]
        if not self._choice.embedded:
            mounts += [("--ro-bind-try", path, path) for path in NETWORK_FILES]
        options = [*_installation(self._home), *(word for mount in mounts for word in mount)]
        options += [] if self._choice.embedded else ["--share-net"]
        call = [*CALL, *self._choice.flags, "--print", "--json"]
        environment = {**task.root.environment, **self._variables}
        with task.root.copy(as_mine=True) as tree:
            argv = [*task.root.bubblewrap(tree, options), *call, "--", task.request]
            start = time.perf_counter()
            try:
                done = _run(argv, environment, TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                return Answer("", TIMEOUT_SECONDS, error="timed out")
            return _answer(done, time.perf_counter() - start)


def _installation(home: Path) -> list[str]:
    places = {**INSTALLATION, "/usr/local/lib/source": home / "source"}
    return [word for seen, real in places.items() for word in ("--ro-bind", str(real), seen)]


def _answer(done: subprocess.CompletedProcess[str], seconds: float) -> Answer:
    try:
        reply = json.loads(done.stdout)
    except ValueError:
        reply = {}
    commands = reply.get("commands", [])
    if not commands:
        error = (done.stderr or done.stdout).strip() if done.returncode else ""
        return Answer("", seconds, error=error)
    certainties = [command.get("certainty") for command in commands]
    return Answer(
        "\n".join(command["command"] for command in commands),
        seconds,
        None if None in certainties else min(certainties),
        [warning for command in commands for warning in command["warnings"]],
    )


@contextmanager
def scratch_home() -> Iterator[Path]:
    """An empty AI_CLI_HOME, so that no history or memory of the user's helps."""
    if not AI.exists():
        raise BenchmarkError("`ai` is not installed for this Python. Use the checkout's .venv.")
    with tempfile.TemporaryDirectory(prefix="ai-home-") as folder:
        # A copy, so that edits during a run don't reach it; compiled now, as it will be read-only.
        source = shutil.copytree(CHECKOUT / "src", Path(folder) / "source")
        compileall.compile_dir(source, quiet=2)
        yield Path(folder)


def user_home() -> Path:
    return Path(os.environ.get("AI_CLI_HOME", "~/.ai-cli")).expanduser().resolve()


def model_paths(choice: Choice) -> list[Path]:
    """Where the embedded model may be: the user's downloads, or a file of their choice."""
    paths = [user_home() / "models", *([Path(choice.model)] if choice.model else [])]
    return [path for path in paths if path.is_absolute() and path.exists()]


def with_account(choice: Choice, home: Path, lent: Sequence[Path]) -> Product:
    """`ai` with the network and the user's settings and keys. Its commands get none of these."""
    if (settings := user_home() / "config.toml").exists():
        shutil.copy(settings, home)
    variables = {name: os.environ[name] for name in ACCOUNT_VARIABLES if name in os.environ}
    if lent:
        variables["PATH"] = ":".join([PATH, *map(str, lent)])
    return Product(choice, home, lent, variables)


@contextmanager
def resident_server(choice: Choice, home: Path) -> Iterator[Path]:
    """Start the embedded model outside the roots, where it outlives a request; give its socket."""
    if not model_paths(choice):
        raise BenchmarkError("No model is here. Run `ai local pull`, or give --model FILE.gguf.")
    # It must run from the same paths as its callers: `ai` replaces another installation's server.
    ai = [
        find_bubblewrap(),
        "--dev-bind",
        "/",
        "/",
        "--tmpfs",
        "/usr/local",
        *_installation(home),
        *CALL,
    ]
    environment = {**os.environ, **LIBRARY_PATHS, "AI_CLI_HOME": str(home)}
    if (models := user_home() / "models").exists():
        (home / "models").symlink_to(models)
    try:
        argv = [*ai, *choice.flags, "--print", "--", WARM_UP_REQUESTS[0]]
        done = _run(argv, environment, TIMEOUT_SECONDS, cwd=home)
        sockets = [path for path in home.rglob("*") if path.is_socket()]
        if not sockets:
            raise BenchmarkError(f"The embedded model did not start: {done.stderr.strip()}")
        address = home / "local" / "server.json"
        first = address.read_bytes()
        yield sockets[0]
        if not address.exists() or address.read_bytes() != first:
            print("The model's server was replaced during the run: the waits are not warm ones.")
    finally:
        _run([*ai, "local", "stop"], environment, TIMEOUT_SECONDS)


def _run(
    argv: Sequence[str], environment: Mapping[str, str], timeout: float, cwd: Path | None = None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        argv,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env=environment,
        timeout=timeout,
        cwd=cwd,
    )
