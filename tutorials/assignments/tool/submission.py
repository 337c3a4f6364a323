"""Takes from a submission the files that the handout names, and nothing else."""

import os
import re
from pathlib import Path

from . import ASSIGNMENTS

LARGEST_FILE = 200_000
NOT_THE_STUDENTS = {"build", "kit", "poolbook", "mutants", "__MACOSX", ".git"}


class Unusable(Exception):
    """Why a file cannot be graded. It costs the checks that use that file."""


def find(name: str, folder: Path) -> Path:
    """At the top, or else anywhere below it, since students often zip a whole folder."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(set(folders) - NOT_THE_STUDENTS)
        found += [Path(parent, each) for each in sorted(files) if each.lower() == name]
        if found and Path(parent) == folder:
            break
    if not found:
        instead = ", ".join(sorted(path.name for path in folder.glob("*"))[:20]) or "nothing"
        raise Unusable(f"There is no file named {name}. What was handed in: {instead}.")
    if len(found) > 1:
        raise Unusable(f"There are several files named {name}.")
    if found[0].is_symlink() or not found[0].is_file():
        raise Unusable(f"{name} must be an ordinary file, and not a link.")
    if found[0].stat().st_size > LARGEST_FILE:
        raise Unusable(f"{name} is larger than {LARGEST_FILE} bytes.")
    return found[0]


def refuse_standard_threading(name: str, text: str) -> None:
    """kit/check.cmake does the same on the student's machine, from the same list."""
    forbidden = "|".join((ASSIGNMENTS / "kit/forbidden.txt").read_text("utf-8").splitlines())
    code = re.sub(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"', " ", text, flags=re.DOTALL)
    if use := re.search(rf"\W({forbidden})", code):
        raise Unusable(
            f"{name} uses `{use[1]}`. Use only poolbook::sync for threads, locks and atomics: "
            "the scheduler cannot see those of std::."
        )


def read(name: str, folder: Path) -> str:
    try:
        text = find(name, folder).read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise Unusable(f"{name} cannot be read: {error.strerror}.") from None
    if "\0" in text:
        raise Unusable(f"{name} is not plain text. Save it as UTF-8.")
    if name.endswith(".cpp"):
        refuse_standard_threading(name, text)
    return text
