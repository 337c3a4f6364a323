#!/usr/bin/env python3
"""Searches every race on every pool, and checks the tables in docs/races.md against the results.

It needs an optimised program: build the release preset first.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from program import PROGRAM, ROOT

PAGE = ROOT / "docs/races.md"
DEEP_BOUNDS = (4, 6)
SMALL_SEARCH = 40_000


def run(*arguments):
    done = subprocess.run(
        [PROGRAM, "explore", *arguments, "--json"], capture_output=True, check=False
    )
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.decode())
    return json.loads(done.stdout)


def is_about_a_call(race):
    return "dubbo@3.3" in race["pools"]


def search(race, pool, bound, *limits):
    """Returns the result, which is a violation of the race's own invariant or a finished bound."""
    result = run(race["name"], "--pool", pool, f"--bound={bound}", *limits)
    violation, coverage = result["violation"], result["coverage"]
    if violation:
        verdict = f"broken with {violation['preemptions']} preemptions"
        as_expected = violation["invariant"].startswith(race["invariant"])
    elif bound == "unbounded":
        verdict = "holds under every schedule"
        as_expected = coverage["exhaustive"]
    else:
        verdict = f"holds through bound {coverage['complete_bound']}"
        as_expected = coverage["complete_bound"] == bound
    if not as_expected:
        sys.exit(f"{race['name']} on {pool} did not end as a search should: {result}")
    print(f"{race['name']} on {pool}: {verdict} ({coverage['schedules']} runs)", flush=True)
    return result


def search_quickly(race, pool):
    """The hardened pool is searched with no bound. All else has too many schedules for that."""
    has_no_bound = pool == "hardened" and not is_about_a_call(race)
    return search(race, pool, "unbounded" if has_no_bound else 2)


def search_deeply(race, pool, seed):
    """Each bound takes several times as long as the last, so only the smaller searches go on."""
    limits = ["--max-schedules=1000000000", "--samples=20000", f"--seed={seed}"]
    for bound in DEEP_BOUNDS:
        result = search(race, pool, bound, *limits)
        coverage = result["coverage"]
        if result["violation"] or coverage["exhaustive"] or coverage["schedules"] > SMALL_SEARCH:
            break
    return result


def search_all(pairs, searcher):
    """The results by (name, pool), in the order given."""
    with ThreadPoolExecutor(os.cpu_count()) as workers:
        searches = {
            (race["name"], pool): workers.submit(searcher, race, pool) for race, pool in pairs
        }
    return {key: each.result() for key, each in searches.items()}


def require_table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    # The blank line shows that the page's table has no further rows.
    if table + "\n" not in PAGE.read_text():
        sys.exit(f"\nA table in {PAGE} should be:\n\n{table}")


def require_table_of_invariants(races, broken):
    pools = max((race["pools"] for race in races), key=len)

    def cell(invariant, pool):
        tried = [race for race in races if race["invariant"] == invariant and pool in race["pools"]]
        culprits = [f"`{race['name']}`" for race in tried if (race["name"], pool) in broken]
        return ", ".join(culprits) or ("holds" if tried else "does not apply")

    rows = [
        [f"`{invariant}`", *(cell(invariant, pool) for pool in pools)]
        for invariant in dict.fromkeys(race["invariant"] for race in races)
    ]
    require_table(["Invariant", *pools], rows)


def require_deep_tables(results):
    def reach(coverage):
        if coverage["exhaustive"]:
            return "Every schedule"
        return f"Bound {coverage['complete_bound']}"

    tally = Counter(reach(each["coverage"]) for each in results.values() if not each["violation"])
    broken = [[f"`{name}`", pool] for (name, pool), each in results.items() if each["violation"]]
    require_table(["Race", "Also breaks"], broken)
    require_table(["Holds through", "Searches"], [[key, str(tally[key])] for key in sorted(tally)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deep", action="store_true", help="go on to bound 4 or 6, and sample")
    parser.add_argument("--seed", type=int, default=1, help="of those samples")
    options = parser.parse_args()

    races = run("--list")["races"]
    pairs = [(race, pool) for race in races for pool in race["pools"]]
    results = search_all(pairs, search_quickly)
    broken = [key for key, result in results.items() if result["violation"]]
    for about_calls in (False, True):
        of_this_kind = [race for race in races if is_about_a_call(race) == about_calls]
        require_table_of_invariants(of_this_kind, broken)
    if options.deep:
        unsettled = [
            (race, pool)
            for race, pool in pairs
            if (race["name"], pool) not in broken
            and not results[race["name"], pool]["coverage"]["exhaustive"]
        ]
        require_deep_tables(search_all(unsettled, partial(search_deeply, seed=options.seed)))
    print("The tables are true.")


if __name__ == "__main__":
    main()
