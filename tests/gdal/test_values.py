"""Each way of storing the slope, or a gap in it, gives the same heights."""

import numpy as np
import rasterio
from folder import GAP, SLOPE, InFolder
from rasterio.enums import ColorInterp

SHADES = "import.highest=255m"
BYTES = SLOPE.astype("u1")


class Values(InFolder):
    def test_deep_colours_are_shades(self):
        for channel in (SLOPE / 255, (SLOPE.astype("f8") * 0x01010101).astype("u4")):
            with self.subTest(channel.dtype):
                self.write("a.tif", [channel] * 3, None, photometric="RGB")
                self.assert_reads("a.tif", SHADES)

    def test_three_bands_of_metres_are_heights(self):
        for at in ({}, {"at": None}):
            self.assert_reads(self.write("a.tif", [SLOPE] * 3, photometric="RGB", **at))

    def test_white_is_zero_in_a_picture_but_not_in_a_dem(self):
        self.write("a.tif", 255 - BYTES, None, photometric="MINISWHITE")
        self.assert_reads("a.tif", SHADES)
        self.assert_reads(self.write("b.tif", BYTES, photometric="MINISWHITE"))

    def test_every_codec(self):
        tiles = {"tiled": True, "blockxsize": 16, "blockysize": 16}
        for blocks in ({"blockysize": 16}, tiles):
            for heights, options in (
                (SLOPE, {"compress": "LZMA", "predictor": 3}),
                (SLOPE.astype("i2"), {"compress": "LZMA", "endianness": "BIG"}),
                (SLOPE - 100, {"nbits": 16, "compress": "DEFLATE"}),
                (BYTES, {"compress": "JPEG", "jpeg_quality": 99}),
            ):
                with self.subTest(**options, **blocks):
                    self.assert_reads(
                        self.write("a.tif", heights, **options, **blocks),
                        heights=heights,
                    )
            self.write(
                "a.tif",
                [BYTES] * 3 + [np.uint8(255) * ~GAP],
                compress="WEBP",
                webp_lossless=True,
                **blocks,
            )
            self.assert_reads("a.tif", SHADES, gap=True)

    def test_every_kind_of_fax(self):
        dots = (np.random.default_rng(1).random(SLOPE.shape) < 0.3).astype("u1")
        expected = self.again(self.write("plain.tif", dots, None, nbits=1)).read()
        for codec in ("CCITTRLE", "CCITTFAX3", "CCITTFAX4"):
            self.write("a.tif", dots, None, nbits=1, compress=codec, blockysize=8)
            np.testing.assert_array_equal(self.again("a.tif").read(), expected, codec)

    def test_jpeg_and_webp(self):
        self.assert_reads(self.write("a.jpg", BYTES, None, quality=99), SHADES)
        self.assert_reads(
            self.write("a.webp", [BYTES] * 3, None, lossless=True), SHADES
        )

    def test_a_photo_is_turned_as_the_camera_says(self):
        def turn(out):
            out.update_tags(EXIF_Orientation=6)

        self.assert_reads(
            self.write("a.jpg", np.rot90(BYTES), None, then=turn, quality=99), SHADES
        )

    def test_ink(self):
        none = np.zeros_like(BYTES)
        self.write("a.tif", [none, none, none, 255 - BYTES], None, photometric="CMYK")
        self.assert_reads("a.tif", SHADES)

    def test_a_palette_only_draws_a_dem(self):
        palette = {index: (255 - index, index // 2, 9) for index in range(256)}
        self.write("a.tif", BYTES, then=lambda out: out.write_colormap(1, palette))
        self.assert_reads("a.tif")

    def test_the_first_of_many_bands(self):
        for interleave in ("PIXEL", "BAND"):
            bands = [SLOPE + band for band in range(0, 200, 10)]
            self.assert_reads(self.write("a.tif", bands, interleave=interleave))

    def test_what_cannot_be_read_is_not_called_damaged(self):
        self.write("a.tif", SLOPE.astype("c8"))
        said = self.attempt("run imported --set import.file=a.tif").stderr
        self.assertTrue("not supported" in said and "damaged" not in said, said)

    def test_the_vertical_system_gives_unit_and_direction(self):
        for code, metres in (
            (6360, 0.3048),
            (8050, 0.3048),
            (5715, -1),
            (6358, -0.3048),
        ):
            with self.subTest(code):
                self.write("a.tif", SLOPE / metres, crs=f"EPSG:32632+{code}")
                self.assert_reads("a.tif")

    def test_raw_bytes_in_any_order(self):
        square = SLOPE[:, :30]
        for kind, steps in (("u1", 1), ("<u2", 300), (">u2", 300)):
            with self.subTest(kind):
                (steps * square).astype(kind).tofile(self.folder / "a.raw")
                highest = np.iinfo(kind).max / steps
                self.assert_reads("a.raw", f"import.highest={highest}m", square)
        SLOPE.astype(">f4").tofile(self.folder / "a.raw")
        self.assert_reads("a.raw", "import.columns=40")

    def test_tiles_of_web_maps(self):
        codes = {
            "terrain-rgb": (SLOPE + 10_000) * 10,
            "terrarium": (SLOPE + 32_768) * 256,
        }
        for encoding, code in codes.items():
            bands = [(code.astype("u4") >> shift).astype("u1") for shift in (16, 8, 0)]
            self.assert_reads(
                self.write("a.png", bands, None), f"import.encoding={encoding}"
            )


class Voids(InFolder):
    def test_masks_within_the_file_and_beside_it(self):
        for name, is_within in (("a.tif", True), ("b.tif", False)):
            with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_within):
                self.write(name, SLOPE * ~GAP, then=lambda out: out.write_mask(~GAP))
            self.assert_reads(name, gap=True)

    def test_an_alpha_band(self):
        def name_bands(out):
            out.colorinterp = ColorInterp.gray, ColorInterp.alpha

        bands = np.array([SLOPE * ~GAP, 255 * ~GAP], "f4")
        self.assert_reads(
            self.write("a.tif", bands, then=name_bands, alpha="YES"), gap=True
        )

    def test_all_that_an_aux_xml_says(self):
        def describe(out):
            out.scales, out.offsets = [0.5], [-10]

        stored = np.where(GAP, 7, 2 * (SLOPE + 10)).astype("u2")
        self.write("a.tif", stored, then=describe, nodata=7, profile="BASELINE")
        self.assertTrue((self.folder / "a.tif.aux.xml").exists())
        self.assert_reads("a.tif", gap=True)
        self.assertEqual(self.again("a.tif").crs.to_epsg(), 32632)

    def test_a_mark_that_is_not_declared(self):
        for name, mark in (("a.tif", -9999), ("b.tif", -32768), ("c.asc", -9999)):
            self.assert_reads(self.write(name, np.where(GAP, mark, SLOPE)), gap=True)
            self.assertEqual("taken as nodata" in self.said, name != "c.asc")

    def test_a_trench_is_no_mark(self):
        self.assert_reads(self.write("a.tif", SLOPE - 10_019), heights=SLOPE - 10_019)
