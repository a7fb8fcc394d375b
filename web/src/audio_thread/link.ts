// Control's end of the message channel to the AudioWorklet.
//
// Control and render are separate WebAssembly instances that share no memory. So each packet is posted with
// copies of the resources that it binds, and large ones go ahead in pieces. The worklet answers each with a
// report, and posts nothing unasked.
// The link also keeps the two copies of each feed in step: a stream's cache, or a pushed clip's ring.
import { type BellcoteError, errorOf, type Failure } from "../bindings/error.js";
import { errorAt } from "../generated/offsets.js";
import {
    type FromWorklet,
    type Packet,
    type Report,
    PIECE_BYTES,
    type RingWrite,
    type ToWorklet,
    uniqueKey,
} from "./messages.js";
import { copyRing } from "./ring.js";
import { writeFailure } from "../bindings/text.js";
import type { Wasm } from "../bindings/wasm.js";

/** The size of a `wire_packet`. One that has no commands changes no sound, whenever it arrives. */
const EMPTY_PACKET_BYTES = 16;

interface Feed {
    key: number;
    /** Of its resource, in control's memory. */
    address: number;
    /** Of a ring, whose samples are sent as they are written. */
    headerBytes?: number;
    channelCount: number;
    /** Its resource's id. It is 0 until the worklet has been sent it. */
    resource: number;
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
    /** By address: the keys of resources that the worklet has been sent ahead of their packet. */
    readonly #uploaded = new Map<number, number>();
    readonly #waiters: ((buffer?: ArrayBuffer) => void)[] = [];
    readonly #error: number;
    /** The buffer of the last report, for the next turn. */
    #spare: ArrayBuffer | undefined;
    #reportBytes = 0;
    #sending: Promise<void> | undefined;
    /** Resolves with the last piece's buffer, to reuse, once the worklet has copied it. */
    #lastPiece = Promise.resolve<ArrayBuffer | undefined>(undefined);
    /** Resolves with the report on the last packet. */
    #lastTurn: Promise<unknown> | undefined;
    /** Whether the code that sent that packet is still running. */
    #isJustSent = false;
    /** An empty packet is not worth a trip of its own in a flush, so it waits for the next poll. */
    #held: [Packet, ArrayBuffer] | undefined;
    #isFlushing = false;
    /** Whether the last turn was early, so that the worklet may be holding it. */
    #isEarly = false;
    /**
     * Whether large resources go in pieces, to spare the audio thread. Not until a new context's first update
     * with no lock has gone: nothing is playing yet, and the first sound is waiting.
     */
    #isMetered: boolean;
    #isClosed = false;
    isReady = false;
    readonly ready: Promise<unknown>;

    constructor(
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
        if (message.kind === "report") return this.#takeReport(message);
        if ("failure" in message)
            return this.listener.onError(errorOf(message.failure), message.kind === "fault");
        this.isReady = true;
        this.#waiters.shift()?.(message.kind === "done" ? message.buffer : undefined);
        if (message.kind !== "ready") return;
        this.#sendPacket();
        this.listener.onReady();
    }

    #takeReport({ buffer, byteCount, feeds, load, worstMs }: Report): void {
        const { wasm } = this;
        const room = byteCount && wasm.exports.bell_page_report_room(this.engine, byteCount);
        if (room) wasm.bytes(room, byteCount).set(new Uint8Array(buffer, 0, byteCount));
        wasm.exports.bell_page_set_load(this.engine, load, worstMs / 1000);
        for (const { key, played, byteCount, readCount, failure } of feeds) {
            const feed = this.#feeds.get(key);
            if (feed?.reader) this.#updateReader(feed.reader, byteCount, readCount, failure);
            else if (feed?.sent && this.#isAlive(feed))
                wasm.exports.bell_ring_set_played(feed.address, played);
        }
        this.#spare = buffer;
        this.#waiters.shift()?.();
        this.listener.onReport();
    }

    #updateReader(reader: number, byteCount: number, readCount: number, failure?: Failure): void {
        if (failure) writeFailure(this.wasm, this.#error, failure);
        this.wasm.exports.bell_page_update_reader(reader, byteCount, readCount, failure ? this.#error : 0);
    }

    #isAlive({ resource, address }: Feed): boolean {
        return !resource || this.wasm.exports.bell_page_resource(this.engine, resource) >>> 0 === address;
    }

    /**
     * Sends a resource in pieces, and gives its key. Uploads take turns, so only one piece is ever in flight.
     */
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

    /**
     * Uploads a large resource early, so that it delays no packet. `keep` says whether a packet will bind it.
     */
    async uploadAhead(address: number, byteCount: number, keep: () => boolean): Promise<void> {
        const key =
            this.isReady && this.#isMetered && byteCount > PIECE_BYTES
                ? await this.#upload(address, byteCount)
                : undefined;
        const isKept = keep();
        if (key !== undefined && isKept) this.#uploaded.set(address, key);
        else if (key !== undefined) this.#post({ kind: "discard", key });
    }

    /** Sends what the last update left, unless a packet is still on its way. */
    send(isLocked = false): void {
        this.#sendPacket();
        this.#isMetered ||= this.isReady && !isLocked;
    }

    /** Whether a packet would go at once. */
    get isIdle(): boolean {
        return this.isReady && !this.#sending && !this.#isClosed;
    }

    /** Sends a packet whole, for the worklet to hold. See early_sender.ts. */
    sendEarly(): void {
        this.#sendPacket(true);
    }

    get isHolding(): boolean {
        return this.#isEarly;
    }

