"""Putting a likeness into words and passages that a person can check."""

from collections.abc import Iterator

from .findings import Evidence, Pair, Side
from .handout import Handout
from .pieces import PieceKind, kind_of
from .weighing import CELL_ID, Likeness, Overlap, Weights
from .work import Answer

MAX_SHOWN = 6000  # characters of an answer

_SHARED = {
    PieceKind.CODE: "unusual code",
    PieceKind.NAME: "variable names",
    PieceKind.NUMBER: "numbers",
    PieceKind.COMMENT: "wording in comments or strings",
    PieceKind.PROSE: "wording",
}


def explain(likeness: Likeness, weights: Weights, handout: Handout) -> Pair:
    evidence = [*_whole_file(likeness, weights)]
    overlaps = sorted(likeness.overlaps, key=lambda overlap: -overlap.points)
    evidence += (_passages(overlap, weights, handout) for overlap in overlaps)
    if likeness.identical and not likeness.overlaps:  # there is still something to read
        longest = max(likeness.works[0].answers, key=lambda answer: len(answer.keys))
        evidence[0]["answers"] = [_side(longest, set(longest.keys), handout)] * 2
    students = [work.student for work in likeness.works]
    return Pair(students=students, score=round(likeness.points, 1), evidence=evidence)


def _whole_file(likeness: Likeness, weights: Weights) -> Iterator[Evidence]:
    if likeness.identical:
        one, other = (work.file_digest for work in likeness.works)
        summary = "Every answer is the same, letter for letter."
        summary = "The notebooks are identical, byte for byte." if one == other else summary
        yield Evidence(kind="identical", summary=summary, score=round(weights.threshold, 1))
    if ids := likeness.cell_ids:
        listed = ", ".join(ids[:3]) + f" and {len(ids) - 3} more" * (len(ids) > 3)
        summary = f"Added cells have the same random ids, as in copies of one file: {listed}."
        yield Evidence(kind="cell_ids", summary=summary, score=CELL_ID * len(ids))


def _passages(overlap: Overlap, weights: Weights, handout: Handout) -> Evidence:
    kinds = {kind_of(key) for key in overlap.keys}
    kinds |= {PieceKind.CODE} if kinds & {PieceKind.LONG, PieceKind.WHOLE} else set()
    kinds |= {PieceKind.COMMENT} if PieceKind.REMARK in kinds else set()
    wrong = all(answer.wrong and answer.is_code for answer in overlap.answers)
    if PieceKind.PROSE in kinds:
        kind = "written"
    elif kinds & {PieceKind.CODE, PieceKind.NUMBER} or PieceKind.COMMENT not in kinds:
        kind = "wrong_answer" if wrong else "code"
    else:
        kind = "comment"
    where = " / ".join(dict.fromkeys(answer.title for answer in overlap.answers))
    *first, last = (text for shared, text in _SHARED.items() if shared in kinds)
    what = f"{', '.join(first)} and {last}" if first else last
    others = min(weights.holders[key] for key in overlap.keys) - 2
    rarity = f"Also in {others} more of the class" if others else "Nobody else has all of it"
    return Evidence(
        kind=kind,
        summary=f"{where}: the same {what}. {rarity}.{' Both fail a test.' * wrong}",
        score=round(overlap.points, 1),
        answers=[_side(answer, overlap.keys, handout) for answer in overlap.answers],
    )


def _side(answer: Answer, keys: set[int], handout: Handout) -> Side:
    """A long answer is cut to the part where the shared passages begin."""
    spans: list[list[int]] = []
    pieces = (m for m in handout.own_pieces(answer.text, answer.is_code) if m[0] in keys)
    for _, start, end in sorted(pieces, key=lambda piece: piece[1]):
        if spans and start <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], end)
        else:
            spans.append([start, end])
    begin = max(0, min(spans[0][0] - 200, len(answer.text) - MAX_SHOWN)) if spans else 0
    stop = begin + MAX_SHOWN
    text = "…" * bool(begin) + answer.text[begin:stop] + "…" * (stop < len(answer.text))
    shift = begin - bool(begin)
    shared = [[start - shift, min(end, stop) - shift] for start, end in spans if start < stop]
    return Side(title=answer.title, text=text, shared=shared)
