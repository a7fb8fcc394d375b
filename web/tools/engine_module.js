// Turns the engine's module, as the linker left it, into the files that a page fetches.
import { readdirSync, readFileSync } from "node:fs";
import binaryen from "binaryen";
import { importSource } from "./import_source.js";
import { pack } from "./pack.js";
import { split } from "./split.js";
import { reasonFor } from "./unbound.js";
import { writeSections } from "./wasm_bytes.js";

/** @type {typeof import("../src/bindings/schema.js")} */
const { SCHEMA_SECTION } = await importSource("bindings/schema.ts");

/**
 * The parts that a page fetches when it first uses them, and their exports. JavaScript may call those only once
 * `core.addPart(name)` has resolved. Each needs its two files in src/bindings/own_files.ts.
 * @type {Record<import("../src/bindings/module.js").Part, RegExp>}
 */
const PARTS = {
    banks: /^bell_bank_/,
    packs: /^bell_pack_/,
    scenes: /^bell_scene_/,
};

/** @param {binaryen.Module} module */
function optimize(module) {
    binaryen.setOptimizeLevel(2);
    binaryen.setShrinkLevel(2);
    binaryen.setGenerateStackIR(true);
    binaryen.setOptimizeStackIR(true);
    // The first kilobyte is the far end of the stack.
    binaryen.setLowMemoryUnused(true);
    // C has no use for a trap, so a load whose value is not needed can go.
    binaryen.setTrapsNeverHappen(true);
    // A long function that is inlined saves a few bytes, and then compresses worse.
    binaryen.setOneCallerInlineMaxSize(200);
    module.optimize();
}

/** Each module, by what its file's name has after "bellcote". @param {string} path */
export function finishEngine(path) {
    const script = readdirSync("src", { recursive: true, encoding: "utf8" })
        .flatMap((name) => (name.endsWith(".ts") ? readFileSync(`src/${name}`, "utf8") : []))
        .join();
    /** What only a C program would call goes, with all that only it needs. @param {string} name */
    const partOf = (name) =>
        reasonFor(name) && !script.includes(`.${name}(`)
            ? -1
            : 1 + Object.values(PARTS).findIndex((pattern) => pattern.test(name));
    const suffixes = ["", ...Object.keys(PARTS).map((name) => `-${name}`)];
    const modules = split(readFileSync(path), { partOf, optimize });
    modules[0].set(SCHEMA_SECTION, readFileSync("src/generated/schema.json"));
    return new Map(modules.map((sections, i) => [suffixes[i], pack(writeSections(sections))]));
}
