"""Every search that check.py runs, and what each must find."""

from dataclasses import dataclass

NOTHING = "nothing"
INVALID_END_STATE = "invalid end state"
CYCLE = "non-progress cycle"


@dataclass(frozen=True)
class Edit:
    """A bug to plant in a scratch copy of a model. `old` must occur exactly once in `file`."""

    name: str
    old: str
    new: str
    file: str = "hardened.pml"


@dataclass(frozen=True)
class Search:
    scenario: str
    pool: str
    expected: str = NOTHING
    """The variable in the assertion that must fail, or one of the three constants above."""
    cycles: bool = False
    """Look for a run that never ends. SPIN cannot look for invalid end states at the same time."""
    story: tuple[str, ...] = ()
    """Lines that the trail must have, in order. A task can be stranded in more than one way."""
    edit: Edit | None = None

    @property
    def kind(self) -> str:
        if self.edit:
            return self.edit.name
        if self.story:
            return "race"
        return "termination" if self.cycles else "safety"


RACES = [
    Search(
        "rollback-strands-task",
        "jdk",
        "rollback_strands_task",
        story=(
            "reserves a slot",
            "queues task",
            "rechecks: count 1",
            "shuts the pool down",
            "gives its slot back",
        ),
    ),
    Search(
        "stale-pool-size",
        "tomcat",
        "stale_pool_size",
        story=(
            "runs task 2",
            "counts on a free worker for task 3",
            "ends with no replacement",
            "queues task 3",
            "rechecks: count 1",
        ),
    ),
    Search(
        "force-without-recheck",
        "tomcat",
        "force_without_recheck",
        story=("gets no slot: count 1", "calls force", "ends with no replacement", "queues task"),
    ),
]

CONTROLS = ["submit-against-shutdown", "burst-then-shutdown"]
SCENARIOS_THAT_PASS = {
    "hardened": [
        "general",
        "await-termination",
        *(race.scenario for race in RACES),
        *CONTROLS,
        "shutdown-cascade",
    ],
    "tomcat": CONTROLS,
    "jdk": [*CONTROLS, "shutdown-cascade", "force-without-recheck"],
}
PROOFS = [
    Search(scenario, pool, cycles=cycles)
    for pool, scenarios in SCENARIOS_THAT_PASS.items()
    for scenario in scenarios
    for cycles in (False, True)
]


def breaks(promise: str, name: str, old: str, new: str) -> Search:
    return Search("general", "hardened", promise, edit=Edit(name, old, new))


# A check that cannot fail proves nothing, so each has a bug here that it must catch.
PLANTED_BUGS = [
    breaks("accepted_task_runs_once", "keep-started-task", "grew -> queue ? _", "grew"),
    breaks(
        "rejected_task_never_runs",
        "start-then-reject",
        ":: state != RUNNING\n",
        ":: state != RUNNING -> tryStartWorker(task, taken); taken = false\n",
    ),
    breaks("rejects_only_when_full", "reject-early", ") < queueCapacity", ") + 1 < queueCapacity"),
    breaks(
        "no_task_waits_needlessly",
        "raise-max-lazily",
        "Above(size);\n    startWorkersForQueue();",
        "Above(size);",
    ),
    Search(
        "stale-pool-size",
        "hardened",
        "no_thread_starts_needlessly",
        edit=Edit("overlook-idle-worker", "RUNNING && idleCount > 0", "RUNNING && idleCount > 1"),
    ),
    breaks("queued_task_has_a_worker", "queue-for-nobody", "!taken && poolSize > 0", "!taken"),
    breaks("stays_within_limits", "lower-max-lazily", "dismissIdleWorkersAbove(size);", ""),
    breaks("keeps_core_workers", "retire-at-core", "Size > corePoolSize", "Size >= corePoolSize"),
    breaks(
        "surplus_workers_retire",
        "lower-core-quietly",
        "= size;\n    wakeIdleWorkers();",
        "= size;",
    ),
    breaks("interrupts_only_when_stopping", "lose-interrupt", "] = state == STOP", "] = false"),
    breaks("no_counter_drifts", "forget-to-count", "completedTasks++;", ""),
    breaks("shutdown_terminates", "keep-idle-workers", "dismissIdleWorkersAbove(0);", ""),
    Search(
        "await-termination",
        "hardened",
        INVALID_END_STATE,
        edit=Edit("forget-the-waiter", "(0);\n    awaitingTermination = false;", "(0);"),
    ),
    Search(
        "await-termination",
        "hardened",
        CYCLE,
        cycles=True,
        edit=Edit("restart-keep-alive", "deadlinePassed[worker] = true;", ""),
    ),
    Search(
        "submit-against-shutdown",
        "jdk",
        "accepted_task_runs_once",
        edit=Edit("skip-recheck", "-> remove(task, withdrawn)", "", "jdk_algorithm.pml"),
    ),
    Search(
        "shutdown-cascade",
        "jdk",
        "shutdown_terminates",
        edit=Edit("skip-cascade", "-> interruptOneIdleWorker();", "->", "jdk_algorithm.pml"),
    ),
]

SEARCHES = [*RACES, *PROOFS, *PLANTED_BUGS]
