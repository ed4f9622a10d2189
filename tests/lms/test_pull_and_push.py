"""`reservo pull` and `reservo push`, against stand-ins. w1 is worth 10, as the assignment is."""

import io
import json
import re
import zipfile
from contextlib import closing

import nbformat
import pytest
from assignments import answer, generate, tested, write_source
from fake_lms import (
    ANA,
    ANA2,
    BRUNO,
    CARLA,
    DAY,
    DIEGO,
    DUE,
    ELENA,
    GLORIA,
    RECORDED,
    TEAMS,
    TOKEN,
    Moodle,
    Server,
)

only_moodle = pytest.mark.parametrize("lms", ["Moodle"], indirect=True)
only_canvas = pytest.mark.parametrize("lms", ["Canvas"], indirect=True)


def pull(course, lms, lesson="w1", code=0):
    return course.reservo("pull", lms.address, f"--lesson={lesson}", code=code)


def push(course, *options, code=0):
    return course.reservo("push", "--lesson=w1", "--yes", *options, code=code)


def scores(course, lesson="w1"):
    return {student: score for student, score in course.scores(lesson).items() if score}


def sent(lms):
    return [name for name in lms.requests if name.startswith("PUT") or "save_grade" in name]


@only_moodle
def test_the_recorded_replies_as_they_are(course, lms):
    content = course.work("w1", 8)

    def replay(request, path, form):
        if "pluginfile" in path:
            listed = lms.replies["mod_assign_get_submissions"]["assignments"][0]["submissions"]
            file = listed[int(path.split("/")[-2]) - 1]["plugins"][0]["fileareas"][0]["files"][0]
            return 200, content.ljust(file["filesize"]), {}
        name = form["wsfunction"][0]
        if name == "mod_assign_get_participant":
            is_diego = form["userid"] == [str(DIEGO)]
            name += " (a user override moves the due date)" if is_diego else " (an extension)"
        reply = [] if form.get("skip", ["0"]) != ["0"] else lms.replies[name]
        if "assignmentids[0]" in form:
            reply = reply | {"assignments": reply["assignments"][:1]}
        return 200, json.dumps(reply).replace("https://lms.example.org", lms.site).encode(), {}

    lms.answer = replay
    pull(course, lms)
    rows = course.rows("w1")
    assert scores(course) == dict.fromkeys(["4", "5", "6", "7", "8", "10", "11"], "8")
    assert rows["9"]["status"] == "missing"
    assert [student for student in rows if "draft" in rows[student]["notes"]] == ["10"]
    said = course.reservo("deadline", "--lesson=w1")
    assert "due on 2026-12-01 at 23:59:59" in said
    assert re.findall(r"(\d) \(\w+ \w+\) has until 2026-12-05 at 23:59:00", said) == ["7", "8"]


def test_a_week(course, lms):
    lms.extensions[ELENA] = lms.overrides[DIEGO] = DUE + 4 * DAY
    for user in (BRUNO, DIEGO, ELENA):
        lms.hand_in(user, course.work("w1", 5), DUE + DAY + 60)
    lms.hand_in(ANA, course.work("w1", 0))
    lms.hand_in(CARLA, course.work("w1", 8, "Awaits a mark"))
    said = pull(course, lms)
    assert scores(course) == {"4": "0", "5": "4", "6": "8", "7": "5", "8": "5"}

    said += push(course, "--dry-run")
    assert "Bruno Paz (5): no grade -> 4.00" in said and "marks are pending" in said
    said += course.reservo("push", "--lesson=w1", code=1)  # Nobody answers the question.
    assert not sent(lms)
    said += push(course)
    assert lms.grades == {ANA: 0, BRUNO: 4, DIEGO: 5, ELENA: 5}
    assert lms.comments[BRUNO] == ["Reservo (w1): 4 of 10 points; 1 off for lateness."]
    assert list(lms.pages[BRUNO].values()) == [course.pages("5", "w1")[0].read_bytes()]
    assert getattr(lms, "not_late", {BRUNO}) == {BRUNO}

    lms.requests.clear()
    assert "up to date in 'Lesson 3': 4" in push(course)
    lms.hand_in(ANA, course.work("w1", 7), DUE - 60)
    assert "Run `reservo pull` first: 1\n  Ana Núñez (4)" in push(course) and not sent(lms)
    assert "Notebooks run: 1." in course.reservo("pull", "--lesson=w1")
    assert len(lms.downloads) == 1
    push(course, "--provisional")
    assert (lms.grades[ANA], lms.grades[CARLA], len(lms.pages[ANA])) == (7, 8, 1)
    assert "provisional" in lms.comments[CARLA][0]

    stored = (path.read_bytes() for path in course.folder.rglob("*") if path.is_file())
    assert TOKEN not in said and not any(TOKEN.encode() in content for content in stored)
    assert not getattr(lms, "store", None) or (lms.store.requests and not lms.store.secrets)


