"""Running learners' notebooks, in parallel and within limits. See docs/isolation.md.

    with Runner("auto", jobs=4, around=Surroundings(hidden=[course])) as runner:
        cell, cases = runner.run_now(Job(["x = 1", exercise.probe()]))

Whatever a step does, it fails alone: its job always has a result for every step.
"""

from .jobs import Failure, Job, Limits, Mode, Own, RunJob, Step, StepResult, Surroundings
from .runner import Runner

__all__ = [
    "Failure",
    "Job",
    "Limits",
    "Mode",
    "Own",
    "RunJob",
    "Runner",
    "Step",
    "StepResult",
    "Surroundings",
]
