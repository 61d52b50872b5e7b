"""How soon a change is seen: on the command line, in the viewer and in a window."""

import itertools
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import rasterio
from first_release import beside_the_first, their_run
from timing import HEXTERRA, ROUNDS, Row, Run, in_turn, run
from viewer import serving


def strokes(count: int) -> list[str]:
    """Of every tool, in lines of about 1,000 km that are 100 to 600 km wide."""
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

    return [stroke(number) for number in range(count)]


def short_range(lon: float, lat: float) -> str:
    points = [[lon, lat], [lon + 2, lat + 2]]
    return f"{{ tool = 'range', points = {points}, width = '300 km' }}"


def drawn(count: int) -> str:
    """The file of `earthlike` with so many strokes."""
    lines = ",\n".join(strokes(count))
    file = Path(f"strokes-{count}.toml")
    file.write_text(f"extends = 'earthlike'\n[set]\nedit.strokes = [{lines}]")
    return file.name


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
        "Cold, with 1,000 strokes": after_a_run(drawn(1000)),
        "`draft`, cold": after_a_run("draft"),
        "A change to `thermal`": after_cold("--set thermal.passes=10"),
        "A change to `climate`": after_cold("--set climate.wetness=1.1"),
        "One stroke": after_cold(drawn(1)),
        "`atlas`, with the planet cached": after_cold("atlas"),
        "Nothing changed": after_cold(""),
    }
    yield from beside_the_first(works, rounds=2 * ROUNDS - 1)


def summit() -> tuple[float, float]:
    """Where `earthlike` is highest."""
    run("")
    with rasterio.open("out/elevation.tif") as world:
        heights = world.read(1)
        lon, lat = world.xy(*divmod(int(heights.argmax()), heights.shape[1]))
    return float(lon), float(lat)


def viewer() -> Iterator[Row]:
    lon, lat = summit()
    afar = (lon % 360 - 180, -lat)
    turns = itertools.count(1)
    with serving(HEXTERRA, "earthlike") as page, serving(HEXTERRA, "atlas") as named:

        def draw(drawing: list[str]) -> float:
            return page.first_picture("edit.strokes", f"[{', '.join(drawing)}]")

        def stroke_after(count: int) -> Callable[[], float]:
            def work() -> float:
                points = [[lon + next(turns), lat], [lon + 8, lat + 6]]
                new = f"{{ tool = 'range', points = {points}, width = '300 km' }}"
                draw(strokes(count))
                seconds = draw([*strokes(count), new])
                draw([])
                return seconds

            return work

        def mountains() -> float:
            """Those of the first seed, with no tile made yet."""
            page.first_picture("seed", "1")
            page.first_picture("detail.variant", str(next(turns)))
            return page.screenful(lon, lat, 8)

        def closer() -> float:
            """As after a zoom, with the level above made."""
            mountains()
            return page.screenful(lon + 1, lat + 1, 9)

        def named_mountains() -> float:
            """After a change that leaves their ground alone."""
            mountains()
            page.first_picture("names.renames", "[]")
            seconds = page.screenful(lon, lat, 8)
            page.ask("undo", {})
            page.settle()
            return seconds

        def around(level: int, stroke: tuple[float, float] | None) -> float:
            """A view about the summit, or the same again after a range is drawn there."""
            side = 180 / 2**level
            view = (lon - 2 * side, lat - 1.5 * side, level)
            page.first_picture("seed", "1")
            page.first_picture("detail.variant", str(next(turns)))
            seconds = page.screenful(*view)
            if stroke:
                draw([short_range(*stroke)])
                seconds = page.screenful(*view)
                draw([])
            return seconds

        def labels() -> float:
            """From a stroke to the whole world's names."""
            started = time.perf_counter()
            stroke = short_range(lon + next(turns) / 100, lat)
            named.first_picture("edit.strokes", f"[{stroke}]")
            named.ask("names")
            return time.perf_counter() - started

        def value(key: str) -> Callable[[], float]:
            return lambda: page.first_picture(key, str(20 + next(turns)))

        works = {
            "The first release, cold": their_run,
            "First picture after a stroke": stroke_after(0),
            "After the 101st stroke": stroke_after(100),
            "After the 1,001st": stroke_after(1000),
            "After a change to `thermal`": value("thermal.passes"),
            "After a new seed": value("seed"),
            "20 new tiles at 305 m a pixel": mountains,
            "20 more, a level closer": closer,
            "The first 20 again, after a change to the names": named_mountains,
            "20 at 305 m, after a stroke across the planet": lambda: around(8, afar),
            "20 new tiles at 4.9 km a pixel": lambda: around(4, None),
            "The same, after a stroke among them": lambda: around(4, (lon, lat)),
            "All of `atlas`'s names after a stroke": labels,
        }
        yield from beside_the_first(works, rounds=ROUNDS)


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
