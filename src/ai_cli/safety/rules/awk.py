"""awk, whose programs can write files and run commands."""

import re

from ai_cli.core.effects import Action
from ai_cli.safety import values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import Rule, reads, replaces, reveals, runs_code, runs_script
from ai_cli.system.secret_shapes import is_secret_variable

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_TOKEN = rf"{_STRING}|#[^\n]*|\\\n|[\w.]+|\|\||&&|>>|>=|\+\+|--|\n|\S"
_REGEX = r"/(?:\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^]\n])*\]|[^/\\\n])*/"
_BEFORE_REGEX = ("print", "printf", "return", "else", "do", "in", "case")
_STREAMS = ('"/dev/stderr"', '"/dev/stdout"', '"/dev/null"')


def _tokens(program: str) -> list[str]:
    """Without comments, and with each regular expression reduced to an empty string."""
    tokens: list[str] = []
    conditions: list[bool] = []
    at, divides = 0, False
    while match := re.compile(_TOKEN, re.S).search(program, at):
        token, at = match[0], match.end()
        if token == "/" and not divides:
            regex = re.compile(_REGEX).match(program, match.start())
            token, at = ('""', regex.end()) if regex else ('"', at)
        if token[0] in "#\\":
            continue
        divides = token in ("]", "++", "--") or token[0] == '"' or token[0].isalnum()
        divides = (divides or token[0] in "_.") and token not in _BEFORE_REGEX
        if token == "(":
            conditions.append(tokens[-1:] in (["if"], ["while"], ["for"]))
        elif token == ")":
            divides = not (conditions and conditions.pop())
        tokens.append(token)
    return tokens


def _read_program(call: Call, program: str) -> None:
    tokens = [*_tokens(program), "", ""]
    printing, depth = False, 0
    for place, token in enumerate(tokens[:-2]):
        following = tokens[place + 1]
        # Changing ARGV opens other files; `FILENAME == ARGV[1]` only looks at it.
        if token in ("system", "|", "@", '"', "SYMTAB") or (
            token == "ARGV" and tokens[place - 1] != "="
        ):
            runs_code(call)
        elif token == "ENVIRON":
            name = tokens[place + 2]
            if following != "[" or name[:1] != '"' or is_secret_variable(name[1:-1]):
                reveals(call)
        elif token == "getline" and "<" in tokens[place + 1 : place + 7]:
            runs_code(call)  # The file may be a credential, or one of gawk's network connections.
        elif token in ("print", "printf"):
            printing, depth = True, 0
        elif token in ("(", "[", ")", "]"):
            depth += 1 if token in "([" else -1
        elif token in (";", "}") or (token == "\n" and tokens[place - 1] not in ",&&||?:\n"):
            printing = False
        elif token in (">", ">>") and printing and depth <= 0:
            whole = following[:1] == '"' and tokens[place + 2] in (";", "}", "\n", "")
            if not (whole and following in _STREAMS):
                path = following[1:-1] if whole and "\\" not in following else values.NAMES
                call.files.change(Action.EDIT if token == ">>" else Action.OVERWRITE, path)


def _awk(call: Call) -> None:
    programs, operands = call.values("-e"), call.operands
    if not programs and not call.has("-f"):
        programs, operands = operands[:1], operands[1:]
    for program in programs:
        if values.is_known(program):
            _read_program(call, values.written(program))
        else:
            runs_code(call)
    included = call.values("-i")
    if set(included) - {"inplace"}:
        runs_script(call)
    for operand in operands or [values.NAMES] * bool(included):
        if operand.startswith("/inet"):
            runs_code(call)
        elif not re.match(r"\w+=", operand):
            (replaces if included else reads)(call, operand)


RULES = [
    Rule(
        "awk gawk mawk nawk",
        "-F|--field-separator= -v|--assign= -e|--source= -i|--include= --posix --csv --re-interval "
        "-b -M",
        on={"-f|--file= -E|--exec= -l|--load=": runs_script},
        stops=True,
        strict=True,
        does=_awk,
        safe=[
            "awk '$3 > 100 {print $1}' a",
            "awk '{if ($1 > 2) print ($1 > 3), \"a|b > c\"}' a",
            "awk '/a|b/ || NR>1 {print $1/2, $2/3}' a",
            "awk '{print > \"/dev/stderr\"}' a",
            "awk -v n=\"$x\" 'NR==n' a",
        ],
        risky=[
            "awk '{system(\"rm \" $1)}' a",
            "awk '{print $1 | \"sh\"}' a",
            "awk 'BEGIN {\"date\" | getline d}'",
            'awk \'{printf("%s", $1) >> "b"}\' a',
            "awk '{x = $1 / 2; print x > \"b\"; y = 1 / 2}' a",
            "awk '{print $1,\n$2 > \"b\"}' a",
            "awk 'BEGIN {for (k in ENVIRON) print ENVIRON[k]}'",
            "awk -f prog.awk a",
        ],
    ),
]
