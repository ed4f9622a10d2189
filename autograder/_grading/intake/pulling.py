"""Taking an assignment's people, dates and work from its platform."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path

from ..._basics.files import remove, write_whole
from ..._course import notes
from ..._course.folder import Course
from ..._course.register import Rows
from ..._errors import UserError
from ..._lms.download import TYPED_TEXT, Label, Submission, Unused
from ..._lms.intake import receive_folders
from ..._lms.service import Participant, RemoteWork, RequestFailed, Service
from ..run import Progress, Run, incoming, take
from .collecting import Download, download_limits
from .receiving import note_draft


@dataclass(frozen=True)
class Seen:
    """What the last pull saw of one participant."""

    student: str = ""
    work: str = ""  # Its key.
    team: str = ""
    until: str = ""


class Listing:
    """An assignment's participants as they are now, beside what the last pull saw of them."""

    def __init__(self, course: Course, lesson: str, service: Service, progress: Progress) -> None:
        self.participants = service.participants()
        self.due = service.due
        rows = course.store.select("pulls", "due, users", lesson=lesson, address=service.address)
        due, users = rows[0] if rows else ("", {})
        self.is_first, self._has_moved = not rows, due != _text(self.due)
        self.seen = defaultdict(Seen, {user: Seen(**facts) for user, facts in users.items()})
        for done, one in enumerate(self.participants, 1):
            one.until = service.own_deadline(one)
            progress(done, len(self.participants))

    def has_new_work(self, one: Participant) -> bool:
        return self.seen[one.account.id].work != (one.work.key if one.work else "")

    def has_changed(self, one: Participant) -> bool:
        seen = self.seen[one.account.id]
        return self._has_moved or seen != _seen(seen.student, one)


def pulled_from(course: Course, lesson: str) -> str:
    if not (address := course.store.first("pulls", "address", lesson=lesson)):
        raise UserError(f"{lesson} has no address yet. Run `reservo pull URL --lesson {lesson}`.")
    return address


def pull(course: Course, run: Run, lesson: str, service: Service, progress: Progress) -> int:
    """Take in what has changed, and return how many hand-ins that is. Nothing is graded here."""
    listing, folder = Listing(course, lesson, service, progress), course.private / "pulled"
    new = [one for one in listing.participants if one.work and listing.has_new_work(one)]
    works = list({(one.work.owner.id, one.work.key): one.work for one in new if one.work}.values())
    works = list(_fetch_all(course, service, works, folder / lesson, progress))
    with incoming(course) as scratch:
        submissions = _submissions(course, works, folder / lesson, scratch)
        download = Download(course, run.templates, submissions, lesson, is_pulled=True)
    if listing.is_first and download.holds and lesson not in download.holds:
        raise UserError(
            f"The work in {service.title!r} is {', '.join(sorted(download.holds))}, and none of it "
            f"is {lesson}. Check the address and --lesson. Nothing was taken in."
        )
    with course.changing_people():
        rosters = take(course, run, download, [one.account for one in listing.participants], lesson)
        _remember(course, lesson, listing, rosters.get(lesson, []), {work.key for work in works})
        users = {user: asdict(seen) for user, seen in listing.seen.items()}
        facts = {"address": service.address, "due": _text(listing.due), "users": users}
        course.store.put("pulls", {"lesson": lesson}, **facts)
        course.warnings += course.deadlines.follow(lesson, _dates(course, lesson, listing))
    remove(folder / lesson)
    return len({work.key for work in works})


def _fetch_all(
    course: Course, service: Service, works: list[RemoteWork], folder: Path, progress: Progress
) -> Iterator[RemoteWork]:
    """Yields those that came whole. Their files stay until they count, in case of a stop."""
    for done, work in enumerate(works, 1):
        taken = set()
        try:
            for number, file in enumerate(work.files):
                parts = (re.sub(r"[^\w. ()-]", "_", part)[-60:] for part in file.name.split("/"))
                name = "/".join(part if part.strip(".") else "_" for part in parts)
                name = f"{number}/{name}" if name.casefold() in taken else name
                taken.add(name.casefold())
                if (
                    file.size <= course.settings.file_bytes
                    and not (folder / work.key / name).exists()
                ):
                    write_whole(folder / work.key / name, service.fetch(file))
        except RequestFailed as error:
            course.warnings.append(
                f"The work of {work.owner.name or work.owner.id} was not fetched. {error}"
            )
        else:
            yield work
        progress(done, len(works))


def _submissions(
    course: Course, works: list[RemoteWork], folder: Path, scratch: Path
) -> list[Submission]:
    labels, limit = defaultdict(list), course.settings.file_bytes
    for work in works:
        labels[work.key].append(Label(work.owner, ticket=work.ticket, time=work.time))
    folder.mkdir(parents=True, exist_ok=True)
    found = {
        s.person.id: s for s in receive_folders(folder, labels, scratch, download_limits(course))
    }
    too_big = notes.TOO_BIG.about(f"{limit / 10**6:g} MB").en
    for work in works:
        refused = found.setdefault(work.owner.id, Submission(work.owner)).refused
        refused += [Unused(file.name, too_big) for file in work.files if file.size > limit]
        refused += [] if work.files else [Unused("text", TYPED_TEXT)]
    return list(found.values())


def _remember(course: Course, lesson: str, listing: Listing, rows: Rows, fetched: set[str]) -> None:
    """Note who each participant is, and which work of theirs is in."""
    register = course.register
    ids = {(row.id, row.id_kind): register.link(student, row, lesson).id for student, row in rows}
    for one in listing.participants:
        known = register.as_known(one.account, lesson)
        if not (student := ids.get((known.id, known.id_kind))):
            continue
        if one.work and one.work.key in fetched:
            if held := course.handins.of(register.team_of(student, lesson), lesson)[1]:
                note_draft(course, held, one.work.is_draft)
        elif one.work and listing.has_new_work(one):  # It could not be fetched.
            one = replace(one, work=None)
        listing.seen[one.account.id] = _seen(student, one)


def _dates(course: Course, lesson: str, listing: Listing) -> dict[str, datetime | None]:
    """The lesson's deadline and each student's own. A team has the latest of its members'."""
    dates: dict[str, datetime | None] = dict.fromkeys(course.deadlines.stated(lesson))
    teams = defaultdict(list)
    for one in listing.participants:
        if (student := listing.seen[one.account.id].student) and (due := one.until or listing.due):
            teams[course.register.team_of(student, lesson)].append(due)
    dates |= {team: max(dues) for team, dues in teams.items() if max(dues) != listing.due}
    return dates | {"": listing.due}


def _seen(student: str, one: Participant) -> Seen:
    return Seen(student, one.work.key if one.work else "", one.account.group, _text(one.until))


def _text(time: datetime | None) -> str:
    return time.isoformat() if time else ""
