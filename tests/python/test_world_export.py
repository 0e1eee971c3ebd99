"""`nearfield pack --export`: its files, and its shaders against the C API."""

import shutil
import struct
import subprocess

import numpy as np
import pytest
import trimesh
from asset_writers import Gltf, disc_alpha, encode, in_alpha
from cli_support import BOX_CORNERS, BOX_FACES, KNOT, snapshot
from gl_oracle import context

FILES = [
    "atlas.dds",
    "indirection.dds",
    "instances.bin",
    "nearfield_world.glsl",
    "nearfield_world.hlsl",
]

# What tests/io/world_probe.c asks. It reads the same in GLSL and HLSL.
QUESTIONS = """
void answer(int index) {
    int first = 20 * index;
    lanes3 place = lanes3_make(data[first], data[first + 1], data[first + 2]);
    lanes3 normal = lanes3_make(data[first + 3], data[first + 4], data[first + 5]);
    lanes3 above = place + 0.2 * normal, sun = lanes3_make(0.48, 0.6, 0.64);
    data[first + 6] = nf_world_distance(above, 100.0);
    lanes3 gradient = nf_world_gradient(above, 100.0);
    for (int i = 0; i < 2; i++) {
        nf_contact contact = nf_world_cast(above, normal, 0.15 * float(1 - i), 50.0);
        data[first + 11 - i] = min(contact.travel, 50.0);
        data[first + 12] = float(contact.instance);
        for (int axis = 0; axis < 3; axis++) {
            data[first + 7 + axis] = gradient[axis];
            data[first + 13 + axis] = contact.normal[axis];
        }
        data[first + 16 + i] = nf_world_sunlight(place, normal, sun, 5.0 * float(i), 1000.0);
    }
    data[first + 18] = nf_world_lamplight(place, normal, lanes3_make(1.0, 4.0, -2.0), 0.5);
    data[first + 19] = nf_world_openness(place, normal, 0.7);
}
"""
GLSL_MAIN = f"""
layout(local_size_x = 8) in;
layout(std430, binding = 3) buffer Data {{ float data[]; }};
{QUESTIONS}
void main() {{ answer(int(gl_GlobalInvocationID.x)); }}
"""
HLSL_MAIN = f"""
RWStructuredBuffer<float> data;
{QUESTIONS}
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {{ answer(int(id.x)); }}
"""
DISTANCE, HARD, SOFT, OPENNESS = 0, 10, 11, 13


