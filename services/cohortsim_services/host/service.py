"""What a service's module supplies to the host."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import ClassVar

from google.protobuf.descriptor import ServiceDescriptor

from cohortsim.events.delivery import Handler
from cohortsim.events.kafka.cluster import Kind
from cohortsim_services.host.replica import Replica


class BaseService(ABC):
    """Each RPC is a method with its name in snake case, which takes the request and gives the response."""

    api: ClassVar[ServiceDescriptor]
    # The kinds of event that it looks up, beyond a course's own.
    reads: ClassVar[Sequence[Kind]]

    def __init__(self, replica: Replica) -> None:
        self.replica, self.facts, self.stages = replica, replica.facts, replica.stages

    async def prepare(self, resources: AsyncExitStack) -> str:
        """Why it must not serve, if anything."""
        return ""

    def stop_paying(self) -> None:
        """On SIGTERM, model calls in flight finish, and queued ones are left to other replicas."""
        self.replica.till.closed = True

    @abstractmethod
    def handlers(self) -> list[Handler]: ...
