"""As near to pods as can be without a container engine.

Each process gets the chart's command and environment, a user other than root, no capabilities, a read-only
file system, and a /tmp of its own. This machine's Python and compilers stand in for the image.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cohortsim import Settings
from cohortsim.models.embeddings import MiniLm
from cohortsim_services.__main__ import SERVICES
from deploy.stack import Stack, StackError, is_serving
from tests.deploy.charts import pod_specs, rendered
from tests.support import ROOT, TOKEN, tool


def as_pod(spec, models, hidden=()):
    [container], user = spec["containers"], spec["securityContext"]["runAsUser"]
    assert container["securityContext"]["readOnlyRootFilesystem"]
    command = [tool("bwrap"), "--die-with-parent", "--clearenv", "--dev", "/dev", "--bind", "/proc", "/proc"]
    for mount in container["volumeMounts"]:
        command += ["--perms", "1777", "--tmpfs", mount["mountPath"]]
    for folder in (
        "/usr",
        "/bin",
        "/sbin",
        "/lib",
        "/lib64",
        "/etc",
        "/sys",
        sys.base_prefix,
        sys.prefix,
        ROOT,
    ):
        command += [part for parent in Path(folder).parents[::-1] for part in ("--dir", parent)]
        command += ["--ro-bind-try", folder, folder]
    command += ["--dir", "/opt", "--ro-bind", models, "/opt/models"]
    command += [part for file in hidden for part in ("--ro-bind", "/dev/null", file)]
    image = {
        "PATH": f"{sys.prefix}/bin:/usr/bin:/bin",
        "PYTHONPATH": f"{ROOT}/libs:{ROOT}/services",
        "COHORTSIM_CACHE_DIR": "/opt/models",
    }
    for name, value in (
        image | {entry["name"]: entry.get("value", TOKEN) for entry in container["env"]}
    ).items():
        command += ["--setenv", name, value]
    command += ["--remount-ro", "/", "--chdir", "/"]
    if os.getuid() == 0:
        command += [
            tool("setpriv"),
            f"--reuid={user}",
            f"--regid={user}",
            "--clear-groups",
            "--bounding-set=-all",
        ]
    return [*map(str, command), *container["command"], *container["args"]]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    MiniLm(cache := Settings.of().cache_dir).embed(["ready"])
    copy = tmp_path_factory.mktemp("image") / "models"
    shutil.copytree(cache, copy, ignore=shutil.ignore_patterns("*.gguf*", "kafka-*"))
    subprocess.run(["chmod", "-R", "a+rX", copy], check=True)
    return copy


@pytest.fixture
def pods(broker, executor, tmp_path):
    with Stack(tmp_path) as stack:
        ports = {
            name: {"port": stack.port(name), "healthPort": stack.port(f"{name} health")} for name in SERVICES
        }
        kafka = {"servers": broker.address("kafka"), "prefix": "pods", "partitions": 1}
        stack.specs = pod_specs(rendered({"bind": "127.0.0.1", "kafka": kafka, "services": ports}))
        yield stack


def test_the_services_pass_the_charts_own_test(pods, models):
    subprocess.run(as_pod(pods.specs["topics"], models), check=True, timeout=120)
    for name in SERVICES:
        pods.start(name, as_pod(pods.specs[name], models))
    for name in SERVICES:
        pods.wait_for_service(name)
        assert is_serving(pods.address(f"{name} health"))
        assert 0 not in pods.process(name).children()[0].uids()
    pods.specs["test"]["containers"][0]["args"][-1] = pods.address()
    done = subprocess.run(as_pod(pods.specs["test"], models), capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout) == (0, "30 of 30 attempts verified\n"), done.stderr


def test_a_pod_that_cannot_sandbox_is_never_ready(pods, models):
    libseccomp = [
        file for folder in ("/lib", "/usr/lib") for file in Path(folder).glob("*/libseccomp.so.*.*")
    ]
    pods.start("judging", as_pod(pods.specs["judging"], models, hidden=libseccomp))
    with pytest.raises(StackError, match="the sandbox does not work here"):
        pods.wait_for_service("judging")
    assert pods.process("judging")
    assert not is_serving(pods.address("judging health"))
