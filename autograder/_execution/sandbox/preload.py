"""Loading an assignment's libraries once, before the notebooks are forked."""

import os
import re
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from pkgutil import resolve_name

LEFT_OUT = "cannot be forked: "  # the parent's last words, after which it is started without it
NEEDS_COLD = b"c"  # a child's first word, if its notebook has to run with nothing loaded ahead

# A Jupyter kernel has loaded these, so there `import email` is enough to use `email.utils`.
_IN_EVERY_KERNEL = "dateutil.parser dateutil.relativedelta importlib.metadata"
# They keep threads, devices or connections, which a fork does not bring along.
_UNSAFE = """
    autograder cupy cv2 dask distributed duckdb grpc jax keras numba polars pygame pyspark ray
    tensorflow tkinter torch transformers turtle vaex antigravity this
"""
# What a library puts off until its first use.
_FIRST_USE = {
    "pandas": "import pandas as _\n_.DataFrame({'a': [1.5], 'b': ['x']}).groupby('b').mean()",
    "matplotlib.pyplot": "import matplotlib.pyplot as _\n_.plot([0, 1])\n_.title('a')\n_.show()",
    "sklearn": "import sklearn.base as _\n_.BaseEstimator()",
    "sklearn pandas": "import pandas, sklearn.utils as _\n"
    "_.check_X_y(pandas.DataFrame([1.5]), pandas.Series([1.5]), multi_output=True)",
}
_IMPORT = re.compile(r"(?m)(?:^|[;:])[ \t]*(?:from ([\w.]+) )?import ([\w., \t]+)")
_at_the_start: set[str] = set()


def begin() -> None:
    """Load what any notebook finds loaded. All that comes later is preloaded."""
    for name in _IN_EVERY_KERNEL.split():
        import_module(name)
    _at_the_start.update(sys.modules)


def preload(modules: Sequence[str]) -> list[str]:
    """Returns cells to rehearse. A module that cannot be imported is the notebook's concern."""
    for name in modules:
        if name.partition(".")[0] not in _UNSAFE.split():
            with suppress(Exception, SystemExit):
                resolve_name(name)  # which also loads what a package puts off until it is named
            refuse_threads(name)
    return [cell for names, cell in _FIRST_USE.items() if {*names.split()} <= sys.modules.keys()]


def unimported(cells: Iterable[str]) -> list[str]:
    """Dotted names, such as `xml.etree`, that cells may use before they have imported them."""
    bound: dict[str, str] = {}
    imported, found = set[str](), set[str]()
    for bindings, modules, uses in map(_read, cells):
        bound |= bindings
        imported |= modules
        for root, rest in uses:
            if root in bound:
                found |= _prefixes(bound[root] + rest) - imported
    return sorted(found)


@lru_cache(2048)
def _read(cell: str) -> tuple[dict[str, str], set[str], set[tuple[str, str]]]:
    """The module that each imported name may be, all that is imported, and the dotted names."""
    bindings, modules = {}, set[str]()
    for package, names in _IMPORT.findall(cell):
        for name, *alias in filter(None, map(str.split, names.split(","))):
            whole, root = f"{package}.{name}".lstrip("."), name.partition(".")[0]
            bindings[alias[-1] if alias else root] = whole if alias or package else root
            modules |= _prefixes(whole)
    return bindings, modules, set(re.findall(r"\b(\w+)((?:\.\w+)+)", cell))


def _prefixes(name: str) -> set[str]:
    return {name[: dot.start()] for dot in re.finditer(r"\.|$", name)}


def only_preloaded(name: str) -> bool:
    """Whether this is a preloaded submodule that importing its package would not have given."""
    package, _, last = name.rpartition(".")
    if name in _at_the_start or not {name, package} <= sys.modules.keys():
        return False
    order = list(sys.modules)  # It is the order in which their imports ended.
    if order.index(name) < order.index(package):
        return False
    try:  # A package such as SciPy imports a submodule when it is first used.
        return vars(sys.modules[package])["__getattr__"](last) is None
    except (KeyError, AttributeError):
        return True


def refuse_threads(name: str) -> None:
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join(0.5)  # a timer that was just cancelled
    if len(os.listdir("/proc/self/task")) > 1:
        os.write(2, f"\n{LEFT_OUT}{name}\n".encode())
        os._exit(1)


def reseed() -> None:
    """Give a forked child its own random state. Python's `random` does that by itself."""
    if numpy := sys.modules.get("numpy.random"):
        numpy.seed()
