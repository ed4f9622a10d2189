"""Turning each `exercise(...)` cell into the check that students get."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import from_dict
from nbgrader.preprocessors import ClearSolutions
from traitlets.config import Config

from .._basics.files import files_under
from .._checks.drafting import MIME
from .._checks.exercises import Case, Exercise, Mistake
from .._checks.kinds import difference
from .._checks.language import lazy, speaking
from .._checks.packing import pack, unpack
from .._checks.verdicts import as_observed
from .._course.catalog import Catalog
from .._course.expansions import is_authored, stamp
from .._course.notebooks import global_names, parse, without_magics
from .._course.settings import read_settings
from .._course.templates import VARIANT_CALL, first_variant
from .._errors import UserError
from .._execution import Job, Limits, StepResult
from .._grading.score.limits import open_runner
from .._grading.score.outside import out_of_reach
from .._grading.score.running import has_own_autograder

PATIENCE = 600  # seconds for a cell of the instructor's own, before it has a limit
_PRELUDE = "import autograder._checks.standins\nautograder._checks.standins.install({!r})"
_TELL_ANSWER = "__import__('autograder._checks.drafting')._checks.drafting.answer_cell = {!r}"
_RUN_ME = lazy("# Run this cell to check: {}")


def record_exercises(notebook: Any, folder: Path, config: Config, catalog: Catalog) -> None:
    """Run the notebook with its solutions, and rewrite those cells in place."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    sources = [cell.source for cell in cells]
    places = [at for at, source in enumerate(sources) if is_authored(source, "\n".join(sources))]
    if has_own_autograder([name for name, _ in files_under(folder, [".*"])]):
        return
    variant = first_variant(sources)
    for cell in cells[variant:]:  # A student's kernel has no other way to know the assignment.
        cell.source = VARIANT_CALL.sub(
            lambda m: f"variant({m[1]}, assignment={folder.name!r})", cell.source
        )
    if not places:
        return
    lang = notebook.metadata.get("reservo", {}).get("lang") or config.Reservo.get("lang") or "en"
    results = _run(cells[: places[-1] + 1], folder, config, catalog)
    for at in places:
        label = cells[at].metadata.get("nbgrader", {})
        if not label.get("grade") or label.get("solution"):
            raise UserError(
                f"The cell with {_title(sources[at])} must be of the type Autograded tests."
            )
        exercise = _recorded(label["grade_id"], results[at], results[:at], folder, sources)
        exercise = replace(
            exercise, id=label["grade_id"], points=label["points"], personal=at > variant
        )
        exercise = _with_answers(exercise, cells[:at], config)
        cells[at].source = _check_cell(exercise, lang, stamp(sources[: at + 1]), config)


def _run(cells: list[Any], folder: Path, config: Config, catalog: Catalog) -> list[StepResult]:
    """Run the cells as the grader will, so that the outcomes are those that it will see."""
    files = {n: p for n, p in files_under(folder, [".*", "__pycache__"]) if p.is_file()}
    for name, link in files_under(folder, [".*"]):
        files |= dict(files_under(link, [".*"], f"{name}/")) if link.is_dir() else {}
    limits, steps, answer = Limits(PATIENCE, 10 * PATIENCE), [_PRELUDE.format(folder.name)], ""
    for cell in cells:
        steps += [_TELL_ANSWER.format(answer), cell.source]
        answer = cell.source if _is_answer(cell) else answer
    with open_runner(read_settings(config.Reservo, {"jobs": 1}), catalog, warm=False) as runner:
        return runner.run_now(Job(steps, files, limits=limits))[2::2]


def _recorded(
    name: str, result: StepResult, above: list[StepResult], folder: Path, sources: list[str]
) -> Exercise:
    found = [o["data"][MIME] for o in result.outputs if MIME in o.get("data", {})]
    problems = [*_errors(result), *(problem for each in found for problem in each["problems"])]
    if not problems and len(found) != 1:
        large = "Its results are too large: use smaller cases."
        problems = [large if result.trimmed else "It must call `exercise` exactly once."]
    if problems:
        earlier = [f"A cell above failed first: {e}" for step in above for e in _errors(step)]
        earlier = [error for error in earlier if "input()" not in error]
        advice = out_of_reach("\n".join([*earlier, *problems]), folder, "\n".join(sources))
        raise UserError(f"Cell {name}: {' '.join([*problems[:3], *earlier[:1], advice])}".strip())
    exercise = unpack(found[0]["carried"])
    assert exercise
    return exercise


