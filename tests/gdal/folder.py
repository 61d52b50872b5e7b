"""An empty folder in which GDAL writes a small slope, and the `hexterra` on the PATH reads it."""

import csv
import json
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np
import rasterio
from rasterio.transform import Affine

UTM = Affine(30, 0, 400_000, 0, -30, 5_000_000)
ROWS, COLUMNS = np.mgrid[:30, :40]
# From 20 m in the north-west to 195 m in the south-east, so that any flip shows.
SLOPE = (20 + 3 * COLUMNS + 2 * ROWS).astype("f4")
GAP = (ROWS < 10) & (COLUMNS >= 25)


class InFolder(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def attempt(self, command):
        words = ["hexterra", *command.split(), "--no-cache"]
        return subprocess.run(
            words, cwd=self.folder, capture_output=True, text=True, check=False
        )

    def hexterra(self, command):
        """Returns what it said on the side."""
        done = self.attempt(command)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def write(self, name, bands, at=UTM, crs="EPSG:32632", then=None, **options):
        """Has GDAL write a raster, and lets `then` finish it."""
        bands = np.array(bands, ndmin=3)
        count, height, width = bands.shape
        shape = {"width": width, "height": height, "count": count, "dtype": bands.dtype}
        place = {"transform": at, "crs": crs} if at else {}
        with rasterio.open(self.folder / name, "w", **shape, **place, **options) as out:
            out.write(bands)
            if then:
                then(out)
        return name

    def text(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def export(self, name, target, settings="", pipeline="imported"):
        sets = " ".join(
            f"--set {one}" for one in f"import.file={name} {settings}".split()
        )
        self.said = self.hexterra(f"export {pipeline} {target} {sets}")
        return self.folder / target.split()[0]

    def again(self, name, settings=""):
        """The file, imported and exported as a GeoTIFF."""
        return self.enterContext(
            rasterio.open(self.export(name, "again.tif", settings))
        )

    def ground(self, name, settings=""):
        """Its width and height on the ground, in metres."""
        self.export(name, "again.r16", settings)
        sidecar = json.loads((self.folder / "again.r16.json").read_text())
        return sidecar["width_m"], sidecar["height_m"]

    def column(self, name, heading, settings=""):
        with self.export(name, "hexes.csv", settings).open() as table:
            return np.array([float(row[heading]) for row in csv.DictReader(table)])

    def assert_reads(self, name, settings="", heights=SLOPE, gap=False):
        found = self.again(name, settings).read(1, masked=True)
        self.assertEqual(found.shape, heights.shape)
        np.testing.assert_array_equal(np.ma.getmaskarray(found), GAP if gap else False)
        self.assertLess(np.abs(found - heights).mean(), 0.7)

    def assert_width(self, name, metres, settings=""):
        self.assertAlmostEqual(self.ground(name, settings)[0] / metres, 1, delta=0.005)
