"""What a kernel can learn of its own session: the cells that it has run, and their notebook."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MAX_BYTES = 20_000_000  # of a notebook that is only a candidate
_OURS = re.compile(r"(?m)^(check|exercise|score_card)\(")


@dataclass(frozen=True)
class SavedCell:
    id: str
    source: str
    is_code: bool
    nbgrader: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.nbgrader.get("grade_id"))


@dataclass
class _Session:
    home: Path = field(default_factory=Path.cwd)
    notebook: Path | None = None  # the last one found
    handed_out: list[Path] = field(default_factory=list)  # where the file itself is out of reach
    errors: dict[str, BaseException | None] = field(default_factory=dict)  # by a cell's source
    cell_ids: dict[str, str] = field(default_factory=dict)  # likewise


session = _Session()


def shell() -> Any:
    """The IPython shell, or None outside a kernel."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def being_graded() -> bool:
    return "NBGRADER_EXECUTION" in os.environ


def history() -> list[str]:
    """The sources of the cells run since the kernel started. The running one is the last."""
    return [text.strip() for text in shell().history_manager.input_hist_raw] if shell() else [""]


def page_cells() -> list[SavedCell]:
    """The notebook as it is on the page, which only our JupyterLab extension tells."""
    return _parse(_request().get("reservo", ""))


def notebook_cells() -> list[SavedCell]:
    """This kernel's notebook, as on the page or else as last saved. Empty if unknown."""
    return next(filter(None, map(_parse, _copies())), [])


def notebook_tags() -> dict[str, Any]:
    """What one of our notebooks says of itself, such as its "lesson". Empty if unknown."""
    for notebook in _copies():
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            return dict(json.loads(notebook)["metadata"].get("reservo", {}))
    return {}


def _copies() -> Iterator[str | bytes]:
    """What may be the notebook's JSON, the surest first."""
    if not shell():
        return
    yield _request().get("reservo", "")
    for named in (shell().user_ns.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")):
        yield _read(Path(named)) if named else ""
    session.notebook = (
        session.notebook
        or _only_one_running(session.home.glob("*.ipynb"))
        or _only_one_running(session.handed_out)
    )
    yield _read(session.notebook) if session.notebook else ""


def cells_above() -> list[SavedCell]:
    """The code above the running cell, or all the code if that cell has not been saved yet."""
    cells, running = [cell for cell in notebook_cells() if cell.is_code], history()[-1]
    places = [n for n, cell in enumerate(cells) if cell.id == _request().get("cellId")]
    places += [n for n, cell in enumerate(cells) if cell.source == running]
    return cells[: places[0]] if places else cells


def answer_source(name: str) -> str:
    """The code last run in the answer cell with this nbgrader id, or with no id the last above.

    The saved notebook may be older than the page, so it only serves to rule other cells out.
    """
    cells = cells_above()
    answers = [c for c in cells if c.nbgrader.get("solution") and name in ("", c.name)]
    others = [cell for cell in notebook_cells() if cell not in answers[-1:]]
    texts = {cell.source for cell in others} - {cell.source for cell in answers[-1:]}
    ids = {cell.id for cell in others} - {""}
    for source in reversed(history()[:-1]):
        if answers and session.cell_ids.get(source) == answers[-1].id:
            return source
        if not (source in texts or session.cell_ids.get(source) in ids or _OURS.search(source)):
            return source
    return ""


def _request() -> dict[str, Any]:
    """What the page sent with the running cell: its id and, from our extension, the notebook."""
    with suppress(AttributeError, LookupError, TypeError):
        return dict(shell().kernel.get_parent()["metadata"])
    return {}


def _only_one_running(paths: Iterable[Path]) -> Path | None:
    """Colab and nbconvert name no file, so the running cell has to tell."""
    running = history()[-1]
    small = (path for path in paths if path.is_file() and path.stat().st_size < MAX_BYTES)
    found = [path for path in small if any(c.source == running for c in _parse(_read(path)))]
    return found[0] if running and len(found) == 1 else None


def _read(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""


def _parse(notebook: str | bytes) -> list[SavedCell]:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        return [
            SavedCell(
                cell.get("id", ""),
                "".join(cell["source"]).strip(),
                cell["cell_type"] == "code",
                dict(cell["metadata"].get("nbgrader", {})),
            )
            for cell in json.loads(notebook)["cells"]
        ]
    return []
