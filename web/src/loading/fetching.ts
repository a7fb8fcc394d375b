// Whole files and ranges of them, from a server.
import { BellcoteError } from "../bindings/error.js";

const RANGE_TIMEOUT_MS = 10_000;
const RANGE_HINT = "Serve it uncompressed with Range requests, and across origins expose Content-Range.";

async function request(url: string, init: RequestInit): Promise<Response> {
    const response = await fetch(url, init);
    if (response.ok) return response;
    void response.body?.cancel();
    const message = `the server answered ${response.status}`;
    if (response.status === 404 || response.status === 410)
        throw new BellcoteError("not_found", message, "Check the URL, which is relative to the page.");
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

// A compressed file is decoded whole in any case, so for that alone a server need not know ranges.
async function acceptCompressed(response: Response): Promise<Piece> {
    const reader = response.clone().body?.getReader();
    const start = (await reader?.read())?.value ?? new Uint8Array();
    void reader?.cancel();
    if (/^(RIF[FX]|RF64|FORM)/.test(String.fromCharCode(...start.subarray(0, 4)))) {
        void response.body?.cancel();
        throw new BellcoteError(
            "network",
            "the server answered a Range request with the whole file",
            RANGE_HINT,
        );
    }
    const bytes = new Uint8Array(await response.arrayBuffer());
    return { offset: 0, bytes, fileBytes: bytes.length };
}

/** Gives `byteCount` bytes, or fewer at the end of the file. */
export async function fetchRange(
    from: string | Blob,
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
        const response = await request(from, {
            ...init,
            signal: AbortSignal.any([late.signal, ...(init.signal ? [init.signal] : [])]),
            headers: { Range: `bytes=${offset}-${offset + byteCount - 1}` },
        });
        if (response.status === 200 && offset === 0) {
            clearTimeout(timer);
            return await acceptCompressed(response);
        }
        const range = /^bytes (\d+)-(\d+)\/(\d+)$/.exec(response.headers.get("Content-Range") ?? "");
        const [first, last, fileBytes] = range?.slice(1).map(Number) ?? [];
        if (
            response.status !== 206 ||
            first !== offset ||
            last !== Math.min(offset + byteCount, fileBytes) - 1
        ) {
            void response.body?.cancel();
            throw new BellcoteError(
                "network",
                "the server did not answer with the range asked for",
                RANGE_HINT,
            );
        }
        const bytes = new Uint8Array(await response.arrayBuffer());
        if (bytes.length !== last - first + 1)
            throw new BellcoteError("network", "the server's answer is not as long as its range", RANGE_HINT);
        return { offset, bytes, fileBytes };
    } finally {
        clearTimeout(timer);
    }
}
