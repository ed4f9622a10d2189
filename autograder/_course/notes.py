"""Notes on a submission. Each is stored as a code with arguments, and worded when it is read."""

from dataclasses import dataclass, replace
from typing import Any

from .._checks.language import Text, current_language, lazy, verbatim

_DECLARED: dict[str, "Note"] = {}


@dataclass(frozen=True)
class Note:
    """A remark for the instructor and the learner. Its code must never change."""

    code: str
    text: Text
    repair: bool = False  # It makes the status `repaired`.
    minor: bool = False  # It cannot have changed the score, so the instructor need not look.
    args: tuple[Any, ...] = ()

    def __post_init__(self) -> None:
        known = _DECLARED.setdefault(self.code, self)
        assert known.text == self.text, f"Two notes have the code {self.code}."

    def about(self, *args: object) -> "Note":
        """Fill in the blanks with texts, numbers or other notes."""
        return replace(self, args=tuple(map(_argument, args)))

    def within(self, notebook: str) -> "Note":
        return replace(_WITHIN.about(notebook, self), repair=self.repair, minor=self.minor)

    def in_(self, lang: str) -> str:
        args = [arg.in_(lang) if isinstance(arg, Note | Text) else arg for arg in self.args]
        return self.text.in_(lang).format(*args)

    def __str__(self) -> str:
        return self.in_(current_language())

    @property
    def en(self) -> str:
        return self.in_("en")

    def mentions(self, other: "Note") -> bool:
        """Whether this is a note of that kind, or has one among its arguments."""
        inner = (arg for arg in self.args if isinstance(arg, Note))
        return self.code == other.code or any(note.mentions(other) for note in inner)

    def to_data(self) -> dict[str, Any]:
        args = list(map(_written, self.args))
        return {"code": self.code, "args": args, "repair": self.repair, "minor": self.minor}


def notes_from_data(data: list[dict[str, Any]]) -> list[Note]:
    return list(map(note_from_data, data))


def note_from_data(data: dict[str, Any]) -> Note:
    args = tuple(map(_read, data["args"]))
    return replace(_DECLARED[data["code"]], args=args, repair=data["repair"], minor=data["minor"])


def _argument(value: Any) -> Any:
    return value if isinstance(value, Note | Text | str | int | float) else str(value)


def _written(arg: Any) -> Any:
    if isinstance(arg, Text):
        return {"texts": arg.versions}
    return arg.to_data() if isinstance(arg, Note) else arg


def _read(arg: Any) -> Any:
    if not isinstance(arg, dict):
        return arg
    return Text(arg["texts"]) if "texts" in arg else note_from_data(arg)


# A sentence as version 1.1 stored it, in Spanish and in English.
WORDED = Note("worded", Text({"es": "{0}", "en": "{1}"}))
_WITHIN = Note("within", verbatim("{}: {}"))

# Why a file is no notebook.
EMPTY = Note("empty", lazy("it is empty"))
BROKEN = Note("broken", lazy("it is cut short or damaged (invalid JSON at line {})"))
OTHER_FORMAT = Note("other_format", lazy("it is {} content, not a notebook"))
NOT_UTF8 = Note("not_utf8", lazy("it is not saved as UTF-8"))
NO_NOTEBOOK = Note("no_notebook", lazy("it is not a Jupyter notebook"))
OLD_FORMAT = Note("old_format", lazy("it has an old format; open it in Jupyter and save it"))
TOO_BIG = Note("too_big", lazy("it is past the limit of {}"))
TOO_MANY_CELLS = Note("too_many_cells", lazy("it is past the limit of {} cells"))
NOT_EXPANDED = Note(
    "not_expanded",
    lazy("the tests of `{0}` have not been generated (`reservo release {1}` does it)"),
)

# Why a file cannot be graded.
LINK = Note("link", lazy("it is a link or a device"))
OTHER_COURSE = Note("other_course", lazy("it is no lesson of this course"))
OTHER_LESSON = Note("other_lesson", lazy("wrong notebook, since it is {0}"))
OLDER_ATTEMPT = Note("older_attempt", lazy("there is a later attempt"))

