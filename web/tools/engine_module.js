// Turns the engine's module, as the linker left it, into the file that a page fetches.
import { readFileSync } from "node:fs";
import binaryen from "binaryen";
import { pack } from "./pack.js";
import { reasonFor } from "./unbound.js";

/** A second pass finds a little more, which matters only to the module that games wait for. */
export function finishEngine(path, hasSecondPass) {
    const script = readFileSync("dist/bellcote.js", "utf8");
    binaryen.setOptimizeLevel(2);
    binaryen.setShrinkLevel(2);
    binaryen.setGenerateStackIR(true);
    binaryen.setOptimizeStackIR(true);
    // Zeros in the data compress better than the headers of the segments that would leave them out.
    binaryen.addPassToSkip("memory-packing");
    // The first kilobyte is the far end of the stack.
    binaryen.setLowMemoryUnused(true);
    // C has no use for a trap, so a load whose value is not needed can go.
    binaryen.setTrapsNeverHappen(true);
    // A long function that is inlined saves a few bytes, and then compresses worse.
    binaryen.setOneCallerInlineMaxSize(200);

    const module = binaryen.readBinary(readFileSync(path));
    const { BulkMemory, BulkMemoryOpt, NontrappingFPToInt, SignExt, SIMD128 } = binaryen.Features;
    module.setFeatures(BulkMemory | BulkMemoryOpt | NontrappingFPToInt | SignExt | SIMD128);
    // What only a C program would call goes, with all that only it needs.
    for (let i = module.getNumExports(); i-- > 0;) {
        const { name } = binaryen.getExportInfo(module.getExportByIndex(i));
        if (reasonFor(name) && !script.includes(`.${name}(`)) module.removeExport(name);
    }
    module.optimize();
    if (hasSecondPass) module.optimize();
    return pack(module.emitBinary());
}
