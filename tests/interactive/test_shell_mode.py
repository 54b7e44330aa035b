"""Real programs inside `ai shell`, and the state of the terminal afterwards."""

import os
import signal

import psutil
import pytest

from tests.interactive.driving import ESCAPE, FISH_4, FLIP, write_rc
from tests.support.model_server import answer
from tests.support.user import wait_until

VI_MODE = {"bash": "set -o vi", "zsh": "bindkey -v", "fish": "fish_vi_key_bindings"}


def test_programs_have_the_terminal(start, shell, user):
    (user.folder / "long").write_text("".join(f"line {n}\n" for n in range(200)))
    window = start(shell, "shell").at_shell()
    # In vim, Ctrl+T indents.
    window.type("vim -u NONE -n note\r").until(lambda: window.fact("alternate_on") == "1")
    window.see("note").type(f"iword{FLIP}{ESCAPE}:wq\r").at_shell()
    assert (user.folder / "note").read_text() == "\tword\n"

    window.type("less long\r").see("line 3").type("G").see("line 199").type("q").at_shell()

    asking = "import getpass; print(getpass.getpass()[::-1])"
    window.type(f"python -c '{asking}'\r").see("Password:").type("hunter2\r").see("2retnuh")
    assert "hunter2" not in window.text()

    window.at_shell().type("sh -c 'echo $((6*7))s; read x; echo got-$x'\r").see("42s")
    window.type("\x1a").at_shell().type("fg\r").see("read x", 3).type("it\r").see("got-it")

    window.at_shell().type('sh -c \'until test "$(stty size)" = "20 70"; do :; done; expr 9 + 90\'')
    window.type("\r").resize(20, 70).see("\n99").at_shell().type(FLIP).at_ai()
    window.resize(25, 90).to_shell().type("stty size\r").see("25 90")


def test_a_flip_keeps_both_lines_and_all_keys(start, shell, user, server):
    server.reply(answer("Understood."))
    window = start(shell).at_ai().type(f"half a requ{FLIP}").at_shell().type("echo half a comm")
    window.type(FLIP).until(lambda: window.row() == "ai> half a requ")
    window.type(FLIP).until(lambda: window.row().endswith("echo half a comm"))
    window.type("and\r").see("\nhalf a command").at_shell()
    # All of it is typed before the shell is back at its prompt.
    window.type(f"sleep 0.2\r{FLIP}\x15touch wrong\r").see("Understood.")
    assert "touch wrong" in server.requests[-1].text
    window.at_ai().type(f"{FLIP}touch right\r").until((user.folder / "right").exists)
    assert not (user.folder / "wrong").exists()


def test_keys_that_fish_4_has_read_ahead_never_run(start, user):
    window = start(FISH_4, "shell").at_shell().type(f"sleep 0.2\r{FLIP}touch wrong\r")
    window.approve("expr 60 + 6").see("\n66").to_shell().type("expr 70 + 7\r").see("\n77")
    assert not (user.folder / "wrong").exists()


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_no_flip_in_the_middle_of_a_command(start, shell):
    window = start(shell, "shell").at_shell().type("echo one \\\r")
    window.until(lambda: window.row().endswith(">")).type(f"tw{FLIP}o\r").see("one two")


def test_vi_mode_starship_and_the_integration(start, shell, user):
    load = "{} | source" if shell == "fish" else 'eval "$({})"'
    tools = [load.format(f"{tool} init {shell}") for tool in ("starship", "ai")]
    write_rc(user, shell, "\n".join([VI_MODE[shell], *tools]))
    window = start(shell).approve("mkdir deep; cd deep")

    def at_starship():
        return window.until(lambda: window.row().endswith("❯"))

    window.at_ai().type(FLIP).see("[shell]")

    def to_command_mode():
        column = window.see("wherex").fact("cursor_x")
        return window.type(ESCAPE).until(lambda: window.fact("cursor_x") != column)

    at_starship().type("ls /no/wherex")
    to_command_mode().type("x\r").see("'/no/where'")
    at_starship().type("#wherex")
    to_command_mode().type(FLIP).see("`ls /no/where` (exit 2)").at_ai()
    assert window.text().count("[shell]") == 1
    window.approve("expr 300 + 33").see("333")
    window.propose("touch edit").type("e").until(lambda: window.row().endswith("touch edit"))
    window.type("ed\r").until((user.folder / "deep/edited").exists)