# Files.
NOT_GRADED = Note("not_graded", lazy("`{}` was not graded: {}."))
NO_FILES = Note("no_files", lazy("The submission holds no file."))
MORE_FILES = Note("more_files", lazy("Nor were {} more files."), minor=True)
RENAMED = Note(
    "renamed", lazy("`{}` had another name, and was recognised as `{}`."), repair=True, minor=True
)
RIVAL = Note(
    "rival",
    lazy("There was more than one version: `{}` was graded ({}), and not `{}`."),
    repair=True,
)
MORE_ANSWERS = Note("more_answers", lazy("it has more answers"))
BY_NAME = Note("by_name", lazy("a tie on answers, so the name decides"))
ABSENT = Note("absent", lazy("`{}` was not handed in, and scores 0."))
KEPT = Note(
    "kept",
    lazy("The latest submission had no usable `{}`, so the earlier one stands."),
    repair=True,
)
NO_SCRIPT = Note("no_script", lazy("`{}`, where answers are written, was not handed in."))
OTHER_SCRIPT = Note(
    "other_script", lazy("`{}` differs from the course's, which was used in its place.")
)
GRADER_FAILED = Note("grader_failed", lazy("The grader could not process this submission: {}"))

# Marks.
OLD_MARKS = Note("old_marks", lazy("The gradebook still holds the marks of an earlier submission."))
LATE = Note("late", lazy("Handed in {} late."))
IN_GRACE = Note("in_grace", lazy("Handed in {} late, within the grace period."), minor=True)
PENALTY = Note("penalty", lazy("Late penalty: {:g}{}."))
LATE_IN_LMS = Note("late_in_lms", lazy("The LMS marks it as late."))
DRAFT = Note("draft", lazy("The LMS holds it as a draft, which was not submitted."))
ABOVE_MAXIMUM = Note(
    "above_maximum",
    lazy(
        "`{}` has a manual mark of {:g} and is now worth {:g}. "
        "The difference counts as extra credit."
    ),
)
REVIEW = Note(
    "review", lazy("`{}` changed after it was marked by hand; the mark stays until it is reviewed.")
)
HELD = Note("held", lazy("`{}` could not be checked here, so it awaits the instructor."))
OUT_OF = Note(
    "out_of",
    lazy("`{}` was marked by hand out of {:g} and is now worth {:g}, so the mark needs a review."),
)
UNDATED = Note(
    "undated",
    lazy("It has no hand-in time, so its lateness is unknown and the score is not final."),
)
NOT_GRADED_YET = Note(
    "not_graded_yet",
    lazy("The latest hand-in has not been graded with the current tests: run `reservo grade`."),
)
BY_NBGRADER = Note("by_nbgrader", lazy("Graded by nbgrader."), minor=True)
BY_DAYS = Note("by_days", lazy(" ({0:g}% of {1:g} points: {2:g}% for each day begun × {3}{4})"))
CAPPED = Note("capped", lazy(", capped at {:g}%"))
CUT_OFF = Note("cut_off", lazy(" (all the points: the cut-off is {:g} d after the deadline)"))

# Repaired cells.
STRIPPED = Note(
    "stripped",
    lazy("Some cells had lost their metadata, and were recognised by id or content."),
    repair=True,
)
COPIED = Note(
    "copied",
    lazy("Cell `{}` was copied or split; all ran in order, and it counts once."),
    repair=True,
)
RESTORED = Note("restored", lazy("Cell `{}` was missing; the original was used."), repair=True)
ANSWER_GONE = Note(
    "answer_gone", lazy("Cell `{}` was missing, and its answer was found in no other."), repair=True
)
EDITED = Note(
    "edited",
    lazy("Cell `{}` is read-only and had been changed; the original was used."),
    repair=True,
)
CARRIED = Note(
    "carried",
    lazy("`{}` had been added to the read-only cell `{}`; it was run in a cell of its own."),
    repair=True,
)
DROPPED = Note(
    "dropped", lazy("`{}` had been added to the read-only cell `{}`, and was not run."), repair=True
)
RETYPED = Note("retyped", lazy("Cell `{}` had changed type, and was treated as {}."), repair=True)
KINDS = {
    "code": Note("code_cell", lazy("code")),
    "markdown": Note("text_cell", lazy("text")),
}
ELSEWHERE = Note(
    "elsewhere",
    lazy("The answer for `{}` was in another cell, and was taken from there."),
    repair=True,
)
OUT_OF_ORDER = Note(
    "out_of_order", lazy("`{}` stood before its answer, so it was run after it too."), repair=True
)
EARLIER_COPY = Note(
    "earlier_copy",
    lazy("This notebook is from before `{}` was added, so that does not count for it."),
)

