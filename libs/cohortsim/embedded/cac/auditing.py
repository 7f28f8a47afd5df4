"""Audits a knowledge base on some questions."""

from pathlib import Path

from cohortsim.cac.agent import Agent
from cohortsim.cac.audit import Audit, conclude, examine
from cohortsim.cac.inputs import CacSettings
from cohortsim.course.rows import checked, keyword
from cohortsim.embedded.cac.session import (
    DEFAULTS,
    Place,
    finish,
    question_bank,
    refuse_to_overwrite,
    session,
)
from cohortsim.events.consumer import Progress, no_progress

ROWS = "audit.jsonl"


def cac_audit(
    questions: Place,
    kb: Place,
    out: Place,
    *,
    settings: CacSettings = DEFAULTS,
    against: str | None = None,
    max_tokens: int | None = None,
    progress: Progress = no_progress,
) -> Audit:
    """`against` names a second executor: `explicit`, or a model."""
    refuse_to_overwrite(Path(out, ROWS), questions, kb)
    bank, rival = question_bank(questions), DEFAULTS
    if against and keyword(against) != "explicit":
        rival = checked(CacSettings, {"executor": "model", "model": against}, "against")

    async def work() -> Audit:
        async with session(kb, out, max_tokens) as here:
            scope, (memories, _), findings = here.journal.scope, here.journal.read(), []
            with here.stage.workshop.agent(scope, settings, memories) as agent:
                other = Agent(agent.mind, here.stage.workshop.executor(scope, rival)) if against else None
                for question in bank:
                    findings.append(await examine(agent, other, question))
                    progress("auditing", len(findings), len(bank))
            here.write_rows(ROWS, findings)
            here.write_summary("audit.json", audit := conclude(bank, findings, memories, bool(against)))
            return audit

    return finish(work())
