"""What runs beside the learner's code, in both modes.

It keeps honest mistakes tidy. It guards nothing: the learner can change all of it.
"""

import ctypes
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import TracebackType
from typing import Any, NoReturn

import psutil
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell

from .._checks import standins, variants
from .._checks.observing import Probe, observe
from .asserts import Asserts
from .blame import Complaints
from .figures import draw_once
from .jobs import MB, Limits
from .output_limit import OutputLimit
from .written import Listing, listing, send_written

_INSTALLERS = ("pip", "uv", "conda", "mamba", "micromamba")
_FOR_THE_SCREEN = ("autosave", "clear", "connect_info", "less", "man", "more", "qtconsole")
_CELL_FILE = re.compile(r'File "([^"]+)"(, line \d+)(?:, in <module>)?')


class StepHooks:
    """Opens and closes each step, and limits its output."""

    def __init__(self, shell: InteractiveShell, send: Callable[[str, Any], None]) -> None:
        self._shell, self._send = shell, send
        self._output_limit = OutputLimit(0)
        self._complaints = Complaints(shell)
        self._asserts = Asserts()
        self._folder, self._given_files = "", Listing()
        self._earlier_threads: set[threading.Thread] = set()
        self._own_threads: set[threading.Thread] = set()
        self._had_children = False
        self.stop_children: Callable[[], None] = stop_children
        # As in Jupyter, the notebook's folder comes after the standard library.
        if "" not in sys.path:
            sys.path.insert(sys.path.index(os.path.dirname(os.__file__)) + 1, "")
        del sys.argv[1:]  # unittest and argparse would read the kernel's
        shell.InteractiveTB.structured_traceback = self._traceback  # type: ignore[method-assign,assignment]
        _add_magics(shell)
        draw_once()

    def open(self) -> None:
        """The notebook's folder is the current one, and holds its files."""
        self._folder = os.getcwd()
        self._given_files = listing(self._folder)
        self._own_threads = set(threading.enumerate())
        self._shell.push({"exit": sys.exit, "quit": sys.exit}, interactive=False)

    def begin(self, request: dict[str, Any]) -> None:
        self._pid = os.getpid()
        self._output_limit = OutputLimit(request["room"])
        own_files = [os.path.join(self._folder, name) for name in request["own_files"]]
        self._complaints.begin(request["own"], own_files)
        self._asserts.begin(request, self._shell.ast_transformers)
        self._earlier_threads = set(threading.enumerate()) - self._own_threads
        self._shell.execution_count = request["count"] or self._shell.execution_count
        self._shell.last_execution_result = None
        standins.asked.clear()
        variants.asked.clear()

    def admit_text(self, stream: str, text: str) -> str:
        """The part of a printed text to pass on. An earlier cell's thread gets none."""
        if threading.current_thread() in self._earlier_threads:
            return ""
        if stream == "stderr":
            self._complaints.note(text)
        return self._output_limit.text(text)

    def admit(self, kind: str, content: dict[str, Any]) -> dict[str, Any] | None:
        if threading.current_thread() in self._earlier_threads:
            return None
        return self._output_limit.message(kind, content)

    def serve(self, request: dict[str, Any]) -> list[dict[str, Any]]:
        """Carry out a request that is no cell."""
        if "probe" in request:
            return self._observe(request)
        with suppress(OSError):
            send_written(self._folder, self._given_files, self._send)
        return []

    def _observe(self, request: dict[str, Any]) -> list[dict[str, Any]]:
        try:
            return list(map(vars, observe(Probe(**request["probe"]), self._shell.user_ns)))
        except BaseException:  # an interrupt between two calls, or a broken interpreter
            return []

    def end(self, request: dict[str, Any], observations: list[dict[str, Any]]) -> dict[str, Any]:
        """The step's closing report."""
        if os.getpid() != self._pid:  # the cell forked, and this is the copy
            os._exit(0)
        threads = set(threading.enumerate()) - self._earlier_threads - self._own_threads
        if request["tidy"] or self._interrupted(observations):
            _stop(threads)
            if not self._had_children:
                self.stop_children()
        self._earlier_threads |= threads
        had_children, self._had_children = self._had_children, _has_children()
        left_running = bool(threads) or self._had_children > had_children
        result = self._shell.last_execution_result
        return {
            "observations": observations,
            "left_running": left_running,
            "finished": bool(result and result.success),
            "complaint": self._complaints.text,
            "asserted": self._asserts.explanation(result.error_in_exec if result else None),
            "checks": standins.asked[:1000],
            "variants": list(dict.fromkeys(variants.asked))[:100],
            "trimmed": self._output_limit.trimmed,
        }

    def _interrupted(self, observations: list[dict[str, Any]]) -> bool:
        if observations:
            return observations[-1]["error"] == "KeyboardInterrupt"
        result = self._shell.last_execution_result
        return bool(result and isinstance(result.error_in_exec, KeyboardInterrupt))

    def _traceback(
        self, kind: type, error: BaseException, frames: TracebackType | None, *_: Any, **__: Any
    ) -> list[str]:
        """Python's own traceback: IPython's takes longer to draw than a notebook takes to run."""
        lines = traceback.format_exception(kind, error, frames and frames.tb_next, limit=-20)
        return _CELL_FILE.sub(self._name_cell, "".join(lines)).splitlines()

    def _name_cell(self, match: re.Match[str]) -> str:
        name = self._shell.compile.format_code_name(match[1])
        return " ".join(name) + match[2] if name else match[0]


def _add_magics(shell: InteractiveShell) -> None:
    """Replace the magics that would install a package, or that need a screen."""

    def store(line: str) -> object:
        """Store in the notebook's folder, so that a submission's next notebook can restore it."""
        from IPython.extensions.storemagic import StoreMagics

        shell.db = type(shell.db)(os.path.abspath(".stored"))
        shell.register_magics(StoreMagics)
        return shell.run_line_magic("store", line)

    magics: dict[str, Callable[[str], object]] = {
        **dict.fromkeys(_INSTALLERS, lambda _: print("Packages are not installed during grading.")),
        **dict.fromkeys(_FOR_THE_SCREEN, lambda _: None),
        "matplotlib": lambda _: shell.enable_matplotlib("inline") and None,  # A marker sees these.
        "store": store,
    }
    for name, magic in magics.items():
        shell.register_magic_function(magic, "line", name)


def refuse_input(*_: object, **__: object) -> NoReturn:
    raise StdinNotImplementedError("input() cannot be answered during grading")


def limit_resources(limits: Limits) -> None:
    """Backstops for what grows faster than the grader looks."""
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm", "rb") as sizes:
            in_use = int(sizes.read().split()[5]) * resource.getpagesize()
        # Threads reserve stacks that they never fill, hence the margin.
        lower_limit(resource.RLIMIT_DATA, in_use + limits.memory_bytes + 512 * MB)
        lower_limit(resource.RLIMIT_FSIZE, limits.disk_bytes)
        lower_limit(resource.RLIMIT_CORE, 0)


def lower_limit(kind: int, value: int) -> None:
    import resource

    with suppress(ValueError):  # it is lower already
        resource.setrlimit(kind, (value, value))


def _has_children() -> bool:
    if not hasattr(os, "waitid"):
        return bool(psutil.Process().children())
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _stop(threads: set[threading.Thread]) -> None:
    for thread in threads:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
        )


def stop_children() -> None:
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
