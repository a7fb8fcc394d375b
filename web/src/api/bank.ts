// Banks and scenes, from a URL or from JSON that the game holds.
import { allOptions, check, URL_KIND } from "../bindings/checks.js";
import type { Core } from "../core.js";
import { type BellcoteError, refuse } from "../bindings/error.js";
import { host } from "../bindings/host.js";
import type { FetchCache } from "../loading/fetch_cache.js";
import type { BankInfo } from "../generated/types.js";
import { throwIfAborted, whileListening } from "../loading/back_off.js";
import { nextTask } from "../loading/next_task.js";
import { Handle } from "./handle.js";
import { RAW } from "./options.js";
import { readFailure } from "../bindings/text.js";

/** A URL, or the JSON itself as an object, as bytes or as a Blob. */
export type JsonSource = string | URL | object;

export interface Problem {
    /** A warning fails nothing. */
    isWarning: boolean;
    message: string;
    hint: string;
}

export interface JsonOptions {
    /** For JSON that is given: the URL that its paths are relative to. Default: beside the page. */
    url?: string | URL;
    /** Called for every problem. The error that is thrown has only the first. Default: warnings go to the console. */
    onProblem?: (problem: Problem) => void;
}

export interface BankLoadOptions {
    /** Called as the load goes on, with a number that rises to 1. */
    onProgress?: (fraction: number) => void;
    /** Gives the load up. The promise then rejects with the signal's reason, and nothing has changed. */
    signal?: AbortSignal;
}

export interface BankOptions extends JsonOptions, BankLoadOptions {
    /** A reload also fetches every audio file again. Default false. */
    rereadAudio?: boolean;
}

function logWarning({ isWarning, message }: Problem): void {
    if (isWarning) console.warn(`bellcote: ${message}`);
}

export const JSON_OPTIONS = { url: URL_KIND, onProblem: "function" };

const LOAD_OPTIONS = { onProgress: "function", signal: "AbortSignal" };

export function jsonBytes(json: object): Uint8Array | Blob {
    if (json instanceof Blob) return json;
    // Under jsdom a Buffer, or what TextEncoder gives, is of another realm's Uint8Array.
    if (ArrayBuffer.isView(json)) return new Uint8Array(json.buffer, json.byteOffset, json.byteLength);
    if (json instanceof ArrayBuffer) return new Uint8Array(json);
    check("the JSON", json, "object");
    try {
        return jsonBytes(new TextEncoder().encode(JSON.stringify(json)));
    } catch (cause) {
        refuse(`it cannot be written as JSON: ${(cause as Error).message}`);
    }
}

interface Reload {
    json: object | undefined;
    stop: AbortController;
    /** Settles once it has ended or stopped. */
    run: Promise<unknown>;
    /** Stands for the reload that has taken its place. */
    outcome?: Promise<void>;
}

/**
 * Runs C's calls on one JSON file. A call is retried until its files have been fetched, and only the last
 * attempt's problems are reported.
 */
export class JsonFile {
    readonly path: string;
    /** The `onProblem` and `user` of C's options. */
    readonly raw: { onProblem: number; user: number };
    #json: Uint8Array | Blob | undefined;
    #problems: Problem[] = [];
    /** The newest reload, while it is under way. */
    reload: Reload | undefined;

    constructor(
        readonly core: Core,
        source: JsonSource,
        readonly options: JsonOptions,
        usualName: string,
    ) {
        const isUrl = typeof source === "string" || source instanceof URL;
        this.path = isUrl ? String(source) : String(options.url ?? usualName);
        this.#json = isUrl ? undefined : jsonBytes(source);
        const user = core.retain((at: number) => {
            const { code, message, hint } = readFailure(core.wasm, at);
            this.#problems.push({ isWarning: (code as string) === "ok", message, hint });
        });
        this.raw = { onProblem: core.addressOf("on_problem"), user };
    }

