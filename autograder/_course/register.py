"""Who is who in a course: the one place that gives out a `student_id`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from .._basics.accounts import Account
from .._basics.names import could_be, fold, name_key, safe_id, same_name
from .matching import Student, match, spellings, squashed_name
from .store import Store

_ACCOUNT_FIELDS = ("lms", "id", "id_kind", "name", "aliases", "group", "number")
_COLUMNS = ("id", "person", "lms", "lms_id", "id_kind", "name", "aliases", "numbers")

Rows = list[tuple[Student, Account]]  # A roster's, each after the person or team that it is about.


class Register:
    """A `student_id` is the LMS's id, with "-2", "-3"... if someone else already has that one.

    An id that is given out anew in each assignment means the same person only with the same name
    or, when a name is hidden, in the same lesson.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.students: dict[str, Student] = {}  # The oldest comes first.
        self._by_lms_id: dict[str, list[Student]] = defaultdict(list)
        self._anonymous: list[Student] = []
        self._by_number: dict[tuple[str, str], dict[str, Student]] = defaultdict(dict)
        self._taken: set[str] = set()
        self._enrolled: dict[str, list[str]] = dict(store.select("rosters", "lesson, students"))
        self._outdated: set[str] = set()  # Lessons with work that their roster has not met.
        for row in store.run("SELECT * FROM students ORDER BY rowid"):
            known = {key: row[key] for key in _COLUMNS}
            self.add(Student(**known, handed_in=row["tickets"], groups=row["teams"]))

    def identify(self, account: Account, lesson: str, ticket: str = "") -> str:
        """The `student_id` under which to keep this person's work for a lesson."""
        account = self.as_known(account, lesson)
        student = self._unmasked(account, lesson, ticket) or self._student(account, lesson)
        student.name = student.name or account.name
        held = student.handed_in.get(lesson, "")
        is_older = ticket.isdigit() and held.isdigit() and int(ticket) < int(held)
        student.handed_in[lesson] = held if is_older else ticket or held
        self._outdated.add(lesson)
        return student.id

    def as_known(self, account: Account, lesson: str) -> Account:
        """Moodle's files and its service give a person two ids. In a lesson, the first stays."""
        if account.number:
            listed = replace(account, id=account.number, id_kind="assignment")
            student = self._find(listed, lesson)
            return listed if student and self._takes_part(student, lesson) else account
        for key in (account.id, name_key(account.name)) if account.id_kind == "assignment" else ():
            found = list(self._by_number[lesson, key].values())
            name = found[0].name if found else ""  # A hidden one must not pass for a team's.
            if len(found) == 1 and could_be(name, account.name) and (name or not account.name):
                return replace(account, id=found[0].lms_id, id_kind="site")
        return account

    def with_lms_id(self, account: Account) -> list[Student]:
        return [student for student in self._by_lms_id[account.id] if student.lms == account.lms]

    def adopt(self, student_id: str, lesson: str) -> None:
        """Know of work that is already in submitted/, so that a download cannot take its id."""
        student = self.students.get(student_id) or Student(student_id, "folder", student_id, "")
        if student_id not in self.students:
            self.add(student)
        if lesson not in student.handed_in:
            student.handed_in[lesson] = ""
            self._outdated.add(lesson)

    def enrol(self, roster: Sequence[Account], lesson: str) -> tuple[Rows, list[str]]:
        """Take a lesson's names, class list and teams from a roster. Also returns warnings."""
        roster = [self.as_known(account, lesson) for account in roster]
        present = {s.id: s for s in self.students.values() if lesson in s.handed_in}
        pairs = match(roster, present.values(), by_name=True)
        paired = {student.id for student in pairs if student}
        strangers = Counter(squashed_name(s) for s in present.values() if s.id not in paired)
        namesakes = defaultdict(list)
        rows, warnings = [], []
        teams: dict[str, dict[str, list[str]]] = defaultdict(lambda: {"members": [], "own": []})
        for each in self.students.values() if any(row.group for row in roster) else ():
            each.groups.pop(lesson, None)
        for account, student in zip(roster, pairs, strict=True):
            if not student and (shared := spellings(account) & strangers.keys()):
                namesakes[min(shared)].append(account)
                continue
            student = student or self._student(account, lesson)
            rows.append((student, account))
            is_team = student.is_team_of(account)
            if not is_team and not (student.name and "?" in account.name):  # Excel's lost letters
                student.name = account.name or student.name
            member = self.link(student, account, lesson)
            if account.group and account.lms != "moodle":  # There, only the team can hand in.
                teams[fold(account.group)]["members"].append(member.id)
                teams[fold(account.group)]["own"] += [student.id] * is_team
        for student in present.values():
            if student.id not in paired and fold(student.name) in teams:
                teams[fold(student.name)]["members"].append(student.id)
        for name, accounts in namesakes.items():
            if strangers[name] < len(accounts):
                warnings.append(
                    f"The roster has {len(accounts)} people called {accounts[0].name}, and only "
                    f"{strangers[name]} handed in {lesson}. To see who is missing, "
                    "use the LMS's own sheet as the roster."
                )
        if present and not paired and not namesakes:
            warnings.append(f"Nobody who handed in {lesson} is on the roster. Is it the right one?")
        self.set_roster(lesson, roster, list(dict.fromkeys(student.id for student, _ in rows)))
        if any(account.group for account in roster):  # A roster with no teams leaves them be.
            self._store.update("rosters", {"lesson": lesson}, teams=list(teams.values()))
        return rows, warnings

    def set_roster(self, lesson: str, roster: Sequence[Account], students: list[str]) -> None:
        rows = [{name: getattr(account, name) for name in _ACCOUNT_FIELDS} for account in roster]
        self._store.put("rosters", {"lesson": lesson}, students=students, accounts=rows)
        self._enrolled[lesson] = students
        self._outdated.discard(lesson)

    def link(self, student: Student, account: Account, lesson: str) -> Student:
        """Note the other ids of a row's person, and return them. `student` may be their team."""
        if student.is_team_of(account):
            student, team = self._student(account, lesson), student
            student.groups[lesson] = team.id
        if account.number is not None and student.id_kind == "site":
            self._number(student, lesson, account.number)
        login = [account.id] * (account.id_kind == "login" and account.id != account.name)
        known = dict.fromkeys([*student.aliases, *login, *account.aliases])
        student.aliases = [alias for alias in known if fold(alias) and alias != student.lms_id]
        return student

    def teams(self) -> set[str]:
        """The student_ids that are a team's, and no person's."""
        found = {team for student in self.students.values() for team in student.groups.values()}
        for (teams,) in self._store.select("rosters", "teams"):
            found |= {id_ for team in teams for id_ in team["own"]}
            found -= {id_ for team in teams for id_ in team["members"]}
        return found

    def team_of(self, student_id: str, lesson: str) -> str:
        """The student_id whose work counts for them. With no team, it is their own."""
        return self.students[student_id].groups.get(lesson, student_id)

    @property
    def lessons(self) -> list[str]:
        """Those that have a roster."""
        return list(self._enrolled)

    def enrolled(self, lesson: str) -> list[str]:
        """Everyone on the lesson's last roster. A team that has handed in counts as one."""
        return [id_ for id_ in self._enrolled.get(lesson, []) if self.team_of(id_, lesson) == id_]

    def name(self, student_id: str) -> str:
        return self.students[student_id].name if student_id in self.students else ""

    def label(self, student_id: str) -> str:
        return f"{student_id} ({name})" if (name := self.name(student_id)) else student_id

    def meet_rosters(self) -> None:
        """Pair work that came in later with the rows of its lesson's roster."""
        for lesson in sorted(self._outdated & self._enrolled.keys()):
            rows = self._store.first("rosters", "accounts", lesson=lesson)
            self.enrol([Account(**row) for row in rows], lesson)

    def save(self) -> None:
        stored = {row["id"]: dict(row) for row in self._store.select("students")}
        for student in self.students.values():
            if (row := _row(student)) != stored.get(student.id):
                self._store.put("students", {"id": row.pop("id")}, **row)

    def _unmasked(self, account: Account, lesson: str, ticket: str) -> Student | None:
        """The student whose work came both anonymous and named, under one ticket."""
        if not ticket:
            return None
        if not account.name:
            known = self.students.get(account.id)
            return known if known and known.handed_in.get(lesson) == ticket else None
        same = [s for s in self._anonymous if s.handed_in.get(lesson) == ticket]
        if len(same) != 1 or same[0].lms != account.lms:
            return None
        self._anonymous.remove(student := same[0])
        self._by_lms_id[student.lms_id].remove(student)
        student.lms_id, student.id_kind, student.name = account.id, account.id_kind, account.name
        return self.add(student)

    def _find(self, account: Account, lesson: str) -> Student | None:
        known, name = self._by_lms_id[account.id], account.name
        same = [s for s in known if (s.lms, s.id_kind) == (account.lms, account.id_kind)]
        if account.id_kind == "assignment":  # too few such ids to borrow them safely, as below
            return self._participant(same, name, lesson)
        if same:
            return min(same, key=lambda s: (lesson not in s.handed_in, s.id != s.lms_id))
        # Folders and plain rosters borrow an LMS's ids.
        if account.lms != "folder":
            return next((s for s in known if s.lms == "folder" and _one_name(s, name)), None)
        student = self.students.get(account.id)
        return student if student and student.lms != "folder" and _one_name(student, name) else None

    def _participant(self, numbered: list[Student], name: str, lesson: str) -> Student | None:
        here = [s for s in numbered if self._takes_part(s, lesson)]
        if not name:
            hidden = [student for student in here if not student.name]
            return next(iter(hidden or (here if len(here) == 1 else [])), None)
        named = [s for s in numbered if s.name and same_name(name, s.name)]
        ranked = [s for s in named if s in here] + [s for s in here if not s.name] + named
        return next(iter(ranked), None)

    def _takes_part(self, student: Student, lesson: str) -> bool:
        is_listed = student.id in self._enrolled.get(lesson, [])
        return lesson in student.handed_in or lesson in student.groups or is_listed

    def _number(self, student: Student, lesson: str, number: str) -> None:
        """Moodle may not have given out the number yet, and then the name stands for it."""
        student.numbers[lesson] = number
        self._by_number[lesson, number or name_key(student.name)][student.id] = student

    def _student(self, account: Account, lesson: str) -> Student:
        if student := self._find(account, lesson):
            return student
        base = safe_id(account.id)
        ids = (base if n == 1 else f"{base}-{n}" for n in count(1))
        free = next(id_ for id_ in ids if id_.casefold() not in self._taken)
        return self.add(
            Student(free, account.lms, account.id, account.name, id_kind=account.id_kind)
        )

    def add(self, student: Student) -> Student:
        student.person = student.person or student.id
        self.students[student.id] = student
        self._by_lms_id[student.lms_id].append(student)
        self._taken.add(student.id.casefold())  # macOS and Windows ignore case in folder names
        for lesson, number in student.numbers.items():
            self._number(student, lesson, number)
        if student.is_anonymous:
            self._anonymous.append(student)
        return student


def _row(student: Student) -> dict[str, Any]:
    same = {name: getattr(student, name) for name in _COLUMNS}
    return same | {"tickets": student.handed_in, "teams": student.groups}


def _one_name(student: Student, name: str) -> bool:
    """Whether a shared id is not contradicted by the names."""
    if not (name and student.name):
        return True
    ours, theirs = (spellings(Account("folder", "", text)) for text in (student.name, name))
    return bool(ours & theirs) or could_be(student.name, name)
