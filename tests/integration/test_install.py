"""The saved script, which `ai doctor` installs."""

import pytest

from tests.integration.shells import ALL, KINDS, write_startup_file
from tests.support.model_server import commands


@pytest.mark.parametrize("name", ALL)
def test_doctor_installs_it_once_and_it_follows_the_settings(name, start, user, server):
    path = write_startup_file(user, name)
    before = path.read_text().rstrip("\n")
    path.write_text(before)
    shell = start(name, integrated=False)
    shell.enter("ai doctor").see("Add it?").send("y\r")
    shell.done()
    assert path.read_text().startswith(before + "\n")
    assert path.read_text().count("\n") == before.count("\n") + 2
    shell = start(name, integrated=False)
    assert f"loaded by {path}" in shell.do("ai doctor")
    shell.do("ai config set keys.hotkey alt+e")
    server.reply(commands("touch made"))
    shell = start(name, integrated=False)
    shell.send("make it\x1be")
    shell.see("risky").see("<1> ").do()
    assert (user.folder / "made").exists()


def test_doctor_changes_nothing_unasked_and_mends_the_saved_script(start, user):
    path = write_startup_file(user, "bash", f"# {KINDS['bash'].loading}")
    before = path.read_text()
    assert "not set up" in user.run("doctor").stdout
    shell = start("bash", integrated=False)
    shell.enter("ai doctor").see("Add it?").send("n\r")
    shell.done()
    assert path.read_text() == before
    shell.enter("ai doctor").see("Add it?").send("y\r")
    shell.done()
    saved = user.home / ".ai-cli" / "shell" / "init.bash"
    saved.unlink()
    assert user.run("--norc", "-c", f". {path}", program="bash").stderr == ""
    assert "updated now" in user.run("doctor").stdout
    assert saved.read_text() == user.run("init", "bash").stdout
