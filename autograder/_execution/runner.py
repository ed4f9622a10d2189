"""Running many jobs at once."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from threading import Event
from typing import Self, TypeVar

from .._errors import UserError
from .attempt import Cancelled
from .jobs import Job, Limits, Mode, RunJob, StartSession, StepResult, Surroundings
from .notebook import NotebookRun
from .sandbox import Unavailable

In = TypeVar("In")
Out = TypeVar("Out")


class Runner:
    """Runs up to `jobs` notebooks at a time; by default, one for each core.

    Entering raises UserError if `mode` names a confinement that this machine lacks.
    """

    mode: Mode  # known once entered
    unprotected: str  # one sentence for the instructor; empty if it is confined

    def __init__(
        self,
        mode: Mode = "auto",
        jobs: int | None = None,
        limits: Limits | None = None,
        around: Surroundings | None = None,
    ) -> None:
        self._wanted = mode
        self._workers = jobs or _cores()
        self._limits = limits or Limits()
        around = around or Surroundings()
        self._around = replace(around, hidden=[Path(path).resolve() for path in around.hidden])

    def __enter__(self) -> Self:
        self._stack = ExitStack()
        self._start = self._choose_mode()
        self._pool = self._stack.enter_context(ThreadPoolExecutor(self._workers))
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def run_now(self, job: Job) -> list[StepResult]:
        """One job, in this thread."""
        return self._run_job(job, Event())

    def map(self, work: Callable[[In, RunJob], Out], items: Iterable[In]) -> Iterator[Out]:
        """Work that may run several jobs for each item, in other threads.

        Results come in the order they finish. `items` is read in this thread, a few ahead.
        """
        cancel = Event()
        run = partial(self._run_job, cancel=cancel)
        self._stack.callback(cancel.set)
        waiting = iter(items)
        running: set[Future[Out]] = set()
        try:
            while True:
                for item in islice(waiting, 2 * self._workers - len(running)):
                    running.add(self._pool.submit(work, item, run))
                if not running:
                    return
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in finished)
        finally:
            cancel.set()

    def _run_job(self, job: Job, cancel: Event) -> list[StepResult]:
        if cancel.is_set():
            raise Cancelled
        for name in map(PurePath, job.files):
            if name.anchor or ".." in name.parts:
                raise ValueError(f"The data file {name} would land outside the scratch folder.")
        return NotebookRun(job, job.limits or self._limits, self._start, cancel).run()

    def _choose_mode(self) -> StartSession:
        causes = []
        for mode in ("sandbox", "landlock"):
            try:
                if self._wanted in ("auto", mode):
                    self.mode, self.unprotected = mode, ""
                    return self._open_sandbox(namespaces=mode == "sandbox")
            except Unavailable as error:
                if self._wanted == mode:
                    name = "The sandbox" if mode == "sandbox" else "Landlock"
                    advice = "the kernel mode grades without it"
                    raise UserError(f"{name} is not available here ({error}); {advice}.") from None
                causes.append(str(error))
        because = f" ({'; '.join(dict.fromkeys(causes))})" * bool(causes)
        from .kernel.client import KernelSession

        self.mode = "kernel"
        self.unprotected = (
            f"There is no sandbox{because}, so learners' code can use the network and read or "
            "change any file that you can, solutions and grades included."
        )
        return partial(KernelSession, limits=self._limits, variables=self._around.variables)

    def _open_sandbox(self, namespaces: bool) -> StartSession:
        if sys.platform != "linux":
            raise Unavailable("it needs Linux")
        from .sandbox.client import open_sandbox

        sandbox = open_sandbox(self._limits, self._around, namespaces)
        return self._stack.enter_context(closing(sandbox)).start


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
