"""The grader's side of the sandbox."""

import json
import os
import select
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import astuple, replace
from pathlib import Path
from threading import Lock
from typing import Any

import psutil

from ..._basics.files import remove
from ..._errors import UserError
from ..environment import learner_environment
from ..jobs import Died, Job, Limits, Message, Surroundings, largest_message
from ..written import PER_FILE, listing
from . import Unavailable, linux
from .preload import LEFT_OUT, NEEDS_COLD, unimported
from .view import HOME

START_SECONDS = 300  # only a hung machine takes this long
SEND_SECONDS = 30  # only a process that has stopped reading does
DISK_SECONDS = 0.25  # between measurements of a folder that has no quota
_CREDENTIALS = struct.Struct("iII")


def open_sandbox(limits: Limits, around: Surroundings, namespaces: bool) -> "Sandbox":
    """A library that turns out to start a thread, or to bring the parent down, is not preloaded."""
    while True:
        try:
            return Sandbox(limits, around, namespaces)
        except Unavailable as error:
            if not around.imports:
                raise
            culprit = str(error).removeprefix(LEFT_OUT)
            others = [m for m in around.imports if m.split(".")[0] != culprit.split(".")[0]]
            around = replace(around, imports=others if culprit in around.imports else [])


class Sandbox:
    """The warm parent. Making one proves that a child can be confined."""

    def __init__(self, limits: Limits, around: Surroundings, namespaces: bool) -> None:
        self._limits, self._around = limits, around
        self._cold: Sandbox | None = None
        self._opening = Lock()
        self._scratch = None if namespaces else Path(tempfile.mkdtemp(prefix="reservo-")).resolve()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        launcher = [sys.executable, "-P", "-S", linux.__file__] * namespaces
        program = f"from {__package__}.parent import main; main()"
        arguments = json.dumps(vars(limits)), json.dumps(astuple(around)[:4], default=str)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        with theirs:
            self._process = subprocess.Popen(
                [*launcher, sys.executable, "-P", "-c", program, *arguments, self._scratch or ""],
                env=learner_environment(HOME, Path("/tmp")) | dict(around.variables),
                cwd="/",
                stdin=theirs.fileno(),
                stdout=self._log,
                stderr=self._log,
                start_new_session=True,  # Ctrl-C is for the grader alone
            )
        try:
            SandboxSession(self._control, Job([]), limits, self._scratch).close()
        except OSError as error:
            self._stop()
            with self._log:
                raise Unavailable(self._complaint(error)) from None

    def start(self, job: Job) -> "SandboxSession":
        try:
            session = SandboxSession(self._control, job, self._limits, self._scratch)
        except (ConnectionError, TimeoutError) as error:
            reason = self._complaint(error)
            raise UserError(f"The sandbox stopped working ({reason}); grade again.") from None
        if not (session.needs_cold and (self._around.imports or self._around.warm_up)):
            return session
        session.close()  # What is loaded ahead would make up for an import that it may lack.
        with self._opening:
            bare = replace(self._around, imports=(), warm_up=())
            self._cold = self._cold or Sandbox(self._limits, bare, not self._scratch)
        return self._cold.start(job)

    def close(self) -> None:
        if self._cold:
            self._cold.close()
        self._stop()
        self._log.close()

    def _stop(self) -> None:
        self._control.close()
        self._process.wait()
        if self._scratch:
            remove(self._scratch)

    def _complaint(self, error: OSError) -> str:
        """The last thing that the parent or a child said before any notebook ran in it."""
        self._log.seek(0)
        return self._log.read().decode(errors="replace").strip().rpartition("\n")[2] or str(error)


