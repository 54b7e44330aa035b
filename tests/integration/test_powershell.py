"""What is particular to PowerShell."""

from tests.integration.shells import QUIET_POWERSHELL
from tests.support.model_server import commands


def test_a_plain_request_runs_in_powershell(user, server):
    (user.folder / "a b").mkdir()
    server.reply(
        commands(
            "Set-Location 'a b'",
            "$env:WORD = 'it''s \"é\"'",
            'Set-Content got "$env:WORD `$5"',
            "sh -c 'exit 7'",
        )
    )
    script = "ai --yes 'say \"it''s\"' now; exit $LASTEXITCODE"
    result = user.run("-NoProfile", "-Command", script, program="pwsh", **QUIET_POWERSHELL)
    assert server.requests[0].text.endswith('say "it\'s" now')
    assert "powershell" in server.requests[0].text.lower()
    assert (user.folder / "a b" / "got").read_text() == 'it\'s "é" $5\n'
    assert result.returncode == 7


def test_output_comes_at_once_and_programs_have_the_terminal(start, server):
    server.reply(commands("Get-Item . | Select-Object Name", "sh -c 'test -t 1 && echo is$0' tty"))
    shown = start("powershell", "Set-StrictMode -Version Latest").do("ai --yes show")
    assert shown.index("project") < shown.index("(2/2)") < shown.index("istty")


def test_a_function_is_not_taken_for_the_cmdlet_of_its_name(start):
    shell = start("powershell", "function Get-Date { Remove-Item notes }")
    assert "[risky]" in shell.do("ai --check get-date")
    assert "[safe]" in shell.do("ai --check dir")


def test_a_failure_stops_a_chain(start, user, server):
    server.reply(commands("sh -c 'exit 7'"), commands("Get-Date"))
    shell = start("powershell")
    shell.do("ai --yes fail -v && touch never")
    shell.do("ai --yes succeed && touch made")
    assert [path.name for path in user.folder.iterdir()] == ["made"]
