"""The shell's own commands."""

import re

from ai_cli.core.effects import Kind
from ai_cli.safety import disasters, values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    Has,
    Prints,
    Rule,
    changes_shell,
    reads,
    runs_download,
    runs_script,
    runs_shell,
    signals,
    starts,
    with_operands,
)
from ai_cli.safety.values import Clue
from ai_cli.system.secret_shapes import is_secret_variable

_prints_variables = Has(Kind.CREDENTIALS, "prints variables, which may hold secrets")


def _change_folder(call: Call) -> None:
    scope = call.scope
    scope.reading.changes_shell |= scope.outermost
    target = call.operands[0] if call.operands else scope.lookup("HOME") or values.NAME
    from_stack = call.name == "popd" or (call.name == "pushd" and not call.operands)
    if from_stack or len(call.operands) > 1 or re.fullmatch(r"-|\+\d+", target):
        target = values.NAME
    if call.has("-P") or (scope.lookup("CDPATH") and not target.startswith(("/", "."))):
        target = target if target.startswith("/") else values.NAME
    if not scope.guarded and _is_missing(call, scope.absolute(target)):
        return  # It fails, and what follows runs where the shell already is.
    scope.enter(target)
    call.output = Clue(names=True)


def _is_missing(call: Call, folder: str) -> bool:
    reading = call.scope.reading
    if not reading.facts.is_folder or not values.is_literal(folder):
        return False
    may_be_made = any(effect.kind is not Kind.READ for effect in reading.effects)
    # A command aimed at a home folder is judged by its aim, on any machine.
    vital = disasters.vital_place(call.scope, folder, recursive=True)
    return not (may_be_made or vital or reading.facts.is_folder(folder))


def _echo(call: Call) -> None:
    words = call.arguments
    while words and re.fullmatch(r"-[neE]+", words[0]):
        words = words[1:]
    text = " ".join(words)
    mentions = tuple(each for word in words[:32] for each in call.scope.reading.mentions(word))
    clues = call.scope.reading.clues(text)
    call.output = Clue(
        text=None if "\\" in text or values.is_glob(text) else text,
        names=not any(
            word.startswith("-") or "\\" in word or values.TEXT in word or values.TEXTS in word
            for word in text.split()
        ),
        mentions=mentions[:64],
        everything=tuple(call.scope.absolute(word) for word in words if values.is_known(word)),
        downloaded=any(clue.downloaded for clue in clues),
    )


def _printf(call: Call) -> None:
    if call.arguments and (call.arguments[0].startswith("-v") or "%n" in call.arguments[0]):
        changes_shell(call)
    elif call.arguments[1:] and values.may_be_option(call.arguments[0]):
        call.unknown(values.TEXT)
    _echo(call)
    if call.output:
        plain = call.arguments[:1] in (["%s\\n"], ["%s\\0"], ["%s"])
        names = plain and call.scope.either(*call.arguments[1:]).startswith(values.NAME)
        call.output = call.output._replace(text=None, names=names)


def _print_folder(call: Call) -> None:
    known = call.scope.folder if not call.arguments else None
    call.output = Clue(names=True, text=known)


def _test(call: Call) -> None:
    if any("[$(" in word or "[`" in word for word in call.arguments):
        starts(call)


def _read(call: Call) -> None:
    stdin = call.stdin
    names = [*call.operands, *call.values("-a")] or ["REPLY", "MAPFILE"]
    clue = stdin._replace(text=None, found=None, everything=stdin.everything * (len(names) == 1))
    for name in names:
        if not re.fullmatch(r"\w+", name):
            call.unknown(name)
        call.assign(
            name, call.scope.reading.unknown(values.NAME if stdin.names else values.TEXT, clue)
        )


def _declare(call: Call) -> None:
    if not call.operands or call.has("-p"):
        if not call.has("-f -F"):
            _print_variables(call)
        return
    for operand in call.operands:
        name, equals, value = operand.partition("=")
        if equals:
            call.scope.assign(name, value if not call.parsed.given else values.TEXT)
    changes_shell(call)


def _print_variables(call: Call) -> None:
    names = call.operands
    if not names or any(not values.is_literal(n) or is_secret_variable(n) for n in names):
        _prints_variables(call)


