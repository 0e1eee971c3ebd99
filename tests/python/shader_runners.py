"""Runs printed functions through other people's compilers. Each gives nf_scene at the points."""

import ctypes
import functools
import shutil
import subprocess

import gl_oracle
import numpy as np
import pytest

VERTEX = """
in vec2 corner;
out vec2 across;
void main() { across = 0.5 + 0.5 * corner; gl_Position = vec4(corner, 0.0, 1.0); }
"""
GLSL_MAIN = """
uniform highp sampler2D test_points;
out vec4 test_value;
void main() { vec4 at = texelFetch(test_points, ivec2(gl_FragCoord.xy), 0); test_value = CALL; }
"""
WGSL_MAIN = """
@group(0) @binding(0) var<storage, read_write> samples: array<vec4f>;
@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    samples[id.x].x = nf_scene(samples[id.x].AXES);
}
"""
C_MAIN = """
void run(float (*at)[4], int count, const float *texels) {
    SETUP
    for (int i = 0; i < count; i++) at[i][0] = nf_scene(AXES);
}
"""
OPENCL_MAIN = """
__kernel void run(__global float4 *at, __global const float *data) {
    at[get_global_id(0)].x = nf_scene(data, at[get_global_id(0)].AXES);
}
"""
ROW = 64


def padded(points):
    """Whole rows of 4-vectors."""
    result = np.zeros((-(-len(points) // ROW) * ROW, 4), np.float32)
    result[: len(points), : points.shape[1]] = points
    return result


def axes(points):
    return "xyz"[: points.shape[1]]


def tool(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is missing")
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def upload(texels):
    """Floats indexed by [z,] y, x, channel, with the first row at 0."""
    size, channels = texels.shape[-2::-1], texels.shape[-1]
    make = gl_oracle.context().texture if len(size) == 2 else gl_oracle.context().texture3d
    return make(size, channels, np.ascontiguousarray(texels, np.float32), dtype="f4")


def draw(fragment, size, uniforms=None):
    """RGBA floats, with the bottom row first. A uniform may be an array, for `upload`."""
    context = gl_oracle.context()
    version = fragment.partition("\n")[0]
    program = context.program(vertex_shader=version + VERTEX, fragment_shader=fragment)
    for unit, (name, value) in enumerate((uniforms or {}).items()):
        if isinstance(value, np.ndarray):
            upload(value).use(unit + 1)
        program[name].value = unit + 1 if isinstance(value, np.ndarray) else value
    target = context.framebuffer([context.texture(size, 4, dtype="f4")])
    target.use()
    target.clear()
    corners = context.buffer(np.array([-1, -1, 3, -1, -1, 3], np.float32))
    context.vertex_array(program, corners, "corner").render()
    return np.frombuffer(target.read(components=4, dtype="f4"), np.float32).reshape(*size[::-1], 4)


def draw_glsl(text, points, call, version="330", uniforms=None):
    """`call` gives a vec4 for the vec4 `at`."""
    places = padded(points).reshape(-1, ROW, 4)
    fragment = f"#version {version}\n{text}{GLSL_MAIN.replace('CALL', call)}"
    values = draw(fragment, places.shape[1::-1], {"test_points": places} | (uniforms or {}))
    return values.reshape(-1, 4)[: len(points)]


def run_glsl(text, points, _folder=None, **options):
    return draw_glsl(text, points, f"vec4(nf_scene(at.{axes(points)}))", **options)[:, 0]


def run_hlsl(text, points, folder):
    return gl_oracle.run_hlsl(text, points, folder, f"nf_scene(at.{axes(points)})")


@functools.cache
def wgpu_device():
    wgpu = pytest.importorskip("wgpu")
    # Its OpenGL backend would take the thread's context from the other tests.
    pytest.importorskip("wgpu.backends.wgpu_native.extras").set_instance_extras(backends=["Vulkan"])
    for adapter in wgpu.gpu.enumerate_adapters_sync():
        if adapter.info["backend_type"] == "Vulkan" and adapter.info["adapter_type"] == "CPU":
            return adapter.request_device_sync(required_features=["float32-filterable"])
    return pytest.skip("there is no lavapipe")


def wgpu_texture_entries(device, texels):
    size = (*texels.shape[::-1], 1)[:3]
    texture = device.create_texture(
        size=size, dimension=f"{texels.ndim}d", format="r32float", usage="TEXTURE_BINDING|COPY_DST"
    )
    layout = {"bytes_per_row": 4 * size[0], "rows_per_image": size[1]}
    device.queue.write_texture({"texture": texture}, texels.astype(np.float32), layout, size)
    sampler = device.create_sampler(mag_filter="linear", min_filter="linear")
    return [{"binding": 0, "resource": texture.create_view()}, {"binding": 1, "resource": sampler}]


def run_wgsl(text, points, _folder=None, texels=None):
    device, places = wgpu_device(), padded(points)
    module = device.create_shader_module(code=text + WGSL_MAIN.replace("AXES", axes(points)))
    pipeline = device.create_compute_pipeline(layout="auto", compute={"module": module})
    samples = device.create_buffer_with_data(data=places, usage="STORAGE|COPY_SRC")
    groups = [[{"binding": 0, "resource": {"buffer": samples}}]]
    groups += [] if texels is None else [wgpu_texture_entries(device, texels)]
    encoder = device.create_command_encoder()
    work = encoder.begin_compute_pass()
    work.set_pipeline(pipeline)
    for index, entries in enumerate(groups):
        layout = pipeline.get_bind_group_layout(index)
        work.set_bind_group(index, device.create_bind_group(layout=layout, entries=entries))
    work.dispatch_workgroups(len(places) // 8)
    work.end()
    device.queue.submit([encoder.finish()])
    return np.frombuffer(device.queue.read_buffer(samples), np.float32)[::4][: len(points)]


def run_c(text, points, folder, setup="(void)texels;", texels=()):
    arguments = ", ".join(f"at[i][{axis}]" for axis in range(points.shape[1]))
    # A library that is loaded already would be used again, so each has its own name.
    source = folder / f"scene{len(list(folder.glob('*.so')))}.c"
    source.write_text(text + C_MAIN.replace("AXES", arguments).replace("SETUP", setup))
    warnings = ["-Wall", "-Wextra", "-Wno-unused-parameter", "-Wdouble-promotion", "-pedantic"]
    library = source.with_suffix(".so")
    tool("cc", "-std=c99", *warnings, "-Werror", "-shared", "-fPIC", source, "-o", library, "-lm")
    places, texels = padded(points), np.ascontiguousarray(texels, np.float32)
    pointers = [array.ctypes.data_as(ctypes.c_void_p) for array in (places, texels)]
    ctypes.CDLL(str(library)).run(pointers[0], len(points), pointers[1])
    return places[: len(points), 0]


def run_opencl(text, points, data):
    opencl = pytest.importorskip("pyopencl")
    try:
        context = opencl.Context(opencl.get_platforms()[0].get_devices()[:1])
    except opencl.Error as cause:
        pytest.skip(f"there is no OpenCL device: {cause}")
    source = text + OPENCL_MAIN.replace("AXES", axes(points))
    program = opencl.Program(context, source).build("-cl-std=CL1.2 -cl-opt-disable")
    places, queue = padded(points), opencl.CommandQueue(context)
    buffers = [
        opencl.Buffer(context, opencl.mem_flags.COPY_HOST_PTR, hostbuf=array)
        for array in (places, np.array(data, np.float32))
    ]
    opencl.Kernel(program, "run")(queue, (len(places),), (1,), *buffers)
    opencl.enqueue_copy(queue, places, buffers[0])
    return places[: len(points), 0]


def opencl_data(report, time=0):
    """The time and the parameters of a report, in 4 floats each."""
    rows = [[time], *(parameter["value"] for parameter in report["parameters"])]
    return [number for row in rows for number in [*row, 0, 0, 0][:4]]


def run_printed(nearfield, target, points, *arguments):
    """Prints a formula that reads no textures, and runs it."""
    report = nearfield.report("shader", *arguments, "--target", target)
    if target == "opencl":
        return run_opencl(report["text"], points, opencl_data(report))
    runners = {"glsl": run_glsl, "hlsl": run_hlsl, "wgsl": run_wgsl, "c": run_c}
    return runners[target](report["text"], points, nearfield.folder)
