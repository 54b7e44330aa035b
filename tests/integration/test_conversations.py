import json
import os

from ai_cli.core.conversation import Attachment, Turn
from ai_cli.history.conversations import LastConversation
from tests.support.model_server import answer, commands, error

SECRET = "ghp_" + "a1B2" * 9


def stored(user):
    return list((user.home / ".ai-cli" / "conversations").glob("*"))


def test_each_terminal_continues_its_own_conversation(start, user, server):
    plain, integrated = start("bash", "", integrated=False), start("zsh")
    server.reply(commands("echo apples"))
    plain.do(f"ai --yes first about {SECRET}")
    server.reply(answer("Pears."))
    integrated.do("ai other question")
    server.reply(error(401, "Bad key"))
    plain.do("ai a request that fails")
    server.reply(answer("Fine."))
    plain.do("ai -c go on | cat")
    text = server.requests[-1].text
    assert all(part in text for part in ("first about", "echo apples", "go on"))
    assert "other question" not in text
    integrated.do("ai -c and then?")
    assert "Pears." in server.requests[-1].text
    assert "apples" not in server.requests[-1].text
    integrated.do("ai afresh")
    assert "Pears." not in server.requests[-1].text
    assert [path.stat().st_mode & 0o077 for path in stored(user)] == [0, 0]
    assert all(SECRET not in path.read_text() for path in stored(user))
    plain.close(force=True)
    assert "no earlier conversation" in start("bash", integrated=False).do("ai -c go on")
    assert "apples" not in server.requests[-1].text
    integrated.do("ai history --clear --yes")
    assert not stored(user)


def test_nothing_is_kept_with_history_off(user, server):
    user.configure("[history]\nenabled = false")
    server.reply(answer("Fine."))
    assert "History is off" in user.run("-c", "hello").stderr
    assert not stored(user)


def test_a_folder_that_cannot_be_made_fails_no_request(user, server):
    user.configure("")
    (user.home / ".ai-cli" / "conversations").touch()
    server.reply(commands("ls"))
    assert user.run("-c", "--print", "list").stdout == "ls\n"


def test_the_store_is_capped_versioned_and_expires(tmp_path):
    (left := tmp_path / "closed-terminal.json").touch()
    os.utime(left, (0, 0))
    last = LastConversation(str(tmp_path))
    turns = [Turn("user", f"{n} \udcff", (Attachment("input", "x" * 9000),)) for n in range(50)]
    last.save(turns)
    assert last.load() == turns[-11:]
    (path,) = tmp_path.iterdir()
    os.utime(path, (0, 0))
    assert last.load() == []
    for damaged in ("{", "[]", '{"format": 1, "turns": [1]}', json.dumps({"format": 2})):
        path.write_text(damaged)
        assert last.load() == []
