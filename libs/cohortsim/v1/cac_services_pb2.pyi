from cohortsim.v1 import cac_events_pb2 as _cac_events_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SolveRequest(_message.Message):
    __slots__ = ("knowledge_base", "options", "memories", "questions")
    KNOWLEDGE_BASE_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    knowledge_base: str
    options: _cac_events_pb2.CacOptions
    memories: _containers.RepeatedCompositeFieldContainer[_cac_events_pb2.CacMemory]
    questions: _containers.RepeatedCompositeFieldContainer[_cac_events_pb2.CacQuestion]
    def __init__(self, knowledge_base: _Optional[str] = ..., options: _Optional[_Union[_cac_events_pb2.CacOptions, _Mapping]] = ..., memories: _Optional[_Iterable[_Union[_cac_events_pb2.CacMemory, _Mapping]]] = ..., questions: _Optional[_Iterable[_Union[_cac_events_pb2.CacQuestion, _Mapping]]] = ...) -> None: ...

class SolveResponse(_message.Message):
    __slots__ = ("solution",)
    SOLUTION_FIELD_NUMBER: _ClassVar[int]
    solution: _cac_events_pb2.CacSolution
    def __init__(self, solution: _Optional[_Union[_cac_events_pb2.CacSolution, _Mapping]] = ...) -> None: ...

class CompileRequest(_message.Message):
    __slots__ = ("knowledge_base", "job")
    KNOWLEDGE_BASE_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    knowledge_base: str
    job: _cac_events_pb2.CompileRequested
    def __init__(self, knowledge_base: _Optional[str] = ..., job: _Optional[_Union[_cac_events_pb2.CompileRequested, _Mapping]] = ...) -> None: ...

class CompileResponse(_message.Message):
    __slots__ = ("settled", "memories", "finished")
    SETTLED_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    FINISHED_FIELD_NUMBER: _ClassVar[int]
    settled: _cac_events_pb2.QuestionSettled
    memories: _containers.RepeatedCompositeFieldContainer[_cac_events_pb2.CacMemory]
    finished: _cac_events_pb2.CompileFinished
    def __init__(self, settled: _Optional[_Union[_cac_events_pb2.QuestionSettled, _Mapping]] = ..., memories: _Optional[_Iterable[_Union[_cac_events_pb2.CacMemory, _Mapping]]] = ..., finished: _Optional[_Union[_cac_events_pb2.CompileFinished, _Mapping]] = ...) -> None: ...

class CheckMemoriesRequest(_message.Message):
    __slots__ = ("knowledge_base", "options", "memories", "question", "proposal", "earlier")
    KNOWLEDGE_BASE_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    PROPOSAL_FIELD_NUMBER: _ClassVar[int]
    EARLIER_FIELD_NUMBER: _ClassVar[int]
    knowledge_base: str
    options: _cac_events_pb2.CacOptions
    memories: _containers.RepeatedCompositeFieldContainer[_cac_events_pb2.CacMemory]
    question: _cac_events_pb2.CacQuestion
    proposal: _containers.RepeatedCompositeFieldContainer[_cac_events_pb2.CacMemory]
    earlier: _containers.RepeatedCompositeFieldContainer[_cac_events_pb2.CacQuestion]
    def __init__(self, knowledge_base: _Optional[str] = ..., options: _Optional[_Union[_cac_events_pb2.CacOptions, _Mapping]] = ..., memories: _Optional[_Iterable[_Union[_cac_events_pb2.CacMemory, _Mapping]]] = ..., question: _Optional[_Union[_cac_events_pb2.CacQuestion, _Mapping]] = ..., proposal: _Optional[_Iterable[_Union[_cac_events_pb2.CacMemory, _Mapping]]] = ..., earlier: _Optional[_Iterable[_Union[_cac_events_pb2.CacQuestion, _Mapping]]] = ...) -> None: ...

class CheckMemoriesResponse(_message.Message):
    __slots__ = ("objection",)
    OBJECTION_FIELD_NUMBER: _ClassVar[int]
    objection: _cac_events_pb2.CacObjection
    def __init__(self, objection: _Optional[_Union[_cac_events_pb2.CacObjection, _Mapping]] = ...) -> None: ...
