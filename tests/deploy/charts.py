"""Renders the chart."""

import json
import subprocess

import yaml

from tests.support import ROOT, tool

CHART = ROOT / "charts" / "cohortsim"
EVERYTHING = CHART / "ci" / "everything-values.yaml"


def run(name, *arguments, text=None):
    done = subprocess.run(
        [tool(name), *map(str, arguments)], input=text, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done


def rendered(values):
    output = run("helm", "template", "cohortsim", CHART, "--values", "-", text=json.dumps(values)).stdout
    return list(filter(None, yaml.safe_load_all(output)))


def pod_specs(manifests):
    """By name, wherever one is held."""
    specs = {}
    for manifest in manifests:
        name, spec = manifest["metadata"]["name"].removeprefix("cohortsim-"), manifest["spec"]
        if manifest["kind"] == "RayCluster":
            groups = {"ray-head": spec["headGroupSpec"], "ray-worker": spec["workerGroupSpecs"][0]}
            specs |= {node: group["template"]["spec"] for node, group in groups.items()}
        elif "template" in spec or "containers" in spec:
            specs[name] = spec["template"]["spec"] if "template" in spec else spec
    return specs
