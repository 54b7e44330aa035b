"""git."""

import re

from ai_cli.core.effects import Action, Into, Kind
from ai_cli.safety import values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    LISTS,
    REPORTS,
    All,
    Has,
    Prints,
    Rule,
    Subcommands,
    destroys,
    enters,
    fetches,
    interactive,
    overwrites,
    reveals,
    runs_shell,
    starts,
    with_operands,
    writes_under,
)

_records = Has(Kind.REPOSITORY, "changes the repository")
_stages = Has(Kind.REPOSITORY, "changes what is staged")
_rewrites = Has(Kind.DISCARD, "rewrites history")
_configures = Has(Kind.CONFIGURE, "changes git's settings")
_pushes = Has(Kind.SEND, "sends commits to a remote")
_forces = Has(Kind.DESTROY, "rewrites or deletes branches on a remote")
_HARMLESS_SETTING = (
    r"(?i)(color|log|advice|status|column|grep|blame|user)\.[\w.]+=.*|(core\.pager|pager\.\w+)="
    r"(cat|less|false)?|core\.(quotepath|abbrev)=\w+|diff\.(renames|algorithm|noprefix)=\w+"
)


def _touches_tree(call: Call, kind: Kind, reason: str) -> None:
    """Which working files change is for git to say, and they may be above this folder."""
    call.add(kind, reason)
    call.files.change(
        Action.OVERWRITE, values.NAMES, reason=reason, versioned=kind is Kind.REPOSITORY
    )


def _updates(call: Call, value: str = "") -> None:
    _touches_tree(call, Kind.REPOSITORY, "changes the repository and its working files")


def _discards(call: Call, value: str = "") -> None:
    _records(call)
    _touches_tree(call, Kind.DISCARD, "discards uncommitted changes")


def _setting(call: Call, value: str) -> None:
    if not re.fullmatch(_HARMLESS_SETTING, value) or "showsignature" in value.lower():
        call.add(Kind.STARTS, "overrides a setting that may start a program")


def _other_repository(call: Call, value: str) -> None:
    _check_repository(call, call.scope.absolute(value))


def _check_repository(call: Call, folder: str | None) -> None:
    lookup = call.scope.reading.facts.git_programs
    if not lookup:
        return
    if folder is None or not values.is_literal(folder):
        call.add(Kind.PROGRAM, "uses a repository whose settings can't be checked")
    elif keys := lookup(folder):
        call.add(
            Kind.STARTS, f"this repository makes git start a program ({values.shown(keys[0])})"
        )


def _git(call: Call) -> None:
    if call.operands[:1] not in ([], ["clone"], ["init"], ["version"], ["help"], ["config"]):
        _check_repository(call, call.scope.folder)


def _shows_contents(call: Call) -> None:
    if call.has("--name-only --name-status --stat --numstat --shortstat -l -c"):
        names = call.has("--name-only -l")
        call.output = values.Clue(names=names, mentions=tuple(call.operands[:32]))
        return
    if re.fullmatch(r"(t?format:)?%([Hh]|[ac]t)", call.value("--format --pretty") or ""):
        call.output = values.Clue(names=not call.has("-p"))
    if call.subcommand[0] not in ("log", "shortlog", "rev-list") or call.has("-p"):
        # `HEAD:.env` names a file in a commit; the first operand of grep is its pattern.
        for operand in call.operands[call.subcommand[0] == "grep" :]:
            call.files.guard_secrets(operand.rpartition(":")[2])


def _lists_refs(call: Call) -> None:
    names = re.fullmatch(r"%\((ref|object)name(:\w+)?\)", call.value("--format") or "")
    call.output = values.Clue(names=bool(names))


def _config(call: Call) -> None:
    verb = call.operands[0] if call.operands else ""
    asks = call.has("--get -l") or verb in ("get", "list")
    plain = len(call.operands) == 1 and "." in verb and not values.is_many(verb)
    if not (asks or plain):
        _configures(call)
    elif re.search(r"(?i)token|password|secret|extraheader|smtppass", " ".join(call.operands)):
        reveals(call)


def _refs(call: Call) -> None:
    """branch and tag list, unless they are given a name and nothing that asks for a list."""
    if call.operands and not call.has("-l --contains --merged --points-at"):
        _records(call)


def _checkout(call: Call) -> None:
    by_path = call.parsed.separator is not None
    if not (by_path or call.has("-b --orphan --detach -t")):
        by_path = len(call.operands) > 1 or any(_may_be_path(call, each) for each in call.operands)
    (_discards if by_path else _updates)(call)


