"""Opening a course's record, and making it from the files of versions 1.0 and 1.1.

Nothing else knows those versions' formats. docs/architecture.md lists them.
"""

import json
import re
import shutil
from dataclasses import astuple, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from .._basics.accounts import Account
from .._basics.files import copy_whole, digest, digests, files_under, is_plain_file
from .._checks.packing import from_data, to_data
from .._course import notes
from .._course.assignments import Assignment, load_assignments
from .._course.folder import Course
from .._course.handins import SECRET, TIMESTAMP, Handin
from .._course.marks import Mark, Rubric, RubricItem
from .._course.matching import Student, match
from .._course.notes import Note
from .._course.results import CellResult, Result
from .._course.rubrics import ManualQuestion, manual_questions
from .._course.store import MIGRATIONS, written_key
from .._errors import UserError
from .._lms.tables import as_csv
from .._results.grades import current_grades
from .._results.history import parts_of
from .intake.submitted import read_folder
from .score.limits import run_limits

BACKUP = "before-1.2"
_OLD_FILES = (
    "graded results.jsonl exercises handouts limits rulings.json marking marks history.jsonl "
    "similar settled.json term.csv unsorted students.json"
)
_RECEIPT = ".reservo-receipt.json"
_COLUMNS = ["student_id", "student_name", "lesson", "status", "score", "max_score", "pending"]
_CHECK_CALL = re.compile(r"""(?m)^[^#\n]*\bcheck\(\s*["']([\w.]+)["'][^()]*\)""")
_WRONG_NOTEBOOK = re.compile(r"`(.*)` was not graded: wrong notebook, since it is (.*)\.")


def open_record(course: Course, rebuild: bool = False) -> list[str]:
    """Make the record usable, and return what the instructor must know of that.

    With `rebuild`, go on although it is missing or is older than the gradebook.
    """
    store, backup, said = course.store, course.private / BACKUP, list[str]()
    old = [path for name in _OLD_FILES.split() if (path := course.private / name).exists()]
    if store.version == len(MIGRATIONS) and store.gradebook_lead <= 0 and not old:
        return said
    with course.locked():
        if store.gradebook_lead > 0 and not rebuild:
            raise UserError(
                f"{store.path} is missing or is older than the gradebook, so grades could change. "
                "Put back its latest copy from your backup. If there is none, `reservo grade "
                "--rebuild` goes on from submitted/ and the gradebook; then give the rosters and "
                "your decisions about people again."
            )
        if is_migrating := bool(old) and not store.version:
            copy_whole(course.gradebook_path, backup / course.gradebook_path.name)
        with store.transaction():
            store.upgrade()
            store.run("UPDATE generations SET number = number + ?", max(store.gradebook_lead, 0))
            if is_migrating:
                said = _Migration(course).run()
        for path in old:
            backup.mkdir(exist_ok=True)
            places = (backup / f"{path.name}{'~' * n}" for n in range(100))
            shutil.move(path, next(place for place in places if not place.exists()))
    return said


