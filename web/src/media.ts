// Long compressed music, streamed by a media element.
import type { Bus } from "./bus.js";
import type { Core } from "./core.js";
import { BellcoteError, checkOptions, refuse } from "./error.js";
import { playNode, stageOf } from "./nodes.js";
import { SMOOTH } from "./options.js";
import type { Voice } from "./voice.js";

export interface MediaOptions {
    /**
     * "graph" plays it as a voice, through its bus's effects and taps. "element" moves the element's own volume
     * by its buses' volumes, and needs no CORS. "auto", the default, is "element" unless that volume is locked.
     */
    route?: "auto" | "graph" | "element";
    /** It holds one at a time. The same URL again changes only its gain, and another is crossfaded to. */
    key?: string;
    /** Default "music". */
    bus?: Bus | string;
    /** Default 1. By the element's volume, it and the buses' together count up to 1. */
    gain?: number;
    /** Default true. */
    loop?: boolean;
    /** For one that takes another's key. Default 1.2. */
    crossfadeSeconds?: number;
}

const keyed = new WeakMap<Core, Map<string, Media>>();

function volumeIsLocked(element: HTMLAudioElement): boolean {
    element.volume = 0.5;
    return (
        element.volume !== 0.5 ||
        (CSS.supports("selector(:volume-locked)") && element.matches(":volume-locked"))
    );
}

/** It starts once the engine is unlocked, and pauses with the music. */
export class Media {
    readonly element = new Audio();
    readonly route: "graph" | "element";
    readonly url: string;
    /** Resolves once it sounds, or is stopped first. It rejects if the file cannot be played. */
    readonly started: Promise<void>;
    /** Whether the game holds it. It also rests while the engine is locked or the music is paused. */
    paused = false;
    readonly #core: Core;
    readonly #bus: Bus;
    #voice: Voice | undefined;
    #gain: number;
    #fade = { from: 0, to: 0, startMs: 0, endMs: 0 };
    #life: "starting" | "playing" | "stopping" | "over" = "starting";
    #replaced: Media | undefined;
    #isRefused = false;
    #settle!: (error?: Error) => void;
    readonly #listeners = new AbortController();
    readonly #tend = () => this.#update();

