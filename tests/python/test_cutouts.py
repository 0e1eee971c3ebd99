"""Where a material's alpha says that there is no surface, there is none."""

import base64

import numpy as np
import pytest
from asset_writers import (
    CARD,
    CARD_FACES,
    CARD_OBJ,
    CARD_UVS,
    CENTRE,
    RADIUS,
    SIDE,
    Gltf,
    assert_disc,
    box_of,
    disc_alpha,
    disc_distance,
    encode,
    fbx_card,
    in_alpha,
    put,
    unsigned,
)
from cli_support import BOX_CORNERS, HIGH, LOW, bake, box_distance
from mesh_writers import binary_fbx
from PIL import Image

DISC = encode(in_alpha(disc_alpha()))
GREY_DISC = Image.fromarray(disc_alpha())
RAMP = encode(in_alpha(np.tile(np.arange(256, dtype=np.uint8), (4, 1))))


def card(nearfield, image=DISC, uvs=CARD_UVS, **material):
    made = Gltf()
    return made.card(made.masked(image, **material), uvs).save(nearfield)


def area(nearfield, source, *options):
    return nearfield.report("info", source, *options)["area"]


@pytest.mark.parametrize(("side", "soft"), [(16, True), (64, False), (256, True), (2048, False)])
def test_a_disc_in_alpha_gives_the_distance_to_the_disc(nearfield, side, soft):
    source = card(nearfield, encode(in_alpha(disc_alpha(side, soft)), compress_level=1))
    assert_disc(nearfield, source, texel=1 / side)
    volume = bake(nearfield, "--res", 64, "--bounds", "0,0,-0.25,1,1,0.25", source=source)
    wanted = disc_distance(volume.centres) - 0.75 * volume.voxel[0]
    np.testing.assert_allclose(volume.texels, wanted, rtol=0, atol=1 / side)


@pytest.mark.parametrize(
    ("material", "kept"),
    [
        ({}, 0.5),
        ({"alphaCutoff": 0.25}, 0.75),
        ({"alphaCutoff": 0.4, "factor": 0.5}, 0.2),
        ({"alphaCutoff": 0}, 1),
        ({"alphaMode": "BLEND", "alphaCutoff": 0.9}, 0.5),
        ({"alphaMode": "OPAQUE", "factor": 0}, 1),
    ],
)
def test_modes_cutoffs_and_factors(nearfield, material, kept):
    source = card(nearfield, RAMP, **material)
    assert area(nearfield, source) == pytest.approx(kept, abs=1 / 256)
    assert area(nearfield, source, "--cutouts", "off") == pytest.approx(1)


@pytest.mark.parametrize(
    ("wrap", "stretches"),
    [
        (10497, [(-0.5, 0), (0.5, 1), (1.5, 2)]),
        (33071, [(0.5, 2)]),
        (33648, [(-1, -0.5), (0.5, 1.5)]),
    ],
)
def test_wrapping(nearfield, wrap, stretches):
    source = card(nearfield, RAMP, CARD_UVS * [3, 1] - [1, 0], sampler={"wrapS": wrap})
    u = np.linspace(-1, 2, 200)
    wanted = np.min([np.maximum(np.maximum(low - u, u - high), 0) for low, high in stretches], 0)
    points = np.stack([(u + 1) / 3, np.full_like(u, 0.5), np.zeros_like(u)], 1)
    np.testing.assert_allclose(3 * unsigned(nearfield, source, points), wanted, atol=1 / 256)


def test_texture_transform_and_coordinate_sets(nearfield):
    """As in Khronos's TextureTransformTest, a positive angle turns the picture clockwise."""
    angle, scale, offset = 0.7, np.array([2, 0.5]), np.array([0.3, -0.2])
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    before = np.linalg.solve(turn * scale, (CARD_UVS - offset).T).T
    transform = {"rotation": angle, "scale": [*scale], "offset": [*offset], "texCoord": 2}
    made = Gltf()
    reference = {"texCoord": 1, "extensions": {"KHR_texture_transform": transform}}
    made.card(made.masked(DISC, reference=reference), TEXCOORD_1=CARD_UVS, TEXCOORD_2=before)
    assert_disc(nearfield, made.save(nearfield))

    made = Gltf()
    integers = made.accessor(CARD_UVS, "<u2", normalized=True)
    made.card(made.masked(DISC, reference={"texCoord": 1}), 1 - CARD_UVS, TEXCOORD_1=integers)
    assert_disc(nearfield, made.save(nearfield))


