import datetime

from cohortsim.v1 import course_pb2 as _course_pb2
from cohortsim.v1 import events_pb2 as _events_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RunState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RUN_STATE_UNSPECIFIED: _ClassVar[RunState]
    RUN_STATE_RUNNING: _ClassVar[RunState]
    RUN_STATE_DONE: _ClassVar[RunState]
    RUN_STATE_FAILED: _ClassVar[RunState]
    RUN_STATE_CANCELLED: _ClassVar[RunState]
    RUN_STATE_OVER_BUDGET: _ClassVar[RunState]
RUN_STATE_UNSPECIFIED: RunState
RUN_STATE_RUNNING: RunState
RUN_STATE_DONE: RunState
RUN_STATE_FAILED: RunState
RUN_STATE_CANCELLED: RunState
RUN_STATE_OVER_BUDGET: RunState

class UploadCourseRequest(_message.Message):
    __slots__ = ("course", "tasks", "submissions", "student_ids", "unpublished")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    STUDENT_IDS_FIELD_NUMBER: _ClassVar[int]
    UNPUBLISHED_FIELD_NUMBER: _ClassVar[int]
    course: str
    tasks: _containers.RepeatedCompositeFieldContainer[_course_pb2.Task]
    submissions: _containers.RepeatedCompositeFieldContainer[_course_pb2.Submission]
    student_ids: _containers.RepeatedScalarFieldContainer[str]
    unpublished: bool
    def __init__(self, course: _Optional[str] = ..., tasks: _Optional[_Iterable[_Union[_course_pb2.Task, _Mapping]]] = ..., submissions: _Optional[_Iterable[_Union[_course_pb2.Submission, _Mapping]]] = ..., student_ids: _Optional[_Iterable[str]] = ..., unpublished: _Optional[bool] = ...) -> None: ...

class UploadCourseResponse(_message.Message):
    __slots__ = ("snapshot",)
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    snapshot: str
    def __init__(self, snapshot: _Optional[str] = ...) -> None: ...

class RefitCourseRequest(_message.Message):
    __slots__ = ("course",)
    COURSE_FIELD_NUMBER: _ClassVar[int]
    course: str
    def __init__(self, course: _Optional[str] = ...) -> None: ...

class RefitCourseResponse(_message.Message):
    __slots__ = ("snapshot",)
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    snapshot: str
    def __init__(self, snapshot: _Optional[str] = ...) -> None: ...

