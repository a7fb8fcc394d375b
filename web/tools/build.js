// Builds the package into web/dist. Usage: node build.js [WASM_FOLDER [PART...]]
//
// The folder holds scalar/, simd128/ and decoders/. Without it this only writes src/generated, which is all that
// the checkers need. Parts are for quick work, and leave the rest of dist as it is: "scripts", "types", or a module's
// name.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";
import { generateBindings } from "./bindings.js";
import { ESBUILD_TARGET } from "./oldest_browsers.js";

const [given, ...parts] = process.argv.slice(2);
const wasmFolder = given && resolve(given);
const isWanted = (/** @type {string} */ part) => parts.length === 0 || parts.includes(part);
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

rmSync("src/generated", { recursive: true, force: true });
mkdirSync("src/generated", { recursive: true });
for (const [name, text] of Object.entries(generateBindings()))
    writeFileSync(join("src/generated", name), text);
if (!wasmFolder) process.exit();

/**
 * Esbuild makes a chunk for each set of entries that share code, and small files gzip badly. So whatever is behind an
 * `import()` also imports the main script, all of which is then one chunk.
 * @type {import("esbuild").Plugin}
 */
const oneSharedChunk = {
    name: "one shared chunk",
    setup(bundler) {
        bundler.onResolve({ filter: /\.js$/ }, ({ kind, path, resolveDir }) =>
            kind === "dynamic-import"
                ? { path: resolve(resolveDir, path).replace(/js$/, "ts"), pluginData: "is lazy" }
                : undefined,
        );
        bundler.onLoad({ filter: /\.ts$/ }, ({ path, pluginData }) => {
            const contents = `${readFileSync(path, "utf8")}\nexport { open } from ${JSON.stringify(resolve("src/index.ts"))};`;
            return pluginData ? { contents, loader: "ts" } : undefined;
        });
    },
};

if (parts.length === 0) rmSync("dist", { recursive: true, force: true });
if (isWanted("scripts")) {
    const common = /** @type {const} */ ({
        outdir: "dist",
        absWorkingDir: process.cwd(),
        bundle: true,
        format: "esm",
        target: ESBUILD_TARGET,
        minify: true,
        sourcemap: true,
    });
    // A chunk's name has its hash, so the last build's would stay.
    mkdirSync("dist", { recursive: true });
    for (const name of readdirSync("dist")) if (/\.js(\.map)?$/.test(name)) rmSync(join("dist", name));
    await build({
        ...common,
        entryPoints: { bellcote: "src/index.ts" },
        splitting: true,
        plugins: [oneSharedChunk],
    });
    // A bundler copies these as they are, so each is one file.
    await build({
        ...common,
        entryPoints: { worklet: "src/audio_thread/worklet.ts", feeder: "src/decoding/worker.ts" },
    });
    const { code } = await transform(readFileSync("src/node.ts"), { loader: "ts" });
    writeFileSync("dist/node.js", code.replaceAll('"./index.js"', '"./bellcote.js"'));
}

for (const [folder, ending, flag] of [
    ["simd128", "", "-msimd128"],
    ["scalar", "-scalar", "-mno-simd128"],
]) {
    if (!isWanted(`bellcote${ending}`)) continue;
    const { finishEngine } = await import("./engine_module.js");
    const { buildUnpacker } = await import("./pack.js");
    const files = finishEngine(join(wasmFolder, folder, "bellcote.wasm")).set(
        "-unpacker",
        buildUnpacker(flag),
    );
    for (const [name, bytes] of files) writeFileSync(`dist/bellcote${name}${ending}.wasm`, bytes);
}

for (const name of ["pcm", "vorbis", "opus", "flac", "ogg", "mp3", "module"]) {
    if (!isWanted(`bellcote-${name}`)) continue;
    const { finishDecoder, finishLargeDecoder } = await import("./decoder_module.js");
    const finish = name === "module" ? finishLargeDecoder : finishDecoder;
    writeFileSync(`dist/bellcote-${name}.wasm`, finish(join(wasmFolder, `decoders/bellcote-${name}.wasm`)));
}

for (const name of ["LICENSE", "NOTICES.md"]) copyFileSync(`../${name}`, `dist/${name}`);
if (isWanted("licences"))
    cpSync(join(wasmFolder, "decoders/libraries/licences"), "dist/licences", { recursive: true });
if (isWanted("types")) {
    const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
    execFileSync(process.execPath, [tsc, "--project", "."], { stdio: "inherit" });
}
