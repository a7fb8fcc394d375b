// Runs the calls and jobs that need files. See fetch_cache.ts.
import type { Core } from "../core.js";
import type { FetchCache, StreamSource } from "./fetch_cache.js";
import type { Imports } from "../bindings/wasm.js";

interface Job {
    fetchCache: FetchCache;
    /** That of the call which started it. */
    parent: FetchCache;
    done?: Promise<void>;
}

/** Lets the page run. Unlike a timer, it is not slowed in a hidden tab. */
export function nextTask(): Promise<unknown> {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(0);
    return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

export class Loads {
    readonly #core: Core;
    readonly #jobs = new Map<number, Job>();
    readonly #sources = new Map<number, StreamSource>();

    constructor(core: Core) {
        this.#core = core;
    }

    readonly imports: Imports = {
        start_job: (job) => {
            const parent = this.#core.fetchCache;
            const entry: Job = { fetchCache: this.#newFetchCache(parent), parent };
            this.#jobs.set(job, entry);
            entry.done = this.#runJob(job, entry);
        },
        // A call waits for another's job that it needs, and for no other, so a server that hangs holds up little.
        take_back_job: (job) => {
            const { fetchCache, offlineFetchCache } = this.#core;
            const { parent, done } = this.#jobs.get(job) ?? {};
            if (!done || parent === fetchCache || fetchCache === offlineFetchCache)
                return (this.#jobs.delete(job), true);
            fetchCache.waitFor(done);
            return false;
        },
        note_stream: (origin) => {
            const { fetchCache, link, offlineFetchCache } = this.#core;
            if (!link) return origin ? undefined : offlineFetchCache.keep(fetchCache);
            fetchCache.onStream = origin ? (source) => this.#sources.set(origin, source) : undefined;
            link.needFeeder(this.#core.http);
        },
        note_copy: (origin, bytes, byteCount, audio) => {
            const { fetchCache, link, offlineFetchCache, wasm } = this.#core;
            if (!link) return offlineFetchCache.keep(fetchCache);
            this.#sources.set(
                origin,
                audio < 0
                    ? { file: new Blob([wasm.bytes(bytes, byteCount)]) }
                    : { planar: new Blob(fetchCache.channels(audio)) },
            );
            link.needFeeder(this.#core.http);
        },
        forget_stream: (origin) => this.#sources.delete(origin),
        start_reader: (reader, cache, origin, format, sampleRate, channelCount, frameCount, ...spans) => {
            const { wasm, link } = this.#core;
            const source = this.#sources.get(origin) as StreamSource;
            const layout = wasm.bytes(spans[0], spans[1]).slice();
            const digests = wasm.bytes(spans[2], spans[3]).slice();
            link?.addStream(reader, cache >>> 0, {
                source,
                format,
                sampleRate,
                channelCount,
                frameCount,
                layout,
                digests,
            });
        },
        forget_reader: (reader) => this.#core.link?.removeStream(reader),
    };

    #newFetchCache(parent: FetchCache): FetchCache {
        const fetchCache = this.#core.newFetchCache();
        fetchCache.httpCache = parent.httpCache;
        for (const [path, file] of parent.given) fetchCache.given.set(path, file);
        return fetchCache;
    }

    /** Makes a call that reads its files, and those of the jobs that it starts, through `fetchCache`. */
    within<T>(fetchCache: FetchCache, call: () => T): T {
        const outer = this.#core.fetchCache;
        this.#core.fetchCache = fetchCache;
        try {
            return call();
        } finally {
            this.#core.fetchCache = outer;
        }
    }

    /** Makes a call that reads files, as often as it takes. */
    run<T>(call: () => T, fetchCache = this.#core.newFetchCache()): Promise<T> {
        return fetchCache.finish(() =>
            this.#core.keepingLastError(
                () => this.within(fetchCache, call),
                () => fetchCache.isWaiting,
            ),
        );
    }

    async #runJob(job: number, entry: Job): Promise<void> {
        const core = this.#core;
        const { exports } = core.wasm;
        const isMine = () => this.#jobs.get(job) === entry;
        // C is still in the call that started it.
        await (entry.parent.yields ? nextTask() : undefined);
        await entry.fetchCache.finish(() => {
            if (isMine()) this.within(entry.fetchCache, () => exports.bell_page_try_job(job));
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
        await (core.link ? core.link.uploadAhead(address, byteCount, finish) : finish());
        core.session.afterLoad();
    }

    /** Stops fetching for the jobs that nobody wants any more. */
    abortUnwanted(): void {
        for (const [job, { fetchCache }] of this.#jobs)
            if (!this.#core.wasm.exports.bell_page_job_is_wanted(job)) fetchCache.abort();
    }

    close(): void {
        for (const { fetchCache } of this.#jobs.values()) fetchCache.abort();
        this.#jobs.clear();
    }
}
