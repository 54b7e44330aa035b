import re
import signal

import psutil
import pytest

from ai_cli.core.errors import AiError
from ai_cli.frontends.ssh.access import authorized_keys
from tests.ssh.serving import Served, make_key
from tests.support.model_server import answer, commands
from tests.support.screen import Tmux
from tests.support.user import AI, ROOT, wait_until


@pytest.fixture
def served(user, request):
    served = Served(user, getattr(request, "param", ""))
    yield served
    served.stop()
    assert served.left_behind() == []


def test_openssh_approves_flips_resizes_and_runs_vim(user, server, served):
    server.reply(commands("touch approved"))
    window = Tmux(user, ["sh", "-c", 'ssh "$@"; echo "status $?"; read _', "-", *served.argv()])

    def at(prompt):
        return window.until(lambda: window.row().startswith(prompt))

    try:
        at("ai>").type("make a file\r").see("explain)").type("y\r")
        window.until((user.home / "approved").exists)
        at("ai>").type("\x14")
        at("[shell]").resize(25, 91)
        window.type('until [ "$(stty size)" = "25 91" ]; do sleep .1; done; vim -u NONE notes\r')
        window.see('"notes"').type("iover ssh\x1b:wq\r")
        at("[shell]").type("\x14")
        assert (user.home / "notes").read_text() == "over ssh\n"
        at("ai>").type("\x04").see("status 0")
    finally:
        window.close()


def test_words_are_one_request_and_never_flags_or_shell(user, server, served):
    server.reply(commands("touch ran; exit 7"))
    for words in ("--yes $(touch parsed) --dry-run", "version"):
        result = served.run(words, input="piped text")
        assert (result.returncode, result.stdout) == (130, "")
        assert server.requests[-1].text.endswith(words)
        assert "piped text" in server.requests[-1].text
    assert not {"ran", "parsed"} & {path.name for path in user.home.iterdir()}
    assert served.spawn("do", "it").answer("y\r").finish() == 7
    assert "needs a terminal" in served.run().stderr


def test_only_the_terminal_and_the_locale_come_from_the_client(user, server, served):
    server.reply(commands("echo $TERM,$LC_TIME,$EXTRA,$LC_NAME,end"))
    flags = ["-oSetEnv=LC_TIME=C EXTRA=1 LC_NAME=/tmp/x AI_CLI_MODEL=theirs"]
    served.spawn("show", flags=flags).answer("y\r").see("xterm-256color,C,,,end")
    assert server.requests[-1].body["model"] != "theirs"


def test_all_but_a_listed_key_and_a_session_is_refused(user, server, served):
    make_key(user.home / "wrong")
    password = ["-oPreferredAuthentications=password,keyboard-interactive"]
    for result in (served.run("hi", key="wrong"), served.run("hi", flags=password)):
        assert "Permission denied (publickey)." in result.stderr
    assert served.run(flags=["-W", f"127.0.0.1:{server.server_port}"]).returncode == 255
    remote = ["-oExitOnForwardFailure=yes", "-R", "127.0.0.1:0:127.0.0.1:" + served.port]
    assert "forwarding failed" in served.run("hi", flags=remote).stderr
    for protocol in ("-O", "-s"):
        copy = [protocol, *served.options(), served.keys_file, "127.0.0.1:copy"]
        assert user.run(*copy, program="scp").returncode != 0
    assert server.requests == []
    listening = psutil.Process(served.process.pid).net_connections()
    assert {socket.laddr.ip for socket in listening} == {"127.0.0.1"}


def test_key_options_hold_from_the_next_login(server, served):
    server.reply(answer("Let in."))
    for options, is_let_in in [
        ('\ufeffFROM="127.0.0.1",no-agent-forwarding', True),
        ('From="192.0.2.1"', False),
        ('command="git shell"', False),
        ("#", False),
    ]:
        served.keys_file.write_text(f"{options} {served.public_key.strip()}\r\n")
        assert ("Let in." in served.run("hi").stderr) == is_let_in, options
    served.keys_file.write_text(f"restrict {served.public_key}")
    served.spawn().see("PTY allocation request failed")


def test_it_does_not_start_without_safe_keys(user):
    result = user.run("serve")
    assert (result.returncode, "No authorised keys" in result.stderr) == (125, True)
    path = user.home / "keys"
    path.write_text('expiry-time="20200101" ' + make_key(user.home / "key"))
    for mode, said in ((0o600, "cannot honour"), (0o666, "Others can add")):
        path.chmod(mode)
        with pytest.raises(AiError, match=said):
            authorized_keys(str(path))


@pytest.mark.parametrize("served", ["[serve]\nmax_connections = 1\n"], indirect=True)
def test_the_limit_holds_and_the_host_key_lasts(server, served):
    server.reply(commands("ls"))
    waiting = served.spawn("list").see("Execute?")
    assert "limit of connections" in served.run("list").stderr
    served.stop()
    assert waiting.finish() != 0
    served.start()
    assert "$ ls" in served.run("list", flags=["-oStrictHostKeyChecking=yes"]).stderr


def test_under_nohup_it_outlives_a_hang_up(server, served):
    server.reply(answer("Still here."))
    served.stop()
    served.start("nohup")
    served.process.send_signal(signal.SIGHUP)
    assert "Still here." in served.run("hi").stderr


def test_twenty_connections_stay_apart_and_leave_no_process(user, server, served):
    served.run("learn the host key", flags=["-n"])
    terminals = [served.spawn() for _ in range(20)]
    for terminal in terminals:
        terminal.timeout = 200
        terminal.see("ai>").send("\x14")
    for number, terminal in enumerate(terminals):
        terminal.see("[shell]").send(f"mine={number}; (setsid nohup sleep 999 &>/dev/null &)\r")
    for number, terminal in enumerate(terminals):
        terminal.send('trap "" HUP; echo "is<$mine>"; sleep 999\r')
        terminal.see(f"is<{number}>")
        assert re.findall(r"is<(\d+)>", terminal.shown) == [str(number)]
    assert len(served.left_behind()) >= 60
    for terminal in terminals:
        terminal.kill(9)
    wait_until(lambda: not served.left_behind())


@pytest.mark.parametrize("login_shell", ["bash", "zsh", "fish"])
def test_the_documented_force_command(user, server, login_shell):
    recipe = re.search(r"ForceCommand (exec .*)", (ROOT / "docs/ssh.md").read_text())[1]
    command = ["-c", recipe.replace("/usr/local/bin/ai", AI)]
    words = "--yes 'a'  \"b\" * $(touch parsed); version"
    user.run(*command, program=login_shell, SSH_ORIGINAL_COMMAND=words)
    assert server.requests[-1].text.endswith(words)
    assert list(user.folder.iterdir()) == []
    user.spawn(*command, program=login_shell).see("ai>")
