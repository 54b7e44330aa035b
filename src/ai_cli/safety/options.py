"""Reads options as programs do: clusters, `--name=value`, abbreviations and `--`.

Options are declared in a string, with blanks between the entries:

    -o|--output=    two spellings of one option that takes a value
    --arg==         takes two values
    -i|--in-place?  may have a value, but only attached
    -v|--verbose    takes none
    abc   kt=       without a dash: that many one-letter options
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ai_cli.safety import values


class Option(NamedTuple):
    spellings: tuple[str, ...]
    # "", "=", "==" or "?".
    takes: str
    # The string that declared it.
    declaration: str


class Arguments:
    def __init__(self) -> None:
        self.given: list[tuple[Option, str]] = []
        self.operands: list[str] = []
        self.unlisted: list[str] = []
        # How many operands stood before `--`, if it was there.
        self.separator: int | None = None
        # An argument is known only at run time, and could be any option.
        self.opaque = False


@cache
def table(*declarations: str) -> Mapping[str, Option]:
    """Options by spelling. A later declaration wins."""
    options = {}
    for declaration in declarations:
        for entry in declaration.split():
            names = entry.rstrip("=?") if entry != "-?" else entry
            takes = entry[len(names) :]
            groups = [tuple(names.split("|"))] if names[0] == "-" else [(f"-{c}",) for c in names]
            for spellings in groups:
                option = Option(spellings, takes, declaration)
                options.update(dict.fromkeys(spellings, option))
    return options


def read(
    arguments: Sequence[str], options: Mapping[str, Option], stops: bool, single_dash: bool
) -> Arguments:
    """`stops`: options end at the first operand. `single_dash`: `-word` is one option."""
    result = Arguments()
    pending = list(reversed(arguments))
    while pending:
        argument = pending.pop()
        result.opaque |= values.may_be_option(argument)
        if argument == "--":
            result.separator = len(result.operands)
            break
        if not argument.startswith("-") or argument == "-":
            result.operands.append(argument)
            if stops:
                break
        elif argument.startswith("--") or single_dash or (argument[2:] and argument in options):
            _long(argument, pending, options, result, single_dash)
        else:
            _cluster(argument, pending, options, result)
    result.operands += reversed(pending)
    return result


def _long(
    argument: str,
    pending: list[str],
    options: Mapping[str, Option],
    result: Arguments,
    single_dash: bool,
) -> None:
    name, equals, value = argument.partition("=")
    result.opaque |= not values.is_literal(name)
    if single_dash and name not in options:
        name = "-" + name.lstrip("-")
    if name in options:
        matches = [options[name]]
    else:
        # An abbreviation counts as every option that it could be short for.
        starts = (option for full, option in options.items() if full.startswith(name))
        matches = list(dict.fromkeys(starts)) if len(name) > 2 else []
    if len(matches) != 1:
        result.unlisted.append(name)
    elif not equals:
        value = _take(matches[0], pending, result)
    result.given += [(option, value) for option in matches]


def _cluster(
    argument: str, pending: list[str], options: Mapping[str, Option], result: Arguments
) -> None:
    for position, letter in enumerate(argument[1:], 2):
        option = options.get("-" + letter)
        if option is None:
            result.opaque |= not values.is_literal(letter)
            if not letter.isdigit():
                result.unlisted.append("-" + letter)
        elif option.takes:
            result.given.append((option, argument[position:] or _take(option, pending, result)))
            return
        else:
            result.given.append((option, ""))


def _take(option: Option, pending: list[str], result: Arguments) -> str:
    value = ""
    for _ in range(min(option.takes.count("="), len(pending))):
        value = pending.pop()
        result.opaque |= values.TEXTS in value
    return value
