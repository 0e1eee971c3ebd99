"""Checks that every #include follows the layers: python -m tools.check_layers"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PUBLIC = "include/nearfield"

# A folder includes only from itself and from the rows above its own.
ROWS = [
    [PUBLIC],
    ["src/base"],
    ["src/portable"],
    ["src/field"],
    ["src/outline"],
    ["src/raster"],
    ["src/mesh", "src/formula"],
    ["src/language", "src/emit", "src/world", "src/text", "src/surface"],
    ["src/render"],
    ["src/gpu"],
    ["src/io"],
    ["src/cli", "python", "examples"],
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}
PUBLIC_API_USERS = ROWS[-1]

# Listing the system's headers, not the libraries', means that a new library cannot slip in.
SYSTEM = re.compile(
    r"(assert|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|signal|stdalign|stdarg"
    r"|stdatomic|stdbool|stddef|stdint|stdio|stdlib|stdnoreturn|string|threads|time|wchar"
    r"|dlfcn|fcntl|poll|pthread|sched|spawn|strings|unistd|sys/\w+|mach-o/dyld"
    r"|io|malloc|process|shellapi|windows)\.h"
)
INTRINSICS = re.compile(r"(\w*intrin|arm_\w+|cpuid)\.h")
LIBRARIES_OUTSIDE_IO = {
    ("src/cli", "jansson.h"),  # It prints the --json report.
    ("src/gpu", "CL/cl.h"),
}

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def folder_of(path: Path, root: Path) -> str:
    """The row entry that holds a file, or else the file's own folder."""
    relative = path.relative_to(root)
    return next((f for f in ROW_OF if relative.is_relative_to(f)), relative.parent.as_posix())


def find_header(name: str, source: Path, root: Path) -> Path | None:
    """The project's file that an #include names, searched for as the compiler does."""
    paths = (
        (folder / name).resolve() for folder in (source.parent, root / "src", root / "include")
    )
    return next((path for path in paths if path.is_file() and path.is_relative_to(root)), None)


def own_header_fault(folder: str, header_folder: str) -> str | None:
    if header_folder in (folder, PUBLIC):
        return None
    if folder in PUBLIC_API_USERS:
        return f"{folder} may use only the public headers"
    if ROW_OF.get(header_folder, len(ROWS)) >= ROW_OF[folder]:
        return f"{header_folder} is not in a row above {folder}"
    return None


def outside_header_fault(folder: str, name: str) -> str | None:
    if INTRINSICS.fullmatch(name):
        return None if folder == "src/base" else "intrinsics belong in src/base"
    if SYSTEM.fullmatch(name) or folder == "src/io" or (folder, name) in LIBRARIES_OUTSIDE_IO:
        return None
    return "only src/io may use libraries"


def file_faults(source: Path, root: Path) -> Iterator[str]:
    folder = folder_of(source, root)
    if folder not in ROW_OF:
        yield f"{source.relative_to(root)}: {folder} is in no layer"
        return
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        if not (match := INCLUDE.match(line)):
            continue
        name = match[1]
        if header := find_header(name, source, root):
            fault = own_header_fault(folder, folder_of(header, root))
        else:
            fault = outside_header_fault(folder, name)
        if fault:
            yield f"{source.relative_to(root)}:{number}: {name}: {fault}"


def faults(root: Path) -> list[str]:
    tops = sorted({Path(folder).parts[0] for folder in ROW_OF})
    sources = [path for top in tops for path in sorted((root / top).rglob("*.[ch]"))]
    return [fault for source in sources for fault in file_faults(source, root)]


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path.cwd())) or 0)
