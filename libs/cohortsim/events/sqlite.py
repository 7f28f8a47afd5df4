"""The embedded log: one SQLite file."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from cohortsim.errors import CohortsimError
from cohortsim.events.envelope import Scope
from cohortsim.v1.events_pb2 import Event

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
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
    PRIMARY KEY (event, consumer)
) WITHOUT ROWID;
"""


class SqliteLog:
    def __init__(self, path: Path | None = None) -> None:
        """With no path it is a scratch file, which vanishes with the process."""
        if path:
            path.touch(mode=0o600)  # It holds every student's work.
        self._db = sqlite3.connect(path or "", check_same_thread=False)
        self._lock = threading.Lock()
        try:
            self._db.executescript(SCHEMA)
        except sqlite3.DatabaseError as error:
            self._db.close()
            raise CohortsimError(f"{path}: {error}; move it away or choose another output folder") from None

    def append(self, events: Iterable[Event]) -> None:
        rows = [(e.id, e.data.TypeName(), e.course, e.snapshot, e.run, e.SerializeToString()) for e in events]
        self._write("INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)

    def get(self, event_id: str) -> Event | None:
        found = self._column("SELECT envelope FROM events WHERE id = ?", event_id)
        return Event.FromString(found[0]) if found else None

    def read(self, kind: type[Message], scope: Scope | None = None) -> Iterator[Event]:
        return filter(None, map(self.get, self.ids(kind, scope)))

    def ids(self, kind: type[Message], scope: Scope | None = None) -> list[str]:
        within = "AND (course, snapshot, run) = (?, ?, ?)" if scope else ""
        query = f"SELECT id FROM events WHERE kind = ? {within} ORDER BY position"
        return self._column(query, kind.DESCRIPTOR.full_name, *(astuple(scope) if scope else ()))

    def pending(self, consumer: str, kind: type[Message], scope: Scope) -> list[str]:
        """Ids of the events, in this scope or one that encloses it, that are yet to be acknowledged."""
        return self._column(
            """SELECT id FROM events
               WHERE kind = ? AND course = ? AND snapshot IN ('', ?) AND run IN ('', ?)
                 AND NOT EXISTS (SELECT 1 FROM acknowledgements WHERE consumer = ? AND event = id)
               ORDER BY position""",
            kind.DESCRIPTOR.full_name,
            *astuple(scope),
            consumer,
        )

    def acknowledge(self, consumer: str, event_id: str) -> None:
        self._write("INSERT OR IGNORE INTO acknowledgements VALUES (?, ?)", [(consumer, event_id)])

    def of_course(self, course: str) -> Iterator[Event]:
        return filter(None, map(self.get, self._column("SELECT id FROM events WHERE course = ?", course)))

    def erase(self, event_ids: Iterable[str]) -> None:
        """All of them or none. Their bytes may stay in the file until `shred`."""
        rows = [(event_id,) for event_id in event_ids]
        with self._lock, self._db:
            self._db.executemany("DELETE FROM events WHERE id = ?", rows)
            self._db.executemany("DELETE FROM acknowledgements WHERE event = ?", rows)

    def shred(self) -> None:
        with self._lock:
            self._db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _column(self, query: str, *values: str) -> list[Any]:
        with self._lock:
            return [cell for (cell,) in self._db.execute(query, values)]

    def _write(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self._lock, self._db:
            self._db.executemany(statement, rows)
