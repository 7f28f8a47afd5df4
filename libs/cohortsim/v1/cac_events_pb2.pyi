from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CacMemory(_message.Message):
    __slots__ = ("text", "goal", "condition", "kind", "source", "component")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    COMPONENT_FIELD_NUMBER: _ClassVar[int]
    text: str
    goal: str
    condition: str
    kind: str
    source: str
    component: str
    def __init__(self, text: _Optional[str] = ..., goal: _Optional[str] = ..., condition: _Optional[str] = ..., kind: _Optional[str] = ..., source: _Optional[str] = ..., component: _Optional[str] = ...) -> None: ...

class CacQuestion(_message.Message):
    __slots__ = ("question_id", "stem", "options", "answer", "explanation", "skills")
    QUESTION_ID_FIELD_NUMBER: _ClassVar[int]
    STEM_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    SKILLS_FIELD_NUMBER: _ClassVar[int]
    question_id: str
    stem: str
    options: _containers.RepeatedScalarFieldContainer[str]
    answer: int
    explanation: str
    skills: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, question_id: _Optional[str] = ..., stem: _Optional[str] = ..., options: _Optional[_Iterable[str]] = ..., answer: _Optional[int] = ..., explanation: _Optional[str] = ..., skills: _Optional[_Iterable[str]] = ...) -> None: ...

class CacOptions(_message.Message):
    __slots__ = ("executor", "teacher", "model", "teacher_model", "retrieval", "iterations", "tool_calls", "max_steps", "subgoal")
    EXECUTOR_FIELD_NUMBER: _ClassVar[int]
    TEACHER_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    TEACHER_MODEL_FIELD_NUMBER: _ClassVar[int]
    RETRIEVAL_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    TOOL_CALLS_FIELD_NUMBER: _ClassVar[int]
    MAX_STEPS_FIELD_NUMBER: _ClassVar[int]
    SUBGOAL_FIELD_NUMBER: _ClassVar[int]
    executor: str
    teacher: str
    model: str
    teacher_model: str
    retrieval: str
    iterations: int
    tool_calls: int
    max_steps: int
    subgoal: str
    def __init__(self, executor: _Optional[str] = ..., teacher: _Optional[str] = ..., model: _Optional[str] = ..., teacher_model: _Optional[str] = ..., retrieval: _Optional[str] = ..., iterations: _Optional[int] = ..., tool_calls: _Optional[int] = ..., max_steps: _Optional[int] = ..., subgoal: _Optional[str] = ...) -> None: ...

class CacRecall(_message.Message):
    __slots__ = ("memory_id", "text", "kind", "component", "weight")
    MEMORY_ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    COMPONENT_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_FIELD_NUMBER: _ClassVar[int]
    memory_id: str
    text: str
    kind: str
    component: str
    weight: float
    def __init__(self, memory_id: _Optional[str] = ..., text: _Optional[str] = ..., kind: _Optional[str] = ..., component: _Optional[str] = ..., weight: _Optional[float] = ...) -> None: ...

class CacStep(_message.Message):
    __slots__ = ("goals", "working_memory", "retrieved", "action", "content")
    GOALS_FIELD_NUMBER: _ClassVar[int]
    WORKING_MEMORY_FIELD_NUMBER: _ClassVar[int]
    RETRIEVED_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    goals: _containers.RepeatedScalarFieldContainer[str]
    working_memory: _containers.RepeatedScalarFieldContainer[str]
    retrieved: _containers.RepeatedCompositeFieldContainer[CacRecall]
    action: str
    content: str
    def __init__(self, goals: _Optional[_Iterable[str]] = ..., working_memory: _Optional[_Iterable[str]] = ..., retrieved: _Optional[_Iterable[_Union[CacRecall, _Mapping]]] = ..., action: _Optional[str] = ..., content: _Optional[str] = ...) -> None: ...

class CacSolution(_message.Message):
    __slots__ = ("question_id", "choice", "probabilities", "trace", "grounds")
    QUESTION_ID_FIELD_NUMBER: _ClassVar[int]
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    GROUNDS_FIELD_NUMBER: _ClassVar[int]
    question_id: str
    choice: int
    probabilities: _containers.RepeatedScalarFieldContainer[float]
    trace: _containers.RepeatedCompositeFieldContainer[CacStep]
    grounds: _containers.RepeatedCompositeFieldContainer[CacRecall]
    def __init__(self, question_id: _Optional[str] = ..., choice: _Optional[int] = ..., probabilities: _Optional[_Iterable[float]] = ..., trace: _Optional[_Iterable[_Union[CacStep, _Mapping]]] = ..., grounds: _Optional[_Iterable[_Union[CacRecall, _Mapping]]] = ...) -> None: ...

