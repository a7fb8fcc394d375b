// Fetches and compiles a WebAssembly module, once for each thread that asks.
import { BellcoteError } from "./error.js";
import type { DecoderName } from "../decoding/protocol.js";
import { fetchWhole } from "../loading/fetching.js";
import { FILES_HINT, keyOf, type OwnFile, ownUrl } from "./own_files.js";
import { PACKED_SECTION, unpack } from "./unpack.js";

/** What is left out of the engine's module until it is used. web/tools/engine_module.js says what each holds. */
export type Part = "banks" | "packs" | "scenes";

// A module whose one function returns a vector. In a string, a minifier would leave it to the page's encoding.
const SIMD_PROBE = [
    0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
];

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** What the names of this browser's files end with. */
const ending = () => (WebAssembly.validate(Uint8Array.from(SIMD_PROBE)) ? ".wasm" : "-scalar.wasm");

async function compile(name: OwnFile, unpacker?: Promise<WebAssembly.Module>): Promise<WebAssembly.Module> {
    const url = ownUrl(name);
    try {
        let module = await WebAssembly.compile(await fetchWhole(url));
        const [packed] = WebAssembly.Module.customSections(module, PACKED_SECTION);
        if (packed && unpacker) module = await WebAssembly.compile(await unpack(await unpacker, packed));
        if (!WebAssembly.Module.exports(module).length)
            throw new Error("its custom section has been stripped");
        return module;
    } catch (cause) {
        const { message, hint: given } = cause as BellcoteError;
        const hint = `${FILES_HINT} A content security policy must allow 'wasm-unsafe-eval'.`;
        throw given === hint ? cause : new BellcoteError("network", `${url}: ${message}`, hint);
    }
}

function load(name: OwnFile): Promise<WebAssembly.Module> {
    const key = keyOf(name);
    let module = compiled.get(key);
    if (module) return module;
    const unpacker = `bellcote-unpacker${ending()}` as const;
    compiled.set(key, (module = compile(name, name === unpacker ? undefined : load(unpacker))));
    module.catch(() => compiled.delete(key));
    return module;
}

export const loadModule = () => load(`bellcote${ending()}`);

export const loadPart = (part: Part) => load(`bellcote-${part}${ending()}`);

export const loadDecoderModule = (name: DecoderName) => load(`bellcote-${name}.wasm`);
