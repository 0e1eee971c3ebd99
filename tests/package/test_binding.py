"""The package covers the C API, and agrees with the compiler on how its structs are laid out."""

import os
import re
import subprocess
from fnmatch import fnmatch

import pytest
from package_support import ROOT

import nearfield as nf
from nearfield._native import ffi

# The functions that the package does not call, and why.
LEFT_OUT = {
    "nf_*_name nf_*_from_name nf_shader_target_named": "enums and targets are strings",
    "nf_*_bytes nf_layout_dimension": "an array knows its size",
    "nf_grid_free nf_world_free": "they are freed as fields",
    "nf_world_instance_count": "len(world.instances)",
    "nf_*_check nf_check_*_output": "the job itself makes the same checks",
    "nf_is_*_path nf_geometry_of_path nf_engine_imports": "load and the jobs go by the path",
    "nf_system_seconds nf_path_name nf_*_exists": "Python has its own",
    "nf_load_points nf_points_free nf_save_samples nf_save_depths": "np.load and np.save",
    "nf_bricks_plan": "Bricks.info",
    "nf_file_group_*": "it is for the command's `bake --frames`",
    "nf_live_page_*": "it follows files, which the command's `view` does",
    "nf_bake_slabs": "bake_window, which needs no callback",
    "nf_compile_text nf_graph_from_text nf_graph_read_vm": "nf_load_text does all three",
    "nf_graph_define nf_graph_placeholder nf_graph_set_library nf_graph_fail": (
        "a Python function that returns an Expr serves"
    ),
    "nf_graph_number nf_graph_value nf_graph_find_field": "an Expr holds its constants and fields",
    "nf_font_create nf_glyph_pen_add nf_read_world": "they are for hosts without format libraries",
    "nf_glyph_style_defaults": "they are in the glyph cache's",
    "nf_charset_add_item_file": "Charset(files=...) reads items too",
    "nf_unreal_library": "save_unreal_library writes the same files",
}


def test_every_function_is_wrapped_or_left_out_for_a_reason():
    headers = "".join(path.read_text() for path in (ROOT / "include/nearfield").glob("*.h"))
    declared = set(re.findall(r"^NF_API [^(;]*?\b(nf_\w+)\(", headers, re.MULTILINE))
    package = "".join(path.read_text() for path in (ROOT / "python/nearfield").glob("*.py"))
    called = set(re.findall(r"\blib\.(nf_\w+)", package)) - {"nf_python_watch", "nf_python_host"}
    assert len(declared) > 200
    assert called <= declared
    left, patterns = declared - called, " ".join(LEFT_OUT).split()
    assert not {name for name in left if not any(fnmatch(name, p) for p in patterns)}
    assert not {p for p in patterns if not any(fnmatch(name, p) for name in left)}


def test_layouts_and_enums_are_the_compilers():
    facts = []
    for name in ffi.list_types()[0]:
        ctype = None if name.endswith("_fn") else ffi.typeof(name)
        if ctype and ctype.kind == "enum":
            facts += [f"{member} == {value}" for member, value in ctype.relements.items()]
            facts.append(f"sizeof({name}) == {ffi.sizeof(ctype)}")
        elif name in nf.types.KEYWORDS or name in ("nf_host", "nf_error"):
            facts += [f"offsetof({name}, {key}) == {each.offset}" for key, each in ctype.fields]
            facts.append(f"sizeof({name}) == {ffi.sizeof(ctype)}")
    assert len(facts) > 700
    code = "".join(f'#include "{path}"\n' for path in (ROOT / "include/nearfield").glob("*.h"))
    code += "".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts)
    command = ["cc", "-fsyntax-only", "-I", ROOT / "include", "-x", "c", "-"]
    subprocess.run(command, input=code, text=True, check=True, env={"PATH": os.environ["PATH"]})


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"resolutoin": 8}, TypeError, "did you mean 'resolution'"),
        ({"res": 8, "resolution": 8}, TypeError, "only one"),
        ({"res": 8.5}, TypeError, "resolution"),
        ({"res": 1 << 40}, nf.ArgumentError, "out of range"),
        ({"res": 60000}, nf.LimitError, "limit"),
        ({"res": (1, 2, 3, 4)}, nf.ArgumentError, "3 values"),
        ({"format": "f64"}, nf.ArgumentError, "f32, f16"),
        ({"bounds": (1, 2, 3)}, nf.ArgumentError, "low, high"),
        ({"space": {"units": 1}}, TypeError, "did you mean 'unit'"),
        ({"threads": -1}, nf.ArgumentError, "threads"),
        ({"device": "tpu"}, nf.ArgumentError, "opencl:N"),
        ({"device": "opencl:31"}, nf.DeviceError, "OpenCL"),
    ],
)
def test_bad_keywords_are_named(ball, options, error, words):
    with pytest.raises(error, match=words):
        ball.bake(**options)


def test_library_errors_are_exceptions():
    with pytest.raises(OSError, match=r"absent\.obj") as caught:
        nf.load("absent.obj")
    assert isinstance(caught.value, nf.FileError)
    with pytest.raises(nf.InputError, match="did you mean") as caught:
        nf.Formula("float scene(vec3 p) {\n  return lenght(p);\n}")
    line, caret = caught.value.excerpt.splitlines()
    assert line[caret.index("^") :].startswith("lenght")
    assert caught.value.excerpt in str(caught.value)
    with pytest.raises(nf.ArgumentError, match="NUL"):
        nf.load("a.obj\0.png")
