"""Where the agent and the teacher meet their adapters."""

from cohortsim.cac.stage import CacStage
from cohortsim.cac.workshop import Workshop
from cohortsim.events.facts import Facts
from cohortsim.models.embeddings import MiniLm
from cohortsim.models.gateway import Gateway
from cohortsim.models.qdrant import QdrantIndex
from cohortsim.settings import Settings


def cac_stage(facts: Facts, settings: Settings, gateway: Gateway) -> CacStage:
    return CacStage(facts, Workshop(MiniLm(settings.cache_dir), QdrantIndex(settings).collection, gateway))
