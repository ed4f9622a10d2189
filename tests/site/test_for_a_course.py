"""The site of a course's release/ folder, whose kernel has only the students' kit."""

from zipfile import ZipFile

import pytest
from every_kind import reservo

from autograder._errors import UserError


@pytest.mark.slow
def test_it_holds_the_released_notebooks_and_no_solution(school, tmp_path, monkeypatch):
    reservo("site", site := tmp_path / "site", "--course", school.folder)
    files = {path.relative_to(site / "files") for path in (site / "files").rglob("*.*")}
    assert files == {
        p.relative_to(school.folder / "release") for p in school.folder.glob("release/*/*")
    }
    with ZipFile(next(site.rglob("reservo_course-*.whl"))) as wheel:
        of_lessons = [name for name in wheel.namelist() if "reservo_notebooks/source/" in name]
    assert {name.rpartition("/")[2] for name in of_lessons} == {"visible.json"}
    assert "url=lab-es/index.html" in (site / "index.html").read_text(encoding="utf-8")

    from autograder._lessons.site.build import build_site

    # To forget --course publishes nothing: over that site, inside a course, or from one.
    for here, folder in [
        (site, "."),
        (site, school.folder / "www"),
        (school.folder, tmp_path / "b"),
    ]:
        monkeypatch.chdir(here)
        with pytest.raises(UserError, match="every solution"):
            build_site(here / folder)
