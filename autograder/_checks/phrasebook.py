"""The English edition of texts that are specified in Spanish: the same values, in other words."""

import re
from collections.abc import Mapping
from functools import lru_cache


def reworded(text: str, phrases: Mapping[str, str]) -> str:
    """Each whole phrase replaced, the longest first. A column that follows one stays in place."""

    def replacement(match: re.Match[str]) -> str:
        new, gap = phrases[match[1]], match[2] or ""
        return new + (gap and " " * max(1, len(match[0]) - len(new)))

    changes = any(old != new and old in text for old, new in phrases.items())
    return _pattern(tuple(phrases)).sub(replacement, text) if changes else text


@lru_cache(maxsize=128)
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    whole = (
        r"(?:(?<=\\n)|(?<!\w))" * p[0].isalnum() + re.escape(p) + r"(?!\w)" * p[-1].isalnum()
        for p in sorted(phrases, key=len, reverse=True)
    )
    return re.compile(f"({'|'.join(whole)})( {{2,}}(?![ |]))?")
