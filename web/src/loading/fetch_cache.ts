// A cache of answers, which lets C's synchronous calls use the browser's asynchronous ones.
//
// C asks for a file, or for what a decoder makes of one. On a miss, the cache starts the work and makes the call
// fail. A failed call changes nothing, so it is repeated once the answers are in.
import { BackOff, LOAD_PATIENCE_MS } from "./back_off.js";
import { resolveUrl } from "../bindings/checks.js";
import { BellcoteError, errorOf, failureOf } from "../bindings/error.js";
import type { MappedFiles } from "./file_map.js";
import { fetchWhole } from "./fetching.js";
import type { HttpSettings } from "./http.js";
import { NETWORK_HINT, type Reading } from "./request.js";
import { outcomeOf, readString } from "../bindings/text.js";
import type { Imports, Wasm } from "../bindings/wasm.js";

/** It is empty while its work is in progress. */
type Answer = { value: unknown } | { error?: BellcoteError };

export class FetchCache {
    readonly #answers = new Map<string, Answer>();
    readonly #files: Uint8Array[] = [];
    readonly #awaited: Promise<unknown>[] = [];
    readonly #abort = new AbortController();
    /** Files that the game has given in place of a URL's. */
    readonly given = new Map<string, Uint8Array | Blob>();
    httpCache: RequestCache = "default";
    /** Each job that its call starts begins in a task of its own, since there may be many. */
    yields = false;

    constructor(
        readonly owner: { readonly http: HttpSettings; readonly mappedFiles: MappedFiles },
        readonly base: string,
    ) {}

    /** Whether the last attempt had a miss. */
    get isWaiting(): boolean {
        return this.#awaited.length > 0;
    }

    /** Counts work that goes on elsewhere as a miss. */
    waitFor(work: Promise<unknown>): void {
        this.#awaited.push(work);
    }

    /** Repeats `attempt` until it has no miss. */
    async finish<T>(attempt: () => T | Promise<T>): Promise<T> {
        for (;;) {
            try {
                const result = await attempt();
                if (!this.isWaiting) return result;
            } catch (error) {
                if (!this.isWaiting) throw error;
            }
            await Promise.all(this.#awaited.splice(0));
        }
    }

    /** Abandons what is under way, and all that is asked later. */
    abort(): void {
        this.#abort.abort();
    }

    /** Gives the answer that is known by `key`, or throws. The first time, it starts the work. */
    ask<T>(key: string, work: (reading: Reading) => Promise<T>): T {
        if (!this.#answers.has(key)) {
            const { signal } = this.#abort;
            const { http } = this.owner;
            this.#answers.set(key, {});
            this.#awaited.push(
                work({ signal, cache: this.httpCache, backOff: new BackOff(LOAD_PATIENCE_MS), http })
                    .then(
                        (value) => ({ value }),
                        (thrown) => ({ error: errorOf(failureOf(thrown, "network", NETWORK_HINT)) }),
                    )
                    .then((answer) => this.#answers.set(key, answer)),
            );
        }
        const answer = this.#answers.get(key) as Answer;
        if ("value" in answer) return answer.value as T;
        throw answer.error ?? new BellcoteError("cancelled", "it is on its way", "");
    }

    /** A file that the game has given, or else an absolute URL. */
    async locate(path: string): Promise<string | Uint8Array | Blob> {
        return this.given.get(path) ?? this.owner.mappedFiles.find(resolveUrl(path, this.base));
    }

    /** For a file that is not audio. Gives its id. */
    open(path: string): number {
        return this.ask(`file ${path}`, async (reading) => {
            return this.#files.push(await readWhole(await this.locate(path), reading)) - 1;
        });
    }

    file(id: number): Uint8Array {
        return this.#files[id];
    }
}

/** The bytes are the caller's own. */
export async function readWhole(file: string | Uint8Array | Blob, reading: Reading) {
    if (typeof file === "string") return fetchWhole(file, reading);
    return file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : file.slice();
}

/** The imports through which C reads from the current fetch cache. */
export function fetchImports(of: { readonly wasm: Wasm; readonly fetchCache: FetchCache }): Imports {
    return {
        open_file: (path, file, size, error) =>
            outcomeOf(of.wasm, error, () => {
                const id = of.fetchCache.open(readString(of.wasm, path));
                of.wasm.setWord(file, id);
                of.wasm.view.setFloat64(size, of.fetchCache.file(id).length, true);
            }),
        read_file: (file, offset, bytes, count) =>
            of.wasm.bytes(bytes, count).set(of.fetchCache.file(file).subarray(offset, offset + count)),
    };
}
