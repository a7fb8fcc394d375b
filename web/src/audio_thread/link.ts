// Control's end of the way to the worklet: parcels out, reports in, and the blocks that are fed as they play.
import { BellcoteError, errorOf, type Failure } from "../bindings/error.js";
import { errorAt } from "../generated/offsets.js";
import {
    type FeedState,
    type FromWorklet,
    type Parcel,
    PIECE_BYTES,
    type RingWrite,
    type StreamStart,
    type ToFeeder,
    type ToWorklet,
    uniqueKey,
} from "./messages.js";
import { startFeeder } from "../bindings/own_files.js";
import { copyRing } from "./ring.js";
import { writeFailure } from "../bindings/text.js";
import type { Wasm } from "../bindings/wasm.js";

/** The size of a `wire_packet`. One that has no commands changes no sound, whenever it arrives. */
const EMPTY_PACKET_BYTES = 16;

interface Feed {
    key: number;
    /** Of its block, in control's memory. */
    address: number;
    headerBytes: number;
    channelCount: number;
    /** 0 until the worklet has been sent it. */
    block: number;
    /** Of a stream. */
    reader?: number;
    /** Of a ring that the game writes. */
    sent?: { frameCount: number; isFinal: boolean };
}

export interface LinkListener {
    onReady(): void;
    onReport(): void;
    onError(error: BellcoteError, isFatal: boolean): void;
}

export class Link {
    readonly #channel = new MessageChannel();
    readonly #feeds = new Map<number, Feed>();
    /** By address: the keys of blocks that the worklet has been sent ahead of their parcel. */
    readonly #staged = new Map<number, number>();
    readonly #waiters: ((buffer?: ArrayBuffer) => void)[] = [];
    readonly #error: number;
    readonly #spent: ArrayBuffer[] = [];
    #sending: Promise<void> | undefined;
    /** Gives back its memory once the worklet has copied it. */
    #lastPiece = Promise.resolve<ArrayBuffer | undefined>(undefined);
    /** Forgotten when more work is sent after it. */
    #lastFlush: Promise<unknown> | undefined;
    #feeder: Worker | undefined;
    /** Not until an update has reached a new context: no sound is there to disturb, and the first one waits. */
    #isMetered: boolean;
    #isClosed = false;
    isReady = false;
    readonly ready: Promise<unknown>;

    constructor(
        readonly module: WebAssembly.Module,
        readonly wasm: Wasm,
        readonly engine: number,
        readonly listener: LinkListener,
        hasOwnContext: boolean,
    ) {
        this.#isMetered = !hasOwnContext;
        this.#error = wasm.allocate(errorAt.end);
        this.ready = new Promise((resolve) => this.#waiters.push(resolve));
        this.#channel.port1.onmessage = ({ data }: MessageEvent<FromWorklet>) => this.#receive(data);
    }

    /** For the worklet. */
    get port(): MessagePort {
        return this.#channel.port2;
    }

    #post(message: ToWorklet, transfer: Transferable[] = []): void {
        this.#channel.port1.postMessage(message, transfer);
    }

    #ask(message: ToWorklet, transfer?: Transferable[]): Promise<ArrayBuffer | undefined> {
        if (this.#isClosed) return Promise.resolve(undefined);
        this.#post(message, transfer);
        return new Promise((resolve) => this.#waiters.push(resolve));
    }

    #receive(message: FromWorklet): void {
        if (message.kind === "report") {
            if (message.answersFlush) this.#waiters.shift()?.();
            return this.#takeReport(message.report, message.feeds);
        }
        if ("failure" in message)
            return this.listener.onError(errorOf(message.failure), message.kind === "fault");
        this.isReady = true;
        this.#waiters.shift()?.(message.kind === "done" ? message.buffer : undefined);
        if (message.kind !== "ready") return;
        this.#sendParcel();
        this.listener.onReady();
    }

    #takeReport(report: Uint8Array<ArrayBuffer>, states: FeedState[]): void {
        const { wasm } = this;
        const room = wasm.exports.bell_page_report_room(this.engine, report.length);
        if (room) wasm.bytes(room, report.length).set(report);
        for (const { key, played, byteCount, readCount, failure } of states) {
            const feed = this.#feeds.get(key);
            if (feed?.reader) this.#updateReader(feed.reader, byteCount, readCount, failure);
            else if (feed?.sent && this.#isAlive(feed))
                wasm.exports.bell_ring_set_played(feed.address, played);
        }
        // They usually go back with the next parcel.
        if (this.#spent.push(report.buffer) > 2) {
            const spent = this.#spent.splice(0);
            this.#post({ kind: "spent", spent }, spent);
        }
        this.listener.onReport();
    }

