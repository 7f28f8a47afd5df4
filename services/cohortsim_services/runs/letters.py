"""Dead letters."""

import asyncio
from collections.abc import Iterable

from cohortsim.errors import NotFoundError
from cohortsim.events.letters import Letter, open_letters
from cohortsim.v1 import services_pb2 as rpc
from cohortsim.v1.events_pb2 import DeadLetterRetried, EventDeadLettered
from cohortsim_services.host.service import BaseService

MOST_LISTED = 1000


class Letters(BaseService):
    async def list_dead_letters(self, request: rpc.ListDeadLettersRequest) -> rpc.ListDeadLettersResponse:
        letters = await self._open(request.course)
        shown = (
            rpc.DeadLetter(
                id=envelope.id,
                course=envelope.course,
                run=envelope.run,
                event_type=content.event.data.TypeName(),
                handler=content.handler,
                cause=content.cause,
                time=envelope.time,
            )
            for envelope, content in letters[:MOST_LISTED]
        )
        return rpc.ListDeadLettersResponse(letters=shown, total=len(letters))

    async def retry_dead_letters(self, request: rpc.RetryDeadLettersRequest) -> rpc.RetryDeadLettersResponse:
        letters = {letter.envelope.id: letter for letter in await self._open(request.course)}
        if unknown := [name for name in request.ids if not self.replica.log.get(name)]:
            raise NotFoundError(f"no dead letter {unknown[0][:200]!r}")
        chosen = [letter for name, letter in letters.items() if not request.ids or name in request.ids]
        await self.send_again(chosen)
        return rpc.RetryDeadLettersResponse(retried=len(chosen))

    async def send_again(self, letters: Iterable[Letter]) -> None:
        """A record that could not be read has nothing to send, so its letter is only closed."""
        if letters := list(letters):
            events = [letter.content.event for letter in letters if letter.content.event.HasField("data")]
            for event in events:
                event.redelivery += 1
            await asyncio.to_thread(self.replica.log.send, events)
            await self.facts.record(letter.retried() for letter in letters)

    async def _open(self, course: str) -> list[Letter]:
        await self.replica.catch_up(EventDeadLettered, DeadLetterRetried)
        letters = (
            letter for letter in open_letters(self.replica.log) if course in ("", letter.envelope.course)
        )
        return sorted(letters, key=lambda letter: letter.envelope.time.ToNanoseconds())
