"""Compiles a question bank with the defaults, and measures time, growth and what is learnt.

python -m loadtests.cac_scale FOLDER [--most N] [--retrieval plain] [--no-textbook] [--out DIR]

FOLDER holds train.jsonl, dev.jsonl and textbook.txt.
"""

import argparse
import asyncio
import resource
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from cohortsim.cac.agent import Agent, choice_of
from cohortsim.cac.answers import accuracy
from cohortsim.cac.audit import ScrambledMind
from cohortsim.cac.inputs import CacSettings
from cohortsim.cac.memories import read_memories
from cohortsim.embedded.cac.auditing import cac_audit
from cohortsim.embedded.cac.compiling import cac_compile
from cohortsim.embedded.cac.session import question_bank
from loadtests.cac_retrieval import mind_of, workshop


def compile_timed(questions, out, textbook, settings):
    cpu, started = {}, time.monotonic()
    summary = cac_compile(
        questions,
        out / "kb.jsonl",
        out,
        textbook=textbook,
        settings=settings,
        progress=lambda _, done, __: cpu.setdefault(done, time.process_time()),
    )
    print(summary.model_dump(exclude={"growth", "failed", "models"}))
    print(f"{time.monotonic() - started:.0f} s, {time.process_time():.0f} s of CPU")
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB at most")
    tenth = summary.questions // 10
    each = [round(1000 * (cpu[(n + 1) * tenth] - cpu[n * tenth]) / tenth) for n in range(10)]
    print(f"CPU ms a question, by tenths: {each}")
    print(f"Ten times the questions take {sum(each) / each[0]:.1f} times as long", flush=True)


async def probe(questions, memories):

    async def score(agent):
        return accuracy(questions, [choice_of(await agent.solve(question)) for question in questions])

    for size in (len(memories) // 10, len(memories)):
        parts, started = workshop(), time.process_time()
        mind = mind_of(parts, memories[:size])
        share = await score(Agent(mind, parts.explicit))
        print(f"{size} memories: accuracy {share}, {time.process_time() - started:.1f} s of CPU")
    forced = Agent(ScrambledMind(mind.base, mind.selectivity), replace(parts.explicit, least_likeness=-1))
    print(f"Random memories, and made to choose: {await score(forced)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--most", type=int)
    parser.add_argument("--retrieval", default="selective")
    parser.add_argument("--no-textbook", action="store_true")
    parser.add_argument("--out", type=Path)
    given = parser.parse_args()
    settings, dev = CacSettings(retrieval=given.retrieval), given.folder / "dev.jsonl"
    with tempfile.TemporaryDirectory() as scratch:
        out, train = given.out or Path(scratch), Path(scratch, "train.jsonl")
        train.write_text("".join((given.folder / "train.jsonl").read_text().splitlines(True)[: given.most]))
        compile_timed(train, out, None if given.no_textbook else given.folder / "textbook.txt", settings)
        audit = cac_audit(dev, out / "kb.jsonl", out, settings=settings)
        print("dev:", audit.model_dump(exclude={"leaks", "unused", "reuse"}), flush=True)
        if given.retrieval == "selective":
            asyncio.run(probe(question_bank(dev), read_memories(out / "kb.jsonl")))


if __name__ == "__main__":
    main()
