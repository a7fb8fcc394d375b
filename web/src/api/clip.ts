// Clips, and the ways to make them.
import {
    allOptions,
    check,
    checkRange,
    countOf,
    newSamples,
    show,
    someOptions,
    URL_KIND,
} from "../bindings/checks.js";
import type { Reading } from "../loading/request.js";
import { type BellcoteError, errorOf, failureOf, refuse } from "../bindings/error.js";
import type {
    AssetInfo,
    ClipInfo,
    ClipOptions,
    DecoderInfo,
    LoadProgress,
    PushInfo,
    PushOptions,
    TimedMarker,
} from "../generated/types.js";
import { Handle, Section } from "./handle.js";
import type { Core } from "../core.js";
import { uniqueKey } from "../audio_thread/messages.js";
import type { UrlList } from "../loading/formats.js";
import { RAW } from "./options.js";
import { guardFields } from "./properties.js";

/** A URL, which may be relative to the page, a list of formats to choose from, or a file's bytes. */
export type FileSource = string | URL | UrlList | ArrayBuffer | ArrayBufferView | Blob;

/** Freshly decoded samples, for an editor to change in place. */
export interface ClipDraft {
    readonly sampleRate: number;
    readonly channels: readonly Float32Array[];
    /** Lower it to keep only the first channels. */
    channelCount: number;
    /** Raise it to trim the start. */
    firstFrame: number;
    /** How many frames to keep, from `firstFrame` on. */
    frameCount: number;
}

export interface LoadOptions extends Omit<ClipOptions, "background"> {
    /** Changes the samples before anything can play them. "clean" makes them mono, trimmed and normalized. */
    edit?: "clean" | ((draft: ClipDraft) => void);
}

/** Samples, with the channels of each frame together. Full scale is 1, or 32768 in an Int16Array. */
export interface Pcm<Samples = Float32Array> {
    samples: Samples;
    sampleRate: number;
    /** Default 1. */
    channelCount?: number;
}

const isUrl = (source: unknown): source is string | URL | UrlList =>
    typeof source === "string" || source instanceof URL || Array.isArray(source);

function bytesOf(source: unknown): Uint8Array {
    if (source instanceof ArrayBuffer) return new Uint8Array(source);
    if (ArrayBuffer.isView(source))
        return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
    refuse("the source is not a URL, a list of URLs, bytes or a Blob");
}

/** Makes a path for any source, and a fetch cache that resolves it. */
export function locate(core: Core, source: FileSource) {
    const fetchCache = core.newFetchCache();
    if (isUrl(source)) return { fetchCache, path: core.lists.pathOf("source", source) };
    const path = `${(source as File)?.name ?? "bytes"} (${uniqueKey().toString(36)})`;
    fetchCache.given.set(path, source instanceof Blob ? source : bytesOf(source).slice());
    return { fetchCache, path };
}

function clipOptions(core: Core, given?: LoadOptions): ClipOptions {
    const { edit, ...options } = someOptions(given);
    if (edit !== undefined && edit !== "clean" && typeof edit !== "function")
        refuse('edit must be "clean" or a function');
    const raw =
        edit === "clean"
            ? { edit: core.wasm.exports.bell_address_of_take_clean() }
            : edit && { edit: core.addressOf("edit_clip"), user: core.retain(edit) };
    return { ...options, background: true, [RAW]: raw } as ClipOptions;
}

function floatsOf(samples: Float32Array | Int16Array): Float32Array {
    if (samples instanceof Int16Array) return new Float32Array(samples).map((sample) => sample / 32768);
    if (!(samples instanceof Float32Array)) refuse("samples must be a Float32Array or an Int16Array");
    return samples;
}

function frameCountOf(samples: ArrayLike<number>, channelCount: number): number {
    if (!Number.isInteger(channelCount) || channelCount < 1)
        refuse(`channelCount is ${show(channelCount)}, but must be a whole number above 0`);
    if (samples.length % channelCount)
        refuse(`${samples.length} samples are not whole frames of ${channelCount}`);
    return samples.length / channelCount;
}

/** Gives a clip once it has loaded, and keeps no hold on one that fails. */
async function settle(clip: Clip): Promise<Clip> {
    try {
        return await clip.loaded;
    } catch (error) {
        if (!clip.core.isClosed && (error as { code?: string }).code !== "stale") clip.release();
        throw error;
    }
}

/** Samples to play. Each load takes one hold (a reference count) on it. */
export class Clip extends Handle {
    get info(): ClipInfo {
        return this.c.clip_get_info(this);
    }

