import datetime

from cohortsim.v1 import course_pb2 as _course_pb2
from google.protobuf import any_pb2 as _any_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Event(_message.Message):
    __slots__ = ("id", "schema_version", "course", "snapshot", "run", "subject", "cause", "trace", "time", "data", "student", "redelivery")
    class TraceEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    SCHEMA_VERSION_FIELD_NUMBER: _ClassVar[int]
    COURSE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    STUDENT_FIELD_NUMBER: _ClassVar[int]
    REDELIVERY_FIELD_NUMBER: _ClassVar[int]
    id: str
    schema_version: int
    course: str
    snapshot: str
    run: str
    subject: str
    cause: str
    trace: _containers.ScalarMap[str, str]
    time: _timestamp_pb2.Timestamp
    data: _any_pb2.Any
    student: str
    redelivery: int
    def __init__(self, id: _Optional[str] = ..., schema_version: _Optional[int] = ..., course: _Optional[str] = ..., snapshot: _Optional[str] = ..., run: _Optional[str] = ..., subject: _Optional[str] = ..., cause: _Optional[str] = ..., trace: _Optional[_Mapping[str, str]] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., data: _Optional[_Union[_any_pb2.Any, _Mapping]] = ..., student: _Optional[str] = ..., redelivery: _Optional[int] = ...) -> None: ...

class TasksRecorded(_message.Message):
    __slots__ = ("tasks",)
    TASKS_FIELD_NUMBER: _ClassVar[int]
    tasks: _containers.RepeatedCompositeFieldContainer[_course_pb2.Task]
    def __init__(self, tasks: _Optional[_Iterable[_Union[_course_pb2.Task, _Mapping]]] = ...) -> None: ...

class SubmissionsRecorded(_message.Message):
    __slots__ = ("student_id", "submissions")
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    student_id: str
    submissions: _containers.RepeatedCompositeFieldContainer[_course_pb2.Submission]
    def __init__(self, student_id: _Optional[str] = ..., submissions: _Optional[_Iterable[_Union[_course_pb2.Submission, _Mapping]]] = ...) -> None: ...

class SubmissionAdded(_message.Message):
    __slots__ = ("submission", "earlier", "request_id")
    SUBMISSION_FIELD_NUMBER: _ClassVar[int]
    EARLIER_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    submission: _course_pb2.Submission
    earlier: str
    request_id: str
    def __init__(self, submission: _Optional[_Union[_course_pb2.Submission, _Mapping]] = ..., earlier: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class CoursePublished(_message.Message):
    __slots__ = ("snapshot",)
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    snapshot: str
    def __init__(self, snapshot: _Optional[str] = ...) -> None: ...

class RunRequested(_message.Message):
    __slots__ = ("request_id", "fingerprint", "snapshot", "options", "attempts")
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    request_id: str
    fingerprint: str
    snapshot: str
    options: RunStarted
    attempts: _containers.RepeatedCompositeFieldContainer[Attempt]
    def __init__(self, request_id: _Optional[str] = ..., fingerprint: _Optional[str] = ..., snapshot: _Optional[str] = ..., options: _Optional[_Union[RunStarted, _Mapping]] = ..., attempts: _Optional[_Iterable[_Union[Attempt, _Mapping]]] = ...) -> None: ...

class ProgramExecuted(_message.Message):
    __slots__ = ("task_id", "program", "verdict", "failed_tests", "stable", "outputs")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    FAILED_TESTS_FIELD_NUMBER: _ClassVar[int]
    STABLE_FIELD_NUMBER: _ClassVar[int]
    OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    program: str
    verdict: str
    failed_tests: _containers.RepeatedScalarFieldContainer[str]
    stable: bool
    outputs: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, task_id: _Optional[str] = ..., program: _Optional[str] = ..., verdict: _Optional[str] = ..., failed_tests: _Optional[_Iterable[str]] = ..., stable: _Optional[bool] = ..., outputs: _Optional[_Iterable[str]] = ...) -> None: ...