class AddSubmissionsRequest(_message.Message):
    __slots__ = ("course", "submission", "request_id")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    SUBMISSION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    course: str
    submission: _course_pb2.Submission
    request_id: str
    def __init__(self, course: _Optional[str] = ..., submission: _Optional[_Union[_course_pb2.Submission, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class AddSubmissionsResponse(_message.Message):
    __slots__ = ("added",)
    ADDED_FIELD_NUMBER: _ClassVar[int]
    added: int
    def __init__(self, added: _Optional[int] = ...) -> None: ...

class RunOptions(_message.Message):
    __slots__ = ("seed", "outcomes_only", "preset", "model", "role_models", "max_tokens", "past_records", "top_concepts", "rounds", "beam_width", "threshold")
    class RoleModelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    SEED_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_ONLY_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ROLE_MODELS_FIELD_NUMBER: _ClassVar[int]
    MAX_TOKENS_FIELD_NUMBER: _ClassVar[int]
    PAST_RECORDS_FIELD_NUMBER: _ClassVar[int]
    TOP_CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    BEAM_WIDTH_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    seed: int
    outcomes_only: bool
    preset: str
    model: str
    role_models: _containers.ScalarMap[str, str]
    max_tokens: int
    past_records: int
    top_concepts: int
    rounds: int
    beam_width: int
    threshold: float
    def __init__(self, seed: _Optional[int] = ..., outcomes_only: _Optional[bool] = ..., preset: _Optional[str] = ..., model: _Optional[str] = ..., role_models: _Optional[_Mapping[str, str]] = ..., max_tokens: _Optional[int] = ..., past_records: _Optional[int] = ..., top_concepts: _Optional[int] = ..., rounds: _Optional[int] = ..., beam_width: _Optional[int] = ..., threshold: _Optional[float] = ...) -> None: ...

class NextAttemptRequest(_message.Message):
    __slots__ = ("course", "student_id", "task_id", "options")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    course: str
    student_id: str
    task_id: str
    options: RunOptions
    def __init__(self, course: _Optional[str] = ..., student_id: _Optional[str] = ..., task_id: _Optional[str] = ..., options: _Optional[_Union[RunOptions, _Mapping]] = ...) -> None: ...

class NextAttemptResponse(_message.Message):
    __slots__ = ("result",)
    RESULT_FIELD_NUMBER: _ClassVar[int]
    result: _events_pb2.Judgement
    def __init__(self, result: _Optional[_Union[_events_pb2.Judgement, _Mapping]] = ...) -> None: ...

class Target(_message.Message):
    __slots__ = ("student_id", "task_id")
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    student_id: str
    task_id: str
    def __init__(self, student_id: _Optional[str] = ..., task_id: _Optional[str] = ...) -> None: ...

class StartRunRequest(_message.Message):
    __slots__ = ("course", "request_id", "snapshot", "targets", "tasks", "options", "cohort")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    COHORT_FIELD_NUMBER: _ClassVar[int]
    course: str
    request_id: str
    snapshot: str
    targets: _containers.RepeatedCompositeFieldContainer[Target]
    tasks: _containers.RepeatedScalarFieldContainer[str]
    options: RunOptions
    cohort: _events_pb2.Cohort
    def __init__(self, course: _Optional[str] = ..., request_id: _Optional[str] = ..., snapshot: _Optional[str] = ..., targets: _Optional[_Iterable[_Union[Target, _Mapping]]] = ..., tasks: _Optional[_Iterable[str]] = ..., options: _Optional[_Union[RunOptions, _Mapping]] = ..., cohort: _Optional[_Union[_events_pb2.Cohort, _Mapping]] = ...) -> None: ...

class RunStatus(_message.Message):
    __slots__ = ("course", "run", "request_id", "state", "attempts", "done", "causes", "requested")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    CAUSES_FIELD_NUMBER: _ClassVar[int]
    REQUESTED_FIELD_NUMBER: _ClassVar[int]
    course: str
    run: str
    request_id: str
    state: RunState
    attempts: int
    done: int
    causes: _containers.RepeatedScalarFieldContainer[str]
    requested: _timestamp_pb2.Timestamp
    def __init__(self, course: _Optional[str] = ..., run: _Optional[str] = ..., request_id: _Optional[str] = ..., state: _Optional[_Union[RunState, str]] = ..., attempts: _Optional[int] = ..., done: _Optional[int] = ..., causes: _Optional[_Iterable[str]] = ..., requested: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class StartRunResponse(_message.Message):
    __slots__ = ("status",)
    STATUS_FIELD_NUMBER: _ClassVar[int]
    status: RunStatus
    def __init__(self, status: _Optional[_Union[RunStatus, _Mapping]] = ...) -> None: ...

class WatchRunRequest(_message.Message):
    __slots__ = ("course", "run")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    course: str
    run: str
    def __init__(self, course: _Optional[str] = ..., run: _Optional[str] = ...) -> None: ...

class WatchRunResponse(_message.Message):
    __slots__ = ("status",)
    STATUS_FIELD_NUMBER: _ClassVar[int]
    status: RunStatus
    def __init__(self, status: _Optional[_Union[RunStatus, _Mapping]] = ...) -> None: ...

class StreamResultsRequest(_message.Message):
    __slots__ = ("course", "run")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    course: str
    run: str
    def __init__(self, course: _Optional[str] = ..., run: _Optional[str] = ...) -> None: ...

class StreamResultsResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_events_pb2.Judgement]
    def __init__(self, results: _Optional[_Iterable[_Union[_events_pb2.Judgement, _Mapping]]] = ...) -> None: ...

class GetSummaryRequest(_message.Message):
    __slots__ = ("course", "run")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    course: str
    run: str
    def __init__(self, course: _Optional[str] = ..., run: _Optional[str] = ...) -> None: ...

class GetSummaryResponse(_message.Message):
    __slots__ = ("json",)
    JSON_FIELD_NUMBER: _ClassVar[int]
    json: str
    def __init__(self, json: _Optional[str] = ...) -> None: ...

class ListRunsRequest(_message.Message):
    __slots__ = ("course", "limit", "skip")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    SKIP_FIELD_NUMBER: _ClassVar[int]
    course: str
    limit: int
    skip: int
    def __init__(self, course: _Optional[str] = ..., limit: _Optional[int] = ..., skip: _Optional[int] = ...) -> None: ...

class ListRunsResponse(_message.Message):
    __slots__ = ("runs",)
    RUNS_FIELD_NUMBER: _ClassVar[int]
    runs: _containers.RepeatedCompositeFieldContainer[RunStatus]
    def __init__(self, runs: _Optional[_Iterable[_Union[RunStatus, _Mapping]]] = ...) -> None: ...

class CancelRunRequest(_message.Message):
    __slots__ = ("course", "run")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    course: str
    run: str
    def __init__(self, course: _Optional[str] = ..., run: _Optional[str] = ...) -> None: ...

class CancelRunResponse(_message.Message):
    __slots__ = ("status",)
    STATUS_FIELD_NUMBER: _ClassVar[int]
    status: RunStatus
    def __init__(self, status: _Optional[_Union[RunStatus, _Mapping]] = ...) -> None: ...

class DeadLetter(_message.Message):
    __slots__ = ("id", "course", "run", "event_type", "handler", "cause", "time")
    ID_FIELD_NUMBER: _ClassVar[int]
    COURSE_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    EVENT_TYPE_FIELD_NUMBER: _ClassVar[int]
    HANDLER_FIELD_NUMBER: _ClassVar[int]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    id: str
    course: str
    run: str
    event_type: str
    handler: str
    cause: str
    time: _timestamp_pb2.Timestamp
    def __init__(self, id: _Optional[str] = ..., course: _Optional[str] = ..., run: _Optional[str] = ..., event_type: _Optional[str] = ..., handler: _Optional[str] = ..., cause: _Optional[str] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ListDeadLettersRequest(_message.Message):
    __slots__ = ("course",)
    COURSE_FIELD_NUMBER: _ClassVar[int]
    course: str
    def __init__(self, course: _Optional[str] = ...) -> None: ...

class ListDeadLettersResponse(_message.Message):
    __slots__ = ("letters", "total")
    LETTERS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    letters: _containers.RepeatedCompositeFieldContainer[DeadLetter]
    total: int
    def __init__(self, letters: _Optional[_Iterable[_Union[DeadLetter, _Mapping]]] = ..., total: _Optional[int] = ...) -> None: ...

class RetryDeadLettersRequest(_message.Message):
    __slots__ = ("course", "ids")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    course: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, course: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ...) -> None: ...

class RetryDeadLettersResponse(_message.Message):
    __slots__ = ("retried",)
    RETRIED_FIELD_NUMBER: _ClassVar[int]
    retried: int
    def __init__(self, retried: _Optional[int] = ...) -> None: ...

class ForgetRequest(_message.Message):
    __slots__ = ("course", "student_id", "whole_course")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    WHOLE_COURSE_FIELD_NUMBER: _ClassVar[int]
    course: str
    student_id: str
    whole_course: bool
    def __init__(self, course: _Optional[str] = ..., student_id: _Optional[str] = ..., whole_course: _Optional[bool] = ...) -> None: ...

class ForgetResponse(_message.Message):
    __slots__ = ("events",)
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    events: int
    def __init__(self, events: _Optional[int] = ...) -> None: ...

class GetPrototypeRequest(_message.Message):
    __slots__ = ("course", "student_id")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    course: str
    student_id: str
    def __init__(self, course: _Optional[str] = ..., student_id: _Optional[str] = ...) -> None: ...

class GetPrototypeResponse(_message.Message):
    __slots__ = ("prototype",)
    PROTOTYPE_FIELD_NUMBER: _ClassVar[int]
    prototype: _events_pb2.PrototypeBuilt
    def __init__(self, prototype: _Optional[_Union[_events_pb2.PrototypeBuilt, _Mapping]] = ...) -> None: ...

class MapTaskRequest(_message.Message):
    __slots__ = ("course", "student_id", "task_id")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    course: str
    student_id: str
    task_id: str
    def __init__(self, course: _Optional[str] = ..., student_id: _Optional[str] = ..., task_id: _Optional[str] = ...) -> None: ...

class MapTaskResponse(_message.Message):
    __slots__ = ("mapping",)
    MAPPING_FIELD_NUMBER: _ClassVar[int]
    mapping: _events_pb2.Mapping
    def __init__(self, mapping: _Optional[_Union[_events_pb2.Mapping, _Mapping]] = ...) -> None: ...

class PredictRequest(_message.Message):
    __slots__ = ("course", "student_id", "task_ids", "seed")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    TASK_IDS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    course: str
    student_id: str
    task_ids: _containers.RepeatedScalarFieldContainer[str]
    seed: int
    def __init__(self, course: _Optional[str] = ..., student_id: _Optional[str] = ..., task_ids: _Optional[_Iterable[str]] = ..., seed: _Optional[int] = ...) -> None: ...

class PredictResponse(_message.Message):
    __slots__ = ("predictions",)
    class PredictionsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _events_pb2.Prediction
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_events_pb2.Prediction, _Mapping]] = ...) -> None: ...
    PREDICTIONS_FIELD_NUMBER: _ClassVar[int]
    predictions: _containers.MessageMap[str, _events_pb2.Prediction]
    def __init__(self, predictions: _Optional[_Mapping[str, _events_pb2.Prediction]] = ...) -> None: ...

