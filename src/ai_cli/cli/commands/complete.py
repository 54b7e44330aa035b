"""`ai --complete LINE`: what may end the line's last word, and a tab and a summary after each."""

import re
from argparse import Action, ArgumentParser, Namespace, _SubParsersAction
from contextlib import suppress

from ai_cli.cli.app import App
from ai_cli.cli.flags import IMPLIED_VALUES, Parser, add_flags
from ai_cli.cli.grammar import SUBCOMMANDS, parser_of
from ai_cli.config import keys, names
from ai_cli.config.presets import PROFILES
from ai_cli.core import status
from ai_cli.core.errors import AiError
from ai_cli.system.text import visible

# Each word, and its summary.
Candidates = dict[str, str]

_SETTING_VALUES = {keys.BACKEND.name: keys.BACKENDS, keys.SANDBOX.name: ("none", *keys.SANDBOXES)}


def run(app: App, args: Namespace) -> int:
    line = " ".join(args.words)
    words = re.findall(r"""(?:[^\s'"\\]|\\.|'[^']*'?|"[^"]*"?)+""", line)
    typed = words.pop() if words and line.endswith(words[-1]) else ""
    if "ai" in words:
        # The shell may have put `noglob` or a variable before it.
        words = words[words.index("ai") :]
    for word, summary in _candidates(app, words[1:], typed).items():
        if word.startswith(typed):
            print(f"{visible(word)}\t{summary}")
    return status.OK


def _candidates(app: App, words: list[str], typed: str) -> Candidates:
    top = Parser()
    add_flags(top)
    parser: ArgumentParser = top
    path: list[str] = []
    # How many of its own plain words `parser` has been given.
    given = 0
    waiting: Action | None = None
    for word in words:
        if waiting:
            waiting = None
        elif word.startswith("-") and word != "--":
            flag = parser._option_string_actions.get(word) or top._option_string_actions.get(word)
            waiting = flag if flag and flag.nargs != 0 and word not in IMPLIED_VALUES else None
        elif not path and word not in SUBCOMMANDS:
            return {}
        else:
            inner = _inner_parsers(parser).get(word) if path else parser_of(word)
            parser, given = (inner, 0) if inner else (parser, given + 1)
            path.append(word)
    if waiting:
        return _values(app, waiting, path)
    if typed.startswith("-"):
        return _flags(app, parser, typed)
    if not path or path == ["help"]:
        return {name: subcommand.summary for name, subcommand in SUBCOMMANDS.items()}
    upcoming = parser._get_positional_actions()[given:]
    return _values(app, upcoming[0], path) if upcoming else {}


def _inner_parsers(parser: ArgumentParser) -> dict[str, ArgumentParser]:
    return next((a.choices for a in parser._actions if isinstance(a, _SubParsersAction)), {})


def _flags(app: App, parser: ArgumentParser, typed: str) -> Candidates:
    flags = parser._option_string_actions
    name, equals, _ = typed.partition("=")
    if equals:
        values = _values(app, flags[name], []) if name in flags else {}
        return {f"{name}={value}": summary for value, summary in values.items()}
    return {"--help": "print this help"} | {name: flags[name].help or "" for name in flags}


def _values(app: App, action: Action, path: list[str]) -> Candidates:
    if isinstance(action, _SubParsersAction):
        return {choice.dest: choice.help or "" for choice in action._choices_actions}
    values = list(action.choices or ())
    with suppress(AiError):
        if action.dest == "key":
            values = [*names.NAMES, "keys.hotkey"]
        elif action.dest == "profile":
            values = [*app.settings.names("profiles"), *PROFILES]
        elif action.dest == "value":
            key = names.find(path[-1], None)
            switch = ("true", "false") if isinstance(key.default, bool) else ()
            values = list(_SETTING_VALUES.get(key.name, switch))
    return dict.fromkeys(values, "")
