"""Fits the explicit executor's weights, and prints them for cac/weights.py.

python -m loadtests.cac_fit QUESTIONS [--most N]

Every explanation is a memory, and no question sees the memory that was written for it.
A penalty holds the weights to giving the right option no lead when the memories are random.
"""

import argparse
import random
from itertools import islice

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from cohortsim.cac.agent import Problem
from cohortsim.cac.knowledge import Cue
from cohortsim.cac.weights import RELEVANCE, SUPPORT
from cohortsim.course.questions import Question
from cohortsim.embedded.cac.session import question_bank
from loadtests.cac_retrieval import explained, mind_of, without, workshop

SPAN, OPTIONS, GAPS = 12, 4, 100
RIDGE, ON_OWN_FACT, NO_LEAD = 0.05, 0.1, 3


def examples(parts, questions, asked):
    mind, reader = mind_of(parts, explained(questions)), parts.explicit.reader
    texts = sorted({memory.text for memory in mind.base.memories})
    for question in (each for each in asked if len(each.options) == OPTIONS):
        problem = Problem.of(question)
        found = without(mind, question).recall(Cue(problem.stem, problem.text), SPAN)
        relevance, support = np.zeros((SPAN, len(RELEVANCE))), np.zeros((SPAN, OPTIONS, len(SUPPORT)))
        own, absent = np.zeros(SPAN), np.where(np.arange(SPAN) < len(found), 0, -50)
        for place, each in enumerate(found):
            evidence = reader.evidence(problem, each.memory.text)
            relevance[place], support[place] = [each.goal_match, *evidence.relevance], evidence.support
            own[place] = each.memory.text == question.explanation
        drawn = random.Random(question.stem).sample(texts, 4)
        blind = np.mean([reader.evidence(problem, text).support for text in drawn], axis=0)
        right = np.eye(OPTIONS)[question.answer]
        yield relevance, support, own, absent, right, blind[question.answer] - blind.mean(axis=0)


def with_gaps(questions):
    """Plain recall: a fact with its last words left out. Exams alone would teach distrust of quotes."""
    chance = random.Random(0)
    facts = sorted({each.explanation for each in questions if len(each.explanation.split()) > 5})
    for number, fact in enumerate(chance.sample(facts, min(400, len(facts)))):
        cut = chance.randint(1, 2)
        endings = [" ".join(each.split()[-cut:]) for each in (fact, *chance.sample(facts, OPTIONS - 1))]
        stem = " ".join(word for word in fact.split()[:-cut] if chance.random() < 0.7)
        if stem and len(set(endings)) == OPTIONS:
            yield Question(question_id=f"gap{number}", stem=stem, options=endings, answer=0, explanation=fact)


def fit(relevance, support, own, absent, right, leads, no_lead=NO_LEAD):
    count, lead, has_own = len(RELEVANCE), leads.mean(axis=0), own.any(axis=1)

    def votes(weights):
        attention = relevance @ weights[:count] + absent
        return softmax(attention, axis=1), softmax(
            attention[..., None] + support @ weights[count:], axis=(1, 2)
        )

    def loss(weights):
        attention, joint = votes(weights)
        wanted = joint * right[:, None]
        chance, gap = wanted.sum(axis=(1, 2)), lead @ weights[count:]
        slope = joint - wanted / chance[:, None, None]
        by_memory = slope.sum(axis=2) + ON_OWN_FACT * (attention - own) * has_own[:, None]
        value = -np.log(chance).sum() - ON_OWN_FACT * np.log((attention * own).sum(axis=1)[has_own]).sum()
        gradient = np.r_[
            np.tensordot(by_memory, relevance, 2),
            np.tensordot(slope, support, 3) + 2 * no_lead * len(right) * gap * lead,
        ]
        return value + RIDGE * weights @ weights + no_lead * len(
            right
        ) * gap**2, gradient + 2 * RIDGE * weights

    weights = minimize(loss, np.zeros(count + len(SUPPORT)), jac=True, method="L-BFGS-B").x
    return weights, (votes(weights)[1].sum(axis=1).argmax(axis=1) == right.argmax(axis=1)).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions")
    parser.add_argument("--most", type=int)
    arguments = parser.parse_args()
    bank = question_bank(arguments.questions)
    rows = examples(workshop(), bank, [*bank[: arguments.most], *islice(with_gaps(bank), GAPS)])
    weights, accuracy = fit(*map(np.array, zip(*rows, strict=True)))
    for name, weight in zip([*RELEVANCE, *SUPPORT], weights, strict=True):
        print(f'    "{name}": {weight:.1f},')
    print(f"Accuracy on these questions: {accuracy:.3f}")


if __name__ == "__main__":
    main()
