"""A file lies where GDAL says, and is as large as it is on the ground."""

import json
import subprocess
import zipfile

import numpy as np
from folder import SLOPE, UTM, InFolder
from rasterio.crs import CRS
from rasterio.transform import Affine
from rasterio.warp import transform

DEGREE = 111_195
CUSTOM = (
    "+proj=lcc +lat_1=40 +lat_2=50 +lat_0=44 +lon_0=9 +x_0=70000 +ellps=GRS80 +units=ft"
)


def planet(rows, columns):
    """Highest at 45 degrees east on the equator."""
    lat, lon = np.mgrid[90 : -90 : rows * 1j, -180 : 180 : columns * 1j]
    return (3000 - 20 * np.hypot(lat, lon - 45)).astype("f4")


def around(crs, lon, lat, pixel):
    [x], [y] = transform("EPSG:4326", crs, [lon], [lat])
    return Affine(pixel, 0, x - 20 * pixel, 0, -pixel, y + 15 * pixel)


class Places(InFolder):
    def test_lengths_are_on_the_ground(self):
        for crs, lat, metres in (
            ("EPSG:3857", 70, 0.343),
            ("EPSG:3413", 89.9, 1.031),
            ("EPSG:4087", 60, 0.501),
            ("EPSG:32632", 45, 1),
            ("+proj=merc +lat_ts=0 +lon_0=5 +ellps=GRS80", 60, 0.501),
            (CUSTOM, 45, 0.3048),
        ):
            with self.subTest(crs):
                self.write("a.tif", SLOPE, around(crs, 9, lat, 100), crs)
                self.assert_width("a.tif", 4000 * metres)

    def test_a_world_file_and_any_prj(self):
        at = around("EPSG:2227", -122, 37.5, 100)
        self.write("a.tif", SLOPE / 0.3048, at, None, profile="BASELINE", tfw="YES")
        (self.folder / "a.tif.aux.xml").unlink(missing_ok=True)
        system = CRS.from_user_input("EPSG:2227+8228")
        for version in ("WKT1_GDAL", "WKT1_ESRI", "WKT2_2019"):
            with self.subTest(version):
                self.text("a.prj", system.to_wkt(version=version))
                self.assert_reads("a.tif")
                self.assert_width("a.tif", 1219)
                back = self.again("a.tif")
                self.assertTrue(back.transform.almost_equals(at, 1e-3))
                self.assertIn("California", back.crs.to_wkt())

    def test_a_prj_of_arcinfo(self):
        self.write("a.asc", SLOPE / 0.3048, crs=None)
        self.text(
            "a.prj", "Projection UTM\nZone 13\nDatum NAD83\nZunits FEET\nUnits METERS\n"
        )
        self.assert_reads("a.asc")
        self.assertEqual(self.again("a.asc").crs.to_epsg(), 26913)

    def test_degrees_with_any_datum_or_none_come_back_at_their_size(self):
        at = Affine(0.001, 0, -100, 0, -0.001, 60.015)
        for name, crs in (
            ("a.tif", None),
            ("b.asc", "EPSG:4269"),
            ("c.tif", "EPSG:4267"),
        ):
            with self.subTest(name):
                self.assert_width(self.write(name, SLOPE, at, crs), 0.02 * DEGREE)
                # GDAL's copy has none of our own tags.
                back = self.again(name)
                self.write("copy.tif", back.read(), back.transform, back.crs)
                self.assert_width("copy.tif", 0.02 * DEGREE)

    def test_a_tile_of_srtm(self):
        np.full((1201, 1201), 500, ">i2").tofile(self.folder / "s34w071.HGT")
        with zipfile.ZipFile(
            self.folder / "tile.zip", "w", zipfile.ZIP_DEFLATED
        ) as archive:
            archive.write(self.folder / "s34w071.HGT", "tiles/S34W071.hgt")
        edges = np.array([-71, -34, -70, -33]) + np.array([-1, -1, 1, 1]) / 2400
        for name in ("s34w071.HGT", "tile.zip"):
            back = self.again(name, "grid.spacing=3km")
            np.testing.assert_allclose(back.bounds, edges)
            self.assertEqual(back.read().max(), 500)

    def test_a_rotated_file(self):
        at = UTM @ Affine.rotation(30)
        back = self.again(self.write("a.tif", SLOPE, at))
        for column, row in ((5, 5), (30, 20)):
            [[height]] = back.sample([at @ (column + 0.5, row + 0.5)])
            self.assertAlmostEqual(height, SLOPE[row, column], delta=3)

    def test_latitude_sets_the_climate(self):
        def warmth(lat):
            self.write("a.tif", SLOPE, around("EPSG:3857", 9, lat, 100), "EPSG:3857")
            return self.column("a.tif", "temperature_c").mean()

        self.assertTrue(warmth(3) > 22 and warmth(-75) < 0)

    def test_vectors_keep_a_system_without_a_code(self):
        at = around(CUSTOM, 12, 47, 100)
        self.write("a.tif", SLOPE, at, CUSTOM)
        for name in ("hexes.geojson", "hexes.fgb"):
            warp = ["ogr2ogr", "-f", "GeoJSON", "-t_srs", "EPSG:4326", "/vsistdout/"]
            text = subprocess.check_output([*warp, self.export("a.tif", name)])
            corner = json.loads(text)["features"][0]["geometry"]["coordinates"][0][0][0]
            np.testing.assert_allclose(corner, (12, 47), atol=0.02)


class Globes(InFolder):
    def summit(self, name, settings=""):
        highest = self.column(name, "elevation_m", settings).argmax()
        return [self.column(name, axis, settings)[highest] for axis in ("lon", "lat")]

    def test_both_edge_rows(self):
        heights = planet(37, 73)
        self.write("a.tif", heights, Affine(5, 0, -182.5, 0, -5, 92.5), "EPSG:4326")
        self.write("a.png", (heights + 2000).astype("u2"), None)
        for name in ("a.tif", "a.png"):
            np.testing.assert_allclose(self.summit(name), (45, 0), atol=3)

    def test_missing_poles_and_voids_turn_with_it(self):
        heights = planet(36, 72)[6:30]
        heights[:, :9] = -500
        self.write(
            "a.tif", heights, Affine(5, 0, -180, 0, -5, 60), "EPSG:4326", nodata=-500
        )
        turned = "grid.rotate_east=90deg"
        np.testing.assert_allclose(self.summit("a.tif", turned), (135, 0), atol=5)
        expected = np.zeros((36, 72), bool)
        expected[6:30] = True
        expected[:, 18:27] = False
        np.testing.assert_array_equal(
            self.again("a.tif", turned).read_masks(1) > 0, expected
        )

    def test_another_planet(self):
        mars = "+proj=longlat +R=3396190"
        self.write("a.tif", planet(18, 36), Affine(10, 0, -180, 0, -10, 90), mars)
        self.assert_width("a.tif", 2 * np.pi * 3_396_190)
