"""Takes samples from several pools in turn, each in a process that stays warm between them."""

import ctypes
import json
import os
import random
import select
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

HUNG_AFTER_SECONDS = 600
BUSY = "busy-"
# It looks for its parent now and then, so that it cannot outlive a benchmark that was killed.
SPINNER = """
import os, sys
os.sched_setaffinity(0, [int(sys.argv[1])])
print(flush=True)
while os.getppid() == int(sys.argv[2]):
    sum(range(1_000_000))
"""

Command = list[str | Path]


@dataclass(frozen=True)
class Sample:
    unit: str
    value: float
    cpu_microseconds_a_task: float


@contextmanager
def running(command: Command) -> Iterator[subprocess.Popen[bytes]]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) as process:
        try:
            yield process
        finally:
            process.kill()


def read_line(process: subprocess.Popen[bytes]) -> bytes:
    assert process.stdout
    if not select.select([process.stdout], [], [], HUNG_AFTER_SECONDS)[0]:
        raise subprocess.TimeoutExpired(process.args, HUNG_AFTER_SECONDS)
    line: bytes = process.stdout.readline()
    if line:
        return line
    raise subprocess.CalledProcessError(process.wait(), process.args)


def cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    """Of all its threads, living or not. Read from outside, it is the same clock for Java."""
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return time.clock_gettime(clock.value)


def ask(process: subprocess.Popen[bytes], work: str) -> Sample:
    assert process.stdin
    before = cpu_seconds(process)
    process.stdin.write(f"{work}\n".encode())
    answer = json.loads(read_line(process))
    used = cpu_seconds(process) - before
    return Sample(answer["unit"], answer["samples"][0], used * 1e6 / answer["tasks"])


@contextmanager
def busy_cores() -> Iterator[None]:
    """Keeps a process spinning on every core, at the pools' own priority."""
    with ExitStack() as stack:
        for core in os.sched_getaffinity(0):
            spinner: Command = [sys.executable, "-c", SPINNER, str(core), str(os.getpid())]
            read_line(stack.enter_context(running(spinner)))
        yield


def in_turn(names: list[str], turn: int) -> list[str]:
    """Forwards and backwards by turns, so that neither of two sides always goes first."""
    return names[::-1] if turn % 2 else names


def shuffled(pools: list[str], work: str, turn: int) -> list[str]:
    """A pool's time depends a little on which ran just before it, so no order may be the rule."""
    return random.Random(f"{work} {turn}").sample(pools, len(pools))


def take_round(
    commands: dict[str, Command], works: dict[str, list[str]], turns: range
) -> Iterator[tuple[str, str, Sample]]:
    """Starts each command afresh. For each work, its pools warm up and then take turns."""
    with ExitStack() as stack:
        processes = {pool: stack.enter_context(running(each)) for pool, each in commands.items()}
        for work, pools in works.items():
            request = work.removeprefix(BUSY)
            with busy_cores() if work.startswith(BUSY) else ExitStack():
                for pool in shuffled(pools, f"warming up {work}", turns.start):
                    ask(processes[pool], request)
                for turn in turns:
                    for pool in shuffled(pools, work, turn):
                        yield work, pool, ask(processes[pool], request)
