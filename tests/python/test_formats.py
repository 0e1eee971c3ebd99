"""Other people's readers get our values back from our volumes, and we read theirs."""

import enum
import struct

import numpy as np
import pytest
import zstandard
from cli_support import box_distance, write_obj
from image_support import png_bytes
from PIL import Image
from pyktx2 import parser
from volume_readers import DTYPES, read_picture, sidecar_of

SIZE = [13, 6, 7]
LOW, HIGH = np.array([-1.7, 0.1, 1.3]), np.array([3.3, 3.4, 3.2])
CELLS = np.moveaxis(np.indices(SIZE[::-1])[::-1], 0, -1)
CENTRES = LOW + (CELLS + 0.5) * (HIGH - LOW) / SIZE


def bake(nearfield, name, texel_format, *options):
    """Bakes the box off centre. Returns the path."""
    write_obj(nearfield.folder / "box.obj")
    bounds = ",".join(map(str, [*LOW, *HIGH]))
    grid = ["--res", ",".join(map(str, SIZE)), "--bounds", bounds, "--format", texel_format]
    nearfield("bake", "box.obj", "-o", name, *grid, *options)
    return nearfield.folder / name


def assert_box(path, texels):
    """That the texels, decoded as the sidecar says, are the box's distances."""
    encoding = sidecar_of(path)["encoding"]
    assert texels.dtype == DTYPES[encoding["format"]]
    assert texels.shape == tuple(SIZE[::-1])
    steps = np.iinfo(texels.dtype).max if texels.dtype.kind == "u" else None
    distances = encoding["offset"] + encoding["scale"] * texels.astype(float) / (steps or 1)
    rounding = abs(encoding["scale"]) / steps if steps else np.finfo(texels.dtype).eps
    np.testing.assert_allclose(distances, box_distance(CENTRES), rtol=0, atol=rounding + 1e-5)


def tiles_of(path, picture):
    """Every tile of a sheet, spare ones included, indexed by z, y, x."""
    sheet = sidecar_of(path)["sheet"]
    assert sheet["top_row"] == "max_y"
    tiles = picture.reshape(sheet["rows"], SIZE[1], sheet["columns"], SIZE[0]).swapaxes(1, 2)
    return tiles.reshape(-1, SIZE[1], SIZE[0])[:, ::-1]


@pytest.mark.parametrize("texel_format", DTYPES)
def test_numpy_reads_npy(nearfield, texel_format):
    path = bake(nearfield, "a.npy", texel_format)
    assert_box(path, np.load(path))


def test_openimageio_reads_u16_dds_to_eight_bits(nearfield):
    """It opens none of our other DDS formats, and Pillow opens none at all."""
    texels = np.load(bake(nearfield, "a.npy", "u16"))
    pixels = read_picture(bake(nearfield, "a.dds", "u16"))
    np.testing.assert_allclose(pixels, texels / 257, rtol=0, atol=1)


@pytest.mark.parametrize(
    ("texel_format", "dxgi_format"), [("f32", 41), ("f16", 54), ("u16", 56), ("u8", 61)]
)
def test_dds_has_the_layout_that_direct3d_documents(nearfield, texel_format, dxgi_format):
    path = bake(nearfield, "a.dds", texel_format)
    dtype = np.dtype(DTYPES[texel_format])
    width, height, depth = SIZE
    header = struct.pack(
        "<4s7I44x", b"DDS ", 124, 0x80100F, height, width, width * dtype.itemsize, depth, 1
    )
    header += struct.pack("<2I4s20x2I12x", 32, 4, b"DX10", 0x1008, 0x200000)
    header += struct.pack("<5I", dxgi_format, 4, 0, 1, 0)
    assert path.read_bytes()[:148] == header
    assert_box(path, np.fromfile(path, dtype, offset=148).reshape(depth, height, width))


