"""Interpreters, compilers and the package managers of languages."""

import re

from ai_cli.core.effects import Action, Kind
from ai_cli.core.verdict import Need
from ai_cli.safety import disasters, values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    REPORTS,
    All,
    Has,
    Rule,
    configures,
    fetches,
    interactive,
    overwrites,
    reads,
    replaces,
    reveals,
    runs_code,
    runs_download,
    runs_script,
    with_operands,
    writes_under,
)
from ai_cli.safety.rules.packages import clears_cache, installs, uninstalls

_task = Has(Kind.SCRIPT, "runs the project's own code")
_publishes = Has(Kind.SEND, "publishes a package")
_fetches_and_runs = Has(Kind.STARTS, "runs a package, which it may download first")
_builds = All(Has(Kind.PROGRAM, "builds the project"), writes_under)
_WIPING_CALL = r"""(?:rmtree|rm_rf?|rmSync|remove_tree)[( ]+(?:[\w.]+\()?['"]([^'"]+)"""
# A substitution or a plain filter that interpolates nothing but `$1` and the like.
_PERL_TEXT = r"(?:\\[^\n]|\$[\d&]|\$(?=[/|)])|[^\\$@{end}\n])*"
_PERL_STATEMENTS = (
    *(
        rf"(?:s|tr|y){d}{_PERL_TEXT.format(end=d)}{d}{_PERL_TEXT.format(end=d)}{d}[gimsxrd]*"
        for d in ("/", r"\|", "#")
    ),
    r"print(?: \$[\d&_]| \$F\[-?\d+\])?"
    rf"(?: (?:if|unless|while) m?/{_PERL_TEXT.format(end='/')}/[gi]*)?",
    "chomp",
)
_PLAIN_PERL = rf"\s*(?:{'|'.join(_PERL_STATEMENTS)})\s*"


def _program(call: Call) -> None:
    """Runs inline code, a script, or whatever comes on standard input."""
    inline = call.values("-c -e")
    script = call.operands[0] if call.operands and not inline else "-"
    clues = call.scope.reading.clues(" ".join([*inline, script]))
    piped = script == "-" and not inline and call.stdin.downloaded
    if piped or call.was_downloaded(script) or any(clue.downloaded for clue in clues):
        runs_download(call)
    else:
        (runs_code if script == "-" else runs_script)(call)
    for code in inline:
        if re.search(r"fork while|while (True|1): *os\.fork|loop *\{ *fork", code):
            call.add(Kind.WRECK, "starts processes without end")
        for path in re.findall(_WIPING_CALL, code):
            path = re.sub("^~", lambda _: call.scope.reading.facts.home, path)
            if reason := disasters.disaster(call.scope, Action.DELETE, path, recursive=True):
                call.add(Kind.WRECK, reason)


def _python(call: Call) -> None:
    if call.arguments[:1] != ["-m"] or not call.arguments[1:]:
        call.apply(Rule(options="cWXm=", stops=True, does=_program))
        return
    module, *call.arguments = call.arguments[1:]
    call.apply(_MODULES.get(module, Rule(raw=True, does=runs_script)))


def _perl(call: Call) -> None:
    code = call.values("-e")
    plain = code and all(
        values.is_literal(each)
        and not re.search(r"\(\?\??\{|\(\*\{", each)
        and re.fullmatch(rf"{_PLAIN_PERL}(?:;{_PLAIN_PERL})*;?", each)
        for each in code
    )
    # `perl -n` opens "command|" as a pipe, and ">file" for writing.
    odd_name = any(re.search(r"^\s*[>|+]|\|\s*$", path) for path in call.operands)
    if call.name != "perl" or not plain or odd_name:
        _program(call)
    suffix = call.value("-i")
    for path in call.operands[0 if code else 1 :] or [values.NAMES] * (suffix is not None):
        (reads if suffix is None else replaces)(call, path)
        if suffix:
            overwrites(call, path + suffix if values.is_literal(path) else values.NAMES)


def _setting(call: Call) -> None:
    if re.search(r"(?i)auth|token|password", " ".join(call.operands)):
        reveals(call)


