"""EXR, NRRD, VF, VDB and mip chains: other readers find the same values in the same places."""

import nrrd
import numpy as np
import OpenImageIO
import pytest
from cli_support import HIGH, LOW, box_distance, write_obj
from volume_readers import (
    DTYPES,
    LevelSet,
    cell_centres,
    cut_tiles,
    decode,
    parse_ktx2,
    read_dds_levels,
    read_ktx2_levels,
    read_picture,
    read_vf,
    run_reader,
    sidecar_of,
)

BOUNDS = {"min": [-1.7, 0.1, 1.3], "max": [3.3, 3.4, 3.2]}
STRETCHED = ["--res", "13,6,7", "--bounds", ",".join(map(str, BOUNDS["min"] + BOUNDS["max"]))]
TOLERANCES = {"f32": 1e-5, "f16": 1e-3, "u16": 1e-4, "u8": 0.02}


def bake(nearfield, name, *options):
    nearfield("bake", write_obj(nearfield.folder / "box.obj"), "-o", name, *options)
    return nearfield.folder / name


def assert_box(path, texels, centres=None):
    centres = cell_centres(BOUNDS, texels.shape) if centres is None else centres
    tolerance = TOLERANCES[sidecar_of(path)["encoding"]["format"]]
    np.testing.assert_allclose(decode(path, texels), box_distance(centres), rtol=0, atol=tolerance)


def reload(nearfield, path):
    """The distances that we read from a file."""
    nearfield("bake", path, "-o", "again.npy")
    return np.load(nearfield.folder / "again.npy")


@pytest.mark.parametrize("columns", [1, 3])
@pytest.mark.parametrize("texel_format", ["f32", "f16"])
def test_openimageio_reads_exr_sheets(nearfield, texel_format, columns):
    path = bake(nearfield, "a.exr", *STRETCHED, "--format", texel_format, "--columns", columns)
    sheet = sidecar_of(path)["sheet"]
    assert sheet["top_row"] == "max_y"
    assert OpenImageIO.ImageBuf(str(path)).spec().channelnames == ("R",)
    tiles = cut_tiles(read_picture(path), columns, sheet["rows"])[:, ::-1]
    assert_box(path, tiles[:7])
    assert (tiles[7:] == tiles[6]).all()


def save_again(path, compression="zip", tiles=0):
    picture = OpenImageIO.ImageBuf(str(path))
    picture.read(force=True)
    picture.specmod().attribute("compression", compression)
    picture.set_write_tiles(tiles, tiles)
    assert picture.write(str(path)), picture.geterror()


@pytest.mark.parametrize("compression", ["rle", "zips", "zip", "piz"])
@pytest.mark.parametrize("texel_format", ["f32", "f16"])
def test_an_exr_sheet_saved_again(nearfield, texel_format, compression):
    path = bake(nearfield, "a.exr", "--res", 41, "--format", texel_format)
    before, size = reload(nearfield, path), path.stat().st_size
    save_again(path, compression)
    assert path.stat().st_size < size
    np.testing.assert_array_equal(reload(nearfield, path), before)


def test_a_tiled_exr_is_refused(nearfield):
    path = bake(nearfield, "a.exr", "--res", 20)
    save_again(path, tiles=16)
    assert "not tiles" in nearfield.fails("info", path)


def write_flat_grid(folder, kind="sdf", shape=(5, 9)):
    """A 2D grid whose every number differs."""
    channels = {"sdf": (), "msdf": (3,), "mtsdf": (4,)}[kind]
    texels = np.random.default_rng(1).integers(-200, 200, (*shape, *channels)) / 4
    np.save(folder / "flat.npy", texels.astype("<f4"))
    (folder / "flat.npy.json").write_text(
        f'{{"format_version": 1, "size": [{shape[1]}, {shape[0]}],'
        f'"bounds": {{"min": [0, 0], "max": [{shape[1]}, {shape[0]}]}},'
        f'"encoding": {{"type": "{kind}", "format": "f32", "scale": 1, "offset": 0}}}}'
    )
    return texels


@pytest.mark.parametrize("texel_format", ["f32", "f16"])
@pytest.mark.parametrize("kind", ["sdf", "msdf", "mtsdf"])
def test_2d_exr_has_the_channels_and_rows_of_npy(nearfield, kind, texel_format):
    write_flat_grid(nearfield.folder, kind)
    options = "--type", kind, "--format", texel_format
    for source, output in [("flat.npy", "a.npy"), ("flat.npy", "a.exr"), ("a.exr", "b.npy")]:
        nearfield("bake", source, "-o", output, *options)
    expected = np.load(nearfield.folder / "a.npy")
    if kind != "sdf":
        assert (expected[..., 0] != expected[..., 2]).any()
    np.testing.assert_array_equal(read_picture(nearfield.folder / "a.exr"), expected)
    np.testing.assert_array_equal(np.load(nearfield.folder / "b.npy"), expected)


