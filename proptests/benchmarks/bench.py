#!/usr/bin/env python3
"""Times our pools and their peers, and writes build/bench/results.json."""

import argparse
import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chart
import figures
import sampling
import search_peers
from figures import CPP_PEERS, JAVA_PEERS, OUR_POOLS, REALISTIC, Comparison, Samples
from sampling import HUNG_AFTER_SECONDS, Command

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
JAVA = HERE / "java" / "run"
LINCHECK_SECONDS = 120
PAIRS = 30
ROUNDS_AGAINST = 12

POOLS = ["jdk", "java-jdk", "tomcat", "java-tomcat", "hardened", "plain", "asio", "tbb"]
WORKS = dict.fromkeys([*REALISTIC, *figures.THROUGHPUTS, "round-trip"], POOLS)
# oneTBB decides for itself when to start a thread.
WORKS["spike-prestarted"] = [pool for pool in POOLS if pool != "tbb"]
WORKS["spike"] = [*WORKS["spike-prestarted"], "bare"]
# Both back ends run the same schedules: the first so many of the search.
SCHEDULES = 25_000
BACK_ENDS = ["fibers", "threads"]
# The ratio is of the first. Tomcat's pool throws in most schedules, and the hardened one seldom.
SEARCHES = {
    "search": ["--pool", "tomcat@11", "--bound", "2"],
    "search-hardened": ["--pool", "hardened", "--bound", "unbounded"],
}


@dataclass(frozen=True)
class Plan:
    rounds: int
    samples_a_round: int
    memory_works: list[str]
    idle_pools: list[str]


FULL = Plan(rounds=6, samples_a_round=3, memory_works=["memory-1m", "memory-10m"], idle_pools=POOLS)
QUICK = Plan(rounds=1, samples_a_round=1, memory_works=["memory-1m"], idle_pools=OUR_POOLS)


def run(*command: str | Path | int) -> str:
    """Returns what the command prints. Its errors go straight to the user."""
    words = [str(word) for word in command]
    return subprocess.check_output(words, text=True, timeout=HUNG_AFTER_SECONDS)


def run_json(*command: str | Path | int) -> Any:
    return json.loads(run(*command))


def each_round(rounds: int) -> Iterator[int]:
    for index in range(rounds):
        print(f"round {index + 1} of {rounds}", file=sys.stderr)
        yield index


class Bench:
    """Runs one program at a time, and gathers the samples."""

    def __init__(self, programs: Path) -> None:
        self.pool_bench = programs / "pool_bench"
        self.poolbook = programs / "poolbook"
        self.samples: Samples = {}
        self.cpu_samples: Samples = {}
        self.units: dict[str, str] = {}

    def record(self, work: str, name: str, unit: str, values: list[float]) -> None:
        self.samples.setdefault(work, {}).setdefault(name, []).extend(values)
        self.units[work] = unit

    def compare(self, rounds: int) -> Comparison:
        return Comparison(self.samples, self.units, rounds)

    def compare_cpu(self, rounds: int) -> Comparison:
        return Comparison(self.cpu_samples, dict.fromkeys(self.cpu_samples, "us"), rounds)

    def command_for(self, pool: str) -> Command:
        if pool in JAVA_PEERS:
            return [JAVA, "measure", pool.removeprefix("java-")]
        return [self.pool_bench, pool]

    def measure_in_turns(
        self, commands: dict[str, Command], works: dict[str, list[str]], index: int, count: int
    ) -> None:
        """Round number `index`, with `count` samples of each work from each of its pools."""
        turns = range(index * count, (index + 1) * count)
        taken = sampling.take_round(commands, works, turns)
        # In the order of the commands, which is then that of the report.
        for work, pool, sample in sorted(taken, key=lambda each: list(commands).index(each[1])):
            self.record(work, pool, sample.unit, [sample.value])
            if work not in figures.SPIKES:  # Its samples also start and end a whole pool.
                cpu = self.cpu_samples.setdefault(work, {}).setdefault(pool, [])
                cpu.append(sample.cpu_microseconds_a_task)

    def measure_once(self, pool: str, work: str) -> None:
        result = run_json(*self.command_for(pool), work, 1)
        self.record(work, pool, result["unit"], result["samples"])

    def measure_rpc(self, consumer: str) -> None:
        result = run_json(self.poolbook, "rpc", "--consumer", consumer, "--json")
        self.record("rpc", consumer, "calls/s", [result["calls_per_second"]])

    def measure_search(self, work: str, backend: str) -> None:
        search = ["explore", "rollback-strands-task", *SEARCHES[work]]
        limit = ["--no-reduction", "--max-schedules", str(SCHEDULES)]
        start = time.perf_counter()
        result = run_json(self.poolbook, *search, *limit, "--json", "--backend", backend)
        seconds = time.perf_counter() - start
        self.record(work, backend, "schedules/s", [result["coverage"]["schedules"] / seconds])

    def run_round(self, plan: Plan, index: int) -> None:
        commands = {pool: self.command_for(pool) for pool in [*POOLS, "bare"]}
        self.measure_in_turns(commands, WORKS, index, plan.samples_a_round)
        for turn in range(plan.samples_a_round):
            for consumer in sampling.in_turn(["cached", "threadless"], index + turn):
                self.measure_rpc(consumer)
        for work in SEARCHES:
            for backend in sampling.in_turn(BACK_ENDS, index):
                self.measure_search(work, backend)

    def run_plan(self, plan: Plan) -> None:
        for index in each_round(plan.rounds):
            self.run_round(plan, index)
        # These do not depend on what else the machine is doing, so once is enough.
        print("memory and idle CPU", file=sys.stderr)
        for work in plan.memory_works:
            for pool in OUR_POOLS + CPP_PEERS:
                self.measure_once(pool, work)
        for pool in plan.idle_pools:
            self.measure_once(pool, "idle")


