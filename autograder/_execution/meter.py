"""How much time and memory a learner's processes use, seen from outside."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from .jobs import Limits

TICK = 0.05  # seconds between samples; most notebooks end before the first
SLOWEST = 20  # however busy the machine, the clock runs at most this many times slower


class Meter:
    """A clock that counts computing and sleeping, but not waiting for a free core."""

    def __init__(self, pid: int, limits: Limits) -> None:
        self.seconds = 0.0
        self.too_big = False
        self._pid, self._limits = pid, limits
        self._sampled_at = time.monotonic()
        self._samples = 0
        self._cpu: float | None = None
        self._processes: list[psutil.Process] = []

    def tick(self) -> None:
        """Take a sample if one is due."""
        if time.monotonic() - self._sampled_at >= TICK:
            self.sample()

    def sample(self) -> None:
        now = time.monotonic()
        elapsed = min(now - self._sampled_at, 4 * TICK)  # longer, and the grader was suspended
        self._sampled_at = now
        with suppress(psutil.Error):
            self._processes = self._processes or [psutil.Process(self._pid)]
            if self._samples % 5 == 3:  # this reads the machine's whole process table
                self._processes[1:] = self._processes[0].children(recursive=True)
        self._samples += 1
        cpu, memory, waiting = 0.0, 0, False
        for process in self._processes:
            with suppress(psutil.Error, OSError):
                cpu += sum(process.cpu_times()[:4])  # with that of its finished children
                memory += process.memory_info().rss
                waiting = waiting or _wants_a_core(process)
        computed = 0.0 if self._cpu is None else cpu - self._cpu
        self._cpu = cpu
        self.seconds += max(min(computed, 4 * TICK), elapsed / SLOWEST if waiting else elapsed)
        most = self._limits.memory_bytes
        self.too_big = len(self._processes) > self._limits.processes or (
            memory > most and sum(map(_own_memory, self._processes)) > most
        )


def _wants_a_core(process: psutil.Process) -> bool:
    if sys.platform != "linux":  # no thread's state is on show, so ask the whole machine
        return psutil.cpu_percent() > 90
    threads = Path(f"/proc/{process.pid}/task").iterdir()
    states = ((thread / "stat").read_bytes().rpartition(b")")[2].split()[0] for thread in threads)
    return any(state in b"RD" for state in states)  # runnable, or waiting for the disk


def _own_memory(process: psutil.Process) -> int:
    """Slower to read than the resident size, but counts once what forked processes share."""
    with suppress(psutil.Error):
        try:
            memory = process.memory_full_info()
            return getattr(memory, "pss", memory.uss)
        except psutil.AccessDenied:
            return process.memory_info().rss
    return 0
