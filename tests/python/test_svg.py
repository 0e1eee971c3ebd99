"""SVG input, against librsvg's pictures and against distances worked out by hand."""

import gzip
import json

import numpy as np
import pytest
from PIL import Image
from svg_support import wrong_share

PEN = 'fill="none" stroke="black" stroke-width="8"'
ZIGZAG = 'd="M15 80 35 25 55 75 85 20"'
DISC = '<circle cx="50" cy="50" r="35"/>'
STOPS = '<stop stop-color="red"/><stop offset="1" stop-color="blue" stop-opacity="{}"/>'

CURVES = {
    "joins": f'<path {ZIGZAG} {PEN} stroke-linecap="square"/>',
    "bevels": f'<path {ZIGZAG} {PEN} stroke-miterlimit="2.5"/>',
    "dashes": f'<circle cx="50" cy="50" r="35" {PEN} stroke-linecap="round" '
    'stroke-dasharray="20 14 0 14" stroke-dashoffset="7"/>',
    "skewed": f'<path {ZIGZAG} {PEN} transform="matrix(.7 .3 -.4 .6 35 5)"/>',
    "open box": '<path d="M20 20H80V80H20" fill-opacity=".1" stroke="red" stroke-width="12"/>',
    "even-odd": '<path d="M50 5 80 95 5 38H95L20 95z" fill-rule="evenodd"/>',
    "use and css": "<style>.off{fill:none} #a{stroke:red;stroke-width:6}</style>"
    '<rect id="a" class="off" x="10" y="10" width="40" height="30" rx="8"/>'
    '<use href="#a" x="25" y="15"/>',
    "clip": '<clipPath id="c"><path d="M0 0H70V70H0zM30 30H55V55H30z" clip-rule="evenodd"/>'
    f'</clipPath><g clip-path="url(#c)">{DISC}</g><rect x="75" y="75" width="50" height="50"/>',
    "veils add up": '<g fill-opacity=".4"><rect width="70" height="70"/>'
    '<rect x="30" y="30" width="60" height="60"/></g>',
    "faded group": f'<g opacity=".4" transform="scale(.2)">{DISC}{DISC}</g>'
    f'<g opacity=".95">{DISC}{DISC}</g>',
    "gradient": f'<linearGradient id="g">{STOPS.format(0.8)}</linearGradient>'
    f'<g fill="url(#g)">{DISC}</g>',
    "opaque ground": f'<rect width="100" height="100" fill="navy"/><g fill="gold">{DISC}</g>'
    f"<path {ZIGZAG} {PEN}/>",
    "text": '<text x="8" y="75" font-size="75" font-weight="bold">Ra</text><circle r="20"/>',
    "marker": '<marker id="m" overflow="visible" orient="auto"><path d="M0-2 3 0 0 2z"/></marker>'
    f'<path d="M10 80Q20 30 65 30" {PEN} marker-end="url(#m)"/>',
}
TRACED = {
    "mask": f'<mask id="m"><rect width="60" height="99" fill="#fff"/></mask>'
    f'<g mask="url(#m)">{DISC}</g>',
    "filter": f'<filter id="f"><feOffset dx="5"/></filter><g filter="url(#f)">{DISC}</g>',
    "fading gradient": f'<linearGradient id="g">{STOPS.format(0)}</linearGradient>'
    f'<g fill="url(#g)">{DISC}</g>',
}


def write_svg(folder, body, page='viewBox="0 0 100 100"', name="in.svg"):
    path = folder / name
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {page}>{body}</svg>')
    return path


def msdf_error(nearfield, svg):
    nearfield("bake", svg, "-o", "out.png", "--res", 64, "--type", "msdf", "--format", "u8")
    return wrong_share(svg, nearfield.folder / "out.png")


def sample(nearfield, svg, points, *options):
    np.save(nearfield.folder / "p.npy", np.array(points, dtype=float))
    nearfield("sample", svg, "--points", "p.npy", "-o", "d.npy", "--gradient", "g.npy", *options)
    return np.load(nearfield.folder / "d.npy")


@pytest.mark.parametrize("name", [*CURVES, *TRACED])
def test_shows_what_librsvg_shows(nearfield, tmp_path, name):
    svg = write_svg(tmp_path, (CURVES | TRACED)[name])
    assert nearfield.report("info", svg)["traced"] == (name in TRACED)
    assert msdf_error(nearfield, svg) < 0.01


