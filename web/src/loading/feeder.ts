// A Worker that fetches, checks and decodes the windows of streams. It talks to the worklet directly, so
// streams go on while the game stalls or its tab is hidden.
import { BackOff, STREAM_PATIENCE_MS } from "./back_off.js";
import { FetchCache, fetchImports } from "./fetch_cache.js";
import { errorOf, failureOf } from "../bindings/error.js";
import { errorAt } from "../generated/offsets.js";
import {
    FEEDER_POLL_MS,
    type StreamStart,
    type ToFeeder,
    type WindowAnswer,
    type WindowRequest,
} from "../audio_thread/messages.js";
import type { HttpSettings } from "./http.js";
import { noteArrival } from "./request.js";
import { allocateString, readFailure } from "../bindings/text.js";
import { Wasm } from "../bindings/wasm.js";

const GIVEN_PATH = "given:";
// Each read of a Blob is a trip to another process, which costs far more than its bytes.
const WINDOWS_PER_READ = 4;

class Stream {
    readonly #fetchCache: FetchCache;
    readonly #feeder: Feeder;
    readonly #start: StreamStart;
    readonly #owned: number[];
    #address: number;
    #request: WindowRequest | undefined;
    #isServing = false;
    /** The last that was read of decoded sound: some windows of each channel. */
    #held = { first: 0, end: 0, channels: [] as ArrayBuffer[] };

    constructor(feeder: Feeder, start: StreamStart) {
        const { wasm } = feeder;
        const { source, layout, digests } = start;
        this.#fetchCache = new FetchCache(feeder, location.href);
        const file = "file" in source ? source.file : source.planar;
        if (file instanceof Blob) this.#fetchCache.given.set(GIVEN_PATH, file);
        this.#fetchCache.onStream = () => undefined;
        this.#fetchCache.backOff = new BackOff(STREAM_PATIENCE_MS);
        const path = allocateString(wasm, file instanceof Blob ? GIVEN_PATH : file);
        this.#owned = [path, layout.length && wasm.adopt(layout), wasm.adopt(digests)];
        this.#feeder = feeder;
        this.#start = start;
        this.#address = this.#open();
    }

