"""The subcommands. Words are one only when all of them fit; any others are a request."""

from argparse import ArgumentParser
from collections.abc import Callable
from typing import NamedTuple

from ai_cli.cli.flags import Parser

SHELLS = ("bash", "zsh", "fish", "powershell")


class Subcommand(NamedTuple):
    """Its work is done by `run(app, args)` in the module of the same name under `commands`."""

    summary: str
    add_arguments: Callable[[ArgumentParser], object] = lambda parser: None


def _actions(parser: ArgumentParser, **summaries: str) -> dict[str, ArgumentParser]:
    def make(prog: str, **unused: object) -> Parser:
        return Parser(prog)

    actions = parser.add_subparsers(dest="action", parser_class=make)  # type: ignore[call-overload]
    return {name: actions.add_parser(name, help=text) for name, text in summaries.items()}


def _config(parser: ArgumentParser) -> None:
    actions = _actions(parser, show="list the settings", get="print KEY", set="change KEY to VALUE")
    actions["get"].add_argument("key")
    actions["set"].add_argument("key")
    actions["set"].add_argument("value", nargs="...")


def _memory(parser: ArgumentParser) -> None:
    actions = _actions(parser, add="store NAME TEXT", list="list them", remove="forget NAME")
    actions["add"].add_argument("name")
    actions["add"].add_argument("text", nargs="...")
    actions["remove"].add_argument("name")


def _local(parser: ArgumentParser) -> None:
    _actions(parser, status="show its state", pull="download it now", stop="end its server")


def _undo(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", type=int, help="which command; the last by default")
    parser.add_argument("--list", action="store_true", help="list what can be undone")
    parser.add_argument(
        "--clear", action="store_true", help="drop all backups and free their space"
    )


def _history(parser: ArgumentParser) -> None:
    parser.add_argument("--search", metavar="TEXT", help="only records that hold this text")
    parser.add_argument("-n", "--limit", type=int, metavar="N", help="only the last N records")
    parser.add_argument("--clear", action="store_true", help="delete all records")


def _serve(parser: ArgumentParser) -> None:
    parser.add_argument("--host", help="the address to listen on; loopback by default")
    parser.add_argument("--port", type=int, help="the port to listen on")
    parser.add_argument("--authorized-keys", metavar="FILE", help="the public keys that may log in")


def _shell_name(parser: ArgumentParser) -> None:
    parser.add_argument(
        "shell", type=lambda name: name.replace("pwsh", "powershell"), choices=SHELLS
    )


SUBCOMMANDS = {
    "shell": Subcommand("your own shell; Ctrl+T flips to the AI prompt"),
    "fix": Subcommand("propose a repair for the last failed command"),
    "undo": Subcommand("take back a command's file changes", _undo),
    "history": Subcommand("list and search past requests", _history),
    "replay": Subcommand(
        "offer a command from the history again",
        lambda parser: parser.add_argument("id", type=int, help="its number in `ai history`"),
    ),
    "memory": Subcommand("facts added to requests that mention their name", _memory),
    "doctor": Subcommand("check and repair the set-up"),
    "status": Subcommand("show the set-up"),
    "set-model": Subcommand(
        "pick a model from the provider's list",
        lambda parser: parser.add_argument("name", nargs="?", help="skip the list"),
    ),
    "config": Subcommand("show, get or set settings", _config),
    "local": Subcommand("the embedded model: status, pull, stop", _local),
    "init": Subcommand("print the shell integration", _shell_name),
    "completion": Subcommand("print tab completion for a shell", _shell_name),
    "serve": Subcommand("serve the interactive mode over SSH", _serve),
    "version": Subcommand("print the version"),
    "help": Subcommand("print this help"),
}


def parser_of(name: str) -> Parser:
    parser = Parser(f"ai {name}", SUBCOMMANDS[name].summary.capitalize() + ".")
    SUBCOMMANDS[name].add_arguments(parser)
    return parser