def describe_hardware() -> dict[str, object]:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return {
        "cpu": models[0] if models else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "memory_gib": round(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30),
        "system": f"{platform.system()} {platform.machine()}",
    }


def print_work(bench: Bench, work: str, rounds: int) -> None:
    heading, scale = figures.HEADINGS[work]
    print(f"\n{heading}")
    for name, values in bench.samples[work].items():
        low, mean, high = figures.summarize(values, scale)
        spread = f"({low:.2f} to {high:.2f})" if len(values) > 1 else ""
        line = f"  {figures.NAMES.get(name, name):20}{mean:9.2f}  {spread:22}"
        if work in bench.cpu_samples:
            line += f"{figures.mean(bench.cpu_samples[work][name]):7.2f} µs of CPU a task"
            if name in OUR_POOLS:
                ratio = bench.compare(rounds).ratio([work], name, figures.PEERS_OF[name])
                line += f"   ratio {ratio}"
        print(line.rstrip())


def print_ratios(heading: str, ratios: dict[str, figures.Ratio]) -> None:
    print(f"\n{heading}")
    for key, ratio in ratios.items():
        print(f"  {key:24}{ratio}")


def benchmark(programs: Path, quick: bool, results_file: Path) -> None:
    bench = Bench(programs)
    for program in (bench.pool_bench, bench.poolbook):
        if not program.exists():
            sys.exit(f"bench.py: {program} is not built; `just bench` builds it")
    run(JAVA, "build")
    plan = QUICK if quick else FULL
    against_loom = search_peers.ratios(programs, plan.rounds * plan.samples_a_round)
    bench.run_plan(plan)
    ratios = bench.compare(plan.rounds).ratios() | against_loom
    cpu_ratios = bench.compare_cpu(plan.rounds).realistic_ratios()
    pool, against_tbb = bench.compare(plan.rounds).best_against_tbb()
    results = {
        "version": 1,
        "quick": quick,
        "hardware": describe_hardware(),
        "rounds": plan.rounds,
        "ratios": {key: ratio.value for key, ratio in ratios.items()},
        "intervals": {key: ratio.interval for key, ratio in ratios.items()},
        "cpu_ratios": {key: ratio.value for key, ratio in cpu_ratios.items()},
        "cpu_intervals": {key: ratio.interval for key, ratio in cpu_ratios.items()},
        "best_against_tbb": {
            "pool": pool,
            "ratio": against_tbb.value,
            "interval": against_tbb.interval,
        },
        "units": bench.units,
        "samples": bench.samples,
        "cpu_microseconds_a_task": bench.cpu_samples,
    }
    results_file.parent.mkdir(parents=True, exist_ok=True)
    results_file.write_text(json.dumps(results, indent=2) + "\n")
    for work in figures.HEADINGS:
        if work in bench.samples:
            print_work(bench, work, plan.rounds)
    print_ratios(
        "Ratios, with 95% confidence intervals: above 1, we are better",
        ratios | {f"{pool} against oneTBB": against_tbb},
    )
    print_ratios("The same for processor time: above 1, we use less", cpu_ratios)
    print(f"\nEvery sample is in {results_file}")


