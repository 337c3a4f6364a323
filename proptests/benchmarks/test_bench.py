"""Checks the arithmetic on made-up samples, and the turns on made-up pools. Nothing is timed."""

import random
import subprocess
import sys
import unittest

import figures
import sampling
from figures import Comparison


def comparison(samples: figures.Samples, rounds: int = 1) -> Comparison:
    units = {work: "us" if work.endswith("round-trip") else "tasks/s" for work in samples}
    return Comparison(samples, units, rounds)


def made_up_samples() -> figures.Samples:
    one = {"jdk": 8, "tomcat": 3, "hardened": 12, "java-jdk": 4, "java-tomcat": 4}
    four = {"jdk": 6, "tomcat": 8, "hardened": 5, "java-jdk": 4, "java-tomcat": 2}
    level = dict.fromkeys(figures.NAMES, 1)
    means = dict.fromkeys(figures.REALISTIC, level) | {
        "futures": level | {"jdk": 2**11, "asio": 4**11},
        "idle-round-trip": level | {"tomcat": 2**11, "tbb": 0.5**11},
        "throughput-1": one | {"asio": 2, "plain": 6, "tbb": 4},
        "throughput-4": four | {"asio": 10, "plain": 4, "tbb": 2},
        "round-trip": {"jdk": 5, "java-jdk": 15},
        "rpc": {"threadless": 5, "cached": 4},
        "search": {"fibers": 200, "threads": 10},
    }
    return {work: {name: [mean] for name, mean in row.items()} for work, row in means.items()}


class RatioTest(unittest.TestCase):
    def test_each_ratio_sets_the_right_pools_against_each_other(self) -> None:
        expected = {
            "jdk_realistic": 2,  # One work of eleven is 2 ** 11 times as fast.
            "tomcat_realistic": 0.5,  # A longer time is worse.
            "hardened_realistic": 0.125,  # Against Asio on one work, and oneTBB on another.
            "jdk_throughput": 1.5,  # Lower with four submitters.
            "tomcat_throughput": 0.75,  # Lower with one.
            "hardened_throughput": 0.5,  # Against Asio, the faster peer with four.
            "round_trip": 3.0,  # We take a third of the time.
            "threadless_calls": 1.25,
            "search_speedup": 20.0,
        }
        ratios = comparison(made_up_samples()).ratios()
        self.assertEqual({key: round(each.value, 6) for key, each in ratios.items()}, expected)

    def test_the_faster_peer_is_chosen_for_each_submitter_count(self) -> None:
        samples = made_up_samples()
        samples["throughput-1"]["plain"] = [48.0]
        self.assertEqual(comparison(samples).ratios()["hardened_throughput"].value, 0.25)

    def test_the_best_peer_is_chosen_over_all_rounds(self) -> None:
        samples: figures.Samples = {"work": {"ours": [8, 8], "steady": [4, 4], "lucky": [8, 1]}}
        self.assertEqual(comparison(samples, 2).leads("work", "ours", ["lucky", "steady"]), [2, 2])

    def test_the_best_pool_is_judged_by_its_worse_case(self) -> None:
        self.assertEqual(
            comparison(made_up_samples()).best_against_tbb(), ("hardened", (2.5, None))
        )

    def test_the_spread_runs_from_lowest_to_highest(self) -> None:
        summary = figures.summarize([80.0, 10.0, 10.0], scale=10)
        self.assertEqual([round(value, 6) for value in summary], [1, 2, 8])


def paired(ours: list[float], peer: list[float], rounds: int) -> figures.Ratio:
    samples = {"work": {"ours": ours, "peer": peer}}
    return comparison(samples, rounds).ratio(["work"], "ours", ["peer"])


class IntervalTest(unittest.TestCase):
    def test_a_slow_spell_cancels_out_of_a_pair(self) -> None:
        self.assertEqual(str(paired([2, 200, 20], [1, 100, 10], 3)), "2.00 (2.00 to 2.00)")

    def test_pairs_that_disagree_leave_the_winner_open(self) -> None:
        # By hand: 2 ** (3.182 * sqrt(4 / 3) / sqrt(4)) is 3.57.
        self.assertEqual(str(paired([2, 1] * 2, [1, 2] * 2, 4)), "1.00 (0.28 to 3.57)")

    def test_more_samples_from_the_same_rounds_do_not_narrow_it(self) -> None:
        ours: list[float] = [2] * 9 + [1] * 9
        self.assertEqual(str(paired(ours * 2, ours[::-1] * 2, 4)), "1.00 (0.28 to 3.57)")

    def test_one_round_gives_no_interval(self) -> None:
        self.assertEqual(str(paired([2, 8], [1, 1], 1)), "4.00")

    def test_samples_that_do_not_fill_the_rounds_are_refused(self) -> None:
        with self.assertRaisesRegex(ValueError, "3 samples of work in 2 rounds"):
            paired([1, 1, 1], [1, 1, 1], 2)

    def test_it_holds_a_known_ratio_19_times_in_20_and_tells_it_from_level(self) -> None:
        chance = random.Random(1)
        intervals = []
        for _ in range(1000):
            spells = [chance.choice([1, 2]) for _ in range(6)]
            ours = [1.3 * spell * chance.lognormvariate(0, 0.05) for spell in spells]
            peer = [spell * chance.lognormvariate(0, 0.05) for spell in spells]
            intervals.append(paired(ours, peer, 6).interval)
        self.assertIn(sum(low < 1.3 < high for low, high in intervals), range(930, 971))
        self.assertTrue(all(low > 1 for low, _ in intervals))


# Answers each request with how many it has had.
COUNTER = """
import json, sys
for count, line in enumerate(sys.stdin, start=1):
    print(json.dumps({"unit": line.strip(), "tasks": 1, "samples": [count]}), flush=True)
"""


class TurnTest(unittest.TestCase):
    def test_pools_take_turns_after_a_warm_up_that_is_not_counted(self) -> None:
        commands = dict.fromkeys("ab", [sys.executable, "-c", COUNTER])
        taken = sampling.take_round(commands, {"x": ["a", "b"], "busy-x": ["b"]}, range(2))
        seen = [f"{work} {sample.unit} {sample.value} {pool}" for work, pool, sample in taken]
        self.assertEqual(
            [sorted(seen[:2]), sorted(seen[2:4]), seen[4:]],
            [["x x 2 a", "x x 2 b"], ["x x 3 a", "x x 3 b"], ["busy-x x 5 b", "busy-x x 6 b"]],
        )

    def test_the_pools_run_in_every_order(self) -> None:
        orders = {tuple(sampling.shuffled(["a", "b", "c"], "x", turn)) for turn in range(40)}
        self.assertEqual(len(orders), 6)

    def test_a_pool_that_fails_gets_no_sample(self) -> None:
        commands = {"a": [sys.executable, "-c", "input(); raise SystemExit(1)"]}
        with self.assertRaises(subprocess.CalledProcessError):
            list(sampling.take_round(commands, {"x": ["a"]}, range(1)))


if __name__ == "__main__":
    unittest.main()