class CacObjection(_message.Message):
    __slots__ = ("rule", "detail", "memories")
    RULE_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    rule: str
    detail: str
    memories: _containers.RepeatedCompositeFieldContainer[CacMemory]
    def __init__(self, rule: _Optional[str] = ..., detail: _Optional[str] = ..., memories: _Optional[_Iterable[_Union[CacMemory, _Mapping]]] = ...) -> None: ...

class KnowledgeEdited(_message.Message):
    __slots__ = ("added", "removed")
    ADDED_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    added: _containers.RepeatedCompositeFieldContainer[CacMemory]
    removed: _containers.RepeatedCompositeFieldContainer[CacMemory]
    def __init__(self, added: _Optional[_Iterable[_Union[CacMemory, _Mapping]]] = ..., removed: _Optional[_Iterable[_Union[CacMemory, _Mapping]]] = ...) -> None: ...

class KnowledgeSaved(_message.Message):
    __slots__ = ("added", "run", "next_request")
    ADDED_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    NEXT_REQUEST_FIELD_NUMBER: _ClassVar[int]
    added: _containers.RepeatedCompositeFieldContainer[CacMemory]
    run: str
    next_request: str
    def __init__(self, added: _Optional[_Iterable[_Union[CacMemory, _Mapping]]] = ..., run: _Optional[str] = ..., next_request: _Optional[str] = ...) -> None: ...

class CompileRequested(_message.Message):
    __slots__ = ("options", "questions", "memories", "textbook")
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    TEXTBOOK_FIELD_NUMBER: _ClassVar[int]
    options: CacOptions
    questions: _containers.RepeatedCompositeFieldContainer[CacQuestion]
    memories: _containers.RepeatedCompositeFieldContainer[CacMemory]
    textbook: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, options: _Optional[_Union[CacOptions, _Mapping]] = ..., questions: _Optional[_Iterable[_Union[CacQuestion, _Mapping]]] = ..., memories: _Optional[_Iterable[_Union[CacMemory, _Mapping]]] = ..., textbook: _Optional[_Iterable[str]] = ...) -> None: ...

class ProblemAttempted(_message.Message):
    __slots__ = ("solution",)
    SOLUTION_FIELD_NUMBER: _ClassVar[int]
    solution: CacSolution
    def __init__(self, solution: _Optional[_Union[CacSolution, _Mapping]] = ...) -> None: ...

class MemoriesCommitted(_message.Message):
    __slots__ = ("memories",)
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    memories: _containers.RepeatedCompositeFieldContainer[CacMemory]
    def __init__(self, memories: _Optional[_Iterable[_Union[CacMemory, _Mapping]]] = ...) -> None: ...

class QuestionSettled(_message.Message):
    __slots__ = ("question_id", "status", "fault", "iterations", "objections")
    QUESTION_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    FAULT_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    OBJECTIONS_FIELD_NUMBER: _ClassVar[int]
    question_id: str
    status: str
    fault: str
    iterations: int
    objections: _containers.RepeatedCompositeFieldContainer[CacObjection]
    def __init__(self, question_id: _Optional[str] = ..., status: _Optional[str] = ..., fault: _Optional[str] = ..., iterations: _Optional[int] = ..., objections: _Optional[_Iterable[_Union[CacObjection, _Mapping]]] = ...) -> None: ...

class CompileFinished(_message.Message):
    __slots__ = ("lapsed", "needs")
    LAPSED_FIELD_NUMBER: _ClassVar[int]
    NEEDS_FIELD_NUMBER: _ClassVar[int]
    lapsed: _containers.RepeatedScalarFieldContainer[str]
    needs: _containers.RepeatedCompositeFieldContainer[CacNeeds]
    def __init__(self, lapsed: _Optional[_Iterable[str]] = ..., needs: _Optional[_Iterable[_Union[CacNeeds, _Mapping]]] = ...) -> None: ...

class CacNeeds(_message.Message):
    __slots__ = ("question_id", "components")
    QUESTION_ID_FIELD_NUMBER: _ClassVar[int]
    COMPONENTS_FIELD_NUMBER: _ClassVar[int]
    question_id: str
    components: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, question_id: _Optional[str] = ..., components: _Optional[_Iterable[str]] = ...) -> None: ...
