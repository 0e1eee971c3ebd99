"""Image files as people save them, and 2D textures as other programs read them."""

import enum
import json
import struct
from unittest import mock

import numpy as np
import OpenImageIO
import pytest
from cli_support import KNOT, snapshot, write_obj
from image_support import bake, chunk, letter_mask, mask_distance, png_bytes, sample, save, sidecar
from numpy.testing import assert_allclose
from PIL import Image, ImageOps
from pyktx2 import parser

MASK = letter_mask()
EXACT = mask_distance(MASK)


def paint(inside, outside):
    return np.where(MASK[..., None], inside, outside)


def png_kinds():
    """With transparency the shape is the darker part, so that brightness would be wrong."""
    for depth in (1, 2, 4, 8, 16):
        top = 2**depth - 1
        yield f"grey {depth}", (paint(top, 0), 0, depth)
        yield f"grey key {depth}", (paint(0, top), 0, depth, chunk(b"tRNS", struct.pack(">H", top)))
        if depth <= 8:
            palette = chunk(b"PLTE", bytes([250, 240, 10, 0, 0, 90]))
            yield f"palette {depth}", (paint(0, 1), 3, depth, palette)
            yield f"palette key {depth}", (paint(1, 0), 3, depth, palette + chunk(b"tRNS", b"\0"))
        if depth >= 8:
            key = chunk(b"tRNS", struct.pack(">3H", top, top, 1))
            yield f"rgb {depth}", (paint([0, top, 0], [top, 0, top]), 2, depth)
            yield f"rgb key {depth}", (paint([1, 2, 3], [top, top, 1]), 2, depth, key)
            yield f"grey alpha {depth}", (paint([0, top], [top, 0]), 4, depth)
            yield f"opaque grey alpha {depth}", (paint([top, top], [0, top]), 4, depth)
            yield f"rgba {depth}", (paint([0, 0, 0, top], [top, top, top, 0]), 6, depth)
            yield f"opaque rgba {depth}", (paint([top] * 4, [0, 0, 0, top]), 6, depth)


@pytest.mark.parametrize("interlaced", [False, True])
def test_every_kind_of_png(nearfield, tmp_path, interlaced):
    for name, kind in png_kinds():
        (tmp_path / "in.png").write_bytes(png_bytes(*kind, interlaced=interlaced))
        assert_allclose(bake(nearfield, "in.png"), EXACT, atol=1e-5, err_msg=name)


@pytest.mark.parametrize(("colour_type", "count"), [(0, 1), (2, 3), (4, 2), (6, 4)])
@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("shape", [(1, 1), (3, 2), (23, 19)])
def test_png_values_are_exact(nearfield, tmp_path, colour_type, count, depth, shape):
    samples = np.random.default_rng(1).integers(0, 2**depth, (*shape, count))
    samples[5:12, 3:11] = 77
    path = tmp_path / "in.png"
    path.write_bytes(png_bytes(samples, colour_type, depth, interlaced=count % 2))
    assert Image.open(path).load()
    name, index = [("red", 0), ("alpha", 1), ("blue", 2), ("alpha", 3)][count - 1]
    values = bake(nearfield, path, "--as-distance", "--edge=0", "--range=1", "--channel", name)
    assert np.array_equal(np.round(-values * (2**depth - 1)), samples[..., index])


def test_damaged_pngs(nearfield, tmp_path):
    whole = png_bytes(MASK, 0, 1)
    indexed = png_bytes(MASK, 3, 1)
    for contents, cause in [
        (whole[:-20] + b"?" + whole[-19:], "checksum"),
        (whole.replace(b"\r\n", b"\n"), "line ends"),
        (png_bytes(MASK, 0, 1, size=(29, 22)), "inflate"),
        (png_bytes(MASK, 2, 4), "header"),
        (indexed, "palette"),
        (b"RIFF....WEBP", "not a PNG, JPEG or TGA"),
    ]:
        (tmp_path / "in.png").write_bytes(contents)
        assert cause in nearfield.fails("info", "in.png")


