"""Real OTLP from the running services."""

import json
import re
import socket
from collections import Counter

import yaml
from opentelemetry.sdk.trace import TracerProvider

from cohortsim import Client, Settings, simulate
from loadtests.scripted import error
from tests.collector import attributes
from tests.services.support import fresh
from tests.support import ROOT, cohortsim_command, until

OBSERVABILITY = ROOT / "deploy" / "observability"
PAPER = Settings(model="openai:scripted", preset="paper", past_records=1, rounds=1)


def test_one_attempt_is_one_unbroken_trace_down_to_its_model_calls(stack, small_course):
    course = fresh(small_course)
    for submission in course.histories["s01"]:
        submission.code += "\n# Zofia"
    with Client(stack.address(), settings=PAPER) as client:
        client.upload(course)
        with TracerProvider().get_tracer("platform").start_as_current_span("platform") as root:
            assert "Zofia" in client.next_attempt(course.name, "s01", "merge-bookings").code
    trace_id = root.get_span_context().trace_id.to_bytes(16)

    def paths():
        spans = {s.span_id: (service, s) for service, s in stack.collector.spans() if s.trace_id == trace_id}

        def path(span_id):
            service, span = spans[span_id]
            step = f"{service.removeprefix('cohortsim-')} {span.name.rpartition('/')[2]}"
            return (*path(span.parent_span_id), step) if span.parent_span_id in spans else (step,)

        return set(map(path, spans))

    refined = (
        "runs NextAttempt",
        "mapping mapping.map",
        "prediction prediction.predict",
        "refinement refinement.refine",
    )
    wanted = {
        ("runs NextAttempt", "graph graph.study", "graph chat scripted"),
        (*refined, "beam refinement.search", "beam chat scripted"),
        (*refined, "judging judging.judge"),
    }
    until(lambda: wanted <= paths(), seconds=20)
    assert not any(b"Zofia" in body for body in stack.collector.traces)
    assert not any("Zofia" in log.read_text() for log in stack.folder.glob("*.log"))


def test_every_metric_and_label_in_the_dashboard_and_alerts_is_emitted(stack, small_course):
    stack.endpoint.queue.append(error(429))
    with Client(stack.address(), settings=PAPER) as client:
        client.simulate(fresh(small_course), [("s02", "merge-bookings")], 0, outcomes_only=False)
    dashboard = json.loads((OBSERVABILITY / "grafana" / "dashboards" / "cohortsim.json").read_text())
    [group] = yaml.safe_load((OBSERVABILITY / "alerts.yaml").read_text())["groups"]
    queries = " ".join(
        x["expr"] for x in [*group["rules"], *(t for p in dashboard["panels"] for t in p["targets"])]
    )
    words = re.sub(r'"[^"]*"|\[\w+\]|\w+ ?\(', " ", re.sub(r"\b(sum|group|max) by", "by", queries))
    named = set(re.findall(r"[a-z]\w+", words)) - {"unless", "job", "le"}
    assert len(named) > 15

    def emitted():
        """Named as the collector's Prometheus exporter names them."""
        names = set()
        for metric in stack.collector.metrics():
            kind, name = metric.WhichOneof("data"), metric.name + ("_seconds" if metric.unit == "s" else "")
            suffixes = {"sum": ["_total"], "gauge": [""], "histogram": ["_bucket", "_count", "_sum"]}[kind]
            names |= {name + suffix for suffix in suffixes}
            for labels in map(attributes, getattr(metric, kind).data_points):
                assert not {"s02", "merge-bookings"} & set(labels.values())
                names |= labels.keys()
        return {name.replace(".", "_") for name in names}

    until(lambda: named <= emitted(), seconds=20)
    runbook = (ROOT / "docs" / "runbook.md").read_text()
    assert all(f"### {rule['alert']}" in runbook for rule in group["rules"])


def test_a_large_run_is_many_small_traces(executor, spans, sample, tmp_path):
    simulate(sample, tmp_path, outcomes_only=True, learners=300)
    finished = spans.get_finished_spans()
    [run] = [span for span in finished if span.name == "run"]
    assert max(Counter(span.context.trace_id for span in finished).values()) < 50
    assert {span.links[0].context.trace_id for span in finished if span.name == "request"} == {
        run.context.trace_id
    }


def test_a_collector_that_is_down_fails_no_run(small_course, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        # A run that waited for even one export would outlast the test's patience.
        waits = {"OTEL_EXPORTER_OTLP_ENDPOINT": address, "OTEL_EXPORTER_OTLP_TIMEOUT": "3600"}
        done = cohortsim_command("simulate", small_course, "--out", tmp_path, "--outcomes-only", **waits)
    assert done.returncode == 0, done.stderr
