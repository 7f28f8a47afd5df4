"""Gathers the events that make up each attempt."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from cohortsim.course.tables import Line, squeezed
from cohortsim.importers.harvest import Harvest
from cohortsim.importers.values import counter, times

SUBMIT, COMPILE, COMPILE_ERROR, WARNING = "submit", "compile", "compileerror", "compilewarning"
RUN, TEST, GRADE = "runprogram", "runtest", "feedbackgrade"
GRADING = (SUBMIT, COMPILE, COMPILE_ERROR, WARNING, RUN, TEST, GRADE)

Attempt = tuple[datetime | None, list[Line]]

_kind = lru_cache(maxsize=256)(squeezed)


def kind(event: Line) -> str:
    return _kind(event.cells["event_type"])


def attempts(events: Sequence[Line], harvest: Harvest) -> list[Attempt]:
    """Each with the time at which it began."""
    moments = times(events, harvest, "server_timestamp", "client_timestamp")
    episodes: dict[tuple[str, str], list[tuple[float, float, int]]] = defaultdict(list)
    for at, (event, time) in enumerate(zip(events, moments, strict=True)):
        place = counter(event, "order") or 0, time.timestamp() if time else 0, at
        episodes[event.text("subject_id"), event.text("problem_id")].append(place)
    return [
        attempt
        for episode in episodes.values()
        for attempt in _episode([(moments[at], events[at]) for *_, at in sorted(episode)])
    ]


def _episode(events: Sequence[tuple[datetime | None, Line]]) -> list[Attempt]:
    """One student on one problem. An event joins its parent, or else the attempt that it continues."""
    found: list[Attempt] = []
    owners: dict[str, Attempt] = {}
    ids = {event.known("event_id") for _, event in events} - {""}
    children = []
    for time, event in events:
        if event.known("parent_event_id") in ids and kind(event) != SUBMIT:
            children.append(event)
            continue
        if not found or not _continues(found[-1], time, event):
            found.append((time, []))
        found[-1][1].append(event)
        owners[event.known("event_id")] = found[-1]
    # A child may be logged before its parent, and may have children of its own.
    while ready := [child for child in children if child.known("parent_event_id") in owners]:
        children = [child for child in children if child.known("parent_event_id") not in owners]
        for child in ready:
            owner = owners[child.known("event_id")] = owners[child.known("parent_event_id")]
            owner[1].append(child)
    return found + [(None, [child]) for child in children]


def _continues(attempt: Attempt, time: datetime | None, event: Line) -> bool:
    began, earlier = attempt
    if any(event.known(name) not in ("", earlier[0].known(name)) for name in ("code_state_id", "code")):
        return False
    kinds = [*map(kind, earlier)]
    if kind(event) == TEST:
        return not any(
            kind(e) == TEST and e.known("test_id") == event.known("test_id") != "" for e in earlier
        )
    if kind(event) in (COMPILE_ERROR, WARNING):  # One compilation has many messages.
        return time == began or COMPILE in kinds or SUBMIT in kinds
    # What has been compiled or run, and is handed in later, is then graded anew.
    return kind(event) not in kinds and (time == began or kind(event) != SUBMIT)
