// Text from an MSDF atlas in WebGL 2, a glyph at a time:
//
//     const draw = await loadFont(gl, await (await fetch("ui.json")).json());
//     draw("Game over", x, y, em);
//
// Lengths are in pixels, and y runs up to the baseline.
export async function loadFont(gl, { atlas, glyphs, kerning = [] }, pageUrls = atlas.pages) {
    const byCode = new Map(glyphs.map((glyph) => [glyph.unicode, glyph]));
    const pairs = new Map(kerning.map((k) => [`${k.unicode1} ${k.unicode2}`, k.advance]));
    const pages = await Promise.all(pageUrls.map((url) => loadPage(gl, url)));
    const program = link(gl);
    const at = (name) => gl.getUniformLocation(program, name);
    const sides = ({ left, bottom, right, top }) => [left, bottom, right, top];

    return (text, x, y, em, color = [1, 1, 1]) => {
        gl.useProgram(program);
        gl.enable(gl.BLEND);
        gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
        gl.uniform2f(at("screen"), gl.drawingBufferWidth, gl.drawingBufferHeight);
        gl.uniform1f(at("range"), (atlas.distanceRange * em) / atlas.size);
        gl.uniform3fv(at("color"), color);
        let previous;
        for (const character of text) {
            const code = character.codePointAt(0);
            const glyph = byCode.get(code);
            x += em * (pairs.get(`${previous} ${code}`) ?? 0);
            if (glyph?.planeBounds) {
                const quad = sides(glyph.planeBounds).map((side, i) => (i % 2 ? y : x) + em * side);
                gl.uniform4fv(at("quad"), quad);
                gl.uniform4fv(at("tile"), sides(glyph.atlasBounds));
                gl.bindTexture(gl.TEXTURE_2D, pages[glyph.page]);
                gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
            }
            x += em * (glyph?.advance ?? 0.5);
            previous = code;
        }
    };
}

async function loadPage(gl, url) {
    const raw = { colorSpaceConversion: "none", premultiplyAlpha: "none" };
    const image = await createImageBitmap(await (await fetch(url)).blob(), raw);
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    return texture;
}

const VERTEX = `#version 300 es
uniform vec4 quad, tile;
uniform vec2 screen;
out vec2 texel;
void main() {
    vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2);
    texel = mix(tile.xy, tile.zw, corner);
    gl_Position = vec4(2.0 * mix(quad.xy, quad.zw, corner) / screen - 1.0, 0.0, 1.0);
}`;

// The layout counts y from the bottom, and a page's first row is its top.
const FRAGMENT = `#version 300 es
precision highp float;
uniform sampler2D page;
uniform float range;
uniform vec3 color;
in vec2 texel;
out vec4 pixel;
void main() {
    vec2 uv = texel / vec2(textureSize(page, 0));
    vec3 c = texture(page, vec2(uv.x, 1.0 - uv.y)).rgb;
    float median = max(min(c.r, c.g), min(max(c.r, c.g), c.b));
    pixel = vec4(color, 1.0) * clamp((median - 0.5) * range + 0.5, 0.0, 1.0);
}`;

function link(gl) {
    const program = gl.createProgram();
    for (const [kind, source] of [
        [gl.VERTEX_SHADER, VERTEX],
        [gl.FRAGMENT_SHADER, FRAGMENT],
    ]) {
        const shader = gl.createShader(kind);
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    return program;
}
