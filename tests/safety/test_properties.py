"""Seeded, so that a failure can be repeated."""

import json
import random
import subprocess

import pytest

from ai_cli.safety.rules.index import MODULES
from tests.safety.judging import examples, judge

ORDER = ["safe", "risky", "dangerous"]
COMMANDS = [command for _, command in examples() if "\n" not in command and command[-1] != "&"]
SYNTAX = """' " ` \\ $( ) ( ${ } $(( )) [[ ]] [ ] { , ; ;; & && || | < > >> << <<< <( # = * ~ ! $x
    - -- if then fi for in do done case esac while EOF é {} .. / -f -c"""
PIECES = [*SYNTAX.split(), " ", " ", " ", "\n", "\t", "\\\n", "\0", "\x05", "\ud800", "\udcff"]


def quoted(text):
    return "'" + text.replace("'", "'\\''") + "'"


WRAPPERS = [
    lambda c: f"bash -c {quoted(c)}",
    lambda c: f"timeout 5 nice env LC_ALL=C bash -c {quoted(c)}",
    lambda c: f"sudo bash -c {quoted(c)}",
    lambda c: f"find . -exec bash -c {quoted(c)} \\;",
    lambda c: f"ls | xargs bash -c {quoted(c)}",
    lambda c: f"eval {quoted(c)}",
    lambda c: f"( {c} )",
    lambda c: f"{{ {c}; }} 2>/dev/null",
    lambda c: f"true && {{ {c}; }}",
    lambda c: f"if true; then {c}; fi",
    lambda c: f"for i in 1; do {c}; done",
    lambda c: f'echo "$( {c} )"',
    lambda c: f"cat <( {c} )",
    lambda c: f"ls ${{nothing:-$( {c} )}}",
]
# In a child shell, these change nothing that lasts.
ONLY_FOR_THE_USERS_SHELL = ("exit", "exec ls")


def level(command):
    return ORDER.index(judge(command).risk)


@pytest.mark.parametrize("seed", range(3))
def test_wrappers_and_substitutions_never_lower_the_risk(seed):
    choose = random.Random(seed)
    for command in COMMANDS:
        if command in ONLY_FOR_THE_USERS_SHELL or "{}" in command:
            continue
        wrapped = command
        for wrap in choose.sample(WRAPPERS, choose.randint(1, 2)):
            wrapped = wrap(wrapped)
        assert level(wrapped) >= level(command), wrapped


def test_a_plain_wrapper_never_lowers_the_risk():
    choose = random.Random(0)
    wrappers = ["sudo", "env", "nice -n 5", "timeout 5", "time", "nohup", "command", "stdbuf -oL"]
    for command in COMMANDS:
        if not set(command) & set(";&|(=") and command not in ONLY_FOR_THE_USERS_SHELL:
            wrapped = f"{choose.choice(wrappers)} {command}"
            assert level(wrapped) >= level(command), wrapped


def test_adding_a_write_is_never_safe_and_never_lowers_the_risk():
    writes = [
        " > out",
        " 2>> out",
        " | tee out",
        "; touch out",
        " && rm out",
        " $(rm out)",
        " `rm out`",
    ]
    for command in COMMANDS:
        for written in (*(command + write for write in writes), f"rm out; {command}"):
            assert level(written) >= max(1, level(command)), written


def mutated(choose):
    text = choose.choice(COMMANDS)
    for _ in range(choose.randint(1, 4)):
        at = choose.randint(0, len(text))
        piece = choose.choice(PIECES if choose.random() < 0.8 else COMMANDS)
        text = text[:at] + piece + text[at + choose.randint(0, 2) :]
    return text


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
def test_mangled_commands_never_crash(shell):
    choose = random.Random(shell)
    for _ in range(1500):
        verdict = judge(mutated(choose), shell=shell)
        assert bool(verdict.reasons) == (verdict.risk != "safe")
        for effect in verdict.effects:
            assert 0 <= effect.span.start <= effect.span.end <= len(verdict.command)


def test_no_rule_crashes_on_any_arguments():
    choose = random.Random(0)
    words = [
        word for command in COMMANDS for word in command.split() if word.replace("-", "").isalnum()
    ]
    words += ["''", "--", "-", "$x", '"$x"', "*", "$(ls)", "a=b", "/", "{}"] * 30
    for program in " ".join(MODULES.values()).replace("#", "1").split():
        for count in (0, 1, 2, 4):
            verdict = judge(" ".join([program, *choose.choices(words, k=count)]))
            assert verdict.commands or verdict.risk != "safe"


def test_shfmt_finds_no_write_in_a_mangled_command_that_is_judged_safe():
    """The marker `rm` is either text to both parsers, or a command to both."""
    choose = random.Random(1)
    pieces = [p for p in PIECES if p.isascii() and p not in "\0\x05"] + [
        "echo ",
        " rm ",
        ";rm ",
    ] * 6
    checked = 0
    while checked < 100:
        command = "echo " + "".join(choose.choices(pieces, k=choose.randint(2, 7)))
        if "rm" not in command or judge(command).risk != "safe":
            continue
        checked += 1
        parsed = subprocess.run(["shfmt", "--to-json"], input=command.encode(), capture_output=True)
        if parsed.returncode == 0:
            assert "rm" not in programs(json.loads(parsed.stdout)), command


def programs(node):
    if isinstance(node, dict):
        own = [node["Args"][0]["Parts"][0].get("Value")] if node.get("Args") else []
        return own + programs(list(node.values()))
    return [name for child in node for name in programs(child)] if isinstance(node, list) else []
