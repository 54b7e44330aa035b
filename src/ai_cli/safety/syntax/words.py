"""Reads words and redirections from a stretch of text.

tree-sitter gives the structure, but it misreads words without reporting an error: it takes
arguments after a redirection for destinations, merges backticks, and misses substitutions in
here-documents. So the text of each simple command is read here, as bash reads it.
"""

import re
from collections.abc import Callable

from ai_cli.core.effects import Span
from ai_cli.safety.syntax.nodes import (
    ARITHMETIC,
    ARRAY,
    Node,
    Parameter,
    Part,
    Redirect,
    Substitution,
    Text,
    Unreadable,
    Word,
)

_PLAIN = re.compile(r"[^ \t\n;&|<>()'\"\\$`}]+")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_REDIRECT = re.compile(r"[0-9]*(<<<|<<-?|<>|<&|>&|>>|>\||[<>](?!\())|(&>>?)")
_WORD_ENDS = " \t\n;&|<>()"
_OPERATORS = (":-", ":=", ":?", ":+", "##", "%%", *"-=?+#%/^,:")


class Scanner:
    def __init__(
        self,
        text: str,
        offset: int,
        substitution_at: Callable[[int], tuple[Node, int]],
        parse: Callable[[str, int], Node],
    ) -> None:
        self._text = text
        self._offset = offset
        self._substitution_at = substitution_at
        self._parse = parse
        self._at = self._end = 0

    def command(self, start: int, end: int) -> tuple[list[Word], list[str], list[Redirect]]:
        """The words between two positions, their text, and the redirections among them."""
        words: list[Word] = []
        sources: list[str] = []
        redirects: list[Redirect] = []
        self._at, self._end = start, end
        while self._skip_blanks():
            begin = self._at
            redirect = _REDIRECT.match(self._text, begin, end)
            if redirect:
                self._at = redirect.end()
                self._skip_blanks()
            word = self._word()
            if redirect:
                span = Span(begin + self._offset, self._at + self._offset)
                operator = redirect[1] or redirect[2]
                redirects.append(Redirect(operator, word, span, redirect[0].startswith("2>")))
            else:
                words.append(word)
                sources.append(self._text[begin : self._at])
        return words, sources, redirects

    def loose_words(self, start: int, end: int, separators: str) -> list[Word]:
        """The words of `[[ ]]`, an array or a case pattern, where operators only separate."""
        words = []
        self._at, self._end = start, end
        while self._skip_blanks():
            if self._peek() in separators and self._peek(2) not in ("<(", ">("):
                self._at += 1
            else:
                words.append(self._word())
        return words

    def document(self, start: int, end: int) -> Word:
        """Text in which only `$`, backticks and backslashes are special."""
        self._at, self._end = start, end
        return tuple(self._quoted(closer=""))

    def _peek(self, length: int = 1) -> str:
        return self._text[self._at : min(self._at + length, self._end)]

    def _skip_blanks(self) -> bool:
        while self._at < self._end:
            if self._text[self._at] in " \t":
                self._at += 1
            elif self._peek(2) == "\\\n":
                self._at += 2
            else:
                return True
        return False

    def _word(self) -> Word:
        if self._peek() == "#":
            raise Unreadable
        parts = self._unquoted(_WORD_ENDS)
        if self._peek() == "(" and self._text[self._at - 1] == "=":
            self._at += 1
            parts.append(Parameter("", True, ARRAY, tuple(self._unquoted(")"))))
            self._expect(")")
        if not parts:
            raise Unreadable
        return tuple(parts)

    def _expect(self, closer: str) -> None:
        if self._peek(len(closer)) != closer:
            raise Unreadable
        self._at += len(closer)

    def _unquoted(self, ends: str) -> list[Part]:
        parts: list[Part] = []
        while char := self._peek():
            if plain := _PLAIN.match(self._text, self._at, self._end):
                _append(parts, plain[0], quoted=False)
                self._at = plain.end()
            elif self._peek(2) in ("<(", ">("):
                parts.append(self._substitution(quoted=True, is_pipe=True))
            elif char in ends:
                break
            elif char == "'":
                close = self._text.find("'", self._at + 1, self._end)
                if close < 0:
                    raise Unreadable
                _append(parts, self._text[self._at + 1 : close], quoted=True)
                self._at = close + 1
            elif char == '"' or self._peek(2) == '$"':
                self._at += 1 if char == '"' else 2
                parts += self._quoted(closer='"')
            elif self._peek(2) == "$'":
                parts.append(self._escaped_string())
            elif char == "\\":
                if self._peek(2) != "\\\n":
                    _append(parts, self._peek(2)[-1], quoted=True)
                self._at += len(self._peek(2))
            elif char in "$`":
                parts.append(self._expansion(quoted=False))
            else:
                _append(parts, char, quoted=False)
                self._at += 1
        return parts

    def _quoted(self, closer: str) -> list[Part]:
        parts: list[Part] = []
        text: list[str] = []
        while (char := self._peek()) and char != closer:
            if char in "$`":
                if text:
                    parts.append(Text("".join(text), True))
                    text = []
                parts.append(self._expansion(quoted=True))
            elif char == "\\" and self._peek(2)[1:] in ("$", "`", "\\", "\n", closer or "$"):
                text.append(self._peek(2)[1].strip("\n"))
                self._at += 2
            else:
                text.append(char)
                self._at += 1
        self._expect(closer)
        return [*parts, Text("".join(text), True)] if text or not parts else parts

    def _escaped_string(self) -> Text:
        match = re.compile(r"\$'((?:[^'\\]|\\[^cuU])*)'").match(self._text, self._at, self._end)
        if not match:
            raise Unreadable
        self._at = match.end()
        text = re.sub(r"(?s)\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|.)", _unescaped, match[1])
        text = text.partition("\0")[0]
        if re.search("[\x01-\x06]", text) or (match[1].isascii() and not text.isascii()):
            raise Unreadable("spells a word in character codes")
        return Text(text, True)

    def _expansion(self, quoted: bool) -> Part:
        if self._peek() == "`":
            return self._backticks(quoted)
        if self._peek(3) == "$((":
            return self._arithmetic(quoted)
        if self._peek(2) == "$(":
            return self._substitution(quoted)
        if self._peek(2) == "${":
            return self._braced(quoted)
        if self._peek(2) == "$[" or self._peek(3) == "$\\\n":
            raise Unreadable
        name = _NAME.match(self._text, self._at + 1, self._end)
        self._at = name.end() if name else self._at + 1
        return Parameter(name[0], quoted) if name else Text("$", True)

    def _substitution(self, quoted: bool, is_pipe: bool = False) -> Substitution:
        end = self._end
        body, close = self._substitution_at(self._at)
        if close > end:
            raise Unreadable
        self._at, self._end = close, end
        return Substitution(body, quoted, is_pipe)

    def _backticks(self, quoted: bool) -> Substitution:
        match = re.compile(r"`((?:[^`\\]|\\.)*)`", re.S).match(self._text, self._at, self._end)
        if not match:
            raise Unreadable
        inner = re.sub(r'\\([$`\\"])' if quoted else r"\\([$`\\])", r"\1", match[1])
        self._at = match.end()
        return Substitution(self._parse(inner, match.start(1) + self._offset), quoted)

    def _arithmetic(self, quoted: bool) -> Parameter:
        start, end, depth = self._at + 3, self._end, 0
        for close in range(start, end):
            depth += {"(": 1, ")": -1}.get(self._text[close], 0)
            if depth < 0:
                inner = self.document(start, close)
                self._end = end
                self._expect("))")
                return Parameter("", quoted, ARITHMETIC, inner)
        raise Unreadable

    def _braced(self, quoted: bool) -> Parameter:
        head = re.compile(r"\$\{(#(?=\w))?(\w+|[@*#?$])(\[(?:[@*]|-?\d+|\$?\w+)\])?", re.A)
        match = head.match(self._text, self._at, self._end)
        if not match:
            raise Unreadable
        self._at = match.end()
        operator = next((each for each in _OPERATORS if self._peek(len(each)) == each), "")
        self._at += len(operator)
        start = self._at
        operand = self._unquoted("}") if operator else []
        written = self._text[start : self._at]
        # Inside double quotes, single quotes may not protect what they hold.
        if quoted and "'" in written and ("$" in written or "`" in written):
            raise Unreadable
        self._expect("}")
        return Parameter(
            match[2], quoted, "length" if match[1] else match[3] or operator, (*operand,)
        )


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if code[0] == "x" and code[1:]:
        return chr(int(code[1:], 16))
    letters = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
    return letters.get(code, match[0])


def _append(parts: list[Part], text: str, quoted: bool) -> None:
    if parts and isinstance(last := parts[-1], Text) and last.quoted == quoted:
        parts[-1] = Text(last.text + text, quoted)
    else:
        parts.append(Text(text, quoted))
