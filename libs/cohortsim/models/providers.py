"""Turns `openai:NAME` or `local:SOURCE` into an endpoint, when it is first needed."""

import os
from contextlib import AsyncExitStack

from cohortsim.errors import HaltError, InputError
from cohortsim.models.gateway import Endpoint
from cohortsim.settings import Settings

# On a CPU, a long reply among others takes many minutes.
LOCAL_TIMEOUT = 3600


class Providers:
    def __init__(self, settings: Settings, resources: AsyncExitStack) -> None:
        self._settings = settings
        self._resources = resources
        self._failed: dict[str, HaltError] = {}

    def connect(self, spec: str) -> Endpoint:
        provider, _, model = spec.partition(":")
        if spec not in self._failed:
            try:
                return self._local(model) if provider == "local" else self._remote()
            except InputError as error:
                self._failed[spec] = HaltError(str(error))
        raise self._failed[spec]

    def _remote(self) -> Endpoint:
        url, key = os.getenv("OPENAI_BASE_URL") or None, os.getenv("OPENAI_API_KEY")
        if not (url or key):
            raise InputError("set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
        return self._endpoint(
            url, key or "none", self._settings.model_timeout, self._settings.model_concurrency
        )

    def _local(self, source: str) -> Endpoint:
        try:
            import xllamacpp  # noqa: F401  Missed here, it can be explained.

            from cohortsim.models.local.server import SLOTS, LocalServer
            from cohortsim.models.local.weights import gguf_file
        except ImportError:
            raise InputError(
                "a local model needs cohortsim's `local` extra: pip install '.[local]'"
            ) from None
        server = LocalServer(gguf_file(source, self._settings.cache_dir), self._settings.workers)
        self._resources.callback(server.close)
        return self._endpoint(server.url, server.key, LOCAL_TIMEOUT, SLOTS, local=True)

    def _endpoint(
        self, url: str | None, key: str, timeout: float, concurrency: int, local: bool = False
    ) -> Endpoint:
        import openai  # Slow to import, and most runs have no model.

        from cohortsim.models.endpoint import OpenAiEndpoint

        # Prompts for a local model must not travel through HTTP_PROXY.
        http = openai.DefaultAsyncHttpxClient(trust_env=not local)
        client = openai.AsyncOpenAI(base_url=url, api_key=key, timeout=timeout, http_client=http)
        self._resources.push_async_callback(client.close)
        return OpenAiEndpoint(client, concurrency, bounds_sizes=local)