@pytest.mark.parametrize("compression", ["none", "zstd"])
@pytest.mark.parametrize(
    ("texel_format", "vk_format", "sample"),
    [
        ("f32", "R32_SFLOAT", struct.pack("<HBB4xff", 0, 31, 0xC0, -1, 1)),
        ("f16", "R16_SFLOAT", struct.pack("<HBB4xff", 0, 15, 0xC0, -1, 1)),
        ("u16", "R16_UNORM", struct.pack("<HBB4xII", 0, 15, 0, 0, 65535)),
        ("u8", "R8_UNORM", struct.pack("<HBB4xII", 0, 7, 0, 0, 255)),
    ],
    ids=DTYPES,
)
def test_pyktx2_reads_ktx2(nearfield, monkeypatch, texel_format, vk_format, sample, compression):
    # Its tables lack the plain RGB colour model, and the sizes of one-channel formats.
    dtype = np.dtype(DTYPES[texel_format])
    monkeypatch.setattr(parser, "ColorModel", enum.Enum("ColorModel", {"RGBSDA": 1}))
    monkeypatch.setattr(parser, "get_stride", lambda _: dtype.itemsize)
    path = bake(nearfield, "a.ktx2", texel_format, "--compress", compression)
    file = parser.parse_path(path)
    assert file.vkFormat.name == f"VK_FORMAT_{vk_format}"
    assert file.dfd[0].transferFunction.name == "KHR_DF_TRANSFER_LINEAR"
    assert (file.typeSize, file.dfd[0].bytesPlane0) == (dtype.itemsize, dtype.itemsize)
    assert file.dfd[1] == [sample]
    assert file.kv == {"KTXorientation": b"ruo\0", "KTXwriter": b"Nearfield\0"}

    ((offset, length, raw_length),) = file.levelIndices
    assert offset + length == path.stat().st_size
    if compression == "zstd":
        assert file.supercompressionScheme.name == "Zstandard"
        data = zstandard.decompress(path.read_bytes()[offset:])
    else:
        data = b"".join(image.data for image in file.levelImages)
    assert len(data) == raw_length
    shape = file.pixelDepth, file.pixelHeight, file.pixelWidth
    assert_box(path, np.frombuffer(data, dtype).reshape(shape))


@pytest.mark.parametrize("options", [[], ["--columns", 1], ["--columns", 4], ["--columns", 9]])
@pytest.mark.parametrize("texel_format", ["u8", "u16"])
def test_pillow_and_openimageio_read_sheets(nearfield, texel_format, options):
    path = bake(nearfield, "a.png", texel_format, *options)
    with Image.open(path) as image:
        assert image.info["gamma"] == 1
        picture = np.asarray(image)
    assert_box(path, tiles_of(path, picture)[: SIZE[2]])
    np.testing.assert_array_equal(read_picture(path), picture)


@pytest.mark.parametrize(("inside", "far_outside"), [("negative", 0), ("positive", 255)])
def test_spare_tiles_are_far_outside(nearfield, inside, far_outside):
    path = bake(nearfield, "a.png", "u8", "--columns", 3, "--inside", inside)
    tiles = tiles_of(path, read_picture(path))
    assert len(tiles) == 9
    assert (tiles[7:] == far_outside).all()


@pytest.mark.parametrize(("side", "columns", "rows"), [(16, 4, 4), (32, 8, 4), (23, 5, 5)])
def test_default_sheet_has_no_spare_tiles_unless_it_would_be_long(nearfield, side, columns, rows):
    write_obj(nearfield.folder / "box.obj")
    nearfield("bake", "box.obj", "-o", "a.png", "--res", side, "--cube")
    sidecar = sidecar_of(nearfield.folder / "a.png")
    assert (sidecar["sheet"]["columns"], sidecar["sheet"]["rows"]) == (columns, rows)
    assert sidecar["encoding"]["format"] == "u8"


def test_sidecar(nearfield):
    span = 8 * (HIGH - LOW)[1] / SIZE[1]
    encoding = {"format": "u8", "scale": -span, "offset": span / 2, "span": span, "range": 8}
    assert sidecar_of(bake(nearfield, "a.dds", "u8", "--range", 8)) == {
        "format_version": 1,
        "size": SIZE,
        "bounds": {"min": list(LOW), "max": list(HIGH)},
        "encoding": pytest.approx(encoding),
    }


def sample(nearfield, source, points, version=None):
    with (nearfield.folder / "points.npy").open("wb") as file:
        np.lib.format.write_array(file, points, version)
    nearfield("sample", source, "--points", "points.npy", "-o", "distances.npy")
    return np.load(nearfield.folder / "distances.npy")


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize(
    ("texel_format", "dtype"),
    [("f32", ">f4"), ("f32", "<f8"), ("f16", ">f2"), ("f16", ">f8"), ("u16", ">u2"), ("u8", "<i8")],
)
def test_a_volume_saved_again_by_numpy(nearfield, texel_format, dtype, order):
    path = bake(nearfield, "a.npy", texel_format)
    before = sample(nearfield, path, CENTRES.reshape(-1, 3))
    np.save(path, np.load(path).astype(dtype, order=order))
    np.testing.assert_array_equal(sample(nearfield, path, CENTRES.reshape(-1, 3)), before)