def _may_be_path(call: Call, operand: str) -> bool:
    """`git checkout x` switches to a branch, or throws away the changes to a file."""
    if not values.is_literal(operand) or re.search(r"^[.:]|[*?\[]", operand):
        return True
    if exists := call.scope.reading.facts.exists:
        return call.scope.folder is None or exists(call.scope.absolute(operand))
    return operand not in ("-", "main", "master")


def _restore(call: Call) -> None:
    (_stages if call.has("-S") and not call.has("-W") else _discards)(call)


def _reset(call: Call) -> None:
    moves = any(re.search(r"[~^@]|^origin/|^[0-9a-f]{7,40}$", word) for word in call.operands)
    if moves:
        _rewrites(call)
    _records(call)


def _clean(call: Call) -> None:
    call.files.change(
        Action.DELETE, call.files.under("."), reason="deletes untracked files", recursive=True
    )


def _remove(call: Call) -> None:
    _stages(call)
    if not call.has("--cached"):
        for path in call.operands:
            # git matches a quoted pattern itself, across folders.
            named = path if not re.search(r"[*?\[]|^:", path) else values.NAMES
            call.files.change(Action.DELETE, named, recursive=call.has("-r"))


def _move(call: Call) -> None:
    _stages(call)
    for source in call.operands[:-1]:
        call.files.transfer(
            Action.MOVE,
            source,
            call.operands[-1],
            Into.IF_FOLDER,
            recursive=True,
            by_rename=True,
            keeps_existing=not call.has("-f"),
        )


def _push(call: Call) -> None:
    _pushes(call)
    if any(word.startswith(("+", ":")) for word in call.operands):
        _forces(call)
    elif not all(map(values.is_known, call.operands)):
        call.unknown(values.TEXT)


def _fetch(call: Call) -> None:
    fetches(call)
    _records(call)
    if any(word.startswith("+") for word in call.operands):
        _rewrites(call)
    if any(word.startswith("ext::") for word in call.operands):
        starts(call)


def _makes_folder(call: Call) -> None:
    call.files.change(Action.CREATE, call.files.under("."), reason="creates a repository")


def _symbolic_ref(call: Call) -> None:
    if len(call.operands) > 1:
        _records(call)


_SHOWS = Rule(
    options="--name-only --name-status --stat? --numstat --shortstat -p|--patch nSGL= --since= "
    "--until= --after= --before= --author= --grep= --date= --format? --pretty? --text --exit-code",
    on={"--output=": overwrites, "--ext-diff --show-signature": starts},
    does=_shows_contents,
)
_REF_QUERY = (
    "-l|--list --contains|--no-contains --merged|--no-merged --points-at --sort= --format= "
    "--color? --no-color --column? --no-column -i|--ignore-case "
)
_MERGING = Rule(
    options="-m|--message= -X|--strategy-option= --continue --quit --no-ff --ff-only --ff --squash "
    "--no-edit -e|--edit -n|--no-commit -q|--quiet -v|--verbose -x --signoff --3way --autostash "
    "--allow-unrelated-histories --rebase? --no-rebase --prune --tags --all -r",
    on={"--abort --skip -f|--force": _discards, "-s|--strategy= --upload-pack=": starts},
    does=_updates,
)
_drops_stashes = Has(Kind.DESTROY, "deletes stashed work")
_STASH = Rule(
    options="-m|--message= -u|--include-untracked -k|--keep-index -S|--staged -q|--quiet --index",
    does=_updates,
)

