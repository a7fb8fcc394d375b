// The package's other files: where they are, and how a Worker is started from one.
import { resolveUrl, URL_KIND } from "./checks.js";
import { BellcoteError } from "./error.js";
import { host } from "./host.js";

// A bundler looks for exactly this form, copies the file as it is, and writes its new address here. So a script
// in this table imports nothing. Without "?no-inline", Vite puts a file of under 4 KB in the first download.
const FILES = {
    "bellcote.wasm": () => new URL("./bellcote.wasm", import.meta.url),
    "bellcote-scalar.wasm": () => new URL("./bellcote-scalar.wasm", import.meta.url),
    "bellcote-unpacker.wasm": () => new URL("./bellcote-unpacker.wasm", import.meta.url),
    "bellcote-unpacker-scalar.wasm": () => new URL("./bellcote-unpacker-scalar.wasm", import.meta.url),
    "bellcote-banks.wasm": () => new URL("./bellcote-banks.wasm", import.meta.url),
    "bellcote-banks-scalar.wasm": () => new URL("./bellcote-banks-scalar.wasm", import.meta.url),
    "bellcote-packs.wasm": () => new URL("./bellcote-packs.wasm?no-inline", import.meta.url),
    "bellcote-packs-scalar.wasm": () => new URL("./bellcote-packs-scalar.wasm?no-inline", import.meta.url),
    "bellcote-scenes.wasm": () => new URL("./bellcote-scenes.wasm", import.meta.url),
    "bellcote-scenes-scalar.wasm": () => new URL("./bellcote-scenes-scalar.wasm", import.meta.url),
    "bellcote-pcm.wasm": () => new URL("./bellcote-pcm.wasm", import.meta.url),
    "bellcote-vorbis.wasm": () => new URL("./bellcote-vorbis.wasm", import.meta.url),
    "bellcote-opus.wasm": () => new URL("./bellcote-opus.wasm", import.meta.url),
    "bellcote-flac.wasm": () => new URL("./bellcote-flac.wasm", import.meta.url),
    "bellcote-ogg.wasm": () => new URL("./bellcote-ogg.wasm", import.meta.url),
    "bellcote-mp3.wasm": () => new URL("./bellcote-mp3.wasm", import.meta.url),
    "bellcote-module.wasm": () => new URL("./bellcote-module.wasm", import.meta.url),
    "worklet.js": () => new URL("./worklet.js", import.meta.url),
    "feeder.js": () => new URL("./feeder.js", import.meta.url),
};

export type OwnFile = keyof typeof FILES;

export interface FilesOptions {
    /**
     * The folder where a copy of the package's `dist` is served, such as on a CDN. It is relative to the page, and
     * holds for later calls too. Default: where the bundler has put the files, or else beside the package's script.
     */
    filesUrl?: string | URL;
}

export const FILES_OPTIONS = { filesUrl: URL_KIND };

export const FILES_HINT =
    "If the bundler leaves the package's files behind, as esbuild does, serve a copy of node_modules/bellcote/dist " +
    "and give its address as the option filesUrl.";

// Before version 8, Vite's server moves the package's script to a cache and leaves the other files behind.
const VITE_CACHE = /\/node_modules\/\.(vite|cache)\/(.*\/)?deps\/(?=[^/]*$)/;

let folder: string | undefined;

/** Takes the files from a folder from now on, or from where it did before if `work` fails. */
export function withFilesAt<T>(url: string | URL | undefined, work: () => Promise<T>): Promise<T> {
    if (url === undefined) return work();
    const before = folder;
    setFilesUrl(url);
    return work().catch((error) => {
        folder = before;
        throw error;
    });
}

export function setFilesUrl(url: string | URL): void {
    folder = resolveUrl(url, host.base()).replace(/\/?([?#]|$)/, "/$1");
}

/** Tells apart the copies of a file in two folders, so that a load from one does not fail with the other's. */
export const keyOf = (name: OwnFile) => (folder ?? "") + name;

export function ownUrl(name: OwnFile): string {
    if (folder) return new URL(name + new URL(folder).search, folder).href;
    try {
        // In Next.js it is only like a URL, and its `href` has no origin.
        return new URL(FILES[name]().href.replace(VITE_CACHE, "/node_modules/bellcote/dist/"), host.base())
            .href;
    } catch {
        throw new BellcoteError("not_found", `the bundler has left no address for ${name}`, FILES_HINT);
    }
}

/** By a script's address: one of the page's own origin that imports it. */
const relays = new Map<string, string>();

/** Starts one more Worker from the package's script for them. */
export function startWorker(): Worker {
    let url = ownUrl("feeder.js");
    // A Worker's script must have the page's origin, which neither a CDN nor a data: URL has.
    if (new URL(url).origin !== location.origin) {
        const script = new Blob([`import ${JSON.stringify(url)}`], { type: "text/javascript" });
        relays.set(url, (url = relays.get(url) ?? URL.createObjectURL(script)));
    }
    return new Worker(url, { type: "module" });
}
