// The mouse, touches and keys. Places and moves run from -1 to 1 over the canvas, with y up.
import { lengthOf, minus, scaled, stepped } from "./vector.js";

const KEY_STEP = 0.08;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOMS = { "+": 1.2, "=": 1.2, "-": 1 / 1.2 };

/** By a wheel event's deltaMode: pixels, lines, pages. */
const WHEEL_PIXELS = [1, 33, 400];

function placeOf(event, canvas) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [(2 * (event.clientX - left)) / width - 1, 1 - (2 * (event.clientY - top)) / height];
}

function pinch(actions, before, after, other, aspect) {
    const gap = (place) => lengthOf(minus(place, other).map((x, i) => (i ? x : x * aspect)));
    actions.pan(scaled(minus(after, before), 0.5));
    if (gap(before) > 0 && gap(after) > 0) {
        actions.zoom(gap(after) / gap(before), scaled(stepped(after, other, 1), 0.5));
    }
}

function followPointers(canvas, actions) {
    const held = new Map();
    let hasMoved = false;
    canvas.addEventListener("pointerdown", (event) => {
        canvas.setPointerCapture(event.pointerId);
        held.set(event.pointerId, placeOf(event, canvas));
        hasMoved = false;
        actions.point(placeOf(event, canvas));
    });
    canvas.addEventListener("pointermove", (event) => {
        const place = placeOf(event, canvas);
        const before = held.get(event.pointerId);
        actions.point(before ? null : place);
        if (!before) return;
        held.set(event.pointerId, place);
        hasMoved = true;
        const other = [...held.values()].find((each) => each !== place);
        if (other) pinch(actions, before, place, other, canvas.width / canvas.height);
        else if (event.shiftKey || event.buttons > 1) actions.pan(minus(place, before));
        else actions.drag(minus(place, before));
    });
    canvas.addEventListener("lostpointercapture", (event) => held.delete(event.pointerId));
    canvas.addEventListener("pointerleave", (event) => {
        if (event.pointerType !== "touch") actions.point(null);
    });
    // A right click that does not drag keeps the menu, where the system shows that on release.
    canvas.addEventListener("contextmenu", (event) => {
        if (held.size > 0 || hasMoved) event.preventDefault();
    });
    canvas.addEventListener("dblclick", actions.centre);
}

function followKeys(actions) {
    document.addEventListener("keydown", (event) => {
        const { key, target } = event;
        const isTyping = target.matches("textarea, input[type=number]");
        const isOwn = target.matches("input, button, summary") && (key === " " || key in ARROWS);
        if (event.ctrlKey || event.metaKey || event.altKey || isTyping || isOwn) return;
        const move = event.shiftKey ? actions.pan : actions.drag;
        if (key in ARROWS) move(scaled(ARROWS[key], KEY_STEP));
        else if (key in ZOOMS) actions.zoom(ZOOMS[key], [0, 0]);
        else if (key.toLowerCase() in actions.keys) actions.keys[key.toLowerCase()]();
        else return;
        event.preventDefault();
    });
}

/** `actions` has drag, pan, zoom, point and centre, and `keys`, with a function for each letter. */
export function followGestures(canvas, actions) {
    followPointers(canvas, actions);
    followKeys(actions);
    const onWheel = (event) => {
        event.preventDefault();
        // A pinch on a touchpad comes as small turns with the control key.
        const pixels = event.deltaY * WHEEL_PIXELS[event.deltaMode] * (event.ctrlKey ? 5 : 1);
        actions.zoom(Math.exp(-pixels / 600), placeOf(event, canvas));
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
}