def test_real_icons_stay_curves(nearfield, shared_data):
    icons = sorted((shared_data / "flat" / "svg").glob("*.svg"))
    assert icons
    assert not [icon.name for icon in icons if nearfield.report("info", icon)["traced"]]


def test_distances_are_upright_and_in_view_box_units(nearfield, tmp_path):
    """Two overlapping bars make one box, in the top left of a page that starts at (10, -5)."""
    bars = '<rect x="12" y="-3" width="8" height="6"/><rect x="16" y="-3" width="8" height="6"/>'
    svg = write_svg(tmp_path, bars, 'width="5cm" height="5cm" viewBox="10 -5 40 20"')
    distances = sample(nearfield, svg, [(17, 10.5), (27, 3), (18, 14)])
    np.testing.assert_allclose(distances, [-2.5, 5, 1], atol=1e-4)
    np.testing.assert_allclose(
        np.load(tmp_path / "g.npy"), [(0, 1), (0.6, -0.8), (0, 1)], atol=1e-4
    )

    nearfield("bake", svg, "-o", "out.npy", "--res", 40)
    assert np.load(tmp_path / "out.npy")[4, 7] == pytest.approx(-2.5, abs=1e-4)
    sidecar = json.loads((tmp_path / "out.npy.json").read_text())
    assert sidecar["bounds"] == {"min": [10, -5], "max": [50, 15]}


@pytest.mark.parametrize(
    ("page", "corner"),
    [('width="1in" height="48"', [96, 48]), ("", [30, 20]), ('viewBox="0 0 .5 .25"', [0.5, 0.25])],
)
def test_the_page_is_found(nearfield, tmp_path, page, corner):
    x, y = corner
    svg = write_svg(tmp_path, f'<path d="M0 0H{x}L0 {y}z"/>', page)
    report = nearfield.report("info", svg)
    np.testing.assert_allclose(report["bounds"]["max"], corner)
    assert report["corners"] == 3
    assert report["area"] == pytest.approx(x * y / 2, rel=1e-4)


def test_a_traced_file_bakes_like_any_other(nearfield, tmp_path):
    nearfield("bake", write_svg(tmp_path, TRACED["filter"]), "-o", "out.npy")
    y, x = (np.indices((256, 256)) + 0.5) * 100 / 256
    np.testing.assert_allclose(
        np.load(tmp_path / "out.npy"), np.hypot(x - 55, y - 50) - 35, atol=0.1
    )


def test_black_on_white_can_be_inverted(nearfield, tmp_path):
    svg = write_svg(tmp_path, f'<rect width="100" height="100" fill="#fff"/>{DISC}')
    assert sample(nearfield, svg, [(50, 50)]) == pytest.approx(35, abs=0.02)
    assert sample(nearfield, svg, [(50, 50)], "--invert") == pytest.approx(-35, abs=0.02)
    assert sample(nearfield, svg, [(50, 40)], "--channel", "alpha") == pytest.approx(-40, abs=0.02)


def test_an_empty_page_says_so(nearfield, tmp_path):
    assert "empty" in nearfield("bake", write_svg(tmp_path, ""), "-o", "out.npy").stderr
    texels = np.load(tmp_path / "out.npy")
    assert np.isfinite(texels).all()
    assert texels.min() > 0


@pytest.mark.parametrize(
    ("styles", "fill"),
    [
        ("", "var(--fill-0, black)"),
        ("", "var(--a, var(--b, rgb(0, 0, 0)))"),
        (":root { --ink: var(--dark); --dark : #000 }", "var(--ink, none)"),
        (":root { --a: var(--a) } circle { fill: #000 }", "var(--a)"),
    ],
)
def test_css_variables(nearfield, tmp_path, styles, fill):
    disc = DISC.replace("/>", f' style="fill: {fill}"/>')
    svg = write_svg(tmp_path, f'<style>{styles}</style><g fill="none">{disc}</g>')
    assert sample(nearfield, svg, [(50, 40)]) == pytest.approx(-25, abs=0.02)


def test_compressed_and_utf16_files_are_read(nearfield, tmp_path):
    svg = write_svg(tmp_path, DISC)
    (tmp_path / "a.svgz").write_bytes(gzip.compress(svg.read_bytes()))
    (tmp_path / "b.SVG").write_text(svg.read_text(), encoding="utf-16")
    for name in ("a.svgz", "b.SVG"):
        assert sample(nearfield, name, [(50, 40)]) == pytest.approx(-25, abs=0.02)


