#!/usr/bin/env python3
"""Times the search of two poolbook programs side by side, on one core, on the Java ports."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

OUR_PROGRAM = Path(__file__).resolve().parents[2] / "build" / "release" / "bin" / "poolbook"
# So high that no search is cut short: the time that counts is the time to finish.
MAX_SCHEDULES = 1_000_000_000


class Disagreement(Exception):
    """The two searches did not do the same job, so their times cannot be compared."""


@dataclass(frozen=True)
class Search:
    seconds: float
    schedules: int
    verdict: str


def explore(program: Path, *arguments: str) -> Any:
    command = [str(program), "explore", *arguments, "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode != 1:  # That one only says that a race was found.
        done.check_returncode()
    return json.loads(done.stdout)


def verdict_of(result: Any, bound: int) -> str:
    """What any two right searches agree on. Their schedules and their counts may differ."""
    violation, coverage = result["violation"], result["coverage"]
    if violation:
        invariant = violation["invariant"].partition(" (")[0]
        return f"breaks {invariant}, preemptions: {violation['preemptions']}"
    if coverage["complete_bound"] < bound and not coverage["exhaustive"]:
        raise Disagreement(f"{result['race']} on {result['pool']} did not finish bound {bound}")
    return f"holds through bound {bound}"


def search(program: Path, race: str, pool: str, bound: int) -> Search:
    limits = [f"--bound={bound}", f"--max-schedules={MAX_SCHEDULES}"]
    start = time.perf_counter()
    result = explore(program, race, "--pool", pool, *limits)
    seconds = time.perf_counter() - start
    return Search(seconds, result["coverage"]["schedules"], verdict_of(result, bound))


def java_searches(program: Path, only_races: list[str]) -> list[tuple[str, str]]:
    pools_of = {race["name"]: race["pools"] for race in explore(program, "--list")["races"]}
    for race in only_races:
        if race not in pools_of:
            sys.exit(f"search_against.py: no race is named {race}; use: {', '.join(pools_of)}")
    races = only_races or pools_of
    return [(race, pool) for race in races for pool in pools_of[race] if pool != "hardened"]


def compare(options: argparse.Namespace) -> None:
    searches = java_searches(options.other, options.race)
    print(f"{'race':24}{'pool':17}{'other, s':>9}{'schedules':>11}", end="")
    print(f"{'ours, s':>9}{'schedules':>11}{'ratio':>7}  verdict")
    ratios = []
    for race, pool in searches:
        other = search(options.other, race, pool, options.bound)
        ours = search(options.program, race, pool, options.bound)
        if ours.verdict != other.verdict:
            raise Disagreement(f"{race} on {pool}: ours {ours.verdict}; the other {other.verdict}")
        if other.seconds > options.over:
            ratios.append(other.seconds / ours.seconds)
            times = "".join(f"{side.seconds:9.2f}{side.schedules:11,}" for side in (other, ours))
            print(f"{race:24}{pool:17}{times}{ratios[-1]:7.2f}  {ours.verdict}", flush=True)
    print(f"\nThe verdicts agree in all {len(searches)} searches.")
    print(f"Searches that took the other program over {options.over:g} s: {len(ratios)}")
    if ratios:
        print(
            f"Its time over ours, as their geometric mean: {statistics.geometric_mean(ratios):.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "other", type=Path, help="the program to compare with, such as an older one"
    )
    parser.add_argument(
        "--program", type=Path, default=OUR_PROGRAM, help="ours (default: in build/release/bin)"
    )
    parser.add_argument(
        "--race", action="append", default=[], help="only this race; may be given again"
    )
    parser.add_argument("--bound", type=int, default=3, help="the bound to finish (default: 3)")
    parser.add_argument(
        "--over",
        type=float,
        default=1,
        metavar="SECONDS",
        help="count a search only if the other program takes longer than this (default: 1)",
    )
    options = parser.parse_args()
    options.other, options.program = options.other.resolve(), options.program.resolve()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # The programs inherit it.
    try:
        compare(options)
    except (OSError, subprocess.SubprocessError, json.JSONDecodeError, Disagreement) as error:
        sys.exit(f"search_against.py: {error}")


if __name__ == "__main__":
    main()
