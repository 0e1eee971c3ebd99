"""Every kind of input through every job, in the command, in Python and in C.

Each result is held to the box's own distance, or is a refusal that says what to do instead.
"""

import functools
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from matrix_inputs import CENTRE, HIGH, INPUTS, LOW, PAGE, beyond, centres, distance, write_inputs
from PIL import Image

import nearfield as nf
from _nearfield_command import program

C_JOBS = Path(program()).parents[2] / "tests" / "io" / "matrix_jobs"
POINTS = np.random.default_rng(0).uniform(0.5, PAGE - 0.5, (1000, 3))
SIZE, EYE, LOOK = (48, 32), (30, 20, 40), (12, 8, 6)
FRAMING = {2: {"bounds": ((0, 0), (24, 16))}, 3: {"eye": EYE, "look": LOOK, "fov": 30}}


def refusal(name, job):
    """Words that the message must have, or None if the pair makes sense."""
    source = INPUTS[name]
    if name == "font":
        return None if job == "atlas" else "a font is many shapes; choose some"
    if job == "pack" and source.dimension == 2:
        return "give it depth in a formula with op_extrude"
    if job in ("atlas", "morph") and source.dimension == 3:
        return {"atlas": "slice it in a formula", "morph": "op_morph blends 3D ones"}[job]
    return None


def jobs_for(source):
    """`field()` and an atlas take only a path. A morph and a pack take a formula's text too."""
    jobs = ["bake", "sample", "render", "view", "mesh", "shader", "info"]
    jobs += ["pack", "morph"] * ("--string" not in source.words)
    return jobs + ["field", "atlas"] * bool(source.path)


def through_the_command(source, job):
    axes, words = source.dimension, ["-"] if source.is_piped else source.words
    points = ["--points", f"../points{axes}.npy"]
    picture = ["--size", "48x32", "--style", "mask"]
    picture += [f"--{k}={','.join(map(str, np.ravel(v)))}" for k, v in FRAMING[axes].items()]
    flat = ["--size", "48x32", "--style", "mask", "--bounds", "0,0,24,16"]
    arguments = {
        "bake": ["bake", *words, "--res", "24", "-o", "bake.npy"],
        "sample": ["sample", *words, *points, "-o", "sample.npy", "--gradient", "gradient.npy"],
        "render": ["render", *words, *picture, "-o", "render.png"],
        "view": ["view", *words, "--res", "24", "-o", "view.html"],
        "mesh": ["mesh", *words, "--res", "24", "-o", "mesh.svg" if axes == 2 else "mesh.obj"],
        "shader": ["shader", *words, "--res", "24", "-o", "shader.glsl"],
        "info": ["info", *words, "--json"],
        "pack": ["pack", *words, "-o", "pack.nfw"] + ["--voxel=0.5"] * (not source.is_packed),
        "morph": ["render", "../box.svg", "--morph", words[-1], *flat, "-o", "morph.png"],
        "field": ["sample", "-e", f'field("{source.path}", p)', *points, "-o", "field.npy"],
        "atlas": ["atlas", *words, "-o", "atlas.png"],
    }[job]
    done = subprocess.run(
        [program(), *arguments], input=source.words[-1], capture_output=True, text=True, check=False
    )
    if done.returncode:
        assert done.returncode in (1, 2), done.stderr
        assert not source.path or source.path in done.stderr, done.stderr
        return done.stderr
    if job == "info":
        report = json.loads(done.stdout)
        assert report["kind"] == source.kind
        np.savetxt("info.txt", np.transpose([report["bounds"]["min"], report["bounds"]["max"]]))
    return None


def loaded(source):
    if source.path:
        return nf.load(source.path)
    first, *_, text = source.words
    return nf.Formula(text) if first == "-e" else nf.load_string(first, text)


