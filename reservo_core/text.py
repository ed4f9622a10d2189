"""Comparing what people type."""

import re
import unicodedata
from functools import lru_cache

_ACCENTS = re.compile("[\u0300-\u036f]")  # the marks that NFKD splits off a letter


def normalize(text: str) -> str:
    """The text in lower case and without accents."""
    return _plain(unicodedata.normalize("NFKD", text))


@lru_cache(maxsize=1024)  # the rules ask about the same keywords for every request
def _plain(split: str) -> str:
    return _ACCENTS.sub("", split.casefold())
