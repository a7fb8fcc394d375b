// The threads that decode for one engine: a feeder for its streams, and a few that load.
//
// An offline engine decodes on its own thread, and so does a page that may not start a Worker.
import { loadDecoderModule } from "../bindings/module.js";
import { BellcoteError } from "../bindings/error.js";
import { FILES_HINT, startWorker } from "../bindings/own_files.js";
import type { Core } from "../core.js";
import { throwIfAborted } from "../loading/back_off.js";
import { arrivalListeners } from "../loading/request.js";
import { connect } from "./peer.js";
import type { DecodingCalls, PageCalls } from "./protocol.js";
import type { DecodingService } from "./service.js";

const MOST_LOADERS = 4;
// Another loader is started for a file that has waited so long, and ends when it has been idle so long.
const BACKLOG_MS = 100;
const IDLE_MS = 3000;
// A browser gives no sign of a script that never comes.
const START_MS = 20_000;

interface Thread {
    calls: Promise<DecodingCalls>;
    worker?: Worker;
    /** Its script could not be fetched. The next file gets a new try. */
    hasFailed?: boolean;
    startTimer?: ReturnType<typeof setTimeout>;
    idleTimer?: ReturnType<typeof setTimeout>;
}

export class Threads {
    readonly #core: Core;
    readonly #all = new Set<Thread>();
    readonly #idle: Thread[] = [];
    readonly #waiting: ((loader: Thread) => void)[] = [];
    /** Each fails a promise that is waiting for a Worker. */
    readonly #rejecters = new Set<(error: Error) => void>();
    #loaderCount = 0;
    #feeder: Promise<DecodingCalls> | undefined;
    /** The last call that has had to wait for it. Once that is made, the rest go straight to `#readyFeeder`. */
    #lastQueued: Promise<unknown> | undefined;
    #readyFeeder: DecodingCalls | undefined;
    #starting: Promise<DecodingService> | undefined;
    /** Until a decoder has arrived, more loaders would only wait for it too. */
    #hasDecoder = false;
    /** Set once a file has been decoded on this thread. */
    own: DecodingService | undefined;

