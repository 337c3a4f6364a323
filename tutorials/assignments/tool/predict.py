"""The predict assignment: its questions, its key and its marking."""

import re
import subprocess
from dataclasses import dataclass, field

from .assignment import Assignment
from .prebuilt import trace_generator
from .results import Result

ANSWER = r"(new|idle)(?: thread)?|(queued|rejected)"


@dataclass
class Trace:
    letter: str
    lines: list[str]  # As the student sees them.
    answers: dict[str, tuple[str, str]] = field(default_factory=dict)  # The word and the reason.


def traces_of(assignment: Assignment) -> list[Trace]:
    printed = subprocess.check_output([trace_generator(), str(assignment.seed)], text=True)
    traces: list[Trace] = []
    for kind, *fields in (line.split("\t") for line in printed.splitlines()):
        if kind == "pool":
            letter = "ABCDE"[len(traces)]
            traces.append(Trace(letter, [f"# Trace {letter}. {fields[0]}"]))
        elif kind == "finish":
            traces[-1].lines.append("#   The running task with the lowest number finishes.")
        else:
            trace = traces[-1]
            task = len(trace.answers) + 1
            trace.lines.append(f"{trace.letter}{task}: ?")
            trace.answers[f"{trace.letter}{task}"] = (fields[0].removesuffix("_thread"), fields[1])
    return traces


def answer_sheet(assignment: Assignment, filled_in: bool) -> str:
    text = "# Version 1. A3 means that task 3 of trace A is submitted.\n"
    text += "# Replace each ? with new, idle, queued or rejected.\n"
    for trace in traces_of(assignment):
        text += "\n" + "\n".join(trace.lines) + "\n"
        for name, (word, why) in trace.answers.items() if filled_in else []:
            text = text.replace(f"\n{name}: ?", f"\n{name}: {word}  # {why}")
    return text


def answer_to(name: str, text: str) -> str:
    """Empty unless there is exactly one, well formed. predict/check.cmake reads it the same way."""
    plain = re.sub(r"[^a-z0-9\n]+", " ", re.sub(r"#.*", "", text.lower()))
    lines = re.findall(rf"^ ?{name.lower()} (.*?) ?$", plain, re.MULTILINE)
    answer = re.fullmatch(ANSWER, lines[0]) if len(lines) == 1 else None
    return answer[1] or answer[2] if answer else ""


def grade(assignment: Assignment, text: str) -> list[Result]:
    form, *checks = assignment.checks()
    results, malformed = [], []
    for check, trace in zip(checks, traces_of(assignment), strict=True):
        wrong = []
        for name, (word, why) in trace.answers.items():
            given = answer_to(name, text)
            malformed += [] if given else [name]
            wrong += [] if given == word else [f"{name}: {word}, not {given or 'blank'} ({why})"]
        results.append(Result(check, "\n".join(wrong), 1 - len(wrong) / len(trace.answers)))
    advice = f"Each needs one line, with new, idle, queued or rejected: {' '.join(malformed)}"
    return [Result(form, advice if malformed else ""), *results]
