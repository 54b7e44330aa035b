"""The wheel, built from the sdist and installed with its declared dependencies alone."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.release.main_job import Visitor, check_main_job
from tests.support.user import ROOT

pytestmark = pytest.mark.xdist_group("wheel")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")

    def uv(*words):
        subprocess.run([Path(sys.executable).with_name("uv"), "-q", *words], cwd=folder, check=True)

    uv("build", ROOT, "--python", sys.executable, "--out-dir", "dist")
    uv("venv", "--python", sys.executable, "venv")
    (wheel,) = folder.glob("dist/*.whl")
    uv("pip", "install", "--python", "venv", "--constraint", ROOT / "constraints.txt", wheel)
    return folder / "venv"


@pytest.fixture
def visitor(prefix, tmp_path, server):
    return Visitor([prefix / "bin" / "ai"], tmp_path, server, PATH="/usr/bin:/bin")


def files_in(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in paths if path.is_file()}


def test_it_holds_every_file_of_the_package_and_the_manual_page(prefix):
    (package,) = prefix.glob("lib/*/site-packages/ai_cli")
    assert files_in(package) == files_in(ROOT / "src" / "ai_cli")
    assert (prefix / "share/man/man1/ai.1").read_bytes() == (ROOT / "man/ai.1").read_bytes()


def test_the_main_job(visitor):
    check_main_job(visitor)


def test_the_second_run_compiles_nothing(visitor):
    """uv installs no bytecode, so the first run has to leave it."""
    visitor.run("say hello")
    log = visitor.run("say hello", PYTHONVERBOSE="1").stderr
    loaded = re.findall(r"code object from '?(\S+site-packages\S+\.pyc?)", log)
    assert any("urllib3" in path for path in loaded)
    assert [path for path in loaded if path.endswith(".py")] == []


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
def test_init(visitor, user, shell):
    assert visitor.run("init", shell).stdout == user.run("init", shell).stdout != ""


@pytest.mark.parametrize(
    ("extra", "words"),
    [("ssh", ["serve"]), ("voice", ["--voice=memo.wav"]), ("mcp", ["--profile", "work", "hello"])],
)
def test_a_missing_extra_is_named(visitor, extra, words):
    settings = visitor.folder.parent / ".ai-cli" / "config.toml"
    settings.parent.mkdir()
    settings.write_text('[profiles.work]\nmcp = ["wiki"]\n[mcp.wiki]\ncommand = "true"\n')
    message = visitor.run(*words, status=125).stderr
    assert f"'.[{extra}]'" in message
    assert len(message.splitlines()) <= 2
