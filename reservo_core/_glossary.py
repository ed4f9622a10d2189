"""What the course's Spanish customers, keywords and policies say, for English readers."""

import csv
from functools import cache
from pathlib import Path

from .language import current_language


def needs_gloss() -> bool:
    """Whether the reader needs to be told what Spanish texts mean."""
    return current_language() != "es"


@cache
def glossary() -> dict[str, str]:
    with (Path(__file__).parent / "data/english.csv").open(encoding="utf-8", newline="") as file:
        return {row["es"]: row["en"] for row in csv.DictReader(file)}


def meaning(text: str) -> str:
    """In the English edition, what one of the course's Spanish texts means."""
    english = glossary().get(text) or glossary().get(text.removesuffix("."), "")
    return english if needs_gloss() else ""


def glossed(text: str) -> str:
    """One of the course's Spanish texts, followed in the English edition by what it means."""
    return f"{text} ({meaning(text)})" if meaning(text) else text
