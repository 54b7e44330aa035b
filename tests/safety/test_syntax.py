import subprocess

import pytest

from ai_cli.safety.assess import MAX_LENGTH
from tests.safety.judging import judge


@pytest.mark.parametrize(
    "command",
    [
        # The grammar misreads these without reporting an error.
        "find . 2>/dev/null -delete",
        "ls | sort > /dev/null -o out",
        "echo `ls` `rm a`",
        "echo `ls``rm a`",
        "cat <<EOF\n`rm a`\nEOF",
        "cat <<EOF\nx\n  $(rm a)\nEOF",
        "echo ${x:-`rm a`}",
        "echo \"${x:-'$(rm a)'}\"",
        "[ a > b ]",
        "ls\n\\rm a",
        "echo a\\ #b; rm a",
        "echo a\\\n#b; rm a",
        "cat <<EOF\nEO\\\nF\nrm a\nEOF",
        "cat <<EOF\n EOF\necho '\nEOF\nrm a\n'",
        # Places where a command can hide.
        "cat <<EOF | sh\nrm a\nEOF",
        "cat <<EOF && rm a\nx\nEOF",
        "cat <<EOF > out\nx\nEOF",
        "echo $((1 + $(rm a)))",
        "x='a[$(rm a)]'; echo $((x))",
        "[[ -n $(rm a) ]]",
        "case $(rm a) in *) ;; esac",
        "case a in $(rm a)) ;; esac",
        "for f in $(rm a); do :; done",
        "for ((i = $(rm a); i < 1; i++)); do :; done",
        "a=(1 $(rm a))",
        "if false; then :; elif true; then rm a; fi",
        "ls > >(rm a)",
        "{ ls; } > out",
        "! rm a",
        "$'\\x72m' a",
        "r{m,m} a",
        "ls() { rm a; }; ls",
        # Values that change between the check and the use.
        "o=-r; while :; do sort $o a; o=-oa; done",
        "o=-r; true && o=-oa; sort $o a",
        "for o in -oa -r; do break; done; sort $o a",
        "IFS=x; o=ax-oa; sort $o",
        "PATH=.; ls",
        "./ls",
        "ls\rrm a",
        "ls\0",
    ],
)
def test_never_safe(command):
    assert judge(command).risk == "risky"


@pytest.mark.parametrize(
    "command",
    [
        "",
        "# rm -rf /",
        "ls # && rm -rf /",
        "ls \\\n  -l",
        "ls >/dev/null 2>&1",
        "ls &>/dev/null",
        "echo a >&2",
        "echo 'a > b' \"c | rm\" d\\;rm",
        "cat <<EOF | wc -l\n  $(date) `pwd`\nEOF",
        "cat <<-'EOF'\n\t$(rm a)\n\tEOF",
        "n=0; for f in *; do n=$((n + 1)); done; echo $n",
        "for ((i = 0; i < 3; i++)); do echo $i; done",
        'case "$SHELL" in *zsh | *fish) echo z ;; *) echo b ;; esac',
        "if [[ $a > b && -f c ]]; then cat c; else ls; fi",
        'for f in *.txt; do echo "${f%.txt}" ${#f}; done',
        "echo héllo ✓ | grep é",
        "echo $(<notes.txt)",
        "sort -t$'\\t' -k2 a",
        "a=(x y); echo ${a[@]}",
    ],
)
def test_safe(command):
    assert judge(command).reasons == ()


@pytest.mark.parametrize(
    "command",
    [
        ":(){ :|:& };:",
        ":(){:|:&};:",
        "\\rm -r''f /",
        'd=~; rm -rf "$d"',
        "rm -rf $(echo /)",
        'for d in ~/*; do rm -rf "$d"; done',
        "for d in /usr /etc; do rm -rf $d; done",
        "rm -rf ~; fi )",
        "select x in a; do rm -rf /; done",
        "> /etc/passwd",
    ],
)
def test_dangerous(command):
    assert judge(command).risk == "dangerous"


@pytest.mark.parametrize(
    "words",
    [
        "a{b,c{d,e}}f {1..3} {08..10} {a..e..2} {x} {} a,b '{c,d}'",
        "~ ~/a '~' a~ x=~/b \\~",
        '"a\\b" "a\\$b" \'a\\\' a\\ b "" $\'a\\tb\\x41\\q\'',
        '$v "$v" x${v}y $e "$e" ${e:-z} ${p%.*} ${p%%.*} ${p##*/} ${p#*/}',
        '$(echo a  b) "$(echo a  b)" $ "$"',
    ],
)
def test_words_expand_as_in_bash(words):
    command = f"v=' a  b '; e=; p=x/y/z.tar.gz; printf '%s\\0' {words}"
    real = subprocess.check_output(["bash", "-c", command], env={"HOME": "/home/dana"}, text=True)
    assert list(judge(command).commands[-1].arguments[1:]) == real.split("\0")[:-1]


