"""Through the installed program."""

import json

from tests.support.model_server import commands

TRUSTING = "[safety]\nalways_confirm = false\n"


def test_a_correct_reply_is_asked_for_once(user, server):
    server.reply(commands("ls -la"))
    assert user.run("--print", "list files").stdout == "ls -la\n"
    assert len(server.requests) == 1


def test_the_finding_goes_back_and_the_correction_is_shown_clean(user, server):
    (user.folder / "notes.md").touch()
    server.reply(commands("cat notes.txt"), commands("cat notes.md"))
    result = user.run("--dry-run", "show my notes")
    assert "notes.txt does not exist; did you mean notes.md?" in server.requests[1].text
    assert "$ cat notes.md" in result.stderr
    assert "warning" not in result.stderr
    assert "notes.txt" not in result.stderr


def test_a_remaining_finding_is_a_warning_and_stops_auto_run(user, server):
    user.configure(TRUSTING)
    server.reply(commands("echo $((6 * 7)); cat missing.txt"))
    terminal = user.spawn("go").see("warning: missing.txt does not exist").answer("n")
    assert terminal.finish() == 130
    assert len(server.requests) == 2
    (user.folder / "missing.txt").touch()
    assert user.run("go").stdout == "42\n"


def test_scripts_get_the_warnings(user, server):
    server.reply(commands("nosuch"))
    (offered,) = json.loads(user.run("--json", "--dry-run", "go").stdout)["commands"]
    assert offered["warnings"] == ["nosuch is not installed"]
