// Lets a tool that writes a format use the package's own reader of it.
import { readFileSync } from "node:fs";
import { transformSync } from "esbuild";

/** Imports a TypeScript file that itself imports only types. @param {string} path Under web/src. */
export function importSource(path) {
    const source = readFileSync(new URL(`../src/${path}`, import.meta.url), "utf8");
    const { code } = transformSync(source, { loader: "ts" });
    return import(`data:text/javascript,${encodeURIComponent(code)}`);
}