_SUBCOMMANDS: Subcommands = {
    "status show-ref show-branch ls-tree count-objects cherry check-ignore check-attr "
    "check-ref-format var version verify-pack verify-commit verify-tag name-rev stripspace "
    "patch-id .": REPORTS,
    "rev-parse merge-base ls-files describe": LISTS,
    "rev-list": _SHOWS._replace(prints=Prints.NAMES),
    "log show diff whatchanged diff-tree diff-files diff-index range-diff blame annotate "
    "cat-file shortlog": _SHOWS,
    "grep": Rule(
        options="efABCm= -l|--files-with-matches -c|--count --or",
        on={"-O|--open-files-in-pager?": starts},
        does=_shows_contents,
    ),
    "for-each-ref": Rule(options="--format= --sort= --count=", does=_lists_refs, any_options=True),
    "help": Rule(on={"-w|--web -i|--info": starts}),
    "fsck": Rule(on={"--lost-found": _records}),
    "hash-object": Rule(on={"w": _records}),
    "symbolic-ref": Rule(on={"-d|--delete": _records}, does=_symbolic_ref, prints=Prints.NAMES),
    "archive": Rule(on={"-o|--output=": overwrites, "--remote= --exec=": starts}),
    "format-patch": Rule(
        options="n",
        on={"-o|--output-directory= --output=": writes_under},
        unless="--stdout",
        does=writes_under,
    ),
    "config": Rule(
        options="--get|--get-all|--get-regexp|--get-urlmatch -l|--list --global --local --system "
        "--worktree --show-origin --show-scope --name-only --type= --bool --int --default= "
        "-z --all",
        on={
            "--add --unset --unset-all --replace-all --rename-section "
            "--remove-section": _configures,
            "-e|--edit": starts,
            "-f|--file=": lambda call, path: call.files.read(path),
        },
        strict=True,
        does=_config,
    ),
    "branch": Rule(
        options=_REF_QUERY + "-a|--all -r|--remotes -v|--verbose --show-current --abbrev? -q "
        "-t|--track? --no-track",
        on={
            "-d|--delete": Has(Kind.DISCARD, "deletes branches"),
            "-D": Has(Kind.DISCARD, "deletes branches, merged or not"),
            "-M -C -f|--force": Has(Kind.DISCARD, "may replace a branch"),
            "-m|--move -c|--copy -u|--set-upstream-to= --unset-upstream": _records,
            "--edit-description": starts,
        },
        strict=True,
        does=_refs,
        prints=Prints.NAMES,
    ),
    "tag": Rule(
        options=_REF_QUERY + "-n? -a|--annotate -m|--message= -s|--sign -F|--file=",
        on={"-d|--delete -f|--force": Has(Kind.DISCARD, "deletes or replaces tags")},
        strict=True,
        does=_refs,
        prints=Prints.NAMES,
    ),
    "remote": Rule(
        options="-v|--verbose",
        sub={
            ". get-url": REPORTS,
            "show": Rule(unless="n", does=with_operands(fetches)),
            "add rename set-url set-head set-branches": _configures,
            "remove rm prune": All(
                _configures, Has(Kind.DISCARD, "removes remote branches' records")
            ),
            "update": _fetch,
        },
    ),
    "stash": Rule(
        options=_STASH.options,
        sub={
            "list show": _SHOWS,
            ". push save pop apply branch": _STASH,
            "drop clear": _drops_stashes,
        },
    ),
    "reflog": Rule(
        options="n= --date= --all --oneline --format? --pretty? --since= --relative-date",
        sub={
            "expire delete drop write": destroys("the record of earlier commits"),
            ". show *": _SHOWS,
        },
    ),
    "worktree": Rule(
        sub={
            "list": REPORTS,
            "add": All(_records, _makes_folder),
            "remove move": _discards,
            "prune lock unlock repair": _records,
        }
    ),
    "submodule": Rule(
        sub={
            ". status summary": REPORTS,
            "foreach": lambda call: runs_shell(call, " ".join(call.operands)),
            "add init sync update": Rule(
                options="--init --recursive --remote b=",
                on={"-f|--force": _discards},
                does=All(fetches, _updates),
            ),
            "deinit": _discards,
        }
    ),
    "notes": Rule(sub={". list show": REPORTS, "add append copy": _records, "*": _rewrites}),
    "bisect": Rule(sub={"log terms": REPORTS, "run visualize view": starts, "*": _updates}),
    "sparse-checkout": Rule(sub={"list": REPORTS, "*": _discards}),
    "lfs": Rule(sub={"ls-files status version env": REPORTS, "push": _pushes}),
    "bundle": Rule(sub={"verify list-heads": REPORTS, "create": writes_under}),
    "add stage": Rule(
        options="-A|--all -u|--update -p|--patch -f|--force -v|--verbose -N|--intent-to-add "
        "--renormalize --chmod=",
        on={"-e|--edit": starts},
        unless="-n|--dry-run",
        does=_stages,
    ),
    "commit": Rule(
        options="-m|--message= -a|--all -F|--file= -s|--signoff -S|--gpg-sign? -n|--no-verify "
        "-q|--quiet -v|--verbose --no-edit --allow-empty --author= --date= --fixup= --squash= C=",
        on={"--amend": Has(Kind.DISCARD, "rewrites the last commit")},
        unless="--dry-run",
        does=Has(Kind.REPOSITORY, "makes a commit"),
    ),
    "checkout": Rule(
        options="-b= --orphan= --detach -t|--track -q|--quiet",
        on={
            "-f|--force -B= -p|--patch --ours --theirs -m|--merge --pathspec-from-file=": _discards
        },
        does=_checkout,
    ),
    "switch": Rule(
        options="-c|--create= -d|--detach -t|--track -q|--quiet --no-track",
        on={"-f|--force|--discard-changes -C|--force-create=": _discards},
        does=_updates,
    ),
    "restore": Rule(options="-S|--staged -W|--worktree -s|--source=", does=_restore),
    "reset": Rule(
        options="--soft --mixed -q|--quiet", on={"--hard --merge --keep": _discards}, does=_reset
    ),
    "clean": Rule(options="-f|--force dxXq -e|--exclude=", unless="-n|--dry-run", does=_clean),
    "rm": Rule(options="--cached -f|--force rq", unless="-n|--dry-run", does=_remove),
    "mv": Rule(options="-f|--force kv", unless="-n|--dry-run", does=_move),
    "merge cherry-pick revert am": _MERGING,
    "pull": _MERGING._replace(does=All(_fetch, _updates)),
    "rebase": Rule(on={"-x|--exec=": runs_shell}, does=All(_rewrites, _updates)),
    "apply": Rule(
        options="-R|--reverse -v|--verbose -3|--3way --index --cached p=",
        on={"--apply": _discards},
        unless="--check --stat --numstat --summary",
        does=lambda call: call.files.change(Action.EDIT, values.NAMES),
    ),
    "fetch": Rule(
        options="--all -p|--prune -t|--tags --depth= --unshallow -q|--quiet -v|--verbose --dry-run",
        on={"--upload-pack=": starts, "-f|--force -P|--prune-tags": _rewrites},
        does=_fetch,
    ),
    "ls-remote": Rule(options="-h|--heads -t|--tags", on={"--upload-pack=": starts}, does=fetches),
    "clone": Rule(
        options="--depth= -b|--branch= --recursive|--recurse-submodules --bare --single-branch -q",
        on={"-u|--upload-pack= --template=": starts, "-c|--config=": _setting},
        does=All(_fetch, _makes_folder),
    ),
    "init": Rule(options="-b|--initial-branch= --bare -q", does=All(_records, _makes_folder)),
    "push": Rule(
        options="-u|--set-upstream --tags --all --follow-tags -n|--dry-run -v|--verbose -q|--quiet "
        "--no-verify -o|--push-option=",
        on={
            "-f|--force --force-with-lease? -d|--delete --mirror --prune": _forces,
            "--receive-pack|--exec=": starts,
        },
        does=_push,
    ),
    "gc repack pack-refs": Rule(
        options="--aggressive --auto",
        on={"--prune?": destroys("unreachable commits")},
        does=_records,
    ),
    "prune": Rule(unless="-n|--dry-run", does=destroys("unreachable commits")),
    "filter-branch filter-repo": All(Has(Kind.DESTROY, "rewrites all history"), _updates, starts),
    "update-ref replace": _rewrites,
    "update-index": _stages,
    "read-tree checkout-index": _discards,
    "credential credential-store credential-cache": reveals,
    "difftool mergetool gui citool instaweb daemon": interactive,
    "send-email": _pushes,
}

