// Whole files and ranges of them, from a server. What fails for a reason that may pass is tried again.
import { mayPass, PassingError } from "./back_off.js";
import { BellcoteError } from "../bindings/error.js";
import { host } from "../bindings/host.js";
import type { RangeValidator } from "./range_validator.js";
import { inTurn, type ReadChunk, type Reading, request } from "./request.js";

const URL_HINT = "Check the URL, which is relative to the page.";
const EXPOSE_HINT = "Across origins, name Content-Range in Access-Control-Expose-Headers.";
// A range that is cut after this much is progress, and the rest is asked for at once.
const PROGRESS_BYTES = 4096;

function checkStatus(url: string, response: Response): void {
    if (response.ok) return;
    const message = `the server answered ${response.status}`;
    if (response.status === 404 || response.status === 410)
        throw new BellcoteError("not_found", message, URL_HINT);
    const hint = "Check the server.";
    throw mayPass(url, response)
        ? new PassingError(message, hint)
        : new BellcoteError("network", message, hint);
}

/** Fails as one try at the file would, but takes only its start. */
export function probe(url: string, reading: Reading): Promise<unknown> {
    return request(url, reading, {}, (response, read) => (checkStatus(url, response), read()));
}

async function readAll(read: ReadChunk, chunks: Uint8Array[] = []): Promise<Uint8Array> {
    for (let chunk; (chunk = await read());) chunks.push(chunk);
    const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
    chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
    return bytes;
}

export async function fetchWhole(url: string, reading: Reading): Promise<Uint8Array> {
    // A data:, blob: or file: URL has no server, and will be no better later.
    if (!/^https?:/.test(url)) return new Uint8Array(await (await host.fetch(url, reading)).arrayBuffer());
    return reading.backOff.run(url, reading.signal, () =>
        inTurn(url, () =>
            request(url, reading, {}, (response, read) => (checkStatus(url, response), readAll(read))),
        ),
    );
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
const isCompressed = (start: Uint8Array) =>
    !/^(RIF[FX]|RF64|FORM)/.test(String.fromCharCode(...start.subarray(0, 4)));

// For two failures, a browser has a likelier cause than the one in C's hint.
function explainRefusal(refusal: BellcoteError, url: string, response: Response): BellcoteError {
    const { code, message, hint } = refusal;
    if (code === "not_found") return new BellcoteError(code, message, URL_HINT);
    if (mayPass(url, response)) return new PassingError(message, hint);
    const isHidden =
        response.status === 206 && response.type === "cors" && !response.headers.has("Content-Range");
    return isHidden ? new BellcoteError(code, message, EXPOSE_HINT) : refusal;
}

// Without an announced length, a reply that the browser has cut may have been too long, and so the wrong bytes.
async function readRange(
    read: ReadChunk,
    validator: RangeValidator,
    bodyBytes: number,
    hasLength: boolean,
): Promise<Uint8Array> {
    const bytes = new Uint8Array(bodyBytes);
    let received = 0;
    const readOn = () => (hasLength && received >= PROGRESS_BYTES ? read().catch(() => undefined) : read());
    // An empty file's reply is a 416, whose body is no part of it.
    for (let chunk; bodyBytes && (chunk = await readOn()); received += chunk.length) {
        validator.checkBody(bodyBytes, received + chunk.length, false);
        bytes.set(chunk, received);
    }
    try {
        if (received < PROGRESS_BYTES) validator.checkBody(bodyBytes, received, true);
    } catch (thrown) {
        throw new PassingError((thrown as BellcoteError).message, (thrown as BellcoteError).hint);
    }
    return bytes.subarray(0, received);
}

/** Gives `byteCount` bytes, or fewer at the end of the file or if the reply was cut. */
export async function fetchRange(
    { from, validator }: RangedFile,
    offset: number,
    byteCount: number,
    reading: Reading,
): Promise<Piece> {
    if (from instanceof Blob) {
        const bytes = new Uint8Array(await from.slice(offset, offset + byteCount).arrayBuffer());
        return { offset, bytes, fileBytes: from.size };
    }
    const take = async (response: Response, read: ReadChunk): Promise<Piece> => {
        let lengths;
        try {
            lengths = validator.checkHeaders(response, offset, byteCount);
        } catch (refusal) {
            const start = response.status === 200 && offset === 0 && !validator.hasSeenFile && (await read());
            if (!start || !isCompressed(start))
                throw explainRefusal(refusal as BellcoteError, from, response);
            const bytes = await readAll(read, [start]);
            return { offset, bytes, fileBytes: bytes.length };
        }
        return {
            offset,
            bytes: await readRange(
                read,
                validator,
                lengths.bodyBytes,
                response.headers.has("Content-Length"),
            ),
            fileBytes: lengths.fileBytes,
        };
    };
    const headers = { Range: `bytes=${offset}-${offset + byteCount - 1}` };
    return reading.backOff.run(from, reading.signal, () => request(from, reading, headers, take));
}
