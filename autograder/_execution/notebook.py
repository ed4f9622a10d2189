"""Running a job's steps so that each fails alone.

When a step takes its process down, a new process replays the earlier cells, silently.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from threading import Event

from .._checks.observing import Probe
from .attempt import GRACE, Attempt, Process, Task
from .jobs import MB, Failure, Job, Limits, StartSession, Step, StepResult

FULL_CELLS = 50  # after this many cells' worth of output, a cell keeps a hundredth of its share
BATCH = 32  # steps sent at once
RESTART_SECONDS = 0.5  # a restart's price in replay time, the same in both modes
_AT_A_LIMIT = ("KeyboardInterrupt", "MemoryError", "SystemExit")


class NotebookRun:
    def __init__(self, job: Job, limits: Limits, start: StartSession, cancel: Event) -> None:
        self._job, self._limits, self._start, self._cancel = job, limits, start, cancel
        self._live: Process | None = None
        self._counts = list(accumulate(isinstance(s, str) and not _blank(s) for s in job.steps))
        self._results: list[StepResult] = []
        self._history: dict[int, Task] = {}  # the cells to replay, by index
        self._suspects: list[int] = []  # those of them that left something running
        self._seconds_left = limits.notebook_seconds
        self._free_replay = 2 * limits.notebook_seconds  # past this, replaying is charged too
        self._output_bytes = 0

    def run(self) -> list[StepResult]:
        try:
            for index, step in enumerate(self._job.steps):
                self._results.append(StepResult() if _blank(step) else self._run_step(index))
            if self._job.keep_in and self._has_written():
                assert self._live
                self._live.fetch_written(self._job.keep_in, 2 * self._limits.disk_bytes)
        finally:
            self._close()
        return [
            self._explained(result) if result.failure and isinstance(step, str) else result
            for step, result in zip(self._job.steps, self._results, strict=True)
        ]

    def _has_written(self) -> bool:
        """Whether a process holds the files. If the last cell ended it, replaying writes them."""
        if self._history:
            self._ready()
        return bool(self._live)

    def _task(self, index: int) -> Task:
        step, limits = self._job.steps[index], self._limits
        full = self._output_bytes > FULL_CELLS * limits.output_bytes
        return Task(
            index,
            step,
            int(self._counts[index]) if isinstance(step, str) else None,
            seconds=min(limits.cell_seconds, self._seconds_left),
            output_bytes=limits.output_bytes // (100 if full else 1),
            own_files=self._job.own_files,
        )

    def _cells_after(self, index: int) -> Iterator[Task]:
        """The cells to send ahead. They end at a probe, whose inputs must stay unknown."""
        for later, step in enumerate(self._job.steps[index + 1 : index + BATCH], index + 1):
            if not isinstance(step, str):
                return
            if not _blank(step):
                yield self._task(later)

    def _run_step(self, index: int) -> StepResult:
        if not self._ready():
            return StepResult(failure="not_run")
        task = self._task(index)
        outcome = self._attempt(task, self._cells_after(index))
        if isinstance(task.step, Probe) and _advice_may_be_at_fault(task.step, outcome.result):
            task = replace(task, step=replace(task.step, goals=()))
            self._charge_replay(outcome.result.seconds)
            self._close()
            outcome = self._attempt(task) if self._ready() else outcome
        while self._suspects and (outcome.result.failure == "time" or not self._live):
            outcome = self._retry_without(self._suspects.pop(), task, outcome) or outcome
        self._seconds_left -= outcome.result.seconds
        self._output_bytes += outcome.output_bytes
        if outcome.survived and isinstance(task.step, str):
            self._remember(task, outcome)
        return outcome.result

    def _remember(self, task: Task, outcome: Attempt) -> None:
        if outcome.result.failure == "time":  # what it defined first still counts
            self._history[task.index] = replace(task, seconds=min(task.seconds, GRACE))
            return
        self._history[task.index] = replace(task, seconds=2 * self._limits.cell_seconds)
        if outcome.left_running:
            self._suspects.append(task.index)

    def _retry_without(self, suspect: int, task: Task, failed: Attempt) -> Attempt | None:
        """If the task passes without what an earlier cell left running, that cell is at fault."""
        if suspect not in self._history or self._free_replay <= 0:
            return None
        self._close()
        self._history[suspect] = replace(self._history[suspect], tidy=True)
        if self._ready():
            retried = self._attempt(task)
            if not retried.result.failure:
                self._results[suspect] = replace(
                    self._results[suspect], failure=failed.result.failure
                )
                self._suspects = [index for index in self._suspects if index > suspect]
                return retried
            self._charge_replay(retried.result.seconds)
        self._close()
        if suspect in self._history:
            self._history[suspect] = replace(self._history[suspect], tidy=False)
        return None

    def _ready(self) -> bool:
        """Have a session that holds the earlier definitions, unless the time has ended."""
        while not self._live and self._seconds_left > 0:
            self._live = Process(self._start(self._job), self._limits, self._cancel)
            self._charge_replay(RESTART_SECONDS)
            self._replay()
        return self._seconds_left > 0

    def _replay(self) -> None:
        for index, task in list(self._history.items()):
            outcome = self._attempt(task)
            self._charge_replay(outcome.result.seconds)
            if not outcome.survived:  # it goes on without this cell, which is named
                del self._history[index]
                failure = self._results[index].failure or outcome.result.failure
                self._results[index] = replace(self._results[index], failure=failure)
            if not self._live or self._seconds_left <= 0:
                return

    def _charge_replay(self, seconds: float) -> None:
        free = min(seconds, self._free_replay)
        self._free_replay -= free
        self._seconds_left -= seconds - free

    def _attempt(self, task: Task, following: Iterable[Task] = ()) -> Attempt:
        assert self._live
        outcome = self._live.attempt(task, following)
        if not outcome.survived:
            self._close()
        return outcome

    def _close(self) -> None:
        if self._live:
            self._live.close()
            self._live = None

    def _explained(self, result: StepResult) -> StepResult:
        """End a failed cell with an error that names the limit."""
        limits = self._limits
        reasons: dict[Failure | None, str] = {
            "time": f"out of time ({limits.cell_seconds:g} s a cell, "
            f"{limits.notebook_seconds:g} s a notebook)",
            "memory": f"out of memory ({limits.memory_bytes / MB:g} MB, "
            f"{limits.processes} processes)",
            "exit": "the cell tried to end Python, or crashed it",
            "input": "nobody can answer input() during grading",
            "not_run": f"not run: the notebook had used its {limits.notebook_seconds:g} s",
        }
        reason = reasons[result.failure]
        error = {"ename": "CellStopped", "evalue": reason, "traceback": [f"CellStopped: {reason}"]}
        return replace(result, outputs=[*result.outputs, {"output_type": "error", **error}])


def _blank(step: Step) -> bool:
    return isinstance(step, str) and not step.strip()


def _advice_may_be_at_fault(probe: Probe, result: StepResult) -> bool:
    """Whether a limit was met by none of the cases, and so perhaps by a repair of the answer."""
    stopped = any(seen.error.startswith(_AT_A_LIMIT) for seen in result.observations)
    return result.failure in ("time", "memory", "exit") and any(probe.goals) and not stopped