# Running.
NEW_CELL = Note("new_cell", lazy("no. {} (`{}`)"))
PLACEHOLDER = Note(
    "placeholder", lazy("A `raise NotImplementedError()` is left in `{}`, and it stops the code.")
)
TRIMMED = Note(
    "trimmed",
    lazy("The output of cell {} was trimmed, which does not change the score."),
    minor=True,
)
ASKS_FOR_INPUT = Note(
    "asks_for_input",
    lazy("Cells that call `input()` cannot be run here, which does not change the score."),
    minor=True,
)
STOPPED = Note("stopped", lazy("Cell {} was stopped: {}."))
FAILURES = {
    "time": Note("stopped_time", lazy("it ran past the limit of {0:g} s")),
    "memory": Note("stopped_memory", lazy("it passed {2:g} MB of memory")),
    "output": Note("stopped_output", lazy("it passed {3:g} MB of output")),
    "exit": Note("stopped_exit", lazy("it called `exit()` or crashed Python")),
    "input": Note("stopped_input", lazy("nobody can answer `input()`")),
    "not_run": Note(
        "stopped_not_run", lazy("the notebook had used up its {1:g} s, and the rest did not run")
    ),
}
EXCESS_CREDIT = Note(
    "excess_credit",
    lazy("`{}` returned {:g}, more than its {:g} points, so it awaits a manual mark."),
)
HIDDEN_FAILED = Note(
    "hidden_failed",
    lazy(
        "Your code fails a hidden test. "
        "Make sure that it works for any input that the exercise allows."
    ),
)
TEST_FAILED = Note("test_failed", lazy("Your code does not pass this test."))
UNFINISHED = Note("unfinished", lazy("The test did not reach its end."))
DOUBTFUL_VALUE = Note(
    "doubtful_value",
    lazy("`{}` returned `{}`, which nbgrader counts as full marks. Use `assert`, or `float(...)`."),
)

# Why a test says nothing of the answer.
FAILS_HERE = Note("fails_here", lazy("{} fails on this machine ({})"))
SOLUTION_FAILS = Note("solution_fails", lazy("the solution in source/ fails `{}` ({})"))
NO_PACKAGE = Note("no_package", lazy("the package `{}` is not installed here"))
REFUSED = Note("refused", lazy("the code was refused a file, such as one in /tmp, or a socket"))
NO_SUCH_EXERCISE = Note("no_such_exercise", lazy("`{}` checks `{}`, which is no coding exercise"))
UNJUDGED = Note("unjudged", lazy("`{}` calls `check` otherwise than it does with the solution"))
CAUGHT = Note("caught", lazy("`{}` may catch a failed `check`, which cannot be followed here"))
NO_VARIANT = Note("no_variant", lazy("the solution fails with the numbers of `{}`"))
FOREIGN_ID = Note(
    "foreign_id", lazy("the notebook uses the numbers of `{}`, which is not an id of this person")
)
NOT_ASKED = Note(
    "not_asked", lazy("the notebook is an earlier version of the lesson, which asked for less here")
)
NO_ID = Note("no_id", lazy("the notebook gives no id to `variant`"))
NEAR_MISS = Note("near_miss", lazy("the answer `{}` differs from `{}` only in how it is written"))
SEVERAL_SCRIPTS = Note(
    "several_scripts",
    lazy("the answer for `{}` is in several cells, which fail when run as one program"),
)

# For `reservo check`.
NO_ORIGINAL = Note(
    "no_original",
    lazy(
        "Cell `{}` is read-only and has been changed. The original will be used in grading, "
        "so the result may differ. Copy it back from the notebook that you were given."
    ),
)
NO_CHECKS = Note("no_checks", lazy("it holds no exercises to check"))
CANNOT_GRADE = Note("cannot_grade", lazy("It cannot be graded: {}."))
