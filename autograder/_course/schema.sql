-- The course's record, version 1. The names are plural, so none clashes with nbgrader's tables.
-- `student` is a student_id, and `lesson` an assignment's name. A time with no offset is on the
-- wall clock of the course's time zone.

-- How many transactions have changed the record. The gradebook holds the same number as its
-- user_version, which shows when either file has been replaced by an older copy.
CREATE TABLE generations (number INTEGER NOT NULL);
INSERT INTO generations VALUES (0);

-- People. A platform may give one person another student_id in each assignment.
CREATE TABLE students (
    id TEXT PRIMARY KEY, person TEXT NOT NULL, lms TEXT NOT NULL, lms_id TEXT NOT NULL,
    id_kind TEXT NOT NULL, name TEXT NOT NULL, aliases JSON TEXT NOT NULL,
    tickets JSON TEXT NOT NULL, -- what the platform calls their hand-in, by lesson
    teams JSON TEXT NOT NULL, -- the student_id that handed in for them, by lesson
    numbers JSON TEXT NOT NULL -- what Moodle's files call somebody who was pulled, by lesson
);
CREATE TABLE rosters (
    lesson TEXT PRIMARY KEY, students JSON TEXT NOT NULL,
    accounts JSON TEXT NOT NULL, -- each row's lms, id, id_kind, name, aliases, group and number
    teams JSON TEXT NOT NULL DEFAULT '[]' -- each one's student_ids: its `members`, and its `own`
);
-- The subject of 'excused' is a lesson, that of 'apart' a student_id, and 'dropped' has none.
CREATE TABLE rulings (kind TEXT NOT NULL, student TEXT NOT NULL, subject TEXT NOT NULL);

-- Assignments.
CREATE TABLE lessons (
    lesson TEXT PRIMARY KEY,
    due TEXT,
    notebooks JSON TEXT, -- a copy of what generating it put in the gradebook
    handout JSON TEXT, -- the cells that the first hand-out had, by notebook
    exercises JSON TEXT, -- the catalog's exercises as they were when it entered the course, by id
    cell_seconds REAL, -- the time limit that `reservo release` worked out
    allowed JSON TEXT, -- a digest of each objection to its release that the instructor accepted
    under_way INTEGER -- we have written its source, and not released it yet
);
CREATE TABLE extensions (
    lesson TEXT NOT NULL, student TEXT NOT NULL, seconds REAL NOT NULL,
    waiting_for TEXT NOT NULL, -- who was named, until it is known which work is theirs
    PRIMARY KEY (lesson, student, waiting_for)
);
-- The dates that a platform last stated. The lesson's own deadline has no student. `seconds` is
-- the extension that we made of it: any other in `extensions` was set by a person.
CREATE TABLE lms_dates (
    lesson TEXT NOT NULL, student TEXT NOT NULL, until TEXT, seconds REAL,
    PRIMARY KEY (lesson, student)
);
-- The assignment that a lesson is pulled from, and by each user id there, what the last pull saw:
-- their student_id, a digest of their work, and their own deadline.
CREATE TABLE pulls (
    lesson TEXT PRIMARY KEY, address TEXT NOT NULL, due TEXT, users JSON TEXT NOT NULL
);
-- The grades on the platform that may be ours, and a digest of the last feedback that it took.
-- For those that went into a sheet, `address` is the lesson and `user` the student_id.
CREATE TABLE pushes (
    address TEXT NOT NULL, user TEXT NOT NULL, grades JSON TEXT NOT NULL DEFAULT '[]',
    feedback TEXT NOT NULL DEFAULT '', PRIMARY KEY (address, user)
);