def export_village(nearfield):
    """Boxes and balls, turned, mirrored and stretched, and a cut-out card. Returns surfaces."""
    random = np.random.default_rng(1)
    shapes = [trimesh.Trimesh(BOX_CORNERS / 2, BOX_FACES), trimesh.creation.icosphere(2, 0.7)]
    scene, placed = Gltf(), []
    for shape in shapes:
        scene.add("meshes", {"primitives": [scene.primitive(shape.vertices, shape.faces)]})
    for i in range(24):
        matrix = np.eye(4)
        turn = np.linalg.qr(random.normal(size=(3, 3))).Q * random.choice([-1, 1])
        matrix[:3] = np.c_[
            turn * random.uniform(0.5, 1.5, 1 + i % 4 // 2 * 2), random.normal(0, 2, 3)
        ]
        scene.node(mesh=i % 2, matrix=matrix.T.ravel().tolist())
        placed.append(shapes[i % 2].copy().apply_transform(matrix))
    scene.card(scene.masked(encode(in_alpha(disc_alpha()))))
    nearfield("pack", scene.save(nearfield), "-o", "level.nfw", "--export", "gpu")
    whole = trimesh.util.concatenate(placed)
    places, faces = trimesh.sample.sample_surface(whole, 2000, seed=1)
    return np.c_[places, whole.face_normals[faces]].astype(np.float32)


def read_dds(path, dxgi_format):
    data = path.read_bytes()
    height, width, _, depth = struct.unpack_from("<4I", data, 12)
    assert (data[:4], data[84:88], data[128]) == (b"DDS ", b"DX10", dxgi_format)
    return (width, height, depth), data[148:]


def run_on_llvmpipe(folder, surfaces, defines):
    gl = context()
    size, texels = read_dds(folder / "atlas.dds", 61)
    atlas = gl.texture3d(size, 1, texels)
    atlas.use(0)
    size, texels = read_dds(folder / "indirection.dds", 41)
    indirection = gl.texture(size[:2], 1, texels, dtype="f4")
    indirection.use(1)
    instances = gl.buffer((folder / "instances.bin").read_bytes())
    instances.bind_to_storage_buffer(2)
    data = gl.buffer(np.pad(surfaces, [(0, 0), (0, 14)]).tobytes())
    data.bind_to_storage_buffer(3)
    include = (folder / "nearfield_world.glsl").read_text()
    gl.compute_shader(f"#version 430\n{defines}\n{include}{GLSL_MAIN}").run(len(surfaces) // 8)
    gl.finish()
    return np.frombuffer(data.read(), np.float32).reshape(-1, 20)[:, 6:]


def ask_the_library(nearfield, surfaces):
    probe = [nearfield.path.parent / "tests" / "io" / "world_probe", nearfield.folder / "level.nfw"]
    answers = subprocess.check_output(probe, input=surfaces.tobytes())
    return np.frombuffer(answers, np.float32).reshape(-1, 14)


@pytest.mark.parametrize(
    ("defines", "distance_error", "other_error"),
    [("#define NF_EXACT_FILTERING", 1e-5, 1e-4), ("", 3e-3, 0.05)],
    ids=["exact", "filtered"],
)
def test_the_glsl_matches_the_c_api(nearfield, defines, distance_error, other_error):
    surfaces = export_village(nearfield)
    expected = ask_the_library(nearfield, surfaces)
    assert 0.1 < expected[:, HARD].mean() < 0.5
    assert np.mean((expected[:, SOFT] > 0) & (expected[:, SOFT] < 1)) > 0.02
    assert np.mean(expected[:, OPENNESS] < 0.9) > 0.1
    errors = np.abs(run_on_llvmpipe(nearfield.folder / "gpu", surfaces, defines) - expected)
    assert errors[:, DISTANCE].max() < distance_error
    # A ray that starts inside two instances may name either.
    assert np.mean(errors < other_error, axis=0).min() >= 0.99


def test_the_hlsl_compiles(nearfield):
    if not shutil.which("glslangValidator"):
        pytest.skip("glslang is missing")
    nearfield("pack", KNOT, "-o", "knot.nfw", "--export", "gpu")
    source = nearfield.folder / "gpu" / "main.hlsl"
    source.write_text('#include "nearfield_world.hlsl"\n' * 2 + HLSL_MAIN)
    options = ["-D", "-V", "-Od", "--auto-map-bindings", "-S", "comp", "-e", "main"]
    command = ["glslangValidator", *options, source, "-o", source.with_suffix(".spv")]
    compiled = subprocess.run(command, capture_output=True, text=True, check=False)
    assert compiled.returncode == 0, compiled.stdout
    assert "WARNING" not in compiled.stdout


def test_a_folder_is_made_or_used_again(nearfield):
    folder = nearfield.folder / "für die GPU"
    report = nearfield.report("pack", KNOT, "-o", "knot.nfw", "--export", f"{folder.name}/")
    assert report["export"] == f"{folder.name}/"
    assert sorted(path.name for path in folder.iterdir()) == FILES
    (folder / "notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    (folder / "atlas.dds").write_text("old")
    nearfield("pack", KNOT, "-o", "knot.nfw", "--export", folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("folder", "words"), [("taken", "is a file"), ("no/such", "does not exist")]
)
def test_a_bad_folder_is_refused_before_packing(nearfield, folder, words):
    (nearfield.folder / "taken").write_text("mine")
    before = snapshot(nearfield.folder)
    assert words in nearfield.fails("pack", KNOT, "-o", "knot.nfw", "--export", folder)
    assert snapshot(nearfield.folder) == before
