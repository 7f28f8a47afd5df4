"""Serves the teacher's tools over MCP, on standard input and output."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from cohortsim.cac import tools
from cohortsim.cac.desk import Desk
from cohortsim.cac.inputs import CacSettings
from cohortsim.cac.memories import Memory, Text
from cohortsim.embedded.cac.session import DEFAULTS, Place, finish, question_bank, session
from cohortsim.errors import CohortsimError
from cohortsim.models.prompts import render

if TYPE_CHECKING:
    from mcp.server import MCPServer


def cac_mcp(
    questions: Place,
    kb: Place,
    out: Place,
    *,
    settings: CacSettings = DEFAULTS,
    max_tokens: int | None = None,
) -> None:
    """Returns when the client hangs up."""
    bank = question_bank(questions)

    async def work() -> None:
        async with session(kb, out, max_tokens) as here:
            here.journal.read(may_be_new=True)
            with Desk(here.stage.workshop, here.journal, settings, bank) as desk:
                await _server(desk).run_stdio_async()

    finish(work())


def _server(desk: Desk) -> "MCPServer":
    from mcp.server import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError

    server = MCPServer("cohortsim-cac", instructions=render("cac_mcp", {}), log_level="WARNING")
    one_at_a_time = asyncio.Lock()

    @asynccontextmanager
    async def turn() -> AsyncIterator[None]:
        try:
            async with one_at_a_time:
                yield
        except CohortsimError as error:
            raise ToolError(str(error)) from None

    @server.tool()
    async def failure(question_id: str = "") -> dict[str, object]:
        """A question that the agent fails, by default the first, with its trace and the fault."""
        async with turn():
            return await desk.failure(question_id)

    @server.tool()
    async def retrieve(
        goal: Text, working_memory: Text, count: Annotated[int, Field(ge=1, le=20)] = 5
    ) -> list[dict[str, object]]:
        """What the agent would retrieve in this state, the most active first."""
        async with turn():
            return tools.trial_retrieval((await desk.gate()).agent.mind, goal, working_memory, count)

    @server.tool()
    async def similarity(first: Text, second: Text) -> float:
        """The cosine between two sentences' embeddings."""
        async with turn():
            return tools.similarity((await desk.gate()).agent.mind, first, second)

    @server.tool()
    async def submit(
        question_id: str, memories: Annotated[list[Memory], Field(max_length=10)]
    ) -> dict[str, object]:
        """Append memories to the knowledge base, if the gate allows. If not, it says why."""
        async with turn():
            return await desk.submit(question_id, memories)

    return server
