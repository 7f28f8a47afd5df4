import asyncio
from contextlib import closing

import pytest
from hypothesis import settings
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

import cohortsim
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.events.sqlite import SqliteLog
from cohortsim.judging.executor import Bench, Executor, Trial
from cohortsim.judging.sandbox.pool import Sandbox
from cohortsim.languages import LANGUAGES
from deploy.broker import missing_tools
from deploy.stack import Stack
from loadtests import faults
from loadtests.scripted import ScriptedEndpoint
from tests.collector import Collector
from tests.support import TOKEN, certificates, missing_tool, read_rows, write_course

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def log(tmp_path):
    with closing(SqliteLog(tmp_path / "log.sqlite")) as opened:
        yield opened


@pytest.fixture(scope="session")
def sandbox():
    with closing(Sandbox(2)) as pool:
        yield pool


@pytest.fixture(scope="session")
def executor(sandbox, tmp_path_factory):
    """Also stands for "this test needs the sandbox and the compilers"."""
    with closing(SqliteLog(tmp_path_factory.mktemp("executions") / "log.sqlite")) as log:
        executor = Executor(Facts(log), sandbox)
        for language in LANGUAGES:
            if obstacle := asyncio.run(executor.obstacle(language)):
                missing_tool(obstacle)
        yield executor


@pytest.fixture(scope="session")
def execute(executor):
    def run(task, *programs):
        bench = Bench(task)
        trials = [Trial(bench, program) for program in programs]
        executed = asyncio.run(executor.execute(Scope("tests"), trials))
        return [executed[trial] for trial in trials] if len(trials) > 1 else executed[trials[0]]

    return run


@pytest.fixture(scope="session")
def sample():
    return cohortsim.read_course(cohortsim.SAMPLE_COURSE)


@pytest.fixture
def small_rows():
    """Twelve of the sample's students, on five tasks and one that nobody has attempted."""
    tasks = read_rows(cohortsim.SAMPLE_COURSE / "tasks.jsonl")
    tasks = [*tasks[:5], tasks[-1]]
    kept = {task["task_id"] for task in tasks}
    rows = read_rows(cohortsim.SAMPLE_COURSE / "submissions.jsonl")
    return tasks, [row for row in rows if row["task_id"] in kept and row["student_id"] <= "s12"]


@pytest.fixture
def small_course(small_rows, tmp_path):
    return write_course(tmp_path / "course", *small_rows)


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setattr("cohortsim.models.endpoint.FIRST_BACKOFF", 0.01)
    with ScriptedEndpoint() as scripted:
        for name, value in scripted.environment.items():
            monkeypatch.setenv(name, value)
        yield scripted


@pytest.fixture
def spans(monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer", provider.get_tracer)
    return exporter


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    """A stack with only Kafka started. It has a second listener, which asks for a password."""
    if missing := missing_tools():
        missing_tool(f"Kafka needs {' and '.join(missing)}")
    with Stack(tmp_path_factory.mktemp("stack")) as stack:
        plain, secured = f"PLAINTEXT://{stack.address('kafka')}", f"SASL_SSL://{stack.address('sasl')}"
        keys = stack.keys = certificates(stack.folder)
        stack.properties = {
            "listeners": f"{plain},{secured},CONTROLLER://{stack.address('controller')}",
            "advertised.listeners": f"{plain},{secured}",
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": (
                'org.apache.kafka.common.security.plain.PlainLoginModule required user_cohortsim="secret";'
            ),
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": keys.both,
        }
        stack.start_broker()
        stack.wait_for_broker()
        yield stack


@pytest.fixture(scope="session")
def running_stack(broker, executor):
    with ScriptedEndpoint() as endpoint, Collector() as collector:
        broker.endpoint, broker.collector = endpoint, collector
        broker.environment |= faults.ENVIRONMENT | endpoint.environment | collector.environment
        broker.environment |= {
            "COHORTSIM_TOKEN": TOKEN,
            "COHORTSIM_KAFKA_PARTITIONS": "3",
            "COHORTSIM_LOG_LEVEL": "debug",
        }
        yield broker.up()


@pytest.fixture
def stack(running_stack, monkeypatch):
    """Every service, on real Kafka and Ray, with a scripted `endpoint` and an OTLP `collector`."""
    for name, value in (running_stack.endpoint.environment | {"COHORTSIM_TOKEN": TOKEN}).items():
        monkeypatch.setenv(name, value)
    running_stack.endpoint.script = lambda _: None
    running_stack.endpoint.requests.clear()
    return running_stack
