"""Marks, in Gradescope's format and as a spreadsheet."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .assignment import Check


@dataclass(frozen=True)
class Result:
    check: Check
    problem: str  # Empty if it passed.
    share: float = 0  # Of the points, if it did not.
    remark: str = ""

    @property
    def score(self) -> float:
        return round(self.check.points * (self.share if self.problem else 1), 2)


Mark = tuple[list[Result], str]  # With a note. There are no results if nothing was graded.


def total(results: list[Result]) -> float:
    return round(sum(result.score for result in results), 2)


def write_json(path: Path, results: list[Result], message: str = "") -> None:
    document: dict[str, Any] = {
        "score": total(results),
        "output": message,
        "output_format": "text",  # Students' text is shown as it is, and never as HTML.
        "test_output_format": "text",
        "tests": [
            {
                "name": result.check.name,
                "score": result.score,
                "max_score": result.check.points,
                "status": "failed" if result.problem else "passed",
                "output": result.problem or result.remark,
                "visibility": "after_due_date" if result.check.hidden else "visible",
            }
            for result in results
        ],
        "extra_data": {"version": 1},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=2) + "\n", "utf-8")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip()[:1] in ("=", "+", "-", "@") else cell


def write_csv(path: Path, checks: list[Check], marks: dict[str, Mark]) -> None:
    with path.open("w", newline="", encoding="utf-8-sig", errors="replace") as file:
        sheet = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        sheet.writerow(["student", "score", *(check.name for check in checks), "note"])
        for student, (results, note) in marks.items():
            scores = [total(results), *(result.score for result in results)]
            blanks = [""] * (len(checks) + 1)
            sheet.writerow([as_text(student), *(scores if results else blanks), as_text(note)])
