"""Exercises in any subject, and reading them from a folder. See docs/authors.md."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .kinds import KINDS
from .language import ORIGINAL, Text, current_language, localize_code, verbatim
from .observing import Probe
from .phrasebook import reworded
from .repairs import fingerprint


@dataclass(frozen=True)
class Case:
    """Code to try on the learner's answer, and what it must give."""

    call: str  # statements, of which the last gives the result; empty for the answer's cell
    expected: str  # what the kind "text" compares, and any other kind only shows
    hidden: bool = False  # tried only when an instructor grades
    kind: str = "text"  # a name in kinds.KINDS
    outcome: str = ""  # what the solution gave, as JSON
    allowed_misses: int = 0  # how many lines may differ, for an open-ended exercise
    tolerance: float = 1e-9  # how far apart two floats may be,
    relative: float = 1e-9  # or by what share of their size
    any_order: bool = False
    given: str = ""  # code that sets other values, on which the answer's cell runs again
    inputs: tuple[str, ...] | None = None  # what is typed at each `input()`
    message: Text | None = None  # advice for an answer that fails it
    asked_by: str = ""  # a name that it needs: a learner's own check skips it without that

    @property
    def prints(self) -> bool:
        return KINDS[self.kind].prints

    @property
    def reruns(self) -> bool:
        """Whether it runs the answer's cell again, which typed input needs unless it is called."""
        return bool(self.given or not self.call or (self.inputs and self.call.isidentifier()))

    @property
    def goal(self) -> str:
        """What a repair of the answer aims at. Only a visible case with one right text has one."""
        is_open = self.hidden or self.allowed_misses or self.any_order or not self.expected
        return "" if is_open else fingerprint(self.expected)

    @property
    def label(self) -> str:
        """The case as a learner reads it."""
        typed = [f"input() → {line}" for line in self.inputs or ()]
        return "\n".join(filter(None, [self.given, *typed, self.call])) or "…"


@dataclass(frozen=True)
class Mistake:
    """A foreseen wrong answer."""

    code: str  # a wrong program, which the tests run
    sign: str  # a regular expression, found in the text or error of a failed case
    advice: Text
    case: int | None = None  # look at this case alone, counting from 1
    slip: str = ""  # the kinds of slip that it explains better, such as "type boundary"
    passes: list[int] = field(default_factory=list)  # cases that an answer with it gets right
    line: str = ""  # a regular expression that the line which raised must match too
    gives: list[str] = field(default_factory=list)  # in place of a sign: its outcome on each case


@dataclass(frozen=True)
class Question:
    """A written question, which an instructor marks."""

    id: str  # "02.3b"
    title: Text
    points: int
    answer: Text
    rubric: list[tuple[float, Text]] = field(default_factory=list)  # points, and what earns them

    @property
    def label(self) -> Text:
        return verbatim("{} {}").format(self.id, self.title)


@dataclass(frozen=True)
class Exercise:
    """A coding exercise, which is checked automatically."""

    id: str  # "03.2"
    title: Text
    points: float
    solution: str
    names: list[str]
    helpers: str
    cases: list[Case]
    hints: list[Text]
    mistakes: list[Mistake]
    setup: str = ""  # see Probe
    returns: dict[str, list[str]] = field(default_factory=dict)  # name -> the kinds it may return
    forbidden: list[str] = field(default_factory=list)  # what the statement rules out
    partial: bool = False  # each case earns its share of the points
    english: dict[str, str] = field(default_factory=dict)  # the English for its Spanish phrases
    glosses: dict[str, str] = field(default_factory=dict)  # what those that stay in Spanish mean
    is_recorded: bool = False  # `exercise` made it, so its cases see the whole notebook
    required: list[str] = field(default_factory=list)  # what the statement says to use
    exempt: list[str] = field(default_factory=list)  # other cells' names, which no rule binds
    uses: list[str] = field(default_factory=list)  # earlier answers that the solution's may replace
    answer: str = ""  # the nbgrader id of the answer's cell, if a case or a rule reads that cell
    personal: bool = False  # it comes after `variant`, so each student has their own outcomes
    visible_only: bool = False  # its hidden cases were left out, so it cannot give a grade
    since: int = 1  # the revision of the lessons in which it last asked for more

    @property
    def label(self) -> Text:
        """The title, after the id unless that is just a cell's, which means nothing to a reader."""
        return self.title if self.is_recorded else verbatim("{} {}").format(self.id, self.title)

    def cases_for(self, hidden: bool) -> list[Case]:
        """The visible cases, and the hidden ones too if asked for, in the current language."""
        cases = [self._localized(case) for case in self.cases if hidden or not case.hidden]
        return cases or [Case(", ".join(self.names) or "None", "", kind="runs")]

    def with_only(self, wanted: Callable[[Case], bool]) -> "Exercise":
        """The exercise with some of its cases, and the mistakes that those can show."""
        kept = [number for number, case in enumerate(self.cases, 1) if wanted(case)]
        if len(kept) == len(self.cases):
            return self
        new = {old: number for number, old in enumerate(kept, 1)}
        mistakes = [
            replace(m, case=m.case and new[m.case], passes=[new[n] for n in m.passes if n in new])
            for m in self.mistakes
            if m.case in (None, *kept)
        ]
        return replace(self, cases=[self.cases[number - 1] for number in kept], mistakes=mistakes)

    def worded(self, text: str) -> str:
        """A text in the current language, so that an answer may use either edition's phrases."""
        if current_language() == ORIGINAL or not self.english:
            return text
        return reworded(text, {kept: kept for kept in self.glosses} | self.english)

    def _localized(self, case: Case) -> Case:
        if self.is_recorded:
            return case
        call = localize_code(case.call) if "tr(" in case.call else case.call
        call, expected = self.worded(call), self.worded(case.expected)
        same = (call, expected) == (case.call, case.expected)
        return case if same else replace(case, call=call, expected=expected)

    def probe(self, hidden: bool = False, script: str = "") -> Probe:
        """`script` is the source of the answer's cell, which only some exercises need."""
        cases = self.cases_for(hidden)
        public = self.helpers + "".join(c.call + c.expected for c in self.cases if not c.hidden)
        return Probe(
            self.helpers,
            self.names,
            [case.call for case in cases],
            [dict(kind=c.kind, given=c.given, inputs=c.inputs, reruns=c.reruns) for c in cases],
            self.setup,
            current_language(),
            self.is_recorded,
            self.forbidden,
            self.required,
            self.exempt,
            script,
            goals=[case.goal for case in cases],
            phrases={es: self.worded(es) for es in (*self.english, *self.glosses) if es in public},
        )


