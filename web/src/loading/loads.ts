// Runs the calls and jobs that need files. See fetch_cache.ts.
import type { Core } from "../core.js";
import type { FetchCache } from "./fetch_cache.js";
import { nextTask } from "./next_task.js";
import type { Imports } from "../bindings/wasm.js";

// The most that is copied in one task. It takes a few milliseconds.
const SLICE_BYTES = 4 * 1024 * 1024;

interface Job {
    fetchCache: FetchCache;
    /** That of the call which started it. */
    parent: FetchCache;
    done?: Promise<void>;
    /** Samples that C has made room for, and which are yet to be copied there. */
    uncopied?: { address: number; samples: Uint8Array };
}

export class Loads {
    readonly #core: Core;
    readonly #jobs = new Map<number, Job>();
    /** Of the calls that are being repeated. */
    readonly #running = new Set<FetchCache>();
    /** The job that C is trying now. */
    #trying: Job | undefined;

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
            const { fetchCache, idleFetchCache } = this.#core;
            const { parent, done } = this.#jobs.get(job) ?? {};
            if (!done || parent === fetchCache || fetchCache === idleFetchCache)
                return (this.#jobs.delete(job), true);
            fetchCache.waitFor(done);
            return false;
        },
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
        const attempt = () =>
            this.#core.keepingLastError(
                () => this.within(fetchCache, call),
                () => fetchCache.isWaiting,
            );
        this.#running.add(fetchCache);
        return fetchCache.finish(attempt).finally(() => this.#running.delete(fetchCache));
    }

    async #runJob(job: number, entry: Job): Promise<void> {
        const core = this.#core;
        const { exports } = core.wasm;
        const isMine = () => this.#jobs.get(job) === entry;
        // C is still in the call that started it.
        await (entry.parent.yields ? nextTask() : undefined);
        await entry.fetchCache.finish(() => {
            if (!isMine()) return;
            this.#trying = entry;
            this.within(entry.fetchCache, () => exports.bell_page_try_job(job));
            this.#trying = undefined;
        });
        const { address: to = 0, samples = new Uint8Array() } = entry.uncopied ?? {};
        for (let done = 0; done < samples.length && isMine(); done += SLICE_BYTES) {
            core.wasm.bytes(to + done, SLICE_BYTES).set(samples.subarray(done, done + SLICE_BYTES));
            await nextTask();
        }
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

    /** A job in the background takes a long clip a slice at a time, so that the page can draw. */
    copySamples(address: number, samples: Uint8Array, atOnce: boolean): void {
        if (this.#trying && !atOnce && samples.length > SLICE_BYTES)
            this.#trying.uncopied = { address, samples };
        else this.#core.wasm.bytes(address, samples.length).set(samples);
    }

    /** Stops fetching for the jobs that nobody wants any more. */
    abortUnwanted(): void {
        for (const [job, { fetchCache }] of this.#jobs)
            if (!this.#core.wasm.exports.bell_page_job_is_wanted(job)) fetchCache.abort();
    }

    close(): void {
        for (const { fetchCache } of this.#jobs.values()) fetchCache.abort();
        for (const fetchCache of this.#running) fetchCache.abort();
        this.#jobs.clear();
    }
}
