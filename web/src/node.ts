// The package's entry for Node.js, where a relative URL is a path from the working directory.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { BellcoteError, host } from "./index.js";

export * from "./index.js";

async function readWhole(url: string): Promise<Response> {
    try {
        const path = fileURLToPath(url);
        // Vitest gives a file's URL from the project's root, as a page would have it.
        return new Response(
            (await readFile(!existsSync(path) && existsSync(`.${path}`) ? `.${path}` : path)) as BodyInit,
        );
    } catch (cause) {
        const { code, message } = cause as NodeJS.ErrnoException;
        const hint = "Check the path, which is relative to the working directory.";
        throw new BellcoteError(code === "ENOENT" ? "not_found" : "io", message, hint);
    }
}

host.base = () => pathToFileURL("./").href;
host.fetch = (url, init) => (url.startsWith("file:") ? readWhole(url) : fetch(url, init));
host.report = (error) => {
    if (error instanceof BellcoteError) return console.error(error);
    // What the game's own handler throws must fail its test, as it would from any other of Node's events.
    queueMicrotask(() => {
        throw error;
    });
};
