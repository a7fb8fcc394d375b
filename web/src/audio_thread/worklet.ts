// The audio thread: the mixer, and the nodes by which other sound enters and leaves it.
import type { EffectBlock, EffectProcessor } from "../api/effect.js";
import { failureOf } from "../bindings/error.js";
import { customBlockAt } from "../generated/offsets.js";
import type {
    FeedState,
    FromWorklet,
    MixerOptions,
    PacketMessage,
    RingWrite,
    ToWorklet,
    WindowAnswer,
    WindowRequest,
} from "./messages.js";
import { processorId, SMOOTH, STATE_COUNT } from "../api/options.js";
import { copyRing } from "./ring.js";
import { Wasm } from "../bindings/wasm.js";

declare const sampleRate: number;
declare class AudioWorkletProcessor {
    readonly port: MessagePort;
}
declare function registerProcessor(
    name: string,
    processor: new (options: never) => AudioWorkletProcessor,
): void;

const BLOCK_FRAMES = 128;
const BLOCKS_PER_REPORT = 6;
// While the game stalls, no more than this many pile up.
const MAX_UNREAD_REPORTS = 4;
// An input that nobody is playing drops what comes after this, so that it adds no delay later. The mixer
// starts on one only when it holds two blocks and the frames of a fade.
const MAX_INPUT_FRAMES = 4 * BLOCK_FRAMES + SMOOTH * sampleRate;
// Time for a voice to reach the furthest window that it has asked for.
const SKIP_BLOCKS = (1.5 * sampleRate) / BLOCK_FRAMES;

const WINDOWS_PER_REQUEST = 4;

interface Feed {
    mixer: Mixer;
    resource: number;
    address: number;
    channelCount: number;
    isStream: boolean;
    state: FeedState;
    isChanged: boolean;
    /** Of the windows that the feeder has yet to answer, in order. */
    tickets: number[];
    /** Tickets below it are passed over, for this many more blocks. See bell_reader_skip_ahead. */
    firstTicket: number;
    skipBlocks: number;
    /** The memory that its windows have been given. */
    windows: Set<number>;
    spent: Uint8Array<ArrayBuffer>[];
}

// These are shared by all the nodes of one AudioContext.
const feedsByKey = new Map<number, Feed>();
const processors = new Map<number, EffectProcessor>();

class Mixer extends AudioWorkletProcessor {
    readonly wasm: Wasm;
    readonly #self: number;
    readonly #speakerCount: number;
    readonly #uploaded = new Map<number, number>();
    readonly #spare: ArrayBuffer[] = [];
    #feeds: Feed[] = [];
    #control: MessagePort | undefined;
    #feeder: MessagePort | undefined;
    #blocksSinceReport = 0;
    #blocksSincePacket = 0;
    #unreadCount = 0;
    #isClosed = false;

    constructor({ processorOptions: { module, config, speakerCount } }: { processorOptions: MixerOptions }) {
        super();
        this.wasm = new Wasm(module, { process_effect: (block) => this.#processEffect(block) });
        this.#self = this.wasm.exports.bell_worklet_open(this.wasm.adopt(config), speakerCount);
        this.#speakerCount = speakerCount;
        this.port.onmessage = ({ ports }) => {
            this.#control = ports[0];
            this.#control.onmessage = ({ data }: MessageEvent<ToWorklet>) => {
                try {
                    if (!this.#isClosed) this.#receive(data);
                } catch (thrown) {
                    this.#close();
                    this.#send({ kind: "fault", failure: failureOf(thrown, "device", "Open a new engine.") });
                }
            };
            this.#send({ kind: "ready" });
        };
    }

    #send(message: FromWorklet, transfer: Transferable[] = []): void {
        this.#control?.postMessage(message, transfer);
    }

    #close(): void {
        this.#isClosed = true;
        for (const { state } of this.#feeds) feedsByKey.delete(state.key);
        this.#feeder?.close();
    }

    #receive(message: ToWorklet): void {
        switch (message.kind) {
            case "packet":
                return this.#apply(message);
            case "piece": {
                const { key, byteCount, offset, bytes } = message;
                const address = this.#uploaded.get(key) ?? this.wasm.allocate(byteCount);
                this.#uploaded.set(key, address);
                this.wasm.bytes(address + offset, bytes.length).set(bytes);
                return this.#send({ kind: "done", buffer: bytes.buffer }, [bytes.buffer]);
            }
            case "discard":
                return this.wasm.free(this.#claim(message.key));
            case "writes":
                return this.#write(message.writes);
            case "spent":
                return this.#takeBack(message.spent);
            case "feeder":
                this.#feeder = message.port;
                this.#feeder.onmessage = ({ data }: MessageEvent<WindowAnswer | null>) =>
                    data && this.#takeWindow(data);
                return;
            case "flush":
                return this.#report(true);
            case "close":
                return this.#close();
        }
    }

    #claim(key: number): number {
        const address = this.#uploaded.get(key) ?? 0;
        this.#uploaded.delete(key);
        return address;
    }

