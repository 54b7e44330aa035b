import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai_cli.core.errors import AiError
from ai_cli.core.model import Usage
from ai_cli.history import database
from ai_cli.history.journal import StoredJournal
from ai_cli.history.memories import Memories
from ai_cli.history.records import as_row
from ai_cli.history.store import Store
from tests.history.records import approved, exported
from tests.support.model_server import commands
from tests.support.user import AI, ROOT

FORMATS = Path(__file__).with_name("formats")
WRITER = """
import sys
from ai_cli.history.journal import StoredJournal
from ai_cli.history.store import Store
from tests.history.records import approved
journal = StoredJournal(Store(sys.argv[1], 10**6, 1), sys.exit, recalls=True)
for number in range(10**6):
    journal.habits("list", "bash")
    journal.record(approved(request=f"{sys.argv[2]} {number}", output="x" * 4000))
    print(number, flush=True)
"""


def everything(store):
    return list(store.records(store.find()))


def requests(store):
    return [record.exchange.request for record in everything(store)]


def test_fifty_parallel_calls_lose_no_record(user, server):
    server.reply(commands("ls"))
    wanted = [f"request {number}" for number in range(50)]
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "env": user.env}
    calls = [subprocess.Popen([AI, "--print", r], cwd=user.folder, **options) for r in wanted]
    assert [call.wait() for call in calls] == [0] * 50
    assert sorted(record["request"] for record in exported(user)) == sorted(wanted)


def test_a_kill_during_a_write_loses_and_corrupts_nothing(store):
    chance, confirmed = random.Random(7), set()
    for run in range(8):
        command = [sys.executable, "-c", WRITER, os.path.dirname(store.database.path), str(run)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as writer:
            lines = [writer.stdout.readline() for _ in range(chance.randint(1, 40))]
            writer.kill()
            confirmed |= {f"{run} {int(line)}" for line in [*lines, *writer.stdout]}
    with store.database.reading() as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert confirmed <= set(requests(store))
    assert len(requests(store)) == store.count()


def test_any_text_comes_back_whole_and_can_be_found(store, journal, notes):
    @settings(max_examples=60)
    @given(st.text(st.characters() | st.sampled_from("\0\udcff%_'\\"), min_size=1))
    def check(text):
        exchange = approved(text, text, text, output=text, reasons=("why",), usage=Usage(1, 2, 0.5))
        journal.record(exchange)
        assert store.find(text, 1) == [store.count()]
        assert store.get(store.count()).exchange == exchange
        assert journal.recall(text, text, "bash").command == text

    check()
    assert notes == []


def test_the_oldest_records_go_at_the_cap(tmp_path):
    store = Store(str(tmp_path / "what? #1 100%"), 3, 0)
    for number in range(6):
        store.add(as_row(approved(request=f"secret plan {number}"), 0))
    assert store.find() == [4, 5, 6]
    store.database.close()
    assert b"secret plan 0" not in Path(store.database.path).read_bytes()


def test_the_log_stays_short_from_run_to_run(tmp_path):
    for _ in range(60):
        store = Store(str(tmp_path), 100, 1)
        journal = StoredJournal(store, pytest.fail, recalls=True)
        journal.habits("list", "bash")
        journal.record(approved())
        store.database.close(keep_log=True)
        assert 0 < os.path.getsize(store.database.path + "-wal") < 320_000


@pytest.mark.parametrize("mode", ["NORMAL", "EXCLUSIVE"])
def test_a_locked_store_gets_the_record_later(user, server, store, journal, mode):
    server.reply(commands("ls"))
    journal.record(approved(request="first"))
    store.database.close()
    with closing(sqlite3.connect(store.database.path)) as other:
        other.executescript(f"PRAGMA locking_mode = {mode}; BEGIN EXCLUSIVE")
        result = user.run("--print", "second")
    assert (result.returncode, result.stdout) == (0, "ls\n")
    (line,) = result.stderr.splitlines()
    assert "is locked" in line
    assert [record["request"] for record in exported(user)] == ["first", "second"]


def test_a_waiting_record_is_taken_in_once_though_its_file_survives(store, monkeypatch):
    store.waiting.add(as_row(approved(request="waited"), 0))
    with monkeypatch.context() as patch:
        patch.setattr(store.waiting, "remove", lambda names: None)
        store.add()
    store.add()
    assert (requests(store), store.waiting.names()) == (["waited"], [])


def garble(path):
    path.write_bytes(b"not a database at all " * 50)


def tear(path):
    path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff"))


def make_newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")


def make_foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE theirs (x)")


@pytest.mark.parametrize(
    ("spoil", "said"),
    [(garble, "damaged"), (tear, "damaged"), (make_newer, "newer"), (make_foreign, "another")],
)
def test_a_store_out_of_order_stops_nothing_and_stays(user, server, store, journal, spoil, said):
    server.reply(commands("ls"))
    journal.record(approved())
    store.database.close()
    path = Path(store.database.path)
    spoil(path)
    before = path.read_bytes()
    result = user.run("--print", "list")
    assert (result.returncode, result.stdout) == (0, "ls\n")
    (line,) = result.stderr.splitlines()
    assert said in line
    with pytest.raises(AiError, match=said):
        store.database.check()
    assert path.read_bytes() == before


def test_a_full_store_says_so_once_and_keeps_what_it_has(store, journal, notes):
    journal.record(approved(request="kept"))
    with store.database.reading() as connection:
        connection.execute("PRAGMA max_page_count = 1")
    for _ in range(2):
        journal.record(approved(reply="x" * 15_000))
    (note,) = notes
    assert "full" in note
    assert requests(store) == ["kept"]


@pytest.mark.parametrize("later", [(), (("ALTER TABLE exchanges ADD COLUMN more TEXT",),)])
def test_history_format_1_opens_whole(tmp_path, monkeypatch, later):
    monkeypatch.setattr(database, "MIGRATIONS", database.MIGRATIONS + later)
    with closing(sqlite3.connect(tmp_path / "history.db")) as connection:
        connection.executescript((FORMATS / "history-1.sql").read_text())
    shutil.copytree(FORMATS / "waiting", tmp_path / "waiting")
    store = Store(str(tmp_path), 100, 0)
    store.settle()
    first, second = everything(store)
    assert (first.id, first.time, first.undone) == (1, 1800000000, False)
    assert first.exchange == approved(
        "rg café", "find café", origin="edit", proposed="grep café", usage=Usage(120, 30, 0.5)
    )
    assert second.exchange == approved(request="waited", reasons=("why",), output="out")
    assert store.find("CAFÉ") == [1]
    assert store.edits("bash") == [("find café", "rg café")]


def test_memories_format_1_opens_whole():
    memories = Memories(str(FORMATS / "memories-1.json"))
    assert memories.all() == {"staging": "host stage.example.com", "Café": "two\nlines"}