    /** Ends any hold. */
    letGo(): void {
        if (this.#isEarly) void this.refresh();
    }

    #sendPacket(isEarly = false): void {
        const { wasm } = this;
        if (!this.isIdle) return;
        const at = wasm.exports.bell_page_take_message(this.engine);
        if (!at) return;
        const [reportBytes, resourceCount, spans, ids] = [8, 12, 16, 20].map((offset) =>
            wasm.word(at + offset),
        );
        const bytes = wasm.span(at);
        this.#reportBytes = reportBytes;
        this.#held = undefined;
        const buffer = this.#borrow(bytes.length);
        new Uint8Array(buffer).set(bytes);
        const packet: Packet = { byteCount: bytes.length, reportBytes, resources: [], feeds: [], writes: [] };
        const unsent = new Map(
            [...this.#feeds.values()].filter(({ resource }) => !resource).map((feed) => [feed.address, feed]),
        );
        const large: (() => Promise<unknown>)[] = [];
        const started: [Feed, number][] = [];
        for (let i = 0, room = this.#isMetered && !isEarly ? PIECE_BYTES : Infinity; i < resourceCount; i++) {
            const address = wasm.word(spans + 8 * i);
            const byteCount = wasm.word(spans + 8 * i + 4);
            const feed = unsent.get(address);
            const uploaded = this.#uploaded.get(address);
            const count = feed?.headerBytes ?? byteCount;
            if (feed) started.push([feed, wasm.word(ids + 4 * i)]);
            if (uploaded !== undefined) {
                packet.resources[i] = uploaded;
                this.#uploaded.delete(address);
            } else if (feed || count <= room) {
                packet.resources[i] = { byteCount, bytes: wasm.bytes(address, count).slice() };
                room -= count;
            } else large.push(async () => (packet.resources[i] = await this.#upload(address, byteCount)));
        }
        if (large.length === 0) return this.#postPacket(packet, buffer, started, isEarly);
        this.#sending = (async () => {
            for (const upload of large) await upload();
            this.#sending = undefined;
            if (!this.#isClosed) this.#postPacket(packet, buffer, started);
            this.send();
        })();
    }

    #postPacket(packet: Packet, buffer: ArrayBuffer, started: [Feed, number][], isEarly = false): void {
        for (const [feed, resource] of started) {
            feed.resource = resource;
            packet.feeds.push({
                key: feed.key,
                resource,
                channelCount: feed.channelCount,
                isStream: "reader" in feed,
            });
        }
        packet.writes = this.#collectWrites();
        if (this.#isFlushing && packet.byteCount === EMPTY_PACKET_BYTES && !packet.writes.length) {
            this.#held = [packet, buffer];
            return;
        }
        this.#lastTurn = this.#turn(packet, buffer, isEarly);
        this.#isJustSent = !isEarly;
        queueMicrotask(() => (this.#isJustSent = false));
    }

    /** A buffer with room for so many bytes, and for the report that will come back in it. */
    #borrow(byteCount: number): ArrayBuffer {
        const room = Math.max(byteCount, this.#reportBytes);
        const spare = this.#spare;
        this.#spare = undefined;
        // Some browsers copy all of a buffer that is transferred.
        return spare && spare.byteLength >= room && spare.byteLength < 2 * room
            ? spare
            : new ArrayBuffer(room);
    }

    #turn(packet?: Packet, buffer = this.#borrow(0), isEarly = false): Promise<unknown> {
        this.#isEarly = isEarly;
        const resources = packet?.resources.flatMap((one) =>
            typeof one === "number" ? [] : one.bytes.buffer,
        );
        return this.#ask({ kind: "turn", buffer, packet, isEarly }, [buffer, ...(resources ?? [])]);
    }

    #collectWrites(): RingWrite[] {
        const { wasm } = this;
        const writes: RingWrite[] = [];
        for (const feed of this.#feeds.values()) {
            const { key, address, channelCount, sent } = feed;
            if (!feed.reader && !this.#isAlive(feed)) this.#feeds.delete(key);
            else if (sent && feed.resource) {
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
        this.#isJustSent = false;
        this.#post(
            { kind: "writes", writes },
            writes.map(({ samples }) => samples.buffer),
        );
    }

    /** Calls `update` once all that was sent has been reported on, and resolves once the same holds for that. */
    async flush(update: () => void): Promise<void> {
        while (this.#sending) await this.#sending;
        await (this.#isJustSent ? this.#lastTurn : this.refresh());
        this.#isFlushing = true;
        try {
            update();
        } finally {
            this.#isFlushing = false;
        }
        while (this.#sending) await this.#sending;
        await this.#lastTurn;
    }

    /** Resolves once there is a report that was made after this call. */
    refresh(): Promise<unknown> {
        const held = this.#held;
        this.#held = undefined;
        return held ? this.#turn(...held) : this.#turn();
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
            resource: 0,
            sent,
        });
        return key;
    }

    connectFeeder(port: MessagePort): void {
        this.#post({ kind: "feeder", port }, [port]);
    }

    /** Gives the key by which the worklet will ask the feeder for its windows. */
    addStream(reader: number, address: number, channelCount: number): number {
        const key = uniqueKey();
        this.#feeds.set(key, { key, address, channelCount, resource: 0, reader });
        return key;
    }

    removeStream(key: number): void {
        this.#feeds.delete(key);
    }

    close(): void {
        this.#isClosed = true;
        this.#post({ kind: "close" });
        this.#channel.port1.onmessage = null;
        this.#channel.port1.close();
        for (const resolve of this.#waiters.splice(0)) resolve();
    }
}