    #open(): number {
        const { sampleRate, channelCount, frameCount, format } = this.#start;
        return this.#feeder.wasm.exports.bell_feeder_open(
            ...this.#owned,
            sampleRate,
            channelCount,
            frameCount,
            format,
        );
    }

    // The next try takes the file as it is then, so that one which has been repaired may have another ETag.
    #reopen(): void {
        this.#feeder.wasm.exports.bell_feeder_close(this.#address);
        this.#fetchCache.clear();
        this.#address = this.#open();
    }

    /** A new request while one is in progress means that render has seeked elsewhere. */
    request(request: WindowRequest | undefined): void {
        this.#request = request?.tickets.length ? request : undefined;
        if (this.#isServing) this.#fetchCache.abort();
        else void this.#serve();
    }

    close(): void {
        this.request(undefined);
        this.#fetchCache.clear();
        const { wasm } = this.#feeder;
        wasm.exports.bell_feeder_close(this.#address);
        for (const address of this.#owned) wasm.free(address);
    }

    async #serve(): Promise<void> {
        this.#isServing = true;
        for (let request; (request = this.#request);) {
            const { key, tickets, spent } = request;
            const ticket = tickets[0];
            let samples = spent.pop();
            const keep = (span: number) => {
                const window = this.#feeder.wasm.span(span);
                (samples ??= new Uint8Array(window.length)).set(window);
            };
            const failure = await this.#fill(request, keep).then(
                () => undefined,
                (thrown) => failureOf(thrown, "io", "Load it again."),
            );
            const { byteCount, readCount } = this.#fetchCache;
            // What has failed is fetched anew, in case it has been repaired.
            this.#fetchCache.trim(failure ? 0 : 1);
            if (request !== this.#request) continue;
            tickets.shift();
            if (failure || !tickets.length) this.#request = undefined;
            if (failure) this.#reopen();
            const answer: WindowAnswer = {
                key,
                ticket,
                byteCount,
                readCount,
                ...(failure ? { failure } : { samples }),
            };
            this.#feeder.port.postMessage(answer, samples ? [samples.buffer] : []);
        }
        this.#isServing = false;
    }

    /** A window of floats, one channel after another. */
    async #readPlanar(planar: Blob, first: number): Promise<Uint8Array> {
        const { channelCount, frameCount } = this.#start;
        const windowFrames = this.#feeder.wasm.exports.bell_window_frames();
        if (first < this.#held.first || first >= this.#held.end) {
            const end = Math.min(first + WINDOWS_PER_READ * windowFrames, frameCount);
            const reads = Array.from({ length: channelCount }, (_, c) =>
                planar.slice(4 * (c * frameCount + first), 4 * (c * frameCount + end)).arrayBuffer(),
            );
            this.#held = { first, end, channels: await Promise.all(reads) };
        }
        const floats = new Uint8Array(4 * windowFrames * channelCount);
        const offset = 4 * (first - this.#held.first);
        this.#held.channels.forEach((channel, c) =>
            floats.set(
                new Uint8Array(channel).subarray(offset, offset + 4 * windowFrames),
                4 * c * windowFrames,
            ),
        );
        return floats;
    }

    /** Gives `keep` the span of the window, unless the request has been replaced. */
    async #fill(request: WindowRequest, keep: (span: number) => void): Promise<void> {
        const { wasm, error } = this.#feeder;
        const { source } = this.#start;
        if ("planar" in source) {
            const floats = await this.#readPlanar(
                source.planar,
                wasm.exports.bell_window_start(request.tickets[0]),
            );
            if (request !== this.#request) return;
            const address = wasm.adopt(floats);
            keep(wasm.exports.bell_feeder_convert(this.#address, address));
            wasm.free(address);
            return;
        }
        await this.#fetchCache.finish(() => {
            if (request !== this.#request) return;
            this.#feeder.fetchCache = this.#fetchCache;
            const window = wasm.exports.bell_feeder_fill(this.#address, request.tickets[0], error);
            if (!window) throw errorOf(readFailure(wasm, error));
            keep(window);
        });
    }
}

class Feeder {
    readonly wasm: Wasm;
    readonly error: number;
    /** Of the stream that is being decoded. */
    fetchCache!: FetchCache;
    readonly #streams = new Map<number, Stream>();
    // Requests that came before their stream was opened. Control and the worklet use different ports, so
    // either may be first.
    readonly #early = new Map<number, WindowRequest>();
    #poll: ReturnType<typeof setInterval> | undefined;

    constructor(
        module: WebAssembly.Module,
        readonly port: MessagePort,
        readonly http: HttpSettings,
    ) {
        this.wasm = new Wasm(module, fetchImports(this));
        this.error = this.wasm.allocate(errorAt.end);
        port.onmessage = ({ data }: MessageEvent<WindowRequest>) => {
            const stream = this.#streams.get(data.key);
            if (stream) stream.request(data);
            else if (data.tickets.length && !data.spent.length) this.#early.set(data.key, data);
        };
    }

    open(start: StreamStart): void {
        const stream = new Stream(this, start);
        if (!this.#streams.size) this.#poll = setInterval(() => this.port.postMessage(null), FEEDER_POLL_MS);
        this.#streams.set(start.key, stream);
        stream.request(this.#early.get(start.key));
        this.#early.delete(start.key);
    }

    close(key: number): void {
        this.#streams.get(key)?.close();
        this.#streams.delete(key);
        if (!this.#streams.size) clearInterval(this.#poll);
    }
}

let feeder: Feeder;
onmessage = ({ data }: MessageEvent<ToFeeder>) => {
    if (data.kind === "start") feeder = new Feeder(data.module, data.port, data.http);
    else if (data.kind === "http") Object.assign(feeder.http, data.http);
    else if (data.kind === "open") feeder.open(data);
    else if (data.kind === "arrival") noteArrival(data.origin);
    else feeder.close(data.key);
};
