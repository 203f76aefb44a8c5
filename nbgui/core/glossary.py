"""Terms in everyday words: the one source of hover texts, the guide's glossary and the report's notes."""

import tomllib
from dataclasses import dataclass
from functools import cache

from nbgui.core.bundled import resource


@dataclass(frozen=True)
class Definition:
    name: str
    meaning: str


@cache
def terms() -> dict[str, Definition]:
    return {
        key: Definition(**entry)
        for path in sorted(resource("glossary").glob("*.toml"))
        for key, entry in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


def meaning(key: str) -> str:
    return terms()[key].meaning