def _errors(result: StepResult) -> Iterator[str]:
    return (f"{o['ename']}: {o['evalue']}." for o in result.outputs if o["output_type"] == "error")


def _is_answer(cell: Any) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def _with_answers(exercise: Exercise, above: list[Any], config: Config) -> Exercise:
    """Add what the cells above tell: the names that the learner defines, and their starters."""
    answers = list(filter(_is_answer, above))
    if not answers:
        raise UserError(f"Cell {exercise.id} has no Autograded answer cell above it.")
    given = {n for c in above if not _is_answer(c) for n in global_names(c.source).defined}
    defined = {name for cell in answers for name in global_names(cell.source).defined}
    imported = {name for cell in answers for name in global_names(cell.source).imported}
    names = defined & (names_read(exercise, True) - imported | names_read(exercise, False) - given)
    if unknown := set(exercise.uses) - {n for c in answers[:-1] for n in global_names(c.source)[1]}:
        raise UserError(f"Cell {exercise.id}: no earlier answer defines `{min(unknown)}`.")
    has_rules = bool(exercise.forbidden or exercise.required)
    has_variables = bool(names - imported - set(exercise.uses) - _functions(answers))
    is_script = any(case.reruns for case in exercise.cases)
    is_script |= has_variables and (has_rules or bool(exercise.uses))
    own = [cell for cell in answers if names & global_names(cell.source).defined]
    stubs = [from_dict(cell) for cell in [*own, *answers[-1:] * is_script]]
    for stub in stubs:
        ClearSolutions(config=config).preprocess_cell(stub, {"language": "python"}, 0)
    return replace(
        exercise,
        names=sorted(names),
        solution="\n".join(stub.source for stub in stubs),
        answer=answers[-1].metadata.nbgrader.grade_id if is_script else "",
        exempt=sorted(_functions(above) - _functions(answers[-1:] if is_script else own[-1:]))
        if has_rules
        else [],
    )


def names_read(exercise: Exercise, hidden: bool) -> set[str]:
    """The names that the cases take from the notebook."""
    cases = [case for case in exercise.cases if hidden or not case.hidden]
    found = (global_names(f"{exercise.helpers}\n{case.given}\n{case.call}") for case in cases)
    return {name for names in found for name in names.read - names.defined}


def _functions(cells: list[Any]) -> set[str]:
    """The functions and classes that some cells define."""
    nodes = (node for cell in cells for node in parse(without_magics(cell.source)))
    return {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}


def _check_cell(exercise: Exercise, lang: str, recorded: str, config: Config) -> str:
    shown = [case for case in exercise.cases if not case.hidden]
    mistakes = [replace(m, gives=m.gives[: len(shown)]) for m in exercise.mistakes]
    mistakes = [mistake for mistake in mistakes if _shows(mistake, shown)]
    visible = replace(exercise, cases=shown, mistakes=mistakes)
    marks = config.ClearHiddenTests
    with speaking(lang):
        lines = [
            " ".join(str(_RUN_ME.format(exercise.title)).split()),
            "from autograder import check",
            f'check("{exercise.id}", lang="{lang}", carried="{pack(visible)}")',
            f"### {marks.get('begin_test_delimeter', 'BEGIN HIDDEN TESTS')}",
            recorded,
            f'check("{exercise.id}", hidden=True, lang="{lang}", carried="{pack(exercise)}")',
            f"### {marks.get('end_test_delimeter', 'END HIDDEN TESTS')}",
        ]
    return "\n".join(lines)


def _shows(mistake: Mistake, cases: list[Case]) -> bool:
    return any(map(difference, cases, map(as_observed, mistake.gives)))


def _title(source: str) -> str:
    return f"`{' '.join(source[source.index('exercise(') :].split())[:40]}…`"
