"""Ray-marched pictures, against intersections in closed form and the same template on OpenGL."""

import json

import numpy as np
import pytest
from cli_support import BOX_CORNERS, HIGH, KNOT, LOW, ROOT, write_obj
from gl_oracle import run_glsl, run_hlsl
from render_support import frames_of, linear, render

WIDTH, HEIGHT = 136, 102  # More than one block.
SIZE = ("--size", f"{WIDTH}x{HEIGHT}")
SPHERE = ("-e", "sd_sphere(p, 1.0)")


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def rays_of(report, up=(0, 1, 0)):
    """The eye, and the direction through the centre of each pixel."""
    width, height = report["size"]
    eye = np.array(report["eye"])
    forward = unit(report["look"] - eye)
    right = unit(np.cross(forward, up))
    rows, columns = (np.indices((height, width)) + 0.5)[..., None]
    pixel = 2 * np.tan(np.radians(report["fov"]) / 2) / height
    sideways = (columns - width / 2) * right + (height / 2 - rows) * np.cross(right, forward)
    return eye, unit(forward + pixel * sideways)


def depths_of(nearfield, *arguments):
    report = nearfield.report("render", *arguments, *SIZE, "-o", "depth.npy")
    return np.load(nearfield.folder / "depth.npy"), report


def box_depths(eye, rays, low=LOW, high=HIGH):
    sides = np.array([(low - eye) / rays, (high - eye) / rays])
    enter, leave = sides.min(axis=0).max(axis=-1), sides.max(axis=0).min(axis=-1)
    return np.where(enter < leave, enter, np.inf)


def sphere_depths(eye, rays, radius=1.0):
    middle = -rays @ eye
    squared = radius**2 - eye @ eye + middle**2
    return np.where(squared > 0, middle - np.sqrt(np.abs(squared)), np.inf)


def assert_depths(found, expected):
    """Only rays that graze the shape may differ, and none goes through it."""
    assert found.dtype == np.float32
    assert np.isfinite(expected).mean() > 0.1
    assert np.isclose(found, expected, rtol=0.004, atol=0).mean() > 0.98
    hits = np.isfinite(expected)
    inner = hits[1:-1, 1:-1] & hits[2:, 1:-1] & hits[:-2, 1:-1] & hits[1:-1, 2:] & hits[1:-1, :-2]
    assert np.isfinite(found[1:-1, 1:-1][inner]).all()


@pytest.mark.parametrize("kind", ["formula", "mesh", "unsigned", "volume", "narrow", "mix"])
def test_every_kind_of_field_has_the_depths_of_its_shape(nearfield, tmp_path, kind):
    write_obj(tmp_path / "box.obj")
    if kind in ("volume", "narrow"):
        encoding = ("--format", "u8", "--range", 3) if kind == "narrow" else ()
        nearfield("bake", "box.obj", "-o", "box.dds", "--res", 96, *encoding)
    source = {
        "formula": ["-e", "sd_box(p - vec3(1, 1.5, 2.5), vec3(2, 1, 0.5))"],
        "mesh": ["box.obj"],
        "unsigned": ["box.obj", "--sign", "none"],
        "volume": ["box.dds"],
        "narrow": ["box.dds"],
        "mix": ["-e", 'min(field("box.obj", p), sd_sphere(p - vec3(1, 1.5, 2.5), 0.3))'],
    }[kind]
    depths, report = depths_of(nearfield, *source)
    assert_depths(depths, box_depths(*rays_of(report)))


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e8, 0), (1, 1e6)])
def test_units_and_place_do_not_change_the_picture(nearfield, tmp_path, scale, shift):
    write_obj(tmp_path / "plain.obj")
    write_obj(tmp_path / "moved.obj", BOX_CORNERS * scale + shift)
    plain, moved = (render(nearfield, name, *SIZE) for name in ("plain.obj", "moved.obj"))
    assert np.abs(plain - moved).mean() < 0.3


