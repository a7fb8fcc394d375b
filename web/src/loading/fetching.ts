// Whole files. What fails for a reason that may pass is tried again.
import { BackOff, LOAD_PATIENCE_MS } from "./back_off.js";
import { host } from "../bindings/host.js";
import { defaultHttp } from "./http.js";
import { Exchange, type Reading } from "./request.js";
import { inTurn } from "./turns.js";

let loadCount = 0;

/** Others, such as data:, blob: and file:, have no server, and will be no better later. */
export const hasServer = (url: string) => /^https?:/.test(url);

/** Fails as one try at the file would, but takes only its start. */
export async function probe(url: string, reading: Reading): Promise<void> {
    const exchange = new Exchange(url, reading);
    try {
        await exchange.send();
        exchange.checkStatus();
        await exchange.read();
    } finally {
        exchange.end();
    }
}

async function takeWhole(exchange: Exchange): Promise<Uint8Array<ArrayBuffer>> {
    const chunks = [];
    try {
        await exchange.send();
        exchange.checkStatus();
        for (let chunk; (chunk = await exchange.read());) chunks.push(chunk);
    } finally {
        exchange.end();
    }
    const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
    chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
    return bytes;
}

/**
 * Fetches an absolute URL. With no `reading` it is one of the package's own files, which gets none of the game's
 * headers, and waits for none of its loads.
 */
export async function fetchWhole(url: string, reading?: Reading): Promise<Uint8Array<ArrayBuffer>> {
    if (!hasServer(url))
        return new Uint8Array(await (await host.fetch(url, { signal: reading?.signal })).arrayBuffer());
    const rank = loadCount++;
    const used = reading ?? {
        signal: new AbortController().signal,
        backOff: new BackOff(LOAD_PATIENCE_MS),
        http: defaultHttp(),
    };
    return used.backOff.run(url, used.signal, async () => {
        for (;;) {
            const exchange = new Exchange(url, used);
            const load = () => takeWhole(exchange);
            const bytes = await (reading ? inTurn(exchange, rank, load) : load());
            if (bytes) return bytes;
        }
    });
}