    #takeBack(spent: ArrayBuffer[]): void {
        this.#unreadCount -= spent.length;
        this.#spare.push(...spent);
    }

    #apply({ packet, reportBytes, resources, feeds, writes, spent }: PacketMessage): void {
        const { wasm } = this;
        const addresses = Uint32Array.from(resources, (resource) => {
            if (typeof resource === "number") return this.#claim(resource);
            const address = wasm.allocate(resource.byteCount);
            wasm.bytes(address, resource.bytes.length).set(resource.bytes);
            return address;
        });
        const list = wasm.adopt(new Uint8Array(addresses.buffer));
        const copy = wasm.adopt(packet);
        if (!wasm.exports.bell_worklet_apply(this.#self, copy, list, reportBytes))
            throw new Error("no memory for a report");
        wasm.free(copy);
        wasm.free(list);

        const addressOf = (resource: number) => wasm.exports.bell_worklet_resource(this.#self, resource);
        this.#feeds = this.#feeds.filter((feed) => {
            if (addressOf(feed.resource) === feed.address) return true;
            for (const window of feed.windows) wasm.free(window);
            return !feedsByKey.delete(feed.state.key);
        });
        for (const { key, ...start } of feeds) {
            const state = { key, played: 0, byteCount: 0, readCount: 0 };
            const feed = {
                ...start,
                mixer: this,
                address: addressOf(start.resource),
                state,
                isChanged: false,
                tickets: [],
                spent: [],
                firstTicket: 0,
                skipBlocks: 0,
                windows: new Set<number>(),
            };
            if (!feed.address) continue;
            feedsByKey.set(key, feed);
            this.#feeds.push(feed);
        }
        this.#write(writes);
        this.#takeBack(spent);
        // A suspended context renders no resources and so makes no reports, but control needs one to free
        // retired resources.
        if (this.#blocksSincePacket === 0 && this.#unreadCount === 0) this.#report();
        this.#blocksSincePacket = 0;
    }

    #write(writes: RingWrite[]): void {
        for (const { key, first, samples, isFinal } of writes) {
            const feed = feedsByKey.get(key);
            if (!feed) continue;
            const count = samples.length / feed.channelCount;
            for (let c = 0; c < feed.channelCount; c++)
                copyRing(
                    this.wasm,
                    feed.address,
                    c,
                    first,
                    samples.subarray(c * count, (c + 1) * count),
                    "in",
                );
            this.wasm.exports.bell_ring_set_written(feed.address, first + count, Number(isFinal));
        }
    }

    #takeWindow({ key, ticket, byteCount, readCount, samples, failure }: WindowAnswer): void {
        const feed = feedsByKey.get(key);
        if (!feed) return;
        const { exports } = this.wasm;
        Object.assign(feed.state, { byteCount, readCount });
        feed.isChanged = true;
        if (samples) feed.spent.push(samples);
        if (ticket === feed.tickets[0]) feed.tickets.splice(0, failure ? Infinity : 1);
        const window = samples && exports.bell_windows_take(feed.address, ticket);
        if (window) {
            feed.windows.add(window);
            this.wasm.bytes(window, samples.length).set(samples);
        }
        if (failure && ticket === exports.bell_windows_next(feed.address, feed.firstTicket)) {
            exports.bell_windows_fail(feed.address);
            feed.state.failure = failure;
        }
        this.#requestWindow(feed);
    }

    #followStream(feed: Feed): void {
        const { exports } = this.wasm;
        if (feed.firstTicket && --feed.skipBlocks <= 0) {
            feed.firstTicket = 0;
        } else if (
            feed.tickets.length &&
            feed.tickets[0] !== exports.bell_windows_next(feed.address, feed.firstTicket)
        ) {
            feed.firstTicket = exports.bell_windows_skip_ahead(feed.address, feed.tickets[0]);
            feed.skipBlocks = SKIP_BLOCKS;
        }
        this.#requestWindow(feed);
    }

    #requestWindow(feed: Feed): void {
        const next = (first: number) => this.wasm.exports.bell_windows_next(feed.address, first);
        let ticket = next(feed.firstTicket);
        if (ticket === (feed.tickets[0] ?? 0)) return;
        const tickets = (feed.tickets = [] as number[]);
        for (; ticket && tickets.length < WINDOWS_PER_REQUEST; ticket = next(ticket + 1))
            tickets.push(ticket);
        const spent = feed.spent.splice(0, tickets.length);
        const request: WindowRequest = { key: feed.state.key, tickets, spent };
        this.#feeder?.postMessage(
            request,
            spent.map(({ buffer }) => buffer),
        );
    }

    #hasNews(feed: Feed): boolean {
        const { exports } = this.wasm;
        const { state, isChanged } = feed;
        feed.isChanged = false;
        if (!feed.isStream) return state.played !== (state.played = exports.bell_ring_played(feed.address));
        const isRevived = state.failure !== undefined && !exports.bell_windows_have_failed(feed.address);
        if (isRevived) state.failure = undefined;
        return isChanged || isRevived;
    }

    #report(answersFlush = false): void {
        const span = this.wasm.exports.bell_worklet_report(this.#self);
        if (!span) return answersFlush ? this.#send({ kind: "done" }) : undefined;
        const bytes = this.wasm.span(span);
        const spare = this.#spare.pop();
        const buffer = spare && spare.byteLength >= bytes.length ? spare : new ArrayBuffer(bytes.length);
        const report = new Uint8Array(buffer, 0, bytes.length);
        report.set(bytes);
        const feeds = this.#feeds.filter((feed) => this.#hasNews(feed)).map(({ state }) => state);
        this.#send({ kind: "report", report, feeds, answersFlush }, [buffer]);
        this.#unreadCount++;
        this.#blocksSinceReport = 0;
    }

    #processEffect(at: number): boolean {
        const { wasm } = this;
        const word = (field: keyof typeof customBlockAt) => wasm.word(at + customBlockAt[field]);
        const processor = processors.get(word("user"));
        if (!processor) return false;
        const planes = (address: number, length: number) =>
            Array.from({ length }, (_, c) => wasm.floats(address + 4 * BLOCK_FRAMES * c, BLOCK_FRAMES));
        const block: EffectBlock = {
            channels: planes(word("samples"), word("channelCount")),
            sideChain: word("sideChain") ? planes(word("sideChain"), word("sideChainChannelCount")) : null,
            state: wasm.floats(word("state"), STATE_COUNT),
            values: wasm.floats(at + customBlockAt.values, 4),
            nextValues: wasm.floats(at + customBlockAt.nextValues, 4),
            sampleRate: word("sampleRate"),
            inputIsSilent: word("inputIsSilent") !== 0,
        };
        try {
            return processor(block) === true;
        } catch (thrown) {
            // The exception must not unwind through the mixer. From here on the effect is bypassed.
            processors.delete(word("user"));
            this.#send({
                kind: "warning",
                failure: failureOf(thrown, "state", "Mend the effect's processor."),
            });
            return false;
        }
    }

    process(_inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
        if (this.#isClosed) return false;
        let at = this.wasm.exports.bell_worklet_render(this.#self) / 4;
        const floats = this.wasm.allFloats;
        for (let c = 0; c < this.#speakerCount; c++) {
            const output = outputs[0][c];
            for (let i = 0; i < BLOCK_FRAMES; i++) output[i] = floats[at++];
        }
        for (const feed of this.#feeds) if (feed.isStream) this.#followStream(feed);
        this.#blocksSincePacket++;
        if (++this.#blocksSinceReport >= BLOCKS_PER_REPORT && this.#unreadCount < MAX_UNREAD_REPORTS)
            this.#report();
        return true;
    }
}

/** A node that works with the mixer's node. Any message to it closes it. */
class HelperProcessor extends AudioWorkletProcessor {
    protected isOpen = true;
    protected readonly key: number;

    constructor({ processorOptions }: { processorOptions: { key: number } }) {
        super();
        this.key = processorOptions.key;
        this.port.onmessage = () => (this.isOpen = false);
    }
}

const silence = new Float32Array(BLOCK_FRAMES);

/** Writes what it is given to a pushed clip. */
class Inlet extends HelperProcessor {
    process([channels]: Float32Array[][]): boolean {
        const feed = feedsByKey.get(this.key);
        if (!feed) return this.isOpen;
        const { wasm } = feed.mixer;
        const written = wasm.exports.bell_ring_written(feed.address);
        if (((written - wasm.exports.bell_ring_played(feed.address)) | 0) < MAX_INPUT_FRAMES) {
            for (let c = 0; c < feed.channelCount; c++)
                copyRing(wasm, feed.address, c, written, channels[c] ?? silence, "in");
            wasm.exports.bell_ring_set_written(feed.address, written + BLOCK_FRAMES, 0);
        }
        return this.isOpen;
    }
}

/** Gives out what a custom effect takes from a bus. The mixer is connected to it, and so runs first. */
class Outlet extends HelperProcessor {
    readonly #held: Float32Array[] = [];

    constructor(options: { processorOptions: { key: number } }) {
        super(options);
        const process: EffectProcessor = ({ channels }) => {
            channels.forEach((samples, c) => {
                (this.#held[c] ??= new Float32Array(BLOCK_FRAMES)).set(samples);
                samples.fill(0);
            });
        };
        processors.set(this.key, process);
    }

    process(_inputs: Float32Array[][], [channels]: Float32Array[][]): boolean {
        for (let c = 0; c < this.#held.length; c++) {
            channels[c].set(this.#held[c]);
            this.#held[c].fill(0);
        }
        return this.isOpen || !processors.delete(this.key);
    }
}

Object.assign(globalThis, {
    registerBellcoteEffect: (name: string, process: EffectProcessor) =>
        void processors.set(processorId(name), process),
});
registerProcessor("bellcote", Mixer);
registerProcessor("bellcote-inlet", Inlet);
registerProcessor("bellcote-outlet", Outlet);
