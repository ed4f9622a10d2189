"""A Jupyter kernel in a temporary folder."""

import json
import logging
import os
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty
from typing import Any

import psutil
import zmq
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from ..._errors import UserError
from ..environment import learner_environment
from ..jobs import Died, Job, Limits, Message, largest_message

START_SECONDS = 300  # only a hung machine takes this long
STARTS = 3  # kernels that start together may pick the same port

_silent = logging.Logger(__name__, logging.CRITICAL)


class _Manager(KernelManager):
    """Starts this very Python, whatever kernels are installed."""

    command: list[str]

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(argv=self.command, language="python")


class KernelSession:
    def __init__(self, job: Job, limits: Limits, variables: Mapping[str, str]) -> None:
        self._variables = dict(variables)
        for _ in range(STARTS):
            with ExitStack() as self._resources:
                folder = self._make_scratch(job)
                try:
                    self._start(folder, limits)
                except RuntimeError as error:
                    reason = str(error)
                else:
                    self._resources = self._resources.pop_all()
                    return
        raise UserError(f"A Jupyter kernel would not start ({reason}).")

    def _make_scratch(self, job: Job) -> Path:
        scratch = tempfile.TemporaryDirectory(prefix="reservo-", ignore_cleanup_errors=True)
        folder = Path(self._resources.enter_context(scratch))
        for name in ("home", "tmp", "work"):
            (folder / name).mkdir()
        for name, source in job.files.items():
            copy = folder / "work" / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
            copy.chmod(source.stat().st_mode & 0o777 | stat.S_IRUSR | stat.S_IWUSR)
        return folder

    def _start(self, folder: Path, limits: Limits) -> None:
        context = zmq.Context()
        self._resources.callback(context.destroy, linger=0)
        context.setsockopt(zmq.MAXMSGSIZE, largest_message(limits) + 6 * limits.output_bytes)
        context.setsockopt(zmq.RCVHWM, 16)
        connection = str(folder / "kernel.json")
        self._manager = _Manager(connection_file=connection, context=context, log=_silent)
        self._manager.command = [
            *(sys.executable, "-P", "-c", f"from {__package__}.worker import main; main()"),
            *(str(os.getpid()), json.dumps(vars(limits))),
            *("-f", connection, "--HistoryManager.enabled=False"),
        ]
        self._manager.start_kernel(
            env=learner_environment(folder / "home", folder / "tmp") | self._variables,
            cwd=folder / "work",
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.pid: int = self._manager.provisioner.pid  # type: ignore[union-attr]
        self._resources.callback(self._kill, psutil.Process(self.pid))
        self._client = self._manager.client(context=context)
        self._resources.callback(self._client.stop_channels)
        self._client.start_channels(stdin=False, hb=False, control=False)
        self._client.wait_for_ready(START_SECONDS)

    def send(self, requests: Iterator[dict[str, Any]]) -> None:
        self._report: object = None
        self._request = self._client.execute(json.dumps(next(requests)), stop_on_error=False)

    def receive(self, seconds: float) -> list[Message]:
        try:
            message = self._client.iopub_channel.get_msg(timeout=seconds)
            if message["parent_header"].get("msg_id") != self._request:
                return []
            kind, content = message["msg_type"], message["content"]
        except Empty:
            if self._manager.is_alive():
                return []
            raise Died from None
        except Exception:  # whatever an unreadable message raises
            raise Died from None
        if kind == "report":
            self._report = content
        elif kind == "status" and content == {"execution_state": "idle"}:  # all is flushed
            if not self._report:
                raise Died
            return [("done", self._report)]
        return [(kind, content)]

    def interrupt(self) -> None:
        with suppress(RuntimeError, OSError):  # it has just died
            self._manager.interrupt_kernel()

    def close(self) -> None:
        self._resources.close()

    def _kill(self, kernel: psutil.Process) -> None:
        with suppress(psutil.Error):
            for process in kernel.children(recursive=True):
                with suppress(psutil.Error):
                    process.kill()
        self._manager.shutdown_kernel(now=True)