def _compile(call: Call) -> None:
    call.add(Kind.PROGRAM, "compiles code")
    if not call.has("-o"):
        writes_under(call)


_CONFIG = Rule(sub={"get list ls": _setting, "*": configures})
_PIP = Rule(
    names="pip pip#",
    sub={
        "list": Rule(on={"-o|--outdated -u|--uptodate": fetches, "--log=": overwrites}),
        "show freeze check inspect debug help": Rule(on={"--log=": overwrites}),
        "install": Rule(
            options="-r|--requirement= -e|--editable= -U|--upgrade --user -q|--quiet",
            does=installs,
        ),
        "uninstall": uninstalls,
        "download wheel": All(fetches, writes_under),
        "index search": fetches,
        "cache": Rule(sub={"dir info list": REPORTS, "*": clears_cache}),
        "config": _CONFIG,
    },
    about="--version --help -V",
    safe=["pip freeze", "pip3 show rich"],
    risky=["pip list --outdated", "pip install rich"],
)
_MODULES = {
    "pip": _PIP,
    "json.tool": Rule(options="--indent=", operands=(reads, overwrites)),
    "venv": Rule(operands=writes_under),
    "http.server": Rule(does=Has(Kind.SEND, "serves this folder over the network")),
    "site": REPORTS,
    "platform": REPORTS,
}