RULES = [
    Rule(
        "git",
        "-P|--no-pager -p|--paginate --no-optional-locks --literal-pathspecs --no-replace-objects",
        on={
            "-C=": enters,
            "-c=": _setting,
            "--git-dir=": _other_repository,
            "--work-tree=": enters,
            "--exec-path? --config-env=": starts,
        },
        does=_git,
        sub=_SUBCOMMANDS,
        about="--version --help -v",
        safe=[
            "git --no-pager log -p -- src",
            "git -c color.ui=always status",
            "git branch -vv --sort=-committerdate",
            "git branch --contains abc123",
            "git tag -l 'v1.*'",
            "git stash show -p stash@{0}",
            "git remote -v",
            "git config user.name",
            "git clean -ndx",
            "git log --grep='reset --hard' $(git describe --tags)..HEAD",
            "git reflog show main",
            "git apply --check a.patch",
        ],
        risky=[
            "git -c core.pager='rm a' log",
            "git -c alias.x='!rm a' x",
            "git log --outp=a",
            "git grep -Orm x",
            "git branch -D a",
            "git branch -v new",
            "git tag -d v1",
            "git stash",
            "git config user.name Dana",
            "git config --unset a.b",
            "git show HEAD:.env",
            "git remote show origin",
            "git reflog expire --all",
            "git clean -n --no-dry-run -f",
            "git lg",
        ],
    ),
]
