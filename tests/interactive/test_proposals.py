"""Yes, Edit, No and Esc, in each live shell."""

import pytest

from tests.interactive.driving import ESCAPE, FISH_4, FLIP, SHELLS, UP, write_rc
from tests.support.model_server import answer, commands

SECRET = "ghp_" + "a1B2" * 8


@pytest.mark.parametrize("shell", [*SHELLS, pytest.param(FISH_4, id="fish 4")])
def test_the_four_answers(start, shell, user, server):
    window = start(shell)
    window.approve("mkdir sub; cd sub; export KEPT=forty-two; expr 600 + 66").see("666")
    window.to_shell().type(UP).until(lambda: "mkdir sub;" in window.row())
    window.type("\x05\x15echo $KEPT $PWD\r").see(f"forty-two {user.folder}/sub").type(FLIP)

    window.propose("touch first", commands("touch second"))
    assert "666" in server.requests[-1].text
    assert "forty-two /" not in server.requests[-1].text
    window.type("n").see("touch second").asked()
    assert "Command rejected, try another approach" in server.requests[-1].text
    window.type(ESCAPE).at_ai()
    assert len(server.requests) == 3

    window.propose('touch "a!b"').type("e").until(lambda: window.row().endswith('touch "a!b"'))
    assert window.row().startswith("[shell]")
    assert not list((user.folder / "sub").iterdir())
    window.type("c\r").until((user.folder / "sub/a!bc").exists)
    window.type("exit 7\r")
    assert window.status() == 7


def test_repairs_steps_and_malformed_commands(start, shell, user, server):
    user.configure("[prompt]\nmax_steps = 2\n")
    window = start(shell)
    window.approve("expr 1 / 0", commands("echo mended")).see("echo mended").asked()
    assert "division by zero" in server.requests[-1].text
    window.type(ESCAPE)

    window.request(commands("expr 1000 + 234", needs_output=True)).asked().type("y\r")
    window.see("$ expr 1000", 2).asked().type("y\r").see("Stopped after 2 steps")
    assert "1234" in server.requests[-1].text

    for malformed in ("touch part\necho 'unclosed", "touch part; fi; end", "echo open \\"):
        window.propose(malformed)
        server.reply(answer("It was malformed."))
        window.type("y\r").at_ai()
    assert window.text("-S", "-").count("The shell ran nothing.") >= 2
    assert not (user.folder / "part").exists()
    window.approve("expr 70 + 7").see("\n77")


def test_a_timeout_ends_the_line_and_spares_the_shell(start, shell, user):
    window = start(shell, "--timeout", "0.3")
    window.approve("export KEPT=alive")
    endless = "while true; end" if shell == "fish" else "while :; do :; done"
    stubborn = "sh -c 'trap \"\" INT; sleep 60'"
    for number, command in enumerate(("sleep 60", endless, stubborn), 1):
        window.approve(f"{command}; touch after").see("passed its timeout", number)
    window.approve("echo $KEPT-still").see("alive-still")
    assert not (user.folder / "after").exists()


def test_ctrl_c_ctrl_z_and_keys_left_unread(start, shell, user, server):
    window = start(shell)
    slow = "sh -c 'echo $((6*7))-$0; exec sleep 60'"
    window.approve(f"{slow} one").see("42-one").type("touch typed\r").see("touch typed")
    window.type("\x03").at_ai()
    window.approve(f"{slow} two").see("42-two").type("\x1a").see("It is suspended")
    wait = "sh -c 'echo $((6*7))-three; until test -e go; do sleep 0.05; done'"
    window.approve(wait).see("42-three").type("touch unread\r").see("touch unread")
    (user.folder / "go").touch()
    window.to_shell().type("jobs\r").until(lambda: "two" in window.text().rpartition("jobs")[2])
    assert len(server.requests) == 3
    assert [path.name for path in user.folder.iterdir()] == ["go"]


def test_aliases_and_functions_count_before_an_auto_run(start, shell, user, server):
    user.configure("[safety]\nalways_confirm = false\n")
    (user.folder / "precious").write_text("contents\n")
    window = start(shell)
    window.request(commands("cat precious")).see("contents")
    window.request(answer("Seen.")).see("Seen.")
    assert "contents" in server.requests[-1].text
    assert "Execute?" not in window.text()

    function = "function head; rm $argv; end" if shell == "fish" else 'head() { rm "$@"; }'
    window.to_shell().type(f"alias cat=rm; {function}\r{FLIP}")
    window.propose("cat precious").type(ESCAPE)
    window.propose("head precious").type(ESCAPE).at_ai()
    assert (user.folder / "precious").exists()


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_an_auto_run_keeps_its_alias_and_enters_the_history(start, shell, user):
    user.configure("[safety]\nalways_confirm = false\n")
    write_rc(user, shell, "alias rm='echo pretending'")
    window = start(shell).request(commands("jobs; type rm")).see("echo pretending")
    window.request(commands("rm thing")).see("pretending thing")
    window.to_shell().type(UP).until(lambda: window.row().endswith("rm thing"))


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_users_options_do_not_widen_a_command(start, shell, user):
    options = {"bash": "shopt -s dotglob", "zsh": "setopt globdots; alias -g 'one=one two'"}
    write_rc(user, shell, options[shell])
    for name in (".hidden", "plain"):
        (user.folder / name).touch()
    window = start(shell).approve("echo one * end # > comment").see("one plain end\n")
    window.to_shell().type("echo *\r").see(".hidden plain")


