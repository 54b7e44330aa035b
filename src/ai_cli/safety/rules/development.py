"""Build tools, test runners, linters and formatters."""

from ai_cli.core.effects import Action, Kind
from ai_cli.safety.call import Call
from ai_cli.safety.rule import Has, Rule, overwrites, reads, runs_project, writes_under


def _rewrite(call: Call, value: str = "") -> None:
    for path in call.operands or ["."]:
        call.files.change(Action.EDIT, path, recursive=True)


RULES = [
    Rule(
        "mvn gradle",
        raw=True,
        does=runs_project,
        about="--version -version -v",
        safe=["mvn -v"],
        risky=["mvn package"],
    ),
    Rule(
        "make gmake cmake ninja meson bazel ant sbt rake just task tox nox pytest jest "
        "vitest mocha rspec phpunit pre-commit mypy pylint vite webpack rails xcodebuild "
        "hugo mkdocs",
        raw=True,
        does=runs_project,
        about="--version -version",
        safe=["make --version"],
        risky=["make -n", "pytest -q"],
    ),
    Rule(
        "eslint prettier stylelint rubocop",
        "--check",
        on={"--fix -w|--write -a -A": _rewrite},
        does=runs_project,
        risky=["prettier --write ."],
    ),
    Rule(
        "black isort autopep8 rustfmt",
        "-q|--quiet -l|--line-length= --color",
        unless="--check|--check-only --diff",
        does=_rewrite,
        safe=["black --check ."],
        risky=["black ."],
    ),
    Rule(
        "ruff",
        sub={
            "check format": Rule(
                options="--select= --ignore= --check --diff --statistics",
                does=writes_under,
            ),
            "version rule linter": Rule(),
        },
        safe=["ruff rule E501"],
        risky=["ruff check --fix"],
    ),
    Rule(
        "gofmt goimports shfmt",
        "-l -d -s -i=",
        on={"-w": _rewrite},
        single_dash=True,
        strict=True,
        safe=["gofmt -l ."],
        risky=["gofmt -w ."],
    ),
    Rule(
        "clang-format",
        on={"-i": _rewrite},
        single_dash=True,
        operands=reads,
        risky=["clang-format -i a"],
    ),
    Rule("shellcheck yamllint hadolint pyflakes pycodestyle", safe=["shellcheck a.sh"]),
    Rule("flake8", on={"--output-file=": overwrites}, safe=["flake8 src"]),
    Rule("ctags virtualenv strip protoc", does=writes_under, risky=["ctags -R"]),
    Rule(
        "zig dart flutter kotlin ghc stack cabal mix erl ocaml nim crystal redis-server "
        "mongod mysqld "
        "postgres httpd apache2 dockerd containerd caddy uvicorn gunicorn flask django-admin",
        raw=True,
        does=Has(Kind.PROGRAM, "runs a toolchain or a server"),
        about="--version",
        safe=["redis-server --version"],
        risky=["flask run"],
    ),
    Rule("pg_config pg_lsclusters llvm-config python3-config", safe=["pg_config --bindir"]),
]
