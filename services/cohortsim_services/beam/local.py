"""Starts a Ray of our own that talks to nothing but loopback.

Run as a module, it writes its address to a file and stays until SIGTERM.
"""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

QUIET = {"RAY_USAGE_STATS_ENABLED": "0"}
LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Joins the cluster at an address, or starts one. Ray must not have been imported yet."""
    is_local = address is None or address.startswith(("127.", "localhost"))
    os.environ.update(QUIET | (LOOPBACK if is_local else {}))
    options: dict[str, Any] = {"log_to_driver": False, "logging_level": "error"}
    if is_local:
        options["_node_ip_address"] = "127.0.0.1"
    if address is None:
        options |= {"include_dashboard": False, "num_cpus": 0, "object_store_memory": 256 << 20}
    with TemporaryDirectory(prefix="cohortsim-ray-") as home:
        # Without this file, Ray asks cloud metadata services where it is.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        if is_local:
            os.environ["HOME"] = home
        import ray

        try:
            on_sigterm = signal.getsignal(signal.SIGTERM)
            ray.init(address=address or "local", **options)
            signal.signal(signal.SIGTERM, on_sigterm)  # Ray's own would exit without draining.
            yield
        finally:
            ray.shutdown()


if __name__ == "__main__":
    with connected(None):
        import ray

        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        Path(sys.argv[1]).write_text(ray.get_runtime_context().gcs_address)
        signal.pause()
