"""A verdict as HTML, for the notebook and for feedback pages, and as plain text."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from html import escape
from itertools import zip_longest
from pathlib import Path

from .exercises import Case, Exercise
from .kinds import count_misses, lines_of
from .language import Text, gettext, lazy
from .observing import Observation
from .verdicts import State, Verdict

MAX_ROWS = 200  # of two texts side by side
CSS = Path(__file__).with_name("cards.css").read_text(encoding="utf-8")
STATES: dict[str, Text] = {
    "not_attempted": lazy("○ Not attempted"),
    "wrong": lazy("✗ Wrong"),
    "right": lazy("✓ Right"),
    "recorded": lazy("● Answer recorded"),
    "partial": lazy("◐ Partly right"),
    "pending": lazy("✎ Awaiting a mark"),
}


def card(body: str, kind: str = "") -> str:
    """A styled box that stands alone in a cell's output."""
    return f'<style>{CSS}</style><div class="reservo-card mathjax_ignore {kind}">{body}</div>'


def heading(exercise: Exercise, state: State) -> str:
    if exercise.is_recorded:
        return f"{STATES[state]} · {exercise.title}"
    return f"{STATES[state]} · {gettext('Exercise')} {exercise.id}: {exercise.title}"


def verdict_html(exercise: Exercise, verdict: Verdict) -> str:
    """The check's card: the state, why, and hints that open one at a time."""
    title = f'<p class="state">{prose(heading(exercise, verdict.state))}</p>'
    hints = "" if verdict.state == "right" else _hints(exercise.hints)
    if exercise.partial and verdict.state == "wrong" and verdict.tried > 1:
        title += f"<p>{cases_passed(verdict)}</p>"
    return card(title + explanation_html(verdict) + hints, f"verdict {verdict.state}")


def verdict_text(exercise: Exercise, verdict: Verdict) -> str:
    """The same for a terminal."""
    return f"{heading(exercise, verdict.state)}\n{explanation_text(verdict)}".strip()


def cases_passed(verdict: Verdict) -> str:
    count = verdict.passed, verdict.tried
    return gettext("Cases passed: {} of {}.").format(*count)


def explanation_text(verdict: Verdict) -> str:
    lines = [str(verdict.advice or "")]
    case, seen = verdict.case, verdict.observation
    if verdict.state == "wrong" and case and seen and not verdict.broke_rule:
        lines += [f"{gettext('Case')}: {case.label}", _failing_line(seen), seen.error]
        lines.append(str(verdict.where or ""))
        for expected, actual in zip_longest(lines_of(case.expected), lines_of(seen.text)):
            if expected != actual and not seen.error:
                lines.append(f"  {gettext('expected')}: {expected or ''}")
                lines.append(f"  {gettext('  actual')}: {actual or ''}")
        shown = (gloss for gloss in verdict.glosses if gloss[0][:50] in "\n".join(lines))
        lines += ["  " + gettext("“{}” means “{}”").format(*gloss) for gloss in shown]
    return "\n".join(filter(None, lines))


def explanation_html(verdict: Verdict) -> str:
    """The advice, then the difference or the failing line. It needs `CSS` and `.reservo-card`."""
    html = f"<p>{prose(verdict.advice)}</p>" if verdict.advice else ""
    case, seen = verdict.case, verdict.observation
    if not (case and seen) or verdict.broke_rule:
        return html
    if case.allowed_misses and not seen.error:
        html += _tally(case, seen)
    if verdict.state == "wrong":
        html += f'<p class="call">{gettext("Case")}: <code>{escape(case.label)}</code></p>'
        html += f"<p>{prose(where)}</p>" if (where := str(verdict.where or "")) else ""
        html += _error(seen) if seen.error else _difference(case, seen.text)
    if verdict.glosses:
        meanings = (f"<li><i>{escape(es)}</i> {escape(en)}</li>" for es, en in verdict.glosses)
        html += f'<ul class="glosses">{"".join(meanings)}</ul>'
    if seen.printed.strip():
        label = gettext("What your code printed (not marked)")
        html += f"<details><summary>{label}</summary><pre>{escape(seen.printed)}</pre></details>"
    return html


def prose(text: object) -> str:
    """Text as HTML, with `backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(str(text)))


def _hints(hints: list[Text]) -> str:
    html = ""
    for number, hint in reversed(list(enumerate(hints, 1))):
        label = gettext("Hint {} of {}").format(number, len(hints))
        html = f"<details><summary>{label}</summary><p>{prose(hint)}</p>{html}</details>"
    return html


def _tally(case: Case, seen: Observation) -> str:
    total = len(lines_of(case.expected))
    hits, needed = total - count_misses(case, seen), total - case.allowed_misses
    tally = gettext("You get {} of {} right. The target is {}.")
    return f"<p>{tally.format(hits, total, needed)}</p>"


def _failing_line(seen: Observation) -> str:
    return seen.line and f"{gettext('Line')} {seen.line_number}: {seen.line}"


def _error(seen: Observation) -> str:
    if line := _failing_line(seen):
        intro = gettext("Your code stopped here:")
        return f"<p>{intro}</p><pre><mark>{escape(line)}</mark>\n{escape(seen.error)}</pre>"
    intro = gettext("The check could not use your answer.")
    if seen.returned:
        intro += f" {gettext('You returned')} <code>{escape(seen.returned)}</code>."
    return f"<p>{intro}</p><pre>{escape(seen.error)}</pre>"


def _difference(case: Case, actual: str) -> str:
    """Expected beside actual, with ≠ on each line that differs and its differing words marked."""
    left, right = lines_of(case.expected), lines_of(actual)
    by_value = bool(case.outcome) and not case.prints  # then 4.5 and 4.50 are no difference
    if len(left) == len(right) or by_value or len(left) > MAX_ROWS:
        pairs = list(zip_longest(left, right, fillvalue=""))
    else:
        pairs = [
            pair
            for _, a1, a2, b1, b2 in SequenceMatcher(None, left, right).get_opcodes()
            for pair in zip_longest(left[a1:a2], right[b1:b2], fillvalue="")
        ]
    head = f"<tr><th></th><th>{gettext('Expected')}</th><th>{gettext('Actual')}</th>"
    rows = "".join((_plain_row if by_value else _row)(*pair) for pair in pairs[:MAX_ROWS])
    return f'<table class="difference">{head}</tr>{rows}</table>'


def _plain_row(expected: str, actual: str) -> str:
    return f"<tr><td></td><td>{escape(expected)}</td><td>{escape(actual)}</td></tr>"


@lru_cache(maxsize=256)  # A class gets many of the same lines wrong.
def _row(expected: str, actual: str) -> str:
    a, b = (re.findall(r"\w+|\s+|.", line) for line in (expected, actual))
    left = right = ""
    for tag, a1, a2, b1, b2 in SequenceMatcher(None, a, b).get_opcodes():
        left += _marked(a[a1:a2], tag != "equal")
        right += _marked(b[b1:b2], tag != "equal")
    return f"<tr><td>{'' if expected == actual else '≠'}</td><td>{left}</td><td>{right}</td></tr>"


def _marked(words: list[str], differ: bool) -> str:
    text = escape("".join(words))
    return f"<mark>{text}</mark>" if text and differ else text