def through_python(source, job):
    axes, picture = source.dimension, {"size": SIZE, "style": "mask"}
    field = functools.partial(loaded, source)
    voxel = None if source.is_packed else 0.5
    printing = {"name": "shader", "textures": {"res": 24}}

    def sample():
        distances, gradients = field().sample_gradient(POINTS[:, :axes])
        np.save("sample.npy", distances)
        np.save("gradient.npy", gradients)

    def morph():
        both = nf.Morph(nf.load("../box.svg"), field(), resolution=256, **FRAMING[2])
        both.at(0.5).render_to("morph.png", **picture, **FRAMING[2])

    def read_in_formula():
        np.save("field.npy", nf.Formula(f'field("{source.path}", p)').sample(POINTS[:, :axes]))

    try:
        {
            "bake": lambda: field().bake_to("bake.npy", res=24),
            "sample": sample,
            "render": lambda: field().render_to("render.png", **picture, **FRAMING[axes]),
            "view": lambda: field().view(res=24).save("view.html"),
            "mesh": lambda: field().mesh_to("mesh.svg" if axes == 2 else "mesh.obj", res=24),
            "shader": lambda: field().shader("glsl", **printing).save("shader.glsl"),
            "info": lambda: np.savetxt("info.txt", field().bounds.T),
            "pack": lambda: nf.pack(source.path or field(), "pack.nfw", voxel=voxel),
            "morph": morph,
            "field": read_in_formula,
            "atlas": lambda: nf.Atlas(source.path).save("atlas.png"),
        }[job]()
    except nf.Error as error:
        return str(error)
    return None


def through_c(source):
    printed = subprocess.check_output([C_JOBS, *source.words], text=True)
    return dict(line.split(": ", 1) for line in printed.splitlines())


def is_plain(points):
    """Near one face and clear of the others, where filtering changes nothing."""
    past = np.sort(beyond(points), axis=-1)
    return (np.abs(past[..., -1]) < 1) & (past[..., -2] < np.minimum(past[..., -1], 0) - 1.5)


def assert_distances(values, points, is_exact):
    expected, plain = distance(points), is_plain(points)
    assert plain.sum() > 10
    assert np.abs(values - expected)[plain | is_exact].max() < (1e-3 if is_exact else 0.06)
    assert ((values < 0) == (expected < 0))[np.abs(expected) > 0.7].all()


def assert_spans(points, tolerance):
    axes = points.shape[-1]
    corners = [points.min(axis=0), points.max(axis=0)]
    np.testing.assert_allclose(corners, [LOW[:axes], HIGH[:axes]], rtol=0, atol=tolerance)


def check_bake(source):
    sidecar = json.loads(Path("bake.npy.json").read_text())
    assert max(sidecar["size"]) == 24
    points = centres(sidecar["bounds"]["min"], sidecar["bounds"]["max"], sidecar["size"])
    assert_distances(np.load("bake.npy"), points, source.is_exact)


def check_sample(source):
    points = POINTS[:, : source.dimension]
    assert_distances(np.load("sample.npy"), points, source.is_exact)
    normals = np.eye(source.dimension)[beyond(points).argmax(axis=-1)]
    normals *= np.sign(points - CENTRE[: source.dimension])
    assert np.abs(np.load("gradient.npy") - normals)[is_plain(points)].max() < 0.15


def check_field(source):
    assert_distances(np.load("field.npy"), POINTS[:, : source.dimension], source.is_exact)


def least_distance_along_rays():
    forward = np.subtract(LOOK, EYE) / np.linalg.norm(np.subtract(LOOK, EYE))
    right = np.cross(forward, (0, 1, 0)) / np.linalg.norm(np.cross(forward, (0, 1, 0)))
    across = centres((-1.5, -1), (1.5, 1), SIZE) * np.tan(np.radians(15))
    rays = forward + across @ [right, np.cross(right, forward)]
    return distance(EYE + np.linspace(25, 55, 300)[:, None, None, None] * rays).min(axis=0)


SEEN = {2: distance(centres(0, PAGE[:2], SIZE)), 3: least_distance_along_rays()}


def check_render(source, path="render.png"):
    seen, inside = SEEN[source.dimension], np.asarray(Image.open(path).convert("L")) > 127
    assert (inside == (seen < 0))[np.abs(seen) > (0.1 if source.is_exact else 0.55)].all()


def check_morph(source):
    """Half way from the box to the box, wherever that is put on the page."""
    rows, columns = np.nonzero(np.asarray(Image.open("morph.png").convert("L")) > 127)
    width, height = np.ptp(columns) + 1, np.ptp(rows) + 1
    assert width / height == pytest.approx(2, abs=0.15)
    assert len(rows) > 0.97 * width * height > 300


def check_mesh(source):
    if source.dimension == 2:
        path = re.search(r' d="([^"]*)"', Path("mesh.svg").read_text())[1]
        points = np.reshape(np.array(re.findall(r"-?[\d.]+", path), float), (-1, 2))
        # An SVG's y runs down: from 0 for a formula, and else within the input's own box.
        flip = 0 if source.kind == "formula" else loaded(source).bounds[:, 1].sum()
        points[:, 1] = flip - points[:, 1]
    else:
        lines = re.findall(r"^v (.*)", Path("mesh.obj").read_text(), re.MULTILINE)
        points = np.array([line.split() for line in lines], float)
    assert np.abs(distance(points)).max() < (0.02 if source.is_exact else 0.6)
    assert_spans(points, 0.02 if source.is_exact else 0.3)


