"""The edge library: every record votes, and the commonest relation for a pair wins (appendix C.2)."""

from collections import Counter, defaultdict

from cohortsim.graph.extraction import Link
from cohortsim.v1.events_pb2 import Edge


def settle(votes: Counter[Link]) -> list[Edge]:
    libraries: dict[frozenset[str], list[Link]] = defaultdict(list)
    for link in sorted(votes):
        libraries[frozenset((link[0], link[2]))].append(link)
    edges = []
    for library in libraries.values():
        source, relation, target = winner = max(library, key=votes.__getitem__)
        against = sum(votes[link] for link in library if link != winner)
        edges.append(
            Edge(source=source, relation=relation, target=target, votes=votes[winner], votes_against=against)
        )
    return edges