@pytest.mark.parametrize(
    "body",
    [
        '<image href="{}ink.png" width="100" height="100"/>',
        '<use href="{}ink.svg#ink"/>',
        '<style>@import "{}ink.css";</style><rect width="90" height="90" fill="none"/>',
    ],
)
def test_nothing_is_read_outside_the_folder(nearfield, tmp_path, body):
    folder = tmp_path / "art"
    for place in (tmp_path, folder):
        place.mkdir(exist_ok=True)
        Image.new("RGBA", (4, 3), "black").save(place / "ink.png")
        write_svg(place, '<rect id="ink" width="90" height="90"/>', name="ink.svg")
        (place / "ink.css").write_text("rect { fill: red }")
    (folder / "link").symlink_to(tmp_path)
    for prefix in ("", "../", "link/", f"file://{tmp_path}/"):
        svg = write_svg(folder, '<circle r="9"/>' + body.format(prefix))
        assert (sample(nearfield, svg, [(50, 50)]) < 0) == (prefix == "")


def doubling(template):
    return '<circle id="a0" r="5"/>' + "".join(template.format(i + 1, i) for i in range(40))


USES = '<g id="a{0}"><use href="#a{1}"/><use href="#a{1}"/></g>'
PATTERNS = '<pattern id="a{0}"><rect fill="url(#a{1})" stroke="url(#a{1})"/></pattern>'
STYLED = (
    "<style>.b{0} {{ fill: url(#a{1}); stroke: url(#a{1}) }}</style>"
    '<pattern id="a{0}"><rect class="c b{0}"/></pattern>'
)
CHAIN = "".join(f'<use id="a{i + 1}" href="#a{i}"/>' for i in range(5000))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (doubling(USES), "references expand"),
        (doubling(PATTERNS), "references expand"),
        (doubling(STYLED), "references expand"),
        (f'<g id="a">{DISC}<use href="#a" x="1"/></g>', "without end"),
        (CHAIN, "deep"),
    ],
    ids=["uses", "patterns", "styles", "loop", "chain"],
)
def test_endless_documents_are_refused(nearfield, tmp_path, body, cause):
    assert cause in nearfield.fails("bake", write_svg(tmp_path, body), "-o", "out.png")
    assert not (tmp_path / "out.png").exists()


@pytest.mark.parametrize(("encoding", "cause"), [("utf-16", "expand"), ("utf-16-le", "as UTF-8")])
def test_references_are_counted_in_any_encoding(nearfield, tmp_path, encoding, cause):
    svg = write_svg(tmp_path, doubling(USES))
    svg.write_text(f'<?xml version="1.0" encoding="UTF-16"?>{svg.read_text()}', encoding=encoding)
    assert cause in nearfield.fails("info", svg)


CROWD = "<g/>" * 4000 + DISC
LAYERS = {
    "class": '<style><![CDATA[ #x, svg > g.a:first-of-type{opacity:.8} ]]></style><g class="b a">',
    "id": '<style>@media all { #a { opacity: 80% } }</style><g id="a">',
    "isolated": '<g style="isolation:isolate">',
    "clipped": '<clipPath id="c" clipPathUnits="objectBoundingBox"><rect width="1" height="1"/>'
    '</clipPath><g clip-path="url(#c)">',
}
NO_LAYER = '<style>.a { fill-opacity: .8; opacity: 1 } .b { opacity: .8 }</style><g class="a">'


@pytest.mark.parametrize("start", [*LAYERS.values(), NO_LAYER], ids=[*LAYERS, "none"])
def test_a_layer_of_thousands_is_traced(nearfield, tmp_path, start):
    """cairo would take minutes to write its curves, if they were all shapes."""
    svg = write_svg(tmp_path, f"{start}{CROWD}</g>")
    assert nearfield.report("info", svg)["traced"] == (start != NO_LAYER)


def test_damaged_files_are_refused(nearfield, tmp_path):
    whole = write_svg(tmp_path, CURVES["clip"]).read_bytes()
    entities = "".join(f'<!ENTITY e{i + 1} "&e{i};&e{i};">' for i in range(40))
    laughs = f'<!DOCTYPE svg [<!ENTITY e0 "ha">{entities}]><svg><text>&e40;</text></svg>'
    cuts = [whole[:end] for end in (1, 30, len(whole) // 2, len(whole) - 1)]
    for data in (*cuts, gzip.compress(whole)[:-20], b"<html></html>", laughs.encode()):
        (tmp_path / "bad.svg").write_bytes(data)
        message = nearfield.fails("info", "bad.svg")
        assert "bad.svg" in message
        assert "damaged" in message
