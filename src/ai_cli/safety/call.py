"""One program with its arguments, and how a rule is applied to it."""

import posixpath
from collections.abc import Callable, Sequence
from importlib import import_module

from ai_cli.core.effects import Kind, Span
from ai_cli.core.verdict import Need, SimpleCommand
from ai_cli.safety import options, values
from ai_cli.safety.environment import assign_in_shell, export_for_program
from ai_cli.safety.files import Files
from ai_cli.safety.reading import Scope
from ai_cli.safety.rule import Does, Prints, Rule, Uses, ignored, reads, runs_download
from ai_cli.safety.rules.index import MODULES
from ai_cli.safety.syntax.parser import MAX_DEPTH, TOO_DEEP
from ai_cli.safety.values import Clue, listed

OPAQUE = "has an argument that is known only when it runs"

_SYSTEM_FOLDERS = frozenset(
    listed("/bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin /opt/homebrew/bin")
)
# Reads shell text in a scope, and says what it prints.
RunText = Callable[[str, Scope], Clue]


def program_name(program: str) -> str:
    """The name that rules know. `./ls` is some other program than `ls`, and keeps its path."""
    folder, name = posixpath.split(program)
    return name if folder in _SYSTEM_FOLDERS else program


def find_rule(name: str) -> Rule | None:
    # A versioned or typed name, such as python3.12 or mkfs.ext4, shares its family's rule.
    for candidate in (name, name.rstrip("0123456789.-") + "#", name.partition(".")[0] + ".#"):
        for module, names in MODULES.items():
            if f" {candidate} " in names and " " not in name:
                rules: Sequence[Rule] = import_module(f"ai_cli.safety.rules.{module}").RULES
                return next(rule for rule in rules if candidate in rule.names.split())
    return None


def _subcommand(rule: Rule, word: str) -> Rule | Does | None:
    return next((found for names, found in rule.sub.items() if word in names.split()), None)


def run(words: Sequence[str], scope: Scope, span: Span, run_text: RunText) -> Clue:
    """Records what a program does with these words, and says what it prints."""
    reading = scope.reading
    reading.step()
    literal = [values.written(word) if values.is_known(word) else None for word in words]
    program = literal[0] if values.is_literal(words[0]) else None
    reading.commands.append(
        SimpleCommand(
            program, tuple(literal[1:]), scope.pinned or span, scope.folder, scope.wrapped
        )
    )
    if any(word.startswith("/proc") for word in words):
        reading.needs.add(Need.PROCESSES)
    call = Call(program_name(words[0]), words[1:], scope, span, run_text)
    if any(clue.downloaded for clue in reading.clues(words[0])) or call.was_downloaded(words[0]):
        runs_download(call)
    elif program is None:
        call.add(Kind.STARTS, "runs a program that is known only when it runs")
    elif program in scope.functions or f"BASH_FUNC_{program}%%" in reading.facts.environment:
        call.add(Kind.STARTS, f"runs the shell function {values.shown(program)}")
        # A function of a program's name mostly wraps that program.
        if rule := find_rule(call.name):
            call.apply(rule)
    elif rule := find_rule(call.name):
        call.apply(rule)
    else:
        call.add(Kind.PROGRAM, f"runs {values.shown(program)}, whose effects are unknown")
    return call.printed()


