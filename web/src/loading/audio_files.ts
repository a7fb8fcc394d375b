// Answers C's requests for audio files, by having them decoded. See src/host/wasm/files.h.
import type { Core } from "../core.js";
import type { AudioSource, Bytes, Decoded, DecodingCalls, StreamSource } from "../decoding/protocol.js";
import { host } from "../bindings/host.js";
import { outcomeOf, readString } from "../bindings/text.js";
import type { Imports } from "../bindings/wasm.js";
import { readWhole } from "./fetch_cache.js";
import { hasServer } from "./fetching.js";
import type { Reading } from "./request.js";

type File = string | Uint8Array | Blob;

export class AudioFiles {
    readonly #core: Core;
    /** For the imports that follow a load in the same call. */
    #last: Decoded | undefined;

    constructor(core: Core) {
        this.#core = core;
    }

    /** What a thread that decodes is given. The page itself fetches all that is read whole. */
    async #handOver(file: File, isRanged: boolean, reading: Reading): Promise<AudioSource["file"]> {
        if (!isRanged) {
            this.#core.threads.prepare();
            return readWhole(file, reading);
        }
        if (typeof file !== "string") return new Blob([file as BlobPart]);
        // The game may revoke a blob: URL while the clip lasts.
        return hasServer(file) ? file : (await host.fetch(file, { signal: reading.signal })).blob();
    }

    /** Asks the current fetch cache about a page_file. */
    #ask<T>(
        at: number,
        question: string,
        work: (file: File, checks: Omit<AudioSource, "file">, reading: Reading) => Promise<T>,
    ): T {
        const { wasm, fetchCache } = this.#core;
        const [identity, bytes, layout, digests] = [0, 8, 16, 24].map((offset) => wasm.span(at + offset));
        const pathAt = wasm.word(at + 32);
        return fetchCache.ask(`${question} ${identity.join()}`, (reading) => {
            // The views last only until the first wait.
            const checks = { layout: layout.slice(), digests: digests.slice(), httpCache: reading.cache };
            if (!pathAt) return work(bytes, checks, reading);
            const path = readString(wasm, pathAt);
            // Each try hands its arrays over to another thread.
            return this.#core.lists.tryEach(path, reading.signal, async (one) =>
                work(
                    await fetchCache.locate(one),
                    { ...checks, layout: checks.layout.slice(), digests: checks.digests.slice(), path },
                    reading,
                ),
            );
        });
    }

    #load(at: number, order: Bytes, isStream: boolean): Decoded {
        const { threads, link } = this.#core;
        const isFed = isStream && link !== undefined;
        return this.#ask(at, `load ${order.join()}`, async (given, checks, reading) => {
            const source = { ...checks, file: await this.#handOver(given, isFed, reading) };
            const { signal } = reading;
            const load = (calls: DecodingCalls) => calls.load(source, order.slice(), signal);
            if (isFed) return threads.withFeeder(load);
            const decoded = await threads.withLoader(signal, load);
            // An encoded clip's voices must not wait for the page to start the feeder, or to hand it a decoder.
            const decoder = decoded.source?.decoder;
            if (link && decoder) await threads.withFeeder((calls) => calls.prepare(decoder));
            return decoded;
        });
    }

    /** Gives a file's record, and interleaved floats. */
    async decode(given: File, firstFrame: number, frameCount: number, reading: Reading): Promise<Decoded> {
        const file = await this.#handOver(given, false, reading);
        const source = { file, layout: new Uint8Array(), digests: new Uint8Array() };
        const { signal } = reading;
        return this.#core.threads.withLoader(signal, (calls) =>
            calls.decode(source, firstFrame, frameCount, signal),
        );
    }

    readonly imports: Imports = {
        load_file: (file, order, orderBytes, isStream, record, error) => {
            const { wasm } = this.#core;
            return outcomeOf(wasm, error, () => {
                this.#last = this.#load(file, wasm.bytes(order, orderBytes).slice(), isStream !== 0);
                queueMicrotask(() => (this.#last = undefined));
                wasm.setWord(record, wasm.adopt(this.#last.record));
            });
        },
        take_samples: (address, atOnce) =>
            this.#core.loads.copySamples(address, (this.#last as Decoded).samples, atOnce !== 0),
        keep_stream: (origin) => this.#core.streams.keep(origin, this.#last?.source as StreamSource),
        check_file: (file, error) =>
            outcomeOf(this.#core.wasm, error, () =>
                this.#ask(file, "check", async (given, checks, reading) => {
                    const source = { ...checks, file: await this.#handOver(given, false, reading) };
                    const { signal } = reading;
                    await this.#core.threads.withLoader(signal, (calls) => calls.check(source, signal));
                }),
            ),
    };
}
