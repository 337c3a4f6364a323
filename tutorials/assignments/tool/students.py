"""Who is in the class, and which variant is whose."""

import csv
import hashlib
import hmac
import io
import re
from dataclasses import dataclass
from pathlib import Path

from . import ClassroomError

# The best comes first. Canvas's own `ID` is not the one that the registrar and Gradescope use.
ID_HEADINGS = ["sid", "sisuserid", "studentid", "studentidnumber", "studentnumber", "studentno"]
ID_HEADINGS += ["idnumber", "id"]
EMAIL_HEADINGS = ["email", "emailaddress"]
STAFF = r"ta|(teach|instruct|reader|grader|designer|observer|tutor|staff|admin|ta ?enrol).*"
LARGEST_ROSTER = 10_000_000


@dataclass(frozen=True)
class Student:
    id: str
    email: str = ""


def checked_id(typed: str) -> str:
    """An id names a folder, so it may hold only what is safe in one."""
    text = typed.strip()
    if re.fullmatch(r"\d(\.\d+)?e\+\d+", text, re.IGNORECASE):
        raise ClassroomError(f"a spreadsheet has rounded the id {text}; format its column as text")
    if not re.fullmatch(r"\w[\w.@+-]{0,99}", text):
        raise ClassroomError(f"{typed!r} is not an id: use up to 100 letters, digits and . @ + - _")
    return text


def key_of(student_id: str) -> str:
    """The same for each way of writing one id. Spreadsheets drop leading zeros, and add `.0`."""
    number = re.fullmatch(r"0*(\d+)(\.0+)?", student_id.strip())
    return number[1] if number else student_id.strip().casefold()


def seed_of(assignment: str, student_id: str, secret: str) -> int:
    message = f"{assignment}\n{key_of(student_id)}".encode()
    return int.from_bytes(hmac.digest(secret.encode(), message, hashlib.sha256), "big")


def headings_of(row: list[str]) -> list[str]:
    return [re.sub(r"[^a-z]", "", cell.lower()) for cell in row]


def rows_from_header(text: str) -> list[tuple[int, list[str]]]:
    """The header and all that follows it, with line numbers. Anything above it is a title."""
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator)
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        for index, (_, row) in enumerate(rows):
            if set(headings_of(row)) & {*ID_HEADINGS, *EMAIL_HEADINGS}:
                return rows[index:]
    raise ClassroomError(
        "no column is headed SID, SIS User ID, Student ID, ID or Email; save it as CSV in UTF-8"
    )


def is_a_student(cells: dict[str, str]) -> bool:
    made_by_canvas = cells.get("student", "") in (
        "Points Possible",
        "Student, Test",
        "Test Student",
    )
    only_a_posting_policy = "student" in cells and not cells["student"] and not cells.get("id")
    is_staff = re.fullmatch(STAFF, cells.get("role", ""), re.IGNORECASE)
    return any(cells.values()) and not (made_by_canvas or only_a_posting_policy or is_staff)


def students_in(text: str) -> list[Student]:
    (_, header), *rows = rows_from_header(text)
    headings = headings_of(header)
    column = next(name for name in ID_HEADINGS + EMAIL_HEADINGS if name in headings)
    heading = header[headings.index(column)]
    students: dict[str, Student] = {}
    seen, skipped = [], []
    for line, row in rows:
        cells = dict(zip(headings, row, strict=False))
        if not is_a_student(cells):
            skipped += [str(line)] if any(row) else []
            continue
        try:
            if any(row[len(header) :]):
                raise ClassroomError("it has more cells than the header; put names in quotes")
            if not cells.get(column):
                raise ClassroomError(f"there is nothing under {heading!r}")
            email = next((cells[name] for name in EMAIL_HEADINGS if name in cells), "")
            student = Student(checked_id(cells[column]), email.casefold())
            if key_of(student.id) in students and row not in seen:
                raise ClassroomError(f"two rows that differ have the id {student.id}")
        except ClassroomError as error:
            raise ClassroomError(f"line {line}: {error}") from None
        students[key_of(student.id)] = student
        seen.append(row)
    if not students:
        raise ClassroomError("it lists no student")
    print(f"Roster: {len(students)} students, by the column {heading!r}", end="")
    print(f". Lines skipped as not students: {', '.join(skipped)}" if skipped else "")
    return list(students.values())


def read_roster(path: Path) -> list[Student]:
    try:
        if path.stat().st_size > LARGEST_ROSTER:
            raise ClassroomError(f"the limit is {LARGEST_ROSTER} bytes")
        # Names are not used, so it does no harm if their accents come out wrong.
        return students_in(path.read_text("utf-8-sig", errors="replace"))
    except (ClassroomError, csv.Error) as error:
        raise ClassroomError(f"{path}: {error}") from None
