"""Expands words as the shell would: braces, `~`, variables, substitutions, splitting and globs."""

import re
from collections.abc import Callable
from itertools import pairwise

from ai_cli.core.effects import Kind, Span
from ai_cli.safety import values
from ai_cli.safety.environment import assign_in_shell
from ai_cli.safety.reading import Scope, TooMuch
from ai_cli.safety.syntax.nodes import ARITHMETIC, ARRAY, Node, Parameter, Substitution, Text, Word
from ai_cli.safety.values import NAME, NAMES, TEXT, TEXTS, Clue, listed
from ai_cli.system.secret_shapes import is_secret_variable

MAX_BRACE_STEPS = 1000
MAX_VALUE = 100_000
PIPE = "/dev/fd/"

# While a word is put together, these mark where it splits, its unquoted braces and commas, and
# that it had quotes. They are the last of the characters that `values` reserves.
_SPLIT, _OPEN, _COMMA, _CLOSE, _KEEP = "\udbfb", "\udbfc", "\udbfd", "\udbfe", "\udbff"
_MARK_BRACES = str.maketrans("{,}", _OPEN + _COMMA + _CLOSE) | values.ACTIVATE
_UNMARK = str.maketrans(_OPEN + _COMMA + _CLOSE, "{,}", _KEEP)
_UNQUOTE = str.maketrans(" \t\n" + TEXT + NAME, _SPLIT * 3 + TEXTS + NAMES) | values.ACTIVATE
_NUMBERS = frozenset(
    listed(
        "? $ ! # RANDOM SECONDS LINENO UID EUID PPID BASHPID COLUMNS LINES EPOCHSECONDS "
        "HOSTNAME USER LOGNAME OSTYPE OLDPWD SHELL BASH_VERSION ZSH_VERSION"
    )
)


