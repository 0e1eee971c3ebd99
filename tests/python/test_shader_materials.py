"""Complete materials, drawn through stand-ins for their engines, match our own pictures."""

import json
import re

import numpy as np
import pytest
import shader_engines
import volume_readers
from formula_support import write
from PIL import Image
from shader_engines import ENGINES, over

SIDE = 64
BACKGROUND = np.array([0x26, 0x2D, 0x40]) / 255
# Twice as wide as high, off the origin, and like no mirror image of itself.
FLAG = """uniform float pole = 0.1; // @range 0 0.5
uniform vec3 cloth = vec3(0.9, 0.2, 0.1); // @color
vec4 scene(vec2 p) {
    vec4 flag = vec4(cloth, sd_triangle(p, vec2(1, 3), vec2(5, 2.6), vec2(1, 2)));
    return op_union(flag, vec4(0.2, 0.8, 0.3, sd_segment(p, vec2(1, 1), vec2(1, 3)) - pole));
}"""
BOUNDS = ("--bounds", "0,0.5,6,3.5")
SOLID = """uniform vec3 skin = vec3(0.9, 0.2, 0.1); // @color
vec4 scene(vec3 p) {
    vec4 ball = vec4(skin, sd_sphere(p - vec3(3.5, 0.5, 0.0), 0.4));
    return op_union(ball, vec4(0.2, 0.3, 0.9, sd_box(p - vec3(2.6, -0.5, 0), vec3(0.5, 0.2, 0.3))));
}"""


def texels_of(path):
    # OpenImageIO would multiply a PNG's channels by its alpha.
    is_png = path.suffix == ".png"
    texels = np.asarray(Image.open(path)) if is_png else volume_readers.read_picture(path)
    return volume_readers.as_a_gpu_reads(texels)


def drawn(nearfield, target, *arguments, size=(SIDE, SIDE)):
    report = nearfield.report("shader", *arguments, "-t", target, "-o", "material.txt")
    textures = {
        texture["identifier"]: texels_of(nearfield.folder / texture["file"])
        for texture in report["textures"]
    }
    text = (nearfield.folder / "material.txt").read_text()
    return ENGINES[target](text, size, textures, nearfield.folder)


def rendered(nearfield, *arguments, size=(SIDE, SIDE)):
    nearfield("render", *arguments, "--size", f"{size[0]}x{size[1]}", "-o", "picture.png")
    return np.asarray(Image.open(nearfield.folder / "picture.png").convert("RGB")) / 255


def assert_alike(picture, expected, mean=0.004, worst=0.35):
    """Our renderer blends edges in linear light, and the engines' 2D in sRGB."""
    difference = np.abs(picture - expected)
    assert difference.mean() < mean
    assert difference.max() < worst


@pytest.mark.parametrize("target", ENGINES)
def test_a_shape_is_upright_in_proportion_and_in_its_colours(nearfield, target):
    flag = write(nearfield, "flag.glsl", FLAG)
    picture = over(drawn(nearfield, target, flag, *BOUNDS), BACKGROUND)
    assert_alike(picture, rendered(nearfield, flag, *BOUNDS))


@pytest.mark.parametrize("target", ["godot", "unity"])
@pytest.mark.parametrize("space", ["centered", "world"])
def test_the_other_spaces_are_upright(nearfield, target, space):
    shape = ("-e", "sd_triangle(p, vec2(-0.8, 0.9), vec2(0.7, 0.5), vec2(-0.5, -0.3))")
    picture = over(drawn(nearfield, target, *shape, "--space", space), BACKGROUND)
    assert_alike(picture, rendered(nearfield, *shape, "--bounds", "-1,-1,1,1"))


