import configparser
import pkgutil
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

import pytest

import ai_cli
from tests.release.main_job import Visitor, check_main_job
from tests.support.model_server import commands
from tests.support.programs import path_without_coding_clis
from tests.support.user import AI, PATH, ROOT

AS_WINDOWS = str(Path(__file__).with_name("as_windows.py"))


def test_the_smoke_test_of_the_workflow():
    argv = [sys.executable, "-m", "tests.release.main_job", AI]
    assert b"works" in subprocess.run(argv, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout


def test_only_the_modules_listed_as_posix_fail_to_import_on_windows(user):
    listed = configparser.ConfigParser()
    listed.read(ROOT / ".github" / "mypy-portable.ini")
    patterns = listed.sections()[1].removeprefix("mypy-").split(",")
    modules = [module.name for module in pkgutil.walk_packages(ai_cli.__path__, "ai_cli.")]
    failed = user.run(AS_WINDOWS, "--import", *modules, program=sys.executable).stdout.split()
    assert "ai_cli.execution.live.relay" in failed
    assert [name for name in failed if not any(fnmatch(name, p) for p in patterns)] == []


@pytest.mark.parametrize("shell", ["powershell", "bash"])
def test_the_main_job_on_the_windows_path(tmp_path, server, shell):
    argv = [sys.executable, AS_WINDOWS]
    check_main_job(Visitor(argv, tmp_path, server, AI_CLI_SHELL=shell, PATH=PATH))


def test_the_subcommands_on_the_windows_path(user, server, tmp_path_factory):
    user.env["PATH"] = path_without_coding_clis(tmp_path_factory.mktemp("bin"))
    server.reply(commands("echo hello"))
    (user.folder / "a.txt").touch()
    for status, *words in [
        (0, "doctor"),
        (0, "config", "set", "min_certainty", "90"),
        (0, "config", "set", "always_confirm", "false"),
        (0, "greet me"),
        (0, "-c", "greet me again"),
        (0, "init", "powershell"),
        (0, "memory", "add", "staging", "port 2229"),
        (0, "local", "status"),
        (0, "--preview", "rm a.txt"),
        (124, "--yes", "--timeout", "0.1", "--run", "sleep 60"),
        (0, "history", "--clear", "--yes"),
        (125, "serve"),
    ]:
        result = user.run(AS_WINDOWS, *words, program=sys.executable)
        assert result.returncode == status, (words, result.stdout, result.stderr)


def test_the_interactive_mode_on_the_windows_path(user, server):
    server.reply(commands("expr 6000 + 42"))
    terminal = user.spawn(AS_WINDOWS, program=sys.executable)
    terminal.see("ai>").send("add them up\r")
    terminal.answer("y").see("6042").see("ai>").send("\x04")
    assert terminal.finish() == 0