class Expander:
    def __init__(
        self, scope: Scope, span: Span, run: Callable[[Node, Scope], Clue], only_tests: bool = False
    ) -> None:
        # The values are compared and never shown, as in `[ -n "$TOKEN" ]`.
        self._only_tests = only_tests
        self._scope = scope
        self._span = span
        self._run = run

    def fields(self, word: Word) -> list[str]:
        """The arguments that a word becomes."""
        first = word[0]
        lone = len(word) == 1 and isinstance(first, Text) and first
        if lone and (lone.quoted or not re.search(r"[~{*?\[]", lone.text)):
            return [lone.text]
        marked = "".join(self._marked(part) for part in word)
        if len(marked) > MAX_VALUE:
            raise TooMuch
        home = isinstance(first, Text) and not first.quoted
        fields = [
            self._settle_globs(field.translate(_UNMARK))
            for alternative in _braces(marked)
            for field in (self._tilde(alternative) if home else alternative).split(_SPLIT)
            if field
        ]
        self._scope.reading.step(len(fields) // 4)
        return fields

    def value(self, word: Word) -> str:
        """A word that is neither split nor globbed, as in an assignment."""
        joined = "".join(p.text if isinstance(p, Text) else self._result(p) for p in word)
        if len(joined) > MAX_VALUE:
            raise TooMuch
        if "[$(" in joined or "[`" in joined:  # Arithmetic would run it as a subscript.
            self._scope.add(Kind.UNREADABLE, "may run a command held in a value", self._span)
        home = word and isinstance(word[0], Text) and not word[0].quoted
        return self._tilde(joined) if home else joined

    def _marked(self, part: Text | Parameter | Substitution) -> str:
        if isinstance(part, Text):
            return _KEEP + part.text if part.quoted else part.text.translate(_MARK_BRACES)
        result = self._result(part)
        if part.quoted:
            return _KEEP + result
        if self._scope.shell in ("zsh", "fish") and isinstance(part, Parameter):
            return result  # These shells neither split nor glob a variable.
        if self._scope.variables.get("IFS", "").strip(" \t\n"):
            result = self._scope.either(result, TEXT)  # It may split anywhere.
        elif "IFS" in self._scope.variables or self._scope.shell == "fish":
            result = self._scope.either(result) if " " in result else result
        return result.translate(_UNQUOTE)

    def _tilde(self, text: str) -> str:
        match = re.match(r"(\w+=)?~([\w.+-]*)(?=/|$)", text) if "~" in text else None
        if not match:
            return text
        scope, user = self._scope, match[2]
        if user in ("", scope.lookup("USER")):
            home = scope.lookup("HOME") or NAME
        elif user == "+":
            home = scope.lookup("PWD") or NAME
        else:
            guess = "/root" if user == "root" else f"/home/{user}"
            home = scope.reading.unknown(NAME, Clue(True, everything=(guess,) * (user != "-")))
        return (match[1] or "") + home + text[match.end() :]

    def _settle_globs(self, field: str) -> str:
        if values.BRACKET in field and "]" not in field[field.index(values.BRACKET) :]:
            return field.replace(values.BRACKET, "[")
        return field

    def _result(self, part: Parameter | Substitution) -> str:
        if isinstance(part, Parameter):
            return self._parameter(part)
        output = self._run(part.body, self._scope.child())
        if part.is_pipe:
            return PIPE + self._scope.reading.unknown(NAME, output._replace(mentions=()))
        if output.text is not None:
            return output.text.rstrip("\n")
        if output.found:
            usable = output.separator == "\n" and not part.quoted
            output = output._replace(found=output.found._replace(splits=True) if usable else None)
        return self._scope.reading.unknown(NAME if output.names else TEXT, output)

    def _parameter(self, part: Parameter) -> str:
        scope, operator = self._scope, part.operator
        # `${a:=$TOKEN}` keeps the value, and `${a:?$TOKEN}` prints it.
        operand = Expander(scope, self._span, self._run).value(part.operand)
        if operator == ARITHMETIC:
            return self._arithmetic(operand)
        if operator == ARRAY:
            return scope.either(*operand.translate(values.ACTIVATE).split())
        shows = operator not in ("length", ":+", "+") and part.name not in scope.variables
        if shows and not self._only_tests and is_secret_variable(part.name):
            scope.add(Kind.CREDENTIALS, f"uses the secret in ${part.name}", self._span)
        value = scope.lookup(part.name)
        if operator == "length" or (value is None and part.name in _NUMBERS):
            return NAME
        if value is None:
            # A live shell may have it without exporting it.
            marker = TEXTS if part.name in "@*" else TEXT
            clue = Clue(unset=not operator and not part.name.isdigit(), mentions=(operand,))
            value = scope.reading.unknown(marker, clue)
            if operator in (":-", "-", ":=", "=") and values.is_known(operand):
                clue = Clue(mentions=(operand,), everything=(scope.absolute(operand),))
                value = scope.reading.unknown(marker, clue)
        result = self._operate(value, operator, operand)
        if operator in (":=", "="):
            assign_in_shell(scope, part.name, result, self._span)
        return result

    def _operate(self, value: str, operator: str, operand: str) -> str:
        if operator in ("", ":?", "?"):
            return value
        known = values.is_known(value)
        if operator in (":-", ":=", "-", "="):
            if known:
                return value if value or ":" not in operator else operand
            return value if value.startswith(TEXT) else self._scope.either(value, operand)
        # A quoted star looks the same here, so a value that holds one is left unknown.
        simple = known and "*" not in value and re.fullmatch(r"\*?[\w./-]*\*?", operand)
        if operator in ("%", "%%", "#", "##") and simple:
            return _trimmed(value, operator, operand)
        if operator in ("[@]", "[*]"):
            return self._scope.either(value).translate(_UNQUOTE)
        if operator in ("%", "%%", "^", ",") or (operator in ("#", "##") and operand.endswith("/")):
            return self._scope.either(value)
        if operator in (":+", "+") or operator.startswith("["):
            return self._scope.either(value, operand)
        # Cutting from the front, or replacing, can leave a dash first.
        return self._scope.either(value, operand, TEXT)

    def _arithmetic(self, expression: str) -> str:
        if re.search(r"(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--", expression):
            for name in re.findall(r"[A-Za-z_]\w*", expression):
                assign_in_shell(self._scope, name, NAME, self._span)
        return NAME


def _trimmed(value: str, operator: str, glob: str) -> str:
    matcher = re.compile(re.escape(glob).replace(r"\*", ".*"), re.S)
    lengths = range(min(len(value), 4096) + 1)
    for length in reversed(lengths) if len(operator) == 2 else lengths:
        cut = length if operator[0] == "#" else len(value) - length
        kept, dropped = (
            (value[cut:], value[:cut]) if operator[0] == "#" else (value[:cut], value[cut:])
        )
        if matcher.fullmatch(dropped):
            return kept
    return value


def _braces(marked: str) -> list[str]:
    if _OPEN not in marked:
        return [marked]
    done: list[str] = []
    pending = [marked]
    for _ in range(MAX_BRACE_STEPS):
        if not pending:
            return done
        text = pending.pop()
        group = _first_group(text)
        if not group:
            done.append(text)
            continue
        start, *commas, end = group
        if commas:
            choices = [text[left + 1 : right] for left, right in pairwise(group)]
        else:
            choices = _sequence(text[start + 1 : end])
        pending += [text[:start] + each + text[end + 1 :] for each in reversed(choices)]
    raise TooMuch


def _first_group(text: str) -> list[int]:
    """Where the first pair of braces opens, where its own commas are, and where it closes."""
    opened: list[list[int]] = []
    closed: list[list[int]] = []
    for mark in re.finditer(f"[{_OPEN}{_COMMA}{_CLOSE}]", text):
        if mark[0] == _OPEN:
            opened.append([mark.start()])
        elif opened:
            opened[-1].append(mark.start())
            if mark[0] == _CLOSE:
                closed.append(opened.pop())
                if not opened:
                    break
    return min(closed, default=[])


def _sequence(inner: str) -> list[str]:
    match = re.fullmatch(
        r"(?:(-?\d{1,18})\.\.(-?\d{1,18})|([A-Za-z])\.\.([A-Za-z]))(?:\.\.-?(\d{1,9}))?",
        inner,
        re.A,
    )
    if not match:
        return ["{" + inner + "}"]
    first, last = (int(match[1]), int(match[2])) if match[1] else (ord(match[3]), ord(match[4]))
    way = 1 if first <= last else -1
    steps = range(first, last + way, way * max(int(match[5] or 1), 1))
    if len(steps) > 200:
        return [NAMES]
    if not match[1]:
        return [chr(step) for step in steps]
    padded = any(re.match(r"-?0\d", end) for end in (match[1], match[2]))
    width = max(len(match[1]), len(match[2])) if padded else 0
    return [f"{step:0{width}d}" for step in steps]
