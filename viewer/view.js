// What is being looked at, and how: a scene from src/render/page_scene.c, and the user's choices.
import { FlatCamera, OrbitCamera } from "./camera.js";
import { axisVector, clamp, dot, lengthOf, minus, same, scaled, stepped } from "./vector.js";

/** By the axis that a slice faces: its own x and y, as `render --slice` has them. */
const SLICE_AXES = [
    [2, 1, 0],
    [0, 2, 1],
    [0, 1, 2],
];
const ENDLESS = 1e24;

/** The 2D material's sizes that have a slider, and the options that they stand for. */
export const EFFECTS = { outline_width: "outline", glow_size: "glow", shadow_blur: "shadow" };

/** The greatest of 1, 2 and 5 times a power of ten that is not above `limit`. */
function roundNumber(limit) {
    const power = 10 ** Math.floor(Math.log10(limit));
    return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

/** Each with a `chosen` value: the user's, unless the source has since changed its own. */
function withChoices(parameters, earlier) {
    const known = new Map(earlier.map((parameter) => [parameter.name, parameter]));
    return parameters.map((parameter) => {
        const before = known.get(parameter.name);
        const keeps = before && same(before.value, parameter.value);
        return { ...parameter, chosen: [...(keeps ? before.chosen : parameter.value)] };
    });
}

export class View {
    /** `size` is the picture's, in pixels. `earlier` is the view that this one replaces, if any. */
    constructor(scene, size, earlier) {
        this.scene = scene;
        this.size = size;
        this.parameters = withChoices(scene.parameters, earlier?.parameters ?? []);
        this.material = withChoices(scene.material, []);
        if (earlier?.scene.dimension === scene.dimension) {
            this.takeOver(earlier);
            return;
        }
        this.time = scene.time;
        this.isPlaying = scene.time === 0 && !matchMedia("(prefers-reduced-motion)").matches;
        this.showsDistances = scene.startsInDebug;
        this.slice = null;
        this.resetCamera();
    }

    takeOver(earlier) {
        for (const key of ["time", "isPlaying", "showsDistances", "slice", "orbit", "flat"]) {
            this[key] = earlier[key];
        }
        for (const { name, value, chosen } of earlier.material) {
            if (!same(value, chosen)) this.property(name).chosen = chosen;
        }
    }

    get aspect() {
        return this.size[0] / this.size[1];
    }

    get isFlat() {
        return this.scene.dimension === 2 || Boolean(this.slice?.isFlat);
    }

    get camera() {
        return this.isFlat ? this.flat : this.orbit;
    }

    get isMoving() {
        return this.scene.isAnimated && this.isPlaying;
    }

    get samples() {
        return this.isFlat ? 1 : this.scene.shot.samples;
    }

    /** The side of a flat picture's pixel, in the field's units. */
    get pixel() {
        return (2 * this.flat.reach) / this.size[1];
    }

    get longestSide() {
        return Math.max(...minus(this.scene.high, this.scene.low));
    }

    property(name) {
        return this.material.find((property) => property.name === name);
    }

    resetCamera() {
        const { dimension, low, high } = this.scene;
        if (dimension === 2) this.flat = new FlatCamera(low, high, SLICE_AXES[2], this.aspect);
        else this.orbit = new OrbitCamera(this.scene, this.aspect);
        if (this.slice) this.faceSlice();
    }

    faceSlice() {
        this.flat = new FlatCamera(...this.sliceBox(), SLICE_AXES[this.slice.axis], this.aspect);
    }

    /** `axis` is 0, 1 or 2, or null for no slice. */
    sliceAlong(axis) {
        const { low, high } = this.scene;
        const isFlat = this.isFlat;
        this.slice = axis === null ? null : { axis, at: (low[axis] + high[axis]) / 2, isFlat };
        if (this.slice) this.faceSlice();
    }

    sliceBox() {
        const { axis, at } = this.slice;
        const grown = (corner, margin) => corner.map((x, i) => (i === axis ? at : x + margin));
        const margin = 0.1 * this.longestSide;
        return [grown(this.scene.low, -margin), grown(this.scene.high, margin)];
    }

    /** The lens of the plane that is shown, or that would be if the slice were seen face on. */
    flatLens() {
        const lens = this.flat.lens(this.aspect);
        const origin = lens.origin.map((x, i) => (i === this.slice?.axis ? this.slice.at : x));
        return { ...lens, origin };
    }

    /** In the field's units. It keeps its proportion to the shadow's softness. */
    shadowOffset() {
        const { value, chosen } = this.property("shadow_blur");
        const share =
            value[0] > 0 ? scaled(this.property("shadow_offset").value, 1 / value[0]) : null;
        return scaled(share ?? [0.5, -0.5], chosen[0]);
    }

    /** Where rays end, and where an endless scene starts to fade: see choose_reaches in shot.c. */
    depths() {
        const { low, high, shot } = this.scene;
        const radius = lengthOf(minus(high, low)) / 2;
        const distance = lengthOf(minus(this.orbit.eye, scaled(stepped(low, high, 1), 0.5)));
        const far = shot.far || 3 * Math.max(distance, this.orbit.distance) + 6 * radius;
        const hazeStart = shot.isEndless ? Math.min(distance + radius, 0.75 * far) : 0.999 * far;
        return { far, hazeStart };
    }

    /** The scene's box was found for its first values. With others, the shape may have left it. */
    mayLeaveBox() {
        const { shot, time } = this.scene;
        const isChanged = this.parameters.some(({ value, chosen }) => !same(value, chosen));
        return !shot.isCut && !shot.isEndless && (isChanged || this.time !== time);
    }

    /** The box at which the shape is cut off, which a slice closes on the camera's side. */
    cutBox() {
        const isOpen = this.scene.shot.isEndless || this.mayLeaveBox();
        const low = this.scene.low.map((x) => (isOpen ? -ENDLESS : x));
        const high = this.scene.high.map((x) => (isOpen ? ENDLESS : x));
        if (this.slice) {
            const { axis, at } = this.slice;
            const side = this.orbit.eye[axis] > at ? high : low;
            side[axis] = clamp(at, low[axis], high[axis]);
        }
        return [low, high];
    }

    flatUniforms() {
        const hasBands = this.slice || this.showsDistances;
        const spacing = roundNumber(Math.max(Math.max(...this.size) / 24, 10) * this.pixel);
        return { ...this.flatLens(), bands: hasBands ? spacing : 0 };
    }

    solidUniforms() {
        const { shot } = this.scene;
        const { far, hazeStart } = this.depths();
        const lens = this.orbit.lens(this.aspect);
        const [low, high] = this.cutBox();
        const [sliceLow, sliceHigh] = this.slice ? this.sliceBox() : [low, high];
        return {
            ...lens,
            forward: scaled(this.orbit.back, -1),
            sun: this.orbit.sun,
            low,
            high,
            far,
            haze_start: hazeStart,
            tolerance: clamp(lengthOf(lens.up) / this.size[1], 2e-6, 0.0005),
            // Without a box, a shadow's ray has further to go before it meets anything.
            shadow_reach: shot.shadowReach * (this.mayLeaveBox() ? 1.5 : 1),
            drop: "floor" in shot ? Math.max(dot(lens.origin, shot.up) - shot.floor, 0) : 0,
            has_sky: Number(shot.hasSky),
            bands: this.slice ? roundNumber(this.longestSide / 16) : 0,
            slice_low: sliceLow,
            slice_high: sliceHigh,
            slice_normal: axisVector(this.slice?.axis),
        };
    }

    /** The values of all that the shaders read, by name: see views.glsl. */
    uniforms() {
        const own = this.isFlat ? this.flatUniforms() : this.solidUniforms();
        const all = new Map(Object.entries(own).map(([name, value]) => [`nf_view_${name}`, value]));
        all.set("nf_view_background", this.scene.background).set("nf_time", this.time);
        for (const { uniform, chosen } of [...this.parameters, ...this.material]) {
            all.set(uniform, chosen);
        }
        const offset = this.property("shadow_offset");
        return offset ? all.set(offset.uniform, this.shadowOffset()) : all;
    }
}
