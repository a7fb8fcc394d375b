// Where the package's other files are. Bundlers look for exactly these forms.

// Before version 8, Vite's server moves this script to a cache and leaves the files beside it behind.
const VITE_CACHE = /\/\.vite\/deps\/(?=[^/]*$)/;

const mended = (url: URL) => new URL(url.href.replace(VITE_CACHE, "/bellcote/dist/"));

const simdUrl = () => new URL("./bellcote.wasm", import.meta.url);

export const moduleUrl = (hasSimd: boolean) =>
    mended(hasSimd ? simdUrl() : new URL("./bellcote-scalar.wasm", import.meta.url));

export const scenesModuleUrl = (hasSimd: boolean) =>
    mended(
        hasSimd
            ? new URL("./bellcote-scenes.wasm", import.meta.url)
            : new URL("./bellcote-scenes-scalar.wasm", import.meta.url),
    );

export const workletUrl = () => mended(new URL("./worklet.js", import.meta.url));

export function startFeeder(): Worker {
    const own = new URL(import.meta.url);
    // A Worker's script must have the page's origin.
    if (own.origin === location.origin && !VITE_CACHE.test(simdUrl().href))
        return new Worker(new URL("./feeder.js", import.meta.url), { type: "module" });
    const script = `import ${JSON.stringify(new URL("feeder.js", mended(own)).href)}`;
    return new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), {
        type: "module",
    });
}
