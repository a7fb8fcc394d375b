// Lets a tool that writes a format use the package's own reader of it.
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/** Imports a TypeScript file of web/src. @param {string} path */
export function importSource(path) {
    const entryPoints = [fileURLToPath(new URL(`../src/${path}`, import.meta.url))];
    const { outputFiles } = buildSync({ entryPoints, bundle: true, format: "esm", write: false });
    return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
