"""A scratch home with a guard of its own, driven without starting `ai` for each command."""

import importlib
import os
import pkgutil
import shutil
import stat
import subprocess
import sys
import tempfile
import traceback
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import ai_cli.execution
import ai_cli.safety
from ai_cli.core.verdict import Facts
from ai_cli.execution.rehearsal.stage import Stage
from ai_cli.execution.undo.closing import recover
from ai_cli.execution.undo.guard import FileGuard
from ai_cli.execution.undo.store import Store
from ai_cli.execution.undo.undoing import Undoing
from ai_cli.safety.assess import assess
from ai_cli.shells.shell import Shell
from tests.support.user import PATH

NOBODY = 65534
GIT_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "A"), ("EMAIL", "a@example.org"))
}


class World:
    def __init__(self, root, rehearses=True, cap=10**9, store=None):
        self.home = Path(root, "home")
        self.folder = self.home / "project"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.env = {"HOME": str(self.home), "PATH": PATH, "LANG": "C.UTF-8", **GIT_IDENTITY}
        self.facts = Facts("bash", str(self.folder), str(self.home), self.env, sys.platform)
        self.store = Store(str(store or self.home / ".ai-cli/undo"), cap, 7, refuge=str(root))
        self.stage = _stage(rehearses)
        self.guard = FileGuard(lambda: self.store, lambda: True, lambda: self.stage)

    def sh(self, command):
        options = {"cwd": self.folder, "env": self.env, "stdin": subprocess.DEVNULL}
        return subprocess.run(["bash", "-c", command], capture_output=True, **options)

    def forecast(self, command):
        return self.guard.forecast(assess(command, self.facts), self.facts)

    def preview(self, command):
        return self.guard.preview(assess(command, self.facts), self.facts)

    def back_up(self, command, forecast=None):
        verdict = assess(command, self.facts)
        return self.guard.back_up(verdict, self.facts, forecast or self.forecast(command), command)

    def run(self, command, meanwhile=""):
        """Gives the note that follows the run."""
        backup = self.back_up(command)
        assert not backup.shortfall
        self.sh(command)
        if meanwhile:
            self.sh(meanwhile)
        return backup.finish()

    def undo(self, number=None):
        recover(self.store)
        for record, about in self.store.readable():
            if record.id == number or not (number or about.is_undone or about.is_undo):
                return Undoing(self.store, record).run(lambda cause: None)
        return None

    def tree(self, folder_times=True):
        return tree(self.folder, folder_times)

    def read(self, name):
        return (self.folder / name).read_text()

    def names(self):
        return sorted(os.listdir(self.folder))


@cache
def _stage(rehearses):
    stage = Stage(Shell("bash", "/bin/bash"), {"PATH": PATH if rehearses else "/nonexistent"})
    assert bool(stage.obstacle) != rehearses, stage.obstacle
    return stage


def tree(top, folder_times=True):
    """Every path with its mode, owner, time and bytes. It reads what is locked, too."""
    found = {}

    def visit(path):
        info = os.lstat(path)
        content, is_folder = None, stat.S_ISDIR(info.st_mode)
        if stat.S_ISLNK(info.st_mode):
            content = os.readlink(path)
        elif is_folder or stat.S_ISREG(info.st_mode):
            is_locked = not os.access(path, os.R_OK | (os.X_OK if is_folder else 0))
            if is_locked:
                os.chmod(path, 0o700)
            content = None if is_folder else Path(path).read_bytes()
            for name in os.listdir(path) if is_folder else ():
                visit(os.path.join(path, name))
            if is_locked:
                os.chmod(path, stat.S_IMODE(info.st_mode))
        time = info.st_mtime_ns if folder_times or not is_folder else None
        found[os.path.relpath(path, top)] = (oct(info.st_mode), info.st_uid, time, content)

    visit(str(top))
    return found


def differences(one, other):
    paths = sorted(one.keys() | other.keys())
    return {
        path: (one.get(path), other.get(path)) for path in paths if one.get(path) != other.get(path)
    }


@contextmanager
def scratch(parent=None):
    """Unlike `tmp_path`, another user can reach it."""
    root = os.path.realpath(tempfile.mkdtemp(prefix="undo-test-", dir=parent))
    try:
        yield root
    finally:
        with suppress(OSError):
            subprocess.run(["chmod", "-R", "u+rwx", root], capture_output=True)
        shutil.rmtree(root, ignore_errors=True)


def in_child(job):
    """Runs `job` in a forked process. Gives its exit code, or minus its signal."""
    _import_everything()
    sys.stderr.flush()
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    try:
        job()
    except BaseException as error:
        print(*traceback.format_tb(error.__traceback__), error, file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)


def as_ordinary_user(job):
    def demoted():
        if os.geteuid() == 0:
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
            _stage.cache_clear()
            for name, module in list(sys.modules.items()):
                if name.startswith("ai_cli.") and vars(module).get("USER") == 0:
                    module.USER = NOBODY
        job()

    assert in_child(demoted) == 0


@cache
def _import_everything():
    """Python's own files may be out of an ordinary user's reach."""
    for package in (ai_cli.execution, ai_cli.safety):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if found.name.split(".")[2] not in ("live", "calling_shell"):
                importlib.import_module(found.name)
    for name in ("hashlib", "shlex", "encodings.utf_8_sig", "encodings.unicode_escape"):
        importlib.import_module(name)
