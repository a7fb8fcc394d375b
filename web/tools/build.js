// Builds the package into web/dist. Usage: node build.js WASM_FOLDER, which holds scalar/ and simd128/.
// Without the folder it only writes src/generated, which is all that the checkers need.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { generateBindings } from "./bindings.js";
import { reasonFor } from "./unbound.js";

const wasmFolder = process.argv[2] && resolve(process.argv[2]);
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

mkdirSync("src/generated", { recursive: true });
for (const [name, text] of Object.entries(generateBindings()))
    writeFileSync(join("src/generated", name), text);

if (wasmFolder) {
    rmSync("dist", { recursive: true, force: true });
    await build({
        entryPoints: {
            bellcote: "src/index.ts",
            worklet: "src/audio_thread/worklet.ts",
            feeder: "src/loading/feeder.ts",
        },
        outdir: "dist",
        absWorkingDir: process.cwd(),
        bundle: true,
        format: "esm",
        target: "es2022",
        minify: true,
        sourcemap: true,
    });
    const script = readFileSync("dist/bellcote.js", "utf8");
    const { default: binaryen } = await import("binaryen");
    const { pack } = await import("./pack.js");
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
    for (const [path, name] of [
        ["simd128/bellcote", "bellcote"],
        ["scalar/bellcote", "bellcote-scalar"],
        ["simd128/bellcote-scenes", "bellcote-scenes"],
        ["scalar/bellcote-scenes", "bellcote-scenes-scalar"],
    ]) {
        const module = binaryen.readBinary(readFileSync(join(wasmFolder, `${path}.wasm`)));
        const { BulkMemory, BulkMemoryOpt, NontrappingFPToInt, SignExt, SIMD128 } = binaryen.Features;
        module.setFeatures(BulkMemory | BulkMemoryOpt | NontrappingFPToInt | SignExt | SIMD128);
        // What only a C program would call goes, with all that only it needs.
        for (let i = module.getNumExports(); i-- > 0;) {
            const { name } = binaryen.getExportInfo(module.getExportByIndex(i));
            if (reasonFor(name) && !script.includes(`.${name}(`)) module.removeExport(name);
        }
        module.optimize();
        // A second pass finds a little more, which matters to the one that games wait for.
        if (name === "bellcote") module.optimize();
        writeFileSync(`dist/${name}.wasm`, pack(module.emitBinary()));
    }
    for (const name of ["LICENSE", "NOTICES.md"]) copyFileSync(`../${name}`, `dist/${name}`);
    const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
    execFileSync(process.execPath, [tsc, "--project", "."], { stdio: "inherit" });
}
