"""Serves a GGUF file on loopback, in a process that ends when its parent does."""

import json
import os
import secrets
import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from cohortsim.errors import InputError

SLOTS = 4
TOKENS_PER_SLOT = 4096
# Prompts about one task start alike, and reading a prompt is most of the work.
PROMPT_CACHE_MB = 3072


class LocalServer:
    def __init__(self, file: Path, threads: int) -> None:
        self.key = secrets.token_hex(16)
        command = [sys.executable, "-m", __name__]
        self._process = Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True, start_new_session=True
        )
        assert self._process.stdin
        assert self._process.stdout
        print(json.dumps([str(file), threads, self.key]), file=self._process.stdin, flush=True)
        address = next((line.strip() for line in self._process.stdout if line.startswith("http://")), None)
        if not address:
            self.close()
            raise InputError(f"{file}: llama.cpp could not load this model")
        self.url = f"{address}/v1"

    def close(self) -> None:
        self._process.communicate()


def _serve() -> None:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path, threads, key = json.loads(sys.stdin.readline())
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    params.n_parallel, params.n_ctx = SLOTS, SLOTS * TOKENS_PER_SLOT
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.cache_ram_mib, params.verbosity = PROMPT_CACHE_MB, 0
    params.ui = params.endpoint_slots = False
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    sys.stdin.read()
    os._exit(0)  # Without waiting for replies that nobody will read.


if __name__ == "__main__":
    _serve()
