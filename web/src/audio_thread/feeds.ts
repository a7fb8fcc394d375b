// Keeps control's copy of each feed in step with the worklet's: a stream's cache, or a pushed clip's ring.
import { writeFailure } from "../bindings/text.js";
import type { Wasm } from "../bindings/wasm.js";
import { errorAt } from "../generated/offsets.js";
import { type FeedStart, type FeedState, type RingWrite, uniqueKey } from "./messages.js";
import { copyRing } from "./ring.js";

export interface Feed {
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

export class Feeds {
    readonly #feeds = new Map<number, Feed>();
    readonly #error: number;

    constructor(
        readonly wasm: Wasm,
        readonly engine: number,
    ) {
        this.#error = wasm.allocate(errorAt.end);
    }

    #add(feed: Omit<Feed, "key" | "resource">): number {
        const key = uniqueKey();
        this.#feeds.set(key, { ...feed, key, resource: 0 });
        return key;
    }

    /** Gives the key by which a node in the worklet can write the ring, if the game does not. */
    addRing(address: number, channelCount: number, isWrittenHere: boolean): number {
        const headerBytes = this.wasm.exports.bell_ring_header_bytes();
        const sent = isWrittenHere ? { frameCount: 0, isFinal: false } : undefined;
        return this.#add({ address, headerBytes, channelCount, sent });
    }

    /** Gives the key by which the worklet will ask the feeder for its windows. */
    addStream(reader: number, address: number, channelCount: number): number {
        return this.#add({ address, channelCount, reader });
    }

    removeStream(key: number): void {
        this.#feeds.delete(key);
    }

    /** The feed at an address, if the worklet has yet to be sent it. */
    findUnsent(address: number): Feed | undefined {
        for (const feed of this.#feeds.values()) if (!feed.resource && feed.address === address) return feed;
        return undefined;
    }

    /** For the packet that binds it. */
    start(feed: Feed, resource: number): FeedStart {
        feed.resource = resource;
        return { key: feed.key, resource, channelCount: feed.channelCount, isStream: "reader" in feed };
    }

    #isAlive({ resource, address }: Feed): boolean {
        return !resource || this.wasm.exports.bell_page_resource(this.engine, resource) >>> 0 === address;
    }

    take({ key, played, byteCount, readCount, failure }: FeedState): void {
        const { wasm } = this;
        const feed = this.#feeds.get(key);
        if (feed?.reader) {
            if (failure) writeFailure(wasm, this.#error, failure);
            wasm.exports.bell_page_update_reader(
                feed.reader,
                byteCount,
                readCount,
                failure ? this.#error : 0,
            );
        } else if (feed?.sent && this.#isAlive(feed)) wasm.exports.bell_ring_set_played(feed.address, played);
    }

    /** What the game has pushed since the last call. */
    collectWrites(): RingWrite[] {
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
}