@pytest.mark.parametrize(("textured", "kept"), [(False, 0.5), (True, 1 - 0.5**0.5)])
def test_vertex_alpha(nearfield, textured, kept):
    made = Gltf()
    colours = made.accessor(CARD[:, [1, 1, 1, 0]], "u1", normalized=True)
    made.card(made.masked(RAMP) if textured else {"alphaMode": "MASK"}, COLOR_0=colours)
    assert box_of(nearfield, made.save(nearfield))[0, 0] == pytest.approx(1 - kept, abs=0.015)
    assert area(nearfield, "asset.glb") == pytest.approx(kept, abs=1 / 256)


def test_colours_without_alpha_hide_nothing(nearfield):
    made = Gltf()
    made.card(made.masked(encode(GREY_DISC, "JPEG")), COLOR_0=np.zeros((4, 3)))
    report = nearfield.report("info", made.save(nearfield))
    assert (report["triangles"], report["missing"], report["cutouts"]["materials"]) == (2, [], [])


def test_pixel_art_keeps_its_squares(nearfield):
    alpha = np.zeros((8, 8), np.uint8)
    alpha[1, 2] = alpha[2, 3] = alpha[5:7, 1:5] = 255
    source = card(nearfield, encode(in_alpha(alpha)), sampler={"magFilter": 9728})
    assert area(nearfield, source) == pytest.approx(10 / 64, rel=0.05)


def glass(factor, mode="BLEND"):
    colours = {"baseColorFactor": [1, 1, 1, factor]}
    return {"name": "Glass", "alphaMode": mode, "pbrMetallicRoughness": colours}


def test_glass_is_no_surface_unless_it_is_all(nearfield):
    made = Gltf()
    made.node(made.primitive(material=glass(0.2)))
    assert nearfield.report("info", made.save(nearfield))["triangles"] == 12
    made.node(made.primitive(BOX_CORNERS + 9, material=glass(0.5)))
    report = nearfield.report("info", made.save(nearfield))
    assert (report["bounds"]["min"], report["cutouts"]["removed"]) == (list(LOW + 9), 12)

    made = Gltf()
    made.node(made.primitive(material=glass(0.2, "MASK")))
    assert "every face is transparent" in nearfield.fails("info", made.save(nearfield))


def test_a_solid_beside_a_leaf_in_one_atlas_stays_solid(nearfield):
    made = Gltf()
    material = made.masked(DISC)
    spot = np.tile([CENTRE[0], 1 - CENTRE[1]], (8, 1)) + BOX_CORNERS[:, :2] / 50
    made.node(made.primitive(material=material, TEXCOORD_0=spot))
    volume = bake(nearfield, "--res", 32, source=made.card(material).save(nearfield))
    inside = box_distance(volume.centres) < 0
    np.testing.assert_allclose(
        volume.texels[inside], box_distance(volume.centres)[inside], atol=1e-4
    )


def test_a_cage_is_hollow(nearfield):
    made = Gltf()
    uvs = ((BOX_CORNERS - LOW) / (HIGH - LOW))[:, :2]
    made.node(
        made.primitive(material=made.masked(encode(in_alpha(255 - disc_alpha()))), TEXCOORD_0=uvs)
    )
    volume = bake(nearfield, "--res", 32, source=made.save(nearfield))
    assert (volume.texels[box_distance(volume.centres) < -volume.voxel[0]] > 0).all()


