"""The verdict: a plain function of what an exercise produced and what was expected."""

import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal

from .exercises import Case, Exercise, Mistake
from .kinds import difference, lines_of
from .language import Text, either, lazy, localize_code
from .observing import Observation
from .phrasebook import reworded
from .slips import explain_error, find_slip, repaired_slip

State = Literal["not_attempted", "wrong", "right", "recorded"]

SOLUTION_REGION = re.compile(r"(?ms)^( *)### BEGIN SOLUTION\n.*?### END SOLUTION$")

_MISSING = lazy(
    "I cannot find `{}`. Run your answer's cell and, if it shows an error, fix it. "
    "Do not change that name."
)
_MISSPELT = lazy(
    "Your function is called `{}`, and the check looks for `{}`. Fix the name and run its cell."
)
_UNTOUCHED = lazy(
    "Replace `raise NotImplementedError()` with your code, run that cell and check again."
)
PLACEHOLDER = lazy(
    "A `raise NotImplementedError()` is still there, and it stops your function. Delete it."
)
_HIDDEN = lazy(
    "Your code passes the visible cases but fails on other data. "
    "Make sure that it works for any input that the exercise allows."
)
_NOT_EXPECTED = lazy("That is not the expected answer.")
_RECORDED = lazy(
    "Your answer is `{}`. You will learn whether it is right when it is graded. Save the notebook."
)
_RECORDED_CODE = lazy(
    "You will learn whether your answer is right when it is graded. Save the notebook."
)
_SAME_RESULT = lazy(
    "This case gives the same as the first, although its arguments differ. "
    "See how they differ: the result must come from them."
)


@dataclass(frozen=True)
class Verdict:
    """A state and what explains it. A hidden case is never given away."""

    state: State
    advice: Text | None = None
    case: Case | None = None
    observation: Observation | None = None
    mistake: Mistake | None = None
    slip: str = ""  # the kind of general slip that the advice is about
    where: Text | None = None  # where the values differ
    passed: int = 0  # cases,
    tried: int = 0  # out of these
    failed: tuple[int, ...] = ()  # the places of the others, for the grader alone
    glosses: tuple[tuple[str, str], ...] = ()  # for the Spanish in its case

    @property
    def broke_rule(self) -> bool:
        return bool(self.observation and (self.observation.forbidden or self.observation.unused))

    def points(self, exercise: Exercise, most: float) -> float:
        if self.state == "wrong" and exercise.partial and self.tried:
            return 100 * most * self.passed // self.tried / 100  # down, so never to full marks
        return most if self.state == "right" else 0


def judge(exercise: Exercise, observations: Sequence[Observation], hidden: bool = False) -> Verdict:
    """Judge the observations of `exercise.probe(hidden)`."""
    pairs = zip(exercise.cases_for(hidden), observations, strict=True)
    tried = [(case, _worded(exercise, seen)) for case, seen in pairs]
    failed = tuple(at for at, (case, seen) in enumerate(tried) if not passes(case, seen))
    verdict = _explain(exercise, tried) if failed else _accept(*tried[0])
    if verdict.state == "wrong" and not verdict.broke_rule:
        if mistake := _behaves_like(exercise, tried):
            verdict = replace(verdict, advice=mistake.advice, mistake=mistake, slip="")
        if verdict.case and verdict.case.outcome and verdict.observation:
            verdict = replace(verdict, where=difference(verdict.case, verdict.observation))
    verdict = replace(verdict, passed=len(tried) - len(failed), tried=len(tried), failed=failed)
    return replace(verdict, glosses=_glosses(exercise, verdict.case))


def _accept(case: Case, seen: Observation) -> Verdict:
    """The verdict where no case failed. With none to try, the answer is only recorded."""
    if case.kind == "runs":
        is_code = seen.text == "None" or re.search("<(function|class) ", seen.text)
        shown = _RECORDED.format(seen.text[:200].replace("`", "'"))
        return Verdict("recorded", _RECORDED_CODE if is_code else shown)
    return Verdict("right") if case.hidden else Verdict("right", None, case, seen)


def _glosses(exercise: Exercise, case: Case | None) -> tuple[tuple[str, str], ...]:
    shown = either("", f"{case.call}\n{case.expected}") if case else ""
    found = [pair for pair in exercise.glosses.items() if pair[0][:50] in shown]
    return tuple(p for p in found if not any(p[0] in other != p[0] for other, _ in found))


def _worded(exercise: Exercise, seen: Observation) -> Observation:
    if not exercise.english:
        return seen
    text, error = map(exercise.worded, (unicodedata.normalize("NFC", seen.text), seen.error))
    same = (text, error) == (seen.text, seen.error)
    return seen if same else replace(seen, text=text, error=error)


def passes(case: Case, seen: Observation) -> bool:
    return not difference(case, seen)


