"""Evidence that Landlock's mode kept a notebook from something that the other modes allow.

A library or a shell may hide the refusal itself, so the attempt is what is noted.
"""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_ALWAYS = {"socket.bind", "socket.connect", "os.truncate", "os.utime"}
_ON_PATHS = {"open", "os.listdir", "os.mkdir", "os.rename", "os.scandir", "sqlite3.connect"}
_COMMANDS = {"os.exec", "os.posix_spawn", "os.system", "subprocess.Popen"}
_SHARED = re.compile(r"""(?<![\w./])/(?:tmp|dev/shm)\b[^\s'"]*""")
_IGNORED_PROGRAMS = re.compile(r"\b(chmod|touch -|socket)")


class Refusals:
    def __init__(self, allowed: Sequence[Path], moves_files: bool) -> None:
        """Landlock's first version `moves_files` only within one folder."""
        self._allowed, self._moves_files = tuple(map(str, allowed)), moves_files
        self._seen = False
        sys.addaudithook(self._note)

    def take(self) -> bool:
        """Whether there was one since the last call."""
        seen, self._seen = self._seen, False
        return seen

    def _note(self, event: str, arguments: tuple[object, ...]) -> None:
        if event in _ALWAYS or (event == "socket.__new__" and arguments[1] == -1):
            self._seen = True
        elif event == "os.chmod":
            self._seen |= arguments[1] not in (0o644, 0o600)  # What a copied file has already.
        elif event == "os.rename" and not self._moves_files:
            self._seen |= len({os.path.dirname(str(path)) for path in arguments[:2]}) > 1
        elif event in _ON_PATHS or event in _COMMANDS:
            text = str(arguments[:2])
            text += _own_scripts(text) if event in _COMMANDS else ""
            self._seen |= any(not path.startswith(self._allowed) for path in _SHARED.findall(text))
            self._seen |= event in _COMMANDS and bool(_IGNORED_PROGRAMS.search(text))


def _own_scripts(command: str) -> str:
    """The notebook's files that a command names. What they are refused may never be printed."""
    text = ""
    for name in set(re.findall(r"[\w./-]+", command[:10_000])):
        with suppress(OSError, ValueError):
            if Path.cwd() in (path := Path(name).resolve()).parents and path.is_file():
                with path.open(encoding="utf-8") as script:
                    text += f" {script.read(100_000)}"
    return text
