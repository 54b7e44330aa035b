import pytest

from tests.integration.shells import ALL, KINDS, POSIX
from tests.support.model_server import commands

FAILING = "sh -c 'echo ran >> count; exit 3'"


@pytest.mark.parametrize("name", ALL)
def test_fix_repairs_the_last_failure_without_running_it(name, start, user, server):
    shell = start(name, KINDS[name].loading)
    assert "nothing to fix" in shell.do("ai fix")
    shell.do(FAILING)
    shell.do("echo unrelated")
    server.reply(commands("sh -c 'exit 5'"))
    shell.enter("ai fix").answer("n\r").done()
    shell.do("ai --yes fix")
    for request in server.requests:
        assert FAILING in request.text
        assert "exit status 3" in request.text
        assert "unrelated" not in request.text
    assert (user.folder / "count").read_text() == "ran\n"
    # The repair failed in its turn.
    shell.do("ai --dry-run fix")
    assert "sh -c 'exit 5'" in server.requests[2].text
    assert "exit status 5" in server.requests[2].text


def test_bash_blames_no_other_command_for_one_that_its_history_lacks(start, server):
    shell = start("bash", "HISTCONTROL=ignorespace")
    shell.do("echo innocent")
    shell.do(" false")
    shell.do("ai fix")
    assert not server.requests


def test_fix_sends_the_output_that_the_history_holds(start, user, server):
    server.reply(commands("sh -c 'echo $((6 * 7))nd; exit 3'"))
    shell = start("bash")
    shell.do("ai --json --yes try")
    shell.do("ai --dry-run fix")
    assert "42nd" in server.requests[-1].text


def test_without_the_integration_fix_says_what_it_needs(user, server):
    result = user.run("fix")
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1
    assert 'eval "$(ai init bash)"' in result.stderr
    assert not server.requests


@pytest.mark.parametrize("name", POSIX)
def test_the_hooks_keep_the_status_for_a_starship_prompt(name, start, user, server):
    settings = user.home / ".config" / "starship.toml"
    settings.parent.mkdir()
    settings.write_text(
        'format = "<1> $status"\n[status]\ndisabled = false\nformat = "status=$status."'
    )
    starship = (
        "starship init fish | source" if name == "fish" else f'eval "$(starship init {name})"'
    )
    shell = start(name, KINDS[name].loading, starship)
    shell.enter(FAILING).see("status=3.")
    server.reply(commands("true"))
    shell.enter("ai --dry-run fix").see("certainty")
    assert "exit status 3" in server.requests[0].text


def test_bash_keeps_the_users_prompt_command(start):
    shell = start("bash", "PROMPT_COMMAND=('echo first=$?' 'echo second')", KINDS["bash"].loading)
    assert "first=3\nsecond" in shell.do(FAILING)
    assert shell.value("${PROMPT_COMMAND//$'\\n'/;}") == "__ai_prompt;echo first=$?"