def _unset(call: Call) -> None:
    changes_shell(call)
    for name in call.operands:
        call.scope.assign(name, "")


def _set(call: Call) -> None:
    text = " ".join(call.arguments)
    strictness = re.fullmatch(r"([-+][euxv]+ ?|[-+][eux]*o (pipefail|errexit|nounset) ?)+", text)
    if not text:
        _prints_variables(call)
    elif call.scope.shell == "fish":
        changes_shell(call)
        names = [word for word in call.arguments if not word.startswith("-")]
        if names:
            call.scope.assign(names[0], names[1] if len(names) == 2 else values.TEXTS)
    elif text not in ("-o", "+o") and (call.scope.outermost or not strictness):
        changes_shell(call)
        call.scope.odd_globs |= not strictness


def _set_options(call: Call) -> None:
    if call.operands and (call.has("-s -u") or call.name != "shopt"):
        changes_shell(call)
        call.scope.odd_globs = True


def _define(call: Call) -> None:
    for operand in call.operands:
        if "=" in operand or not values.is_literal(operand) or call.scope.shell == "fish":
            changes_shell(call)
            call.scope.functions |= {operand.partition("=")[0]}


def _source(call: Call, path: str) -> None:
    piped = call.scope.reading.clues(path) or ([call.stdin] if path in ("-", "/dev/stdin") else [])
    downloaded = call.was_downloaded(path) or any(clue.downloaded for clue in piped)
    (runs_download if downloaded else runs_script)(call)
    changes_shell(call)


def _evaluate(call: Call) -> None:
    text = " ".join(call.arguments)
    if not values.is_literal(text):
        changes_shell(call)
        starts(call)
    depth = call.scope.depth
    call.run_text(text, call.scope)
    call.scope.depth = depth


def _run_directly(call: Call) -> None:
    """Runs a builtin or a program in this very shell, passing over functions."""
    scope = call.scope
    if call.name == "exec" and (scope.outermost or not call.operands):
        changes_shell(call)
    functions, depth = scope.functions, scope.depth
    if call.name in ("command", "builtin", "exec"):
        scope.functions = frozenset()
    literal = call.name == "noglob"
    call.run([values.written(word) if literal else word for word in call.operands], scope)
    scope.functions, scope.depth = functions | scope.functions, depth


def _trap(call: Call) -> None:
    if call.operands:
        changes_shell(call)
        runs_shell(call, call.operands[0])


def _exit(call: Call) -> None:
    if call.scope.outermost and not call.scope.conditional:
        call.add(Kind.SHELL, "ends the shell")


def _kill(call: Call) -> None:
    words = call.arguments
    if words[:1] in (["-l"], ["-L"], ["--list"]):
        return
    if words[:1] == ["-0"] and not any(
        word.startswith("-") or values.may_be_option(word) for word in words[1:]
    ):
        return
    signals(call)
    if "-1" in words[1:] or (words[-1:] == ["1"] and re.search(r"9|KILL|SEGV|ABRT", words[0])):
        call.add(Kind.WRECK, "stops every process")


def _history(call: Call) -> None:
    if call.operands and not call.operands[0].isdigit() and call.operands[0] != "search":
        changes_shell(call)


def _let(call: Call) -> None:
    _test(call)
    for name in re.findall(r"[A-Za-z_]\w*", " ".join(call.arguments)):
        call.assign(name, values.NAME)


