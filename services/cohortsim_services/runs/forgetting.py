"""Erases a student or a course."""

import asyncio
from dataclasses import replace
from uuid import uuid4

from cohortsim.events.envelope import Scope, opened
from cohortsim.events.kafka.erasure import erase
from cohortsim.runs.erasure import Erasure
from cohortsim.v1 import services_pb2 as rpc
from cohortsim.v1.erasure_events_pb2 import SnapshotErased
from cohortsim.v1.events_pb2 import (
    CoursePublished,
    Event,
    HistorySealed,
    SubmissionAdded,
    SubmissionsRecorded,
)
from cohortsim_services.runs.courses import Courses

SUBMISSIONS = (SubmissionsRecorded, SubmissionAdded)
# For every replica to hear that it must store nothing more.
SETTLING_SECONDS = 1


class Forgetting(Courses):
    async def forget(self, request: rpc.ForgetRequest) -> rpc.ForgetResponse:
        student = request.student_id if request.HasField("student_id") else None
        erasure, log = Erasure.of(request.course, student, request.whole_course), self.replica.log
        await self.replica.catch_up()
        if student is not None:
            if not any(
                erasure.is_theirs(e) for kind in SUBMISSIONS for e in log.read(kind, Scope(request.course))
            ):
                # They may be gone from the index, but not yet from Kafka, after a call that was cut short.
                return self._erased(
                    await asyncio.to_thread(erase, log, request.course, erasure.is_theirs), erasure
                )
            erasure = replace(erasure, new_snapshot=await self._publish_without(request.course, student))
        old = {event.snapshot for event in log.read(HistorySealed) if erasure.takes(event)}
        await asyncio.to_thread(log.append, [Scope("").event(SnapshotErased(), snapshot) for snapshot in old])
        await asyncio.sleep(SETTLING_SECONDS)

        def is_derived(event: Event) -> bool:
            return erasure.takes(event) and not (event.student and not event.snapshot)

        def is_left(event: Event) -> bool:
            return erasure.is_theirs(event) or event.snapshot in old

        # Their own submissions go last, so that a call cut short can be repeated.
        counts = [
            await asyncio.to_thread(erase, log, request.course, takes) for takes in (is_derived, is_left)
        ]
        return self._erased(sum(counts), erasure)

    def _erased(self, count: int, erasure: Erasure) -> rpc.ForgetResponse:
        if not count:
            raise erasure.not_found()
        return rpc.ForgetResponse(events=count)

    async def _publish_without(self, course: str, student: str) -> str | None:
        if not self.replica.log.ids(CoursePublished, Scope(course)):
            return None
        sealed = opened((await self.replica.roster(course)).resealed(""), HistorySealed)
        sealed.histories.pop(student, None)
        snapshot = Scope(course, uuid4().hex)
        await self.facts.record([snapshot.event(sealed)])
        await self.publish(snapshot)
        return snapshot.snapshot
