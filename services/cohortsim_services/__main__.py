"""`cohortsim-service NAME` runs one service until SIGTERM. `cohortsim-service topics` only creates topics."""

import argparse
import asyncio
import sys
from importlib import import_module

from cohortsim.errors import CohortsimError
from cohortsim.process import tune

SERVICES = ("runs", "graph", "mapping", "prediction", "refinement", "judging", "cac-agent", "cac-teacher")
FIRST_PORT = 50051


def main() -> None:
    parser = argparse.ArgumentParser(prog="cohortsim-service", description=__doc__)
    parser.add_argument("name", choices=[*SERVICES, "topics"])
    name = parser.parse_args().name
    tune()
    try:
        from cohortsim.events.kafka.cluster import Cluster
        from cohortsim.events.kafka.log import reachable
        from cohortsim_services.host.server import serve
    except ImportError:
        sys.exit("error: the services need cohortsim's `services` extra: pip install '.[services]'")
    try:
        if name == "topics":
            with reachable(cluster := Cluster.read()):
                cluster.create_topics()
        else:
            module = import_module(f"cohortsim_services.{name.replace('-', '_')}")
            asyncio.run(serve(name, module.Service, FIRST_PORT + SERVICES.index(name)))
    except CohortsimError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
