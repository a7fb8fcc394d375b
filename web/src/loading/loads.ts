// Runs the calls and jobs that need files. See errand.ts.
import type { Core } from "../core.js";
import type { Errand, StreamSource } from "./fetch_cache.js";
import type { Imports } from "../bindings/wasm.js";

export class Loads {
    readonly #core: Core;
    readonly #jobs = new Map<number, { errand: Errand; done?: Promise<void> }>();
    readonly #sources = new Map<number, StreamSource>();

    constructor(core: Core) {
        this.#core = core;
    }

    readonly imports: Imports = {
        start_job: (job) => {
            const entry: { errand: Errand; done?: Promise<void> } = {
                errand: this.#newErrand(this.#core.errand),
            };
            this.#jobs.set(job, entry);
            entry.done = this.#runJob(job, entry);
        },
        forget_job: (job) => this.#jobs.delete(job),
        note_stream: (origin) => {
            const { errand, link, offlineErrand } = this.#core;
            if (!link) return origin ? undefined : offlineErrand.keep(errand);
            errand.onStream = origin ? (source) => this.#sources.set(origin, source) : undefined;
            link.needFeeder();
        },
        forget_stream: (origin) => this.#sources.delete(origin),
        start_reader: (
            reader,
            cache,
            headerBytes,
            origin,
            sampleRate,
            channelCount,
            frameCount,
            ...spans
        ) => {
            const { wasm, link } = this.#core;
            const source = this.#sources.get(origin) as StreamSource;
            const layout = wasm.bytes(spans[0], spans[1]).slice();
            const digests = wasm.bytes(spans[2], spans[3]).slice();
            link?.addStream(reader, cache >>> 0, headerBytes, {
                source,
                sampleRate,
                channelCount,
                frameCount,
                layout,
                digests,
            });
        },
        forget_reader: (reader) => this.#core.link?.removeStream(reader),
    };

    #newErrand(parent: Errand): Errand {
        const errand = this.#core.newErrand();
        errand.cache = parent.cache;
        for (const [path, file] of parent.given) errand.given.set(path, file);
        return errand;
    }

    /** Makes a call whose questions, and whose jobs' files, go to `errand`. */
    within<T>(errand: Errand, call: () => T): T {
        const outer = this.#core.errand;
        this.#core.errand = errand;
        try {
            return call();
        } finally {
            this.#core.errand = outer;
        }
    }

    /** Makes a call that reads files, as often as it takes. */
    run<T>(call: () => T, errand = this.#core.newErrand()): Promise<T> {
        return errand.finish(async () => {
            // It could not wait for a job that has the same file.
            while (this.#jobs.size) await Promise.all([...this.#jobs.values()].map(({ done }) => done));
            return this.#core.unnoted(
                () => this.within(errand, call),
                () => errand.isWaiting,
            );
        });
    }

    async #runJob(job: number, entry: { errand: Errand }): Promise<void> {
        const core = this.#core;
        const { exports } = core.wasm;
        const isMine = () => this.#jobs.get(job) === entry;
        // C is still in the call that started it.
        await Promise.resolve();
        await entry.errand.finish(() => {
            if (isMine()) this.within(entry.errand, () => exports.bell_page_try_job(job));
        });
        const finish = () => {
            if (!isMine()) return false;
            const isWanted = exports.bell_page_job_is_wanted(job) !== 0;
            this.#jobs.delete(job);
            exports.bell_page_finish_job(job);
            return isWanted;
        };
        if (!isMine()) return;
        const [address, byteCount] = core.marshal.scoped(() => {
            const span = core.marshal.reserve(8);
            exports.bell_page_job_samples(job, span);
            return [core.wasm.word(span), core.wasm.word(span + 4)];
        });
        await (core.link ? core.link.stage(address, byteCount, finish) : finish());
        core.session.afterLoad();
    }

    /** Stops fetching for the jobs that nobody wants any more. */
    abortUnwanted(): void {
        for (const [job, { errand }] of this.#jobs)
            if (!this.#core.wasm.exports.bell_page_job_is_wanted(job)) errand.abort();
    }

    close(): void {
        for (const { errand } of this.#jobs.values()) errand.abort();
        this.#jobs.clear();
    }
}
