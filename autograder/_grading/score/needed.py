"""Which of a notebook's cells have to run."""

import builtins

from ..._course.notebooks import global_names
from ..repair.matching import Placed
from ..repair.repairing import Repaired

_ALWAYS_THERE = {*vars(builtins), "display", "check", "solution", "score_card", "course_progress"}
# With these, code can reach a name that it does not spell out.
_INDIRECT = {"eval", "exec", "globals", "locals", "vars", "dir", "get_ipython", "__main__", "sys"}
_INDIRECT |= {"inspect", "importlib", "In", "Out"}


def cells_to_run(repaired: Repaired) -> list[Placed]:
    return _without_examples(repaired, _without_demonstrations(repaired))


def _without_demonstrations(repaired: Repaired) -> list[Placed]:
    """A demonstration is left out, unless a running cell needs what only it defines."""
    code = [placed for placed in repaired.cells if placed.cell.kind == "code"]
    answers = {p for slot in repaired.template.answers for p in repaired.attempts(slot)}
    running = {placed for placed in code if placed in answers or not _is_idle(placed)}
    spare = [p for p in code if p not in running and not (p.slot and p.slot.is_answer)]
    # What an exercise asks for is the learner's to define.
    known = _ALWAYS_THERE.union(*(slot.names for slot in repaired.template.answers))
    while spare:
        names = [global_names(placed.cell.source) for placed in running]
        missing = set().union(*(n.read for n in names)) - known.union(*(n.defined for n in names))
        if not (wanted := [p for p in spare if missing & global_names(p.cell.source).defined]):
            break
        running.update(wanted)
        spare = [placed for placed in spare if placed not in running]
    return [placed for placed in code if placed in running]


def _is_idle(placed: Placed) -> bool:
    """A demonstration, or the self-study edition's offer of a solution."""
    cell, slot = placed.cell, placed.slot
    if slot and slot.role == "test":
        return False
    if slot:
        return cell.skip or slot.cell.skip
    return cell.skip or (not placed.own and cell.source.startswith("from autograder import"))


def _without_examples(repaired: Repaired, cells: list[Placed]) -> list[Placed]:
    """An example of the catalog's runs only if it calls an answer, or defines a name that is used.

    Those examples are known to change nothing else. An instructor's own cell might.
    """
    template = repaired.template
    if not template.is_packaged:
        return cells
    asked = set().union(*(slot.names for slot in template.answers))
    names = {placed: global_names(placed.cell.source) for placed in cells}
    unused = {p for p in cells if _is_example(p, repaired) and asked.isdisjoint(names[p].read)}
    others = [placed for placed in cells if placed not in unused]
    wanted = asked.union(*(names[p].used - (set() if p.own else names[p].imported) for p in others))
    if not all(names[placed].is_whole for placed in others) or wanted & _INDIRECT:
        return cells
    while found := [placed for placed in unused if wanted & names[placed].defined]:
        unused.difference_update(found)
        wanted.update(*(names[placed].read - names[placed].defined for placed in found))
    return [placed for placed in cells if placed not in unused]


def _is_example(placed: Placed, repaired: Repaired) -> bool:
    is_plain = not placed.own and (not placed.slot or placed.slot.role == "plain")
    return is_plain and any(placed.cell.text in t for t in repaired.template.editions.values())
