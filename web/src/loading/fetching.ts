// Whole files. What fails for a reason that may pass is tried again.
import { BackOff, LOAD_PATIENCE_MS } from "./back_off.js";
import { host } from "../bindings/host.js";
import { defaultHttp } from "./http.js";
import { Exchange, type Reading } from "./request.js";
import { inTurn, newRank } from "./turns.js";

/** Others, such as data:, blob: and file:, have no server, and will be no better later. */
export const hasServer = (url: string) => /^https?:/.test(url);

/** Fails as one try at the file would, but takes only its start. */
export const probe = (url: string, reading: Reading): Promise<unknown> =>
    new Exchange(url, reading).run(async (exchange) => {
        await exchange.send();
        exchange.checkStatus();
        return exchange.read();
    });

async function takeWhole(exchange: Exchange): Promise<Uint8Array<ArrayBuffer>> {
    await exchange.send();
    exchange.checkStatus();
    const chunks = [];
    for (let chunk; (chunk = await exchange.read());) chunks.push(chunk);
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
    const rank = newRank();
    if (reading) return reading.backOff.run(url, reading.signal, () => inTurn(url, reading, rank, takeWhole));
    const own = {
        signal: new AbortController().signal,
        backOff: new BackOff(LOAD_PATIENCE_MS),
        http: defaultHttp(),
    };
    return own.backOff.run(url, own.signal, () => new Exchange(url, own).run(takeWhole));
}
