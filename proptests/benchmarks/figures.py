"""The arithmetic: from samples to means, ratios and their confidence intervals."""

import math
import statistics
from dataclasses import dataclass
from typing import NamedTuple

# samples[work][name] holds every sample, round after round, and as many from each round.
Samples = dict[str, dict[str, list[float]]]

OUR_POOLS = ["jdk", "tomcat", "hardened"]
CPP_PEERS = ["tbb", "asio", "plain"]
JAVA_PEERS = ["java-jdk", "java-tomcat"]
PEERS_OF = {"jdk": ["java-jdk"], "tomcat": ["java-tomcat"], "hardened": CPP_PEERS}

THROUGHPUTS = ["throughput-1", "throughput-4"]
SPIKES = ["spike", "spike-prestarted"]
REALISTIC = [
    "captures-1",
    "captures-4",
    "tasks-1us",
    "tasks-50us",
    "futures",
    "blocking",
    "idle-round-trip",
    "busy-captures-1",
    "busy-tasks-1us",
    "busy-futures",
    "busy-idle-round-trip",
]

NAMES = {
    "jdk": "our JDK port",
    "tomcat": "our Tomcat port",
    "hardened": "our hardened pool",
    "tbb": "oneTBB",
    "asio": "Asio",
    "plain": "plain pool",
    "bare": "bare threads",
    "java-jdk": "real JDK",
    "java-tomcat": "real Tomcat",
}

# Each work's heading, and the number to divide its samples by for that heading.
HEADINGS = {
    "captures-1": ("String and shared_ptr, 1 submitter: millions a second", 1e6),
    "captures-4": ("String and shared_ptr, 4 submitters: millions a second", 1e6),
    "tasks-1us": ("1 µs tasks: millions a second", 1e6),
    "tasks-50us": ("50 µs tasks: thousands a second", 1e3),
    "futures": ("Futures: millions a second", 1e6),
    "blocking": ("Blocking tasks: thousands a second", 1e3),
    "idle-round-trip": ("Round trip after idling: microseconds", 1.0),
    "busy-captures-1": ("Busy cores, string and shared_ptr: millions a second", 1e6),
    "busy-tasks-1us": ("Busy cores, 1 µs tasks: millions a second", 1e6),
    "busy-futures": ("Busy cores, futures: millions a second", 1e6),
    "busy-idle-round-trip": ("Busy cores, round trip after idling: microseconds", 1.0),
    "throughput-1": ("Empty tasks, 1 submitter: millions a second", 1e6),
    "throughput-4": ("Empty tasks, 4 submitters: millions a second", 1e6),
    "round-trip": ("Round trips back to back: microseconds", 1.0),
    "spike": ("Spike of blocking tasks: p99 wait in milliseconds", 1.0),
    "spike-prestarted": ("Spike, all threads started before: p99 wait in milliseconds", 1.0),
    "memory-1m": ("1 million queued tasks: bytes each", 1.0),
    "memory-10m": ("10 million queued tasks: bytes each", 1.0),
    "idle": ("Idle for a second: milliseconds of CPU", 1.0),
    "rpc": ("RPC consumer: thousands of calls a second", 1e3),
    "search": ("Search, Tomcat's pool: thousands of schedules a second", 1e3),
    "search-hardened": ("Search, hardened pool: thousands of schedules a second", 1e3),
}

# Student's t for a two-sided 95% interval, by degrees of freedom.
T_95 = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 5: 2.571, 6: 2.447, 7: 2.365, 8: 2.306}
T_95 |= {9: 2.262, 10: 2.228, 12: 2.179, 15: 2.131, 20: 2.086, 30: 2.042, 50: 2.009}


class Ratio(NamedTuple):
    """A ratio and its 95% confidence interval. One round gives no interval."""

    value: float
    interval: tuple[float, float] | None

    def __str__(self) -> str:
        ends = " ({:.2f} to {:.2f})".format(*self.interval) if self.interval else ""
        return f"{self.value:.2f}{ends}"


