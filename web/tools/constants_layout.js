// Gives a linked module's constants new addresses, so that each part's lie together, in the order in which its code
// first names them. An address then mostly follows from the one before, which the packer knows.
import assert from "node:assert/strict";

/** @import {Item} from "./link_graph.js" */
/** @import {Segment} from "./wasm_bytes.js" */

/** Clang names string literals so. @param {Item} item */
const isString = ({ name }) => name.startsWith(".L.str");

/** The module does not say, so it keeps what its address has. @param {Item} item @param {number} widest */
function alignmentOf(item, widest) {
    const bits = (item.address ?? 0) | widest;
    return isString(item) ? 1 : bits & -bits;
}

/** The constants that some functions lead to: their strings, and then the others. @param {Item[]} functions */
function inOrderOfUse(functions) {
    /** @type {Set<Item>} */
    const constants = new Set();
    for (const { references } of functions)
        for (const { to } of references) if (to.address) constants.add(to);
    for (const { references } of constants)
        for (const { to } of references) if (to.address) constants.add(to);
    return [...constants].sort((a, b) => Number(isString(b)) - Number(isString(a)));
}

/**
 * Rewrites the module's references, and gives each part the segments that the first lacks.
 * @param {Item[][]} parts Each one's functions. @param {Segment & {alignment: number}} room Where the linker put the constants.
 * @returns {Segment[][]}
 */
export function layOutConstants(parts, room) {
    /** @type {Map<Item | string, number>} Equal strings share an address. */
    const addresses = new Map();
    const keyOf = (/** @type {Item} */ item) =>
        isString(item) ? Buffer.from(item.bytes).toString("latin1") : item;
    const addressOf = (/** @type {Item} */ item) => addresses.get(keyOf(item)) ?? 0;
    const used = parts.map(inOrderOfUse);
    let end = room.address;
    const ends = used.map((constants) => {
        for (const item of constants) {
            if (addressOf(item)) continue;
            end += -end & (alignmentOf(item, room.alignment) - 1);
            addresses.set(keyOf(item), end);
            end += item.bytes.length;
        }
        return end;
    });
    assert.ok(end <= room.address + room.bytes.length, "The constants no longer fit");
    for (const { references } of new Set([...parts, ...used].flat()))
        for (const { to, move } of references) move?.(addressOf(to));

    const image = new Uint8Array(end - room.address);
    for (const item of used.flat()) image.set(item.bytes, addressOf(item) - room.address);
    return used.map((constants, index) => {
        /** @type {[number, number][]} */
        const ranges = [];
        const own = constants.filter((item) => index === 0 || addressOf(item) >= ends[0]);
        for (const item of own.sort((a, b) => addressOf(a) - addressOf(b))) {
            const [start, last] = [addressOf(item), ranges.at(-1)];
            if (last && start < last[1] + room.alignment) last[1] = start + item.bytes.length;
            else ranges.push([start, start + item.bytes.length]);
        }
        return ranges.map(([from, to]) => ({
            address: from,
            bytes: image.subarray(from - room.address, to - room.address),
        }));
    });
}
