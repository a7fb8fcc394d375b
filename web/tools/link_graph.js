// Who refers to whom in a module that was linked with --emit-relocs: its calls, and the addresses of functions and
// data that it holds. Linking.md, in WebAssembly's tool-conventions, describes the sections.
import assert from "node:assert/strict";
import { encodeNumber, Reader, readSegments, Section } from "./wasm_bytes.js";

const Linking = { SEGMENTS: 5, CONSTRUCTORS: 6, SYMBOLS: 8 };
const Kind = { FUNCTION: 0, DATA: 1, SECTION: 3 };
const Flag = { UNDEFINED: 0x10, EXPLICIT_NAME: 0x40 };
const Relocation = {
    SLOT_SLEB: 1,
    SLOT_I32: 2,
    ADDRESS_LEB: 3,
    ADDRESS_SLEB: 4,
    ADDRESS_I32: 5,
    TYPE: 6,
    GLOBAL: 7,
};
/** The linker leaves every number that it relocates this long. */
const PADDED_LENGTH = 5;

/**
 * A function, or an object among the constants.
 * @typedef {object} Item
 * @property {string} name
 * @property {Uint8Array} bytes In the module itself.
 * @property {Reference[]} references In the order of its bytes.
 * @property {number} [address] Of a constant.
 */

/**
 * @typedef {object} Reference
 * @property {Item} to
 * @property {number} [slot] Where it is a function's address: its place in the table.
 * @property {(address: number) => void} [move] Where it is a constant's: rewrites it for a new one.
 */

/** @param {Uint8Array} bytes @returns {Item} */
const newItem = (bytes, name = "") => ({ name, bytes, references: [] });

/** @param {Reader} linking @param {number} id */
function subsection(linking, id) {
    linking.readNumber(); // Its version.
    while (!linking.isDone) {
        const [found, bytes] = [linking.readNumber(), linking.takeRun()];
        if (found === id) return new Reader(bytes);
    }
    return new Reader(Uint8Array.of(0)); // An empty list.
}

/** Of the first segment. @param {Reader} segments */
function readAlignment(segments) {
    segments.readNumber();
    assert.equal(segments.readName(), ".rodata");
    return 2 ** segments.readNumber();
}

/** @param {Reader} table @param {Item[]} functions @param {import("./wasm_bytes.js").Segment} constants */
function readSymbols(table, functions, constants) {
    return table.readList(() => {
        const [kind, flags] = [table.readNumber(), table.readNumber()];
        if (kind !== Kind.DATA) {
            const index = table.readNumber();
            const isNamed =
                kind !== Kind.SECTION && (!(flags & Flag.UNDEFINED) || flags & Flag.EXPLICIT_NAME);
            const name = isNamed ? table.readName() : "";
            return kind === Kind.FUNCTION ? Object.assign(functions[index], { name }) : undefined;
        }
        const name = table.readName();
        if (flags & Flag.UNDEFINED) return undefined;
        const [segment, offset, size] = [table.readNumber(), table.readNumber(), table.readNumber()];
        // The linker's own symbols, such as __heap_base, have no size.
        if (segment || !size) return undefined;
        return {
            ...newItem(constants.bytes.subarray(offset, offset + size), name),
            address: constants.address + offset,
        };
    });
}

/** @param {Uint8Array} place @param {number} type @param {number} addend @returns {Omit<Reference, "to">} */
function referenceAt(place, type, addend) {
    const view = new DataView(place.buffer, place.byteOffset);
    if (type === Relocation.SLOT_SLEB) return { slot: new Reader(place).readNumber() };
    if (type === Relocation.SLOT_I32) return { slot: view.getUint32(0, true) };
    if (type === Relocation.ADDRESS_I32)
        return { move: (address) => view.setUint32(0, address + addend, true) };
    if (type !== Relocation.ADDRESS_LEB && type !== Relocation.ADDRESS_SLEB) return {};
    return { move: (address) => place.set(encodeNumber(address + addend, PADDED_LENGTH)) };
}

/**
 * Gives each of a section's references to the item that holds it, or else to `others`.
 * @param {Reader} relocations @param {Uint8Array} section @param {Item[]} items @param {Item} others
 * @param {(Item | undefined)[]} symbols
 */
function addReferences(relocations, section, items, others, symbols) {
    /** @type {Item[]} */
    const holders = new Array(section.length).fill(others);
    for (const item of items) {
        const start = item.bytes.byteOffset - section.byteOffset;
        holders.fill(item, start, start + item.bytes.length);
    }
    relocations.readNumber(); // The section's index.
    relocations.readList(() => {
        const [type, at, symbol] = [
            relocations.readNumber(),
            relocations.readNumber(),
            relocations.readNumber(),
        ];
        assert.ok(type <= Relocation.GLOBAL, `The module has a relocation of the unknown type ${type}`);
        const hasAddend = type >= Relocation.ADDRESS_LEB && type <= Relocation.ADDRESS_I32;
        const addend = hasAddend ? relocations.readSigned() : 0;
        const to = type === Relocation.TYPE ? undefined : symbols[symbol];
        if (to) holders[at].references.push({ to, ...referenceAt(section.subarray(at), type, addend) });
    });
}

/** @param {Map<number | string, Uint8Array>} sections */
export function readGraph(sections) {
    const bytesOf = (/** @type {number | string} */ key) =>
        sections.get(key) ?? assert.fail(`No section ${key}`);
    const open = (/** @type {number | string} */ key) => new Reader(bytesOf(key));

    const imported = open(Section.IMPORT).readList(() => newItem(new Uint8Array()));
    const code = open(Section.CODE);
    const defined = code.readList(() => newItem(code.takeRun()));
    const functions = [...imported, ...defined];
    const [constantSegment, ...variableSegments] = readSegments(open(Section.DATA));
    const symbols = readSymbols(subsection(open("linking"), Linking.SYMBOLS), functions, constantSegment);
    const constants = symbols.flatMap((item) => (item?.address ? [item] : []));
    /** What is in use from the start: all the data that can change, and the constructors. */
    const start = newItem(new Uint8Array());
    const constructors = subsection(open("linking"), Linking.CONSTRUCTORS);
    constructors.readList(() => {
        constructors.readNumber(); // Its priority.
        start.references.push({ to: symbols[constructors.readNumber()] ?? assert.fail("No constructor") });
    });
    addReferences(open("reloc.CODE"), bytesOf(Section.CODE), defined, start, symbols);
    addReferences(open("reloc.DATA"), bytesOf(Section.DATA), constants, start, symbols);

    /** @type {Map<string, Item>} */
    const exports = new Map();
    const list = open(Section.EXPORT);
    list.readList(() => {
        const [name, kind, index] = [list.readName(), list.readNumber(), list.readNumber()];
        if (kind === Kind.FUNCTION) exports.set(name, functions[index]);
    });
    const alignment = readAlignment(subsection(open("linking"), Linking.SEGMENTS));
    return {
        functions,
        exports,
        start,
        variableSegments,
        constantSegment: { ...constantSegment, alignment },
    };
}

/** Some items, and all that they lead to. @param {Iterable<Item>} roots */
export function reach(roots) {
    const reached = new Set(roots);
    for (const { references } of reached) for (const { to } of references) reached.add(to);
    return reached;
}
