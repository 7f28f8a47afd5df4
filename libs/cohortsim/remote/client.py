"""A typed client of the `runs` service."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar, cast
from uuid import uuid4

from google.protobuf.message import Message

from cohortsim.course.model import Course
from cohortsim.course.reader import read_course
from cohortsim.course.rows import SubmissionRow, checked
from cohortsim.errors import InputError
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.remote.channel import Security
from cohortsim.remote.connection import Connection
from cohortsim.report.outputs import Finished
from cohortsim.report.results import Result
from cohortsim.report.summary import Summary
from cohortsim.runs.erasure import Erasure
from cohortsim.runs.plan import checked_seed
from cohortsim.runs.status import setbacks
from cohortsim.settings import Settings
from cohortsim.v1 import services_pb2 as api
from cohortsim.v1.events_pb2 import Cohort, Judgement
from cohortsim.v1.services_pb2_grpc import RunsServiceStub

UPLOAD_BYTES = 1 << 20

Part = TypeVar("Part", bound=Message)


class Client(Connection):
    """`settings` choose the preset, models and search of its runs. Calls wait out a server's restart."""

    def __init__(
        self,
        server: str = "127.0.0.1:50051",
        *,
        settings: Settings | None = None,
        security: Security | None = None,
        progress: Progress = no_progress,
    ) -> None:
        super().__init__(server, security)
        self._settings, self._progress = Settings.of(settings), progress
        self._stub = RunsServiceStub(self.channel)  # type: ignore[no-untyped-call]

    def upload(self, course: str | Path | Course, *, publish: bool = True) -> str:
        """Returns the snapshot. Unless `publish` is false, calls that name the course use it from now on."""
        course = course if isinstance(course, Course) else read_course(course)
        requests = [
            api.UploadCourseRequest(
                course=course.name, unpublished=not publish, student_ids=course.histories
            ),
            *(api.UploadCourseRequest(tasks=part) for part in _in_parts(course.tasks.values())),
            *(api.UploadCourseRequest(submissions=part) for part in _in_parts(course.submissions())),
        ]
        return str(self.call(self._stub.UploadCourse, requests).snapshot)

    def refit(self, course: str) -> str:
        return str(self.call(self._stub.RefitCourse, api.RefitCourseRequest(course=course)).snapshot)

    def record(self, course: str, submission: Mapping[str, object], *, request_id: str | None = None) -> None:
        """Add a submission, with the fields of submissions.jsonl. A repeated `request_id` is ignored."""
        message = checked(SubmissionRow, submission).message()
        request = api.AddSubmissionsRequest(
            course=course, submission=message, request_id=request_id or uuid4().hex
        )
        self.call(self._stub.AddSubmissions, [request])

    def next_attempt(
        self, course: str, student_id: str, task_id: str, *, seed: int = 0, outcomes_only: bool = False
    ) -> Result:
        options = self._options(seed, outcomes_only)
        request = api.NextAttemptRequest(
            course=course, student_id=student_id, task_id=task_id, options=options
        )
        return Result.of(self.call(self._stub.NextAttempt, request).result)

    def start(
        self,
        course: str,
        *,
        targets: Iterable[tuple[str, str]] = (),
        tasks: Sequence[str] | None = None,
        outcomes_only: bool = False,
        seed: int = 0,
        request_id: str = "",
        snapshot: str = "",
        cohort: Cohort | None = None,
    ) -> api.RunStatus:
        request = api.StartRunRequest(
            course=course,
            request_id=request_id,
            snapshot=snapshot,
            cohort=cohort,
            targets=(api.Target(student_id=student, task_id=task) for student, task in targets),
            tasks=[tasks] if isinstance(tasks, str) else tasks,
            options=self._options(seed, outcomes_only),
        )
        return cast(api.RunStatus, self.call(self._stub.StartRun, request).status)

    def watch(self, course: str, run: str) -> Iterator[api.RunStatus]:
        return (
            reply.status
            for reply in self.stream(self._stub.WatchRun, api.WatchRunRequest(course=course, run=run))
        )

    def results(self, course: str, run: str) -> Iterator[Result]:
        """Sorted rows, as they are ready."""
        return map(Result.of, self._judgements(course, run))

    def summary(self, course: str, run: str) -> Summary:
        return Summary.model_validate_json(
            self.call(self._stub.GetSummary, api.GetSummaryRequest(course=course, run=run)).json
        )

    def runs(self, course: str = "", *, limit: int = 100, skip: int = 0) -> list[api.RunStatus]:
        return list(
            self.call(self._stub.ListRuns, api.ListRunsRequest(course=course, limit=limit, skip=skip)).runs
        )

    def cancel(self, course: str, run: str) -> api.RunStatus:
        return cast(
            api.RunStatus,
            self.call(self._stub.CancelRun, api.CancelRunRequest(course=course, run=run)).status,
        )

    def dead_letters(self, course: str = "") -> list[api.DeadLetter]:
        return list(self.call(self._stub.ListDeadLetters, api.ListDeadLettersRequest(course=course)).letters)

    def retry(self, course: str = "", ids: Iterable[str] = ()) -> int:
        """Send dead letters again: those named, or all. Returns how many."""
        return int(
            self.call(
                self._stub.RetryDeadLetters, api.RetryDeadLettersRequest(course=course, ids=ids)
            ).retried
        )

    def forget(self, course: str, *, student_id: str | None = None, whole_course: bool = False) -> int:
        """Returns how many events were erased, once Kafka can no longer give them to anyone."""
        Erasure.of(course, student_id, whole_course)
        request = api.ForgetRequest(course=course, student_id=student_id, whole_course=whole_course or None)
        return int(self.call(self._stub.Forget, request).events)

    def simulate(
        self,
        course: Course,
        targets: Sequence[tuple[str, str]] | None,
        seed: int,
        outcomes_only: bool,
        tasks: Sequence[str] | None = None,
        cohort: Cohort | None = None,
    ) -> Finished:
        """Upload a course without publishing it, run it, and wait for the end."""
        if targets is not None and not targets:
            raise InputError("no target is on the tasks named")
        snapshot = self.upload(course, publish=False)
        status = self.start(
            course.name,
            snapshot=snapshot,
            targets=targets or (),
            cohort=cohort,
            tasks=tasks,
            outcomes_only=outcomes_only,
            seed=seed,
        )
        run = status.run
        for status in self.watch(course.name, run):
            self._progress("server", status.done, status.attempts)
        return Finished(
            self.summary(course.name, run), lambda: self._judgements(course.name, run), setbacks(status)
        )

    def _judgements(self, course: str, run: str) -> Iterator[Judgement]:
        last = ("", "")
        for reply in self.stream(self._stub.StreamResults, api.StreamResultsRequest(course=course, run=run)):
            for row in reply.results:
                if (row.student_id, row.task_id) > last:  # A stream that was cut starts again.
                    last = row.student_id, row.task_id
                    yield row

    def _options(self, seed: int, outcomes_only: bool) -> api.RunOptions:
        names = api.RunOptions.DESCRIPTOR.fields_by_name.keys()
        chosen = self._settings.model_dump(include=set(names), exclude_none=True)
        return api.RunOptions(seed=checked_seed(seed), outcomes_only=outcomes_only, **chosen)


def _in_parts(messages: Iterable[Part]) -> Iterator[list[Part]]:
    part: list[Part] = []
    size = 0
    for message in messages:
        part.append(message)
        if (size := size + message.ByteSize()) > UPLOAD_BYTES:
            yield part
            part, size = [], 0
    yield part