class SandboxSession:
    def __init__(
        self, control: socket.socket, job: Job, limits: Limits, scratch: Path | None
    ) -> None:
        """With `scratch` there are no namespaces, and we do from outside some of what they do."""
        self._scratch, self._room = scratch, limits.disk_bytes
        self._measured_at = time.monotonic()
        self._largest = largest_message(limits)
        self._lines: deque[bytearray] = deque()
        self._partial_line = bytearray()
        with ExitStack() as self._resources:
            self._ask_for_child(control)
            self._send_files(job)
            self._await_child()
            self._resources = self._resources.pop_all()

    def _ask_for_child(self, control: socket.socket) -> None:
        self._socket, theirs = socket.socketpair()
        self._resources.enter_context(self._socket)
        with theirs:
            self._bell = os.eventfd(0)
            self._resources.callback(os.close, self._bell)
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, True)
            self._socket.settimeout(START_SECONDS)
            socket.send_fds(control, [b"."], [theirs.fileno(), self._bell])
        # Edge-triggered, so the bell is never read: the learner could make a read block.
        self._events = self._resources.enter_context(select.epoll())
        self._events.register(self._bell, select.EPOLLIN | select.EPOLLET)
        self._events.register(self._socket, select.EPOLLHUP)
        self._readable = select.poll()
        self._readable.register(self._socket, select.POLLIN)

    def _send_files(self, job: Job) -> None:
        files = [(name, path, path.stat()) for name, path in job.files.items()]
        self._room += sum(status.st_size + PER_FILE for _, _, status in files)
        sizes = [(name, s.st_size, s.st_mode & 0o777 | 0o600) for name, _, s in files]
        self._write([sizes, unimported(step for step in job.steps if isinstance(step, str))])
        for _, path, status in files:
            with path.open("rb") as file:
                size = status.st_size
                if size and self._socket.sendfile(file, count=size) < size:
                    raise UserError(f"{path} changed during grading; grade again.")

    def _await_child(self) -> None:
        ready, extras, _, _ = self._socket.recvmsg(1, socket.CMSG_SPACE(_CREDENTIALS.size))
        if not ready:
            raise ConnectionError("its process ended")
        self.needs_cold = ready == NEEDS_COLD
        self.pid = _CREDENTIALS.unpack(extras[0][2])[0]
        self._handle = linux.pidfd_open(self.pid)  # unlike a number, it is never reused
        self._resources.callback(os.close, self._handle)
        self._socket.settimeout(SEND_SECONDS)

    def send(self, requests: Iterator[dict[str, Any]]) -> None:
        try:
            self._write(list(requests))
        except OSError:
            raise Died from None

    def _write(self, value: object) -> None:
        self._socket.sendall(f"{json.dumps(value)}\n".encode())

    def receive(self, seconds: float) -> list[Message]:
        messages: list[Message] = []
        try:
            if not self._lines:
                self._read(seconds)
                self._watch_disk()
            while self._lines:
                kind, content = json.loads(self._lines.popleft())
                if kind == "signal":
                    self._signal_own(content)
                messages.append((kind, content))
                if kind == "done":
                    break
        except (OSError, ValueError, TypeError, RecursionError):
            raise Died from None
        return messages

    def _read(self, seconds: float) -> None:
        if self._partial_line:
            self._readable.poll(seconds * 1000)
        elif not self._readable.poll(0):
            self._events.poll(seconds, 2)
        if not self._readable.poll(0):
            return
        data = self._socket.recv(2**16)
        self._partial_line += data
        if not data or len(self._partial_line) > self._largest + 2**16:
            raise Died
        if b"\n" in data:
            *lines, self._partial_line = self._partial_line.split(b"\n")
            self._lines.extend(lines)

    def _signal_own(self, request: object) -> None:
        """One of the notebook's processes, or with 0 all but the first."""
        match request:
            case {"pid": int(pid), "number": int(number)} if self._scratch and 0 <= number < 65:
                with suppress(psutil.Error):
                    for child in psutil.Process(self.pid).children(recursive=True):
                        with suppress(psutil.Error):
                            if pid in (0, child.pid):
                                child.send_signal(number)

    def _watch_disk(self) -> None:
        if self._scratch and time.monotonic() - self._measured_at > DISK_SECONDS:
            with suppress(OSError):  # a file went while it was being listed
                sizes = listing(str(self._scratch / str(self.pid))).values()
                if sum(size + PER_FILE for size, _ in sizes) > self._room:
                    raise Died
            self._measured_at = time.monotonic()

    def interrupt(self) -> None:
        self._signal(signal.SIGINT)

    def close(self) -> None:
        if self._scratch:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
        self._signal(signal.SIGKILL)
        ended = select.poll()
        ended.register(self._handle, select.POLLIN)
        ended.poll()  # it is the last of its namespace to go
        self._resources.close()
        if self._scratch:
            with suppress(OSError, RecursionError):
                remove(self._scratch / str(self.pid))

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            linux.pidfd_send_signal(self._handle, number)
