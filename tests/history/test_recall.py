import pytest

from ai_cli.core.exchange import Decision
from ai_cli.core.offer import Origin
from tests.history.records import approved, exported
from tests.support.model_server import commands


def unrun(decision):
    return approved(decision=decision, status=None)


@pytest.mark.parametrize(
    ("exchanges", "expected"),
    [
        ([approved()], "ls"),
        ([approved(), approved("ls -a")], "ls -a"),
        ([approved(), unrun(Decision.DISMISSED), *[unrun(Decision.SHOWN)] * 30], "ls"),
        ([approved(), approved(stands_alone=False)], "ls"),
        ([approved(), unrun(Decision.PASSED_TO_MODEL), approved("ls -a")], "ls -a"),
        ([approved(), approved("ls -a", stands_alone=False)], None),
        ([approved(), unrun(Decision.DECLINED)], None),
        ([approved(), unrun(Decision.REVISED)], None),
        ([approved(), unrun(Decision.PASSED_TO_MODEL)], None),
        ([approved(), approved(status=1)], None),
        ([approved(decision=Decision.APPROVED_BY_FLAG)], None),
        ([approved(decision=Decision.AUTO_RUN)], None),
        ([approved(stands_alone=False)], None),
        ([approved(has_secret=True)], None),
        ([approved(folder="/other")], None),
        ([approved(shell="fish")], None),
        ([approved(request="List")], None),
    ],
)
def test_what_is_recalled(journal, exchanges, expected):
    for exchange in exchanges:
        journal.record(exchange)
    recalled = journal.recall("list", "/p", "bash")
    assert (recalled and recalled.command) == expected


def test_habits_are_successful_edits_of_similar_requests(journal):
    for request, command, changes in [
        ("search for TODO", "older", {}),
        ("search for TODO", "rg TODO", {}),
        ("search for BUG", "failed", {"status": 2}),
        ("search for KEY", "secret", {"has_secret": True}),
        ("search for FISH", "fish", {"shell": "fish"}),
        ("search for SLIP", "undone", {}),
        ("show all of the disks for me", "duf", {}),
    ]:
        journal.record(approved(command, request, origin=Origin.EDIT, **changes))
    journal.record(approved("grep x", "search for x"))
    journal.undone("undone")
    assert journal.habits("Search for the FIXME", "bash") == [("search for TODO", "rg TODO")]
    for number in range(5):
        journal.record(approved(f"rg {number}", f"search for {number}", origin=Origin.EDIT))
    assert [h.command for h in journal.habits("search for 0", "bash")] == ["rg 0", "rg 4", "rg 3"]


def test_a_repeat_needs_no_model_always_asks_and_m_replaces_it(user, server):
    server.reply(commands("echo one"), commands("echo two"))
    assert user.spawn("greet").answer("y\r").finish() == 0
    user.configure("[safety]\nalways_confirm = false\n")
    again = user.spawn("greet").see("from history").see("m ask the model")
    assert len(server.requests) == 1
    again.send("m")
    assert again.see("echo two").finish() == 0
    assert "echo one" not in server.requests[-1].text
    assert user.spawn("greet").finish() == 0
    assert len(server.requests) == 3


def test_an_edit_is_recalled_and_shown_to_the_model(user, server):
    server.reply(commands("echo TODO"))
    terminal = user.spawn("search for TODO").answer("e").see("echo TODO")
    terminal.send(" my-way\r")
    assert terminal.answer("y\r").finish() == 0
    user.run("--print", "search for FIXME")
    assert "echo TODO my-way" in server.requests[-1].text
    user.spawn("search for TODO").see("my-way").see("from history")


def test_what_was_undone_is_not_recalled(user, server, journal):
    server.reply(commands("rm notes.txt"))
    (user.folder / "notes.txt").write_text("precious")
    assert user.spawn("tidy").answer("y\r").finish() == 0
    assert journal.recall("tidy", str(user.folder), "bash").command == "rm notes.txt"
    assert user.run("undo", "--yes").returncode == 0
    assert journal.recall("tidy", str(user.folder), "bash") is None
    assert exported(user)[0]["undone"]
