import asyncio

import pytest

from cohortsim.cac.inputs import CacSettings, packed
from cohortsim.cac.stage import run_scope
from cohortsim.cac.wiring import cac_stage
from cohortsim.course.questions import read_questions
from cohortsim.embedded.cac.compiling import cac_compile
from cohortsim.embedded.cac.solving import cac_solve
from cohortsim.errors import IncompleteRunError, InputError
from cohortsim.events.consumer import Consumer
from cohortsim.events.delivery import deliver
from cohortsim.events.facts import Facts
from cohortsim.remote.connection import Connection
from cohortsim.sample.bank import SAMPLE_BANK
from cohortsim.settings import Settings
from cohortsim.v1 import cac_events_pb2 as cac
from cohortsim.v1.cac_services_pb2 import CheckMemoriesRequest
from cohortsim.v1.cac_services_pb2_grpc import CacTeacherServiceStub
from loadtests.scripted import error

BANK = read_questions(SAMPLE_BANK)
MODELS = CacSettings(executor="model", teacher="model", model="openai:m", iterations=2)


@pytest.fixture
def few(tmp_path):
    (path := tmp_path / "few.jsonl").write_text(
        "\n".join(q.model_dump_json() for q in list(BANK.values())[:3])
    )
    return path


@pytest.mark.parametrize("settings", [CacSettings(), MODELS], ids=["explicit", "model"])
def test_services_give_the_embedded_results(stack, few, tmp_path, settings):
    questions, written = few if settings.model else SAMPLE_BANK, []
    for name, teacher, agent in (
        ("a", None, None),
        ("b", stack.address("cac-teacher"), stack.address("cac-agent")),
    ):
        out, textbook = tmp_path / name, SAMPLE_BANK / "textbook.txt"
        summary = cac_compile(
            questions, out / "kb.jsonl", out, textbook=textbook, settings=settings, server=teacher
        )
        cac_solve(questions, out / "kb.jsonl", out, settings=settings, server=agent)
        written.append([(out / f"{file}.jsonl").read_text() for file in ("kb", "compiled", "answers")])
        assert summary.taught or summary.objections
    assert written[0] == written[1]


def test_a_run_that_a_model_stopped_goes_on(stack, few, tmp_path):
    def compile_():
        settings = CacSettings(teacher="model", model="openai:flaky")
        return cac_compile(few, tmp_path / "flaky.jsonl", tmp_path, settings=settings, server=server)

    server, stack.endpoint.script = stack.address("cac-teacher"), lambda _: error(401)
    with pytest.raises(IncompleteRunError, match="OPENAI_API_KEY"):
        compile_()
    stack.endpoint.script = lambda _: None
    stack.stop("cac-teacher", kill=True)
    stack.start_service("cac-teacher")
    stack.wait_for_service("cac-teacher")
    assert compile_().compiled == 3


def test_the_gate_can_be_asked_directly(stack):
    def rule(text, **fields):
        request = CheckMemoriesRequest(
            knowledge_base="kb", question=packed(BANK["q1"]), proposal=[cac.CacMemory(text=text)], **fields
        )
        return connection.call(
            CacTeacherServiceStub(connection.channel).CheckMemories, request
        ).objection.rule

    with Connection(stack.address("cac-teacher")) as connection:
        assert (rule(BANK["q1"].explanation), rule("Choose B.")) == ("", "leak")
        with pytest.raises(InputError, match="own COHORTSIM_MODEL"):
            rule("x", options=cac.CacOptions(executor="model", model="local:other.gguf"))


def test_an_event_delivered_again_gives_the_same_outputs(log):
    job, stage = (
        cac.CompileRequested(questions=map(packed, BANK.values())),
        cac_stage(Facts(log), Settings(), None),
    )
    scope, handlers = run_scope("kb", job), [*stage.agent_handlers(), *stage.teacher_handlers()]
    log.append([scope.event(job)])

    async def twice():
        await Consumer(log, handlers).drain(scope)
        assert log.ids(cac.CompileFinished, scope)
        for handler in handlers:
            for event in list(log.read(handler.trigger, scope))[::-4]:
                outputs = await deliver(handler, event)
                assert [log.get(output.id).data for output in outputs] == [output.data for output in outputs]

    asyncio.run(twice())
