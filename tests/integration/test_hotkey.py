import random
import threading

import pytest

from tests.integration.shells import ALL, HOTKEY, KINDS, POSIX
from tests.support.model_server import answer, commands, error
from tests.support.user import wait_until

SECRET = "ghp_" + "a1B2" * 9
ESCAPE = "\x1b"


def press(shell, line, expected, key=HOTKEY):
    """Types `line` and the hotkey, and waits until the line is drawn again."""
    shell.send(line + key)
    return shell.see(expected).see(f"<{shell.count}> ")


@pytest.mark.parametrize("name", ALL)
def test_the_line_becomes_a_command(name, start, user, server):
    shell = start(name, KINDS[name].loading)
    typed = '--help isn\'t $(touch evil) `x` * "quoted" \\ !! ü'
    server.reply(commands("touch made"))
    press(shell, typed, "risky")
    assert server.requests[0].text.endswith(typed)
    assert len(server.requests) == 1
    assert not list(user.folder.iterdir())
    shell.do(" too")
    assert sorted(path.name for path in user.folder.iterdir()) == ["made", "too"]
    server.reply(commands("mkdir sub # first", "cd sub", "touch a; false", "touch never"))
    press(shell, "undo", "risky").do()
    assert server.requests[1].text.endswith("undo")
    assert [path.name for path in (user.folder / "sub").iterdir()] == ["a"]


@pytest.mark.parametrize("name", ALL)
def test_the_line_is_kept(name, start, user, server):
    shell, arrived = start(name), threading.Event()

    def hang(request):
        arrived.set()
        server.closing.wait()
        return answer("Late.")

    def with_secret(request):
        return commands("echo " + request.text.split()[-1])

    for number, (reply, expected) in enumerate(
        [
            (error(401, "Bad key"), "ai:"),
            (answer("Forty-two."), "Forty-two."),
            (commands("echo \x1b[2Khidden"), "could not see"),
        ]
    ):
        server.reply(reply)
        press(shell, f"touch kept{number}", expected).do()
        assert (user.folder / f"kept{number}").exists()
    server.reply(with_secret)
    press(shell, f"touch {SECRET}", "would enter your history").do()
    assert (user.folder / SECRET).exists()
    server.reply(hang)
    shell.send("touch cancelled" + HOTKEY)
    shell.see("Thinking")
    wait_until(arrived.is_set)
    shell.send("\x03")
    shell.see(f"<{shell.count}> ").do()
    assert (user.folder / "cancelled").exists()
    assert not list((user.home / "tmp").glob("ai.*"))


@pytest.mark.parametrize("name", ALL)
def test_vi_keymaps_and_another_key(name, start, user, server):
    user.configure('[keys]\nhotkey = "Ctrl+O"')
    shell = start(name, KINDS[name].vi_mode)
    server.reply(commands("touch inserting"), commands("touch commanding"))
    press(shell, "first", "risky", "\x0f").do()
    shell.send("second")
    shell.see("d").send(ESCAPE)
    # The cursor steps back once the shell has told Esc from the start of a longer key.
    shell.expect(["\b", r"\x1b\[\d*D"])
    press(shell, "", "risky", "\x0f").do()
    assert sorted(path.name for path in user.folder.iterdir()) == ["commanding", "inserting"]


@pytest.mark.parametrize("name", POSIX)
def test_a_dangerous_command_still_needs_a_typed_yes(name, start, user, server):
    server.reply(commands("rm -rf ~"))
    shell = start(name)
    press(shell, "wipe it all", "DANGEROUS").enter().see("Type yes").send("\r")
    shell.done()
    assert user.folder.exists()


@pytest.mark.parametrize("name", ["bash", "zsh"])
def test_enter_runs_what_was_shown(name, start, user, server):
    shell = start(name)
    pieces = ["!", "!!", "!x", "'", " ", "\t", "\n", "é", "語", "#", "^", "%", "*", "-n"]
    chance = random.Random(4)
    for _ in range(4):
        text = "".join(chance.choices(pieces, k=12))
        server.reply(commands(f'printf %s "{text}" > got # > other'))
        press(shell, "write", "risky").do()
        assert (user.folder / "got").read_text() == text
    assert not (user.folder / "other").exists()
    shell.do("echo expanded >> again")
    shell.do("!!")
    assert (user.folder / "again").read_text() == "expanded\n" * 2


def test_a_hotkey_that_cannot_be_bound_is_named(user):
    user.configure('[keys]\nhotkey = "ctrl+t"')
    result = user.run("init", "bash")
    assert "keys.hotkey is 'ctrl+t'" in result.stderr
    assert r"'\C-g'" in result.stdout
