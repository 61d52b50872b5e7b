"""Runs hexterra and times it."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

HEXTERRA, KERNELS = sys.argv[1:3]
ROUNDS = 5

Row = tuple[str, ...]


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    cells: int
    log: str
    # The seconds of each step and export.
    parts: dict[str, float]

    def estimate(self) -> float:
        """The peak that a run with -v expected, against the true one."""
        found = re.findall(r"expected peak of memory bytes=(\d+)", self.log)
        return max(map(int, found)) / self.peak_bytes


def run(
    arguments: str, cold: bool = True, binary: str = HEXTERRA, folder: str = "cache"
) -> Run:
    """One whole `hexterra run`, from the start of the process to its end."""
    for old in (folder, "out") if cold else ():
        shutil.rmtree(old, ignore_errors=True)
    command = [binary, "run", "--json", "--cache", folder, *arguments.split()]
    # A child's peak would otherwise start from the size of this process.
    measured = ["time", "--format", "%M", *command]
    started = time.perf_counter()
    done = subprocess.run(measured, capture_output=True, text=True, check=True)
    seconds, peak = time.perf_counter() - started, int(done.stderr.split()[-1])
    report = json.loads(done.stdout)
    parts = {
        one.get("name", one.get("file")): one["seconds"]
        for one in report["steps"] + report["exports"]
    }
    return Run(seconds, 1024 * peak, report["cells"], done.stderr, parts)


def in_turn(*works: Callable[[], float], rounds: int = ROUNDS) -> list[float]:
    """The median of each. They take turns, so that the machine's drift hits all alike."""
    results = [[work() for work in works] for _ in range(rounds)]
    return [median(column) for column in zip(*results, strict=True)]


def seconds_of(work: Callable[[], object]) -> float:
    """It silences standard error meanwhile, where RichDEM draws its progress."""
    errors = os.dup(2)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started
    finally:
        os.dup2(errors, 2)
        os.close(errors)
