"""The direct APIs, and the guards that every service shares."""

import json
import os
import subprocess
import sys

import pytest

from cohortsim import Client, CohortsimError, simulate
from cohortsim.remote.channel import MAX_MESSAGE_BYTES, Security
from cohortsim.remote.connection import Connection
from cohortsim.v1 import services_pb2 as rpc
from cohortsim.v1 import services_pb2_grpc as stubs
from deploy.stack import is_serving
from tests.services.support import fresh
from tests.support import TOKEN, tool, until


def call(stack, service, method, **fields):
    with Connection(stack.address(service)) as connection:
        stub = getattr(stubs, f"{service.title()}ServiceStub")(connection.channel)
        return connection.call(getattr(stub, method), getattr(rpc, f"{method}Request")(**fields))


def test_each_stage_answers_directly(stack, small_course, tmp_path):
    course = fresh(small_course)
    with Client(stack.address()) as client:
        client.upload(course)
    [row] = simulate(course, tmp_path, targets=[("s01", "merge-bookings")], outcomes_only=True).results()
    who, what = {"course": course.name, "student_id": "s01"}, {"task_id": "merge-bookings"}

    assert len(call(stack, "graph", "GetPrototype", **who).prototype.records) == len(course.histories["s01"])
    assert [
        c.concept for c in call(stack, "mapping", "MapTask", **who, **what).mapping.concepts
    ] == row.concepts
    predictions = call(stack, "prediction", "Predict", **who).predictions
    assert set(predictions) == set(course.tasks)
    assert (predictions[row.task_id].p_correct, predictions[row.task_id].verdict) == (
        row.p_correct,
        row.verdict,
    )
    for verdict in ("correct", "wrong_answer"):
        code = call(stack, "refinement", "Refine", **who, **what, verdict=verdict).solution.code
        assert call(stack, "judging", "Judge", course=course.name, **what, code=code).verdict == verdict


@pytest.mark.parametrize("token", [None, "wrong"])
def test_a_call_without_the_token_is_refused(stack, token):
    with (
        Client(stack.address(), security=Security(token=token)) as client,
        pytest.raises(CohortsimError, match="token"),
    ):
        client.runs()
    assert is_serving(stack.address(), Security(token=None))


def test_a_message_over_the_limit_is_refused(stack):
    with pytest.raises(CohortsimError, match="RESOURCE_EXHAUSTED"):
        call(stack, "judging", "Judge", code="x" * MAX_MESSAGE_BYTES * 2)


def test_grpcurl_lists_and_calls(stack):
    def grpcurl(*arguments):
        command = [tool("grpcurl"), "-plaintext", "-H", f"authorization: Bearer {TOKEN}", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        return done.stdout + done.stderr

    for name in ("runs", "graph", "mapping", "prediction", "refinement", "judging"):
        assert f"cohortsim.v1.{name.title()}Service" in grpcurl(stack.address(name), "list")
    upload = {"course": "curled", "tasks": [{"task_id": "t", "language": "python"}], "student_ids": ["s"]}
    assert "snapshot" in grpcurl(
        "-d", json.dumps(upload), stack.address(), "cohortsim.v1.RunsService/UploadCourse"
    )
    predict = stack.address("prediction"), "cohortsim.v1.PredictionService/Predict"
    assert "verdict" in grpcurl("-d", '{"course": "curled", "student_id": "s"}', *predict)
    assert "NotFound" in grpcurl("-d", '{"course": "curled", "student_id": "x"}', *predict)


def test_logs_are_json_with_trace_ids(stack):
    call(stack, "runs", "ListRuns")
    lines = [json.loads(line) for line in stack.log("runs").read_text().splitlines()]
    assert len(next(line for line in lines if line["event"] == "call answered")["trace_id"]) == 32


def test_another_address_is_refused_without_authentication():
    command = [sys.executable, "-m", "cohortsim_services", "graph"]
    done = subprocess.run(
        command, env=os.environ | {"COHORTSIM_BIND": "0.0.0.0"}, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert "refusing to listen" in done.stderr


def test_mutual_tls_and_a_clean_stop(stack):
    keys, name = stack.keys, "runs:tls"
    files = {"tls_cert": keys.cert, "tls_key": keys.key, "tls_ca": keys.cert}
    environment = {f"COHORTSIM_{field.upper()}": str(path) for field, path in files.items()}
    stack.start_service(
        name, **environment, COHORTSIM_TOKEN="", COHORTSIM_HEALTH_PORT=str(stack.port("probe"))
    )
    until(lambda: is_serving(stack.address("probe")))
    with Client(stack.address(name), security=Security(**files, token=None)) as client:
        assert client.runs("none") == []
    with (
        Client(stack.address(name), security=Security(tls_ca=keys.cert)) as client,
        pytest.raises(CohortsimError),
    ):
        client.runs()
    process = stack.process(name)
    process.terminate()
    assert process.wait(30) == 0
