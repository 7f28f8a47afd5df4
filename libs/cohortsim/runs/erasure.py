"""Decides what goes when a student, or a whole course, is forgotten."""

from dataclasses import dataclass

from cohortsim.errors import InputError, NotFoundError
from cohortsim.events.envelope import opened
from cohortsim.v1 import events_pb2 as events


@dataclass(frozen=True)
class Erasure:
    """Every fit and run draws on the whole class, so all that is not listed as staying goes."""

    course: str
    # None for the whole course.
    student: str | None
    # One sealed without the student, to take the others' place.
    new_snapshot: str | None = None

    @classmethod
    def of(cls, course: str, student: str | None, whole_course: bool) -> "Erasure":
        if not course or student == "" or (student is None) != whole_course:
            raise InputError("name a course, and either one student or the whole course")
        return cls(course, student)

    def takes(self, event: events.Event) -> bool:
        return event.course == self.course and (self.is_theirs(event) or not self._stays(event))

    def is_theirs(self, event: events.Event) -> bool:
        return event.course == self.course and self.student in (None, event.student)

    def not_found(self) -> NotFoundError:
        whom = "" if self.student is None else f"student {self.student[:200]!r} of "
        return NotFoundError(f"the log holds nothing on {whom}course {self.course[:200]!r}")

    def _stays(self, event: events.Event) -> bool:
        match event.data.TypeName().rpartition(".")[2]:
            case "TasksRecorded" | "SubmissionsRecorded" | "SubmissionAdded":
                return True
            case "ModelCalled":
                return opened(event, events.ModelCalled).student != self.student
            case "CoursePublished":
                return opened(event, events.CoursePublished).snapshot == self.new_snapshot
            case "RunRequested":
                return opened(event, events.RunRequested).snapshot == self.new_snapshot
        return event.snapshot == self.new_snapshot