def test_secrets_reach_no_history_and_no_model(start, shell, user, server):
    write_rc(user, shell, "" if shell == "fish" else "HISTFILE=~/past HISTSIZE=99 SAVEHIST=99")

    def use_it(request):
        placeholder = "__SECRET_" + request.text.rpartition("__SECRET_")[2][:8]
        return commands(f"echo {placeholder} > used")

    server.reply(use_it)
    window = start(shell).at_ai().type(f"store {SECRET}\r").asked().type("y\r")
    window.approve("export MY_TOKEN=$(echo yellow | tr l L)-bird; echo $MY_TOKEN")
    window.see("yeLLow-bird").request(answer("Done.")).see("Done.").at_ai().type("q\r")
    assert window.status() == 0
    assert "yeLLow" not in server.requests[-1].text
    files = {path: path.read_bytes() for path in user.home.rglob("*") if path.is_file()}
    assert [path.name for path in files if SECRET.encode() in files[path]] == ["used"]
    past = user.home / (".local/share/fish/fish_history" if shell == "fish" else "past")
    assert b"export MY_TOKEN" in files[past]


def test_only_a_failed_or_attached_command_is_told(start, shell, server):
    window = start(shell, "shell").at_shell()
    window.type("echo earlier\r").see("\nearlier").type("ls /no/where\r").see("No such")
    window.type(FLIP).see("go with your next request").request(answer("First.")).see("First.")
    told = server.requests[-1].text
    assert "ls /no/where\n" in told
    assert "No such file" in told
    assert "earlier\n" not in told

    window.to_shell().type("expr 5000 + 5\r").see("5005").type(FLIP)
    window.request(answer("Second.")).see("Second.")
    assert "5005" not in server.requests[-1].text
    window.at_ai().type("/attach\r").see("next request", 2).request(answer("Third.")).see("Third.")
    assert "5005" in server.requests[-1].text

    window.to_shell().type("ls /kept/back\r").see("No such", 2).type(FLIP).at_ai()
    window.type("/detach\r").see("Nothing from").request(answer("Fourth.")).see("Fourth.")
    assert "/kept/back" not in server.requests[-1].text
    server.reply(commands("ls /"))
    window.at_ai().type("fix\r").asked()
    assert "/kept/back" in server.requests[-1].text


def test_dry_run_runs_nothing(start, user):
    window = start("bash", "--dry-run").request(commands("touch made")).see("touch made").at_ai()
    assert "Execute?" not in window.text()
    assert not (user.folder / "made").exists()


@pytest.mark.parametrize("shell", ["sh", "pwsh"])
def test_without_hooks_each_command_is_a_process(start, shell, user, server):
    (user.folder / "sub").mkdir()
    window = start(shell).at_ai().type(FLIP).see("no shell mode")
    window.approve("cd sub").approve("touch here; expr 800 + 88").see("888")
    window.propose("touch edit").type("e").until(lambda: window.row() == "  $ touch edit")
    window.type("ed\r").asked().type("y\r").until((user.folder / "sub/edited").exists)
    assert "888" in server.requests[-1].text
    assert (user.folder / "sub/here").exists()


def test_the_sandbox_holds_the_shell(start, shell, user):
    window = start(shell, "--sandbox=bwrap")
    window.approve("touch inside ../outside; export KEPT=held; true")
    window.to_shell().type("touch ../typed; echo $KEPT-in\r").see("held-in")
    window.type("sh -c 'echo $((6*7))s; exec sleep 60'\r").see("42s").type("\x03").at_shell()
    window.type(FLIP).at_ai()
    assert (user.folder / "inside").exists()
    assert not any((user.home / name).exists() for name in ("outside", "typed"))


def test_a_command_of_several_lines_is_one_entry_of_the_history(start, shell):
    window = start(shell).approve("echo before").approve("expr 40 + 4\nexpr 50 + 5").see("44\n55")
    window.to_shell().type(UP + "\r").see("44\n55", 2).at_shell()
    window.type("history -5\r" if shell == "zsh" else "history | cat\r").see("echo before", 2)
    assert "__ai_live" not in window.text()


def test_a_deleted_folder_can_be_brought_back(start, user):
    (user.folder / "sub").mkdir()
    (user.folder / "sub/file").touch()
    window = start("bash").approve("cd sub").approve("rm -r ../sub").at_ai()
    assert not (user.folder / "sub").exists()
    window.type("undo --yes\r").until((user.folder / "sub/file").exists)


def test_a_deleted_folder_is_named(start):
    window = start("bash")
    window.approve("mkdir gone; cd gone; rmdir ../gone")
    window.propose("ls").see("The current folder no longer exists.")


def test_a_plain_locale_gets_a_plain_card(start):
    assert start("bash", LC_ALL="C").propose("ls").text().isascii()
