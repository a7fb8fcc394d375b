// Banks and scenes, from a URL or from JSON that the game holds.
import { allOptions, check, URL_KIND } from "../bindings/checks.js";
import type { Core } from "../core.js";
import { refuse } from "../bindings/error.js";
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

export interface BankOptions extends JsonOptions {
    /** A reload also fetches every audio file again. Default false. */
    rereadAudio?: boolean;
}

function logWarning({ isWarning, message }: Problem): void {
    if (isWarning) console.warn(`bellcote: ${message}`);
}

export const JSON_OPTIONS = { url: URL_KIND, onProblem: "function" };

export function jsonBytes(json: object): Uint8Array | Blob {
    if (json instanceof Blob || json instanceof Uint8Array) return json;
    if (json instanceof ArrayBuffer) return new Uint8Array(json);
    check("the JSON", json, "object");
    try {
        return new TextEncoder().encode(JSON.stringify(json));
    } catch (cause) {
        refuse(`it cannot be written as JSON: ${(cause as Error).message}`);
    }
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

    async run<T>(call: () => T, cache: RequestCache, json?: object): Promise<T> {
        const fetchCache = this.core.newFetchCache();
        const bytes = json === undefined ? this.#json : jsonBytes(json);
        fetchCache.httpCache = cache;
        if (bytes) fetchCache.given.set(this.path, bytes);
        try {
            const result = await this.core.loads.run(() => ((this.#problems = []), call()), fetchCache);
            this.#json = bytes;
            return result;
        } finally {
            const { onProblem = logWarning } = this.options;
            for (const problem of this.#problems.splice(0)) onProblem(problem);
        }
    }
}

// Held weakly: a bank that the game has dropped can never be reloaded, so its file can be collected too.
const files = new WeakMap<Bank, JsonFile>();

/** Clips, buses, snapshots, cues and more, from one JSON file. Each call changes all or nothing. */
export class Bank extends Handle {
    /** Fetches it again, or takes new JSON in its place. What did not change plays on. */
    async reload(json?: object): Promise<void> {
        await files.get(this)?.run(() => this.c.bank_reload(this), "no-cache", json);
    }

    /** Removes all that it defined. */
    unload(): void {
        this.c.bank_unload(this);
        this.core.release(files.get(this)?.raw.user ?? 0);
    }
}

export async function loadBank(core: Core, source: JsonSource, given?: BankOptions): Promise<Bank> {
    const options = allOptions(given, { ...JSON_OPTIONS, rereadAudio: "boolean" });
    const file = new JsonFile(core, source, options, "bank.json");
    const full = { rereadAudio: options.rereadAudio, [RAW]: file.raw };
    try {
        const bank = await file.run(() => core.c.bank_load(file.path, full), "default");
        files.set(bank, file);
        return bank;
    } catch (error) {
        core.release(file.raw.user);
        throw error;
    }
}
