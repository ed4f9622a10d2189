"""How a subject brings its exercises to the grader."""

from collections.abc import Sequence
from pathlib import Path

from .._checks.exercises import Exercise, Item
from .notebooks import Notebook


class Catalog:
    """Exercises that test cells can name in `check`, and the notebooks that hold them.

    This one is empty: with it, a course is plain nbgrader.
    """

    hidden: Sequence[Path] = ()  # solutions, which learners' code must not see
    packages: Sequence[Path] = ()  # what it must be able to import
    warm_up: Sequence[str] = ()  # "module:function", called once for all notebooks
    first_exercises: Path | None = None  # those of version 1.0, whose courses did not store them

    def find(self, item_id: str) -> Item | None:
        """The exercise or written question with an id such as "03.2"."""
        return None

    def earlier(self, exercise_id: str, revision: int) -> Exercise | None:
        """An exercise that has asked for more since that revision, as it was then."""
        return None

    def item_of(self, cell_name: str) -> Item | None:
        """The one that a cell belongs to, by its nbgrader id."""
        return None

    def editions(self, source: Notebook) -> dict[str, Notebook]:
        """The other forms in which learners may hold this notebook, by file name."""
        return {}

    def translate(self, code: str, lang: str) -> str:
        """A read-only cell's code for a learner who holds that language's edition."""
        return code

    def handed_out(self, lang: str) -> dict[str, Notebook]:
        """The notebooks that are known with no course at hand, by file name."""
        return {}

    def is_misspelt(self, word: str) -> bool:
        """Whether a plain lower-case word is no word, and one slip of the finger from one."""
        return False