def test_a_grade_that_somebody_gave_there_stays(course, lms):
    for user in (ANA, BRUNO, CARLA, DIEGO):
        lms.hand_in(user, course.work("w1", 5))
    pull(course, lms)
    lms.grades[BRUNO], lms.locked = 9, {DIEGO}

    def grade_meanwhile(name):
        lms.grades |= {CARLA: 1} if sent(lms) else {}

    lms.after = grade_meanwhile
    said = push(course, code=1)
    assert lms.grades == {ANA: 5, BRUNO: 9, CARLA: 1}
    assert "Bruno Paz (5) has 9.00" in said and "(6) has 1.00" in said
    assert "NOT TAKEN by the LMS: 1\n  Diego Sol (7) has no grade, and not 5.00" in said
    lms.grades[ANA], lms.locked = 6, set()
    del lms.grades[BRUNO]
    push(course)
    assert lms.grades == {ANA: 6, BRUNO: 5, CARLA: 1, DIEGO: 5} and len(lms.comments[DIEGO]) == 1


def test_a_push_whose_replies_are_lost_gives_one_comment(course, lms):
    lms.hand_in(ANA, course.work("w1", 5))
    pull(course, lms)

    def expire_once_sent(name):
        lms.token = "expired" if sent(lms) else TOKEN
        return name in sent(lms)

    lms.after = expire_once_sent
    push(course, code=1)
    lms.token, lms.after = TOKEN, lambda name: None
    assert "read back: 1 of 1" in push(course)
    assert (lms.grades, len(lms.comments[ANA]), len(lms.pages[ANA])) == ({ANA: 5}, 1, 1)


def test_dates_set_here_stay_and_the_others_follow(course, lms):
    lms.extensions = {ANA: DUE + DAY, BRUNO: DUE + DAY}
    for user in (ANA, BRUNO, CARLA):
        lms.hand_in(user, course.work("w1", 5), DUE + 3 * DAY)
    pull(course, lms)
    course.reservo("deadline", "--lesson=w1", "--student=Bruno", "2026-12-09")
    lms.due, lms.extensions[ANA] = DUE + DAY // 2, DUE + 2 * DAY
    assert "Run `reservo pull` first: 3" in push(course)
    assert "--student 5 2026-12-02 23:59:59`" in pull(course, lms)
    assert scores(course) == {"4": "4.5", "5": "5", "6": "3.5"}
    course.reservo("deadline", "--lesson=w1", "2026-12-04")
    assert "`reservo deadline --lesson w1 2026-12-02 11:59:59`" in pull(course, lms)
    assert set(scores(course).values()) == {"5"}


def test_an_override_that_comes_after_the_work_is_followed(course, lms):
    lms.hand_in(ANA, course.work("w1", 5), DUE - 60)
    pull(course, lms)
    lms.overrides[ANA] = DUE - DAY
    assert "Run `reservo pull` first: 1" in push(course)
    pull(course, lms)
    assert scores(course) == {"4": "4.5"}


