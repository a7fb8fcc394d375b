// Long compressed sound, streamed by a media element.
import type { Bus } from "../api/bus.js";
import { allOptions, checkRange, resolveUrl } from "../bindings/checks.js";
import type { Core } from "../core.js";
import { BellcoteError } from "../bindings/error.js";
import { Recovery } from "./recovery.js";
import { FADE_CURVES, MAX_CLIP_SECONDS, MAX_GAIN, MAX_SECONDS } from "../generated/constants.js";
import type { FadeCurve } from "../generated/types.js";
import { playNode, stageOf } from "../api/nodes.js";
import { SMOOTH } from "../api/options.js";
import { Stage } from "../audio_thread/stage.js";
import type { Voice } from "../api/voice.js";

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

/** Callbacks for a media element's start, end and failure. */
interface Watcher {
    onStart?(): void;
    onFinish?(): void;
    onFailure(error: unknown): void;
}

export const MEDIA_ROUTES = ["graph", "element", "auto"];
const FADE_STEP_MS = 15;
// The most times faster or slower that a browser plays an element, and the engine a voice.
const [ELEMENT_RATE, VOICE_RATE] = [16, 64];
const NEVER = 2 ** 53 - 1;

const clamp = (rate: number, most: number) => Math.min(Math.max(rate, 1 / most), most);