    /** Its length, or 0 until it is ready. */
    get seconds(): number {
        const { frameCount, sampleRate } = this.info;
        return sampleRate && frameCount / sampleRate;
    }

    /** Resolves once it is ready, and rejects if it fails or is released. */
    get loaded(): Promise<Clip> {
        return this.core.session.whenLoaded(this);
    }

    /** Loads a clip that has `onDemand`, ahead of its first play. */
    async open(): Promise<Clip> {
        this.c.clip_open(this);
        return this.loaded;
    }

    /** Adds markers to those of its file, in place of any that were added. Each fires "marker" as it plays. */
    setMarkers(markers: readonly TimedMarker[]): void {
        this.c.clip_set_markers(this, markers, check("markers", markers, "array").length);
    }

    /** Fetches its URL again. If that fails, the old samples stay. */
    async reload(): Promise<void> {
        const fetchCache = this.core.newFetchCache();
        fetchCache.httpCache = "no-cache";
        this.core.loads.within(fetchCache, () => this.c.clip_reload(this, true));
        await this.loaded;
    }

    /** Copies out interleaved frames of a clip in memory: by default all. */
    read(
        firstFrame = 0,
        frameCount = Math.max(0, this.info.frameCount - check("firstFrame", firstFrame, "number")),
    ): Float32Array {
        const { channelCount, frameCount: length } = this.info;
        const samples = newSamples(Math.min(check("frameCount", frameCount, "number"), length), channelCount);
        this.c.clip_read(this, firstFrame, frameCount, samples);
        return samples;
    }

    hold(): void {
        this.c.clip_hold(this);
    }

    /** Gives back a hold. With the last one the clip goes, once its voices have ended. */
    release(): void {
        this.c.clip_release(this);
    }
}

/** A queue of samples that the game writes while its clip plays. */
export class PushQueue {
    readonly #channelCount: number;

    /** @internal */
    constructor(
        /** To play, with one voice at a time. Releasing it marks the end. */
        readonly clip: Clip,
    ) {
        this.#channelCount = clip.info.channelCount;
    }

    get info(): PushInfo {
        return this.clip.c.push_get_info(this.clip);
    }

    /** Queues interleaved frames. If they do not all fit it takes none, and throws with the code "limit". */
    write(samples: Float32Array | Int16Array): void {
        this.clip.c.push_write(this.clip, floatsOf(samples), frameCountOf(samples, this.#channelCount));
        this.clip.core.link?.sendWrites();
    }

    /** Says that nothing more will come. The voice plays what is queued, and ends. */
    end(): void {
        this.clip.c.push_end(this.clip);
        this.clip.core.link?.sendWrites();
    }
}

/** Opens a pushed clip, and gives the key of its ring. */
export function openRing(core: Core, options: PushOptions | undefined, isWrittenHere: boolean) {
    const clip = core.c.push_create(options);
    const ring = core.wasm.exports.bell_ring_of(core.address, BigInt(clip.id)) >>> 0;
    return { clip, key: core.link?.feeds.addRing(ring, clip.info.channelCount, isWrittenHere) };
}

/** A folder that `bellcote cook` wrote. Its assets are checked against their hashes before they play. */
export class Pack extends Handle {
    get assets(): AssetInfo[] {
        return Array.from({ length: this.c.pack_get_info(this).assetCount }, (_, i) =>
            this.c.pack_get_asset(this, i),
        );
    }

    /** The pack decides whether it is streamed. Unless it is given a name, the clip goes by its GUID. */
    async load(guid: string, options?: LoadOptions): Promise<Clip> {
        return settle(this.request(guid, options));
    }

    /** Like `load`, but gives the clip at once. */
    request(guid: string, options?: LoadOptions): Clip {
        return this.c.pack_load(this, guid, clipOptions(this.core, options));
    }

    /** Fetches all of an asset and checks it, without loading it. */
    check(guid: string): Promise<void> {
        return this.core.loads.run(() => this.c.pack_check(this, guid));
    }

    /** Clips from it go on loading and streaming. */
    close(): void {
        this.c.pack_close(this);
    }
}

export class Clips extends Section {
    /** Loading what is already loaded costs nothing, and gives the same clip. */
    async load(source: FileSource, options?: LoadOptions): Promise<Clip> {
        return settle(this.request(source, options));
    }

    /** Like `load`, but gives the clip at once. It can be played meanwhile, and `loaded` says how it went. */
    request(source: FileSource, options?: LoadOptions): Clip {
        const full = clipOptions(this.core, options);
        if (!isUrl(source) && !(source instanceof Blob) && !full.stream) {
            const bytes = bytesOf(source);
            return this.c.clip_load_bytes(bytes, bytes.length, full);
        }
        const { fetchCache, path } = locate(this.core, source);
        return this.core.loads.within(fetchCache, () => this.c.clip_load(path, full));
    }

    /** Loads several at a time. If one fails, none is kept. */
    async loadAll(sources: readonly FileSource[], options?: Omit<LoadOptions, "name">): Promise<Clip[]> {
        check("sources", sources, "array");
        allOptions(options, {
            stream: "boolean",
            headSeconds: "number",
            storage: "string",
            edit: "string or function",
        });
        const outcomes = await Promise.allSettled(sources.map((source) => this.load(source, options)));
        const clips = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? outcome.value : []));
        const failed = outcomes.find((outcome) => outcome.status === "rejected");
        if (!failed) return clips;
        if (!this.core.isClosed) for (const clip of clips) clip.release();
        throw failed.reason;
    }