class ModelCalled(_message.Message):
    __slots__ = ("role", "model", "request", "content", "ending", "prompt_tokens", "completion_tokens", "retries", "repair", "run", "student", "first_tokens")
    class FirstTokensEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    ROLE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    PROMPT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    COMPLETION_TOKENS_FIELD_NUMBER: _ClassVar[int]
    RETRIES_FIELD_NUMBER: _ClassVar[int]
    REPAIR_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    STUDENT_FIELD_NUMBER: _ClassVar[int]
    FIRST_TOKENS_FIELD_NUMBER: _ClassVar[int]
    role: str
    model: str
    request: str
    content: str
    ending: str
    prompt_tokens: int
    completion_tokens: int
    retries: int
    repair: bool
    run: str
    student: str
    first_tokens: _containers.ScalarMap[str, float]
    def __init__(self, role: _Optional[str] = ..., model: _Optional[str] = ..., request: _Optional[str] = ..., content: _Optional[str] = ..., ending: _Optional[str] = ..., prompt_tokens: _Optional[int] = ..., completion_tokens: _Optional[int] = ..., retries: _Optional[int] = ..., repair: _Optional[bool] = ..., run: _Optional[str] = ..., student: _Optional[str] = ..., first_tokens: _Optional[_Mapping[str, float]] = ...) -> None: ...

class ModelCallClaimed(_message.Message):
    __slots__ = ("holder",)
    HOLDER_FIELD_NUMBER: _ClassVar[int]
    holder: str
    def __init__(self, holder: _Optional[str] = ...) -> None: ...

class TokensCounted(_message.Message):
    __slots__ = ("day", "run", "tokens")
    DAY_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    day: str
    run: str
    tokens: int
    def __init__(self, day: _Optional[str] = ..., run: _Optional[str] = ..., tokens: _Optional[int] = ...) -> None: ...

class HistorySealed(_message.Message):
    __slots__ = ("tasks", "histories")
    class HistoriesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TASKS_FIELD_NUMBER: _ClassVar[int]
    HISTORIES_FIELD_NUMBER: _ClassVar[int]
    tasks: str
    histories: _containers.ScalarMap[str, str]
    def __init__(self, tasks: _Optional[str] = ..., histories: _Optional[_Mapping[str, str]] = ...) -> None: ...

class HistoryExtended(_message.Message):
    __slots__ = ("student_id", "history")
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    student_id: str
    history: str
    def __init__(self, student_id: _Optional[str] = ..., history: _Optional[str] = ...) -> None: ...

class Concept(_message.Message):
    __slots__ = ("name", "description", "level")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    level: str
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., level: _Optional[str] = ...) -> None: ...

class Edge(_message.Message):
    __slots__ = ("source", "relation", "target", "votes", "votes_against")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    RELATION_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    VOTES_FIELD_NUMBER: _ClassVar[int]
    VOTES_AGAINST_FIELD_NUMBER: _ClassVar[int]
    source: str
    relation: str
    target: str
    votes: int
    votes_against: int
    def __init__(self, source: _Optional[str] = ..., relation: _Optional[str] = ..., target: _Optional[str] = ..., votes: _Optional[int] = ..., votes_against: _Optional[int] = ...) -> None: ...

class TaskProfile(_message.Message):
    __slots__ = ("task_id", "description", "concepts", "stated", "tokens", "decisions", "meaning")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    STATED_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    DECISIONS_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    description: str
    concepts: _containers.RepeatedScalarFieldContainer[str]
    stated: _containers.RepeatedScalarFieldContainer[str]
    tokens: int
    decisions: int
    meaning: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, task_id: _Optional[str] = ..., description: _Optional[str] = ..., concepts: _Optional[_Iterable[str]] = ..., stated: _Optional[_Iterable[str]] = ..., tokens: _Optional[int] = ..., decisions: _Optional[int] = ..., meaning: _Optional[_Iterable[float]] = ...) -> None: ...

