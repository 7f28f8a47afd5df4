from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class OutputsWritten(_message.Message):
    __slots__ = ("command", "elsewhere", "runs", "whole_history", "students", "known_splits", "judged")
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    ELSEWHERE_FIELD_NUMBER: _ClassVar[int]
    RUNS_FIELD_NUMBER: _ClassVar[int]
    WHOLE_HISTORY_FIELD_NUMBER: _ClassVar[int]
    STUDENTS_FIELD_NUMBER: _ClassVar[int]
    KNOWN_SPLITS_FIELD_NUMBER: _ClassVar[int]
    JUDGED_FIELD_NUMBER: _ClassVar[int]
    command: str
    elsewhere: bool
    runs: _containers.RepeatedCompositeFieldContainer[RunShown]
    whole_history: str
    students: int
    known_splits: int
    judged: str
    def __init__(self, command: _Optional[str] = ..., elsewhere: _Optional[bool] = ..., runs: _Optional[_Iterable[_Union[RunShown, _Mapping]]] = ..., whole_history: _Optional[str] = ..., students: _Optional[int] = ..., known_splits: _Optional[int] = ..., judged: _Optional[str] = ...) -> None: ...

class RunShown(_message.Message):
    __slots__ = ("snapshot", "run", "failures", "stopped")
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    FAILURES_FIELD_NUMBER: _ClassVar[int]
    STOPPED_FIELD_NUMBER: _ClassVar[int]
    snapshot: str
    run: str
    failures: _containers.RepeatedScalarFieldContainer[str]
    stopped: str
    def __init__(self, snapshot: _Optional[str] = ..., run: _Optional[str] = ..., failures: _Optional[_Iterable[str]] = ..., stopped: _Optional[str] = ...) -> None: ...

class ReplyReused(_message.Message):
    __slots__ = ("call",)
    CALL_FIELD_NUMBER: _ClassVar[int]
    call: str
    def __init__(self, call: _Optional[str] = ...) -> None: ...