    readonly #page: PageCalls = {
        module: (name) => loadDecoderModule(name).finally(() => (this.#hasDecoder = true)),
        suggestElement: async (path) => this.#core.onElementSuggested?.(path),
        decodeAudio: (bytes, sampleRate) => this.#core.decode(bytes, sampleRate),
    };

    constructor(core: Core) {
        this.#core = core;
    }

    #startHere(): Promise<DecodingService> {
        return (this.#starting ??= import("./service.js").then(
            async ({ DecodingService }) => {
                this.own = new DecodingService(this.#page, !this.#core.link);
                await this.own.setHttp(this.#core.http);
                return this.own;
            },
            (error) => {
                this.#starting = undefined;
                const message = `the package's script for decoding did not load: ${(error as Error).message}`;
                throw new BellcoteError("network", message, FILES_HINT);
            },
        ));
    }

    #start(): Thread {
        const thread = {} as Thread;
        const inWorker = new Promise<DecodingCalls>((resolve, reject) => {
            thread.worker = startWorker();
            thread.worker.onerror = reject;
            thread.startTimer = setTimeout(reject, START_MS);
            const calls = connect<DecodingCalls>(thread.worker, this.#page);
            calls.setHttp(this.#core.http).then(() => resolve(calls), reject);
        });
        thread.calls = inWorker
            .finally(() => clearTimeout(thread.startTimer))
            .catch(() => {
                this.#end(thread);
                return this.#startHere();
            });
        thread.calls.catch(() => (thread.hasFailed = true));
        this.#all.add(thread);
        return thread;
    }

    #end(thread: Thread): void {
        clearTimeout(thread.startTimer);
        clearTimeout(thread.idleTimer);
        thread.worker?.terminate();
        this.#all.delete(thread);
    }

    /** Starts a loader if there is none, which takes long enough to be worth doing while a file is fetched. */
    prepare(): void {
        this.#core.checkOpen();
        if (!this.#core.link) this.#startHere().catch(() => undefined);
        else if (!this.#loaderCount) this.#addLoader();
    }

    #addLoader(): void {
        this.#loaderCount++;
        this.#release(this.#start());
    }

    #release(loader: Thread): void {
        const waiter = this.#waiting.shift();
        if (waiter) return waiter(loader);
        this.#idle.push(loader);
        if (this.#loaderCount > 1 && !this.#core.isClosed)
            loader.idleTimer = setTimeout(() => {
                if (this.#loaderCount === 1) return;
                this.#loaderCount--;
                this.#end(this.#idle.splice(this.#idle.indexOf(loader), 1)[0]);
            }, IDLE_MS);
    }

    async #takeLoader(): Promise<Thread> {
        this.prepare();
        const idle = this.#idle.pop();
        clearTimeout(idle?.idleTimer);
        if (idle) return idle;
        const most = Math.min(Math.max((navigator.hardwareConcurrency || 1) - 1, 2), MOST_LOADERS);
        const timer = setInterval(() => {
            if (this.#hasDecoder && this.#loaderCount < most) this.#addLoader();
        }, BACKLOG_MS);
        return this.#unlessClosed(new Promise<Thread>((resolve) => this.#waiting.push(resolve))).finally(() =>
            clearInterval(timer),
        );
    }

    // A Worker that has been ended answers nothing.
    #unlessClosed<T>(work: Promise<T>): Promise<T> {
        return new Promise((resolve, reject) => {
            this.#rejecters.add(reject);
            void work.then(resolve, reject).then(() => this.#rejecters.delete(reject));
            this.#core.checkOpen();
        });
    }

    /** Has one thread do some work, and no other meanwhile. */
    async withLoader<T>(signal: AbortSignal, work: (calls: DecodingCalls) => Promise<T>): Promise<T> {
        if (!this.#core.link) return work(await this.#startHere());
        let loader = await this.#takeLoader();
        if (loader.hasFailed) loader = this.#start();
        try {
            const calls = await this.#unlessClosed(loader.calls);
            throwIfAborted(signal);
            return await this.#unlessClosed(work(calls));
        } finally {
            this.#release(loader);
        }
    }

    /** Calls are made in order, and at once if the feeder has started, since the task that plays may be long. */
    async withFeeder<T>(work: (calls: DecodingCalls) => Promise<T>): Promise<T> {
        this.#core.checkOpen();
        if (this.#readyFeeder) return this.#unlessClosed(work(this.#readyFeeder));
        this.#feeder ??= this.#start().calls.then(async (calls) => {
            const { port1, port2 } = new MessageChannel();
            this.#core.link?.connectFeeder(port2);
            await calls.feed(port1);
            if (calls !== this.own) arrivalListeners.add(this.#tellArrival);
            return calls;
        });
        const feeder = this.#feeder;
        feeder.catch(() => this.#feeder === feeder && (this.#feeder = undefined));
        const queued: Promise<T> = feeder.then((calls) => {
            if (this.#lastQueued === queued) this.#readyFeeder = calls;
            return work(calls);
        });
        this.#lastQueued = queued;
        return this.#unlessClosed(queued);
    }

    readonly #tellArrival = (origin: string) => void this.#feeder?.then((calls) => calls.noteArrival(origin));

    /** Call it when the engine's have changed. */
    sendHttp(): void {
        void this.own?.setHttp(this.#core.http);
        for (const { calls } of this.#all)
            calls.then((one) => one.setHttp(this.#core.http)).catch(() => undefined);
    }

    close(): void {
        for (const thread of this.#all) this.#end(thread);
        arrivalListeners.delete(this.#tellArrival);
        this.own?.close();
        for (const reject of this.#rejecters) reject(new Error("the engine is closed"));
    }
}