    /** @internal */
    constructor(core: Core, url: string, options: MediaOptions, replaced: Media | undefined) {
        const { route = "auto", bus = "music", gain = 1, loop = true, crossfadeSeconds = 1.2 } = options;
        const { element } = this;
        this.#core = core;
        this.#bus = typeof bus === "string" ? core.c.bus_find(bus) : bus;
        this.#gain = gain;
        this.#replaced = replaced;
        this.url = url;
        this.route = route === "auto" ? (volumeIsLocked(element) ? "graph" : "element") : route;
        this.started = new Promise(
            (resolve, reject) => (this.#settle = (error) => (error ? reject(error) : resolve())),
        );
        this.started.catch((error) => core.session.complain(error));
        Object.assign(element, {
            loop,
            volume: this.route === "graph" ? 1 : 0,
            crossOrigin: this.route === "graph" ? "anonymous" : null,
            src: url,
        });
        const { signal } = this.#listeners;
        element.addEventListener(
            "error",
            () => {
                const message = `${url}: ${element.error?.message || "the browser cannot play it"}`;
                this.#end(
                    new BellcoteError(
                        element.error?.code === MediaError.MEDIA_ERR_NETWORK ? "network" : "format",
                        message,
                        "Check the URL and the format.",
                    ),
                );
            },
            { signal },
        );
        element.addEventListener("ended", () => this.#end(), { signal });
        element.addEventListener("playing", () => this.#begin(crossfadeSeconds), { signal });
        document.addEventListener("visibilitychange", this.#tend, { signal });
        // A start that the browser refused is tried again inside the next gesture.
        for (const type of ["touchend", "keydown", "click"])
            addEventListener(type, () => ((this.#isRefused = false), this.#update()), { signal });
        core.session.tasks.add(this.#tend);
        signal.addEventListener(
            "abort",
            core.session.on("closing", () => this.#end()),
        );
        if (this.route === "graph") this.#connect().catch((error: Error) => this.#end(error));
        core.session.play(this.#tend);
    }

    async #connect(): Promise<void> {
        const source = (stageOf(this.#core).context as AudioContext).createMediaElementSource(this.element);
        const voice = await playNode(this.#core, source, { bus: this.#bus, gain: 0, priority: 2 ** 31 - 1 });
        this.#voice = voice;
        this.#core.session.whenEnded(voice, () => this.#end());
        if (this.#life === "over") voice.stop(0);
    }

    /** By the route "graph", once it has started: for effects, taps and a place in the world. */
    get voice(): Voice | null {
        return this.#voice ?? null;
    }

    /** True until it is stopped, ends or fails. */
    get isAlive(): boolean {
        return this.#life === "starting" || this.#life === "playing";
    }

    setGain(gain: number, seconds = SMOOTH): void {
        checkRange("gain", gain, 1000);
        checkRange("seconds", seconds, 3600);
        this.#gain = gain;
        if (this.#life === "playing") this.#fadeTo(gain, seconds);
    }

    /** Fades out, and frees the element. */
    stop(seconds = SMOOTH): void {
        checkRange("seconds", seconds, 3600);
        this.#replaced?.stop(seconds);
        if (this.#life === "starting") this.#end();
        if (this.#life !== "playing") return;
        this.#life = "stopping";
        this.#fadeTo(0, seconds);
    }

    // The one that it replaces plays on until now, and also if this one fails.
    #begin(crossfadeSeconds: number): void {
        if (this.#life !== "starting") return;
        this.#life = "playing";
        this.#fadeTo(this.#gain, this.#replaced ? crossfadeSeconds : 0);
        this.#replaced?.stop(crossfadeSeconds);
        this.#replaced = undefined;
        this.#settle();
    }

    /** @internal The one that still sounds under its key. */
    get survivor(): Media | undefined {
        return this.isAlive ? this : this.#replaced?.survivor;
    }

    // At equal power.
    get #level(): number {
        const { from, to, startMs, endMs } = this.#fade;
        const now = performance.now();
        return now >= endMs
            ? to
            : Math.sqrt(from ** 2 + ((to ** 2 - from ** 2) * (now - startMs)) / (endMs - startMs));
    }

    #fadeTo(to: number, seconds: number): void {
        const startMs = performance.now();
        this.#fade = { from: this.#level, to, startMs, endMs: startMs + 1000 * seconds };
        this.#update();
    }

    #update(): void {
        const { element } = this;
        const { session, c } = this.#core;
        if (this.#life === "over") return;
        if (this.#life === "stopping" && performance.now() >= this.#fade.endMs) return this.#end();
        const isConnected = this.route === "element" || this.#voice !== undefined;
        const rests =
            this.paused ||
            c.is_locked() ||
            c.music_is_paused() ||
            session.state.isInBackground ||
            !isConnected;
        if (rests && !element.paused) element.pause();
        if (!rests && element.paused && !this.#isRefused)
            element.play().catch(({ name }: Error) => (this.#isRefused = name === "NotAllowedError"));
        let level = this.#level;
        if (this.route === "graph") return void this.#voice?.setGain(level, 2 * SMOOTH);
        for (let bus: Bus | null = this.#bus; bus?.name; bus = bus.info.parent) {
            const { muted, trim, audibleVolume } = bus.info;
            level *= muted ? 0 : trim * audibleVolume;
        }
        element.volume = Math.min(level, 1);
    }

    #end(error?: Error): void {
        if (this.#life === "over") return;
        this.#life = "over";
        this.#listeners.abort();
        this.#core.session.tasks.delete(this.#tend);
        this.#voice?.stop();
        this.element.removeAttribute("src");
        this.element.load();
        this.#settle(error);
    }
}

function checkRange(name: string, value: number, most: number): void {
    if (!(value >= 0 && value <= most)) refuse(`${name} is ${value}, but must be from 0 to ${most}`);
}

export function playMedia(core: Core, url: string, options: MediaOptions = {}): Media {
    checkOptions(options, ["route", "key", "bus", "gain", "loop", "crossfadeSeconds"]);
    const { key, route = "auto", gain = 1, crossfadeSeconds = 1.2 } = options;
    if (!["auto", "graph", "element"].includes(route))
        refuse(`route cannot be "${route}"`, "It is one of: auto, graph, element.");
    checkRange("gain", gain, 1000);
    checkRange("crossfadeSeconds", crossfadeSeconds, 3600);
    stageOf(core);
    const byKey = keyed.get(core) ?? new Map<string, Media>();
    const current = key === undefined ? undefined : byKey.get(key)?.survivor;
    if (current?.url === url) {
        current.setGain(gain, crossfadeSeconds);
        return current;
    }
    const media = new Media(core, url, options, current);
    if (key !== undefined) keyed.set(core, byKey.set(key, media));
    return media;
}
