"""What goes into the runner, what comes out, and the process that runs the steps."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from .._checks.observing import Observation, Probe
from .output_limit import PICTURE_SHARE

MB = 2**20

Mode = Literal["auto", "sandbox", "landlock", "kernel"]
Step = str | Probe  # a code cell's source, or inputs to try on what the cells have defined
Output = dict[str, Any]  # an output in nbformat 4

Failure = Literal[
    "time",  # ran past Limits.cell_seconds, or past what was left of notebook_seconds
    "memory",  # went past Limits.memory_bytes
    "output",  # a probe's observations were too large to send
    "exit",  # called exit(), or its process died
    "input",  # called input()
    "not_run",  # the notebook's time had ended
]


class Own(str):
    """A cell that the learner wrote. What its code writes to stderr is no test's complaint."""


@dataclass(frozen=True)
class Limits:
    """Seconds spent waiting for a free core are not counted."""

    cell_seconds: float = 5
    notebook_seconds: float = 60
    memory_bytes: int = 1024 * MB
    output_bytes: int = 1 * MB  # kept for each cell; more is trimmed
    disk_bytes: int = 256 * MB  # in the scratch folder, besides the job's own files
    processes: int = 128  # threads included


@dataclass(frozen=True)
class Job:
    """Steps that run in order, in one namespace and a scratch folder of their own."""

    steps: Sequence[Step]
    files: Mapping[str, Path] = field(default_factory=dict)  # "data/x.csv" -> the file to copy
    own_files: Sequence[str] = ()  # those of them that are the learner's, as with `Own`
    keep_in: Path | None = None  # a new folder, for the files that the steps write
    limits: Limits | None = None  # for its times; the other limits are the runner's


@dataclass(frozen=True)
class StepResult:
    """An ordinary exception is an `error` output, not a failure.

    A cell that failed has an `error` output too, so nbgrader gives it 0. A probe has no outputs.
    It has one observation for each call, or, only if it failed, possibly none.
    The shapes are validated, but the content is the learner's: escape it.
    """

    outputs: list[Output] = field(default_factory=list)
    execution_count: int | None = None  # None for a probe, a blank cell or a cell not run
    observations: list[Observation] = field(default_factory=list)
    failure: Failure | None = None
    finished: bool = False  # the cell was seen to reach its end with no error
    complaint: str = ""  # its stderr, without warnings and without the learner's own
    checks: list[tuple[str, bool]] = field(default_factory=list)  # `check` calls: id, hidden
    variants: list[str] = field(default_factory=list)  # the ids that it gave to `variant`
    trimmed: bool = False
    refused: bool = False  # it tried something that only the `landlock` mode forbids
    asserted: str = ""  # the values in the `assert` that it failed at
    seconds: float = field(default=0, compare=False)


@dataclass(frozen=True)
class Surroundings:
    """What a notebook's process finds, besides Python and the system's programs."""

    hidden: Sequence[Path] = ()
    packages: Sequence[Path] = ()  # and any other folder to show, read-only
    warm_up: Sequence[str] = ()  # "module:function", called once for all notebooks
    imports: Sequence[str] = ()  # modules to load once for all notebooks, where that is safe
    variables: Mapping[str, str] = field(default_factory=dict)  # added to its environment


RunJob = Callable[[Job], list[StepResult]]

# A type and a content, as in Jupyter's protocol, with two types more: "file" holds a piece of
# one that the notebook wrote, and "done" ends a step.
Message = tuple[Any, Any]


class Died(Exception):
    """The learner's process has ended, or no longer makes sense."""


class Session(Protocol):
    pid: int

    def send(self, requests: Iterator[dict[str, Any]]) -> None:
        """Start the first step. A "done" that says `continues` has started the next one."""

    def receive(self, seconds: float) -> list[Message]:
        """What arrives within that time, up to one "done". None of it is to be trusted."""

    def interrupt(self) -> None:
        """Raise KeyboardInterrupt in the step."""

    def close(self) -> None:
        """Kill the process and those that it started, and delete its scratch folder."""


StartSession = Callable[[Job], Session]


def largest_message(limits: Limits) -> int:
    """Room for a cell's whole output, or for a probe's observations."""
    return (1 + 2 * PICTURE_SHARE) * limits.output_bytes + 4 * MB
