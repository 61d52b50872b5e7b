"""The work of the Python peers. Each function prepares it, and returns what is to be timed."""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Heights = NDArray[np.float32]
Work = Callable[[], object]

SIDE = 1024
CELL_METRES = 30.0


def pitted_surface() -> Heights:
    """Fractal ground from 0 to 8,000 m, on which about one cell in fifty is a pit."""
    waves = np.fft.fftfreq(SIDE)
    falloff = (waves[:, None] ** 2 + waves[None, :] ** 2 + 1e-12) ** -0.9
    falloff[0, 0] = 0
    noise = np.random.default_rng(1).standard_normal((SIDE, SIDE))
    ground = np.fft.ifft2(np.fft.fft2(noise) * falloff).real
    heights: Heights = np.interp(
        ground, (ground.min(), ground.max()), (0, 8000)
    ).astype(np.float32)
    return heights


def richdem_flow(surface: Heights) -> Work:
    import richdem

    def work() -> object:
        placed = [0, CELL_METRES, 0, 0, 0, -CELL_METRES]
        ground = richdem.rdarray(surface.copy(), no_data=-1, geotransform=placed)
        richdem.FillDepressions(ground, epsilon=True, in_place=True)
        return richdem.FlowAccumulation(ground, method="D8")

    return work


def fastscapelib_step(surface: Heights) -> Work:
    import fastscapelib as fs

    grid = fs.RasterGrid([SIDE, SIDE], [CELL_METRES] * 2, fs.NodeStatus.FIXED_VALUE)
    routes = fs.FlowGraph(grid, [fs.PFloodSinkResolver(), fs.SingleFlowRouter()])
    rivers = fs.SPLEroder(routes, 2e-5, 0.4, 1.0, 1e-5)
    heights, drained = surface.astype(np.float64), np.zeros(surface.shape)

    def work() -> object:
        assert (
            grid.size == heights.size
        )  # The routes crash unless their grid is kept alive.
        routes.update_routes(heights)
        routes.accumulate(drained, 1.0)
        return heights - rivers.erode(heights, drained, 1000.0)

    return work


def gdal_cog(source: Path, target: Path) -> Work:
    """With hexterra's tiles, predictor and overviews, and GDAL's own level of deflate."""
    import rasterio
    import rasterio.shutil

    with rasterio.open(source) as file:
        frame = {key: file.meta[key] for key in file.meta if key != "driver"}
        image = rasterio.open("", "w+", driver="MEM", **frame)
        image.write(file.read())
    options = {"compress": "deflate", "predictor": "yes", "blocksize": 256}
    return lambda: rasterio.shutil.copy(
        image, target, driver="COG", overview_resampling="average", **options
    )


def worldengine_world() -> Work:
    from worldengine.plates import world_gen

    sys.setrecursionlimit(2000)
    np.random.seed(1)
    return lambda: world_gen("peer", SIDE, SIDE, 1, verbose=False)
