// Ranges of a file: by Range requests where they work, and otherwise from one download of it all.
import { PassingError } from "./back_off.js";
import { discard } from "./discard.js";
import { Download } from "./download.js";
import { hasServer, probe } from "./fetching.js";
import { host } from "../bindings/host.js";
import { changed, isCompressed, lengthOf, mayHide, RangeValidator, wrongReply } from "./range_validator.js";
import { Exchange, NETWORK_HINT, type Reading } from "./request.js";
import { inTurn, newRank } from "./turns.js";

// A range that is cut after this much is progress, and the rest is asked for at once.
const PROGRESS_BYTES = 4096;

type Bytes = Uint8Array<ArrayBuffer>;

export interface Piece {
    offset: number;
    bytes: Uint8Array;
    fileBytes: number;
}

const isUnanswered = (thrown: unknown) => thrown instanceof PassingError && thrown.isUnanswered;

/** Reads at most a chunk more than `bodyBytes`. With `mayBeCut`, a failure after some progress ends the body. */
async function readBody(exchange: Exchange, bodyBytes: number, mayBeCut: boolean): Promise<[Bytes, number]> {
    const bytes = new Uint8Array(bodyBytes);
    let received = 0;
    try {
        for (let chunk; received <= bodyBytes && (chunk = await exchange.read()); discard(chunk)) {
            bytes.set(chunk.subarray(0, bodyBytes - received), received);
            received += chunk.length;
        }
    } catch (thrown) {
        if (!mayBeCut || received < PROGRESS_BYTES || !isUnanswered(thrown)) throw thrown;
    }
    return [bytes.subarray(0, received), received];
}

/**
 * A file that is read by ranges, at an absolute URL or in a Blob. Every reply must be of the same version as the
 * first. A load takes the file as it is now, and a voice shares any download that the load or another voice has made.
 */
export class RangedFile {
    #validator = new RangeValidator();
    readonly #rank = newRank();
    #download: Download | undefined;
    #blob: Blob | undefined;
    #hasGivenRange = false;

    constructor(readonly from: string | Blob) {}

    /** It may not be read afterwards. */
    close(): void {
        this.#download?.leave(this);
    }

