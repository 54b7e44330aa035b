"""find, fd and the other ways to look for files."""

import posixpath

from ai_cli.core.effects import Action, Found
from ai_cli.safety import values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import Prints, Rule, overwrites, starts
from ai_cli.safety.values import Clue, listed

_NAME_TESTS = listed("-name -iname -path -ipath -wholename -iwholename")
_WITH_VALUE = frozenset(
    listed(
        "-amin -anewer -atime -cmin -cnewer -ctime -mmin -mnewer -mtime -newer -Bmin -Bnewer "
        "-Btime -fstype -gid -group -uid -user -inum -links -lname -ilname -regex -iregex "
        "-regextype -perm -samefile -size -type -xtype -used -context -maxdepth -mindepth "
        "-flags -xattrname"
    )
    + _NAME_TESTS
)
_PLAIN = frozenset(
    listed(
        "( ) ! , -not -a -and -o -or -true -false -empty -executable -readable -writable "
        "-nouser -nogroup -prune -quit -depth -d -daystart -follow -mount -xdev -noleaf -warn "
        "-nowarn -acl -xattr -sparse -ignore_readdir_race -noignore_readdir_race -help --help "
        "-version --version"
    )
)
_PRINTS = {"-print": 0, "-print0": 0, "-ls": 0, "-printf": 1}
_WRITES = {"-fprint": 1, "-fprint0": 1, "-fls": 1, "-fprintf": 2}
_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_NOT_SELECTIVE = listed("-depth -d -xdev -mount -mindepth -maxdepth -follow -writable -true -a ( )")

Term = list[str]


class _Search:
    """A find command, split into leading options, starting points and terms."""

    def __init__(self, call: Call) -> None:
        self.call = call
        words = list(call.arguments)
        self.leading: list[str] = []
        while words and (
            words[0] in ["-H", "-L", "-P", "-E", "-X", "-d", "-s", "-x"] or words[0][:2] == "-O"
        ):
            self.leading.append(words.pop(0))
        self.roots: list[str] = []
        while words[:1] == ["-f"] and words[1:] and not words[1].startswith("-"):  # BSD
            self.roots.append(words[1])
            del words[:2]
        while words and not words[0].startswith("-") and words[0] not in ("(", "!"):
            self.roots.append(words.pop(0))
        self.roots = self.roots or ["."]
        self.terms: list[Term] = []
        self.understood = True
        while words:
            length = self._term_length(words)
            self.terms.append(words[:length])
            del words[:length]
        if any(map(values.may_be_option, self.roots)) or any(
            values.TEXTS in w for w in call.arguments
        ):
            call.unknown(values.TEXT)

    def _term_length(self, words: list[str]) -> int:
        word = words[0]
        if word in _RUNS:
            for position, each in enumerate(words):
                if each == ";" or (each == "+" and words[position - 1] == "{}"):
                    return position + 1
            self.understood = False
            return len(words)
        if word in _WITH_VALUE or word.startswith("-newer"):
            return 2
        if word == "-depth" and words[1:] and words[1].lstrip("+-").isdigit():
            return 2
        if word not in (*_PLAIN, *_PRINTS, *_WRITES, "-delete"):
            self.understood = False
            self.call.unknown(word)
        return 1 + (_PRINTS | _WRITES).get(word, 0)

    def clue(self, action: Term | None) -> Clue:
        """The paths that reach an action; None is the `-print` that find adds by itself."""
        scope = self.call.scope
        roots = [scope.absolute(root) for root in self.roots]
        names = [
            term[1].translate(values.ACTIVATE)
            for before, term, after in zip(
                [[""], *self.terms], self.terms, [*self.terms[1:], [""]], strict=False
            )
            if term[0] in _NAME_TESTS and term[1:] and before[0] not in ("!", "-not")
            if after[0] != "-prune"
        ]
        inside = (posixpath.join(root, name.lstrip("/")) for root in self.roots for name in names)
        known = (each for root in self.roots for each in scope.reading.mentions(root))
        whole = self._selects_all(action)
        return Clue(
            names=True,
            mentions=(*known, *inside)[:64],
            everything=tuple(roots) if whole else (),
            deep=not any(term[0] == "-maxdepth" or term[1:] == ["d"] for term in self.terms),
            found=self._found(action),
            separator="\0" if action == ["-print0"] else "\n",
            within=roots[0] if len(roots) == 1 and values.is_literal(roots[0]) else None,
        )

    def _selects_all(self, action: Term | None) -> bool:
        for term in self.terms:
            if term is action:
                break
            wide = term in (["-type", "f"], ["-type", "d"], ["-name", "*"], ["-name", "*.*"])
            if not (wide or term[0] in _NOT_SELECTIVE or term[0] in _PRINTS):
                return False
        return True

    def _found(self, action: Term | None) -> Found | None:
        deletes = ["-delete"] in self.terms
        expression = ["-depth"] if deletes else []
        reached = False
        for term in self.terms:
            if term is action:
                expression.append("-print0")
                reached = True
            elif term[0] in _RUNS and not reached:
                return None  # Its exit status chooses the files.
            elif term[0] in _RUNS and any(each[0] in ("-o", "-or") for each in self.terms):
                return None
            elif term[0] in (*_RUNS, *_PRINTS, *_WRITES, "-delete"):
                expression.append("-true")
            else:
                expression += term
        if action is None:
            expression = ["(", *expression, ")", "-print0"] if expression else ["-print0"]
        folder = self.call.scope.folder
        words = (*self.leading, *self.roots, *expression)
        if not (folder and self.understood and all(map(values.is_known, words))):
            return None
        patterns = tuple(place for place, word in enumerate(words) if values.is_glob(word))
        if any(place >= len(self.leading) + len(self.roots) for place in patterns):
            return None  # An unquoted `-name *.log` is whatever the shell makes of it.
        spelled = (values.pattern(word) if values.is_glob(word) else word for word in words)
        return Found(folder, tuple(spelled), patterns)