class GraphFitted(_message.Message):
    __slots__ = ("concepts", "edges", "tasks")
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    EDGES_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    concepts: _containers.RepeatedCompositeFieldContainer[Concept]
    edges: _containers.RepeatedCompositeFieldContainer[Edge]
    tasks: _containers.RepeatedCompositeFieldContainer[TaskProfile]
    def __init__(self, concepts: _Optional[_Iterable[_Union[Concept, _Mapping]]] = ..., edges: _Optional[_Iterable[_Union[Edge, _Mapping]]] = ..., tasks: _Optional[_Iterable[_Union[TaskProfile, _Mapping]]] = ...) -> None: ...

class Record(_message.Message):
    __slots__ = ("task_id", "verdict", "good", "bad", "unexplained", "seconds")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    GOOD_FIELD_NUMBER: _ClassVar[int]
    BAD_FIELD_NUMBER: _ClassVar[int]
    UNEXPLAINED_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    verdict: str
    good: _containers.RepeatedScalarFieldContainer[str]
    bad: _containers.RepeatedScalarFieldContainer[str]
    unexplained: bool
    seconds: float
    def __init__(self, task_id: _Optional[str] = ..., verdict: _Optional[str] = ..., good: _Optional[_Iterable[str]] = ..., bad: _Optional[_Iterable[str]] = ..., unexplained: _Optional[bool] = ..., seconds: _Optional[float] = ...) -> None: ...

class Mastery(_message.Message):
    __slots__ = ("concept", "good", "bad", "level", "summary")
    CONCEPT_FIELD_NUMBER: _ClassVar[int]
    GOOD_FIELD_NUMBER: _ClassVar[int]
    BAD_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    concept: str
    good: int
    bad: int
    level: float
    summary: str
    def __init__(self, concept: _Optional[str] = ..., good: _Optional[int] = ..., bad: _Optional[int] = ..., level: _Optional[float] = ..., summary: _Optional[str] = ...) -> None: ...

class PrototypeBuilt(_message.Message):
    __slots__ = ("student_id", "records", "mastery", "edges", "habits")
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    MASTERY_FIELD_NUMBER: _ClassVar[int]
    EDGES_FIELD_NUMBER: _ClassVar[int]
    HABITS_FIELD_NUMBER: _ClassVar[int]
    student_id: str
    records: _containers.RepeatedCompositeFieldContainer[Record]
    mastery: _containers.RepeatedCompositeFieldContainer[Mastery]
    edges: _containers.RepeatedCompositeFieldContainer[Edge]
    habits: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, student_id: _Optional[str] = ..., records: _Optional[_Iterable[_Union[Record, _Mapping]]] = ..., mastery: _Optional[_Iterable[_Union[Mastery, _Mapping]]] = ..., edges: _Optional[_Iterable[_Union[Edge, _Mapping]]] = ..., habits: _Optional[_Iterable[float]] = ...) -> None: ...

class Ranking(_message.Message):
    __slots__ = ("concepts",)
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    concepts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, concepts: _Optional[_Iterable[str]] = ...) -> None: ...

class ConceptsRanked(_message.Message):
    __slots__ = ("tasks",)
    class TasksEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Ranking
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Ranking, _Mapping]] = ...) -> None: ...
    TASKS_FIELD_NUMBER: _ClassVar[int]
    tasks: _containers.MessageMap[str, Ranking]
    def __init__(self, tasks: _Optional[_Mapping[str, Ranking]] = ...) -> None: ...

