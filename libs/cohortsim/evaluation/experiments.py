"""The paper's experiments, each as a list of configurations of the `paper` preset."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from cohortsim.v1.events_pb2 import RunStarted, Variant

ExperimentName = Literal["methods", "ablations", "history", "beam", "records"]


class Configuration(NamedTuple):
    row: str
    column: str
    # Merged over the run's own options.
    changes: RunStarted


def _variant(**departures: Any) -> RunStarted:
    return RunStarted(variant=Variant(**departures))


PREDICTORS: Mapping[str, Mapping[str, Any]] = {
    "Random": {"retrieval": "random"},
    "Similarity": {"retrieval": "similarity"},
    "Level": {"retrieval": "none", "tells_level": True},
    "Level+Random": {"retrieval": "random", "tells_level": True},
    "Level+Similarity": {"retrieval": "similarity", "tells_level": True},
    "Prototype Mapping": {},
}
SOLVERS = {"IO": "io", "CoT": "cot", "Refine": ""}
ABLATIONS = {
    "1 no graph": _variant(retrieval="similarity"),
    "2 no global states": _variant(without_global_states=True),
    "3 no prediction": _variant(without_prediction=True),
    "4 no refinement": _variant(solver="cot"),
    "5 no self-evaluation": _variant(solver="unvalued"),
    "6 everything": _variant(),
}

# Tables 2, 3, 11, 12 and 10.
EXPERIMENTS: Mapping[str, list[Configuration]] = {
    "methods": [
        Configuration(row, column, _variant(**departures, solver=solver))
        for row, departures in PREDICTORS.items()
        for column, solver in SOLVERS.items()
    ],
    "ablations": [Configuration(row, "", changes) for row, changes in ABLATIONS.items()],
    "history": [
        Configuration(f"M={count}", "", RunStarted(past_records=count)) for count in (10, 20, 30, 40)
    ],
    "beam": [
        Configuration(f"B={width}", f"L={rounds}", RunStarted(beam_width=width, rounds=rounds))
        for width in (1, 2, 3)
        for rounds in (1, 2, 3, 4, 5)
    ],
    "records": [Configuration(f"{1 + more} retrieved", "", _variant(more_records=more)) for more in range(3)],
}
