"""From what a notebook's cells produced to the points that each graded cell earns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..._checks.exercises import Exercise
from ..._checks.variants import plain_id
from ..._checks.verdicts import Verdict, judge
from ..._course import notes
from ..._course.notebooks import defined_names, global_names
from ..._course.notes import Note
from ..._course.results import State
from ..._course.templates import Slot
from ..._execution.jobs import MB, Limits, StepResult
from ..repair.matching import Placed
from ..repair.repairing import Repaired, first_line
from .messages import where_stopped
from .running import Ran

_UNITTEST_OK = re.compile(r"(?s)\A.*?-{70}\nRan [1-9]\d* tests? in \S+\n\nOK[^\n]*\n?\Z")
_UNITTEST_FAILED = re.compile(r"(?m)^(FAILED|NO TESTS RAN|Ran 0 tests)")
_DOUBTFUL_VALUE = re.compile(r"(np\.)?False_?|-[\d.]+|np\.(float|int)\d+\([^)]*\)")


@dataclass
class Score:
    """One graded cell's outcome."""

    slot: Slot
    placed: Placed  # the copy that counts
    points: float | None  # None awaits a manual mark
    state: State
    verdicts: list[tuple[Exercise, Verdict]] = field(default_factory=list)
    advice: Note | None = None
    error: str = ""  # of the test's own code; never from its hidden part
    hidden_error: str = ""  # from its hidden part, for the instructor alone
    answer_error: str = ""  # of the learner's cell
    values: str = ""  # in the visible `assert` that failed
    message: str = ""  # that `assert`'s, hidden or not
    shows_message: bool = False  # although it is hidden
    doubt: Note | None = None  # why the run says nothing of the answer
    case_errors: list[str] = field(default_factory=list)  # of every failed case, hidden or not

    @property
    def failed_cases(self) -> set[tuple[str, int]]:
        """Each one's exercise, and its place there."""
        return {(exercise.id, at) for exercise, verdict in self.verdicts for at in verdict.failed}

    @property
    def errors(self) -> list[str]:
        seen = (v.observation.error for _, v in self.verdicts if v.observation)
        return list(filter(None, [self.answer_error, self.error, self.hidden_error, *seen]))