def test_a_sheet_saved_again_by_pillow(nearfield):
    path = bake(nearfield, "a.png", "u16")
    before = sample(nearfield, path, CENTRES.reshape(-1, 3))
    with Image.open(path) as image:
        image.copy().save(path, optimize=True)
    np.testing.assert_array_equal(sample(nearfield, path, CENTRES.reshape(-1, 3)), before)
    path.write_bytes(png_bytes(read_picture(path), 0, 16, interlaced=True))
    np.testing.assert_array_equal(sample(nearfield, path, CENTRES.reshape(-1, 3)), before)
    Image.new("RGB", image.size).save(path)
    assert "greyscale" in nearfield.fails("info", path)


def test_a_sheet_of_many_strips_may_be_taller_than_any_image(nearfield):
    grid = ["-e", "length(p) - 1.0", "--res", "3,300,300", "--format", "u16", "--range", 600]
    nearfield("bake", *grid, "-o", "a.png", "--columns", 1)
    nearfield("bake", *grid, "-o", "a.npy")
    sheet = read_picture(nearfield.folder / "a.png").reshape(300, 300, 3)
    np.testing.assert_array_equal(sheet[:, ::-1], np.load(nearfield.folder / "a.npy"))
    points = np.random.default_rng(1).uniform(-1, 1, (100, 3))
    from_sheet = sample(nearfield, "a.png", points)
    np.testing.assert_array_equal(from_sheet, sample(nearfield, "a.npy", points))


@pytest.mark.parametrize(
    ("texel_format", "change", "cause"),
    [
        ("f32", lambda texels: texels[1:], "size does not match its sidecar"),
        ("f32", lambda texels: texels[0], "size does not match its sidecar"),
        ("f32", lambda texels: texels.astype("u1"), "format does not match its sidecar"),
        ("f16", lambda texels: np.full_like(texels, np.inf), "not a finite"),
        ("u8", lambda texels: texels.astype(int) + 256, "does not fit"),
        ("u8", lambda texels: texels.astype(int) - 256, "does not fit"),
    ],
)
def test_a_volume_that_numpy_spoiled(nearfield, texel_format, change, cause):
    path = bake(nearfield, "a.npy", texel_format)
    np.save(path, change(np.load(path)))
    assert cause in nearfield.fails("info", path)


@pytest.mark.parametrize(("order", "version"), [("C", (1, 0)), ("F", (2, 0)), ("C", (3, 0))])
@pytest.mark.parametrize("dtype", ["<f2", "<f4", ">f4", "<f8", ">f8", "i1", ">i2", "<i8", "<u4"])
def test_points_of_any_type(nearfield, dtype, order, version):
    lowest = 0 if "u" in dtype else -6
    points = np.random.default_rng(1).uniform(lowest, 6, (12000, 3)).astype(dtype, order=order)
    distances = sample(nearfield, write_obj(nearfield.folder / "box.obj"), points, version)
    np.testing.assert_allclose(distances, box_distance(points), rtol=0, atol=1e-5)


def test_no_points(nearfield):
    distances = sample(nearfield, write_obj(nearfield.folder / "box.obj"), np.zeros((0, 3)))
    assert (distances.shape, distances.dtype) == ((0,), np.float32)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (np.zeros((3, 5)), "3 x 5"),
        (np.zeros(3), "N x 3"),
        (np.zeros((2, 3), complex), "plain floats or integers"),
        (np.zeros(2, "f4,f4,f4"), "plain floats or integers"),
        (np.array([[0, 0, 0], [0, np.nan, 0]]), "index 1"),
    ],
)
def test_points_that_are_refused(nearfield, points, cause):
    box = write_obj(nearfield.folder / "box.obj")
    np.save(nearfield.folder / "points.npy", points)
    message = nearfield.fails("sample", box, "--points", "points.npy", "-o", "distances.npy")
    assert "points.npy" in message
    assert cause in message
