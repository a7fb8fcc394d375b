// Turns a decoder's module, as the linker left it, into the file that a page fetches.
import { readFileSync } from "node:fs";
import binaryen from "binaryen";
import { pack } from "./pack.js";
import { FEATURES, functionsOf, split } from "./split.js";
import { writeSections } from "./wasm_bytes.js";

// What the libraries' own tables and branches lead to, and decoding never does: their encoders, and their readers of
// tags.
const NEVER_CALLED = new RegExp(
    `^(${[
        "mapping0_(forward|pack)|floor1_pack|res\\d_(forward|class|pack)|_vp_psy_init|drft_init",
        "alg_quant|stereo_itheta|ec_enc\\w+",
        "read_metadata_(vorbiscomment|cuesheet|picture)_",
    ].join("|")})$`,
);

// No read can be suspended inside these, and they take most of the time. libFLAC does read through a callback.
const NEVER_SUSPENDED =
    /^(_?vorbis_|_vds_|mapping0_|floor\d_|res\d_|_01inverse|opus_|mpg123_|INT123_|_Z|openmpt_)/;

// Nor inside these. Asyncify would take their calls through pointers for reads, and so would guard all their callers.
const NEVER_READS = /^bell_(allocate|free|array_grow|heapsort|clip_data_edit)/;

// Unpacking a larger decoder would hold up a track's start for longer than it saves on most links.
const MOST_PACKED_BYTES = 180_000;

const NOT_SUPPORTED = 58; // As WASI numbers it.

/**
 * Empties the functions that are never called. There is no system, so it also makes each call to one fail.
 *
 * @param {binaryen.Module} module
 */
function prune(module) {
    for (const { name, module: from, params, results } of functionsOf(module)) {
        const isSystem = from?.startsWith("wasi");
        if (!isSystem && !NEVER_CALLED.test(name)) continue;
        const fails = isSystem && results !== binaryen.none;
        module.removeFunction(name);
        module.addFunction(
            name,
            params,
            results,
            [],
            fails ? module.i32.const(NOT_SUPPORTED) : module.unreachable(),
        );
    }
}

/** @param {binaryen.Module} module */
function allowWaiting(module) {
    // A library aborts by a trap.
    binaryen.setTrapsNeverHappen(false);
    prune(module);
    module.runPasses(["remove-unused-module-elements"]);
    // See src/decoding/decoder.ts.
    module.addGlobalExport("__stack_pointer", "stack_pointer");
    binaryen.setPassArgument("asyncify-imports", "page.read");
    const left = functionsOf(module).filter(
        ({ name }) => NEVER_SUSPENDED.test(name) || NEVER_READS.test(name),
    );
    binaryen.setPassArgument("asyncify-removelist", left.map(({ name }) => name).join());
    module.runPasses(["asyncify"]);
}

/** @param {binaryen.Module} module */
function optimize(module) {
    binaryen.setOptimizeLevel(2);
    binaryen.setShrinkLevel(1);
    binaryen.setLowMemoryUnused(true);
    binaryen.setOneCallerInlineMaxSize(100);
    allowWaiting(module);
    module.optimize();
}

/**
 * libopenmpt is ten times the size of the others. Optimizing it again would take a minute.
 *
 * @param {string} path
 */
export function finishLargeDecoder(path) {
    binaryen.setOptimizeLevel(1);
    const module = binaryen.readBinary(readFileSync(path));
    module.setFeatures(FEATURES);
    allowWaiting(module);
    return module.emitBinary();
}

/** @param {string} path */
export function finishDecoder(path) {
    const [sections] = split(readFileSync(path), { optimize, neverCalled: NEVER_CALLED });
    const bytes = writeSections(sections);
    return bytes.length > MOST_PACKED_BYTES ? bytes : pack(bytes);
}
