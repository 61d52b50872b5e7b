"""Times hexterra beside its peers and against itself, and prints Markdown tables."""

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

import peers
import rasterio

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
    return Run(seconds, 1024 * peak, json.loads(done.stdout)["cells"], done.stderr)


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

    cold, warm, uncached, alone, draft, drawn = in_turn(
        after_a_run(""),
        lambda: run("", cold=False).seconds,
        after_a_run("--no-cache"),
        after_a_run("--threads 1"),
        after_a_run("draft"),
        after_a_run(thousand_strokes()),
        rounds=2 * ROUNDS - 1,
    )
    yield "`earthlike`", "Time", "Against the cold run"
    yield "Cold", f"{cold:.2f} s", ""
    yield "Nothing changed", f"{warm:.3f} s", f"{warm / cold:.1%}"
    yield (
        "`--no-cache`",
        f"{uncached:.2f} s",
        f"Filling the cache costs {cold / uncached - 1:.0%}",
    )
    yield (
        "`--threads 1`",
        f"{alone:.2f} s",
        f"All threads are {alone / cold:.2f} times as fast",
    )
    yield "`draft`", f"{draft:.2f} s", f"{draft / cold:.1%}"
    yield "With 1,000 strokes", f"{drawn:.2f} s", f"{drawn / cold:.0%}"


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
    run("")
    with rasterio.open("out/elevation.tif") as world:
        heights = world.read(1)
        lon, lat = world.xy(*divmod(int(heights.argmax()), heights.shape[1]))

    def window(side: int) -> Run:
        # Another variant each time, or the file would come from the cache.
        table = f"at = [{lon}, {lat}]\npixel = '30 m'\nwidth = {side}"
        variant = f"[set]\ndetail.variant = {time.time_ns() % 10**9}"
        text = f"extends = 'earthlike'\n{variant}\n[[export]]\nfile = 'a.tif'\n{table}"
        Path("window.toml").write_text(text)
        return run("window.toml -v", cold=False)

    first = first_release() + "/release/hexterra"
    theirs, usual = in_turn(
        lambda: run("", binary=first, folder="their-cache").seconds,
        lambda: window(2048).seconds,
    )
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
        for part in (kernels, globe, world, loop, scale, detail, release)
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
