"""Times hexterra beside its peers and against itself, and prints Markdown tables."""

import itertools
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import numpy
import peers
import rasterio
from viewer import serving

HEXTERRA, KERNELS = sys.argv[1:3]
MILLION = "--set grid.spacing=23.7km"
ROUNDS = 5
WORKSPACE = Path(__file__).resolve().parents[2]
FIRST_RELEASE = "6afb7f6"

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


def seconds_of(work: peers.Work) -> float:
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


def kernel(name: str, file: str = "surface.f32") -> Any:
    return json.loads(subprocess.check_output([KERNELS, name, file]))


def rate(timing: dict[str, float]) -> float:
    return timing["units"] / timing["seconds"]


def against(name: str, peer: peers.Work, file: str = "surface.f32") -> Row:
    ours, theirs = in_turn(
        lambda: kernel(name, file)["seconds"], lambda: seconds_of(peer)
    )
    return f"{theirs:.3f} s", f"{ours:.3f} s", f"{theirs / ours:.1f}"


def against_symbios(name: str) -> Row:
    ours, theirs = in_turn(
        lambda: rate(kernel(name)), lambda: rate(kernel(f"symbios-{name}")), rounds=3
    )
    return f"{theirs / 1e6:.0f} M/s", f"{ours / 1e6:.0f} M/s", f"{ours / theirs:.1f}"


def kernels() -> Iterator[Row]:
    surface = peers.pitted_surface()
    yield "Work", "Peer", "Peer's", "Ours", "Times as fast"
    yield (
        "Fill, route and accumulate",
        "RichDEM",
        *against("flow", peers.richdem_flow(surface)),
    )
    step = against("stream-power", peers.fastscapelib_step(surface))
    yield "One stream-power step, with routing", "fastscapelib", *step
    yield "Droplet steps", "symbios-ground", *against_symbios("droplet")
    yield "Thermal cell-passes", "symbios-ground", *against_symbios("thermal")

    export = f"export earthlike image.tif --width 4096 --no-cache -q {MILLION}"
    subprocess.run([HEXTERRA, *export.split()], check=True)
    with rasterio.open("image.tif") as image:
        image.read(1).tofile("image.f32")
    times = against(
        "cog", peers.gdal_cog(Path("image.tif"), Path("gdal.tif")), "image.f32"
    )
    size = os.path.getsize("image.f32.tif") / os.path.getsize("gdal.tif")
    yield (
        f"A 4096 x 2048 COG, {size:.2f} times as large",
        f"GDAL {rasterio.__gdal_version__}",
        *times,
    )


def globe() -> Iterator[Row]:
    rounds = [kernel("globe") for _ in range(3)]
    yield "Kernel", "Cost on a globe, against a flat map"
    for name in rounds[0]:
        yield name, f"{median(rate(r[name][1]) / rate(r[name][0]) for r in rounds):.2f}"


def world() -> Iterator[Row]:
    before = [run(MILLION).seconds for _ in range(ROUNDS)]
    theirs = seconds_of(peers.worldengine_world())
    ours = median(before + [run(MILLION).seconds for _ in range(ROUNDS)])
    yield "Work", "Peer", "Peer's", "Ours", "Times as fast"
    yield (
        "`earthlike`, cold",
        "worldengine",
        f"{theirs:.0f} s",
        f"{ours:.2f} s",
        f"{theirs / ours:.1f}",
    )


def thousand_strokes() -> str:
    """A pipeline of every tool, in lines of about 1,000 km that are 100 to 600 km wide."""
    luck = random.Random(1)
    tools = [
        "raise",
        "lower",
        "range",
        "plateau",
        "land",
        "sea",
        "lake",
        "river",
        "smooth",
    ]

    def stroke(number: int) -> str:
        x, y = luck.uniform(-180, 180), luck.uniform(-70, 70)
        points = [[x + luck.uniform(-5, 5), y + luck.uniform(-5, 5)] for _ in range(3)]
        width = luck.uniform(100, 600)
        return f"{{ tool = '{tools[number % 9]}', points = {points}, width = '{width} km' }}"

    strokes = ",\n".join(map(stroke, range(1000)))
    Path("strokes.toml").write_text(
        f"extends = 'earthlike'\n[set]\nedit.strokes = [{strokes}]"
    )
    return "strokes.toml"