@pytest.mark.parametrize("texel_format", ["f32", "u16", "u8"])
def test_pynrrd_reads_nrrd(nearfield, texel_format):
    path = bake(nearfield, "a.nrrd", *STRETCHED, "--format", texel_format)
    texels, header = nrrd.read(str(path), index_order="C")
    cells = np.moveaxis(np.indices(texels.shape)[::-1], 0, -1)
    assert_box(path, texels, header["space origin"] + cells @ header["space directions"])


def test_nrrd_saved_again_by_pynrrd(nearfield):
    path = bake(nearfield, "a.nrrd", *STRETCHED, "--format", "u16")
    before = reload(nearfield, path)
    texels, header = nrrd.read(str(path))
    nrrd.write(str(path), texels, header)
    np.testing.assert_array_equal(reload(nearfield, path), before)
    path.write_bytes(path.read_bytes().replace(b"\n\n", b"\n\n\n", 1))
    assert "empty line" in nearfield.fails("info", path)
    nrrd.write(str(path), texels.astype(">u2"), header)
    assert "little-endian" in nearfield.fails("info", path)
    nrrd.write(str(path), texels, header | {"encoding": "gzip"})
    assert "must be raw" in nearfield.fails("info", path)


def test_vf(nearfield):
    path = bake(nearfield, "a.vf", *STRETCHED)
    assert_box(path, read_vf(path))


@pytest.mark.parametrize(
    ("options", "band_in_cells"),
    [
        (["--res", 61], 3),
        (["--res", 45, "--range", 11], 5.5),
        (STRETCHED, 3),
        # The box cuts the shape, which has a whole node of 128³ inside it.
        (["--voxel", 0.005, "--bounds", "2.3,1,2.1,3.1,1.66,2.76"], 3),
        # Past one upper node.
        (["--voxel", 0.0009, "--bounds", "-1.01,1,2.99,3.01,1.01,3.01"], 3),
        (["--res", 16, "--bounds", "10,10,10,11,11,11"], 3),
    ],
    ids=["default", "range", "stretched", "cut", "long", "empty"],
)
def test_openvdb_reads_level_sets(nearfield, options, band_in_cells):
    path = bake(nearfield, "a.vdb", *options)
    grid = LevelSet(path)
    facts, band = grid.facts, grid.facts["background"]
    assert (facts["name"], facts["class"]) == ("surface", "level set")
    assert facts["map"] == ("" if options is STRETCHED else "Uniform") + "ScaleTranslateMap"
    centres = cell_centres(sidecar_of(path)["bounds"], grid.values.shape)
    np.testing.assert_allclose(grid.centres, centres, rtol=0, atol=1e-9)
    assert band == pytest.approx(band_in_cells * (centres[1, 1, 1] - centres[0, 0, 0]).max())
    expected = box_distance(grid.centres).clip(-band, band)
    np.testing.assert_allclose(grid.values, expected, rtol=0, atol=band / 3000)
    assert (grid.with_border != band).sum() == (grid.values != band).sum()

    active = np.argwhere(np.abs(grid.values) < np.float32(band))[:, ::-1]
    assert facts["active"] == facts["metadata"]["file_voxel_count"] == len(active)
    if len(active):
        box = [list(active.min(axis=0)), list(active.max(axis=0))]
        assert facts["active_box"] == box
        assert [facts["metadata"][f"file_bbox_{end}"] for end in ("min", "max")] == box
    np.testing.assert_allclose(reload(nearfield, path), grid.values, rtol=0, atol=band / 1e6)


def test_a_level_set_is_sparse_and_openvdb_meshes_it(nearfield):
    path = bake(nearfield, "a.vdb", "--res", 256)
    grid = LevelSet(path)
    assert path.stat().st_size < grid.values.nbytes / 4
    cell = (HIGH - LOW).max() / 224
    assert np.abs(box_distance(grid.surface)).max() < cell / 2
    np.testing.assert_allclose(grid.surface.min(axis=0), LOW, atol=cell / 2)
    np.testing.assert_allclose(grid.surface.max(axis=0), HIGH, atol=cell / 2)


def test_clamped_distances_do_not_become_part_of_a_band(nearfield):
    source = bake(nearfield, "a.png", "--res", 64, "--range", 4)
    nearfield("bake", source, "-o", "b.vdb")
    grid = LevelSet(nearfield.folder / "b.vdb")
    cell = (HIGH - LOW).max() / 56
    assert grid.facts["active"] == (np.abs(box_distance(grid.centres)) < 2 * cell).sum()


MIP_SHAPES = [(7, 6, 13), (3, 3, 6), (1, 1, 3), (1, 1, 1)]