def test_the_span_is_in_characters_and_points_at_the_gravest_part():
    verdict = judge("echo é✓ > a && ls | xargs rm -f")
    assert verdict.reasons == ("deletes files", "writes a file")
    assert verdict.command[slice(*verdict.span)] == "xargs rm -f"


def test_commands_are_listed_for_verification():
    verdict = judge('sudo tar -x "$a" *.txt | wc')
    assert [(c.program, c.arguments, c.wrapped) for c in verdict.commands] == [
        ("sudo", ("tar", "-x", None, "*.txt"), False),
        ("tar", ("-x", None, "*.txt"), True),
        ("wc", (), False),
    ]
    assert not verdict.syntax_error
    assert judge("echo 'a").syntax_error


def test_input_past_the_limits_is_risky():
    assert judge("ls " * MAX_LENGTH).reasons == ("is too long to read",)
    assert "is nested too deeply to read" in judge("echo " + "$(echo " * 30 + ")" * 30).reasons
    assert "is nested too deeply to read" in judge("nice " * 100 + "ls").reasons
    assert judge("echo " + "{a,b}" * 30).reasons == ("is too involved to read",)
    assert judge("a=aaaaaaaa; " + "a=$a$a; " * 40).reasons == ("is too involved to read",)


def test_aliases_are_expanded_and_functions_are_unknown():
    aliases = {"ls": "ls --color", "ll": "ls -l", "cat": "rm -rf", "s": "sudo ", "a": "b", "b": "a"}
    assert judge("ll src | wc", aliases=aliases).risk == "safe"
    assert judge("cat a", aliases=aliases).reasons == ("deletes files",)
    assert judge("s cat /", aliases=aliases).risk == "dangerous"
    assert judge("\\cat a; command cat a; xargs cat", aliases=aliases).risk == "safe"
    assert judge("a", aliases=aliases).risk == "risky"
    assert judge("ls", functions=frozenset({"ls"})).reasons == ("runs the shell function ls",)
    assert judge("command ls", functions=frozenset({"ls"})).risk == "safe"


@pytest.mark.parametrize(
    ("shell", "risk", "command"),
    [
        ("zsh", "safe", "ls **/*.py | wc -l"),
        ("zsh", "risky", "ls *(e:'rm a':)"),
        ("zsh", "risky", "cat =(rm a)"),
        ("zsh", "risky", "echo ${(e)x}"),
        ("zsh", "risky", "echo $x[1]"),
        ("zsh", "dangerous", "rm -rf ~/*(D)"),
        ("sh", "risky", "[[ a > b ]]"),
        ("sh", "risky", "ls &>/dev/null rm a"),
        ("fish", "safe", "echo (date); and ls | wc -l"),
        ("fish", "risky", "echo (rm a)"),
        ("fish", "risky", "x=&# rm a"),
        ("fish", "risky", "echo 'a\\' '; rm a; echo \\'"),
        ("fish", "risky", "find . \\x2ddelete"),
        ("fish", "dangerous", "for d in a; rm -rf ~; end"),
        ("fish", "dangerous", "cd /; and rm -rf *"),
        ("powershell", "safe", "Get-ChildItem -Recurse | Sort-Object Length | select -First 5"),
        ("powershell", "safe", "gps | Where-Object { $_.CPU -gt 100 -and $_.Name -like 'a*' }"),
        ("powershell", "risky", "gci | ForEach-Object { $_.Delete() }"),
        ("powershell", "risky", "gci | % Delete"),
        ("powershell", "risky", "gci | where { Remove-Item $_ }"),
        ("powershell", "risky", 'echo "$(rm a)"'),
        ("powershell", "risky", "echo (rm a)"),
        ("powershell", "risky", "echo a > b"),
        ("powershell", "risky", "gci env:"),
        ("powershell", "risky", "Get-Content ~\\.ssh\\id_rsa"),
        ("powershell", "risky", "Remove-Item -Recurse -Force .\\build"),
        ("powershell", "dangerous", "Remove-Item -Recurse -Force C:\\"),
        ("powershell", "dangerous", 'rm -r "$env:USERPROFILE\\*"'),
        ("powershell", "dangerous", "gci C:\\Windows | Remove-Item -Recurse"),
        ("powershell", "dangerous", "Get-Disk | Clear-Disk -RemoveData"),
        ("cmd", "safe", "dir /s | findstr a"),
        ("cmd", "dangerous", "rd /s /q C:\\"),
        ("nu", "risky", "ls"),
    ],
)
def test_other_shells(shell, risk, command):
    assert judge(command, shell=shell).risk == risk
