"""What `hybrid` saves over `paper`, against one scripted endpoint with fixed latency.

python -m loadtests.model_cost COURSE
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cohortsim
from loadtests.samples import first_fold
from loadtests.scripted import ScriptedEndpoint

LEAST_RATIO, LEAST_BUSY = 5, 0.8


def measure(options, preset):
    """In a process of its own, so that neither preset warms the other's caches."""
    with (
        ScriptedEndpoint(options.latency, options.capacity) as endpoint,
        tempfile.TemporaryDirectory() as out,
    ):
        command = [sys.executable, "-m", "loadtests.model_cost", *sys.argv[1:], "--run", preset, out]
        started = time.monotonic()
        subprocess.run(command, env=os.environ | endpoint.environment, check=True, timeout=3600)
        seconds = time.monotonic() - started
        summary = cohortsim.Summary.model_validate_json(Path(out, "summary.json").read_text())
    figures = {
        "calls": sum(usage.calls for usage in summary.models.values()),
        "prompt tokens": sum(usage.prompt_tokens for usage in summary.models.values()),
        "seconds": round(seconds),
    }
    print(
        f"{preset}: {summary.attempts} attempts, {figures}, endpoint {endpoint.busy_share():.0%} busy",
        flush=True,
    )
    return figures, endpoint.busy_share()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course")
    parser.add_argument("--students", type=int, default=12)
    parser.add_argument("--latency", type=float, default=1.0)
    parser.add_argument(
        "--capacity", type=int, default=4, help="cohortsim is not told it, and learns it from 429s"
    )
    parser.add_argument("--run", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.run:
        split, (preset, out) = first_fold(options.course, options.students), options.run
        cohortsim.simulate(split.visible, out, targets=split.truth, preset=preset, model="openai:scripted")
        return
    (hybrid, busy), (paper, _) = measure(options, "hybrid"), measure(options, "paper")
    ratios = {name: paper[name] / hybrid[name] for name in paper}
    print("paper / hybrid:", ", ".join(f"{ratio:.1f}x {name}" for name, ratio in ratios.items()))
    sys.exit(min(ratios.values()) < LEAST_RATIO or busy < LEAST_BUSY)


if __name__ == "__main__":
    main()
