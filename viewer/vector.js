// Vectors, as arrays of numbers.

export const scaled = (a, factor) => a.map((part) => part * factor);
export const stepped = (a, b, factor) => a.map((part, i) => part + b[i] * factor);
export const minus = (a, b) => stepped(a, b, -1);
export const dot = (a, b) => a.reduce((sum, part, i) => sum + part * b[i], 0);
export const lengthOf = (a) => Math.hypot(...a);
export const unit = (a) => scaled(a, 1 / lengthOf(a));
export const same = (a, b) => a.length === b.length && a.every((part, i) => part === b[i]);
export const clamp = (number, low, high) => Math.min(Math.max(number, low), high);
export const axisVector = (axis) => [0, 1, 2].map((i) => Number(i === axis));

export function cross(a, b) {
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** Anticlockwise around an axis of length 1, in radians. */
export function turned(a, axis, angle) {
    const level = stepped(a, axis, -dot(a, axis));
    return stepped(stepped(a, level, Math.cos(angle) - 1), cross(axis, level), Math.sin(angle));
}

/** To so many significant digits. */
export const rounded = (number, digits) => Number(number.toPrecision(digits));
