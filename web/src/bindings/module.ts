// Fetches and compiles a WebAssembly module, once for each thread that asks.
import { BellcoteError } from "./error.js";
import { fetchWhole } from "../loading/fetching.js";
import { FILES_HINT, type OwnFile, ownUrl } from "./own_files.js";
import { unpack } from "./unpack.js";

// A module whose one function returns a vector.
const SIMD_PROBE =
    "\0asm\x01\0\0\0\x01\x05\x01\x60\0\x01\x7b\x03\x02\x01\0\x0a\x08\x01\x06\0\x41\0\xfd\x0f\x0b";

type Locator = (hasSimd: boolean) => OwnFile;

const compiled = new Map<Locator, Promise<WebAssembly.Module>>();

async function compile(locate: Locator): Promise<WebAssembly.Module> {
    const url = ownUrl(
        locate(WebAssembly.validate(Uint8Array.from(SIMD_PROBE, (letter) => letter.charCodeAt(0)))),
    );
    try {
        const module = await WebAssembly.compile(unpack(await fetchWhole(url)));
        if (!WebAssembly.Module.exports(module).length)
            throw new Error("its custom section has been stripped");
        return module;
    } catch (cause) {
        compiled.delete(locate);
        const hint = `${FILES_HINT} A content security policy must allow 'wasm-unsafe-eval'.`;
        throw new BellcoteError("network", `${url}: ${(cause as Error).message}`, hint);
    }
}

function load(locate: Locator): Promise<WebAssembly.Module> {
    const module = compiled.get(locate) ?? compile(locate);
    compiled.set(locate, module);
    return module;
}

const moduleFile: Locator = (hasSimd) => (hasSimd ? "bellcote.wasm" : "bellcote-scalar.wasm");
const scenesFile: Locator = (hasSimd) => (hasSimd ? "bellcote-scenes.wasm" : "bellcote-scenes-scalar.wasm");

export const loadModule = () => load(moduleFile);

/** The same engine with the code for scenes, which games need not fetch. */
export const loadScenesModule = () => load(scenesFile);