def _explain(exercise: Exercise, tried: list[tuple[Case, Observation]]) -> Verdict:
    """A slip if there is one, or else the first foreseen mistake, or what the error means."""
    numbers = (number for number, case in enumerate(exercise.cases, 1) if not case.hidden)
    visible = [(next(numbers, 0), case, seen) for case, seen in tried if not case.hidden]
    failed = [(number, case, seen) for number, case, seen in visible if not passes(case, seen)]
    if not failed:
        case, seen = next(pair for pair in tried if not passes(*pair))
        if not visible and (unfinished := _unfinished(exercise, case, seen)):
            return replace(unfinished, case=None, observation=None)
        return Verdict("wrong", case.message or (_HIDDEN if visible else _NOT_EXPECTED))
    first, case, seen = failed[0]
    if unfinished := _unfinished(exercise, case, seen):
        return unfinished
    slip = None if case.message else repaired_slip(case, seen)
    slip = slip or find_slip(exercise, [each[1:] for each in failed], [each[2] for each in visible])
    failing = {number for number, _, _ in failed}
    for mistake in (each for each in exercise.mistakes if failing.isdisjoint(each.passes)):
        for number, its_case, observation in failed:
            if (not slip or slip.kind in mistake.slip.split()) and _shows(
                exercise, mistake, number, observation
            ):
                return Verdict("wrong", mistake.advice, its_case, observation, mistake)
    if slip:
        return Verdict("wrong", slip.advice, slip.case, slip.observation, slip=slip.kind)
    if (
        seen.cell
        and not case.message
        and (advice := explain_error(seen.error, seen.line, seen.inside))
    ):
        return Verdict("wrong", advice, case, seen, slip="error")
    ignores_input = first > 1 and not seen.error and seen.text == visible[0][2].text
    if exercise.is_recorded:  # two of its cases may well agree by chance
        ignores_input = ignores_input and len({s.text for _, _, s in visible}) == 1 < len(failed)
    return Verdict("wrong", case.message or (_SAME_RESULT if ignores_input else None), case, seen)


def _behaves_like(exercise: Exercise, tried: list[tuple[Case, Observation]]) -> Mistake | None:
    """The recorded mistake that gives the same as the answer on every case tried."""
    for mistake in (mistake for mistake in exercise.mistakes if mistake.gives):
        pairs = zip(tried, mistake.gives, strict=False)
        if all(_same_outcome(case, gives, seen) for (case, seen), gives in pairs):
            return mistake
    return None


def _same_outcome(case: Case, outcome: str, seen: Observation) -> bool:
    """Whether an answer behaves like a recorded program, down to the wording of an error."""
    if passes(case, as_observed(outcome)):
        return passes(case, seen)
    if as_observed(outcome).error or case.kind == "raises":
        return outcome == seen.outcome
    return passes(replace(case, outcome=outcome), seen)


def as_observed(outcome: str) -> Observation:
    """A recorded outcome, as the observation that it came from."""
    return Observation(outcome=outcome, error=json.loads(outcome or "{}").get("error", ""))


def _unfinished(exercise: Exercise, case: Case, seen: Observation) -> Verdict | None:
    placeholder = seen.error.startswith("NotImplementedError")
    if not (seen.missing or placeholder):
        return None
    if seen.lookalike:
        names = get_close_matches(seen.lookalike, exercise.names, 1, 0)
        return Verdict("wrong", _MISSPELT.format(seen.lookalike, *names), slip="name")
    if placeholder and not _is_starter(seen.cell, exercise):
        return Verdict("wrong", PLACEHOLDER, case, seen)
    return Verdict("not_attempted", _MISSING.format(seen.missing) if seen.missing else _UNTOUCHED)


def _shows(exercise: Exercise, mistake: Mistake, case_number: int, seen: Observation) -> bool:
    """A sign is written for the Spanish text, or for an error in either language."""
    if mistake.gives or mistake.case not in (None, case_number):
        return False
    text = "\n".join(lines_of(seen.error or seen.text))
    spanish = either(text, "") or reworded(text, {en: es for es, en in exercise.english.items()})
    found = any(re.search(mistake.sign, each, re.M) for each in (text, spanish))
    return found and bool(re.search(mistake.line, seen.line))


def _is_starter(cell: str, exercise: Exercise) -> bool:
    """Whether the cell's functions hold no line of the learner's own.

    What is given around them may be worded otherwise in a notebook that was handed out earlier.
    """
    starter = SOLUTION_REGION.sub(r"\1raise NotImplementedError()", exercise.solution)
    functions = "".join(re.findall(r"(?m)^(?:def|class) .*\n(?:[ \t].*\n|\n)*", f"{cell}\n"))
    starter = starter if exercise.is_recorded else exercise.worded(localize_code(starter))
    return _code_lines(functions or cell) <= _code_lines(starter)


def _code_lines(source: str) -> set[str]:
    return {line.strip() for line in lines_of(source) if line.strip()[:1] not in ("", "#")}
