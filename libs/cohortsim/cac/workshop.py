"""Builds agents and teachers from a run's options."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from cohortsim.cac.agent import Agent, Executor
from cohortsim.cac.by_model import ModelExecutor
from cohortsim.cac.evidence import Reader
from cohortsim.cac.explicit import ExplicitExecutor
from cohortsim.cac.inputs import CacSettings
from cohortsim.cac.knowledge import KnowledgeBase
from cohortsim.cac.memories import Memory
from cohortsim.cac.model_teacher import ModelTeacher
from cohortsim.cac.retrieval import PLAIN, Mind, Selectivity
from cohortsim.cac.teaching import Teacher, TextTeacher
from cohortsim.events.envelope import Scope
from cohortsim.models.gateway import Cast, Gateway
from cohortsim.models.ports import TokenEmbedder, VectorStore


class Workshop:
    def __init__(
        self, embedder: TokenEmbedder, open_store: Callable[[int], VectorStore], gateway: Gateway
    ) -> None:
        self.embedder, self.open_store, self._gateway = embedder, open_store, gateway
        self.explicit = ExplicitExecutor(Reader(embedder))

    @contextmanager
    def agent(self, scope: Scope, settings: CacSettings, memories: Sequence[Memory]) -> Iterator[Agent]:
        is_plain = settings.retrieval == "plain"
        with closing(KnowledgeBase(self.embedder, self.open_store, either_key=is_plain)) as base:
            base.add(memories)
            yield Agent(Mind(base, PLAIN if is_plain else Selectivity()), self.executor(scope, settings))

    def executor(self, scope: Scope, settings: CacSettings) -> Executor:
        cast = Cast(self._gateway, scope, settings.cast)
        return ModelExecutor(cast) if settings.executor == "model" else self.explicit

    def teacher(self, scope: Scope, settings: CacSettings, mind: Mind) -> Teacher:
        if settings.teacher == "model":
            return ModelTeacher(Cast(self._gateway, scope, settings.cast), mind, settings.tool_calls)
        return TextTeacher(settings.subgoal)
