"""The checks that keep the search's timings honest. Nothing here is timed."""

import unittest

import search_against
import search_peers
from search_peers import Search


def result(violation=None, complete_bound=3, exhaustive=False):
    coverage = {"complete_bound": complete_bound, "exhaustive": exhaustive}
    return {"race": "a-race", "pool": "jdk", "violation": violation, "coverage": coverage}


class VerdictTest(unittest.TestCase):
    def test_a_failure_is_its_invariant_and_its_preemptions(self):
        violation = {"invariant": "within-max (in words)", "preemptions": 2, "token": "s1"}
        verdict = search_against.verdict_of(result(violation, complete_bound=1), 3)
        self.assertEqual(verdict, "breaks within-max, preemptions: 2")

    def test_a_search_that_needs_no_higher_bound_has_finished(self):
        verdict = search_against.verdict_of(result(complete_bound=1, exhaustive=True), 3)
        self.assertEqual(verdict, "holds through bound 3")

    def test_a_search_that_stopped_early_has_no_verdict(self):
        with self.assertRaisesRegex(search_against.Disagreement, "did not finish bound 3"):
            search_against.verdict_of(result(complete_bound=2), 3)


class PeersTest(unittest.TestCase):
    def test_the_ratio_is_the_peers_time_over_ours_in_the_same_round(self):
        tools = {
            "ours": lambda index: Search("finished", 1 + index, 1),
            "loom": lambda index: Search("finished", 3 * (1 + index), 1),
        }
        ratio = search_peers.time_over_ours(search_peers.take_turns(tools, 4, "finished"), "loom")
        for number in (ratio.value, *ratio.interval):
            self.assertAlmostEqual(number, 3)

    def test_a_tool_that_misses_the_bug_gets_no_time(self):
        with self.assertRaisesRegex(search_peers.NotComparable, "loom should have said 'found'"):
            search_peers.take_turns({"loom": lambda _: Search("finished", 1, 1)}, 1, "found")


if __name__ == "__main__":
    unittest.main()