function volumeIsLocked(element: HTMLAudioElement): boolean {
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
    readonly element = new Audio();
    readonly route: "graph" | "element";
    readonly url: string;
    /** Resolves once it sounds, or is stopped first. It rejects if the file cannot be played. */
    readonly started: Promise<void>;
    readonly #core: Core;
    readonly #bus: Bus;
    readonly #curve: FadeCurve;
    readonly #watcher: Watcher;
    readonly #recovery: Recovery;
    #voice: Voice | undefined;
    #gain: number;
    #fade = { from: 0, to: 0, power: 1, startMs: 0, endMs: 0 };
    #life: "starting" | "playing" | "stopping" | "over" = "starting";
    #isPaused = false;
    /** The clock of its fades: what it showed at a time of the page's, and its rate, which is 0 while it rests. */
    #clock = { ms: 0, pageMs: 0, rate: 1 };
    #busRate = 1;
    #isRefused = false;
    #fadeTimer: ReturnType<typeof setTimeout> | undefined;
    #settle!: (error?: unknown) => void;
    readonly #listeners = new AbortController();
    readonly #refresh = () => this.#update();

    /** @internal */
    constructor(core: Core, url: string | URL, given: MediaOptions | undefined, watcher: Watcher) {
        const options = allOptions(given, {
            route: MEDIA_ROUTES,
            bus: "string or object or null",
            gain: "number",
            loop: "boolean",
            offsetSeconds: "number",
            fadeInSeconds: "number",
            fadeCurve: FADE_CURVES,
        });
        const { route = "graph", gain = 1, loop = false, offsetSeconds = 0, fadeInSeconds = 0 } = options;
        const { element } = this;
        const src = resolveUrl(url, core.fetchCache.base);
        checkRange("gain", gain, MAX_GAIN);
        checkRange("offsetSeconds", offsetSeconds, MAX_CLIP_SECONDS);
        checkRange("fadeInSeconds", fadeInSeconds, MAX_SECONDS);
        this.#core = core;
        this.#bus = core.bus(options.bus ?? "music");
        this.#gain = gain;
        this.#curve = options.fadeCurve ?? "equal_power";
        this.#watcher = watcher;
        this.url = String(url);
        this.route = route === "auto" ? (volumeIsLocked(element) ? "graph" : "element") : route;
        this.started = new Promise(
            (resolve, reject) => (this.#settle = (error) => (error ? reject(error) : resolve())),
        );
        // The failure goes to the watcher, so it is not an unhandled rejection.
        this.started.catch(() => undefined);
        const isGraph = this.route === "graph";
        const crossOrigin = isGraph ? "anonymous" : null;
        Object.assign(element, {
            loop,
            volume: Number(isGraph),
            crossOrigin,
            src,
            currentTime: offsetSeconds,
        });

        const { signal } = this.#listeners;
        const listen = (target: EventTarget, type: string, handler: () => void) =>
            target.addEventListener(type, handler, { signal, capture: true });
        this.#recovery = new Recovery(element, signal, this.#refresh, ({ code, message, hint }) =>
            this.#end(new BellcoteError(code, `${this.url}: ${message}`, hint)),
        );
        listen(element, "playing", () => this.#begin(fadeInSeconds));
        listen(element, "ended", () => {
            const { isAlive } = this;
            // The last of it is still on its way to the mixer.
            this.#end(undefined, 0.1);
            if (isAlive) watcher.onFinish?.();
        });
        listen(document, "visibilitychange", this.#refresh);
        // A start that the browser refused is tried again inside the next gesture.
        for (const type of ["touchend", "keydown", "click"])
            listen(window, type, () => ((this.#isRefused = false), this.#update()));
        core.session.tasks.add(this.#refresh);
        signal.addEventListener(
            "abort",
            core.session.on("closing", () => this.#end()),
        );
        if (isGraph) this.#connect(fadeInSeconds).catch((error) => this.#end(error));
        core.session.play(this.#refresh);
    }

    async #connect(fadeInSeconds: number): Promise<void> {
        const source = (stageOf(this.#core).context as AudioContext).createMediaElementSource(this.element);
        const voice = await playNode(this.#core, source, {
            bus: this.#bus,
            gain: 0,
            fadeInSeconds,
            fadeCurve: this.#curve,
            // A fade must wait for the sound.
            startFrame: fadeInSeconds && NEVER,
        });
        this.#voice = voice;
        this.#core.session.whenEnded(voice, () => this.#end());
        if (this.#life === "over") voice.stop(0);
        else voice.setGain(this.#gain, 0);
        this.#core.session.updateSoon();
    }

    /** By the route "graph", once it has started: for effects, taps and a place in the world. */
    get voice(): Voice | null {
        return this.#voice ?? null;
    }

    /** True until it is stopped, ends or fails. */
    get isAlive(): boolean {
        return this.#life === "starting" || this.#life === "playing";
    }

    /** @internal */
    get hasStarted(): boolean {
        return this.#life !== "starting";
    }

    /** @internal Whether the music or its bus is paused. */
    get isHeld(): boolean {
        return this.#core.c.music_is_paused() || this.#presentBus.clock.isPaused;
    }

    // The game may move its voice, and a bus with no voice on it can be removed.
    get #presentBus(): Bus {
        const bus = this.#voice?.info?.bus ?? this.#bus;
        return bus.name === null ? this.#core.c.bus_find("master") : bus;
    }

    setGain(gain: number, seconds = SMOOTH): boolean {
        checkRange("gain", gain, MAX_GAIN);
        checkRange("seconds", seconds, MAX_SECONDS);
        if (!this.isAlive) return false;
        this.#gain = gain;
        this.#voice?.setGain(gain, seconds);
        if (this.hasStarted) this.#fadeTo(gain, seconds, "linear");
        return true;
    }

    pause(): boolean {
        return this.#setPaused(true);
    }

    resume(): boolean {
        return this.#setPaused(false);
    }

    #setPaused(isPaused: boolean): boolean {
        if (this.isAlive) this.#isPaused = isPaused;
        this.#update();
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
        return this.fadeOut(seconds, this.#curve);
    }

    /** @internal */
    fadeOut(seconds: number, curve: FadeCurve): boolean {
        const { isAlive } = this;
        if (this.#life === "starting" || !this.#clock.rate) this.#end();
        if (this.#life === "over" || (!isAlive && this.#nowMs + 1000 * seconds >= this.#fade.endMs))
            return isAlive;
        this.#life = "stopping";
        this.#voice?.setFadeCurve(curve);
        this.#voice?.stop(seconds);
        this.#fadeTo(0, seconds, curve);
        return isAlive;
    }

    #begin(fadeInSeconds: number): void {
        if (this.#life !== "starting") return;
        this.#life = "playing";
        if (fadeInSeconds) this.#voice?.startAt(this.#core.c.get_frame());
        this.#fadeTo(this.#gain, fadeInSeconds, this.#curve);
        this.#watcher.onStart?.();
        this.#core.session.updateSoon();
        this.#settle();
    }

    get #nowMs(): number {
        const { ms, pageMs, rate } = this.#clock;
        return ms + (performance.now() - pageMs) * rate;
    }

    // A voice fades on the audio clock. This is for the element's own volume.
    get #level(): number {
        const { from, to, power, startMs, endMs } = this.#fade;
        const now = this.#nowMs;
        if (now >= endMs) return to;
        return (
            (from ** power + ((to ** power - from ** power) * (now - startMs)) / (endMs - startMs)) **
            (1 / power)
        );
    }

    #fadeTo(to: number, seconds: number, curve: FadeCurve): void {
        const startMs = this.#nowMs;
        const power = curve === "linear" ? 1 : 2;
        this.#fade = { from: this.#level, to, power, startMs, endMs: startMs + 1000 * seconds };
        this.#update();
    }

    #followClock(rests: boolean, rate: number): void {
        if (rests && this.#clock.rate) this.#voice?.pause();
        if (!rests && !this.#clock.rate) this.#voice?.resume();
        this.#clock = { ms: this.#nowMs, pageMs: performance.now(), rate: rests ? 0 : rate };
        if (this.#busRate === rate || (this.route === "graph" && !this.#voice)) return;
        this.#busRate = rate;
        // The element does the slowing. Its voice must still take the sound as fast as that comes.
        this.element.defaultPlaybackRate = this.element.playbackRate = clamp(rate, ELEMENT_RATE);
        // Without this, Chromium would resample even at a rate of 1.
        this.element.preservesPitch = rate === 1;
        this.#voice?.setRate(clamp(1 / rate, VOICE_RATE));
    }

    #update(): void {
        const { element } = this;
        const { session, c } = this.#core;
        if (this.#life === "over") return;
        const isGraph = this.route === "graph";
        const rests =
            this.#isPaused ||
            c.is_locked() ||
            this.isHeld ||
            session.state.isInBackground ||
            (isGraph && !this.#voice);
        const bus = this.#presentBus;
        this.#followClock(this.hasStarted && rests, bus.clock.rate);
        const nowMs = this.#nowMs;
        if (this.#life === "stopping" && !rests && !isGraph && nowMs >= this.#fade.endMs) return this.#end();
        if (rests && !element.paused) element.pause();
        if (
            !rests &&
            element.paused &&
            !element.ended &&
            !element.error &&
            !this.#isRefused &&
            !this.#recovery.isUnderWay
        )
            element.play().catch(({ name }: Error) => (this.#isRefused = name === "NotAllowedError"));
        if (isGraph) return;
        // A game that makes its own updates makes none while it is hidden, and a fade must still end.
        clearTimeout(this.#fadeTimer);
        if (!session.updatesItself && !rests && nowMs < this.#fade.endMs)
            this.#fadeTimer = setTimeout(this.#refresh, FADE_STEP_MS);
        let level = this.#level;
        for (let above: Bus | null = bus; above; above = above.info.parent) {
            const { muted, trim, audibleVolume, userVolume } = above.info;
            level *= muted ? 0 : trim * audibleVolume * userVolume;
        }
        element.volume = Math.min(level, 1);
    }

    #end(error?: unknown, tailSeconds = 0): void {
        if (this.#life === "over") return;
        const { session, c } = this.#core;
        this.#life = "over";
        this.#listeners.abort();
        session.tasks.delete(this.#refresh);
        if (this.#voice?.isAlive)
            this.#voice.stopAt(c.get_frame() + Math.round(tailSeconds * c.get_status().sampleRate));
        this.element.removeAttribute("src");
        this.element.load();
        this.#settle(error);
        if (error) this.#watcher.onFailure(error);
    }
}

/** Whether an engine can have media elements. */
export const hasMedia = (core: Core) => core.session.stage instanceof Stage && core.session.stage.isLive;

export function playMedia(
    core: Core,
    url: string | URL,
    options: MediaOptions | undefined,
    watcher: Watcher,
): Media {
    core.checkOpen();
    if (!hasMedia(core))
        throw new BellcoteError(
            "unsupported",
            "a media element needs a live context on the engine's thread",
            "Open the engine in the page.",
        );
    return new Media(core, url, options, watcher);
}