    #updateReader(reader: number, byteCount: number, readCount: number, failure?: Failure): void {
        if (failure) writeFailure(this.wasm, this.#error, failure);
        this.wasm.exports.bell_page_update_reader(reader, byteCount, readCount, failure ? this.#error : 0);
    }

    #isAlive({ block, address }: Feed): boolean {
        return !block || this.wasm.exports.bell_page_resource(this.engine, block) >>> 0 === address;
    }

    /** Sends a block in pieces, and gives its key. Blocks take turns, so only one piece is ever on its way. */
    async #upload(address: number, byteCount: number): Promise<number> {
        const key = uniqueKey();
        for (let offset = 0; offset < byteCount && !this.#isClosed; offset += PIECE_BYTES)
            await (this.#lastPiece = this.#lastPiece.then((buffer = new ArrayBuffer(PIECE_BYTES)) => {
                const bytes = new Uint8Array(buffer, 0, Math.min(PIECE_BYTES, byteCount - offset));
                bytes.set(this.wasm.bytes(address + offset, bytes.length));
                return this.#ask({ kind: "piece", key, byteCount, offset, bytes }, [buffer]);
            }));
        return key;
    }

    /** Sends a large block ahead, so that it holds up no parcel. `keep` says whether one will bring it. */
    async stage(address: number, byteCount: number, keep: () => boolean): Promise<void> {
        const key =
            this.isReady && byteCount > PIECE_BYTES ? await this.#upload(address, byteCount) : undefined;
        const isKept = keep();
        if (key !== undefined && isKept) this.#staged.set(address, key);
        else if (key !== undefined) this.#post({ kind: "discard", key });
    }

    /** Sends what the last update left, unless a parcel is still on its way. */
    send(): void {
        this.#sendParcel();
        this.#isMetered ||= this.isReady;
    }

    #sendParcel(): void {
        const { wasm } = this;
        if (!this.isReady || this.#sending || this.#isClosed) return;
        const at = wasm.exports.bell_page_take_message(this.engine);
        if (!at) return;
        const [reportBytes, blockCount, spans, ids] = [8, 12, 16, 20].map((offset) => wasm.word(at + offset));
        const packet = wasm.span(at).slice();
        const parcel: Parcel = {
            kind: "parcel",
            packet,
            reportBytes,
            blocks: [],
            feeds: [],
            writes: [],
            spent: [],
        };
        const unsent = new Map(
            [...this.#feeds.values()].filter(({ block }) => !block).map((feed) => [feed.address, feed]),
        );
        const large: (() => Promise<unknown>)[] = [];
        const started: [Feed, number][] = [];
        for (let i = 0, room = this.#isMetered ? PIECE_BYTES : Infinity; i < blockCount; i++) {
            const address = wasm.word(spans + 8 * i);
            const byteCount = wasm.word(spans + 8 * i + 4);
            const feed = unsent.get(address);
            const staged = this.#staged.get(address);
            const count = feed?.headerBytes ?? byteCount;
            if (feed) started.push([feed, wasm.word(ids + 4 * i)]);
            if (staged !== undefined) {
                parcel.blocks[i] = staged;
                this.#staged.delete(address);
            } else if (feed || count <= room) {
                parcel.blocks[i] = { byteCount, bytes: wasm.bytes(address, count).slice() };
                room -= count;
            } else large.push(async () => (parcel.blocks[i] = await this.#upload(address, byteCount)));
        }
        if (large.length === 0) return this.#postParcel(parcel, started);
        this.#sending = (async () => {
            for (const upload of large) await upload();
            this.#sending = undefined;
            if (!this.#isClosed) this.#postParcel(parcel, started);
            this.send();
        })();
    }

    #postParcel(parcel: Parcel, started: [Feed, number][]): void {
        for (const [feed, block] of started) {
            feed.block = block;
            parcel.feeds.push({
                key: feed.key,
                block,
                channelCount: feed.channelCount,
                isStream: "reader" in feed,
            });
        }
        parcel.writes = this.#collectWrites();
        parcel.spent = this.#spent.splice(0);
        if (parcel.packet.length > EMPTY_PACKET_BYTES || parcel.writes.length) this.#lastFlush = undefined;
        const buffers = parcel.blocks.flatMap((block) =>
            typeof block === "number" ? [] : block.bytes.buffer,
        );
        this.#post(parcel, [parcel.packet.buffer, ...parcel.spent, ...buffers]);
    }

    #collectWrites(): RingWrite[] {
        const { wasm } = this;
        const writes: RingWrite[] = [];
        for (const feed of this.#feeds.values()) {
            const { key, address, channelCount, sent } = feed;
            if (!feed.reader && !this.#isAlive(feed)) this.#feeds.delete(key);
            else if (sent && feed.block) {
                const first = sent.frameCount;
                const count = (wasm.exports.bell_ring_written(address) - first) >>> 0;
                const isFinal = wasm.exports.bell_ring_is_final(address) !== 0;
                if (count === 0 && isFinal === sent.isFinal) continue;
                const samples = new Float32Array(count * channelCount);
                for (let c = 0; c < channelCount; c++)
                    copyRing(wasm, address, c, first, samples.subarray(c * count, (c + 1) * count), "out");
                feed.sent = { frameCount: (first + count) | 0, isFinal };
                writes.push({ key, first, samples, isFinal });
            }
        }
        return writes;
    }

    /** Sends what the game has pushed, which needs no update. */
    sendWrites(): void {
        const writes = this.#collectWrites();
        if (!writes.length) return;
        this.#lastFlush = undefined;
        this.#post(
            { kind: "writes", writes },
            writes.map(({ samples }) => samples.buffer),
        );
    }

    /** Resolves once all that was sent has been applied, and reported on. */
    async flush(): Promise<void> {
        await this.ready;
        while (this.#sending) await this.#sending;
        await this.refresh();
    }

    /** The same, but with no trip to the worklet if it has had no work since the last one. */
    async settle(): Promise<void> {
        while (this.#sending) await this.#sending;
        await (this.#lastFlush ?? this.flush());
    }

    /** Resolves once there is a report that was made after this call. */
    refresh(): Promise<unknown> {
        return (this.#lastFlush = this.#ask({ kind: "flush" }));
    }

    /** Gives the key by which a node in the worklet can write the ring, if the game does not. */
    addRing(address: number, channelCount: number, isWrittenHere: boolean): number {
        const key = uniqueKey();
        const sent = isWrittenHere ? { frameCount: 0, isFinal: false } : undefined;
        this.#feeds.set(key, {
            key,
            address,
            headerBytes: this.wasm.exports.bell_ring_header_bytes(),
            channelCount,
            block: 0,
            sent,
        });
        return key;
    }

    /** Starts the feeder if need be, which takes long enough to be worth doing as a stream loads. */
    needFeeder(): Worker {
        if (this.#feeder) return this.#feeder;
        const { port1, port2 } = new MessageChannel();
        const worker = (this.#feeder = startFeeder());
        const hint = "Serve every file of the package, and allow workers in any content security policy.";
        worker.onerror = () =>
            this.listener.onError(
                new BellcoteError("unsupported", "the Worker that feeds streams failed", hint),
                false,
            );
        worker.postMessage({ kind: "start", module: this.module, port: port1 } satisfies ToFeeder, [port1]);
        this.#post({ kind: "feeder", port: port2 }, [port2]);
        return worker;
    }

    addStream(reader: number, address: number, headerBytes: number, start: Omit<StreamStart, "key">): void {
        const key = uniqueKey();
        this.#feeds.set(key, {
            key,
            address,
            headerBytes,
            channelCount: start.channelCount,
            block: 0,
            reader,
        });
        this.needFeeder().postMessage({ kind: "open", key, ...start } satisfies ToFeeder);
    }

    removeStream(reader: number): void {
        for (const { key } of [...this.#feeds.values()].filter((feed) => feed.reader === reader)) {
            this.#feeds.delete(key);
            this.#feeder?.postMessage({ kind: "close", key } satisfies ToFeeder);
        }
    }

    close(): void {
        this.#isClosed = true;
        this.#post({ kind: "close" });
        this.#channel.port1.onmessage = null;
        this.#channel.port1.close();
        this.#feeder?.terminate();
        for (const resolve of this.#waiters.splice(0)) resolve();
    }
}
