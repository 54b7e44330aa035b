"""Changing the back end and the profile in mid-conversation."""

import json

import pytest

from tests.backends import rigs
from tests.backends.rigs import MCP_SERVER
from tests.support.model_server import answer
from tests.support.screen import Tmux
from tests.support.user import AI, wait_until

F1, F2, F3, F4 = "\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS"


@pytest.fixture
def start(user):
    screens = []

    def start(*flags):
        screens.append(Tmux(user, [AI, *flags], size=(50, 140)))
        return screens[-1].see("ai>")

    yield start
    for screen in screens:
        screen.close()


def at_prompt(screen, label):
    """Waits for an empty prompt whose toolbar names `label`."""
    return screen.until(
        lambda: (
            screen.row().strip() == "ai>" and label in screen.text().rstrip().rpartition("\n")[2]
        )
    )


@pytest.mark.xdist_group("operator")
def test_the_conversation_follows_each_switch(user, server, operator, start):
    user.configure('[provider.codex]\nmodel = "gpt-6-sol"\n[provider.claude]\nmodel = "haiku"')
    turns = [
        (F3, "codex gpt-6-sol", rigs.Codex(user, server)),
        (F2, "localop default", rigs.Operator(user, operator.model)),
        (F4, "claude haiku", claude := rigs.Claude(user, server)),
        (F1, "openai gpt-6-luna", rigs.Hosted(user, server)),
    ]
    screen, said = start(), []
    for number, (key, label, rig) in enumerate(turns):
        said.append(f"question {number}")
        rig.will_say(answer(f"Reply number {number}."))
        at_prompt(screen.type(key), label).type(f"{said[-1]}\r").see(f"Reply number {number}.")
        assert all(text.encode() in rig.server.requests[-1].raw for text in said)
        said.append(f"Reply number {number}.")
        at_prompt(screen, label)
    # Local Operator reports no usage, and only Claude Code a cost.
    at_prompt(screen, "450 tokens $0.0")

    at_prompt(screen.type(F4), "claude haiku").type(f"{claude.will_hang()}\r")
    wait_until(claude.is_waiting.is_set)
    at_prompt(screen.type("\x03"), "claude haiku")
    assert not [argv for argv in rigs.processes_of(user) if "--print" in argv]
    claude.close()


def test_leaving_a_profile_ends_its_servers(user, server, start, tmp_path):
    user.configure(
        f'[profiles.work]\nmcp = ["inv"]\n[mcp.inv]\ncommand = "{MCP_SERVER[0]}"\n'
        f"args = {json.dumps([MCP_SERVER[1], str(tmp_path / 'log')])}"
    )

    def servers():
        return [argv for argv in rigs.processes_of(user) if MCP_SERVER[1] in argv]

    server.reply(answer("With tools."), answer("Without."))
    screen = at_prompt(at_prompt(start(), "openai").type("/profile work\r"), "work")
    at_prompt(screen.type("first question\r").see("With tools."), "work")
    assert "inv.port_of" in server.requests[-1].text
    assert len(servers()) == 1
    at_prompt(screen.type(F1), "openai").type("second question\r").see("Without.")
    assert "inv.port_of" not in server.requests[-1].text
    assert servers() == []