-- Work. A hand-in is never deleted, and a submission names the one that counts.
CREATE TABLE handins (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL, lesson TEXT NOT NULL,
    files JSON TEXT NOT NULL, -- each file's digest, by name
    notes JSON TEXT NOT NULL, time TEXT, time_source TEXT NOT NULL,
    uploads JSON TEXT NOT NULL, -- every time at which a platform says that it was uploaded
    packed TEXT NOT NULL, -- the date of its files in the latest download that held it
    stamp TEXT NOT NULL -- the text of its own timestamp.txt
);
CREATE INDEX handins_by_student ON handins (student, lesson);
CREATE TABLE submissions (
    student TEXT NOT NULL, lesson TEXT NOT NULL, handin INTEGER NOT NULL REFERENCES handins,
    since REAL NOT NULL, -- when that hand-in began to count
    shown INTEGER, signature TEXT, -- the hand-in last seen in submitted/, and its files' status
    stamps JSON TEXT NOT NULL DEFAULT '[]', -- the texts that we have written to timestamp.txt
    PRIMARY KEY (lesson, student)
);
-- How a download was sorted, so that it is sorted in the same way when it is given again.
CREATE TABLE downloads (digest TEXT PRIMARY KEY, lesson TEXT NOT NULL, strays JSON TEXT NOT NULL);

-- What running the work gave. NULL points await a person, and `held` is the cause.
CREATE TABLE results (
    student TEXT NOT NULL, lesson TEXT NOT NULL, handin INTEGER REFERENCES handins,
    fingerprint TEXT NOT NULL, status TEXT NOT NULL, lang TEXT NOT NULL, notes JSON TEXT NOT NULL,
    notebooks JSON TEXT NOT NULL, blank JSON TEXT NOT NULL, limits JSON TEXT NOT NULL,
    PRIMARY KEY (lesson, student)
);
CREATE TABLE cell_results (
    student TEXT NOT NULL, lesson TEXT NOT NULL, notebook TEXT NOT NULL, cell TEXT NOT NULL,
    title TEXT NOT NULL, points REAL, max_points REAL NOT NULL, state TEXT NOT NULL,
    answer TEXT NOT NULL, mistake TEXT NOT NULL, error TEXT NOT NULL, held JSON TEXT,
    commented JSON TEXT NOT NULL, heading TEXT NOT NULL, html TEXT NOT NULL,
    PRIMARY KEY (lesson, student, notebook, cell)
);

-- What people gave by hand.
CREATE TABLE rubrics (
    lesson TEXT NOT NULL, notebook TEXT NOT NULL, cell TEXT NOT NULL,
    items JSON TEXT NOT NULL, -- each with id, points, texts by language, and origin in source/
    last_id INTEGER NOT NULL, max_points REAL NOT NULL,
    source TEXT NOT NULL, -- a digest of what source/ said of it
    PRIMARY KEY (lesson, notebook, cell)
);
CREATE TABLE marks (
    student TEXT NOT NULL, lesson TEXT NOT NULL, notebook TEXT NOT NULL, cell TEXT NOT NULL,
    score REAL, extra REAL, comment TEXT NOT NULL, items JSON TEXT NOT NULL, adjust REAL,
    answer TEXT NOT NULL, out_of REAL, marker TEXT NOT NULL, conflict JSON TEXT,
    PRIMARY KEY (lesson, notebook, cell, student)
);
CREATE INDEX marks_by_student ON marks (student, lesson);
-- Every value that a person can edit in the gradebook, as we saw it or wrote it there.
-- `row` is the gradebook's row that holds it now, and is NULL for an earlier value.
CREATE TABLE entries (
    field TEXT NOT NULL, lesson TEXT NOT NULL, student TEXT NOT NULL, notebook TEXT NOT NULL,
    cell TEXT NOT NULL, value NOT NULL, row TEXT,
    PRIMARY KEY (lesson, field, student, notebook, cell, value)
);

-- Every change of grade, and the parts of each grade as it was last published.
CREATE TABLE history (
    time TEXT NOT NULL, student TEXT NOT NULL, lesson TEXT NOT NULL, old REAL, new REAL,
    causes JSON TEXT NOT NULL -- each a code, followed by its arguments
);
CREATE TABLE published (
    student TEXT NOT NULL, lesson TEXT NOT NULL, score REAL, handin INTEGER, automatic TEXT,
    by_hand TEXT, penalty REAL,
    PRIMARY KEY (lesson, student)
);

-- What we know of the files that we derive. It only saves time, and spares a person's edits.
CREATE TABLE derived (key TEXT PRIMARY KEY, value JSON TEXT NOT NULL);
