import json

import pytest

from ai_cli.core.errors import AiError
from ai_cli.history.memories import Memories
from tests.history.records import approved, exported, stored_bytes
from tests.support.model_server import commands
from tests.support.user import KEY

TOKEN = "ghp_" + "a1B2" * 9


def test_a_request_is_recorded_whole_and_privately(user, server):
    server.reply(commands("echo hi; exit 3", description="Greets."))
    assert user.run("--yes", "--json", "say hi").returncode == 3
    for path in (user.home / ".ai-cli" / "history").iterdir():
        assert path.stat().st_mode & 0o077 == 0
    (record,) = exported(user)
    expected = {
        "id": 1,
        "request": "say hi",
        "command": "echo hi; exit 3",
        "description": "Greets.",
        "decision": "approved by --yes",
        "status": 3,
        "output": "hi\n",
        "folder": str(user.folder),
        "model": server.requests[0].body["model"],
        "usage": {"input_tokens": 120, "output_tokens": 30, "cost_usd": None},
    }
    assert {name: record[name] for name in expected} == expected


def test_a_planted_key_is_in_no_history_or_log(user, server):
    (user.folder / "env").write_text(f"{TOKEN}\n{KEY}\n")
    server.reply(commands("cat env"))
    user.run("--debug=file", "--yes", "--json", f"is {TOKEN} or {KEY} in env", input=TOKEN)
    assert exported(user)[0]["output"].count("__SECRET_") == 2
    stored = stored_bytes(user)
    assert b"cat env" in stored
    assert TOKEN.encode() not in stored
    assert TOKEN.lower().encode() not in stored
    assert KEY.encode() not in stored


def test_the_list_is_searched_literally_and_shown_escaped(user, journal):
    journal.record(approved("printf '\x1b[2J'", "ÜBER 100%"))
    journal.record(approved("ls", "1000 files"))
    listed = user.run("history", "--search", "über").stdout
    assert "printf '\\x1b[2J'  [approved, exit 0]" in listed
    assert "1000" not in listed
    assert [record["id"] for record in exported(user, "--search", "100%")] == [1]
    assert [record["id"] for record in exported(user, "-n", "1")] == [2]


def test_switched_off_it_stores_nothing(user, server):
    user.configure("[history]\nenabled = false\n")
    user.run("anything")
    assert exported(user) == []
    assert not (user.home / ".ai-cli" / "history").exists()


def test_clearing_asks_then_erases_the_bytes_under_an_open_store(user, store, journal):
    home = user.home / ".ai-cli"
    journal.record(approved(request="private words"))
    (home / "conversations").mkdir()
    for name in ("prompt-history", "conversations/1.json", "debug.log", "debug.log.old"):
        (home / name).write_text("private words")
    assert user.run("history", "--clear").returncode == 130
    terminal = user.spawn("history", "--clear").see("[y/N]")
    terminal.send("\r")
    assert terminal.finish() == 130
    with (home / "prompt-history").open("rb") as still_open:
        assert still_open.read() == b"private words"
        assert user.run("history", "--clear", "--yes").returncode == 0
        still_open.seek(0)
        assert not any(still_open.read())
    assert b"private" not in stored_bytes(user)
    journal.record(approved(request="afterwards"))
    assert [record["request"] for record in exported(user)] == ["afterwards"]


def test_a_replay_passes_the_gate_and_names_what_differs(user, server, journal):
    journal.record(approved("touch made", shell="zsh"))
    journal.record(approved("echo __SECRET_ABCDEF__", has_secret=True))
    user.configure("[safety]\nalways_confirm = false\nallowlist_prefixes = ['touch']\n")
    terminal = user.spawn("replay", "1").see("another folder, /p").see("made for zsh")
    assert not (user.folder / "made").exists()
    assert terminal.answer("y\r").finish() == 0
    assert (user.folder / "made").exists()
    assert "held a secret" in user.run("--yes", "replay", "2").stderr
    assert "has no record" in user.run("replay", "9" * 30).stderr
    assert server.requests == []


def test_a_memory_travels_with_its_name_and_without_its_secret(user, server):
    assert user.run("memory", "add", "Staging", input=f"port 2229, {TOKEN}\r\n").returncode == 0
    user.run("--print", "log in to STAGING.")
    assert "port 2229, __SECRET_" in server.requests[-1].text
    assert json.loads(user.run("memory", "list", "--json").stdout) == {"Staging": "port 2229, ****"}
    assert (user.home / ".ai-cli" / "memories.json").stat().st_mode & 0o077 == 0
    assert user.run("memory", "remove", "staging").returncode == 0
    user.run("--print", "log in to staging")
    assert "2229" not in server.requests[-1].text


@pytest.mark.parametrize(
    ("name", "request_text", "matches"),
    [
        ("db", "dump the DB's tables", True),
        ("db", "run mongodb or db_old or db2", False),
        ("db", "mongodb, then db", True),
        ("my  laptop", "ping My\nLaptop", True),
        ("c++", "build it as C++.", True),
        ("a.b", "axb", False),
        ("Straße", "STRASSE", True),
        ("café", "cafe\u0301", True),
        ("本番", "本番に接続", True),
    ],
)
def test_names_match_as_whole_words(tmp_path, name, request_text, matches):
    memories = Memories(str(tmp_path / "memories.json"))
    memories.add(name, "text")
    assert bool(memories.mentioned_in(request_text)) == matches


@pytest.mark.parametrize("content", ['{"version": 2}', "{broken", "[]"])
def test_unreadable_memories_stop_no_request_and_stay(user, server, content):
    user.configure("")
    path = user.home / ".ai-cli" / "memories.json"
    path.write_text(content)
    server.reply(commands("ls"))
    result = user.run("--print", "list")
    assert (result.stdout, len(result.stderr.splitlines())) == ("ls\n", 1)
    with pytest.raises(AiError):
        Memories(str(path)).add("name", "text")
    assert path.read_text() == content
