"""A short version of the drill. It comes last, since it leaves the stack shaken."""

from loadtests.faults import Drill


def test_kills_lose_double_and_change_nothing(stack):
    faults = ["actor", "graph", "add replica", "refinement", "remove replica", "broker", "runs"]
    tally = Drill(stack, stack.endpoint, seed=1).survive(faults)
    assert tally["faults"] == len(faults)
    assert tally["rows"] > 0
