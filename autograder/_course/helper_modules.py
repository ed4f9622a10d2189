"""The instructor's own modules on PYTHONPATH, which can change a score as a test does."""

import re
from itertools import product
from pathlib import Path

from .._basics.files import python_path

# Unlike `imported_modules`, it finds imports in functions, relative ones and extensions.
_IMPORTING = re.compile(r"(?m)^[ \t]*(?:import|from|%load_ext) .*")


def helper_modules(code: str) -> dict[str, Path]:
    """The code of each module or package that `code` names, and of those that they name."""
    # A folder with a distribution's metadata holds installed software.
    folders = [path for path in map(Path, python_path()) if not any(path.glob("*.dist-info"))]
    modules: dict[str, Path] = {}
    seen, texts = set[str](), [code]
    while folders and texts:
        names = set(re.findall(r"\w+", " ".join(_IMPORTING.findall(texts.pop())))) - seen
        seen |= names
        for name, folder in product(sorted(names), folders):
            for path in [*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py")]:
                modules.setdefault(path.relative_to(folder).as_posix(), path)
                texts.append(path.read_text("latin-1"))
    return modules
