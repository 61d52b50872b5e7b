"""Times the viewer's server, by asking it what its page would."""

import json
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any
from urllib.request import Request, urlopen

# The map on a laptop, and the tiles that cover it.
PICTURE = "picture?layer=elevation&width=1016&height=508"
TILE = 256
TILES = (5, 4)
# As `tiles.js` has them: the requests at once, and how many levels coarser the first sight is.
AT_ONCE = 3
PREVIEW = 2


class Viewer:
    def __init__(self, address: str) -> None:
        self.address = address

    def ask(self, route: str, body: object = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        headers = {"content-type": "application/json"}
        with urlopen(Request(f"{self.address}api/v1/{route}", data, headers)) as answer:
            return bytes(answer.read())

    def world(self, state: Any, may_be_draft: bool) -> None:
        """Waits for that of the state's revision."""
        while not (
            (world := state["current"])
            and world["revision"] == state["revision"]
            and (may_be_draft or not world["draft"])
        ):
            assert not state["failure"], state["failure"]
            state = json.loads(self.ask(f"state?after={state['version']}"))

    def settle(self) -> None:
        self.world(json.loads(self.ask("state")), may_be_draft=False)
        self.ask(PICTURE)

    def first_picture(self, key: str, value: str) -> float:
        """The seconds from a change to a picture of it."""
        started = time.perf_counter()
        answer = json.loads(self.ask("change", {"values": {key: value}}))
        assert not answer["refusal"], answer["refusal"]
        self.world(answer["state"], may_be_draft=True)
        self.ask(PICTURE)
        seconds = time.perf_counter() - started
        self.settle()
        return seconds

    def screenful(self, lon: float, lat: float, level: int) -> float:
        """The seconds until the tiles of a level are sharp, from there to the north-east."""

        def tiles(level: int, degrees: float) -> list[str]:
            side = 180 / 2**level
            columns, rows = (
                range(
                    int(start // side), int((start + (count - 1) * degrees) // side) + 1
                )
                for start, count in zip((lon + 180, lat + 90), TILES, strict=True)
            )
            corners = [(x * side - 180, y * side - 90) for y in rows for x in columns]
            frame = f"picture?layer=elevation&detail=true&width={TILE}&height={TILE}"
            return [f"{frame}&bounds={x},{y},{x + side},{y + side}" for x, y in corners]

        degrees = 180 / 2**level
        routes = tiles(level - PREVIEW, degrees) + tiles(level, degrees)
        started = time.perf_counter()
        with ThreadPoolExecutor(AT_ONCE) as pool:
            list(pool.map(self.ask, routes))
        return time.perf_counter() - started


@contextmanager
def serving(binary: str, source: str) -> Iterator[Viewer]:
    """Once the world is grown."""
    command = [binary, "serve", source, "--port", "0", "--cache", "served", "-q"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            viewer = Viewer(server.stdout.readline().strip())
            viewer.settle()
            yield viewer
        finally:
            server.terminate()
