import gzip
import shutil

import pytest

from ai_cli.agent.verification.findings import findings
from ai_cli.core.verdict import Facts
from ai_cli.safety.assess import assess
from ai_cli.shells.shell import Shell
from ai_cli.system import debug
from tests.support.user import PATH

FILES = "a.txt run.sh data.json old.tar.gz logs/app.log docs/notes.md docs/your_first_app.md"


class Machine:
    """A small project, and a place to install programs. Commands are only read, never run."""

    def __init__(self, root):
        self.home, self.folder, self.prefix = root, root / "project", root / "prefix"
        self.environment = {"PATH": f"{self.prefix}/bin:{PATH}", "HOME": str(root)}
        for name in FILES.split():
            self.write(self.folder / name)

    def write(self, path, text=""):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())

    def install(self, name, page=None, ending=".1.gz", body=""):
        self.write(self.prefix / "bin" / name, f"#!/bin/sh\n> {self.home}/ran\n{body}")
        (self.prefix / "bin" / name).chmod(0o755)
        if page:
            self.write(self.prefix / "share/man/man1" / f"{name}{ending}", page)

    def check_all(self, *commands, request="go", shell="bash", **more):
        program = {"powershell": "pwsh", "cmd": "true", "nu": "false"}.get(shell, shell)
        shell = Shell("sh" if shell == "nu" else shell, shutil.which(program, path=PATH))
        facts = Facts(shell.name, str(self.folder), str(self.home), self.environment, "linux")
        facts = facts._replace(**more)
        return findings(request, [assess(command, facts) for command in commands], facts, shell)

    def check(self, *commands, **options):
        """The findings for the last command."""
        return self.check_all(*commands, **options)[-1]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.setenv("AI_CLI_HOME", str(tmp_path / "settings"))
    # A check that fails is silent, which must not pass for having found nothing.
    failures = []
    monkeypatch.setattr(debug, "log", lambda *words: failures.append(words))
    machine = Machine(tmp_path)
    machine.failures = failures
    yield machine
    assert not failures
    assert not (tmp_path / "ran").exists()
