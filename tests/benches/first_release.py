"""The first release, by which the loop is measured."""

import os
import subprocess
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from timing import ROUNDS, Row, in_turn, run, seconds_of

WORKSPACE = Path(__file__).resolve().parents[2]
FIRST_RELEASE = "6afb7f6"


@cache
def source(name: str) -> Path:
    """Ours, or else the first release's, with its dependencies fetched."""
    folder = WORKSPACE
    if name != "ours":
        folder = Path("first")
        subprocess.run(["git", "clone", "--quiet", WORKSPACE, folder], check=True)
        subprocess.run(["git", "checkout", "-q", FIRST_RELEASE], cwd=folder, check=True)
    subprocess.run(["cargo", "fetch", "--quiet"], cwd=folder, check=True)
    return folder


@cache
def cargo(name: str, *arguments: str) -> float:
    """The seconds that it takes, with the folder `name` for what it builds."""
    folder = source(name)
    variables = os.environ | {"CARGO_TARGET_DIR": str(Path(name).resolve())}
    command = ["cargo", *arguments, "--quiet"]
    return seconds_of(
        lambda: subprocess.run(
            command, cwd=folder, env=variables, stdout=subprocess.DEVNULL, check=True
        )
    )


def build(name: str) -> float:
    return cargo(name, "build", "--release")


def first_release() -> str:
    """The folder that it is built in."""
    build("theirs")
    return "theirs"


def their_run() -> float:
    first = first_release() + "/release/hexterra"
    return run("", binary=first, folder="their-cache").seconds


def beside_the_first(
    works: dict[str, Callable[[], float]], rounds: int
) -> Iterator[Row]:
    """The first of `works` is the one that the others are measured by."""
    times = in_turn(*works.values(), rounds=rounds)
    yield "Work", "Time", "Share of the first"
    for name, seconds in zip(works, times, strict=True):
        yield name, f"{seconds:.3g} s", f"{seconds / times[0]:.1%}"


def release() -> Iterator[Row]:
    """Builds the first release and this one from nothing, and then runs them in turn."""
    sources = ("theirs", "ours")

    def cold_run(name: str) -> Callable[[], float]:
        return lambda: run("", binary=f"{name}/release/hexterra").seconds

    builds = [build(name) for name in sources]
    runs = in_turn(*map(cold_run, sources), rounds=4 * ROUNDS + 1)
    yield "Work", "The first release", "This one", "Share"
    for work, (theirs, ours) in {"A cold build": builds, "A cold run": runs}.items():
        yield work, f"{theirs:.3g} s", f"{ours:.3g} s", f"{ours / theirs:.0%}"


def tests() -> Iterator[Row]:
    """Builds and runs the tests of each from nothing."""
    theirs, ours = (cargo(name, "test", "--workspace") for name in ("theirs", "ours"))
    yield "Work", "The first release", "This one", "Share"
    yield "The tests", f"{theirs:.3g} s", f"{ours:.3g} s", f"{ours / theirs:.0%}"