class TaskFit(_message.Message):
    __slots__ = ("task_id", "easiness", "error", "first_attempts", "failures", "expected", "concepts", "topics", "guess", "retry_easiness", "preparation", "prerequisites", "builds_on")
    class FailuresEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class ExpectedEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    EASINESS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    FIRST_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    FAILURES_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FIELD_NUMBER: _ClassVar[int]
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    TOPICS_FIELD_NUMBER: _ClassVar[int]
    GUESS_FIELD_NUMBER: _ClassVar[int]
    RETRY_EASINESS_FIELD_NUMBER: _ClassVar[int]
    PREPARATION_FIELD_NUMBER: _ClassVar[int]
    PREREQUISITES_FIELD_NUMBER: _ClassVar[int]
    BUILDS_ON_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    easiness: float
    error: float
    first_attempts: int
    failures: _containers.ScalarMap[str, float]
    expected: _containers.ScalarMap[str, float]
    concepts: _containers.RepeatedScalarFieldContainer[str]
    topics: _containers.RepeatedScalarFieldContainer[float]
    guess: float
    retry_easiness: float
    preparation: float
    prerequisites: _containers.RepeatedScalarFieldContainer[str]
    builds_on: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, task_id: _Optional[str] = ..., easiness: _Optional[float] = ..., error: _Optional[float] = ..., first_attempts: _Optional[int] = ..., failures: _Optional[_Mapping[str, float]] = ..., expected: _Optional[_Mapping[str, float]] = ..., concepts: _Optional[_Iterable[str]] = ..., topics: _Optional[_Iterable[float]] = ..., guess: _Optional[float] = ..., retry_easiness: _Optional[float] = ..., preparation: _Optional[float] = ..., prerequisites: _Optional[_Iterable[str]] = ..., builds_on: _Optional[_Iterable[str]] = ...) -> None: ...

class Rate(_message.Message):
    __slots__ = ("value", "fitted")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    FITTED_FIELD_NUMBER: _ClassVar[int]
    value: float
    fitted: bool
    def __init__(self, value: _Optional[float] = ..., fitted: _Optional[bool] = ...) -> None: ...

class CourseFitted(_message.Message):
    __slots__ = ("tasks", "weights", "slip_rates", "habits", "habit_effects", "rates", "order")
    class WeightsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class SlipRatesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class RatesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Rate
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Rate, _Mapping]] = ...) -> None: ...
    TASKS_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    SLIP_RATES_FIELD_NUMBER: _ClassVar[int]
    HABITS_FIELD_NUMBER: _ClassVar[int]
    HABIT_EFFECTS_FIELD_NUMBER: _ClassVar[int]
    RATES_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    tasks: _containers.RepeatedCompositeFieldContainer[TaskFit]
    weights: _containers.ScalarMap[str, float]
    slip_rates: _containers.ScalarMap[str, float]
    habits: _containers.RepeatedScalarFieldContainer[float]
    habit_effects: _containers.RepeatedScalarFieldContainer[float]
    rates: _containers.MessageMap[str, Rate]
    order: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, tasks: _Optional[_Iterable[_Union[TaskFit, _Mapping]]] = ..., weights: _Optional[_Mapping[str, float]] = ..., slip_rates: _Optional[_Mapping[str, float]] = ..., habits: _Optional[_Iterable[float]] = ..., habit_effects: _Optional[_Iterable[float]] = ..., rates: _Optional[_Mapping[str, Rate]] = ..., order: _Optional[_Iterable[str]] = ...) -> None: ...

class RunStarted(_message.Message):
    __slots__ = ("seed", "outcomes_only", "top_concepts", "rounds", "beam_width", "threshold", "task_ids", "obstacles", "preset", "models", "past_records", "variant", "max_tokens", "cohort")
    class ObstaclesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class ModelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    SEED_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_ONLY_FIELD_NUMBER: _ClassVar[int]
    TOP_CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    BEAM_WIDTH_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    TASK_IDS_FIELD_NUMBER: _ClassVar[int]
    OBSTACLES_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    PAST_RECORDS_FIELD_NUMBER: _ClassVar[int]
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    MAX_TOKENS_FIELD_NUMBER: _ClassVar[int]
    COHORT_FIELD_NUMBER: _ClassVar[int]
    seed: int
    outcomes_only: bool
    top_concepts: int
    rounds: int
    beam_width: int
    threshold: float
    task_ids: _containers.RepeatedScalarFieldContainer[str]
    obstacles: _containers.ScalarMap[str, str]
    preset: str
    models: _containers.ScalarMap[str, str]
    past_records: int
    variant: Variant
    max_tokens: int
    cohort: Cohort
    def __init__(self, seed: _Optional[int] = ..., outcomes_only: _Optional[bool] = ..., top_concepts: _Optional[int] = ..., rounds: _Optional[int] = ..., beam_width: _Optional[int] = ..., threshold: _Optional[float] = ..., task_ids: _Optional[_Iterable[str]] = ..., obstacles: _Optional[_Mapping[str, str]] = ..., preset: _Optional[str] = ..., models: _Optional[_Mapping[str, str]] = ..., past_records: _Optional[int] = ..., variant: _Optional[_Union[Variant, _Mapping]] = ..., max_tokens: _Optional[int] = ..., cohort: _Optional[_Union[Cohort, _Mapping]] = ...) -> None: ...

