"""Faulty formulas, and those past the limits."""

import numpy as np
import pytest
from formula_support import X, assert_close, refusal, sample_text, write


def scene(body):
    return f"float scene(vec3 p) {{\n{body}\n}}\n"


def test_an_error_shows_its_place_and_a_suggestion(nearfield):
    text = scene("\t/* é */ return sd_spere(p, 1.0);").replace("\n", "\r\n")
    assert refusal(nearfield, text).splitlines() == [
        "nearfield: formula.glsl:2:17: there is no function 'sd_spere'; did you mean 'sd_sphere'?",
        "     /* é */ return sd_spere(p, 1.0);",
        "                    ^",
    ]


def test_a_long_line_is_shown_around_the_fault(nearfield):
    _, line, caret = refusal(
        nearfield, scene("p.x++; " * 99 + "oops; " + "p.y++; " * 99)
    ).splitlines()
    assert line[caret.index("^") :].startswith("oops")
    assert len(line) < 120


def test_a_fault_in_another_file_names_that_file(nearfield):
    write(nearfield, "lib/part.glsl", scene("return q.x;"))
    for text in ['#include "lib/part.glsl"', 'field("lib/part.glsl", p)']:
        assert refusal(nearfield, text).startswith("nearfield: lib/part.glsl:2:8: 'q' is not")


FAULTS = [
    (scene("float radius = 1.; return radios;"), "2:27", "did you mean 'radius'"),
    (scene("return itime;"), "2:8", "did you mean 'iTime'"),
    (scene("return lenght(p);"), "2:8", "did you mean 'length'"),
    (scene("flaot d = 1.; return d;"), "2:1", "did you mean 'float'"),
    (scene("retrun p.x;"), "2:1", "did you mean 'return'"),
    ("struct S { float size; };\n" + scene("S s; return s.sise;"), "3:15", "did you mean 'size'"),
    (scene("float d = 1.\nreturn d;"), "2:13", "expected ';'"),
    (scene("return (p.x;"), "2:12", "expected ')'"),
    (scene("return p - 1.;"), "2:8", "expected a float, not a vec3"),
    (scene("return length(p + p.xy);"), "2:17", "a vec3 and a vec2"),
    (scene("return p.w;"), "2:10", "no component 'w'"),
    (scene("return length(vec3(1, 2));"), "2:15", "takes 3 numbers, not 2"),
    (scene("return sd_sphere(p.xy, 1.);"), "2:8", "sd_sphere(vec3 p, float radius = "),
    (scene("return clamp(p.x, 1.);"), "2:8", "takes 3 arguments, not 2"),
    (scene("return length(mat2(1) * p);"), "2:23", "cannot be multiplied"),
    (scene("const float c = 1.; c = 2.; return c;"), "2:23", "it is const"),
    (scene("p.xx = p.yz; return p.x;"), "2:6", "a component twice"),
    (scene("float a[2]; return a[2];"), "2:21", "from 0 to 1"),
    (scene("float a[int(p.x)]; return a[0];"), "2:9", "must be a constant"),
    (scene("if (p > vec3(0)) return 1.; return 0.;"), "2:5", "all() or any()"),
    (scene("return modf(p.x, 1.);"), "2:18", "must be a variable"),
    (scene("p.x = 1.;"), "1:21", "without returning"),
    (scene("break;"), "2:1", "not in a loop"),
    (scene("return p.x ^ 2.;"), "2:12", "pow(x, y)"),
    (scene("return 2x;"), "2:8", "not a number"),
    (scene("return p.x \u2212 1.;"), "2:12", "plain ASCII"),
    (scene("return fwidth(p.x);"), "2:8", "pixels"),
    (scene("return texture(iChannel0, p.xy).x;"), "2:16", "field("),
    (scene("return float(uint(p.x) * 747796405u);"), "2:24", "32 bits"),
    (scene("return scrambled(vec4(p, 1)).x;"), "2:8", "no function 'scrambled'"),
    (scene('return field("absent.obj", p);'), "2:14", "absent.obj"),
    (scene("/* return p.x;"), "2:1", "never closed"),
    (scene("if (true) {"), "1:21", "never closed"),
    (scene("return 1.;") * 2, "4:7", "defined already, on line 1"),
    ("vec3 scene(vec3 p) { return p; }", "1:6", "gives a vec3"),
    ("float scene(float x) { return x; }", "1:7", "2- or 3-vector"),
    ("uniform float a = iTime;\n" + scene("return a;"), "1:15", "must be a constant"),
    ("#ifdef A\n", "1:2", "no #endif"),
    ("#endif\n", "1:2", "no #if"),
    ("#defne A\n", "1:2", "did you mean 'define'"),
    ("#error set QUALITY first\n", "1:2", "set QUALITY first"),
    ("#define F(a, b) a\nF(1)", "2:1", "takes 2 arguments, not 1"),
    ('#include "absent.glsl"', "1:10", "absent.glsl"),
    ("sd_heart(p) + oops(1)", "1:15", "no function 'oops'"),
]


