// Decodes the windows of streams. It talks to the worklet directly, so in a Worker streams go on while the game
// stalls or its tab is hidden.
import { FEEDER_POLL_MS, type WindowAnswer, type WindowRequest } from "../audio_thread/messages.js";
import { failureOf } from "../bindings/error.js";
import type { AudioFile } from "./audio_file.js";
import type { ByteCache } from "./byte_cache.js";
import type { StreamSource, Bytes, StreamStart } from "./protocol.js";

// As in src/wire/.
const WINDOW_FRAMES = 8192;
const numberOf = (ticket: number) => ticket % 2 ** 20;

// A voice that is no further on than this has only outrun its stream, and decoding up to it beats a search.
const NEAR_SECONDS = 2;
const MOST_CROSSED = 64;

interface Opening {
    bytes: ByteCache;
    file: Promise<AudioFile>;
}

type Opener = (source: StreamSource) => Opening;

class Stream {
    #tickets: number[] = [];
    readonly #spent: Bytes[] = [];
    #opening: Opening | undefined;
    /** What earlier openings have read. */
    readonly #before = { byteCount: 0, readCount: 0 };
    /** The last few. A request may have crossed their answers. */
    #answered: number[] = [];
    /** The ticket whose window is being decoded. */
    #decoding: number | undefined;
    #serving: Promise<void> | undefined;

    constructor(
        readonly port: MessagePort,
        readonly opener: Opener,
        readonly key: number,
        readonly start: StreamStart,
    ) {
        // The worklet's first request is on its way.
        this.#open().file.catch(() => undefined);
    }

    #open(): Opening {
        return (this.#opening ??= this.opener(this.start.source));
    }

    // The next try takes the file as it is then, so that one which has been repaired may have another ETag.
    #shut(): void {
        if (!this.#opening) return;
        const { bytes, file } = this.#opening;
        this.#opening = undefined;
        this.#before.byteCount += bytes.fetchedBytes;
        this.#before.readCount += bytes.requestCount;
        bytes.close();
        file.then(
            (opened) => opened.close(),
            () => undefined,
        );
    }

    request({ tickets, spent }: WindowRequest): void {
        this.#tickets = tickets.filter((ticket) => !this.#answered.includes(ticket));
        this.#spent.push(...spent);
        if (!this.#tickets.length) return;
        if (this.#decoding && !tickets.includes(this.#decoding)) {
            const frames = (numberOf(this.#tickets[0]) - numberOf(this.#decoding)) * WINDOW_FRAMES;
            if (frames < 0 || frames > NEAR_SECONDS * this.start.sampleRate) this.#opening?.bytes.interrupt();
        }
        this.#serving ??= this.#serve();
    }

    async close(): Promise<void> {
        this.#tickets = [];
        this.#opening?.bytes.close();
        await this.#serving;
        this.#shut();
    }

    async #serve(): Promise<void> {
        while (this.#tickets.length) {
            await this.#answer();
            // Other streams may be in greater need.
            await new Promise((resolve) => setTimeout(resolve));
        }
        this.#serving = undefined;
    }

    async #answer(): Promise<void> {
        const { bytes, file: opening } = this.#open();
        const answer: Partial<WindowAnswer> = {};
        try {
            const file = await opening;
            file.play(this.start);
            if (!(answer.ticket = this.#tickets[0])) return;
            this.#decoding = answer.ticket;
            await file.window(numberOf(answer.ticket), this.start.format, (byteCount) => {
                return (answer.samples = this.#spent.pop() ?? new Uint8Array(byteCount));
            });
            this.#tickets = this.#tickets.filter((ticket) => ticket !== answer.ticket);
            this.#answered = [...this.#answered.slice(-MOST_CROSSED), answer.ticket];
            bytes.readAhead();
        } catch (thrown) {
            answer.failure = failureOf(thrown, "io", "Load it again.");
            if (answer.failure.code === "cancelled") return;
            answer.ticket = this.#tickets[0];
            this.#tickets = [];
        } finally {
            this.#decoding = undefined;
        }
        const byteCount = this.#before.byteCount + bytes.fetchedBytes;
        const readCount = this.#before.readCount + bytes.requestCount;
        if (answer.failure) this.#shut();
        const { key, port } = this;
        if (answer.ticket)
            port.postMessage(
                { ...answer, key, byteCount, readCount },
                answer.samples ? [answer.samples.buffer] : [],
            );
    }
}

export class Feeder {
    readonly #streams = new Map<number, Stream>();
    // Requests that came before their stream was opened. Control and the worklet use different ports, so
    // either may be first.
    readonly #early = new Map<number, WindowRequest>();
    #poll: ReturnType<typeof setInterval> | undefined;

    constructor(
        readonly port: MessagePort,
        readonly opener: Opener,
    ) {
        port.onmessage = ({ data }: MessageEvent<WindowRequest>) => {
            const stream = this.#streams.get(data.key);
            if (stream) stream.request(data);
            else if (data.tickets.length && !data.spent.length) this.#early.set(data.key, data);
        };
    }

    open(key: number, start: StreamStart): void {
        const stream = new Stream(this.port, this.opener, key, start);
        if (!this.#streams.size) this.#poll = setInterval(() => this.port.postMessage(null), FEEDER_POLL_MS);
        this.#streams.set(key, stream);
        const early = this.#early.get(key);
        if (early) stream.request(early);
        this.#early.delete(key);
    }

    close(key: number): void {
        void this.#streams.get(key)?.close();
        this.#streams.delete(key);
        if (!this.#streams.size) clearInterval(this.#poll);
    }

    closeAll(): void {
        for (const key of this.#streams.keys()) this.close(key);
        this.port.close();
    }
}
