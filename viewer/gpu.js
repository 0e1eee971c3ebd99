// A scene's programs and textures in WebGL.

const HEADING = `#version 300 es
precision highp float;
precision highp int;
`;

const WHOLE_PICTURE = `${HEADING}
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}`;

/** It compiles in the background, where the browser can. */
export class Program {
    constructor(gl, code) {
        this.gl = gl;
        this.handle = gl.createProgram();
        this.shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((kind) => {
            const shader = gl.createShader(kind);
            gl.shaderSource(shader, kind === gl.VERTEX_SHADER ? WHOLE_PICTURE : HEADING + code);
            gl.compileShader(shader);
            gl.attachShader(this.handle, shader);
            return shader;
        });
        gl.linkProgram(this.handle);
        this.locations = new Map();
    }

    /** Throws if it could not be compiled. */
    isReady() {
        const { gl, handle } = this;
        if (this.isLinked) return true;
        const parallel = gl.getExtension("KHR_parallel_shader_compile");
        if (parallel && !gl.getProgramParameter(handle, parallel.COMPLETION_STATUS_KHR))
            return false;
        this.isLinked = gl.getProgramParameter(handle, gl.LINK_STATUS);
        if (this.isLinked || gl.isContextLost()) return this.isLinked;
        const log = gl.getShaderInfoLog(this.shaders[1]) || gl.getProgramInfoLog(handle);
        throw new Error(`This browser cannot compile the scene's shader.\n${log}`);
    }

    locate(name) {
        const { gl, handle, locations } = this;
        if (!locations.has(name)) locations.set(name, gl.getUniformLocation(handle, name));
        return locations.get(name);
    }

    /** The program must be in use. */
    set(name, value) {
        const numbers = [value].flat();
        this.gl[`uniform${numbers.length}fv`](this.locate(name), numbers);
    }

    free() {
        for (const shader of this.shaders) this.gl.deleteShader(shader);
        this.gl.deleteProgram(this.handle);
    }
}

/** Binds it, and filters it linearly up to its edges. */
export function createTexture(gl, target) {
    const texture = gl.createTexture();
    gl.bindTexture(target, texture);
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
        gl.texParameteri(target, wrap, gl.CLAMP_TO_EDGE);
    }
    return texture;
}

/** The ending of the internal format's name, the type, and the values. WebGL filters no u16. */
function decodeTexels(gl, { format, texels }) {
    const letters = atob(texels);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    if (format === "u8") return ["8", gl.UNSIGNED_BYTE, bytes];
    if (format === "f16") return ["16F", gl.HALF_FLOAT, new Uint16Array(bytes.buffer)];
    const floats =
        format === "f32"
            ? new Float32Array(bytes.buffer)
            : new Float32Array(new Uint16Array(bytes.buffer)).map((value) => value / 65535);
    return [gl.getExtension("OES_texture_float_linear") ? "32F" : "16F", gl.FLOAT, floats];
}

function upload(gl, texture) {
    const { size, channels } = texture;
    const isFlat = size.length === 2;
    const most = gl.getParameter(isFlat ? gl.MAX_TEXTURE_SIZE : gl.MAX_3D_TEXTURE_SIZE);
    if (Math.max(...size) > most) {
        throw new Error(`This GPU holds at most ${most} cells a side. Add --res ${most}.`);
    }
    const target = isFlat ? gl.TEXTURE_2D : gl.TEXTURE_3D;
    const handle = createTexture(gl, target);
    const [ending, type, values] = decodeTexels(gl, texture);
    const letters = "RGBA".slice(0, channels);
    const format = channels === 1 ? gl.RED : gl[letters];
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    const send = isFlat ? gl.texImage2D : gl.texImage3D;
    send.call(gl, target, 0, gl[letters + ending], ...size, 0, format, type, values);
    return { handle, target, uniform: texture.uniform };
}

export class SceneOnGpu {
    constructor(gl, scene) {
        this.gl = gl;
        this.scene = scene;
        this.programs = new Map();
        this.textures = scene.textures.map((texture) => upload(gl, texture));
    }

    /** The program of views.glsl for a view, in use and with its inputs, or null until it is ready. */
    use(view, isProbe) {
        const { gl, scene, programs } = this;
        const flags = { SOLID: scene.dimension === 3, FLAT: view.isFlat, PROBE: isProbe };
        const names = Object.keys(flags).filter((name) => flags[name]);
        const macros = names.map((name) => `#define NF_${name}\n`).join("");
        if (!programs.has(macros))
            programs.set(macros, new Program(gl, macros + scene.code.join("\n")));
        const program = programs.get(macros);
        if (!program.isReady()) return null;
        gl.useProgram(program.handle);
        for (const [name, value] of view.uniforms()) program.set(name, value);
        for (const [index, { handle, target, uniform }] of this.textures.entries()) {
            gl.activeTexture(gl.TEXTURE0 + index);
            gl.bindTexture(target, handle);
            gl.uniform1i(program.locate(uniform), index);
        }
        return program;
    }

    free() {
        for (const program of this.programs.values()) program.free();
        for (const { handle } of this.textures) this.gl.deleteTexture(handle);
    }
}