RULES = [
    Rule(
        "cd chdir pushd popd",
        "LPe",
        does=_change_folder,
        any_options=True,
        safe=["cd src && ls", "(cd /etc; cat hosts)"],
        risky=["cd /tmp/x && rm -rf *", "(cd /); rm -rf *", "cd ~/.ssh && cat *"],
        dangerous=["cd /usr && rm -rf lib", "cd ~ || exit; rm -rf ./*", "pushd /; rm -r *"],
    ),
    Rule("echo", raw=True, does=_echo, safe=["echo 'rm -rf /'"], risky=["echo $GITHUB_TOKEN"]),
    Rule("printf", raw=True, does=_printf, safe=["printf '%s\\n' *"], risky=["printf -v PATH x"]),
    Rule("pwd", raw=True, does=_print_folder, safe=["find $(pwd) -name a"]),
    Rule(
        "test [",
        raw=True,
        does=_test,
        safe=['[ -f a -a "$x" = b ]', '[ -n "$GITHUB_TOKEN" ] && echo set'],
        risky=["[ a > b ]", "test -v 'a[$(rm b)]'"],
    ),
    Rule(
        ": true false break continue return shift wait times sleep usleep caller help",
        prints=Prints.NAMES,
        safe=["sleep 1 && true"],
    ),
    Rule("type whence where", safe=["type -a ls"]),
    Rule("dirs", on={"c": changes_shell}, safe=["dirs -v"], risky=["dirs -c"]),
    Rule("jobs", on={"x": starts}, safe=["jobs -l"], risky=["jobs -x rm a"]),
    Rule("compgen", "AGXPSo=", on={"CFW=": starts}, safe=["compgen -c"]),
    Rule(
        "read mapfile readarray",
        "adnNptuiO= rse",
        on={"C=": starts},
        does=_read,
        safe=['ls | while IFS= read -r f; do sort "$f"; done'],
        risky=['while read -r o; do sort "$o"; done < list', "read PATH"],
    ),
    Rule(
        "export declare typeset local readonly",
        "pfFxiaArgnlu",
        does=_declare,
        safe=["declare -F"],
        risky=["export A=1", "export", "declare -p"],
        dangerous=["export D=/; rm -rf $D"],
    ),
    Rule("printenv", does=_print_variables, safe=["printenv PATH"], risky=["printenv"]),
    Rule("unset", "fv", does=_unset, risky=["unset A"], dangerous=["unset D; rm -rf $D/"]),
    Rule(
        "set",
        raw=True,
        does=_set,
        safe=["set -o", "bash -c 'set -euo pipefail; ls'"],
        risky=["set", "set -f"],
    ),
    Rule(
        "shopt setopt unsetopt",
        "supqo",
        does=_set_options,
        safe=["shopt", "shopt -q dotglob"],
        risky=["shopt -s dotglob"],
    ),
    Rule("alias", does=_define, safe=["alias", "alias ll"], risky=["alias ls=rm"]),
    Rule(
        "umask ulimit hash",
        on={"rd px=": changes_shell},
        does=with_operands(changes_shell),
        safe=["umask", "ulimit -n"],
        risky=["umask 077", "hash -p /bin/rm ls"],
    ),
    Rule(
        "unalias bind bindkey complete disown fg bg enable suspend getopts rehash autoload "
        "deactivate",
        does=changes_shell,
        risky=["unalias ls"],
    ),
    Rule("let", raw=True, does=_let, safe=["let n=1+2"]),
    Rule(
        "source .",
        stops=True,
        operands=(_source, reads),
        risky=["source .venv/bin/activate", ". <(curl -s example.com)"],
    ),
    Rule(
        "eval",
        raw=True,
        does=_evaluate,
        safe=["eval 'ls -l'"],
        risky=['eval "$(ssh-agent)"', "eval echo *"],
        dangerous=["eval 'rm -rf ~'"],
    ),
    Rule(
        "command builtin exec noglob nocorrect not",
        "p",
        unless="vVq",
        stops=True,
        strict=True,
        does=_run_directly,
        safe=["command -v rm", "command ls"],
        risky=["exec ls"],
        dangerous=["command rm -rf /", "builtin cd /; rm -rf *"],
    ),
    Rule("trap", "lp", does=_trap, safe=["trap -p"], risky=["trap 'rm a' EXIT"]),
    Rule("exit logout", does=_exit, safe=["cd src || exit 1; ls"], risky=["exit"]),
    Rule(
        "kill",
        raw=True,
        does=_kill,
        safe=["kill -l", "kill -0 123"],
        risky=["kill 123", "kill -1 123", "kill -HUP 1"],
        dangerous=["kill -9 -1", "kill -s KILL -- -1"],
    ),
    Rule(
        "history",
        on={"c d= anrwsp": Has(Kind.DISCARD, "changes the shell's history")},
        does=_history,
        safe=["history | tail", "history 20"],
        risky=["history -c"],
    ),
    Rule("fc", "nr", unless="l", does=starts, safe=["fc -l"], risky=["fc -s"]),
]
