#!/usr/bin/env python3
"""Runs SPIN on the models in models/spin. Exits with 1 if any result is not the expected one."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path

from searches import CYCLE, INVALID_END_STATE, NOTHING, RACES, SEARCHES, Edit, Search

MODELS = Path(__file__).resolve().parents[2] / "models/spin"
MEMORY_LIMIT_MB = 1000
DEPTH_LIMIT = 10_000

# pan can report "errors: 0" and exit with 0 after any of these.
CUT_SHORT = ("max search depth too small", "MEMLIM bound", "out of memory", "Search not completed")


class SearchError(Exception):
    """The search gave no answer."""


@dataclass
class Result:
    found: str
    states: int = 0
    seconds: float = 0
    trail: list[str] = field(default_factory=list)
    problem: str = ""
    """Empty if the search went as expected."""


def run(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    output = done.stdout + done.stderr
    if done.returncode != 0:
        raise SearchError(f"`{' '.join(command)}` failed:\n{output}")
    return output


def plant(edit: Edit, folder: Path) -> None:
    path = folder / edit.file
    text = path.read_text()
    if (count := text.count(edit.old)) != 1:
        raise SearchError(f"{edit.old!r} occurs {count} times in {edit.file}, not once")
    path.write_text(text.replace(edit.old, edit.new))


def compiler_flags(search: Search) -> list[str]:
    flags = ["-w", f"-DMEMLIM={MEMORY_LIMIT_MB}"]
    # The models have no progress labels, so every cycle is a non-progress cycle.
    flags += ["-DNP", "-DNOFAIR"] if search.cycles else ["-DSAFETY"]
    if search.story:
        flags.append("-DBFS")  # Breadth first gives a short trail.
    # Optimizing takes longer than any other search does. COLLAPSE is compression without loss.
    if search.scenario == "general" and not search.edit:
        flags += ["-O2", "-DCOLLAPSE"]
    return flags


def read_verdict(report: str) -> str:
    if failed := re.search(r"^pan:\d+: assertion violated\W*(.*?)\W* \(at depth", report, re.M):
        return failed[1]
    for error in (INVALID_END_STATE, CYCLE):
        if re.search(rf"^pan:\d+: {error}", report, re.M):
            return error
    complete = "Full statespace search" in report and not any(sign in report for sign in CUT_SHORT)
    if complete and "errors: 0" in report:
        return NOTHING
    raise SearchError(f"the search did not complete:\n{report}")


def read_trail(replay: str) -> list[str]:
    """Keeps what the model printed. SPIN follows each such line with the step that printed it."""
    steps = re.findall(
        r"^\s*> (.*)\n\s*\d+:\s+proc\s+(\d+) \(:?(\w+):*\d*\) (?:\S*/)?(\S+)", replay, re.M
    )
    return [f"{f'{name} {number}':<13} {text:<38} {where}" for text, number, name, where in steps]


def explore(search: Search) -> Result:
    with tempfile.TemporaryDirectory(prefix="poolbook-spin-") as scratch:
        shutil.copytree(MODELS, scratch, dirs_exist_ok=True)
        if search.edit:
            plant(search.edit, Path(scratch))
        folder = Path(scratch) / "scenarios"
        spin = ["spin", f"-D{search.pool.upper()}"]
        model = f"{search.scenario}.pml"

        run([*spin, "-a", model], folder)
        run(["gcc", *compiler_flags(search), "-o", "pan", "pan.c"], folder)
        options = ["-n", "-w22", f"-m{DEPTH_LIMIT}", *(["-l"] if search.cycles else [])]
        report = run(["./pan", *options], folder)

        states = re.search(r"(\S+) states, stored", report)
        result = Result(read_verdict(report), int(float(states[1])) if states else 0)
        if result.found != NOTHING:
            result.trail = read_trail(run([*spin, "-t", "-p", model], folder))
        return result


def tells(trail: list[str], story: tuple[str, ...]) -> bool:
    remaining = iter(trail)
    return all(any(event in line for line in remaining) for event in story)


def check(search: Search) -> Result:
    start = time.monotonic()
    try:
        result = explore(search)
    except SearchError as error:
        result = Result("no answer", problem=str(error))
    else:
        if result.found != search.expected:
            result.problem = f"expected to find {search.expected}"
        elif not tells(result.trail, search.story):
            result.problem = f"expected a trail with, in order: {'; '.join(search.story)}"
    result.seconds = time.monotonic() - start
    return result


def show(search: Search, result: Result, progress: str = "", with_trail: bool = False) -> None:
    found = "complete, no error" if result.found == NOTHING else f"found {result.found}"
    print(
        f"{progress}{'FAIL' if result.problem else 'ok':<4} {search.pool:<8} {search.scenario:<23} "
        f"{search.kind:<20} {result.states:>9,} states {result.seconds:5.1f} s  {found}"
    )
    if result.problem or with_trail:
        for line in [*result.problem.splitlines(), *result.trail]:
            print(f"    {line}")
    sys.stdout.flush()


def check_all(searches: list[Search], jobs: int) -> int:
    start = time.monotonic()
    failures = 0
    pool = ThreadPoolExecutor(jobs)
    try:
        running = {pool.submit(check, search): search for search in searches}
        for number, future in enumerate(as_completed(running), 1):
            result = future.result()
            show(running[future], result, f"[{number:2}/{len(searches)}] ")
            failures += bool(result.problem)
    finally:
        pool.shutdown(cancel_futures=True)  # After Ctrl-C, start no more.
    print(f"{len(searches) - failures} as expected, {failures} not, in", end=" ")
    print(f"{time.monotonic() - start:.0f} s")
    return 1 if failures else 0


def main() -> int:
    races = {race.scenario: race for race in RACES}
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--trail", choices=races, help="find this race and print its trail")
    choice.add_argument("--only", metavar="NAME", help="one pool, scenario or kind of search")
    parser.add_argument(
        "--jobs", type=int, default=os.cpu_count() or 1, help="searches at once (default: cores)"
    )
    arguments = parser.parse_args()

    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    searches = [
        each for each in SEARCHES if arguments.only in (None, each.pool, each.scenario, each.kind)
    ]
    if not searches:
        parser.error(f"no pool, scenario or kind of search is called {arguments.only!r}")
    for program in ("spin", "gcc"):
        if not shutil.which(program):
            parser.exit(2, f"{program} is not installed. On Debian: sudo apt install {program}\n")

    if arguments.trail:
        result = check(races[arguments.trail])
        show(races[arguments.trail], result, with_trail=True)
        return 1 if result.problem else 0
    return check_all(searches, arguments.jobs)


if __name__ == "__main__":
    sys.exit(main())
