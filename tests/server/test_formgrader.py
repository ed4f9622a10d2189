"""What Formgrader and JupyterLab make of a course that we graded."""

import shutil

import lab
import pytest
from nbgrader.apps import NbGraderAPI
from playwright.sync_api import expect
from school import FULL, LESSON, as_bytes
from traitlets.config import Config

SHEET = "Identifier,Full name,Grade,Last modified (submission)\nParticipant 7,Ana Paz,,{}\n"


def listed(school):
    config = Config(CourseDirectory={"root": str(school.folder)})
    return {row["student"]: row for row in NbGraderAPI(config=config).get_submissions(LESSON)}


def test_work_dated_by_a_worksheet_is_listed_as_graded(school, tmp_path):
    (folder := tmp_path / "download" / "Ana Paz_7_assignsubmission_file").mkdir(parents=True)
    (folder / "work.ipynb").write_bytes(as_bytes(school.solved()))
    download = shutil.make_archive(tmp_path / "download", "zip", folder.parent)
    school.hand_in("undated", school.solved())
    for time in ("2027-03-02T10:00:00", "2027-03-01T09:00:00"):  # a corrected worksheet counts
        (sheet := tmp_path / "sheet.csv").write_text(SHEET.format(time.replace("T", " ")))
        said = school.reservo("grade", download, "--roster", sheet)
        rows = listed(school)
        assert [(row["autograded"], row["score"]) for row in rows.values()] == [(True, FULL)] * 2
        assert rows["7"]["timestamp"] == time
    assert "Notebooks run: 0" in said and not (school.folder / ".reservo" / "replaced").exists()
    stamps = [
        school.folder / s / "7" / LESSON / "timestamp.txt" for s in ("submitted", "autograded")
    ]
    assert stamps[0].read_text() == stamps[1].read_text()  # or `nbgrader autograde` runs it again


@pytest.fixture
def jupyter(school, page):
    """The server's address, with the page logged in."""
    with lab.serve(lab.JUPYTER_LAB, school.folder) as url:
        page.goto(url.replace("/lab?", "/formgrader/manage_assignments?"))
        page.request.get(url)  # Formgrader's log-in is not JupyterLab's
        yield url.partition("/lab")[0]


def press(page, row, column):
    page.locator("tbody tr", has_text=row).locator(f".{column} a").click()
    said = page.locator(".modal:visible").inner_text()
    page.reload()
    return said


def test_the_buttons_run_our_grader_and_the_report_opens_in_jupyterlab(school, page, jupyter):
    school.hand_in("ana", school.solved())
    school.hand_in("ana", school.solved("02"), lesson="lesson02")
    school.hand_in("luis", b"%PDF-1.7")
    page.goto(f"{jupyter}/formgrader/manage_submissions/{LESSON}")
    assert "Successfully" in press(page, "ana", "autograde")
    expect(page.locator("tbody tr", has_text="ana").locator(".score")).to_contain_text(f"{FULL} /")
    assert "luis has no score: unreadable" in press(page, "luis", "autograde")
    school.pages("ana")[0].unlink()
    assert "Successfully" in press(page, "ana", "generate-feedback")
    assert "Tu corrección" in school.feedback("ana")

    page.goto(f"{jupyter}/lab/tree/report.html")
    report = page.frame_locator(".jp-HTMLViewer iframe")
    report.get_by_role("link", name="lesson02").click()
    expect(report.locator("article:visible")).to_have_id("lesson02")
    report.get_by_role("link", name="Term").click()
    report.locator("tbody").get_by_role("link", name="ana").click()
    expect(report.locator("article:visible")).to_contain_text("Hand-in 1")
    report.get_by_role("link", name="← Term").click()
    report.get_by_role("link", name=LESSON).click()
    expect(report.locator("article:visible")).to_have_id(LESSON)
    report.locator("tbody").get_by_role("link", name="ana").click()
    expect(report.locator("header")).to_contain_text(f"Tu corrección · {LESSON}")
    (school.folder / "other.html").write_text("No feedback")
    assert page.request.get(f"{jupyter}/files/other.html?from=report").status == 404


def test_the_buttons_are_ours_only_in_a_course_that_we_made(school, page, jupyter):
    ours = (config := school.folder / "nbgrader_config.py").read_text(encoding="utf-8")
    config.write_text("")
    shutil.rmtree(school.folder / ".reservo")
    for path in school.folder.glob("source/*/*.ipynb"):
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace('"reservo": {', '"other": {'), encoding="utf-8")
    page.goto(f"{jupyter}/formgrader/manage_assignments")
    page.locator("tbody tr", has_text=LESSON).wait_for()
    token = next(c["value"] for c in page.context.cookies() if c["name"] == "_xsrf")
    url = f"{jupyter}/formgrader/api/assignment/{LESSON}/generate_feedback"
    said = page.request.post(url, headers={"X-XSRFToken": token}).text()
    assert "No notebooks were matched" in said and not (school.folder / "grades.csv").exists()
    config.write_text(ours, encoding="utf-8")  # as after `reservo new`, with nothing graded yet
    assert "$ reservo grade" in page.request.post(url, headers={"X-XSRFToken": token}).text()
