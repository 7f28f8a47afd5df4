"""Prints a syntax tree in one canonical layout, without its comments."""

from abc import ABC, abstractmethod

from tree_sitter import Node

from cohortsim.languages.trees import is_token, text

INDENT = "    "


class UnprintableError(Exception):
    """The program uses something that has no canonical layout."""


class Printer(ABC):
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._last: tuple[str, str, bool] | None = None

    @abstractmethod
    def visit(self, node: Node, parent: str, depth: int) -> None:
        """Print a node, breaking lines as the language does."""

    @abstractmethod
    def touches_previous(self, token: str, parent: str, first: bool) -> bool:
        """Whether no space goes before a token. `first` says that it opens its parent."""

    @abstractmethod
    def touches_next(self, token: str, parent: str, first: bool) -> bool: ...

    def print(self, root: Node) -> str:
        self.visit(root, "", 0)
        return "\n".join(self._lines).strip("\n") + "\n"

    def line(self, depth: int) -> None:
        self._lines.append(INDENT * depth)
        self._last = None

    def inline(self, node: Node, parent: str, depth: int) -> None:
        if is_token(node):
            self.token(text(node), parent)
            return
        for index, child in enumerate(self.parts(node)):
            if child.is_named:
                self.visit(child, node.type, depth)
            else:
                self.token(text(child), node.type, first=index == 0)

    def token(self, token: str, parent: str, first: bool = False) -> None:
        if self._last:
            touching = self.touches_next(*self._last) or self.touches_previous(token, parent, first)
            would_fuse = self._last[0][-1:] == token[:1] and token[:1] in "+-&"
            self._lines[-1] += "" if touching and not would_fuse else " "
        self._lines[-1] += token
        self._last = token, parent, first

    @staticmethod
    def parts(node: Node) -> list[Node]:
        return [child for child in node.children if not child.is_extra]
