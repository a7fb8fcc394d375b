// A cache of fetched files, which lets C's synchronous reads use the browser's asynchronous ones.
//
// C asks for a file, a range or decoded audio. On a miss, the cache starts to fetch it and makes the call
// fail. A failed call changes nothing, so it is repeated once the answers are in.
import { BackOff, LOAD_PATIENCE_MS } from "./back_off.js";
import { resolveUrl } from "../bindings/checks.js";
import { BellcoteError, errorOf, failureOf } from "../bindings/error.js";
import type { MappedFiles } from "./file_map.js";
import { host } from "../bindings/host.js";
import { fetchWhole } from "./fetching.js";
import type { HttpSettings } from "./http.js";
import { fetchRange, type Piece, RangedFile } from "./ranges.js";
import { NETWORK_HINT, type Reading } from "./request.js";
import { readString, writeFailure } from "../bindings/text.js";
import type { Imports, Wasm } from "../bindings/wasm.js";

const READ_AHEAD_BYTES = 128 * 1024;

export interface Decoded {
    channels: Float32Array<ArrayBuffer>[];
    planar?: Blob;
}

/** Where a stream's feeder reads: a file, or float samples with one channel after another. */
export type StreamSource = { file: string | Blob } | { planar: Blob };

/** It is empty while its fetch is in progress. */
interface Answer {
    value?: unknown;
    error?: BellcoteError;
}

interface OpenFile {
    ranged: RangedFile;
    byteCount: number;
    pieces: Piece[];
}

const idIn = <T>(list: T[], item: T) => (list.includes(item) ? list.indexOf(item) : list.push(item) - 1);

export class FetchCache {
    readonly #answers = new Map<string, Answer>();
    readonly #files: OpenFile[] = [];
    readonly #audio: Decoded[] = [];
    readonly #awaited: Promise<unknown>[] = [];
    #abort = new AbortController();
    /** Files that the game has given in place of a URL's. */
    readonly given = new Map<string, Uint8Array | Blob>();
    /** While it is set, files are read by ranges, and what is learnt of their source goes here. */
    onStream: ((source: StreamSource) => void) | undefined;
    httpCache: RequestCache = "default";
    /** Each job that its call starts begins in a task of its own, since there may be many. */
    yields = false;
    /** A stream's, which all its requests share. Otherwise each has its own. */
    backOff: BackOff | undefined;
    byteCount = 0;
    readCount = 0;

    constructor(
        readonly owner: { readonly http: HttpSettings; readonly mappedFiles?: MappedFiles },
        readonly base: string,
        readonly decodeAudio?: (
            bytes: ArrayBuffer,
            sampleRate: number,
        ) => Promise<Float32Array<ArrayBuffer>[]>,
    ) {}

    /** Whether the last attempt had a miss. */
    get isWaiting(): boolean {
        return this.#awaited.length > 0;
    }

    /** Counts work that goes on elsewhere as a miss. */
    waitFor(work: Promise<unknown>): void {
        this.#awaited.push(work);
    }

    async settle(): Promise<void> {
        await Promise.all(this.#awaited.splice(0));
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
            await this.settle();
        }
    }

    /** Copies in the answers that another cache holds. */
    keep(other: FetchCache): void {
        for (const [key, answer] of other.#answers)
            if (answer.value !== undefined) this.#answers.set(key, answer);
    }

    /** Abandons what is under way. */
    abort(): void {
        this.#abort.abort();
        this.#abort = new AbortController();
    }

    /** Forgets failures, and all but the newest `keptCount` ranges of each file. */
    trim(keptCount: number): void {
        for (const [key, { error }] of this.#answers)
            if (error || key.startsWith("range")) this.#answers.delete(key);
        for (const { pieces } of this.#files) pieces.splice(0, pieces.length - keptCount);
    }

    /** Forgets every file, once C has closed them. */
    clear(): void {
        this.#answers.clear();
        for (const { ranged } of this.#files.splice(0)) ranged.close();
    }

    #ask<T>(key: string, get: (reading: Reading) => Promise<T>): T {
        let answer = this.#answers.get(key);
        if (!answer) {
            const fresh: Answer = (answer = {});
            this.#answers.set(key, fresh);
            const backOff = this.backOff ?? new BackOff(LOAD_PATIENCE_MS);
            this.#awaited.push(
                get({
                    signal: this.#abort.signal,
                    cache: this.httpCache,
                    backOff,
                    http: this.owner.http,
                }).then(
                    (value) => (fresh.value = value),
                    (thrown) => (fresh.error = errorOf(failureOf(thrown, "network", NETWORK_HINT))),
                ),
            );
        }
        if (answer.value === undefined)
            throw answer.error ?? new BellcoteError("cancelled", "it is on its way", "");
        return answer.value as T;
    }

    async #fetchPiece(file: RangedFile, offset: number, byteCount: number, reading: Reading) {
        this.readCount++;
        // A load starts over after each miss. Ranges that double keep those few when it needs the whole file.
        const aheadBytes = Math.max(READ_AHEAD_BYTES, this.decodeAudio ? this.byteCount : 0);
        const piece = await fetchRange(file, offset, Math.max(byteCount, aheadBytes), reading);
        this.byteCount += piece.bytes.length;
        return piece;
    }

    async #openFile(path: string, isStream: boolean, reading: Reading): Promise<OpenFile> {
        let from = this.given.get(path) ?? resolveUrl(path, this.base);
        if (typeof from === "string") from = (await this.owner.mappedFiles?.find(from)) ?? from;
        if (isStream && from instanceof Uint8Array) from = new Blob([from as Uint8Array<ArrayBuffer>]);
        if (isStream && typeof from === "string" && !/^https?:/.test(from))
            from = await (await host.fetch(from, reading)).blob();
        const ranged = new RangedFile(from instanceof Uint8Array ? path : from);
        let piece: Piece;
        if (from instanceof Uint8Array) piece = { offset: 0, bytes: from, fileBytes: from.length };
        else if (isStream || from instanceof Blob)
            piece = await this.#fetchPiece(ranged, 0, isStream ? 0 : Infinity, reading);
        else
            piece = await fetchWhole(from, reading).then((bytes) => ({
                offset: 0,
                bytes,
                fileBytes: bytes.length,
            }));
        return {
            ranged,
            byteCount: piece.fileBytes,
            pieces: [piece],
        };
    }

