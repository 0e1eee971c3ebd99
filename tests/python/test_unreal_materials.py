"""Unreal's complete materials and textures, evaluated node by node."""

import numpy as np
import pytest
import volume_readers
from formula_support import write
from PIL import Image
from scipy.ndimage import map_coordinates
from unreal_oracle import of_kind, parse
from unreal_support import assert_agrees, evaluate, nodes_of

SIDE = 64
UV = (np.stack(np.meshgrid(np.arange(SIDE), np.arange(SIDE)), -1).reshape(-1, 2) + 0.5) / SIDE
# Twice as wide as high, off the origin, and like no mirror image of itself.
KITE = """vec4 scene(vec2 p) {
    return vec4(0.9, 0.5, 0.1, sd_triangle(p, vec2(1, 3), vec2(5, 2.6), vec2(1.5, 1)));
}"""
BOUNDS = "--bounds", "0,0.5,6,3.5"
ELL = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<path d="M4 4H28V10H12V28H4Z"/></svg>"""


def sampler(texels):
    """Linear filtering, clamped. The last axis of `texels` is the channels."""

    def read(place):
        where = (place[:, ::-1] * texels.shape[:-1] - 0.5).T
        channels = [
            map_coordinates(texels[..., i % texels.shape[-1]], where, order=1, mode="nearest")
            for i in range(4)
        ]
        return np.stack(channels, axis=1)

    return read


def with_textures(nearfield, *arguments):
    """The nodes, and a sampler of each texture's file."""
    report = nearfield.report("shader", *arguments, "-t", "unreal-nodes", "-o", "m.t3d")
    textures = {}
    for texture in report["textures"]:
        path = nearfield.folder / texture["file"]
        if path.suffix == ".dds":
            texels = volume_readers.read_dds_levels(path)[0][..., None]
        elif path.suffix == ".png":
            texels = np.atleast_3d(Image.open(path))
        else:
            texels = np.atleast_3d(volume_readers.read_picture(path))
        textures[texture["identifier"]] = sampler(volume_readers.as_a_gpu_reads(texels))
    return parse((nearfield.folder / "m.t3d").read_text()), textures


def draw(nodes, points=UV, **given):
    """The colour in sRGB, and the opacity."""
    found = evaluate(nodes, points, (SIDE, SIDE), **given)
    (color,), (opacity,) = (
        [v for k, v in found.items() if w in k] for w in ("Emissive", "Opacity")
    )
    return color.reshape(SIDE, SIDE, 3) ** (1 / 2.2), opacity.reshape(SIDE, SIDE)


def coverage(nearfield, *arguments):
    options = "--size", f"{SIDE}x{SIDE}", "--background", "#00000000", "-o", "picture.png"
    nearfield("render", *arguments, *options)
    return np.asarray(Image.open(nearfield.folder / "picture.png").convert("RGBA"))[..., 3] / 255


def assert_alike(opacity, expected):
    assert expected.mean() > 0.05
    assert np.abs(opacity - expected).mean() < 0.004
    assert np.abs(opacity - expected).max() < 0.4


@pytest.mark.parametrize("version", ["5", "4"])
def test_a_shape_is_upright_in_proportion_and_in_its_colour(nearfield, version):
    kite = write(nearfield, "kite.glsl", KITE)
    color, opacity = draw(nodes_of(nearfield, kite, *BOUNDS, "--material", "--unreal", version))
    assert_alike(opacity, coverage(nearfield, kite, *BOUNDS))
    assert np.abs(color[opacity > 0.99] - [0.9, 0.5, 0.1]).max() < 1e-4


def test_the_world_is_seen_from_above(nearfield):
    kite = write(nearfield, "kite.glsl", KITE)
    world = np.c_[UV * 6 - [0, 5], np.full(len(UV), 70)]
    _, opacity = draw(nodes_of(nearfield, kite, "--material", "--space", "world"), world)
    assert_alike(opacity, coverage(nearfield, kite, *BOUNDS))


