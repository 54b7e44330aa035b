"""Tries a built archive with no Python on PATH. Too slow to build for every run, so on request:

AI_TEST_ARCHIVE=$(script/build-archive) script/test tests/release/check_archive.py
"""

import json
import os
import shutil
import ssl
import subprocess
from pathlib import Path

import psutil
import pytest
import trustme

from tests.integration.shells import KINDS, POSIX, Shell, write_startup_file
from tests.release.main_job import Visitor, check_main_job
from tests.support.local_model import local_model  # noqa: F401
from tests.support.model_server import ModelServer, commands
from tests.support.programs import path_without_coding_clis
from tests.support.user import User

pytestmark = pytest.mark.xdist_group("archive")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive") / "with space"
    folder.mkdir()
    archive = os.environ["AI_TEST_ARCHIVE"]
    subprocess.run(["tar", "-xf", archive, "-C", folder, "--strip-components=1"], check=True)
    return folder


@pytest.fixture(scope="module")
def programs(unpacked, tmp_path_factory):
    """The whole PATH: the system's programs less Python, and a link to `ai`."""
    folder = tmp_path_factory.mktemp("bin")
    path_without_coding_clis(folder)
    for program in {*folder.glob("python*"), *folder.glob("ai")}:
        program.unlink()
    (folder / "ai").symlink_to(unpacked / "bin" / "ai")
    assert shutil.which("python3", path=folder) is None
    return folder


@pytest.fixture
def user(tmp_path, server, programs):
    user = User(tmp_path, server)
    user.env["PATH"] = str(programs)
    yield user
    user.leave()


def test_the_main_job_whatever_python_settings_the_user_has(programs, tmp_path, server):
    (tmp_path / "json.py").write_text("raise SystemExit('not ours')")
    settings = {"PATH": str(programs), "PYTHONHOME": "/nowhere", "PYTHONPATH": str(tmp_path)}
    check_main_job(Visitor([programs / "ai"], tmp_path, server, **settings))


def test_commands_get_the_environment_of_the_user_alone(user):
    shown = user.run("--yes", "--run", "env", program="ai").stdout
    added = {line.partition("=")[0] for line in shown.splitlines()} - set(user.env)
    assert added <= {"PWD", "SHLVL", "_"}


@pytest.mark.parametrize("name", POSIX)
def test_the_integration_changes_the_folder_of_the_shell(user, server, name):
    (user.folder / "inner").mkdir()
    write_startup_file(user, name, KINDS[name].loading)
    server.reply(commands("cd inner"))
    with Shell(user, name) as shell:
        shell.enter("ai go inside").answer("y").done()
        assert shell.value("$PWD") == str(user.folder / "inner")


def test_the_interactive_mode(user, server):
    server.reply(commands("expr 6000 + 42"))
    terminal = user.spawn("-c", "ai", program="/bin/sh")
    terminal.see("ai>").send("add them up\r")
    terminal.answer("y").see("6042")


def test_https_trusts_the_system_and_no_stranger(unpacked, user, tmp_path):
    query = "import ssl; print(ssl.get_default_verify_paths().openssl_capath)"
    (python,) = (path for path in unpacked.glob("runtime/bin/*") if path.suffix != "._pth")
    assert user.run("-c", query, program=python).stdout == "/etc/ssl/certs\n"

    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with ModelServer(context) as secure:
        secure.reply(commands("ls"))
        user.env["OPENAI_BASE_URL"] = secure.url
        assert "certificate" in user.run("--print", "list", program="ai").stderr
        user.env["SSL_CERT_FILE"] = str(tmp_path / "ca.pem")
        assert user.run("--print", "list", program="ai").stdout == "ls\n"


def test_the_embedded_model_runs_on_the_libraries_in_the_archive(unpacked, user, local_model):  # noqa: F811
    model = ("--backend", "local", "--model", os.environ.get("AI_TEST_MODEL", str(local_model)))
    try:
        result = user.run(*model, "--json", "show the last 7 lines of tides.txt", program="ai")
        assert json.loads(result.stdout)["commands"]
        record = json.loads((user.home / ".ai-cli" / "local" / "server.json").read_text())
        loaded = [Path(part.path) for part in psutil.Process(record["pid"]).memory_maps()]
        for library in ("libgomp", "libstdc++", "xllamacpp"):
            (path,) = (path for path in loaded if path.name.startswith(library))
            assert path.is_relative_to(unpacked)
    finally:
        user.run("local", "stop", program="ai")