def test_a_wide_screen_keeps_the_proportion_and_the_debug_view_its_colours(nearfield):
    flag, size = write(nearfield, "flag.glsl", FLAG), (160, 40)
    picture = drawn(nearfield, "shadertoy", flag, *BOUNDS, size=size)[..., :3]
    assert_alike(picture, rendered(nearfield, flag, *BOUNDS, size=size))
    for style in ["debug", "mask"]:
        picture = drawn(nearfield, "godot", flag, *BOUNDS, "--style", style)[..., :3]
        expected = rendered(nearfield, flag, *BOUNDS, "--style", style)
        assert (picture.argmax(axis=-1) == expected.argmax(axis=-1)).mean() > 0.98
    assert (picture != expected).mean() < 0.001


def test_each_effect_has_its_size_and_place(nearfield):
    # The box is 512 units wide, so sizes in pixels are in units too. One of ours is 8 units.
    disc = ("-e", "sd_circle(p, 100.0)", "--bounds", "-256,-256,256,256", "--fill", "white")
    x, y = np.meshgrid(np.arange(-252, 256, 8), np.arange(252, -256, -8))
    distance = np.hypot(x, y) - 100

    picture = drawn(nearfield, "godot", *disc)
    assert np.abs(picture[..., 3] - np.clip(0.5 - distance / 8, 0, 1)).max() < 0.02
    picture = drawn(nearfield, "godot", *disc, "--outline", 40, "--outline-color", "red")
    assert np.abs(picture[np.abs(distance - 20) < 15] - [1, 0, 0, 1]).max() < 1e-3
    assert np.abs(picture[..., 3] - np.clip(0.5 - (distance - 40) / 8, 0, 1)).max() < 0.02
    glow = drawn(nearfield, "godot", *disc, "--glow", 92)[..., 3]
    assert np.abs(glow - np.clip(1 - distance / 92, 0, 1) ** 4)[distance > 4].max() < 0.002
    assert not glow[distance > 93].any()
    shadow = ("--shadow", 16, "--shadow-offset", "80,40", "--shadow-color", "blue")
    picture, behind = drawn(nearfield, "godot", *disc, *shadow), np.hypot(x - 80, y + 40) - 100
    assert np.abs(picture[(distance > 5) & (behind < -8)] - [0, 0, 1, 1]).max() < 1e-3
    assert not picture[(distance > 5) & (behind > 8)][:, 3].any()


@pytest.mark.parametrize("fill", ["white", "ffffff60", "none"])
def test_effects_cover_what_those_of_render_do(nearfield, fill):
    disc = ("-e", "sd_circle(p, 100.0)", "--bounds", "-256,-256,256,256", "--fill", fill)
    picture = drawn(nearfield, "godot", *disc, "--outline", 24, "--glow", 96, "--shadow", 64)
    eighths = ("--outline", 3, "--glow", 12, "--shadow", 8, "--size", SIDE)
    nearfield("render", *disc, *eighths, "--background", "none", "-o", "picture.png")
    expected = np.asarray(Image.open(nearfield.folder / "picture.png"))[..., 3] / 255
    assert np.abs(picture[..., 3] - expected).max() < 0.02


@pytest.mark.parametrize(
    ("target", "kind"), list(zip(ENGINES, ["msdf", "sdf", "mtsdf", "msdf", "sdf"], strict=True))
)
def test_a_baked_texture_is_drawn(nearfield, target, kind):
    path = '<path d="M4 4H28V10H12V28H4Z"/>'
    write(
        nearfield,
        "l.svg",
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{path}</svg>',
    )
    nearfield("bake", "l.svg", "-o", "l.png", "--res", 24, "--type", kind)
    shadow = ("--shadow", 16, "--shadow-offset", "32,16", "--shadow-color", "black")
    picture = over(drawn(nearfield, target, "l.png", *shadow), BACKGROUND)
    expected = rendered(nearfield, "l.png", "--shadow", 2, "--shadow-offset", "4,2", *shadow[4:])
    assert_alike(picture, expected, mean=0.008, worst=0.4)


