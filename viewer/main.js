// Joins the view, the painter and the controls. No frame is asked for unless there is work to do.
import { commandLine } from "./command.js";
import { followGestures } from "./gestures.js";
import { followCommand } from "./live.js";
import { Painter } from "./painter.js";
import {
    buildPanel,
    byId,
    offerCommand,
    refreshPanel,
    showFault,
    showReading,
    withdrawCommand,
} from "./panel.js";
import { clamp, same } from "./vector.js";
import { View } from "./view.js";

const MOST_SIDE = 4096;
const MOST_PIXEL_RATIO = 2;

const canvas = byId("picture");
const context = canvas.getContext("webgl2", {
    alpha: false,
    antialias: false,
    depth: false,
    preserveDrawingBuffer: true,
});

let painter = context && new Painter(context); // Null while there is no context.
let shownView = null;
let isScheduled = false;
let lastTick = null; // While the clock runs: when it was last moved on.
const cursor = { place: null, isStale: false, found: null };

function canvasSize() {
    const sides = [canvas.clientWidth, canvas.clientHeight];
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO, MOST_SIDE / Math.max(...sides));
    return sides.map((side) => Math.max(Math.round(side * ratio), 1));
}

function tick(view) {
    const now = performance.now();
    if (view.isMoving) {
        // A hidden page gets no frames, and its clock waits.
        view.time += Math.min(now - (lastTick ?? now), 1000) / 1000;
        painter.isStale = cursor.isStale = true;
        refreshPanel(view);
    }
    lastTick = view.isMoving ? now : null;
}

/** Returns whether all is done. */
function work(view) {
    if (!painter.isIdle()) return false;
    painter.prepare(view);
    tick(view);
    if (cursor.isStale) {
        cursor.found = cursor.place && painter.probe(view, cursor.place);
        cursor.isStale = Boolean(cursor.place) && !cursor.found;
        showReading(view, cursor.found);
    }
    return painter.advance(view) && !cursor.isStale;
}

function onFrame() {
    isScheduled = false;
    try {
        if (!painter || context.isContextLost()) return;
        if (!work(shownView)) return schedule();
    } catch (error) {
        showFault(error.message);
    }
    canvas.setAttribute("aria-busy", false);
}

function schedule() {
    canvas.setAttribute("aria-busy", true);
    if (!isScheduled && shownView) requestAnimationFrame(onFrame);
    isScheduled = Boolean(shownView);
}

function redraw() {
    if (!shownView) return;
    if (painter) painter.isStale = true;
    cursor.isStale = true;
    refreshPanel(shownView);
    withdrawCommand();
    schedule();
}

/** Makes a handler that changes the view, if there is one yet, and shows the change. */
function changing(change) {
    return (...details) => {
        if (shownView) change(shownView, ...details);
        redraw();
    };
}

function showScene(scene) {
    shownView = new View(scene, canvasSize(), shownView);
    buildPanel(shownView, redraw);
    redraw();
}

function copyCommand() {
    if (!shownView) return;
    if (shownView.isMoving) commands.play();
    const isAskew = shownView.slice && !shownView.isFlat;
    offerCommand(commandLine(shownView), isAskew ? "It draws the slice face on." : "");
}

function toggleSlice(view, axis) {
    if (view.scene.dimension === 3) view.sliceAlong(axis === view.slice?.axis ? null : axis);
}

function nudgeSlice({ slice, scene }, share) {
    if (!slice) return;
    const [low, high] = [scene.low[slice.axis], scene.high[slice.axis]];
    slice.at = clamp(slice.at + share * (high - low), low, high);
}

function resetParameters(view) {
    for (const parameter of view.parameters) parameter.chosen = [...parameter.value];
}

/** By the ids of their buttons. */
const commands = {
    copy: copyCommand,
    play: changing((view) => Object.assign(view, { isPlaying: !view.isPlaying })),
    shaded: changing((view) => Object.assign(view, { showsDistances: false })),
    distances: changing((view) => Object.assign(view, { showsDistances: true })),
    "face-on": changing(({ slice }) => slice && Object.assign(slice, { isFlat: !slice.isFlat })),
    "slice-off": changing((view) => view.sliceAlong(null)),
    "slice-x": changing((view) => toggleSlice(view, 0)),
    "slice-y": changing((view) => toggleSlice(view, 1)),
    "slice-z": changing((view) => toggleSlice(view, 2)),
    "reset-camera": changing((view) => view.resetCamera()),
    "reset-parameters": changing(resetParameters),
};
for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);

followGestures(canvas, {
    drag: changing((view, move) => view.camera.drag(move, view.aspect)),
    pan: changing((view, move) => view.camera.pan(move, view.aspect)),
    zoom: changing((view, factor, around) => view.camera.zoom(factor, around, view.aspect)),
    centre: changing((view) => byId("reading").hidden || view.camera.centreOn(cursor.found.place)),
    point(place) {
        Object.assign(cursor, { place, isStale: true });
        schedule();
    },
    keys: {
        " ": commands.play,
        c: commands.copy,
        f: commands["face-on"],
        r: commands["reset-camera"],
        x: commands["slice-x"],
        y: commands["slice-y"],
        z: commands["slice-z"],
        "[": changing((view) => nudgeSlice(view, -0.01)),
        "]": changing((view) => nudgeSlice(view, 0.01)),
    },
});

new ResizeObserver(() => {
    if (!shownView || same(shownView.size, canvasSize())) return;
    // A page that began hidden, as in a notebook's folded cell, had no size to frame the shape in.
    const wasHidden = same(shownView.size, [1, 1]);
    shownView.size = canvasSize();
    if (wasHidden) shownView.resetCamera();
    redraw();
}).observe(canvas);

canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault(); // Asks for it back.
    painter = null;
    showFault("The GPU was reset. The picture returns when the browser allows, or on a reload.");
});
canvas.addEventListener("webglcontextrestored", () => {
    painter = new Painter(context);
    showFault("");
    redraw();
});

byId("panel").open = matchMedia("(min-width: 600px)").matches;
const firstScene = JSON.parse(byId("scene").textContent);
if (!context) {
    showFault("This page needs WebGL 2, which this browser lacks or has turned off.");
} else if (firstScene) {
    showScene(firstScene);
} else {
    byId("live").textContent = "live";
    await followCommand(showScene, showFault);
    Object.assign(byId("live"), { textContent: "stopped", className: "badge" });
}