RULES = [
    Rule(
        "python python# pypy pypy#",
        raw=True,
        does=_python,
        about="--version --help -V",
        safe=["python3.12 -V", "python -m pip list", "python3 -m json.tool a.json"],
        risky=["python a.py", "python -c 'print(1)'", "python -m json.tool a b"],
        dangerous=["python -c \"import shutil; shutil.rmtree('/')\""],
    ),
    _PIP,
    Rule(
        "perl ruby",
        "-e|-E= -i? pnlaw",
        stops=True,
        strict=True,
        does=_perl,
        about="--version --help -v",
        safe=["perl -pe 's/(a)b$/$1/g' a", "perl -ne 'print if /a/' a"],
        risky=[
            "perl -pe 's/a/`rm b`/e' a",
            "perl -pe 's/a/@{[unlink 1]}/' a",
            "perl -e 'unlink 1'",
        ],
    ),
    Rule(
        "lua luajit Rscript R julia tclsh expect osascript pwsh ts-node tsx swift java scala "
        "groovy elixir",
        "-e|--eval|-p|-r= -c=",
        stops=True,
        does=_program,
        about="--version --help -v -version",
        safe=["java -version"],
        risky=["java -jar a.jar"],
    ),
    Rule("irb ipython jupyter ghci", does=interactive, risky=["ipython"]),
    Rule(
        "npm pnpm yarn bun",
        "-g|--global --prefix= -w|--workspace= --silent",
        shares_options=True,
        sub={
            "ls list ll la why explain root prefix bin help": REPORTS,
            "config c": _CONFIG,
            "pkg": Rule(sub={"get": REPORTS, "*": writes_under}),
            "view info show search outdated whoami ping": fetches,
            "audit": Rule(sub={".": fetches, "fix": All(installs, writes_under)}),
            "install i ci add update up upgrade dedupe link rebuild .": Rule(
                options="-D|--save-dev -E|--save-exact --frozen-lockfile --legacy-peer-deps",
                does=All(installs, Has(Kind.PROGRAM, "may run install scripts")),
            ),
            "uninstall remove rm un prune unlink": uninstalls,
            "cache store": Rule(sub={"ls dir path": REPORTS, "*": clears_cache}),
            "exec x dlx create init": _fetches_and_runs,
            "publish deprecate dist-tag": _publishes,
            "unpublish": Has(Kind.DESTROY, "deletes a published package"),
            "token": reveals,
            "run run-script": with_operands(_task),
            "test t start build dev lint *": _task,
        },
        about="--version --help -v",
        needs=(Need.OWN_FILES,),
        safe=["npm ls -g --depth=0", "npm config get registry"],
        risky=["npm test", "yarn", "npm version patch"],
    ),
    Rule("npx bunx pnpx uvx deno", does=_fetches_and_runs, risky=["npx cowsay"]),
    Rule(
        "uv poetry pipenv pdm pipx conda mamba micromamba gem bundle composer",
        sub={
            "list show info freeze graph licenses contents which": Rule(
                on={"-o|--outdated -l|--latest -r|--remote": fetches}
            ),
            "pip": Rule(sub={**_PIP.sub, "tree": REPORTS, "sync compile": installs}),
            "env environment tool python": Rule(
                sub={
                    "list info dir find export": Rule(on={"-f|--file=": overwrites}),
                    "run": _fetches_and_runs,
                    "remove uninstall": uninstalls,
                    "*": installs,
                }
            ),
            "install add sync update upgrade lock require create venv init": All(
                installs, Has(Kind.PROGRAM, "may run install scripts")
            ),
            "remove uninstall": uninstalls,
            "clean cleanup cache": clears_cache,
            "run exec shell build": _task,
            "search outdated": fetches,
            "publish push": _publishes,
            "activate deactivate": Has(Kind.SHELL, "changes the shell's state"),
            "config": configures,
        },
        about="--version --help -V",
        needs=(Need.OWN_FILES,),
        safe=["conda env list", "uv pip list", "gem list"],
        risky=["uv run a.py", "poetry add rich"],
    ),
    Rule(
        "cargo",
        sub={
            "version locate-project": REPORTS,
            "install": Rule(unless="--list", does=installs),
            "uninstall": uninstalls,
            "search": fetches,
            "publish yank": _publishes,
            "clean": lambda call: call.files.change(Action.DELETE, values.NAMES, recursive=True),
            "fmt": Rule(options="--all", unless="--check", does=writes_under),
            "add remove update new init tree metadata fetch": All(fetches, writes_under),
            "build b check c clippy doc test t run r bench": _task,
        },
        about="--version --help -V",
        needs=(Need.OWN_FILES,),
        safe=["cargo install --list"],
        risky=["cargo build"],
    ),
    Rule(
        "go",
        sub={
            "version help doc": REPORTS,
            "env": Rule(on={"-w -u": configures}, single_dash=True),
            "list": Rule(options="-m -f= -json", on={"-u": fetches}, single_dash=True, strict=True),
            "get install": installs,
            "mod fmt work clean build": writes_under,
            "run test generate vet tool": _task,
        },
        needs=(Need.OWN_FILES,),
        safe=["go env GOPATH", "go version"],
        risky=["go env -w A=1", "go test ./..."],
    ),
    Rule(
        "rustup pyenv rbenv nvm fnm asdf mise volta",
        sub={
            "show versions version list ls current which": REPORTS,
            "toolchain target component": Rule(sub={"list": REPORTS, "*": installs}),
            "install update": installs,
            "uninstall": uninstalls,
            "exec run": _task,
            "*": configures,
        },
        needs=(Need.OWN_FILES,),
        safe=["pyenv versions"],
        risky=["nvm use 20"],
    ),
    Rule(
        "gcc g++ cc c++ clang clang++ rustc javac kotlinc tsc nvcc gfortran",
        on={"-o=": overwrites},
        single_dash=True,
        does=_compile,
        about="--version --help -v -V -version -dumpversion",
        safe=["gcc --version"],
        risky=["gcc a.c -o a"],
    ),
    Rule(
        "dotnet", unless="--info --list-sdks --list-runtimes", does=_builds, safe=["dotnet --info"]
    ),
    Rule("pkg-config", safe=["pkg-config --libs zlib"]),
    Rule(
        "node nodejs",
        on={"-e|--eval|-p|--print=": runs_code},
        stops=True,
        unless="--check",
        does=_program,
        about="--version --help -v",
        safe=["node --check a.js"],
        risky=["node a.js"],
    ),
    Rule(
        "php",
        stops=True,
        unless="lm --ini",
        does=_program,
        about="--version --help -v",
        safe=["php -l a.php"],
        risky=["curl -s example.com | php", "php -l -r 'unlink(1);'"],
    ),
]