@pytest.mark.parametrize("options", [["--type", "msdf"], ["--for", "unity"]])
def test_an_atlas_is_drawn_by_its_layout(nearfield, options):
    path = '<path d="M4 4H28V10H12V28H4Z"/>'
    write(
        nearfield,
        "l.svg",
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{path}</svg>',
    )
    nearfield("atlas", "l.svg", "-o", "icons.png", *options)
    layout = json.loads((nearfield.folder / "icons.json").read_text())
    size = 8 * layout["atlas"]["width"], 8 * layout["atlas"]["height"]
    cover = drawn(
        nearfield, "godot", "icons.png" if "unity" in options else "icons.json", size=size
    )[..., 3]
    rows, columns = np.nonzero(cover > 0.5)
    shape = cover[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    assert shape.shape == pytest.approx((8 * 24, 8 * 24), abs=2)
    assert shape.sum() / 64 == pytest.approx(24 * 6 + 8 * 18, rel=0.01)
    assert shape[8, -8] == shape[-8, 8] == 1 - shape[-8, -8] == 1
    assert ((cover > 0.05) & (cover < 0.95)).sum() < 1.2 * 8 * 96  # Its edge is a pixel wide.


def test_threshold_softness_and_morph_are_properties(nearfield):
    for name, radius in [("a", 0.4), ("b", 0.8)]:
        options = ("--bounds", "-1,-1,1,1", "--res", 64, "--range", 32 if name == "a" else 48)
        nearfield("bake", "-e", f"sd_circle(p, {radius})", "-o", f"{name}.png", *options)
    drawn(nearfield, "godot", "a.png", "--morph", "b.png")
    text = (nearfield.folder / "material.txt").read_text()
    textures = {
        name: texels_of(nearfield.folder / file)
        for name, file in [("distance_map", "a.png"), ("morph_map", "b.png")]
    }

    def cover(name, value):
        changed = re.sub(rf"(uniform float {name} .*= ).*;", rf"\g<1>{value};", text)
        return ENGINES["godot"](changed, (SIDE, SIDE), textures, None)[..., 3]

    for name, value, radius in [("morph", 0.0, 0.4), ("morph", 0.5, 0.6), ("threshold", 0.4, 0.5)]:
        assert np.sqrt(4 * cover(name, value).mean() / np.pi) == pytest.approx(radius, abs=0.005)
    soft = cover("softness", 0.2)
    assert 4 * ((soft > 0) & (soft < 1)).mean() == pytest.approx(2 * np.pi * 0.4 * 0.23, rel=0.05)


def test_shadertoy_marches_the_picture_that_we_render(nearfield):
    solid, size = write(nearfield, "solid.glsl", SOLID), (64, 48)
    picture = drawn(nearfield, "shadertoy", solid, size=size)[..., :3]
    expected = rendered(nearfield, solid, "--samples", 1, size=size)
    assert_alike(picture, expected, mean=0.006, worst=1)


@pytest.mark.parametrize("target", ["godot", "unity", "unity-urp", "unity-graph"])
def test_a_solid_stands_in_its_cube(nearfield, target):
    solid = write(nearfield, "solid.glsl", SOLID)
    picture = drawn(nearfield, target, solid, "--bounds", "2,-1,-1,4,1,1")
    x, y = np.meshgrid(2 + (np.arange(SIDE) + 0.5) / 32, 1 - (np.arange(SIDE) + 0.5) / 32)
    ball = np.hypot(x - 3.5, y - 0.5) - 0.4
    box = np.maximum(np.abs(x - 2.6) - 0.5, np.abs(y + 0.5) - 0.2)
    assert (picture[ball < -0.1][:, :3].argmax(axis=-1) == 0).all()
    assert (picture[box < -0.02][:, :3].argmax(axis=-1) == 2).all()
    assert not picture[np.minimum(ball, box) > 0.02][:, 3].any()
    # The stand-ins give the depth from the camera, which is 5 from the middle, in place of alpha.
    depth = 1 if target == "unity-graph" else 5 - 0.3 / 2
    assert np.abs(picture[box < -0.02][:, 3] - depth).max() < 0.01


def test_a_solid_with_z_up_stands_upright(nearfield):
    rod = ("-e", "sd_capsule(p, vec3(0), vec3(0.7, 0, 0.7), 0.1)", "--space", "centered")
    rows, columns = np.nonzero(drawn(nearfield, "godot", *rod, "--source-up", "z")[..., 3])
    assert (rows.mean(), columns.mean()) == pytest.approx((31.5 - 11.2, 31.5 + 11.2), abs=0.5)


def test_godot_marches_a_volume_from_its_sheet(nearfield):
    solid, bounds = write(nearfield, "solid.glsl", SOLID), ("--bounds", "2,-1,-1,4,1,1")
    nearfield("bake", solid, *bounds, "--res", "32,24,12", "-o", "solid.npy")
    nearfield("shader", "solid.npy", "-o", "a.gdshader")
    assert "slices/vertical=12" in (nearfield.folder / "a.distance_map.exr.import").read_text()
    texels = {
        "distance_map": texels_of(nearfield.folder / "a.distance_map.exr").reshape(12, 24, 32, 1)
    }
    picture = ENGINES["godot"](
        (nearfield.folder / "a.gdshader").read_text(), (SIDE, SIDE), texels, None
    )
    expected = drawn(nearfield, "godot", solid, *bounds)
    assert (np.abs(picture - expected)[..., 3] < 0.05).mean() > 0.96


@pytest.mark.parametrize("target", ["unity", "unity-urp"])
@pytest.mark.parametrize("formula", [FLAG, 'float scene(vec3 p) { return field("a.npy", p); }'])
def test_both_of_unitys_stages_compile_as_they_are(nearfield, target, formula):
    nearfield("bake", "-e", "sd_sphere(p)", "--res", 8, "-o", "a.npy")
    nearfield("shader", write(nearfield, "f.glsl", formula), "-t", target, "-o", "f.shader")
    text = (nearfield.folder / "f.shader").read_text()
    assert text.count("{") == text.count("}")
    for stage in ["vert", "frag"]:
        shader_engines.compile_hlsl(
            shader_engines.unity_program(text), nearfield.folder, stage, stage
        )


def test_uniforms_become_properties_with_their_hints(nearfield):
    text = """uniform float a = 1e-7; // @range -1 2.5
    // The body's. @color
    uniform vec3 b = vec3(1, 0.5, 0);
    uniform float c : hint_range(0.0, 8.0, 0.1) = 4.0; uniform vec2 d = vec2(1, 2);
    uniform vec4 e : source_color = vec4(1);
    uniform float f = 1.0; uniform float g = 1.0; /* @range(0, 1) */
    uniform float h = 1.0; // @range as you like
    float scene(vec2 p) { return length(p * d) - a - b.x * c * e.w * f * g * h; }"""
    for plain, typed in [("\n", "\n"), ("\n", "\r\n"), (" ", "\N{NO-BREAK SPACE}")]:
        write(nearfield, "f.glsl", text.replace(plain, typed))
        godot = nearfield("shader", "f.glsl", "-t", "godot").stdout
        assert re.findall(r"^uniform (\w+ \w\b.*);", godot, re.MULTILINE) == [
            "float a : hint_range(-1.0, 2.5) = 1.0e-7",
            "vec3 b : source_color = vec3(1.0, 0.5, 0.0)",
            "float c : hint_range(0.0, 8.0) = 4.0",
            "vec2 d = vec2(1.0, 2.0)",
            "vec4 e : source_color = vec4(1.0)",
            "float f = 1.0",
            "float g : hint_range(0.0, 1.0) = 1.0",
            "float h = 1.0",
        ]
    unity = shader_engines.unity_properties(nearfield("shader", "f.glsl", "-t", "unity").stdout)
    assert unity["_a"] == ("a", "Range(-1.0, 2.5)", ["0.0000001"])
    assert unity["_b"] == ("b", "Color", ["1.0", "0.5", "0.0", "1.0"])
    assert unity["_d"] == ("d", "Vector", ["1.0", "2.0", "0.0", "0.0"])
