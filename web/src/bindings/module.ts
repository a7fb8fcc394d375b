// Fetches and compiles the WebAssembly module, once for each thread that asks.
import { BellcoteError } from "./error.js";
import { moduleUrl } from "./own_files.js";

// A module whose one function returns a vector.
const SIMD_PROBE =
    "\0asm\x01\0\0\0\x01\x05\x01\x60\0\x01\x7b\x03\x02\x01\0\x0a\x08\x01\x06\0\x41\0\xfd\x0f\x0b";

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
    const url = moduleUrl(
        WebAssembly.validate(Uint8Array.from(SIMD_PROBE, (letter) => letter.charCodeAt(0))),
    );
    try {
        const response = await fetch(url);
        if (!response.ok) throw new Error(`the server answered ${response.status}`);
        return await WebAssembly.compile(await response.arrayBuffer());
    } catch (cause) {
        compiled = undefined;
        const hint =
            "Serve every file of the package, and allow 'wasm-unsafe-eval' in any content security policy.";
        throw new BellcoteError("network", `${url.href}: ${(cause as Error).message}`, hint);
    }
}

export const loadModule = () => (compiled ??= compile());
