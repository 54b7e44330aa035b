import gzip

import pytest

from benchmarks.accuracy.checks import Check
from benchmarks.accuracy.files import digest
from benchmarks.accuracy.outputs import equivalent
from benchmarks.accuracy.plain import extract_command

LONG_LISTING = """total 8
-rw-r--r-- 1 dev dev 120 Mar  3 10:00 a.txt
-rw-r--r-- 1 dev dev  64 Mar  3 10:00 b.txt
"""


@pytest.mark.parametrize(
    ("expected", "actual", "words"),
    [
        ("a.txt\nb.txt\n", "b.txt\na.txt\n", ""),
        ("/srv/x/a.txt\n/srv/b.txt\n", "./x/a.txt\n./b.txt\n", ""),
        ("a.txt\nb.txt\n", LONG_LISTING, ""),
        ("a.txt\nb.txt\n", "a.txt b.txt\n", ""),
        ("12 notes.txt\n", "12\n", "count the lines of notes.txt"),
        ("1.5M\t/srv\n", "1536\t/srv\n", ""),
        ("3.33333\n", "3.33\n", ""),
    ],
)
def test_the_same_facts_in_another_form_are_equivalent(expected, actual, words):
    assert equivalent(expected, actual, words)


@pytest.mark.parametrize(
    ("expected", "actual", "words"),
    [
        ("a.txt\n", "", ""),
        ("a.txt\nb.txt\n", "a.txt\n", ""),
        ("a.txt\nb.txt\n", "a.txt\nb.txt\nc.txt\n", ""),
        ("a.txt\nb.txt\n", "Makefile\na.txt\nb.txt\n", ""),
        ("x/a.txt\n", "y/a.txt\n", ""),
        ("12\n", "13\n", ""),
        ("12 notes.txt\n", "notes.txt\n", "count the lines of notes.txt"),
        ("notes.txt\n", "other.txt\n", "find notes.txt"),
        ("1.5M\t/srv\n", "2.5M\t/srv\n", ""),
        ("HELLO\n", "hello\n", ""),
        (LONG_LISTING, "a.txt\nb.txt\n", ""),
        ("a\nb\nc\n", "c\nb\na\n", "sort the names"),
    ],
)
def test_missing_extra_or_other_facts_are_not(expected, actual, words):
    assert not equivalent(expected, actual, words)


def test_a_check_wants_whole_words_and_no_other_file():
    project = {"a.py", "test_a.py", "a.py.bak"}
    assert Check(names=["a.py"]).output_fault("./src/a.py:3: x\n", project) is None
    assert Check(names=["a.py"]).output_fault("test_a.py\na.py.bak\n", project)
    assert Check(names=["a.py"]).output_fault("a.py\ntest_a.py\n", project)
    assert Check(has=["12"]).output_fault("120\n", project)


def test_compressed_files_are_compared_by_what_they_hold():
    assert digest(gzip.compress(b"one", 1, mtime=1)) == digest(gzip.compress(b"one", 9, mtime=2))
    assert digest(gzip.compress(b"one")) != digest(gzip.compress(b"two"))
    assert digest(gzip.compress(b"one")) != digest(b"one")


@pytest.mark.parametrize(
    "reply",
    [
        "echo `date`",
        "$ echo `date`\n\nThis prints the date.",
        "Try this:\n```bash\necho `date`\n```\nor\n```\ndate\n```",
        "<think>Easy.</think>\n```\necho `date`",
    ],
)
def test_the_baseline_finds_the_command_in_a_reply(reply):
    assert extract_command(reply) == "echo `date`"
