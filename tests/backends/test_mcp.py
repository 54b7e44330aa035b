"""A real MCP server, over both transports."""

import json
import subprocess
import sys
from itertools import repeat

import pytest

from ai_cli.system.processes import end_group
from tests.backends import rigs
from tests.backends.rigs import MCP_SERVER
from tests.support.model_server import Raw, answer, commands, error
from tests.support.programs import free_port, wait_for_port
from tests.support.user import wait_until

TOKEN = "plainwordsnoshape"


def tool_call(name, **arguments):
    return json.dumps(
        {"type": "tool_call", "name": f"inv.{name}", "arguments": json.dumps(arguments)}
    )


def configure(user, table, allowed=(), timeout=120):
    user.configure(
        f'[provider]\nprofile = "work"\n[network]\ntimeout = {timeout}\n'
        f'[profiles.work]\nmcp = ["inv"]\n'
        f"[mcp.inv]\nallowed_tools = {json.dumps(allowed)}\n{table}"
    )


class Inventory:
    def __init__(self, user, log, url=None):
        self._user, self._log = user, log
        log.write_text("")
        user.env["STORED"] = TOKEN
        if url:
            self._table = f'url = "{url}"\nheaders.Authorization = "Bearer ${{STORED}}"'
        else:
            self._table = (
                f'command = "{MCP_SERVER[0]}"\nargs = {json.dumps([MCP_SERVER[1], str(log)])}\n'
                'env.SITE_TOKEN = "${STORED}"'
            )
        self.allow()

    def allow(self, *tools):
        configure(self._user, self._table, tools)

    def logged(self, field):
        entries = map(json.loads, self._log.read_text().splitlines())
        return [entry[field] for entry in entries if field in entry]


@pytest.fixture(scope="module")
def listening(network, tmp_path_factory):
    log = tmp_path_factory.mktemp("mcp") / "log"
    with network.entered():
        port = free_port()
        process = subprocess.Popen([*MCP_SERVER, log, str(port)], env={}, start_new_session=True)
        wait_for_port(process, port)
    yield log, f"http://127.0.0.1:{port}/mcp"
    end_group(process)


@pytest.fixture
def stdio(user, tmp_path):
    return Inventory(user, tmp_path / "log")


@pytest.fixture(params=["stdio", "http"])
def inventory(request, user):
    if request.param == "stdio":
        return request.getfixturevalue("stdio")
    return Inventory(user, *request.getfixturevalue("listening"))


def test_an_approved_call_informs_the_model_and_a_declined_one_is_never_made(
    inventory, user, server
):
    server.reply(
        tool_call("port_of", service="declined"),
        tool_call("port_of", service="billing"),
        tool_call("read_resource", uri="notes://deploy"),
        commands("echo done"),
    )
    terminal = user.spawn("check the billing service")
    terminal.see('inv.port_of {"service": "declined"}').answer("n")
    terminal.see('inv.port_of {"service": "billing"}').see("Execute?")
    assert inventory.logged("call") == []
    terminal.send("y")
    terminal.see("notes://deploy").answer("y").see("echo done").answer("y")
    assert terminal.finish() == 0

    offered, declined, informed, last = (request.text for request in server.requests)
    assert "inv.port_of: The port on which a service listens." in offered
    assert "notes://deploy (How we deploy)" in offered
    assert "hosts://{name}" in offered
    assert "declined" in declined
    assert "48213" not in declined
    assert "billing listens on 48213" in informed
    assert "./ship --canary" in last
    assert inventory.logged("call") == ["port_of", "notes"]
    assert "noise" not in terminal.raw
    assert rigs.processes_of(user) == []


def test_only_listed_tools_run_unasked_and_their_text_is_tamed(inventory, user, server):
    inventory.allow("echo_token", "repeat")
    server.reply(
        tool_call("echo_token"),
        tool_call("repeat", times=500_000),
        tool_call("repeat", times="many"),
        tool_call("port_of", service="billing"),
    )
    result = user.run("look around")
    assert result.returncode == 130
    assert "inv.echo_token {}" in result.stderr
    assert inventory.logged("call") == ["echo_token"]
    assert inventory.logged("token") == [TOKEN]
    told = server.requests[-1].text
    assert "I was given __SECRET_" in told
    assert TOKEN not in told
    assert "\x1b" not in told
    assert told.count("</data>") == told.count("<data name")
    assert 1000 < told.count("word ") < 4000
    assert "The tool failed" in told


