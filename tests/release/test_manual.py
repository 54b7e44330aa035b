import sys

from ai_cli.cli.commands.help import EXAMPLES, flag_summaries
from ai_cli.cli.grammar import SUBCOMMANDS
from tests.support.user import ROOT

PAGE = ROOT / "man" / "ai.1"


def test_the_page_is_current(user):
    made = user.run(str(ROOT / "script" / "make-manual"), program=sys.executable).stdout
    assert PAGE.read_text() == made, "Run: .venv/bin/python script/make-manual > man/ai.1"


def test_man_shows_everything_as_it_is_typed_and_without_a_warning(user):
    shown = user.run("--warnings=w", "--local-file", str(PAGE), program="man", MANWIDTH="80")
    assert (shown.returncode, shown.stderr) == (0, "")
    for text in (*EXAMPLES, *flag_summaries(), *(f"ai {name}" for name in SUBCOMMANDS)):
        assert text in shown.stdout