def test_teams(course, lms):
    lms.teams, lms.extensions[ELENA] = TEAMS, DUE + 2 * DAY
    lms.hand_in(BRUNO, course.work("w1", 5))
    lms.hand_in(DIEGO, course.work("w1", 7), DUE + DAY)
    assert "Notebooks run: 2." in pull(course, lms)
    assert len(lms.downloads) == 2 and sorted(scores(course).values()) == ["5", "7"]
    assert sorted(row["w1"] for row in course.term().values()) == list("00055777")
    course.reservo("student", "Bruno", "--excuse=w1")
    push(course)
    is_shared = not isinstance(lms, Moodle)
    assert lms.grades == {CARLA: 7, DIEGO: 7, ELENA: 7} | ({} if is_shared else {ANA: 5})
    assert all(len(lms.comments[user]) == len(lms.pages[user]) == 1 for user in lms.grades)


@only_moodle
@pytest.mark.parametrize("pull_first", [False, True])
def test_files_and_pulls_are_about_the_same_people(course, lms, pull_first, tmp_path):
    works = {ANA: course.work("w1", 5), ANA2: course.work("w1", 6)}
    files = {
        f"Ana Núñez_{number}_assignsubmission_file/x.ipynb": works[user]
        for user, number in ((ANA, 1), (ANA2, 5))
    }
    for user, content in works.items():
        lms.hand_in(user, content)
    sheet = RECORDED / "worksheet.csv"
    steps = [lambda: course.download(files, "--roster", sheet), lambda: pull(course, lms)]
    assert "Notebooks run: 0." in [step() for step in steps[:: -1 if pull_first else 1]][1]
    assert len(course.rows("w1")) == 8
    course.reservo("export", "--sheet", sheet, "--output", out := tmp_path / "out.csv")
    assert re.findall(r"(\w+)@.*,(\d\.00),", out.read_text()) == [("ana", "5.00"), ("ana2", "6.00")]
    lms.grades[ANA] = 5  # The sheet was uploaded, and then she hands in again.
    lms.hand_in(ANA, course.work("w1", 7), DUE)
    pull(course, lms)
    push(course)
    assert lms.grades == {ANA: 7, ANA2: 6}
    lms.hand_in(ANA, course.work("w2", 8))
    del lms.work[ANA2]
    pull(course, lms, "w2")
    term = course.term()
    assert len(term) == 8 and ("7", "8") in [(row["w1"], row["w2"]) for row in term.values()]


def test_feedback_only_is_the_same_whatever_the_hidden_tests_say(course, lms):
    test = "assert n > 0\n### BEGIN HIDDEN TESTS\nassert n == 42\n### END HIDDEN TESTS"
    write_source(course, "w1", [answer("n = 42", "a-w1"), tested(test, "t-w1", 8)], "w1")
    generate(course, "w1")
    notebook = nbformat.read(course.folder / "release/w1/w1.ipynb", 4)
    for user, number in ((ANA, 42), (ANA2, 41), (BRUNO, 0), (CARLA, 42)):
        notebook.cells[0].source = f"n = {number}"
        lms.hand_in(user, nbformat.writes(notebook).encode())
    lms.grades[CARLA] = 3
    pull(course, lms)
    assert scores(course) == {"4": "8", "11": "0", "5": "0", "6": "8"}
    for _ in range(2):
        push(course, "--feedback-only")
    [passes], [fails], [wrong] = (lms.pages[user].values() for user in (ANA, ANA2, BRUNO))
    assert passes.replace(b">42<", b">41<") == fails and b"Passes the visible" in fails
    assert b"Passes the visible" not in wrong and b'class="points"' not in wrong
    assert len(sent(lms)) == 3 and [g for g in lms.grades.values() if g is not None] == [3]
    assert lms.comments[ANA] == ["Reservo (w1): feedback on your hand-in, with no grade."]


def test_odd_hand_ins(course, lms):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("mine/w1.ipynb", course.work("w1", 6))
    lms.hand_in(ANA, packed.getvalue(), name="work.zip")
    lms.hand_in(BRUNO, course.work("w1", 5), name="../../../../x?.ipynb")
    lms.hand_in(CARLA, course.work("w2", 5))
    lms.hand_in(DIEGO, b" " * 20_000)
    lms.hand_in(ELENA, course.work("w1", 4))
    course.configure(notebook_mb=0.01)
    assert "none of it is w3" in pull(course, lms, "w3", code=1)
    lost = str(lms.work[ELENA][0])
    lms.before = lambda name: (404, b"", {}) if f"/{lost}/" in name else None
    said = pull(course, lms)
    assert scores(course) == {"4": "6", "5": "5"} and not course.rows("w2")
    assert "set aside" in said and "limit of 0.01 MB" in said and "Rojas was not fetched" in said
    lms.before = lambda name: None
    pull(course, lms)
    assert scores(course)["8"] == "4"