@pytest.mark.parametrize("texel_format", ["f32", "f16"])
def test_openscenegraph_reads_dds_mips(nearfield, texel_format):
    path = bake(nearfield, "a.dds", *STRETCHED, "--format", texel_format, "--mips")
    levels = read_dds_levels(path)
    assert [level.shape for level in levels] == MIP_SHAPES
    for level in levels:
        assert_box(path, level)


@pytest.mark.parametrize(("texel_format", "name"), [("u16", "R16_UNORM"), ("u8", "R8_UNORM")])
def test_nvidia_reads_the_header_of_integer_dds_mips(nearfield, texel_format, name):
    """OpenSceneGraph takes the one for f16, and does not know the other."""
    path = bake(nearfield, "a.dds", *STRETCHED, "--format", texel_format, "--mips")
    header = run_reader("libnvtt-bin", "nvddsinfo", path)
    for fact in ["Width: 13", "Height: 6", "Depth: 7", "Mipmap count: 4", "DDSD_MIPMAPCOUNT"]:
        assert fact in header
    for fact in ["DDSCAPS_MIPMAP", "DDSCAPS2_VOLUME", f"({name})", "(TEXTURE3D)"]:
        assert fact in header
    ends = np.cumsum([np.prod(shape) for shape in MIP_SHAPES])
    levels = np.split(np.fromfile(path, DTYPES[texel_format], offset=148), ends[:-1])
    for level, shape in zip(levels, MIP_SHAPES, strict=True):
        assert_box(path, level.reshape(shape))


@pytest.mark.parametrize("compression", ["none", "zstd"])
@pytest.mark.parametrize("texel_format", DTYPES)
def test_ktx2_mips(nearfield, texel_format, compression):
    options = *STRETCHED, "--format", texel_format, "--compress", compression
    path = bake(nearfield, "a.ktx2", *options, "--mips")
    levels = read_ktx2_levels(path)
    assert [level.shape for level in levels] == MIP_SHAPES
    for level in levels:
        assert_box(path, level)
    # The specification wants the smallest first, with no more padding than aligns them.
    alignment = 4 if compression == "none" else 1
    offsets, lengths, _ = np.array(parse_ktx2(path).levelIndices).T
    assert list(-(-(offsets + lengths)[1:] // alignment) * alignment) == list(offsets[:-1])
    assert offsets[0] + lengths[0] == path.stat().st_size
    np.testing.assert_array_equal(
        reload(nearfield, path), reload(nearfield, bake(nearfield, "b.ktx2", *options))
    )


def test_every_mip_level_has_the_same_shape(nearfield):
    """A shell's thickness follows the cells, but only those of the largest level."""
    card = write_obj(nearfield.folder / "card.obj", np.eye(3) * 4, [[0, 1, 2]])
    nearfield("bake", card, "-o", "a.ktx2", "--res", 32, "--mips", "--keep-thin")
    nearfield("bake", card, "-o", "b.ktx2", "--res", 32, "--mips", "--sign", "none")
    shells, plain = (read_ktx2_levels(nearfield.folder / name) for name in ("a.ktx2", "b.ktx2"))
    for shell, unsigned in zip(shells, plain, strict=True):
        np.testing.assert_allclose(unsigned - shell, 0.75 * 4 / 28, atol=1e-5)


def test_2d_mips(nearfield):
    texels = write_flat_grid(nearfield.folder, shape=(4, 8))
    assert nearfield.report("bake", "flat.npy", "-o", "a.ktx2", "--mips")["levels"] == 4
    levels = read_ktx2_levels(nearfield.folder / "a.ktx2")
    assert [level.shape[1:] for level in levels] == [(4, 8), (2, 4), (1, 2), (1, 1)]
    np.testing.assert_allclose(levels[1][0], texels.reshape(2, 2, 4, 2).mean(axis=(1, 3)))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("box.obj -o a.exr --format u8", "use f16 or f32"),
        ("box.obj -o a.nrrd --format f16", "use u8 or u16 or f32"),
        ("box.obj -o a.vf --format f16", "use f32"),
        ("box.obj -o a.vdb --inside positive", "plain distances"),
        ("box.obj -o a.png --mips", "only .dds and .ktx2"),
        ("box.obj -o a.vf --res 65536,1,1", "65535"),
        ("flat.npy -o a.vdb", "is 2D"),
        ("flat.npy -o a.nrrd", "is 2D"),
        ("flat.npy -o a.vf", "is 2D"),
    ],
)
def test_what_a_type_cannot_hold_is_refused(nearfield, arguments, cause):
    write_obj(nearfield.folder / "box.obj")
    write_flat_grid(nearfield.folder)
    assert cause in nearfield.fails("bake", *arguments.split(), status=2)
    assert len(list(nearfield.folder.iterdir())) == 3