def _find(call: Call) -> None:
    search = _Search(call)
    actions = [t for t in search.terms if t[0] in (*_RUNS, *_PRINTS, *_WRITES, "-delete")]
    outputs = []
    for term in actions:
        clue = search.clue(term)
        cascades = ["-empty"] in search.terms and ["-type", "f"] not in search.terms
        if cascades and (term[0] == "-delete" or (term[0] in _RUNS and ["-depth"] in search.terms)):
            # A folder that becomes empty goes too, which no listing made beforehand shows.
            more = call.files.under(clue.within or values.NAME)
            call.files.change(Action.DELETE, more, empty_folders=True)
        if term[0] == "-delete":
            paths = call.scope.reading.unknown(values.NAME, clue)
            call.files.change(Action.DELETE, paths, empty_folders=True)
        elif term[0] in _WRITES and term[1:]:
            overwrites(call, term[1])
        elif term[0] in _RUNS:
            _execute(call, term, clue)
            outputs.append(call.printed())
        else:
            plain = term[0] in ("-print", "-print0")
            outputs.append(clue if plain else Clue(mentions=clue.mentions))
    if not actions:
        outputs.append(search.clue(None))
    mentions = tuple(each for output in outputs for each in output.mentions)[:64]
    several = Clue(all(output.names for output in outputs), mentions=mentions)
    call.output = outputs[0] if len(outputs) == 1 and not call.output else several


def _execute(call: Call, term: Term, clue: Clue) -> None:
    scope = call.inner_scope()
    scope.conditional |= term[0].startswith("-ok")
    if term[0].endswith("dir"):
        scope.folder = None
    paths = scope.reading.unknown(values.NAMES if term[-1] == "+" else values.NAME, clue)
    words = term[1:-1] if term[-1] in (";", "+") else term[1:]
    call.run([word.replace("{}", paths) for word in words], scope)


def _fd(call: Call) -> None:
    words = call.arguments
    runners = ("-x", "--exec", "-X", "--exec-batch")
    cut = next((place for place, word in enumerate(words) if word in runners), len(words))
    call.arguments = words[:cut]
    call.apply(_FD_OPTIONS)
    mentions = (*call.operands, *("." + ending for ending in call.values("-e")))
    clue = Clue(names=True, mentions=mentions)
    if not words[cut:]:
        call.output = clue
        return
    paths = call.scope.reading.unknown(values.NAMES, clue)
    command = [paths if word.startswith("{") else word for word in words[cut + 1 :]]
    if ";" in command:
        starts(call)
    call.run(command if paths in command else [*command, paths])


_FD_OPTIONS = Rule(
    options="-e|--extension= -t|--type= -d|--max-depth= -E|--exclude= -S|--size= --changed-within=",
    on={"-x|--exec -X|--exec-batch": starts},
)

RULES = [
    Rule(
        "find gfind bfs",
        raw=True,
        does=_find,
        safe=[
            "find . -name -delete",
            "find -L a b -newermt 2020-01-01 -printf '%p\\n'",
            "find . -name '*.c' -exec grep -l x {} +",
            "find ~/.ssh -type f",
            "find . ! -name .env -exec wc -l {} +",
        ],
        risky=[
            "find . 2>/dev/null -delete",
            "find . -fprint out",
            "find . $(echo -delete)",
            "find . $OPTIONS",
            "find . -name .env -exec cat {} +",
            "find ~ -name '*.tmp' -delete",
            "find / -mtime +30 -name core -exec rm {} +",
        ],
        dangerous=[
            "find ~ -mindepth 1 -delete",
            "find /etc -type f -exec rm {} \\;",
            "find / -delete -name '*.tmp'",
            "find ~ -maxdepth 1 -exec rm -rf {} +",
            "find / -exec chmod 777 {} +",
            "find ~ -type f -exec shred -u {} +",
        ],
    ),
    Rule(
        "fd fdfind",
        raw=True,
        does=_fd,
        safe=["fd -e py", "fd -e py -x wc -l"],
        risky=["fd -e pyc -X rm", "fd -Hx rm"],
    ),
    Rule("locate plocate mlocate mdfind which whereis", prints=Prints.NAMES, safe=["locate a"]),
]
