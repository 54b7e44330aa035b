"""`ai WORDS` with the integration."""

import random

import psutil
import pytest

from ai_cli.shells.quoting import quote
from tests.integration.shells import ALL, HOTKEY, KINDS, POSIX, UP
from tests.support.model_server import answer, commands
from tests.support.user import wait_until

SECRET = "ghp_" + "a1B2" * 9


def asked(server):
    return server.requests[-1].body["messages"][-1]["content"].split("\n")[-1]


def helpers_of(user):
    """The processes of `ai` that work in this user's home."""
    found = psutil.process_iter(["cwd", "cmdline"])
    return [
        process
        for process in found
        if (process.info["cwd"] or "").startswith(str(user.home))
        and any(word.endswith(("/ai", "stand_in.py")) for word in process.info["cmdline"] or ())
    ]


@pytest.mark.parametrize("name", ALL)
def test_commands_change_the_shell_in_order_and_enter_its_history(name, start, user, server):
    (user.folder / "src").mkdir()
    export = {"fish": "set -x COLOUR teal", "powershell": "$env:COLOUR = 'teal'"}
    last = "sh -c 'echo $COLOUR >> made; exit 7'"
    server.reply(commands("cd src", export.get(name, "export COLOUR=teal"), last, "touch never"))
    shell = start(name).enter("ai go there")
    for _ in range(3):
        shell.answer("y\r")
    shell.done()
    made = user.folder / "src" / "made"
    assert made.read_text() == "teal\n"
    shell.do(UP)
    assert made.read_text() == "teal\nteal\n"
    assert "ai go there" in shell.do("history | cat" if name != "zsh" else "history 1")
    assert shell.value("$PWD") == str(made.parent)
    assert shell.value("$env:COLOUR" if name == "powershell" else "$COLOUR") == "teal"
    server.reply(commands("cd ..; sh -c 'exit 9'"))
    shell.do("ai --yes go back")
    assert shell.last_status() == 9
    assert not list(user.home.rglob("never"))
    assert not list((user.home / "tmp").glob("ai.*"))
    assert "AI_CLI" not in shell.do("env")


@pytest.mark.parametrize("name", ALL)
def test_what_is_shown_is_what_runs(name, start, user, server):
    pieces = [
        "'",
        '"',
        "!",
        "!!",
        "\t",
        "\n",
        "\\",
        "$x",
        "`",
        " ",
        "é",
        "語",
        "\u2019",
        "*",
        "#",
        "%s",
    ]
    chance = random.Random(name)
    texts = ["".join(chance.choices(pieces, k=15)) for _ in range(6)]
    write = "printf %s {} > {}" if name in POSIX else "Set-Content -NoNewline -Value {} {}"
    lines = [f"cd .; {write.format(quote(name, text), f'f{n}')}" for n, text in enumerate(texts)]
    server.reply(commands(*lines))
    shell = start(name)
    shell.do("ai --yes write them")
    assert [(user.folder / f"f{n}").read_text() for n in range(len(texts))] == texts
    (user.folder / "f5").unlink()
    shell.do(UP)
    assert (user.folder / "f5").read_text() == texts[5]


@pytest.mark.parametrize("name", ALL)
def test_source_takes_effect(name, start, user, server):
    file, text = {
        "fish": ("setup", "set word here; function greet; echo hi-$word; end"),
        "powershell": ("setup.ps1", '$word = "here"; function greet { "hi-$word" }'),
    }.get(name, ("setup", "word=here; greet() { echo hi-$word; }"))
    (user.folder / file).write_text(f"{text}\n{KINDS[name].loading}\n")
    server.reply(commands(f"{'source' if name in POSIX else '.'} ./{file}", "greet"))
    shell = start(name)
    assert "hi-here" in shell.do("ai --yes set it up")
    assert "hi-here" in shell.do("greet")


@pytest.mark.parametrize("name", ["zsh", "fish"])
def test_the_running_shell_wins_over_the_login_shell(name, start, user, server):
    server.reply(answer("Fine."))
    shell = start(name)
    shell.do("ai hello")
    assert name in server.requests[0].text
    shell.do("bash --norc -c 'ai hello; true'")
    assert name not in server.requests[1].text