def loop() -> Iterator[Row]:
    def after_a_run(arguments: str) -> Callable[[], float]:
        """A virtual machine is slow to hand out memory that has lain idle, for files too.
        So each starts alike: just after a full cache has been deleted."""
        return lambda: [run(each).seconds for each in ("", arguments)][1]

    def after_cold(arguments: str) -> Callable[[], float]:
        return lambda: [run(""), run(arguments, cold=False)][1].seconds

    works = {
        "The first release, cold": their_run,
        "Cold": after_a_run(""),
        "`--threads 1`": after_a_run("--threads 1"),
        "`--no-cache`": after_a_run("--no-cache"),
        "Cold, with 1,000 strokes": after_a_run(thousand_strokes()),
        "`draft`, cold": after_a_run("draft"),
        "A change to `thermal`": after_cold("--set thermal.passes=10"),
        "`atlas`, with the planet cached": after_cold("atlas"),
        "Nothing changed": after_cold(""),
    }
    yield from beside_the_first(works, rounds=2 * ROUNDS - 1)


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


def summit() -> tuple[float, float]:
    """Where `earthlike` is highest."""
    run("")
    with rasterio.open("out/elevation.tif") as world:
        heights = world.read(1)
        lon, lat = world.xy(*divmod(int(heights.argmax()), heights.shape[1]))
    return lon, lat


def viewer() -> Iterator[Row]:
    lon, lat = summit()
    turns = itertools.count(1)
    with serving(HEXTERRA) as page:

        def stroke() -> float:
            points = [[lon + next(turns), lat], [lon + 8, lat + 6]]
            strokes = f"[{{ tool = 'range', points = {points}, width = '300 km' }}]"
            return page.first_picture("edit.strokes", strokes)

        def value(key: str) -> Callable[[], float]:
            return lambda: page.first_picture(key, str(20 + next(turns)))

        works = {
            "The first release, cold": their_run,
            "First picture after a stroke": stroke,
            "After a change to `thermal`": value("thermal.passes"),
            "After a new seed": value("seed"),
            "20 new tiles at 305 m a pixel": lambda: page.screenful(lon, lat, 8),
        }
        yield from beside_the_first(works, rounds=ROUNDS)


def profile() -> Iterator[Row]:
    """Each part that takes 2% or more on one thread, beside one copy of what it reads and writes."""
    source, target = numpy.ones(1 << 23), numpy.ones(1 << 23)
    [copy] = in_turn(lambda: seconds_of(lambda: numpy.copyto(target, source)))
    runs = [run("-v --threads 1") for _ in range(ROUNDS)]
    moved = dict(re.findall(r'step\{name="([^"]+)"\}: moved bytes=(\d+)', runs[0].log))
    moved |= {
        name: 4 * runs[0].cells + os.path.getsize(f"out/{name}")
        for name in os.listdir("out")
    }
    times = {name: median(one.parts[name] for one in runs) for name in runs[0].parts}
    yield "Part", "Time", "Share", "Moving its bytes", "Times that"
    for name, seconds in sorted(times.items(), key=lambda part: -part[1]):
        if seconds < 0.02 * sum(times.values()):
            break
        # A copy reads and writes each byte.
        floor = int(moved[name]) * copy / (2 * source.nbytes)
        yield (
            f"`{name}`",
            f"{1e3 * seconds:.0f} ms",
            f"{seconds / sum(times.values()):.0%}",
            f"{1e3 * floor:.1f} ms",
            f"{seconds / floor:,.0f}",
        )


