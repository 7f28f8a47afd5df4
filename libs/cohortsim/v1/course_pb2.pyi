from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Task(_message.Message):
    __slots__ = ("task_id", "language", "statement", "title", "group", "reference_solution", "compile_flags", "tests", "cpu_seconds", "memory_mb", "comparison", "difficulty", "concepts", "prerequisites", "files", "test_files", "test_runner", "solution_file", "interpreter", "test_ids")
    class FilesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    STATEMENT_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_SOLUTION_FIELD_NUMBER: _ClassVar[int]
    COMPILE_FLAGS_FIELD_NUMBER: _ClassVar[int]
    TESTS_FIELD_NUMBER: _ClassVar[int]
    CPU_SECONDS_FIELD_NUMBER: _ClassVar[int]
    MEMORY_MB_FIELD_NUMBER: _ClassVar[int]
    COMPARISON_FIELD_NUMBER: _ClassVar[int]
    DIFFICULTY_FIELD_NUMBER: _ClassVar[int]
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    PREREQUISITES_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    TEST_FILES_FIELD_NUMBER: _ClassVar[int]
    TEST_RUNNER_FIELD_NUMBER: _ClassVar[int]
    SOLUTION_FILE_FIELD_NUMBER: _ClassVar[int]
    INTERPRETER_FIELD_NUMBER: _ClassVar[int]
    TEST_IDS_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    language: str
    statement: str
    title: str
    group: str
    reference_solution: str
    compile_flags: _containers.RepeatedScalarFieldContainer[str]
    tests: _containers.RepeatedCompositeFieldContainer[Test]
    cpu_seconds: float
    memory_mb: int
    comparison: str
    difficulty: float
    concepts: _containers.RepeatedScalarFieldContainer[str]
    prerequisites: _containers.RepeatedScalarFieldContainer[str]
    files: _containers.ScalarMap[str, str]
    test_files: _containers.RepeatedScalarFieldContainer[str]
    test_runner: str
    solution_file: str
    interpreter: str
    test_ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, task_id: _Optional[str] = ..., language: _Optional[str] = ..., statement: _Optional[str] = ..., title: _Optional[str] = ..., group: _Optional[str] = ..., reference_solution: _Optional[str] = ..., compile_flags: _Optional[_Iterable[str]] = ..., tests: _Optional[_Iterable[_Union[Test, _Mapping]]] = ..., cpu_seconds: _Optional[float] = ..., memory_mb: _Optional[int] = ..., comparison: _Optional[str] = ..., difficulty: _Optional[float] = ..., concepts: _Optional[_Iterable[str]] = ..., prerequisites: _Optional[_Iterable[str]] = ..., files: _Optional[_Mapping[str, str]] = ..., test_files: _Optional[_Iterable[str]] = ..., test_runner: _Optional[str] = ..., solution_file: _Optional[str] = ..., interpreter: _Optional[str] = ..., test_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class Test(_message.Message):
    __slots__ = ("id", "input", "call", "expected_output")
    ID_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    CALL_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_OUTPUT_FIELD_NUMBER: _ClassVar[int]
    id: str
    input: str
    call: str
    expected_output: str
    def __init__(self, id: _Optional[str] = ..., input: _Optional[str] = ..., call: _Optional[str] = ..., expected_output: _Optional[str] = ...) -> None: ...

class Submission(_message.Message):
    __slots__ = ("student_id", "task_id", "code", "verdict", "failed_tests", "feedback", "behavior", "timestamp", "held_out")
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    FAILED_TESTS_FIELD_NUMBER: _ClassVar[int]
    FEEDBACK_FIELD_NUMBER: _ClassVar[int]
    BEHAVIOR_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
    HELD_OUT_FIELD_NUMBER: _ClassVar[int]
    student_id: str
    task_id: str
    code: str
    verdict: str
    failed_tests: _containers.RepeatedScalarFieldContainer[str]
    feedback: str
    behavior: str
    timestamp: str
    held_out: bool
    def __init__(self, student_id: _Optional[str] = ..., task_id: _Optional[str] = ..., code: _Optional[str] = ..., verdict: _Optional[str] = ..., failed_tests: _Optional[_Iterable[str]] = ..., feedback: _Optional[str] = ..., behavior: _Optional[str] = ..., timestamp: _Optional[str] = ..., held_out: _Optional[bool] = ...) -> None: ...