@pytest.mark.parametrize("name", ALL)
def test_patterns_reach_the_model_as_typed(name, start, user, server):
    (user.folder / "a.log").touch()
    server.reply(answer("Fine."))
    shell = start(name)
    for line, words in {
        "ai delete *.log or *.none 10MB why?": "delete *.log or *.none 10MB why?",
        "echo piped | ai is *.log 'b*' \"c d\"": "is *.log b* c d",
        "ai list *.log 2>&1 | cat": "list *.log",
        "ai -- undo": "undo",
    }.items():
        shell.do(line)
        assert asked(server) == words
    assert "piped" in server.requests[1].text
    server.reply(commands("ls"))
    assert shell.value("$(ai --print list *.log)") == "ls"
    if name != "fish":
        assert asked(server) == "list *.log"
    assert "a.log" in shell.do("ai version; /bin/echo *.log")


def test_fish_keeps_what_the_user_bound_to_enter(start, user, server):
    server.reply(answer("Fine."))
    mine = "function mine; echo >> ~/pressed; commandline -f execute; end; bind \\r mine"
    shell = start("fish", KINDS["fish"].loading, mine)
    shell.do("ai why *?")
    assert asked(server) == "why *?"
    assert (user.home / "pressed").read_text() == "\n"
    (user.folder / "a.log").touch()
    assert "x a.log" in shell.do("echo 'see; ai x' *.log")


@pytest.mark.parametrize("name", POSIX)
def test_it_works_inside_ai_shell(name, start, user, server):
    shell = start(name).enter("ai shell").see("<1> ")
    server.reply(commands("cd .."))
    shell.do("ai --yes where * to?")
    assert asked(server) == "where * to?"
    shell.do("sh -c 'exit 3'")
    assert "status 3" in shell.do("ai --dry-run fix")
    server.reply(commands("touch made"))
    shell.send("make it" + HOTKEY)
    shell.see("risky").see(f"<{shell.count}> ").do()
    assert (user.home / "made").exists()


def test_bash_keeps_its_glob_settings_and_evaluates_nothing_twice(start, user, server):
    (user.folder / "a.log").touch()
    server.reply(answer("Fine."))
    shell = start("bash", "shopt -s nullglob", "set -u -C", "word=two")
    shell.do("X=1 ai *.log $word ${word} [0]=x *.none > out")
    assert asked(server) == "*.log two two [0]=x *.none"
    shell.do('ai "$(echo once >> count)" "*" x')
    assert (user.folder / "count").read_text() == "once\n"
    shell.do("false && ai never *")
    assert len(server.requests) == 2
    assert "f" not in shell.value("$-")
    shell.do("set -f; ai still *")
    assert "f" in shell.value("$-")


@pytest.mark.parametrize("name", POSIX)
def test_aliases_and_functions_are_judged_and_run(name, start, user, server):
    function = (
        "function greet; echo hi-$word; end" if name == "fish" else "greet() { echo hi-$word; }"
    )
    variable = "set word there" if name == "fish" else "word=there"
    aliases = ["alias ls='ls --color=auto'", "alias tidy='rm -f'", "alias say=\"echo 'a  b'\""]
    shell = start(name, function, variable, *aliases)
    (user.folder / "old").touch()
    assert "[safe]" in shell.do("ai --check 'ls -l'")
    assert "deletes" in shell.do("ai --check 'tidy old'")
    server.reply(
        commands("tidy old", "greet", "echo so-$word", "alias new='echo is'", "new defined")
    )
    shown = shell.do("ai --yes go")
    assert not (user.folder / "old").exists()
    assert all(text in shown for text in ("hi-there", "so-there", "is defined"))
    user.configure("[safety]\nalways_confirm = false")
    server.reply(commands("say confined", "cd .."))
    assert "a  b confined" in shell.do("ai say it")
    assert shell.value("$PWD") == str(user.home)


@pytest.mark.parametrize("name", ALL)
def test_a_timeout_spares_the_shell(name, start, user, server):
    server.reply(commands("cd ..; sleep 60"))
    shell = start(name)
    assert "child shell" in shell.do("ai --yes --timeout 0.3 wait")
    assert shell.last_status() == 124
    assert shell.value("$PWD") == str(user.folder)


def test_the_sandbox_is_not_left_for_the_calling_shell(start, user, server):
    server.reply(commands("touch inside; cd ..; touch outside"))
    shell = start("bash")
    assert "child shell" in shell.do("ai --yes --sandbox go")
    assert shell.value("$PWD") == str(user.folder)
    assert (user.folder / "inside").exists()
    assert not (user.home / "outside").exists()


