"""The main job of an installed `ai`, with no terminal and nothing but the standard library.

On any platform: python -m tests.release.main_job [PROGRAM]
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.model_server import ModelServer, answer, commands

# All that a program on Windows needs of its caller's environment.
_INHERITED = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TEMP", "TMP")


class Visitor:
    """Has an empty home, and a key for `server`."""

    def __init__(self, argv, home, server, **env):
        self._argv, self.server = [str(word) for word in argv], server
        self.folder = home / "project"
        self.folder.mkdir(parents=True)
        self.env = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            "HOME": str(home),
            "USERPROFILE": str(home),
            "AI_CLI_SHELL": "powershell" if sys.platform == "win32" else "bash",
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "OPENAI_BASE_URL": server.url,
            "OPENAI_API_KEY": "test-key-not-real",
            **env,
        }

    def run(self, *words, status=0, input="", **env):
        result = subprocess.run(
            [*self._argv, *words],
            cwd=self.folder,
            env={**self.env, **env},
            input=input,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
            timeout=240,
        )
        assert result.returncode == status, f"{words}: {result.returncode}\n{result.stderr}"
        assert "Traceback" not in result.stderr, result.stderr
        assert "a bug in ai" not in result.stderr, result.stderr
        return result


def check_main_job(visitor):
    """Its commands mean the same in bash and in PowerShell."""
    server, log = visitor.server, visitor.folder / "old.log"
    log.write_text("kept for years")
    (visitor.folder / "inner").mkdir()

    server.reply(commands("rm old.log", risk="risky"))
    unasked = visitor.run("delete the old log", status=130)
    assert "rm old.log" in unasked.stderr
    assert "--yes" in unasked.stderr
    assert "delete the old log" in server.requests[-1].text
    assert log.exists()

    (offer,) = json.loads(visitor.run("--json", "--yes", "delete old.log").stdout)["commands"]
    assert (offer["risk"], offer["status"], log.exists()) == ("risky", 0, False)
    # Which files a PowerShell command touches is not read, so no undo is promised there.
    if visitor.env["AI_CLI_SHELL"] != "powershell":
        assert offer["undo"] == "full"
        visitor.run("undo", "--yes")
        assert log.read_text() == "kept for years"

    server.reply(commands("cd inner", "echo here > mark"))
    visitor.run("--yes", "go inside and leave a mark")
    assert (log.parent / "inner" / "mark").exists()

    server.reply(answer("The disk is **full**."))
    assert "full" in visitor.run("why did this fail", input="No space left").stderr
    assert "No space left" in server.requests[-1].text

    assert "go inside and leave a mark" in visitor.run("history").stdout


if __name__ == "__main__":
    program = shutil.which(sys.argv[1] if sys.argv[1:] else "ai")
    with TemporaryDirectory() as scratch, ModelServer() as model:
        check_main_job(Visitor([os.path.abspath(program)], Path(scratch).resolve(), model))
    print("The main job works.")
