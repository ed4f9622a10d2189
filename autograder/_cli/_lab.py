"""Running JupyterLab, for `reservo start` and `reservo mark`."""

import asyncio
import os
from pathlib import Path

from jupyterlab.labapp import LabApp

from .._lessons.workspace import LAB_EXTENSION


def run_lab(folder: Path, arguments: list[str], no_browser: bool, port: int | None) -> None:
    """Serve `folder` on loopback, with the course's plugins, until the user quits."""
    common = [
        "--ServerApp.ip=127.0.0.1",
        "--ServerApp.log_level=WARN",  # The address is still printed.
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--ServerApp.allow_root={hasattr(os, 'geteuid') and os.geteuid() == 0}",
        f"--LabApp.extra_labextensions_path={LAB_EXTENSION.parent}",
    ]
    common += ["--no-browser"] * no_browser
    common += [] if port is None else [f"--port={port}", "--port-retries=0"]
    os.chdir(folder)  # where a terminal opens, and where Formgrader looks for the course
    LabApp.launch_instance(common + arguments)
    _end_requests(asyncio.get_event_loop())


def _end_requests(loop: asyncio.AbstractEventLoop) -> None:
    """Jupyter leaves unfinished requests behind, and their threads would keep us from exiting."""
    tasks = asyncio.all_tasks(loop)
    loop.set_exception_handler(lambda *_: None)  # each would report that it was cancelled
    for task in tasks:
        task.cancel()
    if tasks:
        loop.run_until_complete(asyncio.wait(tasks, timeout=5))
