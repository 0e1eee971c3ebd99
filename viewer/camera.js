// The two cameras. Each takes moves in a picture that runs from -1 to 1, with y up.
import {
    axisVector,
    clamp,
    cross,
    dot,
    lengthOf,
    minus,
    scaled,
    stepped,
    turned,
    unit,
} from "./vector.js";

/** How far a camera may zoom each way. Floats run out soon after. */
const MOST_ZOOM = 1e4;
const STEEPEST = 0.499 * Math.PI;

/** Circles a point, with the sun, as `render` places that by the camera. */
export class OrbitCamera {
    constructor(scene, aspect) {
        const { eye, look, fov, up, sun, sunIsFixed } = scene.shot;
        Object.assign(this, { look, fov, up, sun, sunIsFixed });
        this.back = unit(minus(eye, look));
        this.firstDistance = lengthOf(minus(eye, look));
        this.distance = this.firstDistance * Math.max(1, scene.aspect / aspect);
    }

    get eye() {
        return stepped(this.look, this.back, this.distance);
    }

    get right() {
        const right = cross(this.up, this.back);
        const any = axisVector(Math.abs(this.up[0]) < 0.9 ? 0 : 2);
        return lengthOf(right) > 1e-9 ? unit(right) : any;
    }

    /** `right` and `up` reach the picture's edges at a depth of 1. */
    lens(aspect) {
        const height = Math.tan((this.fov * Math.PI) / 360);
        return {
            origin: this.eye,
            right: scaled(this.right, height * aspect),
            up: scaled(cross(this.back, this.right), height),
        };
    }

    drag([across, upward], aspect) {
        const height = Math.asin(clamp(dot(this.back, this.up), -1, 1));
        const rise = clamp(height - 1.5 * upward, -STEEPEST, STEEPEST) - height;
        const turn = -1.5 * across * aspect;
        this.back = unit(turned(turned(this.back, this.right, -rise), this.up, turn));
        if (!this.sunIsFixed) this.sun = turned(this.sun, this.up, turn);
    }

    pan([across, upward], aspect) {
        const { right, up } = this.lens(aspect);
        this.look = stepped(this.look, right, -across * this.distance);
        this.look = stepped(this.look, up, -upward * this.distance);
    }

    zoom(factor) {
        const first = this.firstDistance;
        this.distance = clamp(this.distance / factor, first / MOST_ZOOM, first * MOST_ZOOM);
    }

    centreOn(place) {
        this.look = place;
    }
}

/** Faces a plane. `axes` are the field's axes that run to the right, up, and out of it. */
export class FlatCamera {
    constructor(low, high, axes, aspect) {
        const sides = minus(high, low);
        this.axes = axes;
        this.centre = stepped(low, sides, 0.5);
        this.firstReach = Math.max(sides[axes[0]] / aspect, sides[axes[1]]) / 2;
        this.reach = this.firstReach; // From the middle to the top.
    }

    lens(aspect) {
        return {
            origin: this.centre,
            right: scaled(axisVector(this.axes[0]), this.reach * aspect),
            up: scaled(axisVector(this.axes[1]), this.reach),
        };
    }

    drag(move, aspect) {
        this.pan(move, aspect);
    }

    pan([across, upward], aspect) {
        const { right, up } = this.lens(aspect);
        this.centre = stepped(stepped(this.centre, right, -across), up, -upward);
    }

    /** What is at `around` stays there. */
    zoom(factor, around, aspect) {
        const first = this.firstReach;
        this.pan(scaled(around, -1), aspect);
        this.reach = clamp(this.reach / factor, first / MOST_ZOOM, first * MOST_ZOOM);
        this.pan(around, aspect);
    }

    centreOn(place) {
        this.centre = place;
    }
}