@pytest.mark.parametrize(("text", "place", "cause"), FAULTS)
def test_faults(nearfield, text, place, cause):
    message = refusal(nearfield, text).splitlines()[0]
    assert message.startswith(f"nearfield: formula.glsl:{place}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("// nothing", "no code"),
        (scene("return p.x;").encode("utf-16-le"), "UTF-8"),
        ("float a(vec3 p) { return p.x; } float b(vec2 p) { return p.y; }", "--entry: a, b"),
    ],
)
def test_faults_of_the_whole_file(nearfield, text, cause):
    message = nearfield.fails("info", write(nearfield, "a.glsl", text))
    assert message.count("a.glsl") == 1
    assert cause in message


def test_a_misspelt_entry(nearfield):
    assert "did you mean 'scene'" in refusal(nearfield, scene("return p.x;"), "--entry", "scnee")


def doubling(first, each):
    return first + "".join(each.format(i + 1, i) for i in range(60))


BLOW_UPS = {
    "recursion": (scene("return p.x > 0. ? scene(p - 1.) : 0.;"), "recursion"),
    "mutual_recursion": (
        "float a(vec3 p) { return scene(p); }" + scene("return a(p);"),
        "recursion",
    ),
    "global_cycle": ("float a = b; float b = a;" + scene("return a;"), "depends on itself"),
    "struct_cycle": ("struct S { S s; };" + scene("S s; return 1.;"), "contains itself"),
    "endless_loop": (scene("for (;;) {} return 1.;"), "unbounded"),
    "loop_on_data": (scene("while (p.x < 9.) p.x += 1.; return p.x;"), "unbounded"),
    "loop_to_return": (scene("while (true) { if (++p.x > 9.) return p.x; }"), "unbounded"),
    "loop_on_uniform": (
        "uniform int n = 3;" + scene("for (int i = 0; i < n; i++) p += p; return p.x;"),
        "unbounded",
    ),
    "calls": (
        doubling("void f0() {}", "void f{0}() {{ f{1}(); f{1}(); }}") + scene("f60(); return 1.;"),
        "steps",
    ),
    "macros": (doubling("#define M0 1\n", "#define M{0} M{1}+M{1}\n") + "M60", "tokens"),
    "empty_macros": (doubling("#define M0\n", "#define M{0} M{1} M{1}\n") + "M60", "tokens"),
    "pastes": ("#define P(a) a##a\n#define Q(a) P(a)\n" + "Q(" * 60 + "a" + ")" * 60, "tokens"),
    "brackets": ("(" * 100_000 + "1" + ")" * 100_000, "nested"),
    "blocks": (scene("{" * 100_000 + "}" * 100_000), "nested"),
    "signs": ("- " * 100_000 + "1", "nested"),
    "swizzles": ("p" + ".x" * 100_000, "nested"),
    "globals": (
        "".join(f"float g{i} = g{i + 1};" for i in range(9000)) + scene("return g0;"),
        "nested",
    ),
    "array": (scene("float a[1000][1000]; return 1.;"), "at most 65536"),
    "include_cycle": ('#include "formula.glsl"\n', "cycle"),
    "field_cycle": (scene('return field("./formula.glsl", p);'), "cycle"),
}


@pytest.mark.parametrize("name", BLOW_UPS)
def test_blow_ups_are_refused(nearfield, name):
    text, cause = BLOW_UPS[name]
    assert cause in refusal(nearfield, text).splitlines()[0]


def test_formulas_that_each_read_the_next_many_times_are_refused(nearfield):
    write(nearfield, "f2.glsl", "length(p) - 1.")
    for i in range(2):
        loop = f'for (int i = 0; i < 900; i++) d = min(d, field("f{i + 1}.glsl", p + float(i)));'
        write(nearfield, f"f{i}.glsl", f"float d = 9.; {loop} return d;")
    assert "operations at each point" in nearfield("info", "f0.glsl", status=1).stderr


@pytest.mark.parametrize(
    "body",
    [
        "return " + "".join(f"min(p.x + {i}., " for i in range(2000)) + "9." + ")" * 2000 + ";",
        "return p.x" + " + 0." * 50_000 + ";",
        "".join(f"if (p.x < {i - 1000}.) return p.x; else " for i in range(2000)) + "return 0.;",
        "float d = 9.; for (int i = 0; i < 100000; i++) d = p.x; return d;",
        "for (int i = 0; i < 9000; i++) { if (float(i) > p.y) break; p.z++; } return p.x;",
    ],
    ids=["nested_calls", "long_sum", "else_ifs", "iterations", "breaks"],
)
def test_large_formulas_within_the_limits_work(nearfield, body):
    assert_close(sample_text(nearfield, scene(body)), np.asarray(X))
