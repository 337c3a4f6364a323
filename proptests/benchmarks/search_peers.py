"""Times our search against loom, shuttle and Lincheck. docs/search-speed.md has the method."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import figures
from sampling import HUNG_AFTER_SECONDS, in_turn

HERE = Path(__file__).resolve().parent
OUT = HERE.parents[1] / "build" / "bench"
RUST_PROGRAMS = OUT / "rust" / "release"
NO_CARGO = "cargo is not on PATH. Install a current Rust, with rustup or from conda-forge."

BUGS = {"no-recheck": "Find the planted bug", "rollback": "Find the JDK's own race"}
LOOM_BOUNDS = [1, 2, 3]
SHUTTLE_SCHEDULERS = ["random", "pct-2", "pct-3"]
ROUNDS_FOR_A_BUG = 30
ROUNDS_FOR_A_BOUND = {2: 12, 3: 4}
LINCHECK_ROUNDS = 3
SCHEDULES_TO_REPEAT = 2000
# Limits in seconds: for a search that should end, and for those that are not expected to.
PATIENCE = 300
SHUTTLE_PATIENCE = 2
LINCHECK_PATIENCE = 20


class NotComparable(Exception):
    """A tool is missing, or did not do the job, so its time would mean nothing."""


@dataclass(frozen=True)
class Search:
    verdict: str
    seconds: float  # By the tool's own process, so starting that is left out.
    runs: int
    outcomes: frozenset[str] = frozenset()


# Searches once. It is given the round's number, for a seed.
Tool = Callable[[int], Search]


def run(*command: object, given: str = "") -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, input=given, text=True, timeout=HUNG_AFTER_SECONDS)


def search(*command: object) -> Search:
    report = json.loads(run(*command))
    return Search(**report | {"outcomes": frozenset(report["outcomes"])})


def ours(programs: Path, job: str, bound: int) -> Tool:
    return lambda _: search(programs / "search_bench", job, "bound", bound)


def loom(job: str, bound: int) -> Tool:
    return lambda _: search(RUST_PROGRAMS / "with_loom", job, PATIENCE, bound)


def shuttle(job: str, scheduler: str, seconds: int = PATIENCE) -> Tool:
    return lambda seed: search(RUST_PROGRAMS / "with_shuttle", job, seconds, seed, scheduler)


def lincheck(job: str, seconds: int = PATIENCE) -> Tool:
    def once(_: int) -> Search:
        trace = OUT / f"lincheck-{job}.txt"
        report = json.loads(run(HERE / "java" / "run", "lincheck", seconds, trace, job))
        return Search(report["outcome"], report["seconds"], report["runs"])

    return once


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def take_turns(tools: dict[str, Tool], rounds: int, verdict: str) -> dict[str, list[Search]]:
    searches: dict[str, list[Search]] = {name: [] for name in tools}
    for index in range(rounds):
        for name in in_turn(list(tools), index):
            result = tools[name](index)
            if result.verdict != verdict:
                raise NotComparable(f"{name} should have said '{verdict}', not '{result.verdict}'")
            searches[name].append(result)
    return searches


def time_over_ours(searches: dict[str, list[Search]], name: str) -> figures.Ratio:
    pairs = zip(searches[name], searches["ours"], strict=True)
    return figures.estimate([theirs.seconds / our.seconds for theirs, our in pairs])


def build(*binaries: str) -> None:
    print("building the Rust pool, which is slow only the first time", file=sys.stderr)
    places = ["--manifest-path", HERE / "search" / "Cargo.toml", "--target-dir", OUT / "rust"]
    run("cargo", "build", "--quiet", "--release", *places, *(f"--bin={name}" for name in binaries))


def require_same_steps(programs: Path, job: str) -> Any:
    steps = run(programs / "search_bench", job, "steps", SCHEDULES_TO_REPEAT)
    try:
        return json.loads(run(RUST_PROGRAMS / "same_steps", job, given=steps))
    except subprocess.CalledProcessError as error:
        raise NotComparable("the Rust pool no longer takes the steps of our JDK port") from error


def finish_bound(programs: Path, bound: int, rounds: int) -> dict[str, list[Search]]:
    tools = {"ours": ours(programs, "clean", bound), "loom": loom("clean", bound)}
    with one_core():
        return take_turns(tools, rounds, "finished")


def ratios(programs: Path, rounds: int) -> dict[str, figures.Ratio]:
    """loom's time to finish bound 2 on the clean scenario, over ours."""
    if not shutil.which("cargo"):
        print(f"search_vs_loom is left out: {NO_CARGO}", file=sys.stderr)
        return {}
    build("with_loom", "same_steps")
    require_same_steps(programs, "clean")
    return {"search_vs_loom": time_over_ours(finish_bound(programs, 2, rounds), "loom")}


