"""What is shown is what runs, and what a program writes is what the terminal gets."""

import os
import random
import re
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from ai_cli.core.offer import Offer
from ai_cli.core.replies import Proposal
from ai_cli.core.verdict import Risk, Span, Verdict
from ai_cli.execution.live.marks import Mark, Scanner
from ai_cli.shells.quoting import quote
from ai_cli.system.text import visible
from ai_cli.ui.card import card_lines, width_of
from ai_cli.ui.theme import Theme
from tests.support.model_server import commands
from tests.support.user import plain

PIECES = [
    *"'\"!\t\n\\$`#%^*?~;&|(){} aé漢😀\r\x1b\x01\x03\x04\x14\x7f\u202e",
    "!!",
    "!$",
    "e\u0301",
]


def command_on(card):
    """Reads the command back from the rows of a card, as a person would."""
    rows = [row[2:-1].rstrip() for row in card if row.startswith("│")]
    rows = rows[next(n for n, row in enumerate(rows) if row.startswith("$ ")) :]
    last = next(n for n, row in enumerate(rows) if row.endswith("out"))
    return "".join("\n" * (row[1:2] != "↪") + row[2:] for row in rows[: last + 1])[1:]


def test_what_is_shown_is_what_runs(shell, user, server):
    chance = random.Random(4)
    terminal = user.spawn(AI_CLI_SHELL=shell, size=(50, 80)).see("ai>")
    for number in range(6):
        texts = ["".join(chance.choices(PIECES, k=chance.randint(1, 9))) + "." for _ in range(8)]
        if number % 2:
            texts = [re.sub(r"[\0-\x1f\x7f]", "", text) for text in texts]
        words = " ".join(quote(shell, text) for text in texts)
        command = f"printf '%s\\0' {words} \"hi!x\" a!b >{number}.out".replace(" \n", "\n")
        expected = "".join(text.replace(" \n", "\n") + "\0" for text in (*texts, "hi!x", "a!b"))
        server.reply(commands(command))
        terminal.send(f"case {number}\r")
        card = plain(terminal.see("Execute?").before).splitlines()
        terminal.send("y\r")
        terminal.see("ai>")
        assert command_on(card) == visible(command, keep="\n")
        assert (user.folder / f"{number}.out").read_bytes() == expected.encode()


@given(st.lists(st.sampled_from([*PIECES, "word", "word "]), max_size=120), st.integers(24, 200))
def test_a_card_fits_and_loses_nothing(pieces, columns):
    command = re.sub(" +\n", "\n", "x" + "".join(pieces) + "\nout")
    offer = Offer(Proposal(command, "Why. " * 30), Verdict(command, Risk.RISKY, ("r",), Span(1, 9)))
    size = os.terminal_size((columns, 24))
    card = card_lines(offer, SimpleNamespace(theme=Theme({}, True), size=size, is_unicode=True))
    assert len(set(map(width_of, card))) == 1
    assert width_of(card[0]) <= columns
    assert command_on(map(plain, card)) == visible(command, keep="\n")


OURS = b"\x1b]133;D;7;;ai=nonce\a"
OTHERS = [
    b"\x1b",
    b"]133;",
    b"\x1b]133;C\a",
    b"\x1b]133;C;ai=guess\a",
    b"\x1b]133;",
    b"x" * 70,
    b"\a",
]


@given(st.lists(st.sampled_from([OURS, *OTHERS]), max_size=20), st.integers(1, 90))
def test_only_our_marks_are_taken_out_however_reads_split(parts, size):
    data, scanner = b"".join(parts) + b"." * 70, Scanner("nonce")
    pieces = [p for at in range(0, len(data), size) for p in scanner.feed(data[at : at + size])]
    mark = Mark("D", ("7", ""))
    assert b"".join(OURS if piece == mark else piece for piece in pieces) == data
    assert pieces.count(mark) == parts.count(OURS)