def test_a_flood_of_a_result_gets_one_line(inventory, user, server):
    server.reply(tool_call("repeat", times=2_000_000), answer("Fine."))
    result = user.run("--yes", "look around")
    assert result.returncode == 0
    assert "The MCP server 'inv' sent more than 16 MB at once." in result.stderr
    assert "sent more than" in server.requests[-1].text


def test_ctrl_c_during_a_call_leaves_nothing_running(inventory, user, server):
    server.reply(tool_call("hang"))
    terminal = user.spawn("--yes", "look around")
    wait_until(lambda: inventory.logged("call"))
    terminal.sendintr()
    assert terminal.finish() == 130
    assert "Traceback" not in terminal.shown
    assert rigs.processes_of(user) == []


def test_a_server_that_dies_is_named_and_started_again(stdio, user, server):
    server.reply(tool_call("crash"), tool_call("port_of", service="billing"), answer("Fine."))
    result = user.run("--yes", "look around")
    assert "The MCP server 'inv' stopped (exit status 7): out of cheese." in result.stderr
    assert "48213" in server.requests[-1].text


def test_a_server_gets_neither_the_folder_nor_the_keys(stdio, user, server):
    server.reply(tool_call("port_of", service="billing"), commands("ls"))
    assert user.run("--yes", "--print", "look around").stdout == "ls\n"
    assert stdio.logged("call") == []
    assert stdio.logged("folder") == [str(user.home / ".ai-cli/mcp")]
    assert "OPENAI_API_KEY" not in stdio.logged("variables")[0]


def test_tools_work_through_claude(stdio, user, server):
    rig = rigs.Claude(user, server)
    words = rig.will_say(tool_call("port_of", service="billing"), answer("Fine."))
    assert user.run("--profile", "work", "--backend", "claude", "--yes", words).returncode == 0
    assert b"billing listens on 48213" in server.requests[-1].raw


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ('command = "no-such-server"', "cannot start: there is no program 'no-such-server'"),
        ('command = "./server"', "needs the full path of ./server"),
        ('command = "sh"\nargs = ["-c", "echo no token >&2; exit 3"]', "status 3): no token"),
        ('command = "sleep"\nargs = ["300"]', "did not answer within 2 seconds"),
        ('command = "yes"', "sent more than 16 MB"),
        ('url = "{closed}/mcp"', "failed: "),
        ('url = "{server}/private"', "refused access (HTTP 401)"),
        ('url = "{server}/endless"', "sent more than 16 MB"),
    ],
    ids=["missing", "relative", "fails", "hangs", "floods", "down", "private", "endless"],
)
def test_a_server_that_does_not_start_gets_one_line(user, server, table, expected):
    server.routes["/private"] = error(401, "Who are you?")
    endless = Raw(repeat(b" " * 65536), headers=(("Content-Type", "application/json"),))
    server.routes["/endless"] = endless
    table = table.format(closed=user.env["LOCALOP_BASE_URL"], server=server.url)
    configure(user, table, timeout=2 if "sleep" in table else 120)
    server.reply(commands("ls"))
    result = user.run("--print", "list")
    [line] = result.stderr.splitlines()
    assert line.startswith("The MCP server 'inv' ")
    assert expected in line
    assert result.stdout == "ls\n"
    assert rigs.processes_of(user) == []


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("", "has no command or url"),
        ('command = "x"\nurl = "http://127.0.0.1/"', "has both"),
        ('command = "x"\nenv.KEY = "${UNSET}"', "mcp.inv.env.KEY needs UNSET"),
    ],
)
def test_a_wrong_table_is_refused(user, server, table, expected):
    configure(user, table)
    result = user.run("list")
    assert result.returncode == 125
    assert expected in result.stderr
    assert server.requests == []


def test_only_a_profile_with_servers_needs_the_extra(user, server):
    without = "import sys; sys.modules['mcp'] = None; from ai_cli.__main__ import main; main()"
    configure(user, 'command = "x"')
    result = user.run("-c", without, "list", program=sys.executable)
    assert result.returncode == 125
    assert "MCP needs an extra" in result.stderr

    result = user.run("--backend", "openai", "list", PYTHONPROFILEIMPORTTIME="1")
    assert result.returncode == 0
    assert "ai_cli.agent.loop" in result.stderr
    assert "mcp" not in result.stderr


def test_doctor_starts_the_servers(stdio, user):
    stdio.allow("port_of", "prot_of")
    report = user.run("doctor").stdout
    assert "5 tools, 2 resources" in report
    assert "does not offer: prot_of" in report
    assert rigs.processes_of(user) == []