    async run<T>(
        call: (fetchCache: FetchCache) => T | Promise<T>,
        cache: RequestCache,
        json?: object,
    ): Promise<T> {
        const fetchCache = this.core.newFetchCache();
        const bytes = json === undefined ? this.#json : jsonBytes(json);
        fetchCache.httpCache = cache;
        if (bytes) fetchCache.given.set(this.path, bytes);
        try {
            const result = await this.core.loads.run(
                () => ((this.#problems = []), call(fetchCache)),
                fetchCache,
            );
            this.#json = bytes;
            return result;
        } finally {
            const { onProblem = logWarning } = this.options;
            for (const problem of this.#problems.splice(0)) onProblem(problem);
        }
    }
}

/** Begins a load or a reload in C's background, and takes its steps, each long one in a task of its own. */
async function drive(core: Core, fetchCache: FetchCache, options: BankLoadOptions, begin: () => Bank) {
    const { c, loads, session } = core;
    const { signal, onProgress } = options;
    throwIfAborted(signal);
    fetchCache.yields = true;
    const bank = begin();
    const isLoading = () => c.bank_get_info(bank).state === "loading";
    const wake = () => session.afterLoad();
    signal?.addEventListener("abort", wake);
    try {
        for (let shown = -1, pause: unknown; shown < 1;) {
            await pause;
            throwIfAborted(signal);
            try {
                core.keepingLastError(() => loads.within(fetchCache, () => c.bank_wait(bank)), isLoading);
            } catch (error) {
                if (!isLoading()) throw error;
                pause = (error as BellcoteError).code === "state" ? nextTask() : session.nextChange();
            }
            const { progress } = c.bank_get_info(bank);
            try {
                if (progress > shown) onProgress?.(progress);
            } catch (error) {
                host.report(error);
            }
            shown = progress;
        }
        return bank;
    } catch (error) {
        const info = core.orNull("stale", () => c.bank_get_info(bank));
        if (info?.state === "loading") c.bank_cancel(bank);
        else if (info?.isInForce === false) {
            // The game never gets this handle, so it goes now, and C's event with it.
            c.bank_unload(bank);
            if (!fetchCache.isWaiting)
                session.fire("bank_failed", { bank, name: info.path, error: info.error });
        }
        loads.abortUnwanted();
        throw error;
    } finally {
        signal?.removeEventListener("abort", wake);
        wake();
    }
}

// Held weakly: a bank that the game has dropped can never be reloaded, so its file can be collected too.
const files = new WeakMap<Bank, JsonFile>();

/** Clips, buses, snapshots, cues and more, from one JSON file. Each call changes all or nothing. */
export class Bank extends Handle {
    /** How its last load or reload stands. */
    get info(): BankInfo {
        return this.c.bank_get_info(this);
    }

    /**
     * Fetches it again, or takes new JSON in its place. What did not change plays on. It takes the place of a
     * reload that is under way, whose promise then settles as this one does.
     */
    async reload(json?: object, given?: BankLoadOptions): Promise<void> {
        const file = files.get(this);
        if (!file) return;
        const { signal = new AbortController().signal, onProgress } = allOptions(given, LOAD_OPTIONS);
        const earlier = file.reload;
        const bytes = json === undefined ? earlier?.json : jsonBytes(json);
        throwIfAborted(signal);
        const stop = new AbortController();
        const begin = () => (this.c.bank_reload(this), this);
        const options = { signal: stop.signal, onProgress };
        const run = () => file.run((cache) => drive(this.core, cache, options, begin), "no-cache", bytes);
        const reload: Reload = { json: bytes, stop, run: (earlier?.run ?? Promise.resolve()).then(run, run) };
        const outcome = whileListening(signal, () => stop.abort(signal.reason), reload.run)
            .finally(() => file.reload === reload && (file.reload = undefined))
            .then(
                () => undefined,
                (thrown) => (reload.outcome && !signal.aborted ? reload.outcome : Promise.reject(thrown)),
            );
        file.reload = reload;
        if (earlier) earlier.outcome = outcome;
        earlier?.stop.abort();
        await outcome;
    }

    /** Removes all that it defined. */
    unload(): void {
        this.c.bank_unload(this);
        this.core.release(files.get(this)?.raw.user ?? 0);
    }
}

export async function loadBank(core: Core, source: JsonSource, given?: BankOptions): Promise<Bank> {
    const options = allOptions(given, { ...JSON_OPTIONS, ...LOAD_OPTIONS, rereadAudio: "boolean" });
    const file = new JsonFile(core, source, options, "bank.json");
    const full = { rereadAudio: options.rereadAudio, background: true, [RAW]: file.raw };
    const begin = () => core.c.bank_load(file.path, full);
    try {
        const { signal = new AbortController().signal } = options;
        await new Promise<void>(
            (end, fail) => void whileListening(signal, end, core.addPart("banks")).then(end, fail),
        );
        const bank = await file.run((cache) => drive(core, cache, options, begin), "default");
        files.set(bank, file);
        return bank;
    } catch (error) {
        core.release(file.raw.user);
        throw error;
    }
}