@pytest.mark.parametrize(
    ("mode", "colour", "alpha"),
    [("L", MASK, 1), ("P", MASK, 1), ("RGB", MASK, 1), ("RGBA", ~MASK, MASK), ("RGBA", MASK, 0)],
)
def test_tga(nearfield, tmp_path, mode, colour, alpha):
    pixels = np.stack(np.broadcast_arrays(colour, colour, colour, alpha), -1).astype(np.uint8) * 255
    image = Image.fromarray(pixels if mode == "RGBA" else pixels[..., :3].copy()).convert(mode)
    image.save(tmp_path / "in.TGA", rle=mode != "RGB", orientation=1 if mode == "L" else -1)
    assert_allclose(bake(nearfield, "in.TGA"), EXACT, atol=1e-5)


def test_transparency_that_starts_in_the_last_pixel(nearfield):
    pixels = np.zeros((9, 11, 4), np.uint8)
    pixels[..., 3] = 255
    pixels[-1, -1, 3] = 0
    assert_allclose(bake(nearfield, save(nearfield, pixels)), mask_distance(pixels[..., 3] > 0))


def test_channels(nearfield):
    pixels = np.random.default_rng(1).integers(0, 2, (9, 14, 4), np.uint8) * 255
    for source in (save(nearfield, pixels), save(nearfield, pixels, "in.npy")):
        for index, name in enumerate(["red", "g", "blue", "alpha"]):
            expected = mask_distance(pixels[..., index] > 0)
            assert_allclose(bake(nearfield, source, "--channel", name), expected, atol=1e-5)
    assert "no alpha" in nearfield.fails("info", save(nearfield, MASK), "--channel", "alpha")