@pytest.mark.parametrize(
    ("name", "key"), [*((name, "\x03") for name in ALL), *((name, "\x1a") for name in POSIX)]
)
def test_stopping_a_command_leaves_nothing_behind(name, key, start, user, server):
    server.reply(commands("cd .; sh -c 'echo run$0; exec sleep 60' ning", "touch never"))
    shell = start(name).enter("ai --yes wait").see("running")
    shell.send(key)
    shell.done()
    wait_until(lambda: not helpers_of(user))
    assert shell.value("alive") == "alive"
    assert not (user.folder / "never").exists()
    assert not list((user.home / "tmp").glob("ai.*"))


@pytest.mark.parametrize("name", POSIX)
def test_ctrl_c_and_ctrl_z_at_a_question(name, start, user, server):
    server.reply(commands("cd ..", "cd project"))
    shell = start(name).enter("ai go").answer("y\r").answer("\x03")
    shell.done()
    assert shell.last_status() == 130
    server.reply(commands("cd .", "cd . && touch resumed"))
    shell.enter("ai go on").answer("y\r").answer("\x1a").done()
    shell.enter("fg").send("y\r")
    shell.done()
    assert (user.home / "resumed").exists()
    server.reply(commands("cd . && touch also"))
    shell.enter("ai once more").answer("\x1a").done()
    shell.enter("fg").send("y\r")
    assert "child shell" in shell.done()
    assert (user.home / "also").exists()
    wait_until(lambda: not helpers_of(user))


@pytest.mark.parametrize("name", POSIX)
def test_after_piped_input_the_command_has_the_terminal(name, start, user, server):
    server.reply(commands("cd . && sh -c 'echo na$0; read x; echo $x >> got' me:"))
    shell = start(name).enter("echo context | ai ask me").answer("y\r").see("name:")
    shell.send("first\r")
    shell.done()
    shell.enter(UP).see("name:").send("second\r")
    shell.done()
    assert (user.folder / "got").read_text() == "first\nsecond\n"


@pytest.mark.parametrize("name", POSIX)
def test_a_secret_stays_out_of_the_history(name, start, user, server):
    def reply(request):
        placeholder = request.text.split("token is ")[1].split()[0]
        return commands(f"cd . && echo {placeholder} > got")

    server.reply(reply)
    (user.folder / "notes").write_text(f"token is {SECRET}\n")
    shell = start(name).enter("ai store it < notes").answer("y\r")
    shell.done()
    assert (user.folder / "got").read_text() == SECRET + "\n"
    assert "> got" not in shell.do("history 1" if name == "zsh" else "history | cat")


@pytest.mark.parametrize("command", ["exit", "exec sleep 60"])
def test_a_command_may_end_the_shell(command, start, user, server):
    server.reply(commands(f"cd .; touch ran; {command}"))
    start("bash").enter("ai --yes leave")
    wait_until((user.folder / "ran").exists)
    wait_until(lambda: not helpers_of(user))
    assert not list((user.home / "tmp").glob("ai.*"))


@pytest.mark.parametrize(
    ("name", "options"),
    [("bash", "shopt -s dotglob"), ("zsh", "setopt globdots; alias -g b.txt=.hidden")],
)
def test_the_shell_deletes_only_what_was_judged(name, options, start, user, server):
    for file in ("a.txt", ".hidden"):
        (user.folder / file).touch()
    server.reply(commands("cd . && rm -f ?* b.txt"))
    shell = start(name, options)
    shell.do("ai --yes clean")
    assert [path.name for path in user.folder.iterdir()] == [".hidden"]
    assert ".hidden" in shell.do("echo *")
    assert (".hidden" in shell.do("echo b.txt")) == (name == "zsh")


@pytest.mark.parametrize("name", POSIX)
def test_cdpath_leads_no_command_astray(name, start, user, server):
    (elsewhere := user.home / "build").mkdir()
    (elsewhere / "kept").touch()
    server.reply(commands("cd build && rm kept"))
    shell = start(name, "set CDPATH ~" if name == "fish" else "CDPATH=~")
    shell.do("ai --yes clean")
    assert (elsewhere / "kept").exists()
    shell.do("cd build")
    assert shell.value("$PWD") == str(elsewhere)


def test_undo_sees_what_the_shell_did(start, user, server):
    (user.folder / "notes").write_text("old\n")
    server.reply(commands("cd . && echo new > notes"))
    shell = start("bash")
    shell.do("ai --yes rewrite")
    assert (user.folder / "notes").read_text() == "new\n"
    shell.do("ai undo --yes")
    assert (user.folder / "notes").read_text() == "old\n"
