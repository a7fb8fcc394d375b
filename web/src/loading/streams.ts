// Gives each streaming voice a decoder: in the feeder, or for an offline engine on this thread.
import type { Core } from "../core.js";
import type { AudioFile } from "../decoding/audio_file.js";
import type { StreamSource, DecodingCalls, StreamStart } from "../decoding/protocol.js";
import type { DecodingService } from "../decoding/service.js";
import { outcomeOf } from "../bindings/text.js";
import type { Imports } from "../bindings/wasm.js";

interface Reader {
    start: StreamStart;
    /** By which the worklet and the feeder know it. */
    key?: number;
    /** Of an offline engine. */
    file?: AudioFile;
}

export class Streams {
    readonly #core: Core;
    /** By the addresses of C's origins and readers. */
    readonly #sources = new Map<number, StreamSource>();
    readonly #readers = new Map<number, Reader>();

    constructor(core: Core) {
        this.#core = core;
    }

    keep(origin: number, source: StreamSource): void {
        this.#sources.set(origin, source);
    }

    #tellFeeder(work: (calls: DecodingCalls) => Promise<void>): void {
        const core = this.#core;
        core.threads.withFeeder(work).catch((error) => core.isClosed || core.session.reportFailure(error));
    }

    #start(address: number, cache: number, start: StreamStart): void {
        const key = this.#core.link?.feeds.addStream(address, cache, start.channelCount);
        this.#readers.set(address, { start, key });
        if (key === undefined) return;
        const { source } = start;
        const copy = { ...source, layout: source.layout.slice(), digests: source.digests.slice() };
        this.#tellFeeder((calls) => calls.openStream(key, { ...start, source: copy }));
    }

    #forget(address: number): void {
        const { key, file } = this.#readers.get(address) ?? {};
        this.#readers.delete(address);
        file?.close();
        if (key === undefined) return;
        this.#core.link?.feeds.removeStream(key);
        this.#tellFeeder((calls) => calls.closeStream(key));
    }

    #fill(address: number, number: number, memory: number): void {
        const { threads, wasm } = this.#core;
        const reader = this.#readers.get(address) as Reader;
        reader.file ??= (threads.own as DecodingService).openNow(reader.start);
        void reader.file.window(number, reader.start.format, (byteCount) => wasm.bytes(memory, byteCount));
    }

    readonly imports: Imports = {
        forget_stream: (origin) => this.#sources.delete(origin),
        start_reader: (reader, cache, origin, format, sampleRate, channelCount, frameCount) => {
            const source = this.#sources.get(origin) as StreamSource;
            this.#start(reader, cache >>> 0, { source, format, sampleRate, channelCount, frameCount });
        },
        fill_window: (reader, number, memory, error) =>
            outcomeOf(this.#core.wasm, error, () => this.#fill(reader, number, memory)),
        forget_reader: (reader) => this.#forget(reader),
    };
}
