"""Runs one preset with a real model on a small held-out sample, and prints its figures.

python -m loadtests.model_quality COURSE OUT --preset hybrid --model local --tasks 4 --targets 40
"""

import argparse
import time
from contextlib import closing
from pathlib import Path
from statistics import fmean

import cohortsim
from cohortsim.course.verdicts import fulfils
from cohortsim.events.sqlite import SqliteLog
from cohortsim.judging.metrics import bleu_4, rouge_l
from cohortsim.languages.trees import tokens
from cohortsim.v1.events_pb2 import Event, SolutionsRefined
from loadtests.samples import first_fold


def fidelity(rows, truth):
    pairs = [(row, truth[row.student_id, row.task_id]) for row in rows]
    return {
        "targets": len(pairs),
        "with code": sum(row.code is not None for row in rows),
        "verified": sum(row.verified for row in rows),
        "accuracy": fmean((row.p_correct >= 0.5) == (real.verdict == "correct") for row, real in pairs),
        "simulated pass rate": fmean(row.verdict == "correct" for row in rows),
        "real pass rate": fmean(real.verdict == "correct" for _, real in pairs),
        "ROUGE-L": fmean(rouge_l(tokens(row.code or ""), tokens(real.code)) for row, real in pairs),
        "BLEU-4": fmean(bleu_4(row.code or "", real.code) for row, real in pairs),
    }


def requested_failures(out, rows):
    """How often a requested failure was there: at the first try, and after execution chose."""
    with closing(SqliteLog(out / "log.sqlite")) as log:
        stored = log._db.execute(
            "SELECT envelope FROM events WHERE kind LIKE '%.SolutionsRefined' ORDER BY position"
        )
        batches = [
            SolutionsRefined.FromString(Event.FromString(envelope).data.value) for (envelope,) in stored
        ]
    attempts = {(a.student_id, a.task_id): a for batch in batches for a in batch.attempts}
    pairs = [(row, attempts[row.student_id, row.task_id]) for row in rows if row.verified]
    asked = [(row, attempt) for row, attempt in pairs if attempt.prediction.verdict != "correct"]
    return {
        "failures asked for": len(asked),
        "there at the first try": sum(
            any(c.round == 1 and c.execution and c.score >= 0.8 for c in a.solution.beam[:1])
            for _, a in asked
        ),
        "there in the end": sum(fulfils(row.verdict, attempt.prediction.verdict) for row, attempt in asked),
        "written by the model": sum(attempt.solution.by_model for _, attempt in asked),
        "passes asked for": len(pairs) - len(asked),
        "passes there": sum(row.verdict == a.prediction.verdict == "correct" for row, a in pairs),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("out", type=Path, help="one folder for each preset")
    parser.add_argument("--preset")
    parser.add_argument("--model")
    parser.add_argument("--students", type=int)
    parser.add_argument("--tasks", type=int)
    parser.add_argument("--targets", type=int)
    options = parser.parse_args()
    split = first_fold(options.course, options.students, options.tasks, options.targets)
    settings = cohortsim.Settings.of(preset=options.preset, model=options.model)
    started = time.monotonic()
    done = cohortsim.simulate(split.visible, options.out, targets=split.truth, settings=settings)
    rows, usage = list(done.results()), done.summary.models.values()
    cost = {
        "calls": sum(role.calls for role in usage),
        "tokens": sum(role.prompt_tokens + role.completion_tokens for role in usage),
        "repairs": sum(role.repairs for role in usage),
        "minutes": (time.monotonic() - started) / 60,
    }
    for name, value in (fidelity(rows, split.truth) | requested_failures(options.out, rows) | cost).items():
        print(f"{name}: {round(value, 3)}")


if __name__ == "__main__":
    main()
