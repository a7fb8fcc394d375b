// Sound that a media element streams.
//
// To the engine it is a pushed clip, whose one voice is the game's or a music channel's. So starts, fades, pauses and
// stops are all C's. The element only follows that voice: see follower.ts, which is fetched with the first element.
import type { Bus } from "../api/bus.js";
import { type Clip, openRing } from "../api/clip.js";
import { SMOOTH } from "../api/options.js";
import { guardFields } from "../api/properties.js";
import type { Voice } from "../api/voice.js";
import { allOptions, checkRange, resolveUrl } from "../bindings/checks.js";
import { BellcoteError, type Failure } from "../bindings/error.js";
import { FILES_HINT } from "../bindings/own_files.js";
import { writeFailure } from "../bindings/text.js";
import type { Core } from "../core.js";
import { MAX_CLIP_SECONDS, MAX_GAIN, MAX_SECONDS } from "../generated/constants.js";
import { errorAt } from "../generated/offsets.js";
import type { FadeCurve } from "../generated/types.js";
import { type UrlList, urlsOf } from "../loading/formats.js";
import { accessTo, corsModeOf } from "../loading/http.js";
import type { Follower } from "./follower.js";
import type { ElementPool } from "./pool.js";

/**
 * "graph" plays it as a voice, through its bus's effects and taps. "element" moves the element's own volume by
 * its buses' volumes, up to 1, and needs no CORS. "auto" is "element" unless the browser locks that volume.
 */
export type MediaRoute = "graph" | "element" | "auto";

export interface MediaOptions {
    /** Default "graph". */
    route?: MediaRoute;
    /** Default "music". */
    bus?: Bus | string | null;
    /** Default 1. */
    gain?: number;
    /** Default false. */
    loop?: boolean;
    /** Where in the file to start. Default 0. */
    offsetSeconds?: number;
    /** Default 0. */
    fadeInSeconds?: number;
    /** Of that fade, and of its stop. Default "equal_power". */
    fadeCurve?: FadeCurve;
}

export const MEDIA_ROUTES = ["graph", "element", "auto"];
const NEVER = 2 ** 53 - 1;

function volumeIsLocked(): boolean {
    const element = new Audio();
    element.volume = 0.5;
    return (
        element.volume !== 0.5 ||
        (CSS.supports("selector(:volume-locked)") && element.matches(":volume-locked"))
    );
}

/**
 * It starts once the engine is unlocked, pauses with the music and follows its bus's clock. Like a voice, it is
 * harmless once it is over.
 */
export class Media {
    /** Once this is over, the element may go on to play another. */
    readonly element: HTMLAudioElement;
    readonly route: "graph" | "element";
    /** Of a list, the first. */
    readonly url: string;
    /** Resolves once it sounds, or is stopped first. It rejects if the file cannot be played. */
    readonly started: Promise<void>;
    /** @internal */
    readonly pool: ElementPool;
    /** @internal Its clip, and the key by which a node can write that. */
    readonly ring: { clip: Clip; key?: number };
    /** @internal Aborted once it has let go of the element. */
    readonly life = new AbortController();
    /** @internal */
    isPaused = false;
    /** @internal */
    hasStarted = false;
    #isStopped = false;
    #follower: Follower | undefined;
    /** What is to be done to its voice. A channel makes that only in an update. One that gives false is made again. */
    #calls: ((voice: Voice) => boolean)[] = [];
    #settle!: (error?: BellcoteError) => void;

