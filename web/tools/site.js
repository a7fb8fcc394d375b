// Serves web/ on the loopback address, with one page's main.ts compiled afresh for each load.
import { fileURLToPath } from "node:url";
import { context } from "esbuild";

/**
 * @param {string} page A folder of web/.
 * @param {number} [port] By default the first free one from 8000.
 */
export async function serveSite(page, port) {
    const site = await context({
        absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
        entryPoints: [`${page}/main.ts`],
        outdir: page,
        write: false,
        bundle: true,
        external: ["bellcote"],
        format: "esm",
        target: "es2022",
        sourcemap: true,
    });
    const served = await site.serve({ host: "127.0.0.1", port, servedir: "." });
    return { url: `http://127.0.0.1:${served.port}/${page}/`, close: () => site.dispose() };
}
