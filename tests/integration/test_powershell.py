"""PowerShell without the integration."""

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
