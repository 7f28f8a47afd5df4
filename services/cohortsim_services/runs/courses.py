"""Courses, and submissions as they happen."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from uuid import uuid4

from cohortsim.course.model import Course
from cohortsim.course.rows import checked_id, checked_submission, checked_task
from cohortsim.errors import InputError
from cohortsim.events.envelope import Scope
from cohortsim.runs.roster import seal
from cohortsim.v1 import services_pb2 as rpc
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.events_pb2 import CoursePublished
from cohortsim_services.host.service import BaseService

MAX_COURSE_BYTES = 1 << 30


class Courses(BaseService):
    async def upload_course(
        self, requests: AsyncIterator[rpc.UploadCourseRequest]
    ) -> rpc.UploadCourseResponse:
        whole, size = rpc.UploadCourseRequest(), 0
        async for request in requests:
            if (size := size + request.ByteSize()) > MAX_COURSE_BYTES:
                raise InputError(f"a course may have {MAX_COURSE_BYTES >> 20} MB at most")
            if request.course and whole.course and request.course != whole.course:
                raise InputError("one upload holds one course")
            whole.MergeFrom(request)
        course, method = await asyncio.to_thread(_course, whole), self.stages.method
        await self.replica.catch_up()
        snapshot, events = await asyncio.to_thread(seal, course, method)
        while self.facts.is_erased(snapshot.snapshot):  # A name that has been erased is never used again.
            snapshot, events = await asyncio.to_thread(seal, course, snapshot.snapshot)
        await self.facts.record(events[:-1])
        await self.facts.record(events[-1:])  # Last, so that a sealed history is always whole.
        if not whole.unpublished:
            await self.publish(snapshot)
        return rpc.UploadCourseResponse(snapshot=snapshot.snapshot)

    async def refit_course(self, request: rpc.RefitCourseRequest) -> rpc.RefitCourseResponse:
        sealed = (await self.replica.roster(request.course)).resealed(uuid4().hex)
        await self.facts.record([sealed])
        await self.publish(Scope.of(sealed))
        return rpc.RefitCourseResponse(snapshot=sealed.snapshot)

    async def add_submissions(
        self, requests: AsyncIterator[rpc.AddSubmissionsRequest]
    ) -> rpc.AddSubmissionsResponse:
        added = seen = 0
        async for request in requests:
            submission = checked_submission(request.submission, f"submission {(seen := seen + 1)}")
            roster = await self.replica.roster(request.course)
            added += await asyncio.to_thread(roster.add, submission, request.request_id or uuid4().hex)
        return rpc.AddSubmissionsResponse(added=added)

    async def publish(self, snapshot: Scope) -> None:
        await self.facts.record(
            [snapshot.whole_course.event(CoursePublished(snapshot=snapshot.snapshot), uuid4().hex)]
        )


def _course(upload: rpc.UploadCourseRequest) -> Course:
    tasks: dict[str, Task] = {}
    for task in map(checked_task, upload.tasks):
        if tasks.setdefault(task.task_id, task) is not task:
            raise InputError(f"duplicate task {task.task_id!r}")
    if not tasks:
        raise InputError("a course needs at least one task")
    histories = defaultdict[str, list[Submission]](
        list, {checked_id(s, "student_ids"): [] for s in upload.student_ids}
    )
    for number, given in enumerate(upload.submissions, 1):
        submission = checked_submission(given, f"submission {number}")
        if submission.task_id not in tasks:
            raise InputError(f"submission {number}: unknown task {submission.task_id!r}")
        histories[submission.student_id].append(submission)
    return Course(
        checked_id(upload.course, "course"), dict(sorted(tasks.items())), dict(sorted(histories.items()))
    )