def close_calls(programs: Path) -> None:
    """Settles two close comparisons, by more rounds than a full run has time for."""
    bench = Bench(programs)
    pools = ["hardened", "jdk"]
    commands = {pool: bench.command_for(pool) for pool in pools}
    for index in each_round(PAIRS):
        for consumer in sampling.in_turn(["threadless", "cached"], index):
            bench.measure_rpc(consumer)
        bench.measure_in_turns(commands, dict.fromkeys(figures.THROUGHPUTS, pools), index, 2)
    for work, (first, second) in bench.samples.items():
        ratio = bench.compare(PAIRS).ratio([work], first, [second])
        print(f"{work}, {first} against {second}: {ratio}")


def against(programs: Path, others: Path) -> None:
    """Shows what a change to the library does to each realistic work."""
    bench = Bench(programs)
    commands: dict[str, Command] = {}
    for pool in OUR_POOLS:
        commands[pool] = bench.command_for(pool)
        commands[f"other {pool}"] = Bench(others).command_for(pool)
    for index in each_round(ROUNDS_AGAINST):
        bench.measure_in_turns(commands, dict.fromkeys(REALISTIC, list(commands)), index, 2)
    sides = {"wall": bench.compare(ROUNDS_AGAINST), "CPU": bench.compare_cpu(ROUNDS_AGAINST)}
    for pool in OUR_POOLS:
        for clock, side in sides.items():
            print_ratios(
                f"{figures.NAMES[pool]}, {clock} time: above 1, it beats the one in {others}",
                {work: side.ratio([work], pool, [f"other {pool}"]) for work in REALISTIC},
            )


def draw_chart(results_file: Path, chart_file: Path) -> None:
    results = json.loads(results_file.read_text())
    if "rounds" not in results:
        sys.exit(f"bench.py: {results_file} has no realistic works; `just bench` writes them")
    comparison = Comparison(results["samples"], results["units"], results["rounds"])
    chart_file.write_text(chart.draw(comparison), encoding="utf-8")


def lincheck() -> None:
    trace = BUILD / "bench" / "lincheck-trace.txt"
    result = run_json(JAVA, "lincheck", LINCHECK_SECONDS, trace)
    print("Lincheck on rollback-strands-task, with the real JDK pool:")
    print(f"  {result['outcome']}, after {result['runs']} runs and {result['seconds']} s")
    if trace.exists():
        print(f"Its report is in {trace}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="one short round")
    mode.add_argument("--pairs", action="store_true", help="only settle the close comparisons")
    mode.add_argument(
        "--against",
        type=Path,
        metavar="FOLDER",
        help="only compare our pools with those of the pool_bench in another build",
    )
    mode.add_argument("--lincheck", action="store_true", help="only time Lincheck's model checker")
    mode.add_argument(
        "--search-peers",
        action="store_true",
        help="only time our search against loom, shuttle and Lincheck",
    )
    mode.add_argument("--chart", type=Path, metavar="FILE", help="only draw the last results")
    parser.add_argument(
        "--programs",
        type=Path,
        default=BUILD / "release" / "bin",
        metavar="FOLDER",
        help="where pool_bench and poolbook are (default: build/release/bin)",
    )
    parser.add_argument(
        "--results",
        type=Path,
        default=BUILD / "bench" / "results.json",
        metavar="FILE",
        help="where the results are kept (default: build/bench/results.json)",
    )
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    try:
        if arguments.lincheck:
            lincheck()
        elif arguments.search_peers:
            search_peers.print_table(arguments.programs.resolve())
        elif arguments.pairs:
            close_calls(arguments.programs.resolve())
        elif arguments.against:
            against(arguments.programs.resolve(), arguments.against.resolve())
        elif arguments.chart:
            draw_chart(arguments.results, arguments.chart)
        else:
            benchmark(arguments.programs.resolve(), arguments.quick, arguments.results)
    except (OSError, subprocess.SubprocessError, search_peers.NotComparable) as error:
        sys.exit(f"bench.py: {error}")


if __name__ == "__main__":
    main()
