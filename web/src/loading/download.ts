// A file whose server gives no ranges. It is read while it arrives, and kept in Blobs, which a browser can page out.
import { BackOff, PassingError, STREAM_PATIENCE_MS, throwIfAborted, whileListening } from "./back_off.js";
import { BellcoteError } from "../bindings/error.js";
import { discard } from "./discard.js";
import { changed, lengthOf, mayHide, type RangeValidator } from "./range_validator.js";
import { Exchange, NETWORK_HINT, type Reading } from "./request.js";

const BLOCK_BYTES = 256 * 1024;
// Downloads that nobody is reading are kept for later voices, up to this much in all.
const IDLE_BYTES = 64 * 1024 * 1024;
// A reply that gives no length is taken for a radio's after so long, and is given up after so much.
const ENDLESS_MS = 10_000;
const ENDLESS_MEBIBYTES = 512;

/** By URL, the one that was made last. The one that was used longest ago comes first. */
const downloads = new Map<string, Download>();

/** The length that a WAV or AIFF file states at its start. Decoders read the end of any other file first. */
function statedLengthOf(start: Uint8Array): number | undefined {
    const magic = String.fromCharCode(...start.subarray(0, 4));
    if (start.length < 8 || !["RIFF", "RIFX", "FORM"].includes(magic)) return undefined;
    return 8 + new DataView(start.buffer, start.byteOffset).getUint32(4, magic === "RIFF");
}

export class Download {
    readonly #blocks: Blob[] = [];
    /** The block that is being filled. */
    readonly #tail = new Uint8Array(BLOCK_BYTES);
    #byteCount = 0;
    #isComplete = false;
    /** Ends the try that is under way. */
    #end: AbortController | undefined;
    /** Why the last try failed. */
    #failure: Error | undefined;
    readonly #waiters: (() => void)[] = [];
    readonly readers = new Set<object>();

    constructor(
        readonly url: string,
        readonly validator: RangeValidator,
    ) {
        downloads.set(url, this);
    }

    /** Gives the download that an earlier reader has made, if it may be of use. */
    static find(url: string): Download | undefined {
        const found = downloads.get(url);
        return found && !found.#isGivenUp ? found : undefined;
    }

    /** For a file that is being loaded anew. Its readers keep it. */
    static forget(url: string): void {
        downloads.delete(url);
    }

    get #isGivenUp(): boolean {
        return !!this.#failure && !(this.#failure instanceof PassingError);
    }

    /** It stops when its last reader leaves. */
    leave(reader: object): void {
        if (!this.readers.delete(reader) || this.readers.size) return;
        this.#end?.abort();
        if (downloads.get(this.url) === this && downloads.delete(this.url)) downloads.set(this.url, this);
        let keptBytes = 0;
        for (const download of [...downloads.values()].reverse().filter(({ readers }) => !readers.size)) {
            const byteCount = download.#byteCount + BLOCK_BYTES;
            if (keptBytes + byteCount > IDLE_BYTES) downloads.delete(download.url);
            else keptBytes += byteCount;
        }
    }

    /** Goes on with the download, from a reply that has come already or else by a request of its own. */
    resume({ cache, http, onEndless }: Reading, answered?: Exchange): void {
        if (this.#isComplete || this.#end) return;
        this.#failure = undefined;
        const { signal } = (this.#end = new AbortController());
        const reading = { signal, cache, http, onEndless, backOff: new BackOff(STREAM_PATIENCE_MS) };
        const exchange = answered ?? new Exchange(this.url, reading);
        exchange.reading = reading;
        void this.#receive(exchange)
            .catch((thrown: Error) => (this.#failure = signal.aborted ? undefined : thrown))
            .then(() => {
                exchange.end();
                this.#end = undefined;
                this.#wake();
            });
    }

    /** Gives some bytes once they and the file's length are there, or throws why the try has failed. */
    async read(offset: number, byteCount: number, reading: Reading): Promise<Uint8Array<ArrayBuffer>> {
        const start = offset - (offset % BLOCK_BYTES);
        const end = Math.min(offset + byteCount, start + BLOCK_BYTES);
        // A try starts from the file's beginning, so it is made before a reader has come to the gap.
        if (!this.#isGivenUp) this.resume(reading);
        while (!this.#isComplete && (this.#byteCount < end || this.validator.fileBytes === undefined)) {
            if (this.#failure) throw this.#failure;
            this.resume(reading);
            const woken = new Promise<void>((wake) => this.#waiters.push(wake));
            await whileListening(reading.signal, () => this.#wake(), woken);
            throwIfAborted(reading.signal);
        }
        const block = this.#blocks[start / BLOCK_BYTES];
        if (block) return new Uint8Array(await block.slice(offset - start, end - start).arrayBuffer());
        return this.#tail.slice(offset - start, Math.max(0, Math.min(end, this.#byteCount) - start));
    }

    #wake(): void {
        for (const wake of this.#waiters.splice(0)) wake();
    }

    async #receive(exchange: Exchange): Promise<void> {
        const { validator } = this;
        if (!exchange.response) await exchange.send();
        exchange.checkStatus();
        const { response } = exchange;
        validator.checkVersion(response);
        const announced = lengthOf(response);
        // A browser may hide that the reply is compressed, and that this is not the file's length.
        if (announced !== undefined && !mayHide(response, "Content-Encoding"))
            validator.checkLength(announced);
        let received = 0;
        let endlessMs = announced === undefined ? performance.now() + ENDLESS_MS : Infinity;
        for (let chunk; (chunk = await exchange.read()); discard(chunk)) {
            if (!received && announced === statedLengthOf(chunk)) validator.fileBytes ??= announced;
            if (received + chunk.length > (validator.fileBytes ?? Infinity))
                throw changed(`it had ${validator.fileBytes} bytes and now has more`);
            if (announced === undefined && received > ENDLESS_MEBIBYTES * 2 ** 20)
                throw new BellcoteError(
                    "limit",
                    `the server has sent ${ENDLESS_MEBIBYTES} MiB, with no length and no end`,
                    'Play a radio by the route "graph", or with playMedia.',
                );
            if (performance.now() > endlessMs) {
                endlessMs = Infinity;
                exchange.reading.onEndless?.();
            }
            // A later try starts over, and what an earlier one has brought is passed by.
            this.#append(chunk.subarray(this.#byteCount - received));
            received += chunk.length;
            this.#wake();
        }
        const expected = validator.fileBytes ?? this.#byteCount;
        if (received < expected && received !== announced)
            throw new PassingError(
                `short reply: it ended after ${received} of ${expected} bytes`,
                NETWORK_HINT,
            );
        validator.checkLength(received);
        this.#isComplete = true;
    }

    #append(bytes: Uint8Array): void {
        for (let done = 0; done < bytes.length;) {
            const at = this.#byteCount % BLOCK_BYTES;
            const part = bytes.subarray(done, done + BLOCK_BYTES - at);
            this.#tail.set(part, at);
            done += part.length;
            this.#byteCount += part.length;
            if (at + part.length === BLOCK_BYTES) this.#blocks.push(new Blob([this.#tail]));
        }
    }
}
