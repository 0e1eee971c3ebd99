"""drivers/features.c's jobs, through the Python package, with the same arguments."""

import sys
import time
from collections.abc import Callable

import numpy as np

import nearfield as nf


def main(threads: int, job: str, source: str, output: str, value: str) -> None:
    host: nf.types.Host = {"threads": threads, "device": "cpu"}

    def load() -> nf.Field:
        return nf.load(source, **host)

    def atlas() -> None:
        nf.Atlas(source, chars=nf.Charset(unicodes=value), **host).save(output, **host)

    def info() -> object:
        mesh = load()
        assert isinstance(mesh, nf.Mesh)
        return mesh.info

    jobs: dict[str, Callable[[], object]] = {
        "bake": lambda: load().bake_to(output, res=int(value), **host),
        "sample": lambda: np.save(output, load().sample(np.load(value), **host)),
        "atlas": atlas,
        "render": lambda: load().render_to(output, size=(int(value), 0), **host),
        "animate": lambda: load().render_to(output, size=(160, 0), frames=int(value), **host),
        "letter": lambda: nf.load_string(source, value, **host).render_to(output, **host),
        "view": lambda: load().view(res=int(value), **host).save(output),
        "mesh": lambda: load().mesh_to(output, res=int(value), **host),
        "shader": lambda: load().shader(value, **host).save(output, **host),
        "pack": lambda: nf.pack(source, output, **host),
        "info": info,
        "shapes": nf.shapes,
    }
    start = time.perf_counter()
    jobs[job]()
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(int(sys.argv[1]), *sys.argv[2:6])
