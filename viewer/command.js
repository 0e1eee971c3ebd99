// A view as a `nearfield render` command line.
import { axisVector, minus, rounded, same, stepped } from "./vector.js";
import { EFFECTS } from "./view.js";

/** `render` refuses these for a slice. */
const SOLID_OPTION =
    /^--(eye|look|fov|sun(-size)?|shadow-reach|occlusion|(no-)?floor|far|stride)(=|$)/;
const EFFECT_OPTION = /^--(outline|glow|shadow)(-color|-offset)?(=|$)/;
const WIDEST_EFFECT = 16384;

/** Controls, and the lone surrogates that stand for bytes which are not UTF-8. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}]/gu;

function quotedForShell(word) {
    if (/^[\w+,./:=-]+$/.test(word)) return word;
    const bytes = (letter) =>
        letter >= "\ud800" ? [letter.charCodeAt(0) & 0xff] : [...new TextEncoder().encode(letter)];
    const escaped = (letter) =>
        bytes(letter)
            .map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`)
            .join("");
    if (word.search(UNPRINTABLE) < 0) return `'${word.replaceAll("'", "'\\''")}'`;
    return `$'${word.replace(/['\\]/g, "\\$&").replace(UNPRINTABLE, escaped)}'`;
}

/** Double quotes suit both cmd and PowerShell, where they can be used. PowerShell curls none. */
function quotedForWindows(word) {
    if (/^[\w-]+$/.test(word)) return word;
    if (!/["$`%!\u201c-\u201e\p{Cc}]|\\$/u.test(word)) return `"${word}"`;
    return `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

const spelled = (value) =>
    [value]
        .flat()
        .map((number) => rounded(number, 7))
        .join(",");

function solidOptions(view) {
    const { shot, low, high } = view.scene;
    const { eye, look, fov, sun } = view.orbit;
    const options = { eye, look, fov, sun };
    if (shot.isCut) options.bounds = [...low, ...high];
    if ("floor" in shot) options.floor = shot.floor;
    if (shot.isEndless) options.far = view.depths().far;
    return { ...options, "shadow-reach": shot.shadowReach, occlusion: shot.occlusion };
}

function flatBounds(view) {
    const { origin, right, up } = view.flatLens();
    const reach = stepped(stepped(right, up, 1), axisVector(view.slice?.axis), view.flat.reach);
    const corners = [minus(origin, reach), stepped(origin, reach, 1)];
    return corners.flatMap((corner) => corner.slice(0, view.scene.dimension));
}

function effectOptions(view) {
    const inPixels = (length) => Math.min(rounded(length / view.pixel, 4), WIDEST_EFFECT);
    const options = {};
    const [across, upward] = view.shadowOffset();
    if (view.property("shadow_blur").chosen[0] > 0) {
        options["shadow-offset"] = [inPixels(across), inPixels(-upward)];
    }
    for (const [name, option] of Object.entries(EFFECTS)) {
        const { value, chosen } = view.property(name);
        if (value[0] > 0 || chosen[0] > 0) options[option] = inPixels(chosen[0]);
    }
    return options;
}

function optionsOf(view) {
    const time = view.scene.isAnimated ? { time: view.time } : {};
    if (!view.isFlat && !view.slice) return { ...solidOptions(view), ...time };
    const isShaded = !view.slice && !view.showsDistances;
    return { bounds: flatBounds(view), ...(isShaded ? effectOptions(view) : {}), ...time };
}

/** A slice is rendered face on. */
export function commandLine(view) {
    const options = optionsOf(view);
    const [input, ...given] = view.scene.arguments;
    const isStated = (word) => Object.hasOwn(options, word.slice(2).split("=")[0]);
    const unsuited = view.slice ? SOLID_OPTION : view.showsDistances ? EFFECT_OPTION : null;
    const words = [input, "-o", "nearfield-view.png", `--size=${view.size.join("x")}`];
    words.push(...given.filter((word) => !isStated(word) && !unsuited?.test(word)));
    if (view.slice) words.push(`--slice=${"xyz"[view.slice.axis]}=${spelled(view.slice.at)}`);
    else if (view.showsDistances) words.push("--style=debug");
    words.push(...Object.entries(options).map(([name, value]) => `--${name}=${spelled(value)}`));
    for (const { name, value, chosen } of view.parameters) {
        if (!same(value, chosen)) words.push(`--set=${name}=${spelled(chosen)}`);
    }
    const quoted = navigator.userAgent.includes("Windows") ? quotedForWindows : quotedForShell;
    return `nearfield render ${words.map(quoted).join(" ")}`;
}
