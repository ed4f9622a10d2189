"""Putting the site together."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

from reservo_core.language import LANGUAGES

from ..._course.founding import CONFIG_FILE
from ..._errors import UserError
from ..workspace import start_page
from .editions import add_edition, add_landing_page
from .folder import Digests, check_folder, publish
from .lite import KERNEL, build_lite, configure, find_extension
from .runtime import copy_pyodide
from .wheels import write_wheels

# The kernel tries to install these unless it is told that they are there.
PRELOADED = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]


def build_site(
    folder: Path, pyodide: Path | None = None, release: Path | None = None, lang: str = ""
) -> None:
    """Build the site in the folder, which changes only once the whole build has worked.

    With a course's `release` folder it shows that, in `lang`, and holds no solution.
    """
    earlier = check_folder(folder)
    if not release:
        _refuse_solutions_for_a_class(folder, earlier)
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        if pyodide:
            copy_pyodide(pyodide, scratch / "pyodide")
        site = build_lite(scratch, release)
        url = "static/pyodide/" if pyodide else f"{PYODIDE_CDN_URL}/"
        _add_kernel(site, url, solutions=not release)
        if pyodide:
            shutil.move(scratch / "pyodide", site / "static")
        for each in LANGUAGES:
            add_edition(site, each, "" if release else f"{each}/{start_page(each)}")
        add_landing_page(site, lang if release else "")
        configure(site, appName="Reservo", exposeAppInBrowser=True, keepVersions=True)
        (site / ".nojekyll").touch()  # GitHub Pages otherwise drops names that start with _
        publish(site, folder)


def _refuse_solutions_for_a_class(folder: Path, earlier: Digests) -> None:
    """Other commands take the course in the current folder, so `--course` is easy to forget."""
    places = [Path.cwd(), *folder.resolve().parents]
    in_a_course = any((place / CONFIG_FILE).exists() for place in places)
    if in_a_course or (earlier and not any(name.startswith("files/es/") for name in earlier)):
        raise UserError(
            "Without --course, the site shows every solution and hidden case. For your class, add "
            "--course DIR. For self-study, build it in a new folder, away from any course."
        )


def _add_kernel(site: Path, pyodide_url: str, solutions: bool) -> None:
    static = site / "static"
    wheels = write_wheels(static / "wheels", find_extension(KERNEL), solutions)
    shutil.copyfile(Path(__file__).with_name("kernel.js"), static / "kernel.js")
    options = {
        "indexURL": pyodide_url,
        "packages": PRELOADED,
        "wheels": [wheel.relative_to(static).as_posix() for wheel in wheels],
    }
    settings = {"pyodideUrl": "./static/kernel.js", "loadPyodideOptions": options}
    configure(site, litePluginSettings={f"{KERNEL}:kernel": settings})
