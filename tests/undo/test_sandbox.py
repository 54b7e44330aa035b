import select
import socket

import pytest

from tests.support.user import AI


def sandboxed(user, command, *flags, **env):
    return user.run("--sandbox=bwrap", *flags, "--yes", "--run", command, **env)


def test_only_the_first_folder_is_writable_and_undo_still_works(user):
    result = sandboxed(
        user, "touch inside; cd ..; touch outside; echo scratch > /tmp/t; cat /tmp/t"
    )
    assert (result.stdout, "Read-only" in result.stderr) == ("scratch\n", True)
    assert (user.folder / "inside").exists()
    assert not (user.home / "outside").exists()
    user.run("undo", "--yes")
    assert not (user.folder / "inside").exists()


def test_the_setting_cannot_be_switched_off_from_inside(user):
    user.configure('[sandbox]\nkind = "bwrap"')
    user.folder = user.home
    result = user.run("--yes", "--run", ": > .ai-cli/config.toml")
    assert "Read-only" in result.stderr
    assert "bwrap" in user.settings_file.read_text()


@pytest.mark.parametrize("has_network", [False, True])
def test_the_network_needs_asking_for(user, has_network):
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = f"echo hi > /dev/tcp/127.0.0.1/{server.getsockname()[1]}"
        sandboxed(user, command, *["--sandbox-network"] * has_network)
        assert bool(select.select([server], [], [], 0)[0]) == has_network


def test_a_local_service_is_out_of_reach_even_with_the_network(user):
    with socket.socket(socket.AF_UNIX) as server, pytest.MonkeyPatch.context() as patch:
        patch.chdir(user.folder)
        server.bind("service")
        server.listen()
        client = "/usr/bin/python3 -c 'import socket; socket.socket(1).connect(\"service\")' 2>&1"
        assert "not permitted" in sandboxed(user, client, "--sandbox-network").stdout
        assert not select.select([server], [], [], 0)[0]


@pytest.mark.parametrize("kind", ["auto", "bwrap", "podman", "docker", "toolbox"])
def test_if_it_cannot_start_nothing_runs(user, kind):
    result = user.run(f"--sandbox={kind}", "--yes", "--run", ": > made", PATH="/nonexistent")
    assert (result.returncode, "nothing was run" in result.stderr) == (125, True)
    assert not (user.folder / "made").exists()


def test_ctrl_c_is_the_commands_own(user):
    command = "trap 'echo caught; exit 7' INT; echo rea''dy; while :; do sleep 0.05; done"
    user.configure("[undo]\nenabled = false")
    terminal = user.spawn("--sandbox=bwrap", "--yes", "--run", command).see("ready")
    terminal.sendintr()
    assert terminal.see("caught").finish() == 7


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_interactive_shell_has_job_control(user, shell):
    (user.home / ".zshrc").touch()
    terminal = user.spawn("--sandbox=bwrap", "shell", program=AI, AI_CLI_SHELL=shell)
    terminal.see("[sandbox]").send("sh -c 'echo sta\"\"rted; exec sleep 600'\r")
    terminal.see("started").sendcontrol("z")
    terminal.expect("Stopped|suspended")
    terminal.send("kill -9 %1; touch inside ../outside\r")
    terminal.see("Read-only")
    assert (user.folder / "inside").exists()
    assert not (user.home / "outside").exists()
