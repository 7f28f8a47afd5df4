"""The names that each slot of a structure could have, and one student's order among them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cohortsim.draws import Floats, Keys
from cohortsim.refinement.luck import Luck, keyed
from cohortsim.v1.material_events_pb2 import Shares, Slot

# What each source adds to the share of the class that has a name in that place.
DONOR, COURSE, OWN, IN_STOCK = 0.05, 0.1, 0.2, 0.002
# How far a student's leaning moves a name, and how far chance does for a name that occurs once.
LEANING, CHANCE = 0.4, 8.0
STOCK = {
    "constant": ("MAX", "SIZE", "DIM"),
    "function": ("helper", "solve", "compute"),
    "array": ("values", "v", "s"),
    "character": ("c", "ch"),
    "counter": ("i", "j", "k"),
    "item": ("x", "item"),
    "input": ("n", "m", "num"),
    "result": ("result", "res"),
    "total": ("total", "acc"),
    "count": ("count", "k"),
}


def stock(role: str) -> tuple[str, ...]:
    return STOCK.get(role.split()[0], ("aux", "temp", "value"))


@dataclass(frozen=True)
class Shortlist:
    # Slot and name, with the weight of that pair and how often the slot occurs.
    pairs: list[tuple[int, str]]
    weights: Floats
    uses: Floats
    keys: Keys

    @classmethod
    def of(
        cls, slots: Sequence[Slot], own: Mapping[str, Mapping[str, float]], usual: Mapping[str, Shares]
    ) -> Self:
        weights: dict[tuple[int, str], float] = defaultdict(float)
        for number, slot in enumerate(slots):
            # Two programs' "second variable" may mean different things, and tasks usually name parameters.
            trust = 0.3 if slot.role.startswith(("variable", "constant", "function", "parameter")) else 1.0
            # The course matters as far as this task's class leaves the name open.
            doubt = max(0.0, 1 - sum(sorted(slot.shares.values()))) ** 2
            sources = (
                (1.0, slot.shares),
                (DONOR, {slot.name: 1.0} if slot.name else {}),
                (trust * COURSE * doubt, usual[slot.role].shares if slot.role in usual else {}),
                (trust * OWN, {} if slot.role.startswith("parameter") else own.get(slot.role, {})),
                (IN_STOCK, {name: 1 / place for place, name in enumerate(stock(slot.role), 1)}),
            )
            for weight, shares in sources:
                for name, share in shares.items():
                    weights[number, name] += weight * share
        pairs = sorted(weights)
        return cls(
            pairs,
            np.array([weights[pair] for pair in pairs]),
            np.array([max(slots[number].uses, 1) for number, _ in pairs]),
            keyed(tuple(name for _, name in pairs)),
        )

    def likeliest(self, leanings: Mapping[str, float], luck: Luck, crowding: float) -> list[tuple[int, str]]:
        """For a student with a record. The slots that occur most choose first."""
        leaning = np.array([leanings.get(name, 0.0) for _, name in self.pairs])
        lift = LEANING * leaning + CHANCE * crowding * luck.uniform("name", self.keys) / self.uses
        return self._by(self.uses * self.weights * np.exp(lift))

    def sampled(self, tastes: Luck) -> list[tuple[int, str]]:
        """Over many learners this follows the weights. Each learner likes the same names on every task."""
        return self._by(self.weights * np.exp(tastes.gumbel("name", self.keys)))

    def _by(self, appeal: Floats) -> list[tuple[int, str]]:
        return [self.pairs[index] for index in np.argsort(-appeal, kind="stable").tolist()]