class Cohort(_message.Message):
    __slots__ = ("learners", "ability", "weak_on")
    LEARNERS_FIELD_NUMBER: _ClassVar[int]
    ABILITY_FIELD_NUMBER: _ClassVar[int]
    WEAK_ON_FIELD_NUMBER: _ClassVar[int]
    learners: int
    ability: float
    weak_on: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, learners: _Optional[int] = ..., ability: _Optional[float] = ..., weak_on: _Optional[_Iterable[str]] = ...) -> None: ...

class RunPlanned(_message.Message):
    __slots__ = ("requests", "sizes")
    REQUESTS_FIELD_NUMBER: _ClassVar[int]
    SIZES_FIELD_NUMBER: _ClassVar[int]
    requests: _containers.RepeatedScalarFieldContainer[str]
    sizes: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, requests: _Optional[_Iterable[str]] = ..., sizes: _Optional[_Iterable[int]] = ...) -> None: ...

class RunCancelled(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Variant(_message.Message):
    __slots__ = ("retrieval", "tells_level", "without_global_states", "without_prediction", "solver", "more_records")
    RETRIEVAL_FIELD_NUMBER: _ClassVar[int]
    TELLS_LEVEL_FIELD_NUMBER: _ClassVar[int]
    WITHOUT_GLOBAL_STATES_FIELD_NUMBER: _ClassVar[int]
    WITHOUT_PREDICTION_FIELD_NUMBER: _ClassVar[int]
    SOLVER_FIELD_NUMBER: _ClassVar[int]
    MORE_RECORDS_FIELD_NUMBER: _ClassVar[int]
    retrieval: str
    tells_level: bool
    without_global_states: bool
    without_prediction: bool
    solver: str
    more_records: int
    def __init__(self, retrieval: _Optional[str] = ..., tells_level: _Optional[bool] = ..., without_global_states: _Optional[bool] = ..., without_prediction: _Optional[bool] = ..., solver: _Optional[str] = ..., more_records: _Optional[int] = ...) -> None: ...

class PrototypeRequested(_message.Message):
    __slots__ = ("student_id",)
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    student_id: str
    def __init__(self, student_id: _Optional[str] = ...) -> None: ...

class TasksDescribed(_message.Message):
    __slots__ = ("tasks",)
    class TasksEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: TaskProfile
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[TaskProfile, _Mapping]] = ...) -> None: ...
    TASKS_FIELD_NUMBER: _ClassVar[int]
    tasks: _containers.MessageMap[str, TaskProfile]
    def __init__(self, tasks: _Optional[_Mapping[str, TaskProfile]] = ...) -> None: ...

class TaskCheck(_message.Message):
    __slots__ = ("task", "problem", "reference_suspect")
    TASK_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_SUSPECT_FIELD_NUMBER: _ClassVar[int]
    task: _course_pb2.Task
    problem: str
    reference_suspect: bool
    def __init__(self, task: _Optional[_Union[_course_pb2.Task, _Mapping]] = ..., problem: _Optional[str] = ..., reference_suspect: _Optional[bool] = ...) -> None: ...

