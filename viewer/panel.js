// The controls and messages around the picture. Users' text only ever becomes a node's text.
import { clamp, rounded } from "./vector.js";
import { EFFECTS } from "./view.js";

export const byId = (id) => document.getElementById(id);

/** Each brings one control up to the view. */
let refreshers = [];

function fromTemplate(id, label) {
    const row = byId(id).content.firstElementChild.cloneNode(true);
    Object.assign(row.querySelector("span"), { textContent: label, title: label });
    for (const input of row.querySelectorAll("input")) input.setAttribute("aria-label", label);
    return row;
}

/** `range` gives the slider's ends. The box beside it takes any number. */
function slider(label, range, get, set) {
    const row = fromTemplate("slider", label);
    const [box, track] = row.querySelectorAll("input");
    track.addEventListener("input", () => {
        const [low, high] = range();
        const digits = clamp(2 - Math.floor(Math.log10((high - low) / 2)), 0, 20);
        set(Number(track.valueAsNumber.toFixed(digits)));
    });
    box.addEventListener("input", () => {
        if (Number.isFinite(Math.fround(box.valueAsNumber))) set(box.valueAsNumber);
    });
    refreshers.push(() => {
        const [min, max] = range();
        Object.assign(track, { min, max, value: get() });
        track.style.setProperty("--filled", `${(100 * (get() - min)) / (max - min)}%`);
        if (document.activeElement !== box) box.value = rounded(get(), 5);
    });
    return row;
}

function colorPicker(parameter, changed) {
    const row = fromTemplate("color", parameter.name);
    const input = row.querySelector("input");
    input.addEventListener("input", () => {
        const parts = input.value.match(/\w\w/g).map((hex) => Number.parseInt(hex, 16) / 255);
        parameter.chosen.splice(0, 3, ...parts.map((part) => rounded(part, 4)));
        changed();
    });
    refreshers.push(() => {
        const hex = (part) =>
            Math.round(255 * clamp(part, 0, 1))
                .toString(16)
                .padStart(2, "0");
        input.value = `#${parameter.chosen.slice(0, 3).map(hex).join("")}`;
    });
    return row;
}

/** Where the author gave none: to twice the value, and around zero for a vector or for 0. */
function rangeOf({ range, value, isColor }) {
    if (range && range[0] < range[1]) return range;
    if (isColor) return [0, 1];
    const reach = 2 * Math.max(...value.map(Math.abs)) || 1;
    return [value.every((part) => part > 0) ? 0 : -reach, reach];
}

function parameterRows(parameter, label, changed) {
    const { value, isColor } = parameter;
    const rows = value.map((_, i) => {
        if (isColor && i < 3) return i === 0 ? colorPicker(parameter, changed) : [];
        const name = value.length > 1 ? `${label}.${(isColor ? "rgba" : "xyzw")[i]}` : label;
        const set = (number) => {
            parameter.chosen[i] = number;
            changed();
        };
        return slider(
            name,
            () => rangeOf(parameter),
            () => parameter.chosen[i],
            set,
        );
    });
    return rows.flat();
}

function timeRow(view, changed) {
    const range = () => [Math.min(view.time, 0), Math.max(10 * Math.ceil(view.time / 10), 10)];
    const set = (time) => {
        Object.assign(view, { time, isPlaying: false });
        changed();
    };
    return slider("time", range, () => Number(view.time.toFixed(2)), set);
}

function sliceRow(view, changed) {
    const range = () => [view.scene.low, view.scene.high].map((end) => end[view.slice?.axis ?? 0]);
    const set = (at) => {
        view.slice.at = at;
        changed();
    };
    return slider("position", range, () => view.slice?.at ?? 0, set);
}

export function buildPanel(view, changed) {
    const { scene } = view;
    const isSolid = scene.dimension === 3;
    refreshers = [];
    document.title = `${scene.title} \u00b7 Nearfield`;
    Object.assign(byId("title"), { textContent: scene.title, title: scene.title });
    byId("dimension").textContent = `${scene.dimension}D`;
    const effects = isSolid ? [] : Object.entries(EFFECTS);
    const sections = {
        parameters: view.parameters.flatMap((each) => parameterRows(each, each.name, changed)),
        time: scene.isAnimated ? [timeRow(view, changed)] : [],
        slice: isSolid ? [sliceRow(view, changed)] : [],
        look: effects.flatMap(([name, label]) =>
            parameterRows(view.property(name), label, changed),
        ),
    };
    for (const [id, rows] of Object.entries(sections)) {
        byId(id).hidden = rows.length === 0;
        byId(id)
            .querySelector(".rows")
            .replaceChildren(...rows);
    }
    byId("panel").hidden = false;
}

export function refreshPanel(view) {
    const press = (button, isPressed) => button.setAttribute("aria-pressed", Boolean(isPressed));
    for (const refresh of refreshers) refresh();
    press(byId("play"), view.isPlaying);
    press(byId("face-on"), view.slice?.isFlat);
    press(byId("shaded"), !view.showsDistances);
    press(byId("distances"), view.showsDistances);
    for (const axis of [null, 0, 1, 2]) {
        press(byId(`slice-${"xyz"[axis] ?? "off"}`), axis === (view.slice?.axis ?? null));
    }
    byId("face-on").disabled = !view.slice;
    byId("slice").querySelector(".rows").hidden = !view.slice;
    byId("look").querySelector(".rows").hidden = view.showsDistances;
    byId("hint").textContent = view.isFlat
        ? "Drag to pan, and scroll to zoom."
        : "Drag to orbit, or with Shift to pan. Scroll to zoom. Double-click to centre.";
}

/** `found` is what the painter's probe gave, or null. */
export function showReading(view, found) {
    const isShown = found !== null && Math.abs(found.distance) < 1e37;
    byId("reading").hidden = !isShown;
    if (!isShown) return;
    const place = found.place.slice(0, view.scene.dimension);
    byId("measure").textContent = view.isFlat || view.slice ? "distance" : "surface at depth";
    byId("distance").textContent = rounded(found.distance, 4);
    byId("place").textContent = place.map((part) => rounded(part, 4)).join(", ");
}

/** An empty message takes the last one away. */
export function showFault(message, excerpt = "") {
    byId("fault").hidden = !message;
    byId("message").textContent = message;
    byId("excerpt").textContent = excerpt;
}

/** The line stays in view, to be copied by hand where the page may not use the clipboard. */
export async function offerCommand(line, note) {
    const box = byId("command");
    Object.assign(box, { value: line, hidden: false });
    try {
        await navigator.clipboard.writeText(line);
        byId("copied").textContent = `Copied. ${note}`;
    } catch {
        box.select();
        byId("copied").textContent = `Press Ctrl-C to copy it. ${note}`;
    }
}

export function withdrawCommand() {
    byId("command").hidden = true;
    byId("copied").textContent = "";
}
