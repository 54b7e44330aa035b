"""The README and the docs, checked against the program."""

import re
from contextlib import suppress

import pytest

from ai_cli.cli.arguments import parse
from ai_cli.cli.grammar import SUBCOMMANDS
from ai_cli.config import keys, names, settings
from ai_cli.core.errors import UsageError
from tests.release.pages import PAGES, anchors, blocks, calls, code_spans, prose
from tests.support.model_server import answer, commands
from tests.support.user import ROOT

# These start like a subcommand and are meant as none: two requests, and words of ai's own.
SENTENCES = ("undo my last commit", "status of nginx", "undo can ")
# The others need a terminal, a download, a port, an earlier command or another program.
HARMLESS = ("request", "check", "preview", "explain", "run", "config", "history", "memory")
HARMLESS += ("status", "init", "completion", "help", "version")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def harmless_examples():
    for words, is_example in dict.fromkeys(call for page in PAGES for call in calls(page)):
        with suppress(UsageError):
            args = parse(list(words))
            needs_more = args.backend or args.profile or args.endpoint or args.sandbox
            if is_example and args.module in HARMLESS and not needs_more and args.voice is None:
                yield words


def leaves(table, prefix=""):
    for name, value in table.items():
        yield from leaves(value, f"{prefix}{name}.") if isinstance(value, dict) else [prefix + name]


def test_the_pages_are_read():
    found = [call for page in PAGES for call in calls(page)]
    assert (("--check", "git clean -fdx"), True) in found
    assert (("why", "did", "this", "fail"), True) in found
    assert (("init", "fish"), False) in found
    assert len(list(harmless_examples())) > 15
    assert len([block for page in PAGES for block in blocks(page, "toml")]) > 2


@each_page
def test_each_call_parses_as_it_is_meant(page):
    for words, is_example in calls(page):
        line = " ".join(words)
        try:
            args = parse(list(words))
        except UsageError as error:
            lacks_arguments = re.search("are required|expected one argument", error.message)
            if is_example or not lacks_arguments:
                pytest.fail(f"ai {line}: {error.message}")
            continue
        if line.startswith(SENTENCES):
            assert args.module == "request", line
        elif args.module == "request" and args.words and "--" not in words:
            # Or else it is a misspelt subcommand, or one whose words no longer fit.
            assert args.words[0] not in SUBCOMMANDS, line
            assert " " in " ".join(args.words), line
        elif args.module == "config" and args.action in ("get", "set"):
            key = names.find(args.key, None)
            if (value := " ".join(getattr(args, "value", ()))) and not value.isupper():
                key.read(value)


@pytest.mark.parametrize("words", list(harmless_examples()), ids=" ".join)
def test_each_harmless_example_runs(user, server, words):
    args = parse(list(words))
    server.reply(answer("It unpacks.") if args.explain else commands("echo documented"))
    (user.folder / "old.log").write_text("old")
    result = user.run(*words, input="piped-0123456789")
    # With no terminal, what would have asked names the flag that approves.
    assert result.returncode == 0 or "--yes" in result.stderr, result.stderr
    assert result.returncode in (0, 130) or args.module == "history", result.stderr
    if args.module == "request":
        assert " ".join(args.words) in server.requests[0].text
        assert "echo documented" in result.stdout + result.stderr


@each_page
def test_each_settings_example_loads(page):
    for block in blocks(page, "toml"):
        table = settings.parse(block)
        read = settings.Settings(table)
        for name in leaves(table):
            key = names.find(name, None)
            assert key in read
            assert read[key] is not None


@each_page
def test_each_named_setting_exists(page):
    tables = "|".join({key.name.partition(".")[0] for key in keys.ALL})
    for span in code_spans(page):
        named = re.fullmatch(rf"((?:{tables})(?:\.\w+)+)(?: = .*)?", span)
        if named and not re.search(r"\.(py|md|log|json|db|sqlite3?)$", span):
            assert names.find(named[1].replace("NAME", "openai"), None)


@each_page
def test_each_link_leads_somewhere(page):
    for target in re.findall(r"\]\((?!\w+:)([^)]+)\)", prose(page)):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), target


@each_page
def test_each_script_benchmark_and_test_exists(page):
    text = page.read_text()
    for name in re.findall(r"(?<![\w/])(?:script|benchmarks|tests)/[\w./-]*\w", text):
        assert (ROOT / name).exists(), name
    for module in re.findall(r"-m ((?:benchmarks|tests)[\w.]*\b)", text):
        path = ROOT / module.replace(".", "/")
        assert path.with_suffix(".py").exists() or (path / "__main__.py").exists(), module