def slowest_stop(arguments: str, within: float) -> float:
    """The longest wait after Ctrl-C, pressed at moments spread over a run."""
    waits = []
    for share in (0.05, 0.15, 0.25, 0.45, 0.65, 0.85):
        command = [HEXTERRA, "run", "-q", "--no-cache", *arguments.split()]
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        time.sleep(share * within)
        process.send_signal(signal.SIGINT)
        waits.append(seconds_of(process.wait))
        assert process.returncode == 130
    return max(waits)


def scale() -> Iterator[Row]:
    from rio_cogeo.cogeo import cog_validate

    yield (
        "Spacing",
        "Cells",
        "Time",
        "Times the first",
        "Peak bytes a cell",
        "Estimate over peak",
        "Slowest Ctrl-C",
    )
    spacings = ["-v", "-v --set grid.spacing=10.17km"]
    small, large = zip(
        *([run(spacing) for spacing in spacings] for _ in range(3)), strict=True
    )
    huge = [run("-v --set grid.spacing=4km")]
    assert cog_validate("out/elevation.tif", strict=True, quiet=True)[0]
    first = median(one.seconds for one in small)
    for spacing, runs in (("20 mi", small), ("10.17 km", large), ("4 km", huge)):
        seconds, last = median(one.seconds for one in runs), runs[-1]
        stop = slowest_stop(
            f"--set grid.spacing={spacing.replace(' ', '')}", 0.8 * seconds
        )
        yield (
            spacing,
            f"{last.cells:,}",
            f"{seconds:.1f} s",
            f"{seconds / first:.1f}",
            f"{last.peak_bytes / last.cells:.0f}",
            f"{last.estimate():.2f}",
            f"{stop:.2f} s",
        )


def detail() -> Iterator[Row]:
    """Windows in the mountains, with the planet cached."""
    lon, lat = summit()

    def window(side: int) -> Run:
        # Another variant each time, or the file would come from the cache.
        table = f"at = [{lon}, {lat}]\npixel = '30 m'\nwidth = {side}"
        variant = f"[set]\ndetail.variant = {time.time_ns() % 10**9}"
        text = f"extends = 'earthlike'\n{variant}\n[[export]]\nfile = 'a.tif'\n{table}"
        Path("window.toml").write_text(text)
        return run("window.toml -v", cold=False)

    theirs, usual = in_turn(their_run, lambda: window(2048).seconds)
    yield (
        "Pixels of 30 m",
        "Time",
        "Times the first release's cold run",
        "Peak",
        "Estimate over peak",
    )
    for side in (2048, 6476, 16384):
        one = window(side)
        seconds = usual if side == 2048 else one.seconds
        yield (
            f"{side:,} x {side:,}",
            f"{seconds:.1f} s",
            f"{seconds / theirs:.2f}",
            f"{one.peak_bytes / 1e6:.0f} MB",
            f"{one.estimate():.2f}",
        )


@cache
def build(name: str) -> float:
    """The seconds that it takes to build ours, or the first release, into the folder `name`."""
    source = WORKSPACE
    if name != "ours":
        source = Path("first")
        subprocess.run(["git", "clone", "--quiet", WORKSPACE, source], check=True)
        subprocess.run(
            ["git", "-C", source, "checkout", "-q", FIRST_RELEASE], check=True
        )
    manifest = f"--manifest-path={source}/Cargo.toml"
    subprocess.run(["cargo", "fetch", "--quiet", manifest], check=True)
    command = ["cargo", "build", "-q", "--release", manifest, "--target-dir", name]
    return seconds_of(lambda: subprocess.run(command, check=True))


def first_release() -> str:
    """The folder that it is built in."""
    build("theirs")
    return "theirs"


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


def main() -> None:
    parts = {
        part.__name__: part
        for part in (
            kernels,
            globe,
            world,
            loop,
            viewer,
            profile,
            scale,
            detail,
            release,
        )
    }
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        peers.pitted_surface().tofile("surface.f32")
        for name in sys.argv[3:] or parts:
            for index, row in enumerate(parts[name]()):
                print("|", " | ".join(row), "|", flush=True)
                if index == 0:
                    print("|---" * len(row) + "|")
            print()


if __name__ == "__main__":
    main()