Item = Exercise | Question


def load_items(
    folder: Path, prefix: str, setup: str = "", glossary: Mapping[str, str] | None = None
) -> dict[str, Item]:
    """A folder's exercises and written questions, in order and by ids such as "PREFIX.2"."""
    paths = sorted(folder.glob("exercises/*.toml"), key=lambda path: path.stem)
    items = (_load(f"{prefix}.{path.stem}", path, setup) for path in paths)
    phrases = load_phrases(folder)
    return {item.id: _with_english(item, phrases, glossary or {}) for item in items}


def load_phrases(folder: Path) -> dict[str, str]:
    """The phrases in a lesson's english.toml, added to those that all lessons share."""
    paths = filter(Path.exists, (each / "english.toml" for each in (folder.parent, folder)))
    tables = (tomllib.loads(path.read_text(encoding="utf-8")) for path in paths)
    return {spanish: english for table in tables for spanish, english in table.items()}


def _with_english(item: Item, phrases: Mapping[str, str], glossary: Mapping[str, str]) -> Item:
    if isinstance(item, Question):
        return item
    shown = "\n".join(f"{case.call}\n{case.expected}" for case in item.cases)
    english = {es: en for es, en in phrases.items() if es in shown + item.helpers + item.solution}
    glosses = {es: en for es, en in glossary.items() if en and es[:50] in shown}
    return replace(item, english=english, glosses=glosses)


def _load(item_id: str, path: Path, setup: str) -> Item:
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    folder = path.parent.parent
    title, points = Text(data["title"]), data["points"]
    if "answer" in data:
        rubric = [(item.pop("points"), Text(item)) for item in data["rubric"]]
        return Question(item_id, title, points, Text(data["answer"]), rubric)
    return Exercise(
        item_id,
        title,
        points,
        solution=data["solution"].strip(),
        names=data["names"],
        helpers=(folder / "probes.py").read_text(encoding="utf-8"),
        cases=[_case(folder, **case) for case in data["cases"]],
        hints=[Text(hint) for hint in data["hints"]],
        mistakes=[_mistake(data["solution"].strip(), **mistake) for mistake in data["mistakes"]],
        setup=setup,
        returns=data.get("returns", {}),
        forbidden=data.get("forbidden", []),
        required=data.get("required", []),
        partial=data.get("partial", False),
        since=data.get("since", 1),
    )


def _case(folder: Path, expected_file: str = "", **fields: Any) -> Case:
    if expected_file:
        fields["expected"] = (folder / "expected" / expected_file).read_text(encoding="utf-8")
    if "message" in fields:
        fields["message"] = Text(fields["message"])
    if "inputs" in fields:
        fields["inputs"] = tuple(fields["inputs"])
    return Case(**fields)


def _mistake(solution: str, replace: tuple[str, str] | None = None, **fields: Any) -> Mistake:
    if replace:
        fields["code"] = solution.replace(*replace)
    advice = {key: fields.pop(key) for key in list(fields) if len(key) == 2}  # by language code
    return Mistake(advice=Text(advice), **fields)
