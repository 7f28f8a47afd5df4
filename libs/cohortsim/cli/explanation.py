"""What `explain` prints."""

from collections import Counter
from textwrap import indent

from cohortsim.cli.files_display import say
from cohortsim.report.explanation import Call, Evidence, Explanation

MOST_EVIDENCE = 12


def show(chain: Explanation, full: bool) -> None:
    row, forecast = chain.result, chain.prediction
    say(
        f"{row.student_id} on {row.task_id} ({chain.course}, preset {chain.preset}, seed {chain.seed})",
        "bold",
    )
    _evidence(chain, full)
    _step("2. Mapped concepts")
    for state in chain.concepts:
        say(f"  {state.level:4.0%}  {state.concept}. {state.summary}".rstrip())
    _step("3. Retrieved record")
    for at in chain.retrieved:
        say(f"  {_record(at, chain.evidence[at])}")
        _code(chain.evidence[at].code)
    if not chain.retrieved:
        say("  None.")
    _step("4. Prediction")
    basis = (
        f"from {forecast.first_attempts} real first attempts"
        if forecast.first_attempts
        else "a task with no history"
    )
    say(f"  Chance of passing: {forecast.p_correct:.0%}.")
    say(f"  For an average student: {forecast.average_p_correct:.0%} ({basis}).")
    say(f"  Sampled: {forecast.sampled_verdict}. {forecast.behavior}")
    _beam(chain, full)
    _calls(chain.calls, full)
    _step("7. Result")
    standing = "verified by execution" if row.verified else "NOT VERIFIED"
    say(f"  {_outcome(row.verdict, row.failed_tests)}: {standing}.")
    say(f"  {row.behavior} {row.note or ''}".rstrip())
    _code(row.code or "")
    if chain.real:
        _step(f"What the student really handed in: {chain.real.verdict}")
        _code(chain.real.code)


def _evidence(chain: Explanation, full: bool) -> None:
    _step(f"1. Evidence: {len(chain.evidence)} submissions")
    mapped = {state.concept for state in chain.concepts}
    numbered = list(enumerate(chain.evidence))
    bearing = [(at, seen) for at, seen in numbered if mapped & {*seen.good, *seen.bad}][-MOST_EVIDENCE:]
    if not numbered:
        say("  None: this learner is synthetic, or new.")
    elif not full and len(bearing) < len(numbered):
        say(f"  The latest {len(bearing)} that bear on the mapped concepts; --full shows all.")
    for at, seen in numbered if full else bearing:
        say(f"  {_record(at, seen)}")


def _beam(chain: Explanation, full: bool) -> None:
    _step("5. Beam candidates")
    for candidate in chain.beam:
        ran = _outcome(candidate.verdict, candidate.failed_tests) if candidate.verdict else "not executed"
        marks = " (unstable)" * (candidate.stable is False) + " <- chosen" * candidate.chosen
        source = candidate.mistake or ("written by the model" if candidate.by_model else "no mistake")
        say(f"  round {candidate.round}  score {candidate.score:.2f}  {source}: {ran}{marks}")
        _code((candidate.program or "") if full else "")
    if not chain.beam:
        say("  None.")


def _calls(calls: list[Call], full: bool) -> None:
    _step("6. Model calls")
    background = Counter(call.role for call in calls if call.purpose == "prototype" and not full)
    if background:
        roles = ", ".join(f"{count} {role}" for role, count in background.items())
        say(f"  To build the student's prototype: {roles}. --full shows these, and every prompt.")
    for call in (call for call in calls if full or call.purpose != "prototype"):
        tokens = f"{call.prompt_tokens} + {call.completion_tokens} tokens{', reused' * call.reused}"
        say(f"  {call.role}, for the {call.purpose}: {call.model}, {tokens}, ended by {call.ending}")
        _code(f"{call.prompt}\n-> {call.reply}" if full else call.reply[:300])
    if not calls:
        say("  None.")


def _record(at: int, seen: Evidence) -> str:
    blame = f", blamed on {', '.join(seen.bad)}" if seen.bad else ""
    return f"#{at + 1} {seen.task_id}: {seen.verdict}{blame}"


def _outcome(verdict: str, failed_tests: list[str]) -> str:
    return f"{verdict}, failing {', '.join(failed_tests)}" if failed_tests else verdict


def _step(title: str) -> None:
    say(f"\n{title}", "bold")


def _code(code: str) -> None:
    if code.strip():
        say(indent(code.strip("\n"), "    | ", lambda _: True), "cyan")
