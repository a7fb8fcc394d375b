// Checks that each folder includes and calls only what lies below it, that no cycle of calls ties many files
// together, and that the library has no mutable global state.
//
// Usage, from the project's root: node scripts/check_layers.js BUILD_FOLDER...
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

/**
 * The folders of src/. `uses` names the other layers that one may use, and `order` its own folders, lowest
 * first, with "." for the files beside them. A folder may use those before it, and any that "|" joins it to.
 * @type {Record<string, {uses: string, order?: string}>}
 */
const LAYERS = {
    base: { uses: "" },
    options: { uses: "base", order: ".|tables" },
    wire: { uses: "base" },
    dsp: { uses: "base options", order: "kernels . space analysis" },
    effects: { uses: "base options dsp", order: ".|types" },
    render: { uses: "base dsp effects wire" },
    asset: { uses: "base options dsp wire", order: "io pack codecs decode hrtf synth takes" },
    control: {
        uses: "base options dsp effects wire asset",
        order: "core clips space effects taps buses modulation dials voices ranking trees|cues validate .",
    },
    host: {
        uses: "base options dsp effects wire asset control render",
        order: "os|os/posix|os/windows common native/device native/device/systems native native/http native/microphone wasm wasm/decoder wasm/decoder/small emscripten emscripten/worklet .",
    },
    capture: {
        uses: "base options dsp effects wire asset control render host",
        order: "version_1 . record replay",
    },
    kits: { uses: "base options", order: "common dialogue music dials regions entities ." },
    documents: { uses: "base options effects kits", order: "schema bank scene" },
};

/** Each declares the struct that holds its layer's state, so every folder of that layer may include it. */
const STATE_HEADERS = ["src/control/engine.h", "src/host/host.h"];

/** The mutable globals that are allowed. Each guards a state that an outside library keeps for the process. */
const GLOBALS = ["jack_shared"];

/** The folder of src/control that each store of the engine belongs to, where it has another name. */
const STORES = {
    resources: "core",
    events: "core",
    world: "space",
    slots: "voices",
    streams: "voices",
    snapshots: "modulation",
};

/**
 * These see only the public headers, and the private ones that are named here.
 * @type {Record<string, string[]>}
 */
const CLIENTS = {
    include: [],
    cli: [
        "base/sha256.h",
        "host/os/files.h",
        "host/os/system_files.h",
        "host/os/thread.h",
        "host/os/windows/native_path.h",
    ],
    examples: [],
    bench: [],
};

/** The most files in one cycle of calls. */
const LARGEST_CYCLE = 5;

/** @type {string[]} */
const faults = [];

/** @param {string} path */
function placeOf(path) {
    const [, layer, ...folders] = dirname(path).split("/");
    const order = (LAYERS[layer]?.order ?? ".").split(" ");
    return { layer, rank: order.findIndex((rank) => rank.split("|").includes(folders.join("/") || ".")) };
}

/** @param {string} user @param {string} used */
function mayUse(user, used) {
    const [from, to] = [placeOf(user), placeOf(used)];
    if (from.layer !== to.layer) return LAYERS[from.layer].uses.split(" ").includes(to.layer);
    return to.rank <= from.rank || STATE_HEADERS.includes(used);
}