def test_gltf_images_in_uris(nearfield):
    assert_disc(
        nearfield, card(nearfield, "data:image/png;base64," + base64.b64encode(DISC).decode())
    )
    put(nearfield, "maps/thé leaf.png", DISC)
    assert_disc(nearfield, card(nearfield, "maps/th%C3%A9%20leaf.png"))


def obj_card(nearfield, statements, folder=""):
    put(nearfield, f"{folder}card.mtl", f"newmtl Other\nmap_d no.png\nnewmtl Leaf\n{statements}\n")
    return put(nearfield, f"{folder}card.obj", CARD_OBJ)


def with_alpha(image, alpha):
    copy = image.convert("RGB")
    copy.putalpha(alpha)
    return copy


MAPS = {
    "alpha.png": DISC,
    "grey.png": encode(GREY_DISC),
    "deep.png": encode(Image.fromarray(disc_alpha().astype(np.uint16) * 257)),
    "opaque alpha.png": encode(with_alpha(GREY_DISC, 255)),
    "grey.jpg": encode(GREY_DISC.convert("RGB"), "JPEG", quality=90),
    "alpha.tga": encode(in_alpha(disc_alpha()), "TGA"),
    "runs.tga": encode(in_alpha(disc_alpha()), "TGA", rle=True, orientation=1),
    "grey.tga": encode(GREY_DISC, "TGA", rle=True),
    "palette.tga": encode(GREY_DISC.convert("RGB").quantize(), "TGA"),
    "unpainted alpha.tga": encode(with_alpha(GREY_DISC, 0), "TGA"),
}


@pytest.mark.parametrize("name", MAPS)
def test_opacity_maps(nearfield, name):
    put(nearfield, name, MAPS[name])
    assert_disc(nearfield, obj_card(nearfield, f"d 0.0\nmap_d {name}"))


@pytest.mark.parametrize(
    ("written", "actual"),
    [
        (r"Maps\Leaf.PNG", "mesh/maps/leaf.png"),
        (r"C:\\Users\\Ann Lee\\tree\\leaf.png", "mesh/leaf.png"),
        ("/Users/ann/work/maps/leaf.png", "mesh/maps/leaf.png"),
        (r"..\..\art\leaf.png", "mesh/Textures/leaf.png"),
        ("leaf.png", "textures/leaf.png"),
        ("../art/leaf.png", "art/leaf.png"),
        ('"my #1 leaf.png" # final', "mesh/my #1 leaf.png"),
        ("-bm 1 -blendu off 2.png # final", "mesh/2.png"),
        ("leaf.psd", "mesh/leaf.png"),
    ],
)
def test_paths_as_tools_write_them(nearfield, written, actual):
    put(nearfield, actual, DISC)
    assert_disc(nearfield, obj_card(nearfield, f"map_d {written}", "mesh/"))


def test_an_absolute_path_and_a_library_elsewhere(nearfield):
    put(nearfield, "a/leaf.png", DISC)
    assert_disc(nearfield, obj_card(nearfield, f"map_d {nearfield.folder}/a/leaf.png", "b/c/"))
    put(nearfield, "a/my lib.mtl", "newmtl Leaf\r\nmap_d leaf.png\r\n")
    assert_disc(nearfield, put(nearfield, "x.obj", CARD_OBJ.replace("card.mtl", r"a\my lib.mtl")))
    put(nearfield, "a/renamed.mtl", "newmtl Leaf\nmap_d leaf.png")
    assert_disc(nearfield, put(nearfield, "a/renamed.obj", CARD_OBJ.replace("/1 ", "/-4/1 ")))


def test_map_options(nearfield):
    blue = np.dstack([255 - disc_alpha(), 255 - disc_alpha(), disc_alpha()])
    put(nearfield, "leaf.png", encode(Image.fromarray(blue)))
    source = obj_card(nearfield, "map_d -imfchan b -s 2 2 1 -o -0.5 -0.2 -clamp on leaf.png")
    assert_disc(nearfield, source, (CENTRE + np.array([0.5, 0.2])) / 2, RADIUS / 2, 0.5 / SIDE)


