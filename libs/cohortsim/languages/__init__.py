"""Everything that differs between programming languages. Each has a folder that exports LANGUAGE."""

from importlib import import_module
from pathlib import Path

from cohortsim.languages.language import Language

LANGUAGES: dict[str, Language] = {
    folder.name: import_module(f"{__name__}.{folder.name}").LANGUAGE
    for folder in sorted(queries.parent for queries in Path(__file__).parent.glob("[a-z]*/concepts.scm"))
}