    /** @internal `play` has the engine play the clip, but not start it. */
    constructor(
        /** @internal */
        readonly core: Core,
        urls: string[],
        { route = "graph", loop = false, offsetSeconds = 0 }: MediaOptions,
        /** @internal Whether a music channel has it, which then starts its voice and tells of its failure. */
        readonly isTrack: boolean,
        play: (clip: Clip) => unknown,
    ) {
        const { session, elements } = core;
        const { sampleRate } = core.c.get_status();
        if (!elements)
            throw new BellcoteError(
                "unsupported",
                "a media element needs a live context on the engine's thread",
                "Open the engine in the page.",
            );
        const sources = urls.map((url) => core.mappedFiles.findNow(resolveUrl(url, core.fetchCache.base)));
        checkRange("offsetSeconds", offsetSeconds, MAX_CLIP_SECONDS);
        const queue = { sampleRate, channelCount: 2, capacitySeconds: 0.1, startSeconds: 256 / sampleRate };
        this.ring = openRing(core, queue, false);
        try {
            session.play(() => void play(this.ring.clip));
        } catch (error) {
            this.ring.clip.release();
            throw error;
        }
        this.url = urls[0];
        this.route = route === "auto" ? (volumeIsLocked() ? "graph" : "element") : route;
        this.started = new Promise(
            (resolve, reject) => (this.#settle = (error) => (error ? reject(error) : resolve())),
        );
        // An event tells of the failure, so it is not an unhandled rejection.
        this.started.catch(() => undefined);
        const isGraph = this.route === "graph";
        this.pool = elements;
        this.element = Object.assign(elements.take(isGraph), {
            loop,
            volume: Number(isGraph),
            crossOrigin: isGraph ? corsModeOf(sources[0], core.http) : null,
            preload: "auto",
            src: sources[0],
        });
        // Without this, iOS would not preload.
        this.element.load();
        this.element.currentTime = offsetSeconds;
        this.life.signal.onabort = session.on("closing", () => this.#letGo());
        // Only the engine's closing rejects it.
        session.until(() => this.#watch()).catch(() => undefined);
        import("./follower.js").then(
            ({ Follower }) => {
                if (!this.life.signal.aborted) this.#follower = new Follower(this, urls, offsetSeconds);
            },
            ({ message }: Error) => this.fail(new BellcoteError("network", message, FILES_HINT)),
        );
        guardFields(this, ["element", "route", "url", "started"]);
    }

    /** After each update. Gives true once the engine has finished with the clip. */
    #watch(): true | undefined {
        const { ownVoice, ring } = this;
        if (!ownVoice && ring.clip.info.holdCount === 1) {
            this.#letGo();
            ring.clip.release();
            return true;
        }
        if (ownVoice) this.#calls = this.#calls.filter((call) => !call(ownVoice));
        this.#follower?.follow();
        return undefined;
    }

    /** @internal By either route. By "element" it is silent. */
    get ownVoice(): Voice | null {
        const { core } = this;
        const id =
            !core.isClosed && core.wasm.exports.bell_page_voice_of(core.address, BigInt(this.ring.clip.id));
        return id ? (core.wrap("voice", Number(id)) as Voice) : null;
    }

    /** By the route "graph", once it has started: for effects, taps and a place in the world. */
    get voice(): Voice | null {
        return this.route === "graph" ? this.ownVoice : null;
    }

    /** True until it is stopped, ends or fails. */
    get isAlive(): boolean {
        const { core, ownVoice } = this;
        const isFading =
            ownVoice && core.wasm.exports.bell_page_voice_is_fading(core.address, BigInt(ownVoice.id));
        return !(this.#isStopped || this.life.signal.aborted || isFading);
    }

    #steer(call: (voice: Voice) => boolean): void {
        const { ownVoice } = this;
        if (!ownVoice || !call(ownVoice)) this.#calls.push(call);
        this.core.session.updateSoon();
    }

    setGain(gain: number, seconds = SMOOTH): boolean {
        checkRange("gain", gain, MAX_GAIN);
        checkRange("seconds", seconds, MAX_SECONDS);
        if (this.isAlive) this.#steer((voice) => voice.setGain(gain, this.hasStarted ? seconds : 0));
        return this.isAlive;
    }

    pause(): boolean {
        return this.#setPaused(true);
    }

    resume(): boolean {
        return this.#setPaused(false);
    }

    #setPaused(isPaused: boolean): boolean {
        if (this.isAlive) this.isPaused = isPaused;
        this.#follower?.follow();
        return this.isAlive;
    }

    /** Jumps to another place, with no crossfade. */
    seek(positionSeconds: number): boolean {
        checkRange("positionSeconds", positionSeconds, MAX_CLIP_SECONDS);
        if (this.isAlive) this.element.currentTime = positionSeconds;
        return this.isAlive;
    }

    /** Fades out, and frees the element. */
    stop(seconds = SMOOTH): boolean {
        checkRange("seconds", seconds, MAX_SECONDS);
        const { isAlive } = this;
        if (this.life.signal.aborted) return false;
        this.#isStopped = true;
        this.#steer((voice) => voice.stop(this.hasStarted ? seconds : 0));
        if (!this.hasStarted) this.#letGo();
        return isAlive;
    }

    /** @internal */
    begin(): void {
        this.hasStarted = true;
        this.#settle();
    }

    /** @internal */
    finish(): void {
        const { c } = this.core;
        // The last of it is still on its way to the mixer.
        if (this.isAlive) this.ownVoice?.stopAt(c.get_frame() + Math.round(c.get_status().sampleRate / 10));
        this.#letGo();
    }

    /** @internal */
    fail(error: BellcoteError): void {
        if (this.life.signal.aborted) return;
        this.#letGo(error);
        this.#steer((voice) => (this.isTrack ? failVoice(voice, error) : voice.stop(0)));
        if (!this.isTrack) this.core.session.reportFailure(error);
    }

    #letGo(error?: BellcoteError): void {
        if (this.life.signal.aborted) return;
        this.life.abort();
        this.#follower = undefined;
        this.pool.giveBack(this.element);
        this.#settle(error);
    }
}

function failVoice({ core: { wasm, marshal, address }, id }: Voice, failure: Failure): boolean {
    return marshal.scoped(() => {
        const at = marshal.reserve(errorAt.end);
        writeFailure(wasm, at, failure);
        return wasm.exports.bell_page_fail_voice(address, BigInt(id), at) !== 0;
    });
}

/** It cannot wait for a URL that a map gives only later, or send the game's headers. */
export function elementCanFetch({ mappedFiles, fetchCache, http }: Core, path: string): boolean {
    const url = resolveUrl(path, fetchCache.base);
    return !mappedFiles.isLazy(url) && !Object.keys(accessTo(mappedFiles.findNow(url), http).headers).length;
}

export function playMedia(core: Core, url: string | URL | UrlList, given?: MediaOptions): Media {
    const options = allOptions(given, {
        route: MEDIA_ROUTES,
        bus: "string or object or null",
        gain: "number",
        loop: "boolean",
        offsetSeconds: "number",
        fadeInSeconds: "number",
        fadeCurve: "string",
    });
    const { bus, gain, fadeInSeconds, fadeCurve = "equal_power" } = options;
    return new Media(core, urlsOf("url", url), options, false, (clip) =>
        core.c.play(clip, { bus: bus ?? "music", gain, fadeInSeconds, fadeCurve, startFrame: NEVER }),
    );
}
