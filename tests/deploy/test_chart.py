"""The chart, against a real Kubernetes API server. No pod runs."""

import json
import subprocess
from functools import partial

import pytest
import yaml

from cohortsim_services.__main__ import SERVICES
from deploy.stack import Stack
from tests.deploy.charts import CHART, EVERYTHING, pod_specs, rendered, run
from tests.support import certificates, tool, until


@pytest.fixture(scope="module")
def kubeconfig(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("kubernetes")) as stack:
        folder, keys = stack.folder, certificates(stack.folder)
        etcd, peer = (f"http://{stack.address(name)}" for name in ("etcd", "peer"))
        (folder / "tokens").write_text("admin-token,admin,1,system:masters\n")
        options = {
            "etcd": {
                "data-dir": folder / "etcd",
                "listen-client-urls": etcd,
                "advertise-client-urls": etcd,
                "listen-peer-urls": peer,
            },
            "kube-apiserver": {
                "etcd-servers": etcd,
                "bind-address": "127.0.0.1",
                "advertise-address": "127.0.0.1",
                "endpoint-reconciler-type": "none",
                "secure-port": stack.port("api"),
                "tls-cert-file": keys.cert,
                "tls-private-key-file": keys.key,
                "token-auth-file": folder / "tokens",
                "service-account-issuer": "https://localhost",
                "service-account-key-file": keys.key,
                "service-account-signing-key-file": keys.key,
                "service-cluster-ip-range": "10.0.0.0/24",
            },
        }
        for name, flags in options.items():
            stack.start(name, [tool(name), *(f"--{flag}={value}" for flag, value in flags.items())])
        cluster = {"server": f"https://{stack.address('api')}", "certificate-authority": str(keys.cert)}
        config = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": "admin-token"}}],
            "contexts": [
                {"name": "test", "context": {"cluster": "test", "user": "test", "namespace": "strict"}}
            ],
            "current-context": "test",
        }
        (file := folder / "kubeconfig").write_text(json.dumps(config))
        file.chmod(0o600)
        ready = [tool("kubectl"), "--kubeconfig", file, "get", "--raw", "/readyz"]
        until(lambda: subprocess.run(ready, capture_output=True).returncode == 0)
        yield file
        stack.stop("kube-apiserver", kill=True)


def test_it_installs_and_upgrades_under_the_restricted_level(kubeconfig):
    kubectl = partial(run, "kubectl", "--kubeconfig", kubeconfig, "--cache-dir", kubeconfig.parent / "cache")
    helm = partial(run, "helm", "--kubeconfig", kubeconfig)
    kubectl("create", "namespace", "strict")
    kubectl(
        "label",
        "namespace",
        "strict",
        *(f"pod-security.kubernetes.io/{m}=restricted" for m in ("enforce", "warn")),
    )
    kubectl("create", "serviceaccount", "default")

    # Hooks would wait for a pod. KEDA's and KubeRay's kinds are not installed.
    built_in = [
        "--values",
        EVERYTHING,
        "--set",
        "keda.enabled=false,ray.enabled=false,services.judging.replicas=3",
    ]
    for step in (["install", "cohortsim", CHART], ["upgrade", "cohortsim", CHART, *built_in]):
        assert "PodSecurity" not in helm(*step, "--no-hooks").stderr
    deployments = json.loads(kubectl("get", "deployments", "--output", "json").stdout)["items"]
    replicas = {item["metadata"]["name"]: item["spec"]["replicas"] for item in deployments}
    assert replicas == {f"cohortsim-{name}": 3 if name == "judging" else 1 for name in SERVICES}

    # The level is enforced only on pods, so every one that the chart could lead to is put to the server.
    def admit(specs):
        pods = [
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": n}, "spec": spec}
            for n, spec in specs.items()
        ]
        return kubectl("create", "--dry-run=server", "--filename", "-", text=yaml.safe_dump_all(pods)).stdout

    specs = pod_specs(rendered(yaml.safe_load(EVERYTHING.read_text())))
    assert admit(specs).count("created") == len(SERVICES) + 4
    del specs["runs"]["securityContext"]
    with pytest.raises(AssertionError, match="violates PodSecurity"):
        admit(specs)


@pytest.mark.parametrize(
    "values", [{"auth": {"secret": ""}}, {"kafak": {}}, {"services": {"runs": {"replicas": "two"}}}]
)
def test_the_schema_refuses(values):
    with pytest.raises(AssertionError, match="schema"):
        rendered(values)


def test_large_numbers_reach_the_services_whole():
    [container] = pod_specs(rendered({"model": {"dailyTokens": 20_000_000}}))["runs"]["containers"]
    assert {"name": "COHORTSIM_DAILY_TOKENS", "value": "20000000"} in container["env"]