    open(path: string): { id: number; byteCount: number } {
        const isStream = this.onStream !== undefined;
        const file = this.#ask(`${isStream ? "stream" : "file"} ${path}`, (reading) =>
            this.#openFile(path, isStream, reading),
        );
        this.onStream?.({ file: file.ranged.from });
        return { id: idIn(this.#files, file), byteCount: file.byteCount };
    }

    read(id: number, offset: number, into: Uint8Array): void {
        const file = this.#files[id];
        for (let done = 0; done < into.length;) {
            const at = offset + done;
            const rest = into.length - done;
            const piece =
                file.pieces.find(({ offset, bytes }) => at >= offset && at < offset + bytes.length) ??
                this.#ask(`range ${id} ${at}`, async (reading) => {
                    const fetched = await this.#fetchPiece(file.ranged, at, rest, reading);
                    file.pieces.push(fetched);
                    return fetched;
                });
            const bytes = piece.bytes.subarray(at - piece.offset, at - piece.offset + rest);
            into.set(bytes, done);
            done += bytes.length;
        }
    }

    /** `kept` has a first frame and a count for each stretch of the audio to keep. */
    decode(bytes: Uint8Array, digest: string, sampleRate: number, has16Bits: number, kept: number[]): number {
        const audio: Decoded = this.#ask(`audio ${digest} ${kept.join()}`, async () => {
            if (!this.decodeAudio)
                throw new BellcoteError("format", "the file's format has changed", "Load it again.");
            const channels = await this.decodeAudio(bytes.slice().buffer, sampleRate);
            if (has16Bits) channels.forEach(restore16Bits);
            return { channels: channels.map((samples) => keepOnly(samples, kept)) };
        });
        this.onStream?.({ planar: (audio.planar ??= new Blob(audio.channels)) });
        return idIn(this.#audio, audio);
    }

    channels(id: number): Float32Array<ArrayBuffer>[] {
        return this.#audio[id].channels;
    }
}

// Chromium divides a positive 16-bit sample by 32767, which shows in samples that lie between the steps.
function restore16Bits(samples: Float32Array): void {
    if (samples.some((sample) => sample * 32768 !== ((sample * 32768) << 16) >> 16))
        for (let i = 0; i < samples.length; i++)
            if (samples[i] > 0) samples[i] = Math.round(samples[i] * 32767) / 32768;
}

function keepOnly(samples: Float32Array<ArrayBuffer>, kept: number[]): Float32Array<ArrayBuffer> {
    let count = 0;
    for (let i = 0; i < kept.length; i += 2) {
        const stretch = samples.subarray(kept[i], kept[i] + kept[i + 1]);
        if (kept[i] !== count) samples.set(stretch, count);
        count += stretch.length;
    }
    return samples.subarray(0, count);
}

/** The imports through which C reads from the current fetch cache. */
export function fetchImports(of: { readonly wasm: Wasm; readonly fetchCache: FetchCache }): Imports {
    const answer = (error: number, work: () => void) => {
        try {
            work();
            return 0;
        } catch (thrown) {
            return writeFailure(of.wasm, error, failureOf(thrown, "io", ""));
        }
    };
    return {
        open_file: (path, file, size, error) =>
            answer(error, () => {
                const { id, byteCount } = of.fetchCache.open(readString(of.wasm, path));
                of.wasm.setWord(file, id);
                of.wasm.view.setFloat64(size, byteCount, true);
            }),
        read_file: (file, offset, bytes, count, error) =>
            answer(error, () => of.fetchCache.read(file, offset, of.wasm.bytes(bytes, count))),
        decode_audio: (bytes, count, digest, sampleRate, has16Bits, kept, keptCount, audio, error) =>
            answer(error, () => {
                const id = of.fetchCache.decode(
                    of.wasm.bytes(bytes, count),
                    of.wasm.bytes(digest, 32).join(),
                    sampleRate,
                    has16Bits,
                    Array.from({ length: 2 * keptCount }, (_, i) => of.wasm.word(kept + 4 * i)),
                );
                const channels = of.fetchCache.channels(id);
                [id, channels.length, channels[0].length].forEach((word, i) =>
                    of.wasm.setWord(audio + 4 * i, word),
                );
            }),
        read_audio: (id, channel, first, count, samples) =>
            of.wasm
                .floats(samples, count)
                .set(of.fetchCache.channels(id)[channel].subarray(first, first + count)),
    };
}
