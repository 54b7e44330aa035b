"""Syntax, placeholders, repetition, and changes that nobody asked for."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ai_cli.agent.verification import findings


@pytest.mark.parametrize(
    ("shell", "command"),
    [
        ("bash", "cat 'a.txt"),
        ("bash", "for x in a; do echo"),
        ("bash", "ls | | wc"),
        ("zsh", 'echo "a'),
        ("zsh", "if true; then ls"),
        ("fish", "for x in a b; do echo $x; done"),
        ("fish", "echo ${HOME}"),
        ("sh", "diff <(ls) a.txt; fi"),
        ("powershell", "Get-ChildItem | Where-Object { $_.Length -gt 1"),
    ],
)
def test_the_shell_confirms_a_syntax_error(machine, shell, command):
    (finding,) = machine.check(command, shell=shell)
    assert finding.startswith(f"{shell} cannot parse it: ")


@pytest.mark.parametrize(
    ("shell", "command"),
    [
        ("bash", "ls !(a.txt)"),
        ("bash", "cat <<EOF\n<title>your_name\nEOF"),
        ("zsh", "ls **/*.py(.om[1])"),
        ("zsh", "for f (*.txt) print -l $f:r"),
        ("zsh", "print -l a; zmodload; vared x"),
        ("fish", "for x in a b; echo $x; end"),
        ("fish", "math 1 + 2; and string upper (pwd)"),
        ("fish", "prompt_pwd"),
        ("powershell", "Get-Thing -Odd missing.txt | % { $_ }"),
        ("powershell", "ls # it's fine"),
        ("cmd", "dir /s missing & echo it's"),
        ("nu", "ls | where size > 1mb | each { |it| $it }("),
    ],
)
def test_each_shell_keeps_its_own_language(machine, shell, command):
    assert machine.check(command, shell=shell) == []


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "sh", "powershell"])
def test_parsing_runs_nothing_and_reads_no_startup_file(machine, shell):
    touch = f"touch {machine.home}/ran"
    for name in (".bashrc", ".zshenv", ".profile", ".config/fish/config.fish"):
        machine.write(machine.home / name, touch)
    machine.environment["BASH_ENV"] = str(machine.home / ".bashrc")
    assert machine.check(f"set +n\n{touch}\necho $({touch})\necho '", shell=shell)
    assert not (machine.home / "ran").exists()


@pytest.mark.parametrize(
    ("command", "word"),
    [
        ("cat /path/to/file", "/path/to/file"),
        ("kill <pid>", "<pid>"),
        ("git checkout <branch name>", "<branch name>"),
        ("curl -H 'Key: YOUR_API_KEY' localhost", "YOUR_API_KEY"),
        ("docker logs container_name", "container_name"),
        ("ssh user@remote_host", "user@remote_host"),
        ("dd if=a.txt of=/dev/sdX", "/dev/sdX"),
    ],
)
def test_placeholders_unless_the_user_wrote_them(machine, command, word):
    assert machine.check(command) == [f"{word} is a placeholder, not a real name"]
    assert "placeholder" not in str(machine.check(command, request=f"use {word}"))


@pytest.mark.parametrize(
    "command",
    [
        "cat docs/your_first_app.md",
        "grep container_name a.txt",
        "sed 's/<b>//' a.txt",
        "sort <a.txt >b.txt",
        "sort <a.txt>b.txt",
        "echo $YOUR_NAME 'Your name'",
        "paste - - - - - - - - < a.txt",
        "printf '%s %s %s %s %s %s' 1 1 1 1 1 1",
    ],
)
def test_lookalikes_pass(machine, command):
    assert machine.check(command) == []


@pytest.mark.parametrize("shell", ["bash", "powershell"])
def test_runaway_repetition(machine, shell):
    (finding,) = machine.check("ls" + " | sort | uniq" * 9, shell=shell)
    assert "over and over" in finding


@pytest.mark.parametrize(
    ("words", "command"),
    [
        ("list the old logs", "find logs -mtime +7 -delete"),
        ("Can you show me the last commit?", "git reset --hard HEAD~1"),
        ("what's on port 80", "kill 123"),
        ("how many lines are in a.txt", "wc -l a.txt > count.txt"),
        ("show a.txt without blank lines", "sed -i '/^$/d' a.txt"),
    ],
)
def test_a_request_to_look_changes_nothing(machine, words, command):
    (finding,) = machine.check(command, request=words)
    assert finding.startswith("the request is only to look, but this ")


@pytest.mark.parametrize(
    ("words", "command"),
    [
        ("find old logs and bin them", "find logs -delete"),
        ("find old logs, deleting each", "find logs -delete"),
        ("list the logs\nno, get shot of those", "find logs -delete"),
        ("show me how I delete a.txt", "rm a.txt"),
        ("list the files to names.txt", "ls > names.txt"),
        ("list the files in names.txt", "ls > names.txt"),
        ("check out main", "git checkout main"),
        ("check in my work", "git commit -am work"),
        ("is my branch behind", "git fetch && git status"),
        ("compare both folders", "ls logs > /tmp/l; ls docs | diff - /tmp/l; rm /tmp/l"),
        ("lösche a.txt", "rm a.txt"),
    ],
)
def test_other_requests_may_change_things(machine, words, command):
    assert machine.check(command, request=words) == []


def test_a_check_that_fails_spoils_nothing(machine, monkeypatch):
    monkeypatch.setattr(findings, "_DECISIVE", (lambda step: iter([1 / 0]),))
    assert machine.check("nosuch") == ["nosuch is not installed"]
    assert "ZeroDivisionError" in machine.failures.pop()[1]


PIECES = "ls cat git find cp rm tar sudo cd add -exec -x --x -- - . / * [ {} ; | && > < ' $x ~ é a"


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*PIECES.split(), "''", "\n"]), max_size=7))
def test_any_words_give_a_few_single_lines(machine, words):
    found = machine.check(" ".join(words), request="list files")
    assert len(found) <= 3
    assert all(line and "\n" not in line for line in found)
    assert not machine.failures
