"""The one place where stages meet their adapters."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass

from cohortsim.digests import code_digest, digest
from cohortsim.events.consumer import Handler
from cohortsim.events.facts import Facts
from cohortsim.events.log import Log
from cohortsim.graph.stage import GraphStage
from cohortsim.judging.executor import Executor
from cohortsim.judging.sandbox.pool import Sandbox
from cohortsim.judging.stage import JudgingStage
from cohortsim.mapping.stage import MappingStage
from cohortsim.models.embeddings import MiniLm
from cohortsim.models.gateway import Endpoint, Gateway
from cohortsim.models.limits import Budget
from cohortsim.models.providers import Providers
from cohortsim.models.qdrant import QdrantIndex
from cohortsim.prediction.stage import PredictionStage
from cohortsim.refinement.stage import RefinementStage
from cohortsim.settings import Settings


@dataclass(frozen=True)
class Pipeline:
    facts: Facts
    executor: Executor
    gateway: Gateway
    handlers: list[Handler]
    # Names everything, other than its input, that a result depends on.
    method: str


@asynccontextmanager
async def pipeline(
    log: Log, settings: Settings, connect: Callable[[str], Endpoint] | None = None
) -> AsyncIterator[Pipeline]:
    async with AsyncExitStack() as resources:
        facts, embedder = Facts(log), MiniLm(settings.cache_dir)
        executor = Executor(facts, resources.enter_context(closing(Sandbox(settings.workers))))
        gateway = Gateway(
            facts, connect or Providers(settings, resources).connect, Budget(settings.max_tokens)
        )
        stages = (
            GraphStage(facts, embedder, gateway),
            MappingStage(facts, embedder, QdrantIndex()),
            PredictionStage(facts, gateway),
            RefinementStage(facts, executor, gateway),
            JudgingStage(facts, executor),
        )
        handlers = [handler for stage in stages for handler in stage.handlers()]
        yield Pipeline(facts, executor, gateway, handlers, digest(code_digest("."), embedder.name))