def test_a_colour_map_is_no_opacity_map(nearfield):
    put(nearfield, "leaf.png", DISC)
    put(nearfield, "bark.png", encode(GREY_DISC))
    for statements in ["map_Kd leaf.png\nd 0.1", "map_d bark.png\nmap_Kd bark.png"]:
        assert area(nearfield, obj_card(nearfield, statements)) == 1
    assert (
        area(
            nearfield, put(nearfield, "a.fbx", binary_fbx(fbx_card("bark.png", colours="bark.png")))
        )
        == 1
    )


@pytest.mark.parametrize("slot", ["TransparentColor", "TransparencyFactor"])
def test_fbx_opacity_maps(nearfield, slot):
    records = fbx_card(r"D:\art\leaf.png", slot, embedded=DISC)
    assert_disc(nearfield, put(nearfield, "inside.fbx", binary_fbx(records)))
    put(nearfield, "beside.fbm/leaf.png", encode(GREY_DISC))
    assert_disc(
        nearfield, put(nearfield, "beside.fbx", binary_fbx(fbx_card(r"D:\art\leaf.png", slot)))
    )


@pytest.mark.parametrize(("creator", "scaling"), [("FBX SDK", 0.8), ("Blender (stable)", 1.25)])
def test_fbx_texture_placement(nearfield, creator, scaling):
    settings = [("Scaling", scaling, scaling, 1.0), ("Translation", 0.1, 0.2, 0.0)]
    records = fbx_card("leaf.png", embedded=DISC, settings=settings)
    records[0][2].append(("Creator", [creator], []))
    source = put(nearfield, "a.fbx", binary_fbx(records))
    assert_disc(nearfield, source, (CENTRE - np.array([0.1, 0.2])) / 0.8, RADIUS / 0.8)


# The card, encoded by Draco with its coordinates, and with each vertex wholly on joint 1.
DRACO_CARD = base64.b64decode(
    "RFJBQ08CAgEBAAAABAIAAgAAAR//AREB/wAABAMJAgEHBAIEAAUECQQABgAJAwAIAAEAAgAAAAAAAIA/AACAPwAAAAAA"
    "AAAAAAAAAAAAgD8AAIA/AAEBAAIDAUABAAEAAAAAAAEAAAAAAIA/AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAA"
    "gD8AAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAAAAAAAAAEBAAMDASABIAMAIISYkAAAAAAA/z8AAAAAAAAAAAAAAAAAAAAA"
    "gD8O"
)


def test_a_skinned_card_in_draco(nearfield):
    made = Gltf()
    joints = made.accessor(np.zeros((4, 4)), "u1")
    made.card(made.masked(DISC), JOINTS_0=joints, WEIGHTS_0=np.zeros((4, 4)))
    for accessor in made.document["accessors"]:
        del accessor["bufferView"]
    streams = {"POSITION": 8, "TEXCOORD_0": 7, "JOINTS_0": 5, "WEIGHTS_0": 6}
    draco = {"bufferView": made.view(DRACO_CARD), "attributes": streams}
    made.document["meshes"][0]["primitives"][0]["extensions"] = {
        "KHR_draco_mesh_compression": draco
    }
    skin = {"joints": [made.node(), made.node(translation=[0.25, 0, 0])]}
    made.document["nodes"][0]["skin"] = made.add("skins", skin)
    assert_disc(nearfield, made.save(nearfield), CENTRE + np.array([0.25, 0]))


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (None, "no such file"),
        (DISC[:200], "cut off"),
        (MAPS["runs.tga"][:200], "cut off"),
        (encode(GREY_DISC, "BMP"), "not a PNG, JPEG or TGA"),
    ],
    ids=["absent", "png", "tga", "bmp"],
)
def test_a_missing_texture_is_named_and_counts_as_opaque(nearfield, contents, cause):
    if contents:
        put(nearfield, "leaf.png", contents)
    fbx = put(nearfield, "card.fbx", binary_fbx(fbx_card("leaf.png")))
    for source in [
        card(nearfield, "leaf.png", factor=0.1),
        obj_card(nearfield, "map_d leaf.png"),
        fbx,
    ]:
        report = nearfield.report("info", source)
        (missing,) = report["missing"]
        assert (report["area"], missing["name"]) == (1, "leaf.png")
        assert cause in missing["cause"]
        assert f"warning: {source}: leaf.png: " in nearfield("bake", source, "-o", "a.npy").stderr
    assert not nearfield("bake", fbx, "-o", "a.npy", "--quiet").stderr


