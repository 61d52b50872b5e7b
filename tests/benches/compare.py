"""Times hexterra beside its peers and against itself, and prints Markdown tables."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from statistics import median
from typing import Any

import numpy
import peers
import rasterio
from first_release import release, tests
from loop import detail, loop, viewer
from timing import HEXTERRA, KERNELS, ROUNDS, Row, in_turn, run, seconds_of

MILLION = "--set grid.spacing=23.7km"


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
            tests,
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