def test_a_busy_platform_is_waited_for_and_a_stopped_pull_keeps_its_files(course, lms):
    for user in (ANA, BRUNO):
        lms.hand_in(user, course.work("w1", user))
    replies = [(503, b"", {}), (403, b"Rate Limit Exceeded", {}), (429, b"", {"Retry-After": "7"})]
    lms.before = lambda name: replies.pop() if replies else None
    lms.after = lambda name: len(lms.downloads) > 1
    assert "run the same command later" in pull(course, lms, code=1)
    assert lms.waits[:3] == [7, 4, 15]
    lms.after, lms.requests = lambda name: None, []
    pull(course, lms)
    assert len(lms.downloads) == 1 and scores(course) == {"4": "4", "5": "5"}


def test_what_is_refused(course, lms, monkeypatch):
    assert "has no address yet" in push(course, code=1)
    assert "as the browser shows it" in course.reservo("pull", lms.site, "--lesson=w1", code=1)
    lms.token = "another"
    assert "may have expired" in pull(course, lms, code=1)
    lms.before = lambda name: (200, b"<html>Sign in</html>", {})
    assert "something that is not its" in pull(course, lms, code=1)
    lms.requests.clear()
    with monkeypatch.context() as patch:
        patch.setattr("autograder._lms.connection._is_loopback", lambda url: False)
        assert "since it is not https" in pull(course, lms, code=1)
    monkeypatch.delenv("RESERVO_LMS_TOKEN")
    assert "Set RESERVO_LMS_TOKEN" in pull(course, lms, code=1) and not lms.requests


def test_the_token_does_not_follow_a_redirect(course, lms):
    with closing(Server()) as other:
        other.before = lambda name: (404, b"", {})
        lms.before = lambda name: (307, b"", {"Location": other.site})
        pull(course, lms, code=1)
        assert lms.secrets and not other.secrets


@only_moodle
def test_moodle_keeps_the_instructors_feedback_and_the_workflow(course, lms):
    for user in (ANA, BRUNO, CARLA):
        lms.hand_in(user, course.work("w1", 5))
    lms.hand_in(GLORIA, course.work("w1", 5), status="draft")
    lms.settings["markingworkflow"] = 1
    lms.workflow = {ANA: "released", BRUNO: "inreview", CARLA: "inreview"}
    lms.grades = {ANA: None, CARLA: None}
    lms.comments[ANA], lms.pages[ANA] = ["<p>Mine.</p>"], {"notes.pdf": b"%PDF"}
    assert "as a draft" in pull(course, lms)
    lms.work[GLORIA] = (*lms.work[GLORIA][:2], "submitted")
    assert "as a draft" not in pull(course, lms)
    assert "until you release it" in push(course)
    assert lms.grades == {ANA: 5, BRUNO: 5, CARLA: None, GLORIA: 5}
    assert lms.comments[ANA] == ["<p>Mine.</p> Reservo (w1): 5 of 10 points."]
    assert lms.pages[ANA]["notes.pdf"] == b"%PDF" and lms.workflow[BRUNO] == "inreview"


@only_canvas
def test_canvas_keeps_its_late_policy_if_the_course_has_none(course, lms):
    course.configure(late_percent_per_day=0)
    for user in (ANA, BRUNO):
        lms.hand_in(user, course.work("w1", 5), DUE + DAY)
    lms.excused, lms.settings["post_manually"] = {BRUNO}, True
    pull(course, lms)
    said = push(course)
    assert (lms.grades, lms.not_late) == ({ANA: 5}, set())
    assert "until you post them" in said and "(excused): 1" in said