class TasksChecked(_message.Message):
    __slots__ = ("tasks", "warnings")
    class TasksEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: TaskCheck
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[TaskCheck, _Mapping]] = ...) -> None: ...
    TASKS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    tasks: _containers.MessageMap[str, TaskCheck]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, tasks: _Optional[_Mapping[str, TaskCheck]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class Mapping(_message.Message):
    __slots__ = ("concepts", "records", "level")
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    concepts: _containers.RepeatedCompositeFieldContainer[Mastery]
    records: _containers.RepeatedScalarFieldContainer[int]
    level: int
    def __init__(self, concepts: _Optional[_Iterable[_Union[Mastery, _Mapping]]] = ..., records: _Optional[_Iterable[int]] = ..., level: _Optional[int] = ...) -> None: ...

class Prediction(_message.Message):
    __slots__ = ("p_correct", "verdict", "behavior", "unreadable")
    P_CORRECT_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    BEHAVIOR_FIELD_NUMBER: _ClassVar[int]
    UNREADABLE_FIELD_NUMBER: _ClassVar[int]
    p_correct: float
    verdict: str
    behavior: str
    unreadable: bool
    def __init__(self, p_correct: _Optional[float] = ..., verdict: _Optional[str] = ..., behavior: _Optional[str] = ..., unreadable: _Optional[bool] = ...) -> None: ...

class Candidate(_message.Message):
    __slots__ = ("round", "mistake", "score", "execution", "by_model")
    ROUND_FIELD_NUMBER: _ClassVar[int]
    MISTAKE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    EXECUTION_FIELD_NUMBER: _ClassVar[int]
    BY_MODEL_FIELD_NUMBER: _ClassVar[int]
    round: int
    mistake: str
    score: float
    execution: str
    by_model: bool
    def __init__(self, round: _Optional[int] = ..., mistake: _Optional[str] = ..., score: _Optional[float] = ..., execution: _Optional[str] = ..., by_model: _Optional[bool] = ...) -> None: ...

class Solution(_message.Message):
    __slots__ = ("code", "program", "behavior", "concepts", "intended", "beam", "by_model")
    CODE_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_FIELD_NUMBER: _ClassVar[int]
    BEHAVIOR_FIELD_NUMBER: _ClassVar[int]
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    INTENDED_FIELD_NUMBER: _ClassVar[int]
    BEAM_FIELD_NUMBER: _ClassVar[int]
    BY_MODEL_FIELD_NUMBER: _ClassVar[int]
    code: str
    program: str
    behavior: str
    concepts: _containers.RepeatedScalarFieldContainer[str]
    intended: str
    beam: _containers.RepeatedCompositeFieldContainer[Candidate]
    by_model: bool
    def __init__(self, code: _Optional[str] = ..., program: _Optional[str] = ..., behavior: _Optional[str] = ..., concepts: _Optional[_Iterable[str]] = ..., intended: _Optional[str] = ..., beam: _Optional[_Iterable[_Union[Candidate, _Mapping]]] = ..., by_model: _Optional[bool] = ...) -> None: ...

class Attempt(_message.Message):
    __slots__ = ("student_id", "task_id", "history", "mapping", "prediction", "solution", "why_no_solution", "retry", "earlier")
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    MAPPING_FIELD_NUMBER: _ClassVar[int]
    PREDICTION_FIELD_NUMBER: _ClassVar[int]
    SOLUTION_FIELD_NUMBER: _ClassVar[int]
    WHY_NO_SOLUTION_FIELD_NUMBER: _ClassVar[int]
    RETRY_FIELD_NUMBER: _ClassVar[int]
    EARLIER_FIELD_NUMBER: _ClassVar[int]
    student_id: str
    task_id: str
    history: str
    mapping: Mapping
    prediction: Prediction
    solution: Solution
    why_no_solution: str
    retry: int
    earlier: Solution
    def __init__(self, student_id: _Optional[str] = ..., task_id: _Optional[str] = ..., history: _Optional[str] = ..., mapping: _Optional[_Union[Mapping, _Mapping]] = ..., prediction: _Optional[_Union[Prediction, _Mapping]] = ..., solution: _Optional[_Union[Solution, _Mapping]] = ..., why_no_solution: _Optional[str] = ..., retry: _Optional[int] = ..., earlier: _Optional[_Union[Solution, _Mapping]] = ...) -> None: ...

class AttemptsRequested(_message.Message):
    __slots__ = ("attempts",)
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    attempts: _containers.RepeatedCompositeFieldContainer[Attempt]
    def __init__(self, attempts: _Optional[_Iterable[_Union[Attempt, _Mapping]]] = ...) -> None: ...

class TasksMapped(_message.Message):
    __slots__ = ("attempts",)
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    attempts: _containers.RepeatedCompositeFieldContainer[Attempt]
    def __init__(self, attempts: _Optional[_Iterable[_Union[Attempt, _Mapping]]] = ...) -> None: ...

class BehaviorsPredicted(_message.Message):
    __slots__ = ("attempts",)
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    attempts: _containers.RepeatedCompositeFieldContainer[Attempt]
    def __init__(self, attempts: _Optional[_Iterable[_Union[Attempt, _Mapping]]] = ...) -> None: ...

class SolutionsRefined(_message.Message):
    __slots__ = ("attempts",)
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    attempts: _containers.RepeatedCompositeFieldContainer[Attempt]
    def __init__(self, attempts: _Optional[_Iterable[_Union[Attempt, _Mapping]]] = ...) -> None: ...

class Judgement(_message.Message):
    __slots__ = ("student_id", "task_id", "p_correct", "verdict", "failed_tests", "behavior", "concepts", "code", "verified", "note", "sampled_verdict", "predicted_behavior", "choice")
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    P_CORRECT_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    FAILED_TESTS_FIELD_NUMBER: _ClassVar[int]
    BEHAVIOR_FIELD_NUMBER: _ClassVar[int]
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    VERIFIED_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SAMPLED_VERDICT_FIELD_NUMBER: _ClassVar[int]
    PREDICTED_BEHAVIOR_FIELD_NUMBER: _ClassVar[int]
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    student_id: str
    task_id: str
    p_correct: float
    verdict: str
    failed_tests: _containers.RepeatedScalarFieldContainer[str]
    behavior: str
    concepts: _containers.RepeatedScalarFieldContainer[str]
    code: str
    verified: bool
    note: str
    sampled_verdict: str
    predicted_behavior: str
    choice: int
    def __init__(self, student_id: _Optional[str] = ..., task_id: _Optional[str] = ..., p_correct: _Optional[float] = ..., verdict: _Optional[str] = ..., failed_tests: _Optional[_Iterable[str]] = ..., behavior: _Optional[str] = ..., concepts: _Optional[_Iterable[str]] = ..., code: _Optional[str] = ..., verified: _Optional[bool] = ..., note: _Optional[str] = ..., sampled_verdict: _Optional[str] = ..., predicted_behavior: _Optional[str] = ..., choice: _Optional[int] = ...) -> None: ...

class AttemptsJudged(_message.Message):
    __slots__ = ("judgements",)
    JUDGEMENTS_FIELD_NUMBER: _ClassVar[int]
    judgements: _containers.RepeatedCompositeFieldContainer[Judgement]
    def __init__(self, judgements: _Optional[_Iterable[_Union[Judgement, _Mapping]]] = ...) -> None: ...

class EventDeadLettered(_message.Message):
    __slots__ = ("event", "handler", "cause", "over_budget")
    EVENT_FIELD_NUMBER: _ClassVar[int]
    HANDLER_FIELD_NUMBER: _ClassVar[int]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    OVER_BUDGET_FIELD_NUMBER: _ClassVar[int]
    event: Event
    handler: str
    cause: str
    over_budget: bool
    def __init__(self, event: _Optional[_Union[Event, _Mapping]] = ..., handler: _Optional[str] = ..., cause: _Optional[str] = ..., over_budget: _Optional[bool] = ...) -> None: ...

class DeadLetterRetried(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