def check_shader(source):
    """The code is a formula again, or else reads a texture. test_shader_*.py run both kinds."""
    points = POINTS[:, : source.dimension]
    if source.kind == "formula":
        assert_distances(nf.load("shader.glsl", entry="nf_scene").sample(points), points, True)
    else:
        texture = re.search(r"uniform .*sampler.* // (\S+):", Path("shader.glsl").read_text())[1]
        assert_distances(nf.load(texture).sample(points), points, False)


def assert_holds_the_box(low, high, axes):
    assert (low[:axes] <= LOW[:axes] + 0.01).all()
    assert (high[:axes] >= HIGH[:axes] - 0.01).all()
    assert (np.subtract(high, low)[:axes] < 1.5 * PAGE[:axes]).all()


def scene_of(folder):
    text = (Path(folder) / "view.html").read_text()
    scene = json.loads(re.search(r'<script id="scene"[^>]*>(.*?)</script>', text)[1])
    return scene | {"title": None, "arguments": None}


def check_view(source):
    """test_view.py draws pages in a browser."""
    scene = scene_of(".")
    assert scene["dimension"] == source.dimension
    assert len(scene["textures"]) == (source.kind != "formula")
    assert_holds_the_box(np.array(scene["low"]), np.array(scene["high"]), source.dimension)
    assert scene == scene_of("../command")


def check_info(source):
    low, high = np.loadtxt("info.txt").T
    assert len(low) == source.dimension
    assert_holds_the_box(low, high, source.dimension)


def check_pack(_):
    world = nf.load("pack.nfw")
    assert isinstance(world, nf.World)
    assert_distances(world.sample(POINTS), POINTS, False)


def check_atlas(source):
    """An icon's own box is one em high, from 1/8 em below the baseline."""
    layout = json.loads(Path("atlas.json").read_text())
    (glyph,) = layout["glyphs"]
    plane, tile = (
        np.reshape([glyph[kind][side] for side in ("left", "bottom", "right", "top")], (2, 2))
        for kind in ("planeBounds", "atlasBounds")
    )
    page = np.median(np.asarray(Image.open("atlas.png")), axis=-1)
    texels = centres(0, page.shape[::-1], page.shape[::-1])[page > 127]
    points = plane[0] + (texels - tile[0]) * np.ptp(plane, axis=0) / np.ptp(tile, axis=0)
    if source.kind != "font":
        low, high = nf.load(source.path, dimension=2).bounds
        points = low + (points + np.array([0, 1 / 8])) * (high - low)[1]
    assert_spans(points, 0.6)


CHECKS = {name[6:]: check for name, check in list(vars().items()) if name.startswith("check_")}
SAME_BYTES = ["bake.npy", "sample.npy", "field.npy", "render.png", "shader.glsl", "atlas.png"]
SAME_BYTES += ["mesh.obj", "mesh.svg", "pack.nfw"]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("matrix")
    write_inputs(folder)
    for axes in (2, 3):
        np.save(folder / f"points{axes}.npy", POINTS[:, :axes])
    return folder


@pytest.mark.parametrize("name", INPUTS)
def test_an_input_through_every_job(inputs, tmp_path, monkeypatch, name):
    source = INPUTS[name]
    for path in inputs.iterdir():
        os.link(path, tmp_path / path.name)
    for interface in ("command", "python", "c"):
        (tmp_path / interface).mkdir()
        monkeypatch.chdir(tmp_path / interface)
        said_in_c = through_c(source) if interface == "c" else None
        for job in jobs_for(source):
            if interface == "command" and source.kind == "font" and job == "info":
                continue  # It describes the font's faces: see test_cli_fonts.py.
            run = {"command": through_the_command, "python": through_python}.get(interface)
            said, expected = run(source, job) if run else said_in_c.get(job), refusal(name, job)
            assert (expected in (said or "")) if expected else not said, (interface, job, said)
            if not expected:
                CHECKS[job](source)
        for path in filter(Path.exists, map(Path, SAME_BYTES)):
            assert path.read_bytes() == ("../command" / path).read_bytes(), (interface, path)
