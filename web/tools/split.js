// Splits a linked module into a core, and parts that can be added to a running instance of it.
//
// A part is named by some exports. It holds all the functions and constants that those lead to and the core's do not,
// by a call or by an address. So the core never lacks anything, and a part needs only the core. A part imports the
// core's memory, table, stack pointer and functions, and fills in its own share of the memory and the table.
import { createHash } from "node:crypto";
import binaryen from "binaryen";
import { layOutConstants } from "./constants_layout.js";
import { reach, readGraph } from "./link_graph.js";
import { readSections, Section, writeSections, writeSegments } from "./wasm_bytes.js";

/** @import {Item} from "./link_graph.js" */

/** The name of the module that a part imports from. */
const CORE = "core";

const { BulkMemory, BulkMemoryOpt, MutableGlobals, NontrappingFPToInt, SignExt, SIMD128 } = binaryen.Features;
/** All that the package's modules may use. */
export const FEATURES = BulkMemory | BulkMemoryOpt | MutableGlobals | NontrappingFPToInt | SignExt | SIMD128;

/** @param {Uint8Array} bytes */
function read(bytes) {
    const module = binaryen.readBinary(bytes);
    module.setFeatures(FEATURES);
    return module;
}

/** @template T @param {number} length @param {(index: number) => T} get */
const listOf = (length, get) => Array.from({ length }, (_, index) => get(index));

/** @param {binaryen.Module} module */
export const functionsOf = (module) =>
    listOf(module.getNumFunctions(), (i) => binaryen.getFunctionInfo(module.getFunctionByIndex(i)));

/** @param {binaryen.Module} module */
const exportsOf = (module) =>
    listOf(module.getNumExports(), (i) => binaryen.getExportInfo(module.getExportByIndex(i)));

/**
 * Removes the other functions from the exports and the table.
 * @param {binaryen.Module} module @param {(name: string) => boolean} isExported @param {Set<number>} slots
 */
function keepRoots(module, isExported, slots) {
    for (const { name, kind } of exportsOf(module))
        if (kind === binaryen.ExternalFunction && !isExported(name)) module.removeExport(name);
    const segments = listOf(module.getNumElementSegments(), (i) =>
        binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(i)),
    );
    for (const { name, table, offset, data } of segments) {
        module.removeElementSegment(name);
        const first = /** @type {{value: number}} */ (
            /** @type {unknown} */ (binaryen.getExpressionInfo(offset))
        ).value;
        for (let start = 0, end = 0; start < data.length; start = ++end) {
            while (end < data.length && slots.has(first + end)) end++;
            if (end > start)
                module.addActiveElementSegment(
                    table,
                    `at ${first + start}`,
                    data.slice(start, end),
                    module.i32.const(first + start),
                );
        }
    }
}

/** @param {binaryen.Module} module */
const removeUnused = (module) => module.runPasses(["remove-unused-module-elements"]);

/** Makes imports of all that the core has. @param {binaryen.Module} part @param {binaryen.Module} core */
function importCore(part, core) {
    for (const { name, module, params, results } of functionsOf(core)) {
        if (module) continue;
        part.removeFunction(name);
        part.addFunctionImport(name, CORE, name, params, results);
    }
    for (const { name, kind, value } of exportsOf(part)) {
        if (kind === binaryen.ExternalMemory) part.addMemoryImport(value, CORE, name);
        else if (kind === binaryen.ExternalTable) part.addTableImport(value, CORE, name);
        else if (kind === binaryen.ExternalGlobal)
            part.addGlobalImport(value, CORE, name, binaryen.i32, true);
        else continue;
        part.removeExport(name);
    }
}

/** @param {binaryen.Module} module */
function emit(module) {
    const bytes = module.emitBinary();
    module.dispose();
    return bytes;
}

/** @param {Iterable<Item>} items */
const slotsOf = (items) =>
    [...items].flatMap(({ references }) => references.flatMap(({ slot }) => slot ?? []));

/**
 * @typedef {object} Plan
 * @property {(module: binaryen.Module) => void} optimize Is given the whole, once it has lost what no part needs.
 * @property {(name: string) => number} [partOf] Which has an export: 0 for the core, or -1 for none.
 * @property {RegExp} [neverCalled] Functions that `optimize` empties, and which so lead to nothing.
 */

/**
 * Gives the sections of the core, and then of each part.
 * @param {Uint8Array} linked With its relocations, with no strings merged, and for parts with its table exported.
 * @param {Plan} plan
 */
export function split(linked, { optimize, partOf = () => 0, neverCalled }) {
    const sections = readSections(Uint8Array.from(linked));
    const graph = readGraph(sections);
    for (const item of graph.functions) if (neverCalled?.test(item.name)) item.references = [];
    const partCount = Math.max(...[...graph.exports.keys()].map(partOf));
    const reached = listOf(1 + partCount, (i) =>
        reach([
            graph.start,
            ...[...graph.exports].flatMap(([name, item]) => (partOf(name) === i ? item : [])),
        ]),
    );
    const coreSlots = new Set(slotsOf(reached[0]));
    const slots = reached.map((items, i) => slotsOf(items).filter((slot) => i === 0 || !coreSlots.has(slot)));
    const holders = reached.map((items) =>
        [...graph.functions, graph.start].filter((item) => items.has(item)),
    );
    const segments = layOutConstants(holders, graph.constantSegment);
    segments[0].push(...graph.variableSegments);

    const isKept = (/** @type {number | string} */ key) =>
        typeof key === "number" ? key < Section.DATA : key === "name";
    const whole = read(writeSections([...sections].filter(([key]) => isKept(key))));
    // By this name, a part links only with the core that it was split from.
    const build = createHash("sha256").update(linked).digest("hex").slice(0, 12);
    if (partCount) whole.addGlobalExport("__stack_pointer", `stack_pointer_${build}`);
    keepRoots(whole, (name) => partOf(name) >= 0, new Set(slots.flat()));
    optimize(whole);
    const optimized = emit(whole);

    // Binaryen now names a function by its index, so each copy has the same names.
    const [core, ...parts] = slots.map((own, i) => {
        const module = read(optimized);
        keepRoots(module, (name) => partOf(name) === i, new Set(own));
        return module;
    });
    removeUnused(core);
    /** @type {Map<string, string>} The core's functions that parts call. Their exports are numbered, to pack well. */
    const shared = new Map();
    for (const part of parts) {
        importCore(part, core);
        removeUnused(part);
        for (const { name, module, params, results } of functionsOf(part)) {
            if (module !== CORE) continue;
            const exported = shared.get(name) ?? String(shared.size);
            shared.set(name, exported);
            part.removeFunction(name);
            part.addFunctionImport(name, CORE, exported, params, results);
        }
    }
    for (const [name, exported] of shared) core.addFunctionExport(name, exported);
    return [core, ...parts].map((module, i) =>
        readSections(emit(module)).set(Section.DATA, writeSegments(segments[i])),
    );
}