def print_row(searches: dict[str, list[Search]], name: str, remark: str = "") -> None:
    milliseconds = 1000 * figures.mean([each.seconds for each in searches[name]])
    runs = figures.mean([each.runs for each in searches[name]])
    ratio = "" if name == "ours" else str(time_over_ours(searches, name))
    print(f"  {name:18}{milliseconds:10.1f} ms{runs:10,.0f} runs  {ratio:30}{remark}".rstrip())


def print_bug(programs: Path, job: str) -> None:
    """Ours raises its bound by itself. loom is given whichever bound suits it best."""
    print(f"\n{BUGS[job]}")
    trials = {bound: loom(job, bound)(0) for bound in LOOM_BOUNDS}
    missed = [bound for bound, trial in trials.items() if trial.verdict != "found"]
    best = min(LOOM_BOUNDS, key=lambda bound: (bound in missed, trials[bound].runs))
    tools = {"ours": ours(programs, job, max(LOOM_BOUNDS)), f"loom, bound {best}": loom(job, best)}
    tools |= {f"shuttle, {name}": shuttle(job, name) for name in SHUTTLE_SCHEDULERS}
    with one_core():
        searches = take_turns(tools, ROUNDS_FOR_A_BUG, "found")
    for name in searches:
        print_row(searches, name)
    # Its threads are the system's, and its compiler has more, so one core would hold it back.
    tools = {"ours": tools["ours"], "Lincheck": lincheck(job)}
    print_row(take_turns(tools, LINCHECK_ROUNDS, "found"), "Lincheck")
    print_one_search("shuttle, dfs", shuttle(job, "dfs", SHUTTLE_PATIENCE)(0))
    for bound in missed:
        print(f"  loom misses it at bound {bound}: {trials[bound].verdict}")


def print_bound(programs: Path, bound: int) -> None:
    print(f"\nFinish bound {bound}")
    searches = finish_bound(programs, bound, ROUNDS_FOR_A_BOUND[bound])
    our, their = searches["ours"][0].outcomes, searches["loom"][0].outcomes
    print_row(searches, "ours", f"{len(our)} outcomes")
    print_row(searches, "loom", f"{len(their & our)} of those, and {len(their - our)} others")


def print_one_search(name: str, result: Search) -> None:
    outcomes = f", outcomes: {len(result.outcomes)}" if result.outcomes else ""
    print(f"  {name:18}{result.verdict} at {result.seconds:.1f} s, runs: {result.runs:,}{outcomes}")


def print_table(programs: Path) -> None:
    if not shutil.which("cargo"):
        raise NotComparable(NO_CARGO)
    build("with_loom", "with_shuttle", "same_steps")
    for job in ["clean", "no-recheck"]:  # The third job has the first one's pool.
        same = require_same_steps(programs, job)
        print(f"Job {job}: the same {same['steps']:,} steps in {same['schedules']:,} schedules")
    print("\nEach ratio is the tool's time over ours, with its 95% confidence interval.")
    for job in BUGS:
        print_bug(programs, job)
    for bound in ROUNDS_FOR_A_BOUND:
        print_bound(programs, bound)
    print("\nThe same scenario, for the tools that have no bound")
    for name in ["dfs", *SHUTTLE_SCHEDULERS]:
        print_one_search(f"shuttle, {name}", shuttle("clean", name, SHUTTLE_PATIENCE)(0))
    print_one_search("Lincheck", lincheck("clean", LINCHECK_PATIENCE)(0))
