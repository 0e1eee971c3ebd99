"""Draws a fragment shader on llvmpipe: python -m bench.llvmpipe_peer SHADER WxH FRAMES [OUT.npy]

Prints the seconds to the end of the first frame, context and compiling included, then those of each
later frame. OUT gets the red channel as floats, with the top row first.
"""

import sys
import time
from pathlib import Path

import moderngl
import numpy as np

FULL_SCREEN = """#version 330
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }
"""


def main() -> None:
    shader, size, frames, *output = sys.argv[1:]
    width, height = map(int, size.split("x"))
    text = "#version 330\n" + Path(shader).read_text()

    start = time.perf_counter()
    context = moderngl.create_context(standalone=True, backend="egl", require=330)
    if "llvmpipe" not in context.info["GL_RENDERER"]:
        sys.exit(f"OpenGL runs on {context.info['GL_RENDERER']}, not on llvmpipe")
    program = context.program(vertex_shader=FULL_SCREEN, fragment_shader=text)
    program["resolution"] = width, height
    target = context.simple_framebuffer((width, height), dtype="f4" if output else "f1")
    target.use()
    triangle = context.vertex_array(program, [])
    for _ in range(int(frames)):
        triangle.render(vertices=3)
        context.finish()
        print(time.perf_counter() - start)
        start = time.perf_counter()
    if output:
        red = np.frombuffer(target.read(components=1, dtype="f4"), np.float32)
        np.save(output[0], red.reshape(height, width)[::-1])


if __name__ == "__main__":
    main()