class Call:
    def __init__(
        self, name: str, arguments: Sequence[str], scope: Scope, span: Span, run_text: RunText
    ) -> None:
        self.name = name
        self.arguments = list(arguments)
        self.operands: list[str] = []
        self.scope = scope
        self.stdin = scope.stdin
        self.parsed = options.Arguments()
        # Set by a rule that knows more of the output than `Rule.prints` can say.
        self.output: Clue | None = None
        self._span = span
        self._run_text = run_text
        self._index = len(scope.reading.commands) - 1
        self._given: list[tuple[options.Option, str]] = []
        self._prints = Prints.TEXT
        self._downloads = False

    @property
    def files(self) -> Files:
        return Files(self.scope, self._span, self._index)

    @property
    def subcommand(self) -> tuple[str, ...]:
        return self.scope.reading.commands[self._index].subcommand

    def add(self, kind: Kind, reason: str) -> None:
        self._downloads |= kind in (Kind.NETWORK, Kind.SEND)
        if kind is Kind.SHELL and self.scope.outermost:
            self.scope.reading.changes_shell = True
        self.scope.add(kind, reason, self._span, command=self._index)

    def unknown(self, what: str) -> None:
        if values.is_known(what):
            title = " ".join((self.name, *self.subcommand, values.shown(what)))
            self.add(Kind.UNKNOWN_USE, f"uses {title}, whose effects are unknown")
        else:
            self.add(Kind.UNKNOWN_USE, OPAQUE)

    def has(self, spellings: str) -> bool:
        return bool(self.values(spellings))

    def values(self, spellings: str) -> list[str]:
        wanted = set(spellings.split())
        return [value for option, value in self._given if not wanted.isdisjoint(option.spellings)]

    def value(self, spellings: str) -> str | None:
        found = self.values(spellings)
        return found[-1] if found else None

    def assign(self, name: str, value: str) -> None:
        assign_in_shell(self.scope, name, value, self._span)

    def export(self, name: str, value: str) -> None:
        """Sets a variable for the program that this one starts."""
        export_for_program(self.scope, name, value, self._span)

    def enter(self, folder: str) -> None:
        """From here on the program, but not the shell, works in another folder."""
        self.scope = self.scope.child()
        self.scope.enter(folder)

    def asks_first(self) -> None:
        self.scope = self.scope.child()
        self.scope.conditional = True

    def was_downloaded(self, value: str) -> bool:
        downloads = self.scope.reading.downloads
        return bool(downloads) and self.scope.absolute(value) in downloads

    def inner_scope(self) -> Scope:
        """The scope of a program that this one starts."""
        scope = self.scope.child()
        scope.wrapped, scope.aliases, scope.functions = True, {}, frozenset()
        return scope

    def run(self, words: Sequence[str], scope: Scope | None = None) -> None:
        scope = scope or self.inner_scope()
        if words and self._descend(scope):
            self.output = run(words, scope, self._span, self._run_text)

    def run_text(self, text: str, scope: Scope | None = None) -> None:
        if not scope:
            scope = self.inner_scope()
            scope.shell = "sh"
        if any(clue.downloaded for clue in scope.reading.clues(text)):
            runs_download(self)
        elif self._descend(scope):
            pinned = scope.pinned
            scope.pinned = pinned or self._span
            self.output = self._run_text(text, scope)
            scope.pinned = pinned

    def _descend(self, scope: Scope) -> bool:
        scope.depth += 1
        if scope.depth > MAX_DEPTH:
            self.add(Kind.UNREADABLE, TOO_DEEP)
        return scope.depth <= MAX_DEPTH

    def apply(self, rule: Rule) -> None:
        self.scope.reading.needs.update(rule.needs)
        self._prints = rule.prints
        if len(self.arguments) == 1 and self.arguments[0] in rule.about.split():
            return
        if not rule.raw and self._read_options(rule):
            return
        if rule.operands:
            self._use_operands(
                rule.operands if isinstance(rule.operands, tuple) else (rule.operands,)
            )
        if rule.does:
            rule.does(self)
        if rule.sub:
            self._apply_subcommand(rule)

    def _read_options(self, rule: Rule) -> bool:
        """Records what the options do, and says whether they make the program only report."""
        table = options.table(rule.options, rule.unless, *rule.on)
        parsed = options.read(self.arguments, table, rule.stops or bool(rule.sub), rule.single_dash)
        self.parsed, self.operands = parsed, parsed.operands
        self._given += parsed.given
        for option, value in parsed.given:
            if use := rule.on.get(option.declaration):
                use(self, value)
        reports = any(
            option.declaration == rule.unless and value not in ("false", "none", "0")
            for option, value in parsed.given
        )
        if parsed.unlisted:
            self._update(familiar=False)
            if rule.strict or reports:
                self.unknown(parsed.unlisted[0])
        only_prints = not (rule.on or rule.does or rule.strict) and rule.operands in (None, reads)
        if parsed.opaque and not (only_prints or rule.any_options):
            self.add(Kind.UNKNOWN_USE, OPAQUE)
        return reports

    def _use_operands(self, uses: tuple[Uses, ...]) -> None:
        for position, operand in enumerate(self.operands):
            first = min(position, len(uses) - 1)
            # A glob may fill the later positions too: `uniq *.txt` writes the second match.
            for use in uses[first:] if values.is_many(operand) else uses[first : first + 1]:
                if use is not ignored:
                    use(self, operand)

    def _apply_subcommand(self, rule: Rule) -> None:
        word = self.operands[0] if self.operands else "."
        # If an unlisted option takes a value, that value only looks like the subcommand.
        if self.parsed.unlisted and not rule.strict:
            self.unknown(self.parsed.unlisted[0])
        named = _subcommand(rule, word)
        found = named or _subcommand(rule, "*")
        if found is None:
            self.unknown(word if self.operands else "by itself")
            return
        if named and self.operands:
            self._update(subcommand=(*self.subcommand, word))
        self.arguments = self.operands[1:] if named else self.operands
        child = found if isinstance(found, Rule) else Rule(does=found)
        if rule.shares_options:
            child = child._replace(
                options=f"{rule.options} {child.options}",
                on={**rule.on, **child.on},
                shares_options=True,
                single_dash=rule.single_dash,
            )
        # A subcommand may take `--version` as an ordinary option and go on to act.
        self.apply(child._replace(about="--help" if named and "--help" in rule.about else ""))

    def _update(self, subcommand: tuple[str, ...] = (), familiar: bool = True) -> None:
        commands = self.scope.reading.commands
        known = commands[self._index]
        commands[self._index] = known._replace(
            subcommand=subcommand or known.subcommand, familiar=familiar and known.familiar
        )

    def printed(self) -> Clue:
        if self.output:
            return self.output
        stdin, reading = self.stdin, self.scope.reading
        filters = self._prints is Prints.INPUT
        own = (each for operand in self.operands[:32] for each in reading.mentions(operand))
        read_files = any(e.command == self._index for e in reading.effects[-4:])
        return Clue(
            names=self._prints is Prints.NAMES or (filters and stdin.names and not read_files),
            mentions=(*stdin.mentions, *own)[:64],
            within=stdin.within if filters else None,
            downloaded=self._downloads or stdin.downloaded,
        )
