"""Holds 2,000 learners against the example service on loopback, while it fails and stalls on purpose.

python -m loadtests.drive_example COURSE DIR
"""

import subprocess
import sys
from contextlib import contextmanager

from tests.support import command

LOAD = "--learners 2000 --seconds 60 --rate 200 --timeout 5 --min-achieved 0.9"


@contextmanager
def example_service(course, *options):
    with subprocess.Popen(
        command("curriculum", "example", course, *options), stdout=subprocess.PIPE, text=True
    ) as service:
        try:
            yield service.stdout.readline().strip()
        finally:
            service.kill()


if __name__ == "__main__":
    folder, out = sys.argv[1:]
    with example_service(folder, "--fail", 0.01, "--stall", 0.002) as url:
        sys.exit(
            subprocess.call(command("curriculum", "drive", folder, "--out", out, "--url", url, *LOAD.split()))
        )
