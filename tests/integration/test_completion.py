import pytest

from ai_cli.cli.grammar import SUBCOMMANDS
from tests.integration.shells import KINDS
from tests.support.model_server import answer

COMPINIT = "autoload -U compinit; compinit -u -D"


def loading(name):
    return KINDS[name].loading.replace("init", "completion")


@pytest.mark.parametrize(
    ("name", "lines", "integrated"),
    [
        ("bash", [loading("bash")], False),
        ("zsh", [KINDS["zsh"].loading, COMPINIT], False),
        ("zsh", ["mkdir ~/f; ai completion zsh >~/f/_ai; fpath+=(~/f)", COMPINIT], False),
        ("zsh", [], True),
        ("fish", [], True),
        ("powershell", [], True),
    ],
)
def test_tab_completes(name, lines, integrated, start, user, server):
    (user.folder / "notebook.txt").touch()
    shell = start(name, *lines, integrated=integrated)
    # PowerShell puts no space after a completed word.
    tab = "\t " if name == "powershell" else "\t"
    shell.do(f"ai conf{tab}set min_c{tab}61")
    assert "min_certainty = 61" in user.settings_file.read_text()
    server.reply(answer("Fine."))
    shell.do(f"ai --back{tab}opena{tab}--debug=fi{tab}read noteb{tab}")
    assert server.requests[-1].text.endswith("notebook.txt")
    assert (user.home / ".ai-cli" / "debug.log").exists()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ai ", list(SUBCOMMANDS)),
        ("noglob ai --yes --model x hist", ["history"]),
        ("ai --sandbox un", ["undo"]),
        ("ai --sandbox=p", ["--sandbox=podman"]),
        ("ai undo --l", ["--list"]),
        ("ai config ", ["show", "get", "set"]),
        ("ai config set always_confirm ", ["true", "false"]),
        ("ai config set provider c", ["codex", "claude"]),
        ("ai init p", ["powershell"]),
        ("ai --profile oll", ["ollama"]),
        ("ai undo my ", []),
        ("ai what's the st", []),
        ("ai -- st", []),
    ],
)
def test_candidates(line, words, user):
    found = user.run("--complete", line).stdout.splitlines()
    assert [entry.split("\t")[0] for entry in found] == words