class _Migration:
    def __init__(self, course: Course) -> None:
        self._course, self._store = course, course.store
        self._students: dict[str, Any] = {}  # As students.json has them.
        self._exercises: dict[str, dict[str, Any]] = {}  # By lesson, as they were stored.
        self._of_first: set[str] = set()  # The lessons with results of version 1.0.

    def run(self) -> list[str]:
        course = self._course
        course.edits.take()
        for lesson in course.gradebook.lessons():
            self._take_lesson(lesson)
        assignments, _ = load_assignments(course)
        with course.changing_people():
            self._take_people()
            for lesson in ["", *course.gradebook.lessons()]:
                self._take_work(lesson, assignments.get(lesson))
                self._take_marks(lesson, assignments.get(lesson))
            self._take_rulings()
        self._take_history(assignments)
        said = [
            f"The course now keeps one record. Its earlier files are in {course.private / BACKUP}."
        ]
        if names := ", ".join(sorted(self._of_first)):
            said.append(
                f"The grades that version 1.0 gave in {names} are unchanged. "
                "`reservo upgrade` shows whether this version would correct any."
            )
        return said

    def _read(self, name: str | Path, default: Any = None) -> Any:
        if not (path := self._course.private / name).exists():
            return default
        try:
            text = path.read_text(encoding="utf-8")
            return json.loads(
                f"[{','.join(text.splitlines())}]" if path.suffix == ".jsonl" else text
            )
        except ValueError as error:
            raise UserError(
                f"{path} is damaged: {error}. Put back a copy from your backup or, to go on "
                "without what it held, move it away. Nothing was changed."
            ) from None

    def _take_lesson(self, lesson: str) -> None:
        first = self._course.catalog.first_exercises
        kept = self._read(f"exercises/{lesson}.json", {}).get("exercises")
        if kept is None and first and (self._course.private / "graded" / lesson).exists():
            kept = self._read(first)["exercises"]
        self._exercises[lesson], exercises = kept or {}, {}
        for name, data in self._exercises[lesson].items():
            if first and "english" not in data:  # Version 1.0 had no English phrases.
                data = data | self._read(first)["english"].get(name, {})
            exercises[name] = to_data(from_data(data))
        due = self._course.deadlines.due(lesson)
        self._store.put(
            "lessons",
            {"lesson": lesson},
            due=due and due.isoformat(),
            exercises=exercises,
            handout=self._read(f"handouts/{lesson}.json", {}).get("cells"),
            cell_seconds=self._read(f"limits/{lesson}.json", {}).get("cell_seconds"),
        )

    def _take_people(self) -> None:
        register, stored = self._course.register, self._read("students.json")
        if not stored and (self._course.private / "graded").exists() and self._has_rosters():
            raise UserError(
                f"{self._course.private / 'students.json'} is missing, and it says who is who. Put "
                "it back from your backup. To go on without it, move results.jsonl away too."
            )
        for old in stored["students"] if stored else ():
            self._students[old["id"]] = old
            known = old["id"], old["lms"], old["lms_id"], old["name"], old["handed_in"]
            register.add(
                Student(
                    *known,
                    _id_kind(old, old["lms_id"]),
                    old.get("aliases", []),
                    old.get("groups", {}),
                )
            )
        for lesson, rows in stored["rosters"].items() if stored else ():
            roster = [Account(**row | {"id_kind": _id_kind(row)}) for row in rows]
            enrolled = stored["enrolled"][lesson]
            register.set_roster(lesson, roster, enrolled)
            pairs = match(roster, [register.students[id_] for id_ in enrolled], True)
            for account, student in zip(roster, pairs, strict=True):
                if student and stored["format"] < 3:
                    register.link(student, account, lesson)

    def _has_rosters(self) -> bool:
        """Whether the last results show names or absences, which only students.json can give."""
        return any(
            r["student_name"] or r["status"] == "missing" for r in self._read("results.jsonl", [])
        )

    def _take_rulings(self) -> None:
        course, rulings = self._course, self._read("rulings.json", {})
        ruled = [("dropped", student, "") for student in rulings.get("dropped", [])]
        ruled += [(kind, a, b) for kind in ("excused", "apart") for a, b in rulings.get(kind, [])]
        for kind, student, subject in ruled:
            self._store.insert("rulings", kind=kind, student=student, subject=subject)
        people = course.people()
        for one, other in rulings.get("same", []):
            if one in people.of and other in people.of:
                people.merge(people.of[one], people.of[other])
        for lesson, who, known, until in rulings.get("extensions", []):
            course.deadlines.set_extension(lesson, known, datetime.fromisoformat(f"{until}Z"), who)

    def _take_work(self, lesson: str, assignment: Assignment | None) -> None:
        course = self._course
        folders = {path.name: path for path in course.private.glob("unsorted/*")}
        if lesson:
            folders = {
                s: course.folder("submitted", s, lesson)
                for s in course.students_in("submitted", lesson)
            }
        for student, folder in sorted(folders.items()):
            course.register.adopt(student, lesson)
            earlier = (course.private / "replaced" / student).glob(f"{lesson or 'unsorted'}-*")
            numbered = {p.name.removeprefix(f"{lesson or 'unsorted'}-"): p for p in earlier}
            for number in sorted(filter(str.isdigit, numbered), key=int):
                course.handins.save(self._handin(student, lesson, numbered[number]))
            handin = self._handin(student, lesson, folder)
            lent = self._date(handin)
            course.handins.save(handin)
            key = {"student": student, "lesson": lesson}
            self._store.put(
                "submissions", key, handin=handin.id, since=0, shown=handin.id, stamps=lent
            )
            if record := self._read(f"graded/{lesson or '_'}/{student}.json"):
                self._take_result(handin, folder, record, assignment)

    def _handin(self, student: str, lesson: str, folder: Path) -> Handin:
        handin = read_folder(self._course, student, lesson, folder)
        handin.notes[:0] = map(_note, self._read(folder / _RECEIPT, {}).get("notes", []))
        return handin

    def _date(self, handin: Handin) -> list[str]:
        """Give it the worksheet's time unless it has its own. Returns the stamp that we wrote."""
        path = self._course.private / "graded" / handin.lesson / f"{handin.student}.time"
        lent = [path.read_text(encoding="utf-8")] if path.exists() else []
        old = self._students.get(handin.student, {})
        if handin.stamp in ("", *lent):
            listed = old.get("times", {}).get(handin.lesson)
            is_known = listed and handin.lesson not in old.get("undated", ())
            handin.stamp, handin.time = "", listed and datetime.fromisoformat(listed)
            handin.time_source = "worksheet" if is_known else ""
            handin.uploads = [handin.time] if handin.time else []
        handin.uploads += map(
            datetime.fromisoformat, filter(None, old.get("other_times", {}).get(handin.lesson, ()))
        )
        return lent

    def _take_result(
        self, handin: Handin, folder: Path, record: Any, lesson: Assignment | None
    ) -> None:
        course, lang, key = self._course, record["lang"], (handin.student, handin.lesson)
        result = Result(
            handin.id,
            "",
            record["status"],
            lang,
            list(map(_note, record["notes"])),
            limits=record["limits"],
        )
        for sheet in record["sheets"]:
            result.notebooks[sheet["name"]] = sheet["handed_in_as"]
            result.blank += [(sheet["name"], cell) for cell in sheet["blank"]]
            result.cells += [_cell(sheet["name"], item, lang) for item in sheet["items"]]
        is_first = record.get("is_first", record["format"] == 1)
        if lesson and (
            not record["sheets"]
            or record["fingerprint"] == self._fingerprint(lesson, folder, is_first)
        ):
            result.fingerprint = lesson.fingerprint_of(handin)
        elif lesson:  # The work or its tests have changed since, and nothing says which.
            result.handin = None
        if lesson and is_first:
            self._of_first.add(lesson.id)
            settings = course.settings  # Only a limit that was raised counts as more room.
            if result.limits[:2] == [settings.cell_seconds or 5, settings.notebook_seconds or 60]:
                now = run_limits(settings, lesson.templates, lesson.timeout)
                result.limits[:2] = astuple(now)[:2]
        course.results.save(*key, result)
        course.marks.follow_answers(*key, [], result.cells)
        for cell in result.cells:
            name = "/".join(cell.key)
            at = {"lesson": key[1], "student": key[0], "notebook": cell.notebook, "cell": cell.cell}
            is_flagged = self._store.select("entries", field="needs_manual_grade", **at)
            if name in record["changed"] or (name in record["review"] and is_flagged):
                self._store.update("marks", at, answer="an earlier answer")

    def _fingerprint(self, lesson: Assignment, folder: Path, is_first: bool) -> str:
        """What those versions would work out for the folder and the tests as they are now."""
        course, exercises = self._course, self._exercises[lesson.id]
        facts: list[object] = [
            lesson.editable,
            digests(lesson.files),
            exercises,
            *lesson.cell_facts,
        ]
        if is_first:
            facts = ["1.0.0", *facts[:2]]
            for template, slot in ((t, s) for t in lesson.templates for s in t.by_name.values()):
                calls = _CHECK_CALL.findall(slot.cell.source) if slot.role == "test" else []
                facts += [template.name, slot.name, slot.role, slot.points, slot.cell.source]
                facts += [
                    _AsDataclass(exercises[n]) for n in dict.fromkeys(calls) if n in exercises
                ]
        files = {
            n: p for n, p in files_under(folder, course.ignore) if n not in (TIMESTAMP, SECRET)
        }
        read = {
            n: p
            for n, p in files.items()
            if is_plain_file(p) and p.stat().st_size <= course.settings.file_bytes
        }
        receipt = [
            _AsDataclass({"_": "Note"} | n)
            for n in self._read(folder / _RECEIPT, {}).get("notes", [])
        ]
        return digest(
            [digest(facts), [t.lang for t in lesson.templates], list(files), digests(read), receipt]
        )

    def _take_marks(self, lesson: str, assignment: Assignment | None) -> None:
        """The gradebook's marks are in already. These are their rubrics, and those that it lost."""
        course, entered = self._course, set(self._course.gradebook.students_in(lesson))
        kept = self._read(f"marks/{lesson}.json", {}).get("students", {})
        for student, (grades, comments) in kept.items():
            marks = {(book, cell): Mark(score, extra) for book, cell, score, extra in grades}
            for book, cell, text in comments:
                marks.setdefault((book, cell), Mark()).comment = text
            for at, mark in marks.items() if student not in entered else ():
                course.marks.save(student, lesson, at, mark, reviewed=True)
        stored = self._read(f"marking/{lesson}.json", {}).get("questions", {})
        for question in manual_questions(assignment.templates) if assignment else ():
            if old := stored.get("/".join(question.key)):
                self._take_rubric(question, old)

    def _take_rubric(self, question: ManualQuestion, old: Any) -> None:
        marks, lesson, rubric = self._course.marks, question.lesson, question.rubric(None)
        origins = {item.id: item.origin for item in rubric.items}
        items = [
            RubricItem(id_, n, {"es": es, "en": en}, origins.get(id_))
            for id_, n, es, en in old["rubric"]
        ]
        marks.save_rubric(
            lesson, question.key, Rubric(items, old["last_id"], rubric.max_points, rubric.source)
        )
        for student in {*old["marks"], *old["conflicts"]}:
            mark, given = marks.get(student, lesson, question.key), old["marks"].get(student)
            if given and given["score"] == mark.score and given["written"] in mark.comment:
                mark.comment = mark.comment.replace(given["written"], given["comment"], 1).strip()
                mark.items, mark.marker = given["items"], given["by"]
                follows = (
                    replace(rubric, items=items).score(mark.items, given["adjust"]) == mark.score
                )
                mark.adjust = given["adjust"] if follows else None
            if said := re.search(
                r", and (.*?) gave ([\d.]+)(?:: (.*))?", old["conflicts"].get(student, ""), re.S
            ):
                mark.conflict = {
                    "marker": said[1],
                    "score": float(said[2]),
                    "comment": said[3] or "",
                }
            marks.save(student, lesson, question.key, mark, reviewed=False)

    def _take_history(self, assignments: dict[str, Assignment]) -> None:
        store, private = self._store, self._course.private
        history = private / "history.jsonl"
        for line in history.read_text(encoding="utf-8").split("\n") if history.exists() else ():
            if line.endswith("}") and line.count('{"format"') == 1:  # A kill cut others short.
                old = json.loads(line)
                kept = {name: old[name] for name in ("time", "student", "lesson", "old", "new")}
                store.insert("history", **kept, causes=[["worded", old["cause"]]])
        last = {(row["student_id"], row["lesson"]): row for row in self._read("results.jsonl", [])}
        for grade in current_grades(self._course, assignments):
            if old := last.get((grade.student_id, grade.lesson)):
                parts = parts_of(grade) | {"score": old["score"], "penalty": old["late_penalty"]}
                if old["score"] != grade.score and old["late_penalty"] == grade.late_penalty:
                    parts["by_hand"] = ""  # It was marked after the last run.
                store.insert("published", student=grade.student_id, lesson=grade.lesson, **parts)
        rows = (
            [*(row[name] for name in _COLUMNS), " ".join(row["notes"])] for row in last.values()
        )
        tables = [as_csv([[*_COLUMNS, "notes"], *rows]).encode(errors="replace")]
        for content in [*tables, *(path.read_bytes() for path in private.glob("term.csv"))]:
            store.put("derived", {"key": written_key(content)}, value=[])