    /** Gives `byteCount` bytes or fewer, but at least one unless `offset` is at the file's end. */
    async read(offset: number, byteCount: number, reading: Reading): Promise<Piece> {
        const { from } = this;
        if (typeof from === "string" && hasServer(from)) {
            const attempt = () => this.#attempt(from, offset, byteCount, reading);
            const bytes = await reading.backOff.run(from, reading.signal, attempt);
            return { offset, bytes, fileBytes: this.#validator.fileBytes as number };
        }
        const blob = (this.#blob ??= typeof from === "string" ? await (await host.fetch(from)).blob() : from);
        const bytes = new Uint8Array(await blob.slice(offset, offset + byteCount).arrayBuffer());
        return { offset, bytes, fileBytes: blob.size };
    }

    async #attempt(url: string, offset: number, byteCount: number, reading: Reading): Promise<Bytes> {
        if (!this.#download && !this.#hasGivenRange) this.#begin(url, reading);
        if (offset >= (this.#validator.fileBytes ?? Infinity)) return new Uint8Array();
        const ask = () => this.#ask(url, reading, offset, byteCount);
        let bytes;
        try {
            if (!this.#download) bytes = await ask();
        } catch (thrown) {
            if (this.#hasGivenRange || !isUnanswered(thrown)) throw thrown;
            // An older browser wants a preflight for Range, and none can decode part of a compressed file. Either
            // looks like a server that is down. So ranges are given up if they fail while a plain request does not.
            await probe(url, reading);
            bytes = await ask().catch((again) => (isUnanswered(again) ? undefined : Promise.reject(again)));
        }
        return bytes ?? this.#downloadOf(url).read(offset, byteCount, reading);
    }

    #begin(url: string, { backOff }: Reading): void {
        if (!backOff.isForStream) return Download.forget(url);
        this.#download = Download.find(url);
        this.#validator = this.#download?.validator ?? this.#validator;
        this.#download?.readers.add(this);
    }

    #downloadOf(url: string): Download {
        this.#download ??= new Download(url, this.#validator);
        this.#download.readers.add(this);
        return this.#download;
    }

    /** Makes a request for a range, and has `take` read the reply. */
    async #request<T>(
        url: string,
        reading: Reading,
        range: string,
        take: (exchange: Exchange) => T | Promise<T>,
        method?: string,
    ) {
        const use = async (exchange: Exchange) => (await exchange.send(range, method), take(exchange));
        return reading.backOff.isForStream
            ? new Exchange(url, reading).run(use)
            : inTurn(url, reading, this.#rank, use);
    }

    /** Gives nothing if the file has to be downloaded. */
    async #ask(url: string, reading: Reading, offset: number, byteCount: number): Promise<Bytes | undefined> {
        const range = `${offset}-${offset + byteCount - 1}`;
        let isBlind = false;
        const bytes = await this.#request(url, reading, range, (exchange) => {
            isBlind = mayHide(exchange.response, "Content-Range");
            return this.#takeRange(exchange, offset, byteCount);
        });
        if (!bytes) return undefined;
        const { fileBytes, hasVersion } = this.#validator;
        if (fileBytes === undefined && !(await this.#measure(url, reading, offset + bytes.length)))
            return undefined;
        this.#hasGivenRange = true;
        // Nothing in this reply would have shown a new version, so the file's end must be where it was.
        if (isBlind && !hasVersion && fileBytes && offset + byteCount <= fileBytes)
            await this.#ask(url, reading, fileBytes - 1, 2);
        return bytes;
    }

    async #takeRange(exchange: Exchange, offset: number, byteCount: number): Promise<Bytes | undefined> {
        const { url, response, reading } = exchange;
        const { fileBytes } = this.#validator;
        if (response.status === 416) {
            if (fileBytes) throw changed(`it no longer has ${fileBytes} bytes (HTTP 416)`);
            // An empty file has no range to give.
            return undefined;
        }
        exchange.checkStatus();
        if (response.status !== 206) return void this.#downloadOf(url).resume(reading, exchange);
        if (isCompressed(response)) return undefined;
        const announced = lengthOf(response);
        // A first reply that may be compressed is known by a body that is not as long as was announced.
        const isDoubtful = !this.#hasGivenRange && mayHide(response, "Content-Encoding");
        const bodyBytes = this.#validator.checkRange(response, offset, byteCount);
        // Without an announced length, a reply that the browser has cut may have been too long, and so the wrong bytes.
        const mayBeCut = announced !== undefined && !isDoubtful;
        const [bytes, received] = await readBody(exchange, bodyBytes ?? byteCount, mayBeCut);
        if (isDoubtful && received !== (announced ?? bytes.length)) return undefined;
        if (received > bytes.length)
            throw wrongReply(
                `oversized reply: the server sent more than the ${bytes.length} bytes of the range`,
            );
        if (received < Math.min(bodyBytes ?? 1, PROGRESS_BYTES))
            throw new PassingError(
                `short reply: it ended after ${received} of ${bodyBytes ?? byteCount} bytes`,
                NETWORK_HINT,
            );
        return bytes;
    }

    /**
     * Learns the length where Content-Range is hidden: it is that of a range with no end. Some servers refuse HEAD,
     * and then a GET is dropped after its headers, or becomes the download if those do not say.
     */
    async #measure(url: string, reading: Reading, leastBytes: number): Promise<boolean> {
        const take = ({ response }: Exchange) => {
            const length = lengthOf(response) ?? 0;
            if (!response.ok || length < leastBytes) return false;
            this.#validator.checkVersion(response);
            this.#validator.checkLength(length);
            return true;
        };
        const ignoreRefusal = (thrown: unknown) => (isUnanswered(thrown) ? false : Promise.reject(thrown));
        if (await this.#request(url, reading, "0-", take, "HEAD").catch(ignoreRefusal)) return true;
        return this.#request(url, reading, "0-", (exchange) => {
            exchange.checkStatus();
            if (take(exchange)) return true;
            this.#downloadOf(url).resume(reading, exchange);
            return false;
        });
    }
}