def test_a_missing_library_is_named(nearfield):
    assert (
        "card.mtl: no such file" in nearfield("info", put(nearfield, "card.obj", CARD_OBJ)).stdout
    )


def test_an_undefined_material_is_named(nearfield):
    put(nearfield, "card.mtl", "newmtl Laef\nmap_d leaf.png\n")
    said = nearfield("info", put(nearfield, "card.obj", CARD_OBJ)).stdout
    assert "Leaf: no .mtl file defines this material" in said


def test_a_card_without_coordinates_is_opaque(nearfield):
    made = Gltf()
    made.node(made.primitive(CARD, CARD_FACES, made.masked(DISC)))
    assert area(nearfield, made.save(nearfield)) == 1


def test_a_bake_does_not_replace_the_texture(nearfield):
    put(nearfield, "card.png", DISC)
    source = obj_card(nearfield, "map_d card.png")
    assert "would replace" in nearfield.fails("bake", source, "-o", "card.png", status=2)
    assert (nearfield.folder / "card.png").read_bytes() == DISC


def test_the_report_tells_of_cutouts(nearfield):
    source = card(nearfield)
    cutouts = nearfield.report("bake", source, "-o", "a.npy")["mesh"]["cutouts"]
    assert (cutouts["materials"], cutouts["cut"], cutouts["coarse"]) == (["Leaf"], 2, False)
    line = f"Cut out by alpha in Leaf: 2 triangles became {cutouts['pieces']}, traced to the texel"
    assert line in nearfield("bake", source, "-o", "a.npy").stderr
    said = nearfield("info", source).stdout
    assert line in said
    assert f"an open mesh of {cutouts['pieces']} triangles in cut-out sheets" in said


def test_the_tree_is_within_its_bound_of_the_exact_tracing(nearfield, shared_data):
    tree = shared_data / "meshes/tree/scene.gltf"
    assert nearfield.report("info", tree)["cutouts"]["coarse"]
    quick = bake(nearfield, "--res", 64, "--sign", "none", source=tree)
    box = ",".join(map(str, [*quick.low, *quick.high]))
    options = ["--res", ",".join(map(str, quick.size)), "--bounds", box, "--sign", "none"]
    exact = bake(nearfield, *options, "--cutouts", "exact", source=tree)
    whole = bake(nearfield, *options, "--cutouts", "off", source=tree)
    assert np.abs(quick.texels - exact.texels).max() < 0.6 * quick.voxel[0]
    assert (exact.texels - whole.texels).max() > 2 * quick.voxel[0]


def test_alpha_blend_mode_test(nearfield, shared_data):
    """Each panel shows the same even ramp."""
    source = shared_data / "meshes/AlphaBlendModeTest.glb"
    names = ["TestCutoff25", "TestCutoffDefault", "TestBlend", "TestCutoff75", "TestOpaque"]
    low, middle, blend, high, whole = (area(nearfield, source, "--include", name) for name in names)
    assert blend == pytest.approx(middle)
    assert low - middle == pytest.approx(middle - high, rel=0.03)
    assert high < middle < low < whole


def test_a_card_with_no_area_is_not_cut(nearfield):
    made = Gltf()
    line = CARD * [0, 1, 0]
    made.node(made.primitive())
    made.node(made.primitive(line, CARD_FACES, made.masked(DISC), TEXCOORD_0=CARD_UVS * [500, 1]))
    assert nearfield.report("info", made.save(nearfield))["degenerate_triangles"] == 2