def mean(values: list[float]) -> float:
    """Geometric, so that the ratio of two means is the mean of the ratios. A lone 0 is allowed."""
    return statistics.geometric_mean(values) if len(values) > 1 else values[0]


def summarize(values: list[float], scale: float = 1.0) -> tuple[float, float, float]:
    """The lowest, the mean and the highest."""
    return min(values) / scale, mean(values) / scale, max(values) / scale


def estimate(ratios_by_round: list[float]) -> Ratio:
    """Student's interval, on the logarithms. Between two rows of the table it takes the wider."""
    value, count = mean(ratios_by_round), len(ratios_by_round)
    if count == 1:
        return Ratio(value, None)
    t = T_95[max(degrees for degrees in T_95 if degrees < count)]
    spread = statistics.stdev(math.log(ratio) for ratio in ratios_by_round)
    factor = math.exp(t * spread / math.sqrt(count))
    return Ratio(value, (value / factor, value * factor))


@dataclass(frozen=True)
class Comparison:
    """Compares pools round by round, so that a slow spell of the machine cancels out.

    The samples of one round come from the same processes, and share their luck with memory layout
    and with Java's compiler. So a round counts once, however many samples it has.
    """

    samples: Samples
    units: dict[str, str]
    rounds: int

    def by_round(self, work: str, name: str) -> list[float]:
        values = self.samples[work][name]
        size, left_over = divmod(len(values), self.rounds)
        if left_over:
            raise ValueError(f"{name} has {len(values)} samples of {work} in {self.rounds} rounds")
        return [mean(values[start : start + size]) for start in range(0, len(values), size)]

    def leads(self, work: str, ours: str, peers: list[str]) -> list[float]:
        """For each round, how many times better we are than the peer that is best overall.

        To choose the best of each round instead would set us against the peers' good luck.
        """
        power = 1 if self.units[work].endswith("/s") else -1  # A rate, or else a cost.
        peer = max(peers, key=lambda name: mean(self.samples[work][name]) ** power)
        pairs = zip(self.by_round(work, ours), self.by_round(work, peer), strict=True)
        return [(our / their) ** power for our, their in pairs]

    def ratio(self, works: list[str], ours: str, peers: list[str]) -> Ratio:
        """The geometric mean over the works, each against its own best peer."""
        rounds = zip(*(self.leads(work, ours, peers) for work in works), strict=True)
        return estimate([mean(list(leads)) for leads in rounds])

    def throughput_ratio(self, ours: str, peers: list[str]) -> Ratio:
        """On empty tasks, at the submitter count that suits us least."""
        each = (self.ratio([work], ours, peers) for work in THROUGHPUTS)
        return min(each, key=lambda ratio: ratio.value)

    def realistic_ratios(self) -> dict[str, Ratio]:
        return {f"{our}_realistic": self.ratio(REALISTIC, our, PEERS_OF[our]) for our in OUR_POOLS}

    def ratios(self) -> dict[str, Ratio]:
        """Each is above 1 when we are better."""
        return self.realistic_ratios() | {
            "jdk_throughput": self.throughput_ratio("jdk", ["java-jdk"]),
            "tomcat_throughput": self.throughput_ratio("tomcat", ["java-tomcat"]),
            "hardened_throughput": self.throughput_ratio("hardened", ["asio", "plain"]),
            "round_trip": self.ratio(["round-trip"], "jdk", ["java-jdk"]),
            "threadless_calls": self.ratio(["rpc"], "threadless", ["cached"]),
            "search_speedup": self.ratio(["search"], "fibers", ["threads"]),
        }

    def best_against_tbb(self) -> tuple[str, Ratio]:
        """The one pool of ours whose throughput ratio to oneTBB is highest, and that ratio."""
        scores = [(pool, self.throughput_ratio(pool, ["tbb"])) for pool in OUR_POOLS]
        return max(scores, key=lambda score: score[1].value)
