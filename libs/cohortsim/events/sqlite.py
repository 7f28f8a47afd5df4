"""The embedded log: one SQLite file."""

import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from google.protobuf.message import Message

from cohortsim.errors import CohortsimError
from cohortsim.events.envelope import Scope
from cohortsim.v1.events_pb2 import Event

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS events (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    course TEXT NOT NULL,
    snapshot TEXT NOT NULL,
    run TEXT NOT NULL,
    envelope BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS events_by_scope ON events (kind, course, snapshot, run);
CREATE TABLE IF NOT EXISTS acknowledgements (
    consumer TEXT NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (consumer, event)
) WITHOUT ROWID;
"""


class SqliteLog:
    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)  # It holds every student's work.
        # One thread uses it at a time, but not always the one that opened it.
        self._db = sqlite3.connect(path, check_same_thread=False)
        try:
            self._db.executescript(SCHEMA)
        except sqlite3.DatabaseError as error:
            self._db.close()
            raise CohortsimError(f"{path}: {error}; move it away or choose another output folder") from None

    def append(self, events: Iterable[Event]) -> None:
        rows = ((e.id, e.data.TypeName(), e.course, e.snapshot, e.run, e.SerializeToString()) for e in events)
        with self._db:
            self._db.executemany("INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)

    def get(self, event_id: str) -> Event | None:
        row = self._db.execute("SELECT envelope FROM events WHERE id = ?", (event_id,)).fetchone()
        return Event.FromString(row[0]) if row else None

    def read(self, kind: type[Message], scope: Scope) -> Iterator[Event]:
        rows = self._db.execute(
            """SELECT envelope FROM events WHERE (kind, course, snapshot, run) = (?, ?, ?, ?)
               ORDER BY position""",
            (kind.DESCRIPTOR.full_name, scope.course, scope.snapshot, scope.run),
        )
        return (Event.FromString(envelope) for (envelope,) in rows)

    def pending(self, consumer: str, kind: type[Message], scope: Scope) -> list[str]:
        rows = self._db.execute(
            """SELECT id FROM events
               WHERE kind = ? AND course = ? AND snapshot IN ('', ?) AND run IN ('', ?)
                 AND NOT EXISTS (SELECT 1 FROM acknowledgements WHERE consumer = ? AND event = id)
               ORDER BY position""",
            (kind.DESCRIPTOR.full_name, scope.course, scope.snapshot, scope.run, consumer),
        )
        return [event_id for (event_id,) in rows]

    def acknowledge(self, consumer: str, event_id: str) -> None:
        with self._db:
            self._db.execute("INSERT OR IGNORE INTO acknowledgements VALUES (?, ?)", (consumer, event_id))

    def close(self) -> None:
        self._db.close()
