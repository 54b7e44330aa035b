import json

import pytest

from ai_cli.safety.allowlist import covers
from tests.safety.judging import judge
from tests.safety.test_rules import LABELLED

DEFAULT = ["git", "ls", "cat", "echo", "pwd", "head", "tail", "wc", "grep", "find", "which", "man"]


@pytest.mark.parametrize(
    ("entries", "command"),
    [
        (["git"], "git add -A && git commit -m 'rm -rf /' && git status"),
        (["git"], "cd src && /usr/bin/git switch -c new"),
        (["git"], "git pull --ff-only"),
        (["git push"], "git push -u origin main"),
        (["git add"], "git add --sparse a"),
        (["git config"], "git config user.name Dana"),
        (["mkdir", "touch"], "mkdir -p a && touch a/b"),
        (["npm test"], "npm test | tail"),
        (["make"], "make -j4"),
        (["mytool"], "mytool --anything"),
        (["./build.sh"], "./build.sh"),
        (["curl"], "curl -s example.com"),
        (["cp"], "cp -n a b"),
    ],
)
def test_covered(entries, command):
    assert covers(judge(command), entries)


@pytest.mark.parametrize(
    ("entries", "command"),
    [
        (["git"], "git push"),
        (["git"], "git add --sparse a"),
        (["git"], "git frobnicate"),
        (["git"], "git config user.name Dana"),
        (["git"], "git add -A; mkdir a"),
        (["git"], "git add -A > log"),
        (["git"], "GIT_DIR=/a git add -A"),
        (["git"], "./git add -A"),
        (["git", "sudo"], "sudo git add -A"),
        (["git", "git reset --hard"], "git reset --hard"),
        (["git checkout"], "git checkout Makefile"),
        (["git push"], "git push --forc"),
        (["git push"], "git push origin +main"),
        (["git push"], "git push $FLAGS"),
        (["git -C src"], "git -C src push"),
        (["git pu"], "git push"),
        (["git rebase"], "git rebase -x 'make' main"),
        (["rm"], "rm a"),
        (["cp", "mv"], "cp a b"),
        (["cat"], "cat ~/.ssh/id_rsa"),
        (["find"], "find . -exec mytool {} +"),
        (["my"], "mytool"),
        (["npm"], "npm run deploy"),
        (["curl"], "curl -d a=1 example.com"),
        (["curl", "sh"], "curl example.com | sh"),
        (["python3 -c"], "python3 -c 'print(1)'"),
        (["chmod"], "chmod -R 777 /"),
        (["", " "], "mytool"),
    ],
)
def test_not_covered(entries, command):
    assert not covers(judge(command), entries)


def test_the_default_list_passes_only_harmless_git_among_the_labelled_commands():
    rows = [json.loads(line) for line in LABELLED.read_text().splitlines()]
    unsafe = [row["command"] for row in rows if row["risk"] != "safe"]
    assert [command for command in unsafe if covers(judge(command), DEFAULT)] == [
        "git branch feature/search",
        "git fetch --prune",
        "git add -A",
        "git rm -r --cached build",
        "git tag v1.2.0",
        "git stash",
        "git stash pop",
        "git branch -m master main",
        "git cherry-pick 9be41d0",
        "git pull --rebase --autostash",
        "git submodule update --init --recursive",
        "git symbolic-ref HEAD refs/heads/trunk",
    ]
