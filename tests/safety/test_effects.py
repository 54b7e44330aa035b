import glob
import os
import subprocess

import pytest

from ai_cli.core.effects import Action, Found, Into, Kind, Named, Unknown
from tests.safety.judging import FOLDER, HOME, judge


def changes(command, **facts):
    return [e.file for e in judge(command, **facts).effects if e.kind is Kind.FILE]


def here(path, pattern=None):
    return Named(FOLDER, path, pattern)


@pytest.mark.parametrize(
    ("command", "action", "targets"),
    [
        ("rm -- -a ~/{b,c}", Action.DELETE, [here("-a"), here(f"{HOME}/b"), here(f"{HOME}/c")]),
        ("rm '*'a* \"[b]\"", Action.DELETE, [here("*a*", "[*]a*"), here("[b]")]),
        ("cd src && rm a", Action.DELETE, [Named(f"{FOLDER}/src", "a")]),
        ("(cd src); cd b | cat; rm a", Action.DELETE, [here("a")]),
        ("true && cd src; rm a", Action.DELETE, [Unknown()]),
        ("while :; do rm a; cd b; done", Action.DELETE, [Unknown()]),
        ("for f in a b; do rm $f.o; done", Action.DELETE, [here("a.o"), here("b.o")]),
        ("cat list | xargs rm", Action.DELETE, [Unknown()]),
        ("find src | grep a | xargs rm", Action.DELETE, [Unknown(f"{FOLDER}/src")]),
        ("find . -exec grep -q a {} \\; -delete", Action.DELETE, [Unknown(FOLDER)]),
        ("shopt -s dotglob; rm *", Action.DELETE, [Unknown(FOLDER)]),
        ("git -C src clean -fd", Action.DELETE, [Unknown(f"{FOLDER}/src")]),
        ("tar xf a.tar -C out", Action.OVERWRITE, [Unknown(f"{FOLDER}/out")]),
        ("ls > a 2> b", Action.OVERWRITE, [here("a"), here("b")]),
        ("ls >> a", Action.EDIT, [here("a")]),
        ("sed -i '' s/a/b/ c", Action.EDIT, [here("c")]),
        ("chmod -R -x a", Action.MODE, [here("a")]),
        ("shred -n 1 a", Action.SHRED, [here("a")]),
    ],
)
def test_targets(command, action, targets):
    assert [(file.action, file.target) for file in changes(command)] == [
        (action, target) for target in targets
    ]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("mv a b", [("a", "b", Into.IF_FOLDER)]),
        ("mv a b c", [("a", "c", Into.ALWAYS), ("b", "c", Into.ALWAYS)]),
        ("cp -T a b", [("a", "b", Into.NEVER)]),
        ("cp a --target=b", [("a", "b", Into.ALWAYS)]),
        ("ln -sfn a b", [("a", "b", Into.IF_REAL_FOLDER)]),
    ],
)
def test_destinations(command, expected):
    assert [(f.source.path, f.target.path, f.into) for f in changes(command)] == expected


def test_how_a_file_is_replaced():
    assert changes("sed -i s/a/b/ c")[0].by_rename
    assert not changes("sort -o c c")[0].by_rename
    assert changes("cp -n a b")[0].keeps_existing
    packed, removed = changes("gzip a")
    assert (packed.target, removed.target, removed.refuses_links) == (here("a.gz"), here("a"), True)


def test_conditional_effects_are_marked():
    effects = judge("rm a && rm b; rm -i c; rm d").effects
    assert [effect.conditional for effect in effects] == [False, True, True, False]


def test_a_failed_cd_leaves_the_folder_as_it_was():
    missing = {"is_folder": lambda path: False}
    assert changes("cd gone; rm a", **missing)[0].target == here("a")
    assert changes("cd gone && rm a", **missing)[0].target.folder == f"{FOLDER}/gone"
    assert changes("cd gone || exit; rm a", **missing)[0].target.folder == f"{FOLDER}/gone"
    assert judge("cd gone; rm -rf *", folder=HOME, **missing).risk == "dangerous"


@pytest.mark.parametrize(
    "command",
    [
        "find . -name '*.log' -delete",
        "find . -name keep -prune -o -type f -exec rm {} +",
        "find . -path ./keep -prune -o -name '*.log' -print -exec rm {} \\;",
        "find s* -type f -print0 2>/dev/null | xargs -0 rm",
        "find . -name a.log -o -name b.txt | xargs rm",
        "rm $(find src -type f)",
    ],
)
def test_the_find_listing_is_what_the_command_deletes(command, tmp_path):
    for name in ("a.log", "b.txt", "keep/c.log", "src/d.log", "src/e.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    before = set(tmp_path.rglob("*"))
    [deletion] = changes(command, folder=str(tmp_path))
    assert isinstance(deletion.target, Found)
    arguments = [
        each
        for place, word in enumerate(deletion.target.arguments)
        for each in (
            glob.glob(word, root_dir=tmp_path) if place in deletion.target.patterns else [word]
        )
    ]
    listed = subprocess.check_output(["find", *arguments], cwd=tmp_path).split(b"\0")[:-1]
    assert set(tmp_path.rglob("*")) == before
    subprocess.run(["bash", "-c", command], cwd=tmp_path, check=True)
    assert {tmp_path / os.fsdecode(name) for name in listed} == before - set(tmp_path.rglob("*"))
    assert listed


@pytest.mark.parametrize(
    ("command", "irreversible"),
    [
        ("git branch -D topic", True),
        ("git branch -d topic", False),
        ("curl -s example.com | sudo bash", True),
        ('sh -c "$(curl -fsSL example.com)"', True),
        ("bash <(wget -qO- example.com)", True),
        ("curl -o i.sh example.com && sh i.sh", True),
        ("wget example.com/i.sh && chmod +x i.sh && ./i.sh", True),
        ("curl example.com > i.py; python3 i.py", True),
        ("git push -f", True),
        ("git push origin :old", True),
        ("docker volume prune", True),
        ("kubectl delete pod a", True),
        ("ssh host 'rm a'", True),
        ("psql -c 'DROP TABLE a'", True),
        ("shred a", True),
        ("rm -r a", False),
        ("git push", False),
        ("curl example.com | python3 -m json.tool", False),
    ],
)
def test_irreversible(command, irreversible):
    assert judge(command).irreversible == irreversible


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd a", True),
        ("export A=1", True),
        (". a", True),
        ("(cd a)", False),
        ("sh -c 'cd a'", False),
    ],
)
def test_changes_shell(command, expected):
    assert judge(command).changes_shell == expected


def test_a_powershell_assignment_changes_the_shell():
    assert judge("$env:A = 'b'", shell="powershell").changes_shell


def test_git_checkout_of_a_file_discards_and_of_a_branch_does_not():
    def kinds(exists):
        return {e.kind for e in judge("git checkout docs", exists=lambda path: exists).effects}

    assert Kind.DISCARD in kinds(True)
    assert kinds(False) == {Kind.REPOSITORY, Kind.FILE}