class RefineRequest(_message.Message):
    __slots__ = ("course", "student_id", "task_id", "verdict", "options")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    course: str
    student_id: str
    task_id: str
    verdict: str
    options: RunOptions
    def __init__(self, course: _Optional[str] = ..., student_id: _Optional[str] = ..., task_id: _Optional[str] = ..., verdict: _Optional[str] = ..., options: _Optional[_Union[RunOptions, _Mapping]] = ...) -> None: ...

class RefineResponse(_message.Message):
    __slots__ = ("solution",)
    SOLUTION_FIELD_NUMBER: _ClassVar[int]
    solution: _events_pb2.Solution
    def __init__(self, solution: _Optional[_Union[_events_pb2.Solution, _Mapping]] = ...) -> None: ...

class JudgeRequest(_message.Message):
    __slots__ = ("course", "task_id", "code")
    COURSE_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    course: str
    task_id: str
    code: str
    def __init__(self, course: _Optional[str] = ..., task_id: _Optional[str] = ..., code: _Optional[str] = ...) -> None: ...

class JudgeResponse(_message.Message):
    __slots__ = ("verdict", "failed_tests", "stable")
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    FAILED_TESTS_FIELD_NUMBER: _ClassVar[int]
    STABLE_FIELD_NUMBER: _ClassVar[int]
    verdict: str
    failed_tests: _containers.RepeatedScalarFieldContainer[str]
    stable: bool
    def __init__(self, verdict: _Optional[str] = ..., failed_tests: _Optional[_Iterable[str]] = ..., stable: _Optional[bool] = ...) -> None: ...
