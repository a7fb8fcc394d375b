// The pieces of a file that a decoder has read lately, and the one that it will read next.
import { BellcoteError } from "../bindings/error.js";
import { discard } from "../loading/discard.js";
import { type Piece, RangedFile } from "../loading/ranges.js";
import type { Reading } from "../loading/request.js";
import type { AudioSource } from "./protocol.js";

const PIECE_BYTES = 128 * 1024;
// Opening looks at a little of many places. This is as much as C reads at a time.
const PROBE_BYTES = 32 * 1024;
const LARGEST_PIECE_BYTES = 1024 * 1024;
// Enough for all the steps of a search, so that one which was interrupted need not ask for them again.
const HELD_BYTES = 1536 * 1024;

interface Request {
    offset: number;
    end: number;
    controller: AbortController;
    done: Promise<void>;
}

export class ByteCache {
    readonly #file: RangedFile | undefined;
    /** The one that was read last comes last. */
    readonly #pieces: Piece[] = [];
    #request: Request | undefined;
    #interrupt: (() => void) | undefined;
    /** How much has been fetched in an unbroken run since `readAhead`, and where that ends. */
    #run = { byteCount: 0, end: 0 };
    #failedOffset = -1;
    #isClosed = false;
    #isPlaying = false;
    /** Known once anything has been fetched. */
    fileBytes = 0;
    fetchedBytes = 0;
    requestCount = 0;

    constructor(
        file: AudioSource["file"],
        public reading: Omit<Reading, "signal">,
    ) {
        if (!(file instanceof Uint8Array)) this.#file = new RangedFile(file);
        else this.#pieces.push({ offset: 0, bytes: file, fileBytes: (this.fileBytes = file.length) });
    }

    /** Gives the file's first bytes. */
    async open(): Promise<Uint8Array> {
        if (this.#file) await this.fetch(0, PIECE_BYTES);
        return this.#pieces[0].bytes;
    }

    #indexAt(at: number): number {
        return this.#pieces.findIndex(({ offset, bytes }) => at >= offset && at < offset + bytes.length);
    }

    /** Copies as many bytes as it holds from `offset` on, and gives their count. */
    copy(offset: number, into: Uint8Array): number {
        let done = 0;
        for (let index; done < into.length && (index = this.#indexAt(offset + done)) >= 0;) {
            const [piece] = this.#pieces.splice(index, 1);
            this.#pieces.push(piece);
            const bytes = piece.bytes.subarray(
                offset + done - piece.offset,
                offset + into.length - piece.offset,
            );
            into.set(bytes, done);
            done += bytes.length;
        }
        return done;
    }

    /** Resolves when a piece that should have `offset` has come. */
    fetch(offset: number, byteCount: number): Promise<void> {
        let request = this.#request;
        if (!request || offset < request.offset || offset >= request.end) {
            // A decoder that walks through all of a file asks for more each time.
            const runBytes = offset === this.#run.end ? this.#run.byteCount : 0;
            // A pack is read by its windows, which are larger, and one probe often spans two.
            const isProbe = !this.#isPlaying && byteCount <= PROBE_BYTES;
            const leastBytes = Math.max(byteCount, isProbe ? PROBE_BYTES : PIECE_BYTES);
            request = this.#ask(offset, Math.min(Math.max(leastBytes, runBytes), LARGEST_PIECE_BYTES));
        }
        const { done } = request;
        return new Promise((resolve, reject) => {
            this.#interrupt = () => reject(new BellcoteError("cancelled", "the read was cancelled", ""));
            done.then(resolve, reject);
        });
    }

    /** Fails the fetch that is being waited for. Its request goes on, in case it is still of use. */
    interrupt(): void {
        this.#interrupt?.();
    }

    /** Begins to fetch the piece after the one that was read last. */
    readAhead(): void {
        const last = this.#pieces[this.#pieces.length - 1];
        const offset = last.offset + last.bytes.length;
        this.#run.byteCount = 0;
        this.#isPlaying = true;
        if (this.#request || offset >= this.fileBytes || offset === this.#failedOffset) return;
        if (this.#indexAt(offset) < 0) this.#ask(offset, PIECE_BYTES);
    }

    #ask(offset: number, byteCount: number): Request {
        this.#request?.controller.abort();
        const controller = new AbortController();
        if (this.#isClosed) controller.abort();
        const reading = { ...this.reading, signal: controller.signal };
        const done = (this.#file as RangedFile)
            .read(offset, byteCount, reading)
            .then((piece) => this.#keep(piece))
            .finally(() => this.#request === request && (this.#request = undefined));
        const request: Request = (this.#request = { offset, end: offset + byteCount, controller, done });
        this.requestCount++;
        // If nobody is waiting, it is tried again only when it is needed.
        done.catch(() => controller.signal.aborted || (this.#failedOffset = offset));
        return request;
    }

    #keep(piece: Piece): void {
        const { offset, bytes } = piece;
        if (offset && !bytes.length)
            throw new BellcoteError("io", "the file has become shorter", "Load it again.");
        const runBytes = offset === this.#run.end ? this.#run.byteCount : 0;
        this.#run = { byteCount: runBytes + bytes.length, end: offset + bytes.length };
        this.fileBytes = piece.fileBytes;
        this.fetchedBytes += bytes.length;
        let heldBytes = this.#pieces.reduce((sum, { bytes }) => sum + bytes.length, bytes.length);
        while (heldBytes > HELD_BYTES && this.#pieces.length > 1) {
            const oldest = (this.#pieces.shift() as Piece).bytes;
            heldBytes -= oldest.length;
            discard(oldest);
        }
        // It has not been read yet.
        this.#pieces.splice(-1, 0, piece);
    }

    /** Every fetch fails from now on. */
    close(): void {
        this.#isClosed = true;
        this.#request?.controller.abort();
        this.#file?.close();
        this.interrupt();
    }
}
