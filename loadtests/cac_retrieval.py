"""How often retrieval puts a question's own fact first, as the knowledge base grows.

python -m loadtests.cac_retrieval QUESTIONS

Each explanation is one memory. `taught` keeps the memory written for the question. `unseen` hides it, and
asks only questions whose fact was also written down for another.
"""

import random
import sys
from collections import Counter
from dataclasses import replace

from cohortsim.cac.agent import Problem
from cohortsim.cac.knowledge import Cue, KnowledgeBase
from cohortsim.cac.memories import Memory
from cohortsim.cac.retrieval import PLAIN, Mind, Selectivity
from cohortsim.cac.wiring import cac_stage
from cohortsim.embedded.cac.session import question_bank
from cohortsim.settings import Settings

SIZES, ASKED, SPAN = (500, 5000), 400, 12
FULL = Selectivity()
LADDER = {
    "plain: either key": PLAIN,
    "both keys": PLAIN._replace(floor=FULL.floor),
    "+ one place a text": FULL._replace(fan=0, lexical=0),
    "+ crowded goals discounted": FULL._replace(lexical=0),
    "+ lexical match": FULL,
    "+ reranked by the executor": FULL,
}


def workshop():
    return cac_stage(None, Settings.read(), None).workshop


def explained(questions):
    return [Memory(text=q.explanation, goal=q.stem, source=q.question_id) for q in questions if q.explanation]


def mind_of(parts, memories, either_key=False):
    base = KnowledgeBase(parts.embedder, parts.open_store, either_key)
    base.add(memories)
    return Mind(base, FULL)


def without(mind, question):
    return replace(mind, lacks=lambda memory: memory.source == question.question_id)


def ranks(mind, question, executor):
    problem = Problem.of(question)
    found = mind.recall(Cue(problem.stem, problem.text), SPAN)
    if executor:
        facts, relevance, _ = executor.weigh(problem, found)
        found = [facts[place] for place in (-relevance).argsort()] if facts else []
    texts = [each.memory.text for each in found]
    return question.explanation in texts[:1], question.explanation in texts


def main():
    parts, bank = workshop(), question_bank(sys.argv[1])
    print(f"| memories | retrieval | taught: first | unseen: first | unseen: in the top {SPAN} |")
    for size in SIZES:
        memories = explained(bank[:size])
        counts = Counter(memory.text for memory in memories)
        shared = [question for question in bank[:size] if counts[question.explanation] > 1]
        asked = random.Random(0).sample(shared, min(ASKED, len(shared)))
        minds = {either: mind_of(parts, memories, either) for either in (True, False)}
        for name, selectivity in LADDER.items():
            mind = replace(minds[selectivity is PLAIN], selectivity=selectivity)
            executor = parts.explicit if "reranked" in name else None
            rows = [(ranks(mind, q, executor)[0], *ranks(without(mind, q), q, executor)) for q in asked]
            shares = " | ".join(f"{sum(column) / len(rows):.2f}" for column in zip(*rows, strict=True))
            print(f"| {len(memories):,} | {name} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
