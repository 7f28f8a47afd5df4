"""Two ways of awaiting costly work so that none of it is wasted."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable
from typing import Generic, TypeVar, cast

T = TypeVar("T")


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Like `gather`, but a failure is raised only when the rest have finished and are on record."""
    results = await asyncio.gather(*work, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return cast(list[T], results)


class SharedWork(Generic[T]):
    """Whoever asks for work that is already under way waits for that."""

    def __init__(self) -> None:
        self._under_way: dict[Hashable, asyncio.Future[T]] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._under_way

    async def join(self, key: Hashable, start: Callable[[], Awaitable[T]]) -> T:
        if key not in self._under_way:
            self._under_way[key] = asyncio.ensure_future(start())
            self._under_way[key].add_done_callback(lambda _: self._under_way.pop(key))
        return await asyncio.shield(self._under_way[key])