/** @param {string} folder */
const sourcesIn = (folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((name) => /\.(c|h|cpp|inl)$/.test(name))
        .map((name) => join(folder, name));

/** The includes of a file that reach into src/, or that climb with "..". @param {string} path */
function privateIncludes(path) {
    const names = [...readFileSync(path, "utf8").matchAll(/^\s*#\s*include\s*["<]([^">]*)/gm)];
    return names
        .map(([, name]) => name)
        .filter((name) => name.includes("..") || name.startsWith("src/") || name.split("/")[0] in LAYERS);
}

function checkIncludes() {
    for (const path of sourcesIn("src")) {
        const { layer, rank } = placeOf(path);
        if (!(layer in LAYERS) || rank < 0) faults.push(`${path}: its folder has no place in the order`);
        else
            for (const name of privateIncludes(path))
                if (name.includes("..") || !mayUse(path, `src/${name}`))
                    faults.push(`${path}: may not include ${name}`);
    }
    for (const [client, allowed] of Object.entries(CLIENTS))
        for (const path of sourcesIn(client))
            for (const name of privateIncludes(path))
                if (!allowed.includes(name)) faults.push(`${path}: may not include ${name}`);
}

// The engine's struct holds every store, so the includes alone would let any file reach any of them.
function checkStores() {
    /** @type {Record<string, string>} */
    const folders = {
        ...Object.fromEntries(readdirSync("src/control").map((name) => [name, name])),
        ...STORES,
    };
    for (const path of sourcesIn("src/control").filter((one) => placeOf(one).rank >= 0))
        for (const [, store] of readFileSync(path, "utf8").matchAll(/engine\)?->(\w+)/g))
            if (store in folders && !mayUse(path, `src/control/${folders[store]}/store`))
                faults.push(`${path}: may not reach engine->${store}`);
}

/** The symbols of each file of the library. @param {string} build */
function readSymbols(build) {
    /** @type {{directory: string, command: string, file: string}[]} */
    const commands = JSON.parse(readFileSync(join(build, "compile_commands.json"), "utf8"));
    /** @type {Map<string, string>} */
    const sourceOf = new Map();
    for (const { directory, command, file } of commands)
        if (relative(".", file).startsWith("src/"))
            sourceOf.set(resolve(directory, / -o (\S+)/.exec(command)?.[1] ?? ""), relative(".", file));
    const options = ["--format=sysv", "--print-file-name", ...sourceOf.keys()];
    const table = execFileSync("llvm-nm", options, { encoding: "utf8", maxBuffer: 1 << 28 });
    const rows = table.matchAll(/^(.+): (\S+) *\|.*\| +(\S) +\|.*\|.*\|.*\|(.*)$/gm);
    return [...rows].map(([, object, name, kind, section]) => {
        return { path: sourceOf.get(object) ?? object, name, kind, section };
    });
}

/** The files that each file calls. The public API is open to kits and documents. @param {string} build */
function checkSymbols(build) {
    const symbols = readSymbols(build);
    const headers = sourcesIn("include").map((path) => readFileSync(path, "utf8"));
    const publicNames = new Set(headers.join("").match(/\bbell_\w+(?=\()/g));
    const definers = new Map(symbols.filter(({ kind }) => /[TDRB]/.test(kind)).map((s) => [s.name, s.path]));
    /** @type {Map<string, Set<string>>} */
    const calls = new Map(symbols.map(({ path }) => [path, new Set()]));
    for (const { path, name, kind, section } of symbols) {
        // Tables of constant pointers lie in .data.rel.ro, which is read-only once the program is loaded.
        const isMutable = /^(\.t?(data|bss)|\*COM\*)/.test(section) && !section.startsWith(".data.rel.ro");
        if (isMutable && !GLOBALS.includes(name)) faults.push(`${path}: ${name} is a mutable global`);
        const definer = kind === "U" && definers.get(name);
        if (!definer) continue;
        calls.get(path)?.add(definer);
        const isAbove = /^src\/(kits|documents)\//;
        const isOpen = publicNames.has(name) && isAbove.test(path) && !isAbove.test(definer);
        if (!isOpen && !mayUse(path, definer)) faults.push(`${path}: may not call ${name}, in ${definer}`);
    }
    return calls;
}

/** The largest sets of files that all reach each other, largest first. @param {Map<string, Set<string>>} calls */
function cyclesIn(calls) {
    const reached = new Map([...calls].map(([path, callees]) => [path, new Set(callees)]));
    for (const found of reached.values())
        for (const path of found) for (const callee of calls.get(path) ?? []) found.add(callee);
    const cycles = [...reached].map(([path, found]) =>
        [...found].filter((other) => reached.get(other)?.has(path)).sort(),
    );
    return [...new Map(cycles.map((cycle) => [cycle[0], cycle])).values()].sort(
        (a, b) => b.length - a.length,
    );
}

checkIncludes();
checkStores();
for (const build of process.argv.slice(2)) {
    const cycles = cyclesIn(checkSymbols(build));
    for (const cycle of cycles.filter(({ length }) => length > LARGEST_CYCLE))
        faults.push(`${cycle.length} files call each other in a cycle: ${cycle.join(" ")}`);
    console.log(
        `The largest cycle of calls in ${build} has ${cycles[0].length} files: ${cycles[0].join(" ")}`,
    );
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length ? 1 : 0;
