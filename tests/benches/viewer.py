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
        self.world(answer["state"], may_be_draft=True)
        self.ask(PICTURE)
        seconds = time.perf_counter() - started
        self.settle()
        return seconds

    def screenful(self, lon: float, lat: float, degrees: float) -> float:
        """The seconds that tiles of so many degrees take, four at a time."""

        def tile(index: int) -> bytes:
            west = lon + degrees * (index % TILES[0])
            south = lat + degrees * (index // TILES[0])
            bounds = f"{west},{south},{west + degrees},{south + degrees}"
            size = f"width={TILE}&height={TILE}"
            return self.ask(
                f"picture?layer=elevation&detail=true&{size}&bounds={bounds}"
            )

        started = time.perf_counter()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(tile, range(TILES[0] * TILES[1])))
        return time.perf_counter() - started


@contextmanager
def serving(binary: str) -> Iterator[Viewer]:
    """Of `earthlike`, once that is grown."""
    command = [binary, "serve", "--port", "0", "--cache", "served", "-q"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            viewer = Viewer(server.stdout.readline().strip())
            viewer.settle()
            yield viewer
        finally:
            server.terminate()
