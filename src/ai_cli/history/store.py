"""Adding to the history and asking it. Every method raises `AiError` if it is out of order."""

import os
from collections.abc import Iterator, Sequence
from sqlite3 import Connection

from ai_cli.core.conversation import Habit
from ai_cli.core.exchange import Exchange
from ai_cli.core.model import Usage
from ai_cli.history.database import Database
from ai_cli.history.records import Record, Row, as_record, folded, from_sql, searchable, to_sql
from ai_cli.history.waiting import WaitingRoom

_COLUMNS = ("time", *(name for name in Exchange._fields if name != "usage"), *Usage._fields)
_INSERT = f"INSERT INTO exchanges ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
# These bound what one request pays, however long the history is.
_TRIMMED_AT_ONCE = 50
_LATEST_REPEATS = 20
_LATEST_EDITS = 300
_LATEST_UNDOABLE = 10_000
_PAGE = 500


class Store:
    def __init__(self, folder: str, max_records: int, patience: float) -> None:
        self.database = Database(os.path.join(folder, "history.db"), patience)
        self.waiting = WaitingRoom(os.path.join(folder, "waiting"))
        self._max_records = max_records

    def exists(self) -> bool:
        return os.path.exists(self.database.path)

    def add(self, *rows: Row, trim_fully: bool = False) -> None:
        """Stores the records that were waiting, then `rows`, and drops those past the cap."""
        with self.database.writing() as connection:
            names = self.waiting.names()
            for row in (*self._take_in(connection, names), *rows):
                number = connection.execute(_INSERT, [to_sql(row.get(c)) for c in _COLUMNS])
                connection.execute(
                    "INSERT INTO searchable VALUES (?, ?)", (number.lastrowid, searchable(row))
                )
            first, last = _span(connection)
            newest_dropped = last - self._max_records
            if not trim_fully:
                newest_dropped = min(newest_dropped, first + len(names) + _TRIMMED_AT_ONCE)
            if newest_dropped >= first:
                for table in ("exchanges", "searchable"):
                    connection.execute(f"DELETE FROM {table} WHERE id <= ?", (newest_dropped,))
        self.waiting.remove(names)

    def settle(self) -> None:
        """Does the work that requests left over, if there is any."""
        if self.waiting.names() or self.count() > self._max_records:
            self.add(trim_fully=True)

    def mark_undone(self, command: str) -> None:
        with self.database.writing() as connection:
            connection.execute(
                """UPDATE exchanges SET undone = 1 WHERE id = (
                    SELECT id FROM exchanges
                    WHERE id > ? AND command = ? AND status IS NOT NULL AND undone = 0
                    ORDER BY id DESC LIMIT 1)""",
                (_span(connection)[1] - _LATEST_UNDOABLE, to_sql(command)),
            )

    def count(self) -> int:
        with self.database.reading() as connection:
            first, last = _span(connection)
        return last - first + 1

    def get(self, number: int) -> Record | None:
        return next(iter(self._select("id = ?", number)), None)

    def find(self, text: str = "", limit: int | None = None) -> list[int]:
        """The numbers of the last `limit` records that hold `text`, the oldest first."""
        with self.database.reading() as connection:
            found = connection.execute(
                "SELECT id FROM searchable WHERE instr(text, ?) ORDER BY id DESC LIMIT ?",
                (folded(text), to_sql(limit) or -1),
            )
            return [number for (number,) in found][::-1]

    def records(self, numbers: Sequence[int]) -> Iterator[Record]:
        """A page at a time, so that a slow reader such as a pager holds no lock."""
        for start in range(0, len(numbers), _PAGE):
            page = numbers[start : start + _PAGE]
            yield from self._select(f"id IN ({','.join('?' * len(page))}) ORDER BY id", *page)

    def repeats(self, request: str, folder: str, shell: str) -> list[Record]:
        """The commands that were last put to the user for this request, the newest first."""
        return self._select(
            """request = ? AND folder = ? AND shell = ? AND command != '' AND decision != 'shown'
            ORDER BY id DESC LIMIT ?""",
            *(request, folder, shell, _LATEST_REPEATS),
        )

    def edits(self, shell: str) -> list[Habit]:
        """The last commands that the user edited and that then succeeded, the newest first."""
        with self.database.reading() as connection:
            found = connection.execute(
                """SELECT request, command FROM exchanges INDEXED BY edits WHERE shell = ?
                AND origin = 'edit' AND status = 0 AND has_secret = 0 AND undone = 0
                ORDER BY id DESC LIMIT ?""",
                (shell, _LATEST_EDITS),
            )
            return [Habit(from_sql(request), from_sql(command)) for request, command in found]

    def _select(self, condition: str, *values: object) -> list[Record]:
        with self.database.reading() as connection:
            found = connection.execute(
                f"SELECT * FROM exchanges WHERE {condition}", list(map(to_sql, values))
            )
            names = [column[0] for column in found.description]
            return [as_record(dict(zip(names, row, strict=True))) for row in found]

    def _take_in(self, connection: Connection, names: list[str]) -> list[Row]:
        if not names:
            return []
        known = {name for (name,) in connection.execute("SELECT name FROM taken_in")}
        connection.execute("DELETE FROM taken_in")
        connection.executemany("INSERT INTO taken_in VALUES (?)", [(name,) for name in names])
        return [row for name in names if name not in known and (row := self.waiting.read(name))]


def _span(connection: Connection) -> tuple[int, int]:
    """The first and the last record's number. Only the oldest are dropped, so there is no gap."""
    first, last = connection.execute(
        "SELECT (SELECT min(id) FROM exchanges), (SELECT max(id) FROM exchanges)"
    ).fetchone()
    return first or 1, last or 0