def test_effects_are_parameters(nearfield):
    nodes = nodes_of(nearfield, "-e", "sd_circle(p, 0.4)", "--material", "--space", "centered")
    distance = (np.linalg.norm(2 * UV - 1, axis=1) - 0.4).reshape(SIDE, SIDE)
    color, opacity = draw(nodes, outline_width=0.2, outline_color=[1, 0, 0, 1])
    assert np.abs(opacity - np.clip(0.5 - (distance - 0.2) * SIDE / 2, 0, 1)).max() < 0.03
    assert np.abs(color[np.abs(distance - 0.1) < 0.07] - [1, 0, 0]).max() < 0.01
    _, opacity = draw(nodes, glow_size=0.46, glow_color=[1, 1, 1, 1])
    assert np.abs(opacity - np.clip(1 - distance / 0.46, 0, 1) ** 4)[distance > 0.02].max() < 0.002
    _, opacity = draw(nodes, shadow_offset=[0.5, 0.5, 0, 0], shadow_color=[0, 0, 0, 1])
    assert (opacity[SIDE // 4, 3 * SIDE // 4], opacity[3 * SIDE // 4, 3 * SIDE // 4]) == (1, 0)


def test_a_material_in_a_custom_node_is_wired_up(nearfield):
    nearfield("bake", write(nearfield, "l.svg", ELL), "-o", "l.png", "--res", 24)
    nearfield("shader", "l.png", "-t", "unreal-custom", "--material", "-o", "m.t3d")
    (custom,) = of_kind(parse((nearfield.folder / "m.t3d").read_text()), "Custom")
    assert len(custom.sources) == len(custom.inputs)
    assert custom.sources["distance_map"][0].kind == "TextureObjectParameter"
    assert "distance_mapSampler" in custom.text("Code")


@pytest.mark.parametrize("kind", ["sdf", "msdf", "mtsdf"])
def test_a_baked_texture_is_drawn(nearfield, kind):
    nearfield("bake", write(nearfield, "l.svg", ELL), "-o", "l.png", "--res", 24, "--type", kind)
    nodes, textures = with_textures(nearfield, "l.png", "--material")
    assert_alike(draw(nodes, **textures)[1], coverage(nearfield, "l.png"))


def test_two_textures_morph(nearfield):
    for name, radius in ("a", 0.4), ("b", 0.8):
        options = "--bounds", "-1,-1,1,1", "--res", 64, "--range", 48
        nearfield("bake", "-e", f"sd_circle(p, {radius})", "-o", f"{name}.png", *options)
    nodes, textures = with_textures(nearfield, "a.png", "--material", "--morph", "b.png")
    area = 4 * draw(nodes, morph=0.5, **textures)[1].mean()
    assert np.sqrt(area / np.pi) == pytest.approx(0.6, abs=0.005)


@pytest.mark.parametrize(
    "shape", ["sd_heart(p - vec2(0.1, 0.2))", "sd_capsule(p, vec3(0), vec3(0.5, 0.3, -0.2), 0.3)"]
)
def test_a_field_becomes_a_texture_sample(nearfield, shape):
    nearfield("bake", "-e", shape, "-o", "shape.npy", "--res", 16)
    source = "-e", 'field("shape.npy", p) - 0.1'
    nodes, textures = with_textures(nearfield, *source)
    assert_agrees(nearfield, nodes, *source, **textures)


def test_a_solid_has_no_material_and_a_sheet_for_ue4(nearfield):
    arguments = "shader", "-e", "sd_sphere(p)", "-t", "unreal-nodes", "--material"
    assert "for 2D shapes" in nearfield.fails(*arguments, status=2)
    nearfield("bake", "-e", "sd_sphere(p)", "-o", "ball.npy", "--res", 8)
    report = nearfield.report("shader", "ball.npy", "-o", "m.t3d", "--unreal", 4)
    assert report["textures"][0]["file"].endswith(".exr")