    /** How far a set of clips has come. */
    progress(clips: readonly Clip[]): LoadProgress {
        return this.c.clips_get_progress(clips, countOf(clips));
    }

    /** Copies samples. The clip is ready at once. */
    fromPcm(pcm: Pcm<Float32Array | Int16Array> | AudioBuffer, options?: Omit<LoadOptions, "stream">): Clip {
        const {
            samples,
            sampleRate,
            channelCount = 1,
        } = "getChannelData" in check("pcm", pcm, "object") ? interleave(pcm as AudioBuffer) : (pcm as Pcm);
        const floats = floatsOf(samples);
        const frameCount = frameCountOf(floats, channelCount);
        const given = clipOptions(this.core, options);
        if (floats !== samples && !options?.edit && (given.storage ?? "auto") === "auto")
            given.storage = "int16";
        return this.c.clip_load_pcm(floats, frameCount, channelCount, sampleRate, given);
    }

    createPushQueue(options?: PushOptions): PushQueue {
        return guardFields(new PushQueue(openRing(this.core, options, true).clip));
    }

    async openPack(folder: string | URL): Promise<Pack> {
        check("folder", folder, URL_KIND);
        await this.core.addPart("packs");
        return this.core.loads.run(() => this.c.pack_open(String(folder)));
    }

    /** The clip of a name, without a hold. */
    get(name: string): Clip {
        return this.c.clip_find(name);
    }

    has(name: string): boolean {
        return this.c.clip_exists(name);
    }

    /** Every clip, without holds. */
    list(): Clip[] {
        return this.c.list_clips();
    }

    /** A file's metadata and interleaved samples, without making a clip. */
    async decode(
        source: FileSource,
        range?: { firstFrame?: number; frameCount?: number },
    ): Promise<DecoderInfo & Pcm> {
        const { firstFrame = 0, frameCount = Infinity } = allOptions(range, {
            firstFrame: "number",
            frameCount: "number",
        });
        checkRange("firstFrame", firstFrame, 2 ** 32 - 1);
        checkRange("frameCount", frameCount, Infinity);
        const { core } = this;
        const { wasm, marshal } = core;
        const { fetchCache, path } = locate(core, source);
        const work = (reading: Reading) =>
            core.lists.tryEach(path, reading.signal, async (one) =>
                core.audioFiles.decode(await fetchCache.locate(one), firstFrame, frameCount, reading),
            );
        const decoded = await core.loads
            .run(() => fetchCache.ask(path, work), fetchCache)
            .catch((error: BellcoteError) => {
                core.checkOpen();
                throw errorOf({ ...failureOf(error, "io", ""), message: `${path}: ${error.message}` });
            });
        const samples = new Float32Array(decoded.samples.buffer);
        return marshal.scoped(() => {
            const [record, at] = [wasm.adopt(decoded.record), marshal.blank("decoder_info")];
            wasm.exports.bell_page_describe(record, at);
            const info = marshal.read("decoder_info", at) as DecoderInfo;
            wasm.free(record);
            return {
                ...info,
                positionFrame: Math.floor(firstFrame) + samples.length / info.channelCount,
                samples,
            };
        });
    }
}

function interleave(buffer: AudioBuffer): Pcm {
    const channelCount = buffer.numberOfChannels;
    const samples = new Float32Array(buffer.length * channelCount);
    for (let c = 0; c < channelCount; c++)
        buffer.getChannelData(c).forEach((sample, i) => (samples[i * channelCount + c] = sample));
    return { samples, channelCount, sampleRate: buffer.sampleRate };
}