class _AsDataclass:
    """Stored data with the `repr` of the dataclasses that it came from, as fingerprints had it."""

    def __init__(self, data: Any) -> None:
        self._data = data

    def __repr__(self) -> str:
        data = self._data
        if isinstance(data, dict):
            fields = [(k, _AsDataclass(v)) for k, v in data.items() if k not in ("_", "setup")]
            return f"{data['_']}({', '.join(f'{name}={value!r}' for name, value in fields)})"
        return repr(list(map(_AsDataclass, data)) if isinstance(data, list) else data)


def _id_kind(old: Any, lms_id: str = "") -> Any:
    """Version 1.0 did not store it."""
    kind = {"moodle": "assignment", "canvas": "site"}.get(old["lms"], "login")
    is_anonymous = kind == "site" and not old["name"] and len(lms_id) == 5
    return old.get("id_kind", "assignment" if is_anonymous else kind)


def _note(old: Any) -> Note:
    if wrong := _WRONG_NOTEBOOK.fullmatch(old["en"]):
        return replace(
            notes.NOT_GRADED.about(wrong[1], notes.OTHER_LESSON.about(wrong[2])), minor=old["minor"]
        )
    return replace(
        notes.WORDED.about(old["es"], old["en"]), repair=old["repair"], minor=old["minor"]
    )


def _cell(notebook: str, old: Any, lang: str) -> CellResult:
    same = {
        name: old[name]
        for name in ("points", "max_points", "state", "mistake", "error", "commented", "html")
    }
    same["commented"] = list(dict.fromkeys([*old["commented"], old["name"]]))
    held = notes.WORDED.about(*[old["held"]] * 2) if old.get("held") else None
    titles = {"title": old["title"]["en"], "heading": old["title"][lang]}
    return CellResult(notebook, old["name"], answer=old["work"], held=held, **titles, **same)