class Scored:
    """A notebook's scores, and the notes on its run."""

    def __init__(
        self,
        repaired: Repaired,
        ran: dict[Placed, Ran],
        limits: Limits,
        student_ids: Sequence[str] = (),
    ) -> None:
        self.repaired, self.ran, self._limits = repaired, ran, limits
        self._student_ids = set(map(plain_id, student_ids))
        for cell in ran.values():
            if cell.probes and cell.probes[0][0].uses:  # The better of its two tries counts.
                cell.probes = [max(cell.probes, key=lambda probe: _verdict(*probe).passed)]
        self.notes = list(repaired.notes)
        self.scores = [self._score(slot) for slot in repaired.template.graded]
        self.notes[len(repaired.notes) : len(repaired.notes)] = self._failure_notes()
        self.notes = list(dict.fromkeys(self.notes))

    def _score(self, slot: Slot) -> Score:
        if slot.role == "task" or (slot.role == "test" and slot.cell.kind != "code"):
            return Score(slot, self.repaired.found[slot][0], None, "pending")
        if slot.role == "manual":
            cell, answered = self.repaired.main_cell(slot), self.repaired.attempts(slot)
            return Score(slot, cell, *((None, "pending") if answered else (0, "not_attempted")))
        runs = [self._test(slot, placed) for placed in reversed(self.repaired.found[slot])]
        best = max(runs, key=lambda score: score.points or 0)
        if best.state in ("wrong", "not_attempted"):
            self._blame_answer(best)
        return best

    def _test(self, slot: Slot, placed: Placed) -> Score:
        ran = self.ran[placed]
        score = Score(slot, placed, 0, "wrong")
        for exercise, hidden, step in ran.probes:
            score.verdicts.append((exercise, verdict := _verdict(exercise, hidden, step)))
            score.case_errors += [step.observations[at].error for at in verdict.failed]
            score.doubt = score.doubt or self._unsure(exercise, verdict, step)
        failed = [verdict for _, verdict in score.verdicts if verdict.state != "right"]
        doubt = slot.fault or self._unjudged(slot, ran) or self._wrong_id(slot) or ran.doubt
        score.doubt = doubt or score.doubt
        if ran.failure:
            score.advice = self._stopped(placed)
        elif failed and failed[0].state == "recorded":  # Its cases are all hidden from this run.
            score.points, score.state = None, "pending"
        elif failed:
            score.state = "not_attempted" if failed[0].state == "not_attempted" else "wrong"
            if slot.only_probes and len(score.verdicts) == 1:
                score.points = failed[0].points(score.verdicts[0][0], slot.points)
                score.state = "partial" if score.points else score.state
            if not slot.only_probes and re.search(r"\btry:|suppress\(", slot.cell.source):
                score.doubt = notes.CAUGHT.about(slot.name)
        elif error := ran.error:
            stop = where_stopped(slot, ran.code, error["traceback"])
            score.message = stop.message
            if stop.is_visible:
                score.error, score.values = error_message(ran), ran.code.asserted
            else:
                score.shows_message = stop.shows_message
                score.advice, score.hidden_error = notes.HIDDEN_FAILED, error_message(ran)
        elif complaint := self._complaint(slot, ran.code):
            if slot.hidden_lines:
                score.advice, score.hidden_error = notes.TEST_FAILED, complaint
            else:
                score.error = complaint
        elif not score.doubt:
            self._give_credit(score, ran.code)
        return score

    def _unsure(self, exercise: Exercise, verdict: Verdict, step: StepResult) -> Note | None:
        """A failure that the student's own check could not show, and that may be no mistake."""
        script = self.repaired.template.by_name.get(exercise.answer)
        if verdict.failed and script and len(self.repaired.attempts(script)) > 1:
            return notes.SEVERAL_SCRIPTS.about(script.name)
        is_wrong = verdict.failed and verdict.state != "not_attempted"
        if is_wrong and self.repaired.revision < exercise.since:
            return notes.NOT_ASKED
        for at in verdict.failed if all(case.hidden for case in exercise.cases) else ():
            texts = step.observations[at].text, exercise.cases[at].expected
            if len({text.strip("'\" ().").casefold() for text in texts}) == 1 and texts[0]:
                return notes.NEAR_MISS.about(*(text[:60] for text in texts))
        return None

    def _wrong_id(self, slot: Slot) -> Note | None:
        """A test below `variant` counts only with the student's own numbers."""
        if not self._student_ids or slot.index < self.repaired.template.variant_index:
            return None
        ids = [name for cell in self.ran.values() for name in cell.code.variants]
        foreign = [name for name in ids if name not in self._student_ids]
        return notes.FOREIGN_ID.about(foreign[0]) if foreign else None if ids else notes.NO_ID

    def _unjudged(self, slot: Slot, ran: Ran) -> Note | None:
        """A call to `check` that no probe answers."""
        for name, hidden in ran.code.checks:
            if not self.repaired.template.exercise(name):
                known = name in slot.cell.source
                return notes.NO_SUCH_EXERCISE.about(slot.name, name if known else "…")
            if name not in slot.probes or hidden > slot.probes[name]:
                return notes.UNJUDGED.about(slot.name)
        return None

    def _complaint(self, slot: Slot, step: StepResult) -> str:
        """How a test failed without raising. A point needs it seen to run to its end."""
        text, ignored = step.complaint, self.repaired.template.ignored_stderr
        if not _UNITTEST_FAILED.search(text):
            text = _UNITTEST_OK.sub("", text)
        if text.strip() and not (ignored and re.search(ignored, text)):
            return text.strip()[-500:]
        if step.finished or slot.only_probes or not slot.cell.text:
            return ""
        return step.complaint.strip()[-500:] or str(notes.UNFINISHED.in_(self.repaired.lang))

    def _give_credit(self, score: Score, step: StepResult) -> None:
        """nbgrader's rule: a number as the cell's value is partial credit."""
        most, name = score.slot.points, score.slot.name
        values = (o["data"].get("text/plain") for o in step.outputs if "execution_count" in o)
        shown = str(next(values, ""))
        if _DOUBTFUL_VALUE.fullmatch(shown) and not re.fullmatch(rf".*\({most:g}\.?0*\)", shown):
            self.notes.append(notes.DOUBTFUL_VALUE.about(name, shown[:40]))
        try:
            value = float(shown)
        except ValueError:
            value = most
        if value > most:
            self.notes.append(notes.EXCESS_CREDIT.about(name, value, most))
            score.points, score.state = None, "pending"
        else:
            score.points = value if value >= 0 else most
            state: State = "partial" if score.points else "wrong"
            score.state = "right" if score.points == most else state

    def _blame_answer(self, score: Score) -> None:
        """An answer that broke is wrong, with its own error. A blank one is not attempted."""
        answers = score.slot.answers
        attempts = [(slot, p) for slot in answers for p in self.repaired.attempts(slot)]
        if answers and not attempts and not score.verdicts:
            score.state, score.error, score.advice = "not_attempted", "", None
            score.values = score.message = ""
        for slot, placed in attempts:
            message = error_message(self.ran[placed])
            errors = " ".join([message, *score.errors])
            if "NotImplementedError" in errors and "NotImplementedError" in placed.cell.source:
                self.notes.append(notes.PLACEHOLDER.about(slot.name))
            if self.ran[placed].failure:
                score.state, score.advice = "wrong", self._stopped(placed)
            elif message:
                score.state, score.answer_error = "wrong", message
            elif score.state == "not_attempted" and not slot.names <= _defined(attempts):
                score.state = "wrong"  # written, but under another name

    def _failure_notes(self) -> list[Note]:
        found = []
        for placed, ran in self.ran.items():
            if ran.failure == "input" and not self._may_have_cost(placed):
                found.append(notes.ASKS_FOR_INPUT)
            elif ran.failure:
                found.append(self._stopped(placed))
            elif ran.code.trimmed:
                found.append(notes.TRIMMED.about(self._label(placed)))
            if ran.failure == "not_run":
                break
        return found

    def _may_have_cost(self, stopped: Placed) -> bool:
        """Whether a test may have failed because this cell did not reach its end."""
        names = global_names(stopped.cell.source).defined
        for score in self.scores:
            if score.slot.role != "test" or score.state == "right":
                continue
            answers = (slot for slot in score.slot.answers if slot.role == "answer")
            cells = [score.placed, *(p for slot in answers for p in self.repaired.work(slot))]
            code = [placed.cell.source for placed in cells]
            code += [case.call for exercise, _ in score.verdicts for case in exercise.cases]
            if stopped in cells or any(names & global_names(each).read for each in code):
                return True
        return False

    def _stopped(self, placed: Placed) -> Note:
        limits, failure = self._limits, self.ran[placed].failure
        assert failure
        sizes = limits.memory_bytes / MB, limits.output_bytes / MB
        cause = notes.FAILURES[failure].about(limits.cell_seconds, limits.notebook_seconds, *sizes)
        return notes.STOPPED.about(self._label(placed), cause)

    def _label(self, placed: Placed) -> Note | str:
        if placed.slot and placed.slot.name:
            return f"`{placed.slot.name}`"
        return notes.NEW_CELL.about(placed.number, first_line(placed.cell.source))


def _verdict(exercise: Exercise, hidden: bool, step: StepResult) -> Verdict:
    if step.failure or len(step.observations) != len(exercise.cases_for(hidden)):
        return Verdict("wrong")
    return judge(exercise, step.observations, hidden)


def _defined(attempts: list[tuple[Slot, Placed]]) -> set[str]:
    return {name for _, placed in attempts for name in defined_names(placed.cell.source)}


def error_message(ran: Ran) -> str:
    error = ran.error
    if not error:
        return ""
    value = re.sub(r"\((?:<[^>]*>|\w+\.py), (line \d+)\)$", r"(\1)", error["evalue"][:500])
    return f"{error['ename'][:100]}: {value}".removesuffix(": ")
