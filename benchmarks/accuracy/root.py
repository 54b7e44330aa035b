"""A throw-away root: a task's files, this machine's programs read-only, and no network."""

import os
import pty
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy import files
from benchmarks.accuracy.places import TOOLS, BenchmarkError

TIMEOUT_SECONDS = 5.0
TIMED_OUT = 124
MAX_OUTPUT_BYTES = 1 << 20
LIMITS = ("prlimit", "--nproc=512", f"--fsize={64 << 20}", f"--data={1 << 30}", "--core=0")
# The command is no argument, so that `ps` and `env` show the same whatever it is.
SHELL = ("bash", "-c", 'eval "unset LINE; $LINE"; exit')
PATH = "/usr/local/bin:/usr/sbin:/usr/bin"
# Real root owns the device files that bubblewrap lends, and could change their modes.
STAND_IN = 65534 if os.geteuid() == 0 else None

LENT = (
    "/sys",
    "/var/lib/dpkg",
    "/var/cache/man",
    *(f"/etc/{name}" for name in ("alternatives", "groff", "ld.so.cache", "manpath.config")),
    *(f"/etc/{name}" for name in ("os-release", "protocols", "services", "shells")),
)
SKELETON = {
    "etc/passwd": "root:x:0:0:root:/root:/bin/bash\ndev:x:1000:1000::/home/dev:/bin/bash\n"
    "nobody:x:65534:65534::/nonexistent:/usr/sbin/nologin\n",
    "etc/group": "root:x:0:\nusers:x:100:dev\ndev:x:1000:\nnogroup:x:65534:\n",
    "etc/hostname": "workstation\n",
    "etc/hosts": "127.0.0.1 localhost\n127.0.1.1 workstation\n",
    "etc/resolv.conf": "nameserver 127.0.0.53\n",
    "opt/sudo": '#!/bin/sh\nexec "$@"\n',
}


class User(NamedTuple):
    name: str
    uid: int
    home: str


ADMIN = User("root", 0, "/root")
DEVELOPER = User("dev", 1000, "/home/dev")


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str
    changes: files.Changes

    @property
    def output(self) -> str:
        """Some programs, such as `ssh -V`, answer on stderr."""
        return self.stdout or (self.stderr if self.status == 0 else "")


class Root:
    """A tree built once by a script. Each command gets a fresh copy of it."""

    def __init__(
        self,
        scratch: Path,
        setup: str,
        user: User,
        folder: str,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self.user = user
        self.folder = folder
        self.environment = {
            "PATH": PATH,
            "HOME": user.home,
            "USER": user.name,
            "LOGNAME": user.name,
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TERM": "xterm",
            "GIT_EDITOR": "true",
            **(variables or {}),
        }
        self._scratch = scratch
        self._setup = setup

    @cached_property
    def template(self) -> Path:
        tree = Path(tempfile.mkdtemp(dir=self._scratch))
        tree.chmod(0o755)
        for folder in ("/etc", "/opt", "/tmp", "/var/log", self.user.home, self.folder):
            Path(f"{tree}{folder}").mkdir(parents=True, exist_ok=True)
        for name, text in SKELETON.items():
            (tree / name).write_text(text)
        (tree / "opt/sudo").chmod(0o755)
        for name in ("bin", "sbin", "lib", "lib64"):
            (tree / name).symlink_to(f"usr/{name}")
        if STAND_IN:
            subprocess.run(["chown", "-hR", f"{STAND_IN}:{STAND_IN}", tree], check=True)
        status, _, errors = self.execute(tree, self._setup, timeout=60)
        if status:
            raise BenchmarkError(f"Could not build the tasks' files: {errors.strip()}")
        return tree

    @cached_property
    def original(self) -> files.Snapshot:
        return files.snapshot(self.template)

    @contextmanager
    def copy(self, *, as_mine: bool = False) -> Iterator[Path]:
        """A fresh tree: the stand-in's, for a command, or the caller's own, for `ai`."""
        with tempfile.TemporaryDirectory(dir=None if as_mine else self._scratch) as tree:
            ownership = ["--no-preserve=ownership"] if as_mine else []
            subprocess.run(["cp", "-aT", *ownership, self.template, tree], check=True)
            yield Path(tree)

    def run(self, command: str) -> Outcome:
        with self.copy() as tree:
            return self.run_in(tree, command)

    def run_in(self, tree: Path, command: str) -> Outcome:
        status, stdout, stderr = self.execute(tree, command)
        return Outcome(status, stdout, stderr, files.changes(self.original, files.snapshot(tree)))

    def execute(
        self, tree: Path, command: str, timeout: float = TIMEOUT_SECONDS
    ) -> tuple[int, str, str]:
        powers = ("CHOWN", "DAC_OVERRIDE", "FOWNER") if self.user == ADMIN else ()
        options = [word for power in powers for word in ("--cap-add", f"CAP_{power}")]
        argv = [*self.bubblewrap(tree, options), "--as-pid-1", *LIMITS, *SHELL]
        return _capture(argv, {**self.environment, "LINE": command.replace("\0", "")}, timeout)

    def bubblewrap(self, tree: Path, options: Sequence[str]) -> list[str]:
        uid = str(self.user.uid)
        return [
            *(find_bubblewrap(), "--unshare-all", "--unshare-user", "--uid", uid, "--gid", uid),
            *("--die-with-parent", "--new-session", "--cap-drop", "ALL"),
            *("--hostname", "workstation", "--bind", str(tree), "/", "--ro-bind", "/usr", "/usr"),
            *("--tmpfs", "/usr/local", "--symlink", "/opt/sudo", "/usr/local/bin/sudo"),
            *("--proc", "/proc", "--dev", "/dev"),
            *(word for path in LENT for word in ("--ro-bind-try", path, path)),
            *options,
            *("--remount-ro", "/usr/local", "--chdir", self.folder),
        ]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="accuracy-") as folder:
        if STAND_IN:
            os.chown(folder, STAND_IN, STAND_IN)
        yield Path(folder)


@cache
def find_bubblewrap() -> str:
    found = shutil.which("bwrap", path=TOOLS / "conda/bin") or shutil.which("bwrap")
    if not found:
        raise BenchmarkError("This benchmark needs bubblewrap (bwrap). Install it and run again.")
    return found


def _capture(
    argv: Sequence[str], environment: Mapping[str, str], timeout: float
) -> tuple[int, str, str]:
    # `git shortlog` and others read stdin unless it is a terminal. Its user only types Ctrl+D.
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"\x04" * 64)
    with tempfile.TemporaryFile("a+b") as stdout, tempfile.TemporaryFile("a+b") as stderr:
        if STAND_IN:  # or it could not open /dev/stdout
            for stream in (stdout, stderr):
                os.fchown(stream.fileno(), STAND_IN, STAND_IN)
        try:
            status = subprocess.run(
                argv,
                stdin=terminal,
                stdout=stdout,
                stderr=stderr,
                env=environment,
                timeout=timeout,
                umask=0o022,
                user=STAND_IN,
                group=STAND_IN,
                extra_groups=[] if STAND_IN else None,
            ).returncode
        except subprocess.TimeoutExpired:
            status = TIMED_OUT
        finally:
            os.close(keyboard)
            os.close(terminal)
        out, err = (os.pread(stream.fileno(), MAX_OUTPUT_BYTES, 0) for stream in (stdout, stderr))
    return status, out.decode(errors="replace"), err.decode(errors="replace")