@pytest.mark.parametrize(
    "formula",
    [
        "40.0 * sd_sphere(p, 1.0)",
        "0.01 * sd_sphere(p, 1.0)",
        "dot(p, p) - 1.0",
        "op_onion(sd_sphere(6.0 * p, 5.98), 0.02)",
        "sd_sphere(p, 1.0) * (3.0 + 2.0 * sin(5.0 * p.y))",
    ],
)
def test_a_sphere_is_whole_however_its_distance_is_misjudged(nearfield, formula):
    depths, report = depths_of(nearfield, "-e", formula, "--look", "0,0,0")
    assert_depths(depths, sphere_depths(*rays_of(report)))


@pytest.mark.parametrize(
    "formula",
    [
        "sd_box(op_twist(p, 7.0), vec3(0.6, 1.0, 0.03))",
        "min(p.y + 1.0, sd_box(op_twist(p, 7.0), vec3(0.6, 1.0, 0.03)))",
        "min(sd_sphere(p - vec3(1, 0, -1), 1.0), op_onion(sd_sphere(8.0 * p, 3.0), 0.03))",
        "0.8 * min(sd_box(p + 1.0, vec3(0.8)), sd_torus(25.0 * (p - 0.1).xzy, 7.0, 1.0))",
        "max(min(sd_box(p + 1.0, vec3(0.8)), sd_torus(25.0 * (p - 0.1).xzy, 7.0, 1.0)), p.z - 0.3)",
    ],
)
def test_an_overestimate_leaves_no_holes(nearfield, formula):
    careful, _ = depths_of(nearfield, "-e", formula, "--stride", 0.02)

    def share_lost(*options):
        depths, _ = depths_of(nearfield, "-e", formula, *options)
        return (depths > 1.02 * careful).mean()

    assert share_lost("--stride", 1) > 0.004
    assert share_lost() < 0.0005


def test_a_polynomial_that_soars_leaves_no_holes(nearfield):
    ball = "pow(dot(p, p), 6.0) - 1.0"
    depths, report = depths_of(nearfield, "-e", ball, "--look", "0,0,0")
    assert_depths(depths, sphere_depths(*rays_of(report)))