def test_start_up_files_may_ask_and_may_be_read_again(start, user):
    write_rc(
        user, "bash", "[ $A ] || read -p 'Update? ' A; PS1='$A> ' PROMPT_COMMAND=: PS0=; set -u"
    )
    window = start("bash").at_ai().type(FLIP).see("Update?").type("no\r").see("[shell] no>")
    window.type('source ~/.bashrc; bind \'"\\C-t": "taken"\'\r').see("[shell] no>", 2)
    window.type(FLIP).approve("expr 20 + 2").see("\n22")


def test_a_background_job_goes_on_behind_the_ai_prompt(start, user):
    window = start("bash").approve("(until [ -e go ]; do sleep .05; done; seq 99999; >done) &")
    window.at_ai()
    (user.folder / "go").touch()
    window.until((user.folder / "done").exists).to_shell().see("99999")


def _signal(number, depth):
    def send(window):
        process = psutil.Process(int(window.fact("pane_pid")))
        for _ in range(depth):
            [process] = process.children()
        os.kill(process.pid, number)

    return send


def _in_vim(window):
    window.to_shell().type("vim -u NONE -n -c 'set mouse=a'\r")
    window.until(lambda: window.fact("mouse_any_flag") == "1")


WAYS_OUT = {
    "q": (None, "q\r", 0),
    "exit": (None, "exit\r", 0),
    "ctrl+d": (None, "\x04", 0),
    "ctrl+c twice": (None, "\x03\x03", 0),
    "ctrl+d in the shell": (lambda window: window.to_shell(), "\x04", 0),
    "an approved exit": (lambda window: window.propose("exit 3"), "y\r", 3),
    "shell killed at the ai prompt": (None, _signal(signal.SIGKILL, 2), 137),
    "shell killed under vim": (_in_vim, _signal(signal.SIGKILL, 2), 137),
    "sigterm at the ai prompt": (None, _signal(signal.SIGTERM, 1), 143),
    "sigterm at a question": (lambda window: window.propose("ls"), _signal(signal.SIGTERM, 1), 143),
    "sigterm under vim": (_in_vim, _signal(signal.SIGTERM, 1), 143),
}


@pytest.mark.parametrize(
    ("shell", "way"),
    [("bash", way) for way in WAYS_OUT]
    + [(shell, way) for shell in ("zsh", "fish") for way in list(WAYS_OUT)[4::2]],
)
def test_the_terminal_is_left_sane(start, shell, way, user):
    prepare, leave, status = WAYS_OUT[way]
    scratch = user.home / "tmp"
    scratch.mkdir()
    window = start(shell, TMPDIR=str(scratch)).at_ai()
    if prepare:
        prepare(window)
    family = psutil.Process(int(window.fact("pane_pid"))).children(recursive=True)
    leave(window) if callable(leave) else window.type(leave)
    assert window.status() == status
    modes = ("alternate_on", "mouse_any_flag", "keypad_flag", "keypad_cursor_flag", "cursor_flag")
    assert [window.fact(mode) for mode in modes] == ["0", "0", "0", "0", "1"]
    assert not list(scratch.glob("ai-*"))
    window.until(lambda: not any(map(_is_alive, family)))


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_repeated_failure_is_told_and_a_hidden_one_is_not(start, user):
    write_rc(user, "bash", "HISTCONTROL=ignoreboth")
    window = start("bash", "shell")
    for number in (1, 2):
        window.at_shell().type("ls /gone\r").see("No such", number).at_shell().type(FLIP)
        window.see("`ls /gone` (exit 2)", number).to_shell()
    window.type(" ls /hidden\r").see("No such", 3).at_shell().type(FLIP).at_ai()
    assert window.text().count("next request") == 2
    assert "/detach" not in window.text()


def test_closing_the_window_saves_the_history_and_leaves_nothing(start, user):
    scratch = user.home / "tmp"
    scratch.mkdir()
    window = start("bash", TMPDIR=str(scratch)).approve("echo remembered").at_ai()
    window.close()
    wait_until(lambda: not list(scratch.glob("ai-*")))
    assert (user.home / ".bash_history").read_text() == "echo remembered\n"
