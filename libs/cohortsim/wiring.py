"""The one place where stages meet their adapters. Every adapter starts only when it is first used."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass

from cohortsim.digests import code_digest, digest
from cohortsim.errors import SandboxError
from cohortsim.events.delivery import Handler
from cohortsim.events.facts import Facts
from cohortsim.graph.stage import GraphStage
from cohortsim.judging.executor import Executor
from cohortsim.judging.sandbox.jobs import Job, Report
from cohortsim.judging.sandbox.pool import Sandbox
from cohortsim.judging.stage import JudgingStage
from cohortsim.mapping.stage import MappingStage
from cohortsim.models.embeddings import MiniLm
from cohortsim.models.gateway import Endpoint, Gateway, Till
from cohortsim.models.limits import Budget
from cohortsim.models.providers import Providers
from cohortsim.models.qdrant import QdrantIndex
from cohortsim.prediction.stage import PredictionStage
from cohortsim.refinement.stage import RefinementStage
from cohortsim.settings import Settings
from cohortsim.telemetry.metrics import sandbox_runs


@dataclass(frozen=True)
class Pipeline:
    facts: Facts
    executor: Executor
    gateway: Gateway
    graph: GraphStage
    mapping: MappingStage
    prediction: PredictionStage
    refinement: RefinementStage
    judging: JudgingStage

    @property
    def handlers(self) -> list[Handler]:
        stages = self.graph, self.mapping, self.prediction, self.refinement, self.judging
        return [handler for stage in stages for handler in stage.handlers()]

    @property
    def method(self) -> str:
        """Names everything, other than its input, that a result depends on."""
        return digest(code_digest("."), self.graph.embedder.name)


@dataclass(frozen=True)
class CountedRunner:
    sandbox: Sandbox

    async def run(self, job: Job) -> Report:
        try:
            report = await self.sandbox.run(job)
        except SandboxError:
            sandbox_runs.add(1, {"outcome": "fault"})
            raise
        sandbox_runs.add(1, {"outcome": "ok"})
        return report


@asynccontextmanager
async def pipeline(
    facts: Facts,
    settings: Settings,
    connect: Callable[[str], Endpoint] | None = None,
    till: Till | None = None,
) -> AsyncIterator[Pipeline]:
    async with AsyncExitStack() as resources:
        embedder = MiniLm(settings.cache_dir)
        executor = Executor(facts, CountedRunner(resources.enter_context(closing(Sandbox(settings.workers)))))
        gateway = Gateway(
            facts, connect or Providers(settings, resources).connect, till or Budget(settings.max_tokens)
        )
        yield Pipeline(
            facts,
            executor,
            gateway,
            GraphStage(facts, embedder, gateway),
            MappingStage(facts, embedder, QdrantIndex(settings)),
            PredictionStage(facts, gateway),
            RefinementStage(facts, executor, gateway),
            JudgingStage(facts, executor),
        )
