"""The teacher's two ways of probing (section 5.1.3). Its third tool, to submit, is the gate."""

from cohortsim.cac.knowledge import Cue
from cohortsim.cac.retrieval import Mind


def trial_retrieval(mind: Mind, goal: str, working_memory: str, count: int = 3) -> list[dict[str, object]]:
    return [
        {"text": each.memory.text, "kind": each.memory.kind, "activation": round(each.activation, 3)}
        for each in mind.recall(Cue(goal, working_memory), count)
    ]


def similarity(mind: Mind, first: str, second: str) -> float:
    one, other = mind.base.embedder.embed([first, second])
    return round(float(one @ other), 3)
