// Whole files and ranges of them, from a server.
import { BellcoteError } from "../bindings/error.js";
import type { RangeValidator } from "./range_validator.js";

const RANGE_TIMEOUT_MS = 10_000;
const URL_HINT = "Check the URL, which is relative to the page.";
const EXPOSE_HINT = "Across origins, name Content-Range in Access-Control-Expose-Headers.";

async function request(url: string, init: RequestInit): Promise<Response> {
    const response = await fetch(url, init);
    if (response.ok) return response;
    void response.body?.cancel();
    const message = `the server answered ${response.status}`;
    if (response.status === 404 || response.status === 410)
        throw new BellcoteError("not_found", message, URL_HINT);
    throw new BellcoteError("network", message, "Check the server.");
}

/** Fails as a fetch of the file would, but takes none of it. */
export async function probe(url: string): Promise<void> {
    void (await request(url, { signal: AbortSignal.timeout(RANGE_TIMEOUT_MS) })).body?.cancel();
}

export async function fetchWhole(url: string, init: RequestInit): Promise<Uint8Array> {
    return new Uint8Array(await (await request(url, init)).arrayBuffer());
}

export interface Piece {
    offset: number;
    bytes: Uint8Array;
    fileBytes: number;
}

/** A file that is read by ranges. */
export interface RangedFile {
    from: string | Blob;
    validator: RangeValidator;
}

// Whether the browser must decode the file, which it can only do whole. Then a server need not know ranges.
async function isCompressed(response: Response): Promise<boolean> {
    const reader = response.clone().body?.getReader();
    const start = (await reader?.read())?.value ?? new Uint8Array();
    void reader?.cancel();
    return !/^(RIF[FX]|RF64|FORM)/.test(String.fromCharCode(...start.subarray(0, 4)));
}

// For two failures, a browser has a likelier cause than the one in C's hint.
function withPageHint(thrown: unknown, { status, type, headers }: Response): unknown {
    if (!(thrown instanceof BellcoteError)) return thrown;
    if (thrown.code === "not_found") return new BellcoteError(thrown.code, thrown.message, URL_HINT);
    const isHidden = status === 206 && type === "cors" && !headers.has("Content-Range");
    return isHidden ? new BellcoteError(thrown.code, thrown.message, EXPOSE_HINT) : thrown;
}

async function readRange(response: Response, validator: RangeValidator, offset: number, byteCount: number) {
    const reader = response.body?.getReader();
    try {
        const { bodyBytes, fileBytes } = validator.checkHeaders(response, offset, byteCount);
        const bytes = new Uint8Array(bodyBytes);
        // An empty file's reply is a 416, whose body is no part of it.
        for (let received = 0, hasEnded = bodyBytes === 0; !hasEnded;) {
            const { value: chunk = new Uint8Array(), done = true } = (await reader?.read()) ?? {};
            validator.checkBody(bodyBytes, received + chunk.length, (hasEnded = done));
            bytes.set(chunk, received);
            received += chunk.length;
        }
        return { offset, bytes, fileBytes };
    } catch (thrown) {
        throw withPageHint(thrown, response);
    } finally {
        reader?.cancel().catch(() => undefined);
    }
}

/** Gives `byteCount` bytes, or fewer at the end of the file. */
export async function fetchRange(
    { from, validator }: RangedFile,
    offset: number,
    byteCount: number,
    init: RequestInit,
): Promise<Piece> {
    if (from instanceof Blob) {
        const bytes = new Uint8Array(await from.slice(offset, offset + byteCount).arrayBuffer());
        return { offset, bytes, fileBytes: from.size };
    }
    const late = new AbortController();
    const giveUp = () => late.abort(new Error("the server took too long"));
    // Ten seconds, and one more for each 64 KiB of a large range.
    const timer = setTimeout(giveUp, RANGE_TIMEOUT_MS + Math.floor(byteCount / 2 ** 20) * 16_000);
    try {
        const response = await fetch(from, {
            ...init,
            signal: AbortSignal.any([late.signal, ...(init.signal ? [init.signal] : [])]),
            headers: { Range: `bytes=${offset}-${offset + byteCount - 1}` },
        });
        if (
            response.status === 200 &&
            offset === 0 &&
            !validator.hasSeenFile &&
            (await isCompressed(response))
        ) {
            clearTimeout(timer);
            const bytes = new Uint8Array(await response.arrayBuffer());
            return { offset, bytes, fileBytes: bytes.length };
        }
        return await readRange(response, validator, offset, byteCount);
    } finally {
        clearTimeout(timer);
    }
}