@pytest.mark.parametrize("name", ["in.jpg", "in.png"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(nearfield, tmp_path, name, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    save(nearfield, MASK * np.uint8(255), name, exif=exif, quality=95)
    upright = np.array(ImageOps.exif_transpose(Image.open(tmp_path / name))) > 127
    assert np.array_equal(bake(nearfield, name) < 0, upright)


@pytest.mark.parametrize(("mode", "progressive"), [("RGB", False), ("RGB", True), ("CMYK", False)])
def test_kinds_of_jpeg(nearfield, tmp_path, mode, progressive):
    picture = Image.fromarray(MASK).convert(mode)
    picture.save(tmp_path / "IN.JPEG", progressive=progressive, quality=90)
    assert np.abs(bake(nearfield, "IN.JPEG") - EXACT).mean() < 0.1
    (tmp_path / "IN.JPEG").rename(tmp_path / "misnamed.png")
    assert np.array_equal(bake(nearfield, "misnamed.png") < 0, MASK)


def test_kinds_of_array(nearfield):
    labels = MASK * (1 + np.indices(MASK.shape)[1] % 5)
    arrays = [MASK.astype(kind) for kind in ("?", "u1", "i1", ">u2", "i8", "f2", "f4", ">f8")]
    arrays += [MASK * np.uint8(255), MASK * 255, MASK * 255.0, MASK * np.uint16(65535)]
    arrays += [labels, labels.astype(np.uint8), np.asfortranarray(MASK)]
    for array in arrays:
        baked = bake(nearfield, save(nearfield, array, "in.npy"))
        assert_allclose(baked, EXACT, atol=1e-5, err_msg=str(array.dtype))
    for array, threshold in [(MASK * 900 - 500, -100), (MASK * np.uint8(50) + np.uint8(100), 120)]:
        baked = bake(nearfield, save(nearfield, array, "in.npy"), "--threshold", threshold)
        assert_allclose(baked, EXACT, atol=1e-5)
    for array, cause in [
        (np.ones(5), "2 or 3"),
        (np.ones((0, 3, 3)), "no pixels"),
        (MASK * np.nan, "NaN"),
    ]:
        assert cause in nearfield.fails("info", save(nearfield, array, "in.npy"))


def test_real_sprites(nearfield, shared_data):
    for name in ["godot-splat-grey-alpha", "kenney-enemy-palette", "kenney-player-rgba"]:
        path = shared_data / "flat" / "png" / f"{name}.png"
        alpha = np.array(Image.open(path).convert("RGBA"))[..., 3]
        assert np.array_equal(bake(nearfield, path) < 0, alpha > 127)


@pytest.mark.parametrize("name", ["in.png", "in.jpg", "in.npy"])
def test_cut_off_files(nearfield, tmp_path, name):
    save(nearfield, np.random.default_rng(1).integers(0, 256, (64, 64), np.uint8), name)
    whole = (tmp_path / name).read_bytes()
    for length in (5, 30, len(whole) // 2, len(whole) - 5):
        (tmp_path / name).write_bytes(whole[:length])
        message = nearfield.fails("bake", name, "-o", "out.png")
        assert name in message
        assert "cut off" in message
    assert set(snapshot(tmp_path)) == {name}


def test_enormous_claims(nearfield, tmp_path):
    for side, cause in [
        (2**31 - 1, "past the limit"),
        (60000, "past the limit"),
        (30000, "cut off"),
    ]:
        (tmp_path / "in.png").write_bytes(png_bytes(MASK, 0, 8, size=(side, side)))
        assert cause in nearfield.fails("bake", "in.png", "-o", "out.png")
    jpeg = (tmp_path / save(nearfield, MASK * np.uint8(255), "in.jpg")).read_bytes()
    for side, cause in [(65000, "past the limit"), (30000, "cut off")]:
        claim = jpeg.replace(
            struct.pack(">BHH", 8, *MASK.shape), struct.pack(">BHH", 8, side, side)
        )
        (tmp_path / "in.jpg").write_bytes(claim)
        assert cause in nearfield.fails("bake", "in.jpg", "-o", "out.png")


def read_texture(path):
    if path.suffix == ".npy":
        return np.load(path)
    if path.suffix == ".ktx2":
        # Its tables lack the plain RGB colour model, and the sizes of most formats.
        model = enum.Enum("ColorModel", {"RGBSDA": 1})
        strides = {"VK_FORMAT_R8_UNORM": 1, "VK_FORMAT_R8G8B8A8_UNORM": 4}
        with mock.patch.multiple(parser, ColorModel=model, get_stride=lambda f: strides[f.name]):
            image = parser.parse_path(path)
        assert (image.pixelDepth, image.kv["KTXorientation"].rstrip(b"\0")) == (0, b"rd")
        texels = np.frombuffer(image.levelImages[0].data, np.uint8)
        return texels.reshape(image.pixelHeight, image.pixelWidth, -1)
    if path.suffix == ".png":
        return np.array(Image.open(path))
    if struct.unpack_from("<2I", contents := path.read_bytes(), 128) == (61, 3):
        # OpenImageIO lacks R8_UNORM.
        return np.frombuffer(contents, np.uint8, offset=148)
    return OpenImageIO.ImageBuf(str(path)).get_pixels(OpenImageIO.UINT8)


@pytest.mark.parametrize("suffix", [".npy", ".png", ".dds", ".ktx2"])
@pytest.mark.parametrize(("kind", "channels"), [("sdf", 1), ("msdf", 3), ("mtsdf", 4)])
def test_textures_are_upright_and_load_again(nearfield, tmp_path, suffix, kind, channels):
    name = f"texture{suffix}"
    nearfield("bake", save(nearfield, MASK), "-o", name, "--format", "u8", "--type", kind)
    texels = read_texture(tmp_path / name).reshape(*MASK.shape, -1)
    assert texels.shape[2] == (4 if channels == 3 and suffix in (".dds", ".ktx2") else channels)
    assert np.abs(texels - 255 * np.clip(0.5 - EXACT / 8, 0, 1)[..., None]).max() <= 0.51
    assert sidecar(nearfield, name)["bounds"] == {"min": [0, 0], "max": [29, 21]}
    assert_allclose(bake(nearfield, name), np.clip(EXACT, -4, 4), atol=0.02)
    distances, gradients = sample(nearfield, name, 20, 19.2)
    assert_allclose([*distances, *gradients[0]], [1.2, 0, 1], atol=0.04)


@pytest.mark.parametrize("suffix", [".png", ".dds", ".ktx2"])
def test_into_alpha(nearfield, tmp_path, suffix):
    pixels = paint([200, 10, 30, 255], [0, 255, 0, 0]).astype(np.uint8)
    pixels[MASK & (np.indices(MASK.shape)[0] > 12), :3] = 5, 6, 250
    name = f"out{suffix}"
    nearfield("bake", save(nearfield, pixels), "-o", name, "--into", "alpha")
    white = read_texture(tmp_path / name)
    assert (white[..., :3] == 255).all()
    assert np.abs(white[..., 3] - 255 * np.clip(0.5 - EXACT / 8, 0, 1)).max() <= 0.51
    assert_allclose(bake(nearfield, name), np.clip(EXACT, -4, 4), atol=0.02)

    nearfield("bake", "in.png", "-o", name, "--into", "alpha", "--bleed", "--padding", 3)
    bled = read_texture(tmp_path / name)[..., :3]
    assert (bled[3:-3, 3:-3][MASK] == pixels[MASK][:, :3]).all()
    assert {tuple(colour) for colour in bled.reshape(-1, 3)} == {(200, 10, 30), (5, 6, 250)}
    assert (bled[0, 8].tolist(), bled[-1, 8].tolist()) == ([200, 10, 30], [5, 6, 250])


def test_several_inputs_share_a_box_and_range(nearfield, tmp_path):
    inputs = save(nearfield, MASK, "a.png"), save(nearfield, np.pad(MASK, 9)[:, :25], "b.png")
    report = nearfield.report(
        "bake", *inputs, "-o", "{name}.sdf.npy", "--range=full", "--format=u16"
    )
    assert [each["files"][0] for each in report["bakes"]] == ["a.sdf.npy", "b.sdf.npy"]
    shared = sidecar(nearfield, "a.sdf.npy")
    assert shared == sidecar(nearfield, "b.sdf.npy")
    assert shared["size"] == shared["bounds"]["max"] == [29, 39]
    grown = mask_distance(np.pad(MASK, [(18, 0), (0, 0)]))
    assert_allclose(bake(nearfield, "a.sdf.npy"), grown, atol=0.01)

    nearfield("bake", *inputs, "-o", "own.png", "--separate")
    assert [sidecar(nearfield, f"own_{name}")["size"] for name in inputs] == [[29, 21], [25, 39]]
    nearfield("bake", KNOT, write_obj(tmp_path / "box.obj"), "-o", "v.dds", "--res", 16)
    assert sidecar(nearfield, "v_knot.dds") == sidecar(nearfield, "v_box.dds")


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("a.png b.png -o {name}.png", 2, "would replace"),
        ("a.png x_a.png -o x.png", 2, "would replace"),
        ("a.png a.npy -o x.png", 2, "would both go to x_a.png"),
        ("a.png absent.png -o y.png", 1, "absent.png"),
        ("a.png box.obj -o y.png", 2, "2D and 3D"),
        ("a.png -o y.png --res 4,4,4", 2, "2 numbers"),
        ("a.png -o y.png --bounds 0,0,0,1,1,1", 2, "4 numbers"),
        ("a.png -o y.png --bleed", 2, "--into alpha"),
        ("a.png -o y.png --input-range 4", 2, "--as-distance"),
        ("box.obj -o y.png --res 4,4", 2, "3 numbers"),
        ("box.obj -o y.png --type msdf", 2, "2D"),
        ("box.obj -o y.png --into alpha", 2, "2D"),
        ("box.obj -o y.png --invert", 2, "--invert is for bitmaps"),
    ],
)
def test_refusals_write_nothing(nearfield, tmp_path, line, status, cause):
    for name in ("a.png", "b.png", "x_a.png", "a.npy"):
        save(nearfield, MASK, name)
    write_obj(tmp_path / "box.obj")
    before = snapshot(tmp_path)
    assert cause in nearfield.fails("bake", *line.split(), status=status)
    assert snapshot(tmp_path) == before


def test_info(nearfield):
    report = json.loads(nearfield("info", save(nearfield, MASK), "--json").stdout)
    expected = {"kind": "image", "size": [29, 21], "channel": "brightness", "hard": True}
    assert report | expected | {"inside": MASK.sum(), "problems": []} == report
