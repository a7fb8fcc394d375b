// Runs clang-tidy on the C files that standard input names, one to a line. A header stands for the files that
// include it, nearest first, up to INCLUDER_LIMIT of them in all.
//
// Its analyzer takes seconds over a file, so a pass is kept beside ccache's files, under the hash of all that
// decides it: the tool, its settings, the flags, and the text of the file with everything that it includes.
//
// Usage, from the project's root: node scripts/tidy.js BUILD_FOLDER [INCLUDER_LIMIT]
import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { promisify } from "node:util";

/** @typedef {{file: string, flags: string}} Job A file, and its flags as a shell takes them. */

/** No build folder here has commands for these. */
const WINDOWS_FILES = /\/windows\/|\/(wasapi\w*|wine)\.c$|^tests\/platform\/arm\//;
const WINDOWS_FLAGS = `--target=x86_64-w64-mingw32 -std=c11 -isystem /usr/x86_64-w64-mingw32/include \
    -DWIN32_LEAN_AND_MEAN -DBELL_WITH_DEVICE=1 -DBELL_WITH_HTTP=1 -DTEST_DATA='""' -DTEST_PROGRAMS='""' \
    -idirafter $(pkg-config --variable=includedir libcurl) -Itests/platform/arm -Itests -Iinclude -Isrc -Icli`;

const EMSCRIPTEN_FILES = /\/emscripten\//;
const EMSCRIPTEN_FLAGS = `--target=wasm32-unknown-emscripten -std=c11 -D_POSIX_C_SOURCE=200809L \
    --sysroot=$(em-config CACHE)/sysroot -Itests -Iinclude -Isrc`;

const DECODER_FLAGS = `--target=wasm32-wasi -nostdlibinc -isystem /usr/include/wasm32-wasi -std=c11 \
    -D_POSIX_C_SOURCE=200809L -DBELL_NPM_MODULE -Iinclude -Isrc`;

const UNPACKER_FLAGS = "--target=wasm32 -std=c11 -ffreestanding -msimd128 -DCAN_PACK -DSOURCE_HASH=0";

/** Every build is checked as it is released. A file that tests these switches is also checked with them on. */
const DEBUG_SWITCHES = ["BELL_ASSERTS", "BELL_VALIDATE"];

const [build, includerLimit = "Infinity"] = process.argv.slice(2);
const cache = join(process.env.CCACHE_DIR ?? build, "tidy");
const settings = execFileSync("clang-tidy", ["--version"]) + readFileSync(".clang-tidy", "utf8");

/** @param {string} line */
const shell = (line) => promisify(execFile)("sh", ["-c", line], { maxBuffer: 1 << 28 });

/** @param {string} folder @returns {Job[]} */
function readCommands(folder) {
    /** @type {{command: string, file: string}[]} */
    const commands = JSON.parse(readFileSync(join(folder, "compile_commands.json"), "utf8"));
    return commands.map(({ command, file }) => ({
        file: relative(".", file),
        flags: command.replace(/^\S+| -o \S+ -c .*/g, ""),
    }));
}

const databases = [build, join(build, "wasm/simd128")].map(readCommands);

/** A vector kernel has one for each instruction set. @param {string} file @returns {Job[]} */
function jobsFor(file) {
    if (file.startsWith("web/unpacker/")) return [{ file, flags: UNPACKER_FLAGS }];
    if (file.startsWith("src/host/wasm/decoder/")) return [{ file, flags: DECODER_FLAGS }];
    const found = WINDOWS_FILES.test(file)
        ? [{ flags: WINDOWS_FLAGS }]
        : EMSCRIPTEN_FILES.test(file)
          ? [{ flags: EMSCRIPTEN_FLAGS + (file.includes("/worklet/") ? " -DBELL_WORKLET_MODULE" : "") }]
          : databases.map((jobs) => jobs.filter((job) => job.file === file)).find((jobs) => jobs.length);
    if (!found) throw new Error(`Nothing in ${build} compiles ${file}.`);
    const hasSwitch = new RegExp(`^#\\s*if.*(${DEBUG_SWITCHES.join("|")})`, "m").test(
        readFileSync(file, "utf8"),
    );
    const variants = (hasSwitch ? ["-U", "-D"] : ["-U"]).map((how) =>
        DEBUG_SWITCHES.map((name) => how + name),
    );
    return found.flatMap(({ flags }) =>
        variants.map((more) => ({ file, flags: [flags, ...more].join(" ") })),
    );
}

/** The sources that include some headers, by any way. @param {string[]} headers */
function includersOf(headers) {
    const listing = ["ls-files", "--cached", "--others", "--exclude-standard", "*.[ch]", "*.cpp"];
    const files = execFileSync("git", listing, { encoding: "utf8" }).split("\n").filter(existsSync);
    const includes = files.map((file) => {
        const lines = readFileSync(file, "utf8").matchAll(/^\s*#\s*include\s*["<]([^">]*)/gm);
        return { file, names: [...lines].map(([, name]) => name) };
    });
    /** @param {string} file @param {string} name @param {string} header */
    const isNamed = (file, name, header) =>
        header === join(dirname(file), name) || (name !== basename(name) && header.endsWith(`/${name}`));
    // A set visits what is added to it meanwhile, so this is a search by breadth.
    const reached = new Set([
        ...headers,
        ...headers.map((header) => header.replace(/h$/, "c")).filter(existsSync),
    ]);
    for (const header of reached)
        for (const { file, names } of includes)
            if (names.some((name) => isNamed(file, name, header))) reached.add(file);
    return [...reached].filter((file) => !file.endsWith(".h"));
}

/** One file to a process, or the analyzer stops recognising va_start. @param {Job} job */
async function check({ file, flags }) {
    const { stdout: text } = await shell(`clang ${flags} -w -E -frewrite-includes '${file}'`);
    const key = createHash("sha256").update(settings).update(flags).update(text).digest("hex");
    if (existsSync(join(cache, key))) return;
    await shell(`clang-tidy --quiet '${file}' -- ${flags}`);
    writeFileSync(join(cache, key), "");
}

const given = readFileSync(0, "utf8").split("\n").filter(Boolean);
const sources = given.filter((file) => !file.endsWith(".h"));
const includers = includersOf(given.filter((file) => file.endsWith(".h"))).filter(
    (file) => !given.includes(file),
);
const chosen = [...sources, ...includers.slice(0, Number(includerLimit))];
const leftCount = sources.length + includers.length - chosen.length;
console.log(
    `${chosen.length} files${leftCount ? `, and ${leftCount} more includers are left to .ci/run` : ""}.`,
);

mkdirSync(cache, { recursive: true });
const queue = chosen.flatMap(jobsFor);
const workers = Array.from({ length: Number(process.env.JOBS ?? 1) }, async () => {
    for (let job; (job = queue.shift());)
        await check(job).catch((failure) => {
            console.error(failure.stdout?.includes("error: ") ? failure.stdout : failure.message);
            process.exitCode = 1;
        });
});
await Promise.all(workers);
