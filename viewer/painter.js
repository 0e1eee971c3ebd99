// Draws a view a batch at a time, and never gives the GPU more than it does in a frame or two.
// A picture that is too slow for that starts out coarse, and is then drawn in strips. Further
// samples of each pixel follow while nothing changes.
import { createTexture, Program, SceneOnGpu } from "./gpu.js";
import { clamp } from "./vector.js";

const FEWEST_PIXELS = 48 * 48;
const FIRST_PIXELS = 160 * 120;

/** In milliseconds: the time that a batch should take, and the pause before a coarse one is refined. */
const QUICK = 26;
const SLOW = 45;
const PAUSE = 120;

const PRESENT = `
uniform sampler2D picture;
out vec4 color;
void main() {
    vec3 light = texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb;
    vec3 curve = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
    color = vec4(mix(12.92 * light, curve, step(0.0031308, light)), 1.0);
}`;

class Target {
    constructor(gl, format, size) {
        this.gl = gl;
        this.size = size;
        this.texture = createTexture(gl, gl.TEXTURE_2D);
        gl.texStorage2D(gl.TEXTURE_2D, 1, format, ...size);
        this.buffer = gl.createFramebuffer();
        gl.bindFramebuffer(gl.FRAMEBUFFER, this.buffer);
        gl.framebufferTexture2D(
            gl.FRAMEBUFFER,
            gl.COLOR_ATTACHMENT0,
            gl.TEXTURE_2D,
            this.texture,
            0,
        );
        gl.bindTexture(gl.TEXTURE_2D, null);
    }

    /** Runs the program in use on a rectangle of it. */
    draw(bottom, width, height) {
        const { gl } = this;
        gl.bindFramebuffer(gl.FRAMEBUFFER, this.buffer);
        gl.viewport(0, bottom, width, height);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
    }

    free() {
        this.gl.deleteFramebuffer(this.buffer);
        this.gl.deleteTexture(this.texture);
    }
}

/** It lasts as long as its context. */
export class Painter {
    constructor(gl) {
        this.gl = gl;
        this.presenter = new Program(gl, PRESENT);
        this.probed = new Target(gl, gl.RGBA32UI, [1, 1]);
        this.budgets = { coarse: FIRST_PIXELS, strips: FIRST_PIXELS }; // Pixels in a batch.
        this.batch = null;
        this.isStale = true;
    }

    /** Makes the GPU hold this view's scene, and targets of its size. */
    prepare(view) {
        const { gl } = this;
        if (this.loaded?.scene !== view.scene) {
            this.loaded?.free();
            this.loaded = null;
            this.loaded = new SceneOnGpu(gl, view.scene);
        }
        if (this.picture?.size !== view.size) {
            this.picture?.free();
            this.coarse?.free();
            // These store sRGB, and blend in linear light.
            this.picture = new Target(gl, gl.SRGB8_ALPHA8, view.size);
            this.coarse = new Target(gl, gl.SRGB8_ALPHA8, view.size);
            [gl.canvas.width, gl.canvas.height] = view.size;
        }
    }

    /** Whether the GPU has finished the last batch. Its time then sets the next one's size. */
    isIdle() {
        const { gl, batch, budgets } = this;
        if (!batch) return true;
        batch.polls++;
        if (gl.getSyncParameter(batch.fence, gl.SYNC_STATUS) !== gl.SIGNALED) return false;
        gl.deleteSync(batch.fence);
        this.batch = null;
        const { kind, pixels, polls } = batch;
        const elapsed = performance.now() - batch.start;
        if (polls === 1 || elapsed < QUICK) {
            budgets[kind] = Math.max(budgets[kind], pixels * (kind === "strips" ? 2 : 1.3));
        } else if (elapsed > SLOW) {
            budgets[kind] = Math.max(pixels * Math.max(SLOW / elapsed, 0.25), FEWEST_PIXELS);
        }
        return true;
    }

    /** Returns the place and the distance at `cursor`, or null if it is too soon to tell. */
    probe(view, cursor) {
        const { gl } = this;
        const program = this.loaded.use(view, true);
        if (!program) return null;
        program.set("nf_view_cursor", cursor);
        this.probed.draw(0, 1, 1);
        const bits = new Uint32Array(4);
        gl.readPixels(0, 0, 1, 1, gl.RGBA_INTEGER, gl.UNSIGNED_INT, bits);
        const [x, y, z, distance] = new Float32Array(bits.buffer);
        return { place: [x, y, z], distance };
    }

    /** Returns the pixels that it drew. */
    drawCoarse(view, program) {
        const { gl } = this;
        const [width, height] = view.size;
        const scale = Math.min(Math.sqrt(this.budgets.coarse / (width * height)), 1);
        const size = view.size.map((side) => Math.ceil(side * scale));
        program.set("nf_view_size", size);
        program.set("nf_view_sample", [0, 1]);
        this.coarse.draw(0, ...size);
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.picture.buffer);
        gl.blitFramebuffer(0, 0, ...size, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.LINEAR);
        this.rows = scale === 1 && view.samples === 1 ? height : 0; // Over all the samples.
        this.strips = 0;
        this.budgets.strips = this.budgets.coarse;
        this.changedAt = performance.now();
        return size[0] * size[1];
    }

    drawStrips(view, program) {
        const { gl, budgets } = this;
        const [width, height] = view.size;
        const first = this.rows;
        const last = clamp(
            first + Math.floor(budgets.strips / width),
            first + 2,
            view.samples * height,
        );
        program.set("nf_view_size", view.size);
        gl.enable(gl.BLEND);
        gl.blendFunc(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA);
        while (this.rows < last) {
            const sample = Math.floor(this.rows / height);
            const count = Math.min(last, (sample + 1) * height) - this.rows;
            program.set("nf_view_sample", [sample, view.samples]);
            gl.blendColor(0, 0, 0, 1 / (sample + 1));
            this.picture.draw(this.rows % height, width, count);
            this.rows += count;
        }
        gl.disable(gl.BLEND);
        // Strips differ in cost, so only a whole pass tells how much of a picture fits in a batch.
        this.strips++;
        if (last >= height) budgets.coarse = Math.max(budgets.coarse, (last * width) / this.strips);
        return (last - first) * width;
    }

    present() {
        const { gl } = this;
        gl.bindFramebuffer(gl.FRAMEBUFFER, null);
        gl.viewport(0, 0, ...this.picture.size);
        gl.useProgram(this.presenter.handle);
        gl.activeTexture(gl.TEXTURE0);
        gl.bindTexture(gl.TEXTURE_2D, this.picture.texture);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        gl.bindTexture(gl.TEXTURE_2D, null);
    }

    /** Call it while the GPU is idle. Returns whether the picture is finished. */
    advance(view) {
        const { gl, isStale } = this;
        if (!isStale && this.rows >= view.samples * view.size[1]) return true;
        if (!isStale && performance.now() - this.changedAt < PAUSE) return false;
        const program = this.presenter.isReady() && this.loaded.use(view, false);
        if (!program) return false;
        const pixels = isStale ? this.drawCoarse(view, program) : this.drawStrips(view, program);
        this.isStale = false;
        this.present();
        const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
        const kind = isStale ? "coarse" : "strips";
        this.batch = { fence, kind, pixels, polls: 0, start: performance.now() };
        gl.flush();
        return false;
    }
}