def test_bounds_cut_the_shape_and_cap_it(nearfield):
    options = ("-e", "p.x + p.y + p.z - 50.0", "--bounds", ",".join(map(str, [*LOW, *HIGH])))
    depths, report = depths_of(nearfield, *options)
    assert_depths(depths, box_depths(*rays_of(report)))
    normals = render(nearfield, *options, *SIZE, "--style", "normal")
    assert np.abs(normals[HEIGHT // 2, WIDTH // 2] - [128, 128, 255]).max() <= 1


def test_normals_and_masks_are_those_of_the_shape(nearfield):
    eye, rays = rays_of(depths_of(nearfield, *SPHERE)[1])
    depths = sphere_depths(eye, rays)
    hits = np.isfinite(depths)
    normals = render(nearfield, *SPHERE, *SIZE, "--style", "normal")[hits] / 127.5 - 1
    assert np.abs(normals - (eye + rays[hits] * depths[hits, None])).max(axis=1).mean() < 0.01
    assert (render(nearfield, *SPHERE, *SIZE, "--style", "mask") == 255 * hits).mean() > 0.995
    shades = render(nearfield, *SPHERE, *SIZE, "--style", "depth")
    assert np.corrcoef(shades[hits], depths[hits])[0, 1] < -0.999
    heat = render(nearfield, *SPHERE, *SIZE, "--style", "steps")[HEIGHT // 2, :, 0]
    assert abs(heat[: WIDTH // 2].argmax() - hits[HEIGHT // 2].argmax()) <= 1


@pytest.mark.parametrize("size", ["160x60", "60x160"])
@pytest.mark.parametrize("source", [[KNOT], ["-e", "sd_capsule(p - 50.0, vec3(0), vec3(9), 1.0)"]])
def test_the_camera_frames_the_subject(nearfield, source, size):
    mask = render(nearfield, *source, "--size", size, "--style", "mask")
    spans = [np.flatnonzero(mask.any(axis=axis)) / mask.shape[1 - axis] for axis in (0, 1)]
    assert all(span[0] > 0.03 and span[-1] < 0.97 for span in spans)
    assert max(np.ptp(span) for span in spans) > 0.75


def test_the_camera_frames_what_stands_on_endless_ground(nearfield):
    centre = np.array([30, 1, -20])
    depths, report = depths_of(nearfield, "-e", "min(p.y, sd_sphere(p - vec3(30, 1, -20), 1.0))")
    eye, rays = rays_of(report)
    ball = sphere_depths(eye - centre, rays)
    assert 0.15 < np.isfinite(ball).mean() < 0.6
    assert np.isinf(ball[[0, -1]]).all()
    assert_depths(depths, np.minimum(ball, -eye[1] / rays[..., 1]))


def test_z_may_be_up(nearfield, tmp_path):
    depths, report = depths_of(nearfield, write_obj(tmp_path / "box.obj"), "--source-up", "z")
    assert report["eye"][2] > HIGH[2]
    assert_depths(depths, box_depths(*rays_of(report, up=(0, 0, 1))))


def test_the_shadow_falls_where_the_sun_is_hidden(nearfield):
    scene = ("-e", "min(p.y + 1.5, sd_sphere(p, 1.0))", *SIZE, "--sun", "-1,2,0", "--occlusion", 0)
    scene += ("--eye", "1,6,7", "--look", "0.5,-1,0", "--samples", 1)
    eye, rays = rays_of(nearfield.report("render", *scene, "-o", "a.png"))
    ground = eye + rays * ((-1.5 - eye[1]) / rays[..., 1:2])
    off_axis = np.linalg.norm(np.cross(ground, unit(np.array([-1, 2, 0]))), axis=-1)
    in_view = np.isinf(sphere_depths(eye, rays, 1.02))
    loss = (render(nearfield, *scene, "--shadow-reach", 0) - render(nearfield, *scene))[..., 0]
    assert loss[in_view & (off_axis < 0.98)].min() > 50
    assert loss[in_view & (off_axis > 1.35)].max() <= 1
    edge = loss[in_view & (off_axis > 1.08) & (off_axis < 1.14)]
    assert 5 < np.median(edge) < 0.8 * loss.max()


def test_occlusion_darkens_corners_only(nearfield):
    scene = ("-e", "min(p.y, p.x)", *SIZE, "--eye", "3,3,0", "--look", "0,0,0", "--sun", "1,1,0")
    open_, closed = (render(nearfield, *scene, "--occlusion", reach) for reach in (0, 0.3))
    loss = (open_ - closed)[:, WIDTH // 2, 2]
    assert loss[HEIGHT // 2] > 10
    assert loss[5] == loss[-5] == 0


@pytest.mark.parametrize("samples", [[], ["--samples", 16]])
def test_edges_are_smooth_and_mixed_in_linear_light(nearfield, samples):
    scene = (*SPHERE, *SIZE, "--look", "0,0,0", "--no-floor", *samples)
    report = nearfield.report("render", *scene, "-o", "a.png")
    eye, rays = rays_of(report | {"size": [8 * WIDTH, 8 * HEIGHT]})
    covered = np.isfinite(sphere_depths(eye, rays)).reshape(HEIGHT, 8, WIDTH, 8).mean(axis=(1, 3))
    clear = render(nearfield, *scene, "--background", "none")
    alpha = clear[..., 3:] / 255
    assert np.abs(alpha[..., 0] - covered)[(covered > 0) & (covered < 1)].mean() < 0.12
    on_white = render(nearfield, *scene, "--background", "white")
    assert np.abs(linear(on_white) - (linear(clear[..., :3]) * alpha + 1 - alpha)).max() < 0.03


def test_each_object_has_its_colour_or_material(nearfield):
    left, right = "sd_sphere(p + vec3(1, 0, 0), 0.8)", "sd_sphere(p - vec3(1, 0, 0), 0.8)"

    def pair(formula, *options):
        picture = render(nearfield, "-e", formula, *SIZE, "--eye", "0,0,7", *options)
        return picture[HEIGHT // 2, [WIDTH // 2 - 27, WIDTH // 2 + 27]]

    colored = f"op_union(vec4(1, 0, 0, {left}), vec4(0, 0, 1, {right}))"
    assert list(pair(colored).argmax(axis=1)) == [0, 2]
    assert list(pair(colored, "--fill", "lime").argmax(axis=1)) == [1, 1]
    first, second = pair(f"op_union(vec2({left}, 1), vec2({right}, 2))")
    assert np.abs(first - second).max() > 60


def test_a_slice_is_the_2d_picture_of_that_plane(nearfield):
    solid = "sd_box(p - vec3(0.3, 0.1, -0.2), vec3(0.7, 0.4, 0.5))"
    for plane, point in [("z=0.1", "p, 0.1"), ("y=-0.1", "p.x, -0.1, p.y"), ("x=0", "0, p.y, p.x")]:
        flat = f"float scene(vec2 p) {{ return {solid.replace('p -', f'vec3({point}) -')}; }}"
        (nearfield.folder / "flat.glsl").write_text(flat)
        view = ("--size", 64, "--bounds", "-2,-1,2,1")
        expected = render(nearfield, "flat.glsl", "--style", "debug", *view)
        (nearfield.folder / "solid.glsl").write_text(f"float scene(vec3 p) {{ return {solid}; }}")
        assert (
            np.abs(render(nearfield, "solid.glsl", "--slice", plane, *view) - expected).max() <= 1
        )
    middle = render(nearfield, KNOT, "--slice", "z", "--style", "mask", "--size", 64)
    assert 0.02 < (middle > 0).mean() < 0.3


def test_a_still_shape_turns_and_stays_in_view(nearfield, tmp_path):
    bar = ("-e", "sd_box(p, vec3(1.0, 0.1, 0.2))", "--size", 64, "--style", "mask")
    nearfield("render", *bar, "-o", "turn.apng", "--frames", 8)
    frames = frames_of(tmp_path / "turn.apng", "L")
    assert not frames[:, [0, -1]].any()
    assert not frames[:, :, [0, -1]].any()
    assert (frames[:4] != frames[4:]).mean() < 0.003
    assert (frames[0] != frames[2]).mean() > 0.03


def test_the_sun_moves_and_the_camera_does_not(nearfield, tmp_path):
    options = ("--size", 64, "--moving-sun", "--frames", 2, "--eye", "0,0,5", "--sun", "1,0,0")
    nearfield("render", *SPHERE, *options, "--look", "0,0,0", "--no-floor", "-o", "sun.apng")
    first, second = frames_of(tmp_path / "sun.apng", "L")
    assert first[24, 45] > first[24, 18] + 30
    assert np.abs(first - second[:, ::-1]).mean() < 1


def test_frames_follow_time_under_one_camera(nearfield, tmp_path):
    ball = ("-e", "sd_sphere(p - vec3(0, 4.0 * iTime, 0), 0.5)", "--size", 64, "--style", "mask")
    report = nearfield.report("render", *ball, "-o", "f.png", "--frames", 3, "--fps", 2)
    eye, rays = rays_of(report)
    for frame, name in enumerate(report["files"]):
        expected = np.isfinite(sphere_depths(eye - [0, 2 * frame, 0], rays, 0.5))
        assert expected.sum() > 30
        assert ((frames_of(tmp_path / name, "L")[0] > 0) != expected).sum() <= 4


SCENE = """
float shape(lanes3 p) {
    float ring = length(lanes3(length(p.xz) - 0.7, p.y, 0.0)) - 0.2;
    return min(ring, length(p - lanes3(0.2, 0.5, 0.0)) - 0.45);
}
"""

PIXEL = """
float nf_value_at(lanes3 place) { return shape(place); }
lanes3 nf_color_at(lanes3 place) { return nf_plain_color(); }
TRACE
float red_of(lanes3 direction) {
    nf_marching marching = nf_default_marching(lanes3(LOW), lanes3(HIGH), 1.0);
    lanes3 eye = lanes3(1.5, 2.0, 3.0);
    marching.depth_limit = 50.0;
    return lanes3_to_srgb(nf_trace_color(marching, eye, direction, nf_sky_color(direction.y), 49.0,
                                         2.2)).x;
}
"""


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_the_templates_draw_the_same_picture_in_a_shader(nearfield, tmp_path, language):
    (tmp_path / "scene.glsl").write_text(SCENE.replace("lanes3", "vec3"))
    options = ("scene.glsl", *SIZE, "--eye", "1.5,2,3", "--sun", "-0.5,0.7,0.4", "--samples", 1)
    options += ("--shadow-reach", 2, "--occlusion", 0.15, "--far", 50)
    report = nearfield.report("render", *options, "-o", "a.png")

    def text(name):
        return (ROOT / "src" / "portable" / name).read_text()

    pixel = PIXEL
    for name, side in [("LOW", "min"), ("HIGH", "max")]:
        pixel = pixel.replace(name, json.dumps(report["bounds"][side])[1:-1])
    shader = f"#define lanes3 {'vec3' if language == 'glsl' else 'float3'}\n"
    shader += "".join(map(text, ["prelude.shader", "common.h", "march.h", "shade.h"]))
    shader += SCENE + pixel.replace("TRACE", text("trace.h"))
    rays = rays_of(report)[1].reshape(-1, 3)
    if language == "glsl":
        red = run_glsl(shader, rays, "red_of(at.xyz)")
    else:
        red = run_hlsl(shader, rays, tmp_path, "red_of(at.xyz)")
    gaps = np.abs(255 * red.reshape(HEIGHT, WIDTH) - render(nearfield, *options)[..., 0])
    assert gaps.mean() < 0.5
    assert (gaps > 4).mean() < 0.005


@pytest.mark.parametrize(
    "options",
    [
        ["-e", "sd_sphere(p, 1.0) + 2.0"],
        ["-e", "sqrt(p.x) + sd_sphere(p, 1.0)"],
        ["-e", "sd_sphere(p, 0.0)"],
        [*SPHERE, "--eye", "0,0,0"],
        [*SPHERE, "--eye", "0,5,0", "--look", "0,0,0"],
        [*SPHERE, "--eye", "1e20,0,0", "--fov", 179],
        [KNOT, "--eye", "0,0,0", "--sun", "0,-1,0", "--size", "1x1"],
    ],
)
def test_odd_scenes_still_give_a_picture(nearfield, options):
    assert render(nearfield, "--size", 24, *options).any()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([*SPHERE, "--eye", "1,2"], "X,Y,Z"),
        ([*SPHERE, "--eye", "1,2,3", "--look", "1,2,3"], "looks at"),
        ([*SPHERE, "--fov", 180], "179"),
        ([*SPHERE, "--sun", "0,0,0"], "direction"),
        ([*SPHERE, "--samples", 0], "256"),
        ([*SPHERE, "--slice", "w=1"], "z=0"),
        ([*SPHERE, "--glow"], "for 2D"),
        ([*SPHERE, "--turntable"], "--frames"),
        ([*SPHERE, "--style", "normal", "-o", "a.npy"], "depths"),
        ([KNOT, "--bounds", "0,0,1,1"], "MINZ"),
        ([ROOT / "examples" / "fox.svg", "--eye", "1,2,3"], "--eye is for 3D"),
        ([ROOT / "examples" / "fox.svg", "--slice", "z"], "3D"),
        ([ROOT / "examples" / "fox.svg", "--style", "depth"], "2D"),
        ([ROOT / "examples" / "fox.svg", "-o", "a.npy"], "bake"),
    ],
)
def test_refusals_name_the_cause(nearfield, tmp_path, options, words):
    assert words in nearfield.fails("render", "-o", "a.png", *options, status=2)
    assert not list(tmp_path.iterdir())


def test_the_gallery_shows_every_shape_and_scene(nearfield):
    page = (ROOT / "docs" / "gallery.md").read_text()
    for shape in nearfield.report("shapes"):
        assert f"`{shape['example']}`" in page
    for path in (ROOT / "examples").glob("*.glsl"):
        assert f"[{path.name}]" in page
        assert render(nearfield, path, "--size", 32).std() > 10
