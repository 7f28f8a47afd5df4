"""What a model is asked for while a prototype is built."""

from typing import Annotated, Literal

from cohortsim.graph.extraction import MAX_CONCEPTS
from cohortsim.models.prompts import Choice, Name, Paragraph, Part, Reply, Sentence, at_most

Relation = Literal["Prerequisite_of", "Used_for", "Hyponym_of", "Part_of"]


class Description(Reply):
    role, template, max_tokens = "desc", "describe", 300
    description: Paragraph


class Concepts(Reply):
    role, template, max_tokens = "node", "concepts", 300
    concepts: Annotated[list[Name], at_most(MAX_CONCEPTS)]


class ChosenEdge(Part):
    source: Choice
    relation: Relation
    target: Choice


class Edges(Reply):
    role, template, max_tokens = "edge", "edges", 800
    edges: Annotated[list[ChosenEdge], at_most(10)]


class States(Reply):
    role, template, max_tokens = "local", "states", 200
    bad: Annotated[list[Choice], at_most(MAX_CONCEPTS)]


class Overall(Reply):
    role, template, max_tokens = "global", "mastery", 150
    summary: Sentence


class NamedEdge(Part):
    source: Name
    relation: Relation
    target: Name


class Analysis(Reply):
    """A task's description, concepts and edges, in one call."""

    role, template, max_tokens = "desc", "analyse", 400
    description: Sentence
    concepts: Annotated[list[Name], at_most(4)]
    edges: Annotated[list[NamedEdge], at_most(2)]
