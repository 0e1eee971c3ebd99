"""Makes a wheel that needs no format libraries from the system: python -m tools.wheel OUT_FOLDER

It runs on Debian and its relatives, whose packages supply the libraries and their licence notices.
auditwheel is not enough: it misses the libraries that are opened at run time, and it leaves GLib
and X11, which librsvg needs, to the system.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# Each bundled library gets this before its name, so that the copies of other modules and of the
# system are never taken for ours, nor ours for theirs.
PREFIX = "nearfield-"

# These belong to the system, as does the OpenCL loader, which must match its drivers.
SYSTEM = re.compile(r"ld-linux.*|lib(c|m|dl|pthread|rt|resolv|gcc_s|stdc\+\+)\.so.*")


def run(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def linked(binary: Path) -> dict[str, Path]:
    """All that it loads at its start, directly or not, by name."""
    found = re.findall(r"^\t(\S+) => (/\S+)", run("ldd", binary), re.MULTILINE)
    return {name: Path(path) for name, path in found if not SYSTEM.fullmatch(name)}


def opened(binary: Path) -> dict[str, Path]:
    """The libraries that it opens later, whose names are in it."""
    names = re.findall(rf"{PREFIX}(lib[\w-]+\.so\.\d+)\0".encode(), binary.read_bytes())
    return {
        name: Path(run("cc", f"-print-file-name={name}").strip())
        for name in map(os.fsdecode, names)
    }


def relink(binary: Path, bundled: dict[str, Path], folder: str) -> None:
    """Points a binary at the bundled libraries, in a folder that is relative to its own."""
    needed = [name for name in run("patchelf", "--print-needed", binary).split() if name in bundled]
    if needed:
        run(
            "patchelf",
            *(word for n in needed for word in ("--replace-needed", n, PREFIX + n)),
            binary,
        )
    # Unlike a RUNPATH, an RPATH comes before LD_LIBRARY_PATH.
    run("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{folder}", binary)


def bundle(package: Path) -> dict[str, Path]:
    binaries = [package / "library.so", package / "nearfield"]
    libraries = opened(binaries[0])
    for binary in [*binaries, *libraries.values()]:
        libraries |= linked(binary)
    (package / "libraries").mkdir()
    for name, source in libraries.items():
        copy = shutil.copyfile(source, package / "libraries" / (PREFIX + name))
        run("patchelf", "--set-soname", copy.name, copy)
        relink(copy, libraries, ".")
    for binary in binaries:
        relink(binary, libraries, "libraries")
    return libraries


def add_notices(libraries: dict[str, Path], folder: Path) -> None:
    """Each package's copyright file, the licences that those refer to, and where the source is."""
    folder.mkdir(parents=True)
    # dpkg knows a file under /lib or /usr/lib, whichever its package said.
    files = {
        name: f"*/{path.resolve().parent.name}/{path.resolve().name}"
        for name, path in libraries.items()
    }
    listing = run("dpkg-query", "--search", *files.values())
    owners = {
        Path(path).name: owner for owner, path in re.findall(r"^(\S+): (.*)", listing, re.MULTILINE)
    }
    lines = [
        "These are the distribution's builds, changed only in their names and search paths.",
        "`apt-get source PACKAGE=VERSION` fetches the source of each. To use another build of one,",
        f"replace its file in _nearfield/libraries, and keep the {PREFIX} names.\n",
    ]
    for name, pattern in sorted(files.items()):
        owner = owners[Path(pattern).name]
        package = owner.partition(":")[0]
        notice = Path(f"/usr/share/doc/{package}/copyright")
        shutil.copyfile(notice, folder / f"{package}.txt")
        source = run(
            "dpkg-query", "--show", "--showformat=${source:Package}=${source:Version}", owner
        )
        lines.append(f"{name}: {source}, under {package}.txt")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    (folder / "README.txt").write_text("\n".join(lines) + "\n")


def main(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    python = [sys.executable, "-m"]
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        prefix = f"--config-settings=cmake.define.NEARFIELD_BUNDLE_PREFIX={PREFIX}"
        run(
            *python,
            "pip",
            "wheel",
            "--quiet",
            "--no-deps",
            "--no-build-isolation",
            prefix,
            "-w",
            work,
            ROOT,
        )
        run(*python, "wheel", "unpack", "--dest", work, *work.glob("*.whl"))
        (tree,) = (path for path in work.iterdir() if path.is_dir())
        (metadata,) = tree.glob("*.dist-info")
        add_notices(bundle(tree / "_nearfield"), metadata / "licenses" / "bundled")

        tag = f"manylinux_{platform.libc_ver()[1].replace('.', '_')}_{platform.machine()}"
        description = (metadata / "WHEEL").read_text()
        (metadata / "WHEEL").write_text(re.sub(r"(Tag: py3-none-).*", rf"\g<1>{tag}", description))
        print(run(*python, "wheel", "pack", "--dest-dir", out, tree), end="")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
