"""The English edition's glosses of what is in Spanish: customers, keywords and policies."""

import re

from .._glossary import meaning, needs_gloss
from ..language import gettext
from ..models.planner import ENGLISH_SUBJECTS
from ._html import div, plain

KEYWORD_GLOSSES = {
    "política": "policy",
    "no me presento": "I don't show up",
    "no llego": "I won't make it",
    "cargo por": "charge for",
    "compara": "compare",
    "más barata": "cheapest",
    "conviene": "is better value",
    "cotiza": "quote",
    "reserva": "book, booking",
    "resérva": "book",
    "agenda": "schedule",
    "cancela": "cancel",
}


# The requests that the price builder writes.
BUILT = r"Compara el precio de ((?:Focus|Studio|Boardroom|basic|pro|, | y )+[0-9]+h\.)"


def gloss(text: str) -> str:
    """In the English edition, the English for a Spanish text of the course's own."""
    if not needs_gloss():
        return ""
    if built := re.fullmatch(BUILT, text):
        options = built[1].replace(" y ", gettext(" and "))
        return gettext("Compare the price of {options}").format(options=options)
    return KEYWORD_GLOSSES.get(text) or ENGLISH_SUBJECTS.get(text) or meaning(text)


def subtitle(english: str) -> str:
    return div("rw-gloss", plain(english)) if english else ""
