"""An event as Kafka records: usually one, and several if it is over the broker's limit."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import uuid4

from google.protobuf.message import DecodeError

from cohortsim.digests import digest
from cohortsim.v1.events_pb2 import Event

# Half of what a broker accepts by default.
PART_BYTES = 512 * 1024
# A writer that has sent nothing more for this long has died, and the event will be written again.
ABANDONED_AFTER_MS = 10 * 60 * 1000


class Record(NamedTuple):
    key: bytes
    value: bytes
    headers: list[tuple[str, bytes]]


def lane(event: Event) -> str:
    """What chooses an event's partition."""
    return digest(event.course, event.student or event.subject or event.id)[:8]


def course_mark(course: str) -> str:
    """On every part, so that even those of an event never finished can be erased."""
    return digest(course)[:16]


def event_id(key: bytes) -> str:
    return key.decode(errors="replace").partition("/")[2].partition("/")[0]


def records(event: Event) -> Iterator[Record]:
    data, copy = event.SerializeToString(), uuid4().hex[:12]
    parts = [data[at : at + PART_BYTES] for at in range(0, len(data), PART_BYTES)]
    headers = {
        "ce_id": event.id,
        "ce_type": event.data.TypeName(),
        "course": course_mark(event.course),
        "parts": str(len(parts)),
        **event.trace,
    }
    for number, part in enumerate(parts):
        key = f"{lane(event)}/{event.id}/{copy}/{number}"
        yield Record(key.encode(), part, [(name, value.encode()) for name, value in headers.items()])


class Assembled(NamedTuple):
    # None if the bytes are not an event.
    event: Event | None
    first_offset: int
    keys: list[bytes]


@dataclass
class Assembler:
    """Joins one partition's records into events. Several writers' parts may interleave."""

    unfinished: dict[bytes, list[Any]] = field(default_factory=dict)

    def add(self, record: Any) -> Assembled | None:
        for name, parts in list(self.unfinished.items()):
            if record.timestamp - parts[-1].timestamp > ABANDONED_AFTER_MS:
                del self.unfinished[name]
        name, count = (record.key or b"").rpartition(b"/")[0], dict(record.headers).get("parts") or b"1"
        parts = self.unfinished.setdefault(name, [])
        parts.append(record)
        if count.isdigit() and len(parts) < int(count):
            return None
        del self.unfinished[name]
        return Assembled(
            _event(b"".join(part.value for part in parts), record), parts[0].offset, [p.key for p in parts]
        )


def _event(data: bytes, record: Any) -> Event | None:
    try:
        event = Event.FromString(data)
    except DecodeError:
        return None
    event.trace.update(
        {n: v.decode(errors="replace") for n, v in record.headers if n in ("traceparent", "tracestate") and v}
    )
    return event if event.id else None
