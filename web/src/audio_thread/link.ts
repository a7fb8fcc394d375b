// Carries packets to the AudioWorklet, and its reports back.
//
// Control and render are separate WebAssembly instances that share no memory. So each packet is posted with
// copies of the resources that it binds, and large ones go ahead in pieces. The worklet answers each with a
// report, and posts nothing unasked.
import { type BellcoteError, errorOf } from "../bindings/error.js";
import type { Wasm } from "../bindings/wasm.js";
import { Channel } from "./channel.js";
import { type Feed, Feeds } from "./feeds.js";
import { type FromWorklet, type Packet, PIECE_BYTES, type Report } from "./messages.js";
import { Uploads } from "./uploads.js";

/** The size of a `wire_packet`. One that has no commands changes no sound, whenever it arrives. */
const EMPTY_PACKET_BYTES = 16;

export interface LinkListener {
    onReady(): void;
    onReport(): void;
    onError(error: BellcoteError, isFatal: boolean): void;
}

export class Link {
    readonly #channel = new Channel((message) => this.#receive(message));
    readonly #uploads: Uploads;
    readonly feeds: Feeds;
    /** The buffer of the last report, for the next turn. */
    #spare: ArrayBuffer | undefined;
    /** The room that a report needs, as of the last packet that was posted. */
    #reportBytes = 0;
    #sending: Promise<void> | undefined;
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
    isReady = false;

    constructor(
        readonly wasm: Wasm,
        readonly engine: number,
        readonly listener: LinkListener,
        hasOwnContext: boolean,
    ) {
        this.#isMetered = !hasOwnContext;
        this.#uploads = new Uploads(wasm, this.#channel);
        this.feeds = new Feeds(wasm, engine);
    }

    /** For the worklet. */
    get port(): MessagePort {
        return this.#channel.port;
    }

    #receive(message: FromWorklet): void {
        if (message.kind === "report") return this.#takeReport(message);
        if ("failure" in message)
            return this.listener.onError(errorOf(message.failure), message.kind === "fault");
        if (message.kind !== "ready") return;
        this.isReady = true;
        this.#sendPacket();
        this.listener.onReady();
    }

    #takeReport({ buffer, byteCount, feeds, load, worstMs }: Report): void {
        const { wasm } = this;
        const room = byteCount && wasm.exports.bell_page_report_room(this.engine, byteCount);
        if (room) wasm.bytes(room, byteCount).set(new Uint8Array(buffer, 0, byteCount));
        wasm.exports.bell_page_set_load(this.engine, load, worstMs / 1000);
        for (const state of feeds) this.feeds.take(state);
        this.#spare = buffer;
        this.listener.onReport();
    }

    /**
     * Uploads a large resource early, so that it delays no packet. `keep` says whether a packet will bind it.
     */
    async uploadAhead(address: number, byteCount: number, keep: () => boolean): Promise<void> {
        if (this.isReady && this.#isMetered && byteCount > PIECE_BYTES)
            await this.#uploads.sendAhead(address, byteCount, keep);
        else keep();
    }

    /** Sends what the last update left, unless a packet is still on its way. */
    send(isLocked = false): void {
        this.#sendPacket();
        this.#isMetered ||= this.isReady && !isLocked;
    }

    /** Whether a packet would go at once. */
    get isIdle(): boolean {
        return this.isReady && !this.#sending && !this.#channel.isClosed;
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
        this.#held = undefined;
        const buffer = this.#borrow(Math.max(bytes.length, reportBytes));
        new Uint8Array(buffer).set(bytes);
        const packet: Packet = { byteCount: bytes.length, reportBytes, resources: [], feeds: [], writes: [] };
        const large: (() => Promise<unknown>)[] = [];
        const started: [Feed, number][] = [];
        for (let i = 0, room = this.#isMetered && !isEarly ? PIECE_BYTES : Infinity; i < resourceCount; i++) {
            const address = wasm.word(spans + 8 * i);
            const byteCount = wasm.word(spans + 8 * i + 4);
            const feed = this.feeds.findUnsent(address);
            const uploaded = this.#uploads.claim(address);
            const count = feed?.headerBytes ?? byteCount;
            if (feed) started.push([feed, wasm.word(ids + 4 * i)]);
            if (uploaded !== undefined) {
                packet.resources[i] = uploaded;
            } else if (feed || count <= room) {
                packet.resources[i] = { byteCount, bytes: wasm.bytes(address, count).slice() };
                room -= count;
            } else
                large.push(async () => (packet.resources[i] = await this.#uploads.send(address, byteCount)));
        }
        if (large.length === 0) return this.#postPacket(packet, buffer, started, isEarly);
        this.#sending = (async () => {
            for (const upload of large) await upload();
            this.#sending = undefined;
            if (!this.#channel.isClosed) this.#postPacket(packet, buffer, started);
            this.send();
        })();
    }

    #postPacket(packet: Packet, buffer: ArrayBuffer, started: [Feed, number][], isEarly = false): void {
        packet.feeds = started.map(([feed, resource]) => this.feeds.start(feed, resource));
        this.#reportBytes = packet.reportBytes;
        packet.writes = this.feeds.collectWrites();
        if (this.#isFlushing && packet.byteCount === EMPTY_PACKET_BYTES && !packet.writes.length) {
            this.#held = [packet, buffer];
            return;
        }
        this.#lastTurn = this.#turn(packet, buffer, isEarly);
        this.#isJustSent = !isEarly;
        queueMicrotask(() => (this.#isJustSent = false));
    }

    /** A buffer with room for a packet, and for the report that will come back in it. */
    #borrow(room: number): ArrayBuffer {
        const spare = this.#spare;
        this.#spare = undefined;
        // Some browsers copy all of a buffer that is transferred.
        return spare && spare.byteLength >= room && spare.byteLength < 2 * room
            ? spare
            : new ArrayBuffer(room);
    }

    #turn(packet?: Packet, buffer = this.#borrow(this.#reportBytes), isEarly = false): Promise<unknown> {
        this.#isEarly = isEarly;
        const resources = packet?.resources.flatMap((one) =>
            typeof one === "number" ? [] : one.bytes.buffer,
        );
        return this.#channel.ask({ kind: "turn", buffer, packet, isEarly }, [buffer, ...(resources ?? [])]);
    }

    /** Sends what the game has pushed, which needs no update. */
    sendWrites(): void {
        const writes = this.feeds.collectWrites();
        if (!writes.length) return;
        this.#isJustSent = false;
        this.#channel.post(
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

    connectFeeder(port: MessagePort): void {
        this.#channel.post({ kind: "feeder", port }, [port]);
    }

    close(): void {
        this.#channel.close();
    }
}
