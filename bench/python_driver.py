"""drivers/nearfield.c's tasks, through the Python package: python -m bench.python_driver ..."""

import sys
import time

import numpy as np

import nearfield as nf

FEW_POINTS, FEW_CALLS = 100, 2000


def main(threads: int, vertex_file: str, index_file: str, task: str, arguments: list[str]) -> None:
    vertices = np.fromfile(vertex_file, np.float32).reshape(-1, 3)
    faces = np.fromfile(index_file, np.uint32).reshape(-1, 3)
    if task != "bake":
        points = np.fromfile(arguments[0], np.float32).reshape(-1, 3)

    start = time.perf_counter()
    mesh = nf.Mesh(vertices, faces, threads=threads)
    built = time.perf_counter()
    if task == "bake":
        resolution, *corner, side = map(float, arguments)
        bounds = corner, np.add(corner, side)
        result = np.asarray(mesh.bake(size=int(resolution), bounds=bounds, threads=threads))
    elif task == "sample":
        result = mesh.sample(points, threads=threads)
    else:
        few = points[:FEW_POINTS]
        for _ in range(FEW_CALLS):
            result = mesh.sample(few, threads=threads)
    seconds = time.perf_counter() - built
    assert result.size
    print(built - start, seconds / FEW_CALLS if task == "few" else seconds)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2], sys.argv[3], sys.argv[5], sys.argv[6:])
