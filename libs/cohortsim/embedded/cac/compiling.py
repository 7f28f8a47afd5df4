"""Compiles questions into a knowledge base, here or on a server."""

import json
from pathlib import Path
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from cohortsim.cac.inputs import CacSettings, packed, unpacked
from cohortsim.cac.memories import Memory
from cohortsim.cac.page import compilation_page
from cohortsim.cac.stage import outcome, run_scope
from cohortsim.cac.summary import CompileSummary, summarise
from cohortsim.course.files import lines, write_whole
from cohortsim.embedded.cac.session import (
    DEFAULTS,
    Place,
    Session,
    finish,
    question_bank,
    refuse_to_overwrite,
    session,
)
from cohortsim.errors import IncompleteRunError, InputError
from cohortsim.events.consumer import Consumer, Progress, no_progress
from cohortsim.events.envelope import Scope
from cohortsim.report.usage import usage_by_role
from cohortsim.v1.cac_events_pb2 import CompileRequested, QuestionSettled
from cohortsim.v1.cac_services_pb2 import CompileRequest, CompileResponse
from cohortsim.v1.events_pb2 import ModelCalled

ROWS, NEEDS = "compiled.jsonl", "components.jsonl"


def cac_compile(
    questions: Place,
    kb: Place,
    out: Place,
    *,
    textbook: Place | None = None,
    settings: CacSettings = DEFAULTS,
    server: str | None = None,
    max_tokens: int | None = None,
    progress: Progress = no_progress,
) -> CompileSummary:
    """Teach the agent each question in turn, and append what it needed to the file `kb`."""
    if server and max_tokens:
        raise InputError("with --server, the budget is the server's own COHORTSIM_DAILY_TOKENS")
    for name in (ROWS, NEEDS):
        refuse_to_overwrite(Path(out, name), questions, kb)
    job = CompileRequested(
        options=settings.message(),
        questions=map(packed, question_bank(questions)),
        textbook=[line.strip() for line in lines(Path(textbook))] if textbook else [],
    )
    has_sources = any(job.textbook) or any(question.explanation.strip() for question in job.questions)
    if settings.teacher == "text" and not has_sources:
        raise InputError(
            f"{questions}: nothing to teach from; add explanations, --textbook or --teacher model"
        )

    async def work() -> CompileSummary:
        async with session(kb, out, max_tokens) as here:
            return await _compile(here, job, server, progress)

    return finish(work())


async def _compile(
    here: Session, job: CompileRequested, server: str | None, progress: Progress
) -> CompileSummary:
    name, (memories, edits) = here.journal.scope.course, here.journal.read(may_be_new=True)
    job.memories.extend(memory.message() for memory in memories)
    # A file that this very command wrote needs no new run.
    request = run_scope(name, job).run
    if earlier := next((save.run for save in here.journal.saves if save.next_request == request), None):
        job.CopyFrom(here.facts.need(CompileRequested, Scope(name, run=earlier)))
    scope, before = run_scope(name, job), len(job.memories)
    here.log.append([scope.event(job)])
    outcomes = _remote(server, name, job, progress) if server else await _local(here, scope, job, progress)
    job.memories.extend(added := [memory for result in outcomes for memory in result.memories])
    here.journal.save([unpacked(Memory, memory) for memory in added], scope.run, run_scope(name, job).run)
    summary = summarise(outcomes, before, edits)
    calls = here.facts.every(ModelCalled, scope.whole_course)
    summary.models = usage_by_role(call for call in calls if call.run == scope.run)
    write_whole(here.folder / ROWS, map(_row, outcomes[:-1]))
    write_whole(here.folder / NEEDS, (_line(_fields(needs)) for needs in outcomes[-1].finished.needs))
    here.write_summary("summary.json", summary)
    compilation_page(name, summary).write(here.folder)
    return summary


async def _local(
    here: Session, scope: Scope, job: CompileRequested, progress: Progress
) -> list[CompileResponse]:
    count, before = len(job.questions), len(here.log.ids(QuestionSettled, scope))

    def report(step: str, done: int, _: int) -> None:
        if step == "cac-teacher":
            progress("compiling", before + done, count)

    consumer = Consumer(here.log, [*here.stage.agent_handlers(), *here.stage.teacher_handlers()], report)
    await consumer.drain(scope)
    if cause := consumer.halt or "; ".join(sorted(consumer.failures)):
        done = len(here.log.ids(QuestionSettled, scope))
        raise IncompleteRunError(
            f"{cause}\n{done} of {count} questions are settled. Run the same command again to go on."
        )
    return [outcome(here.facts, scope, place) for place in range(count + 1)]


def _remote(server: str, name: str, job: CompileRequested, progress: Progress) -> list[CompileResponse]:
    from cohortsim.remote.connection import Connection
    from cohortsim.v1.cac_services_pb2_grpc import CacTeacherServiceStub

    outcomes: dict[str, CompileResponse] = {}
    with Connection(server) as connection:
        teacher = CacTeacherServiceStub(connection.channel)  # type: ignore[no-untyped-call]
        for result in connection.stream(teacher.Compile, CompileRequest(knowledge_base=name, job=job)):
            outcomes[result.settled.question_id] = result
            progress("compiling", len(outcomes), len(job.questions))
    return list(outcomes.values())


def _row(result: CompileResponse) -> str:
    return _line(_fields(result.settled) | {"memories": [_fields(memory) for memory in result.memories]})


def _fields(message: Message) -> dict[str, Any]:
    return MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)


def _line(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False, sort_keys=True)
