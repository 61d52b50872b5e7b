"""Sketches as people colour them, and our pictures as GDAL reads them."""

import subprocess

import numpy as np
import rasterio
from folder import InFolder
from rasterio.warp import transform

ROWS, COLUMNS = np.mgrid[:200, :400]
DISC = np.hypot(ROWS - 100, COLUMNS - 120) < 60
COARSE = "--set grid.spacing=300km"


class Pictures(InFolder):
    def labels(self, pixels, role, layer):
        self.write("a.png", np.moveaxis(pixels, -1, 0).astype("u1"), None)
        self.text("own.toml", f"[[step]]\nstage = 'import'\nrole = '{role}'")
        target = f"a.tif --layer {layer} --width 400"
        with rasterio.open(
            self.export("a.png", target, "grid.spacing=200km", "own.toml")
        ) as file:
            return file.read(1)

    def test_land_of_any_colour_on_a_blue_sea(self):
        shelf = np.hypot(ROWS - 100, COLUMNS - 120) < 80
        deep = (25, 70, 190)
        for land, shallows in (
            ((140, 150, 170), deep),
            ((140, 160, 230), deep),
            ((90, 150, 70), (205, 228, 250)),
        ):
            with self.subTest(land):
                sea = np.where(shelf[..., None], shallows, deep)
                found = self.labels(
                    np.where(DISC[..., None], land, sea), "land", "land_mask"
                )
                self.assertGreater(((found > 0.5) == DISC).mean(), 0.99)

    def test_plates_are_the_faces_between_outlines(self):
        away = np.abs(np.hypot(ROWS - 100, COLUMNS - 120) - 60)
        paper = np.random.default_rng(1).integers(0, 12, (*DISC.shape, 1))
        for thickness, grain in ((0.6, 0), (3, 0), (2, paper)):
            with self.subTest(thickness):
                shades = np.where(away < thickness, 20, 240)[..., None] + grain
                found = self.labels(shades.repeat(3, -1), "plates", "painted_plates")
                self.assertEqual(found.max(), 1)
                self.assertGreater((found == DISC).mean(), 0.98)

    def test_polygons_are_land_in_any_system(self):
        self.text("own.toml", "[[step]]\nstage = 'import'\nrole = 'land'")
        shape = "POLYGON((0 0,{0} 0,{0} {0},0 {0},0 0),(1 1,1 {1},{1} {1},{1} 1,1 1))"
        for side, system, bounds in (
            (60, 4326, 180),
            (10, 4326, 11),
            (10, 3857, 1_224_000),
        ):
            self.text("a.csv", f'WKT,name\n"{shape.format(side, side / 2)}",atoll\n')
            name = f"{side}-{system}.geojson"
            warp = [
                "ogr2ogr",
                "-s_srs",
                "EPSG:4326",
                "-t_srs",
                f"EPSG:{system}",
                name,
                "a.csv",
            ]
            subprocess.run(warp, cwd=self.folder, check=True)
            with rasterio.open(
                self.export(name, "a.tif --layer land_mask", "", "own.toml")
            ) as file:
                places = np.array([0.25, 0.75, 1.05]) * side
                points = zip(
                    *transform("EPSG:4326", file.crs, places, places), strict=True
                )
                self.assertEqual(
                    [round(land) for [land] in file.sample(points)], [0, 1, 0]
                )
                self.assertAlmostEqual(file.bounds.right / bounds, 1, delta=0.01)

    def test_a_picture_in_a_geotiff_is_the_png_in_its_place(self):
        for name in ("a.tif", "a.png"):
            options = "--as picture --layer natural_colour --no-legend --width 600"
            self.hexterra(f"export earthlike {name} {options} {COARSE}")
        with (
            rasterio.open(self.folder / "a.tif") as tif,
            rasterio.open(self.folder / "a.png") as png,
        ):
            np.testing.assert_array_equal(tif.read(), png.read())
            self.assertEqual(
                [band.name for band in tif.colorinterp], ["red", "green", "blue"]
            )
            self.assertEqual(
                (tif.crs.to_epsg(), *tif.bounds), (4326, -180, -90, 180, 90)
            )

    def test_classes_have_their_colours(self):
        self.hexterra(f"export earthlike a.tif --layer koppen {COARSE}")
        with rasterio.open(self.folder / "a.tif") as file:
            classes = file.tags()["HEXTERRA_CLASSES"].split(",")
            self.assertEqual(len(set(file.colormap(1).values())), len(classes))
