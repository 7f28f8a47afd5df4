from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Structure(_message.Message):
    __slots__ = ("skeleton", "slots", "verdict", "centrality", "is_reference", "lapse")
    SKELETON_FIELD_NUMBER: _ClassVar[int]
    SLOTS_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    CENTRALITY_FIELD_NUMBER: _ClassVar[int]
    IS_REFERENCE_FIELD_NUMBER: _ClassVar[int]
    LAPSE_FIELD_NUMBER: _ClassVar[int]
    skeleton: str
    slots: _containers.RepeatedCompositeFieldContainer[Slot]
    verdict: str
    centrality: float
    is_reference: bool
    lapse: Lapse
    def __init__(self, skeleton: _Optional[str] = ..., slots: _Optional[_Iterable[_Union[Slot, _Mapping]]] = ..., verdict: _Optional[str] = ..., centrality: _Optional[float] = ..., is_reference: _Optional[bool] = ..., lapse: _Optional[_Union[Lapse, _Mapping]] = ...) -> None: ...

class Lapse(_message.Message):
    __slots__ = ("skeleton", "verdict", "concepts")
    SKELETON_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    skeleton: str
    verdict: str
    concepts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, skeleton: _Optional[str] = ..., verdict: _Optional[str] = ..., concepts: _Optional[_Iterable[str]] = ...) -> None: ...

class Slot(_message.Message):
    __slots__ = ("role", "name", "shares", "uses")
    class SharesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    ROLE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SHARES_FIELD_NUMBER: _ClassVar[int]
    USES_FIELD_NUMBER: _ClassVar[int]
    role: str
    name: str
    shares: _containers.ScalarMap[str, float]
    uses: int
    def __init__(self, role: _Optional[str] = ..., name: _Optional[str] = ..., shares: _Optional[_Mapping[str, float]] = ..., uses: _Optional[int] = ...) -> None: ...

class TaskMaterials(_message.Message):
    __slots__ = ("structures", "names", "phrases", "texts")
    class NamesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class PhrasesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    STRUCTURES_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    PHRASES_FIELD_NUMBER: _ClassVar[int]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    structures: _containers.RepeatedCompositeFieldContainer[Structure]
    names: _containers.ScalarMap[str, float]
    phrases: _containers.ScalarMap[str, float]
    texts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, structures: _Optional[_Iterable[_Union[Structure, _Mapping]]] = ..., names: _Optional[_Mapping[str, float]] = ..., phrases: _Optional[_Mapping[str, float]] = ..., texts: _Optional[_Iterable[str]] = ...) -> None: ...

class Shares(_message.Message):
    __slots__ = ("shares",)
    class SharesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    SHARES_FIELD_NUMBER: _ClassVar[int]
    shares: _containers.ScalarMap[str, float]
    def __init__(self, shares: _Optional[_Mapping[str, float]] = ...) -> None: ...

class Pattern(_message.Message):
    __slots__ = ("kind", "text", "hole", "children", "heading")
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    HOLE_FIELD_NUMBER: _ClassVar[int]
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    HEADING_FIELD_NUMBER: _ClassVar[int]
    kind: str
    text: str
    hole: int
    children: _containers.RepeatedCompositeFieldContainer[Pattern]
    heading: bool
    def __init__(self, kind: _Optional[str] = ..., text: _Optional[str] = ..., hole: _Optional[int] = ..., children: _Optional[_Iterable[_Union[Pattern, _Mapping]]] = ..., heading: _Optional[bool] = ...) -> None: ...

class MinedMistake(_message.Message):
    __slots__ = ("id", "language", "right", "wrong", "concepts", "sightings")
    ID_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    RIGHT_FIELD_NUMBER: _ClassVar[int]
    WRONG_FIELD_NUMBER: _ClassVar[int]
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    SIGHTINGS_FIELD_NUMBER: _ClassVar[int]
    id: str
    language: str
    right: Pattern
    wrong: str
    concepts: _containers.RepeatedScalarFieldContainer[str]
    sightings: _containers.RepeatedCompositeFieldContainer[Sighting]
    def __init__(self, id: _Optional[str] = ..., language: _Optional[str] = ..., right: _Optional[_Union[Pattern, _Mapping]] = ..., wrong: _Optional[str] = ..., concepts: _Optional[_Iterable[str]] = ..., sightings: _Optional[_Iterable[_Union[Sighting, _Mapping]]] = ...) -> None: ...

class Sighting(_message.Message):
    __slots__ = ("task_id", "verdict", "students")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    STUDENTS_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    verdict: str
    students: int
    def __init__(self, task_id: _Optional[str] = ..., verdict: _Optional[str] = ..., students: _Optional[int] = ...) -> None: ...

class Manner(_message.Message):
    __slots__ = ("language", "indent", "spacings", "habits", "gaps")
    class GapsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Gaps
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Gaps, _Mapping]] = ...) -> None: ...
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    INDENT_FIELD_NUMBER: _ClassVar[int]
    SPACINGS_FIELD_NUMBER: _ClassVar[int]
    HABITS_FIELD_NUMBER: _ClassVar[int]
    GAPS_FIELD_NUMBER: _ClassVar[int]
    language: str
    indent: str
    spacings: _containers.RepeatedScalarFieldContainer[bool]
    habits: _containers.RepeatedScalarFieldContainer[int]
    gaps: _containers.MessageMap[str, Gaps]
    def __init__(self, language: _Optional[str] = ..., indent: _Optional[str] = ..., spacings: _Optional[_Iterable[bool]] = ..., habits: _Optional[_Iterable[int]] = ..., gaps: _Optional[_Mapping[str, Gaps]] = ...) -> None: ...

class Gaps(_message.Message):
    __slots__ = ("seen",)
    SEEN_FIELD_NUMBER: _ClassVar[int]
    seen: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, seen: _Optional[_Iterable[str]] = ...) -> None: ...

class MaterialsGathered(_message.Message):
    __slots__ = ("tasks", "mistakes", "symptoms", "reach", "manners", "names")
    class TasksEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: TaskMaterials
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[TaskMaterials, _Mapping]] = ...) -> None: ...
    class SymptomsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class ReachEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class NamesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Shares
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Shares, _Mapping]] = ...) -> None: ...
    TASKS_FIELD_NUMBER: _ClassVar[int]
    MISTAKES_FIELD_NUMBER: _ClassVar[int]
    SYMPTOMS_FIELD_NUMBER: _ClassVar[int]
    REACH_FIELD_NUMBER: _ClassVar[int]
    MANNERS_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    tasks: _containers.MessageMap[str, TaskMaterials]
    mistakes: _containers.RepeatedCompositeFieldContainer[MinedMistake]
    symptoms: _containers.ScalarMap[str, int]
    reach: _containers.ScalarMap[str, float]
    manners: _containers.RepeatedCompositeFieldContainer[Manner]
    names: _containers.MessageMap[str, Shares]
    def __init__(self, tasks: _Optional[_Mapping[str, TaskMaterials]] = ..., mistakes: _Optional[_Iterable[_Union[MinedMistake, _Mapping]]] = ..., symptoms: _Optional[_Mapping[str, int]] = ..., reach: _Optional[_Mapping[str, float]] = ..., manners: _Optional[_Iterable[_Union[Manner, _Mapping]]] = ..., names: _Optional[_Mapping[str, Shares]] = ...) -> None: ...
