// Keeps a media element in step with its voice.
//
// Its clip is fed only once the element has sound and is allowed to play, which tells the engine that it is ready. From
// there on it plays while the voice does. By the route "graph" the clip is fed its sound. By "element" the clip is fed
// silence, and the element's volume is the voice's level.
import type { Bus } from "../api/bus.js";
import { feedRing } from "../api/nodes.js";
import { stageOf } from "../api/stage_of.js";
import type { Voice } from "../api/voice.js";
import { resolveUrl } from "../bindings/checks.js";
import { type Failure, failureOf, errorOf } from "../bindings/error.js";
import { MAX_SECONDS } from "../generated/constants.js";
import { errorOfAll, failureAt } from "../loading/formats.js";
import type { Media } from "./media.js";
import { corsModeOf } from "../loading/http.js";
import { Recovery } from "./recovery.js";

const FADE_STEP_MS = 15;
// An element that has stopped loading for so long will load no more until it is played.
const IDLE_MS = 2000;
// The most times faster or slower that a browser plays an element, and the engine a voice.
const [ELEMENT_RATE, VOICE_RATE] = [16, 64];

const clamp = (rate: number, most: number) => Math.min(Math.max(rate, 1 / most), most);

function levelOf(bus: Bus | null): number {
    if (!bus) return 1;
    const { muted, trim, audibleVolume, userVolume, parent } = bus.info;
    return muted ? 0 : trim * audibleVolume * userVolume * levelOf(parent);
}

export class Follower {
    readonly #failures: Failure[] = [];
    #recovery!: Recovery;
    #source: AudioNode | undefined;
    #stage: "connecting" | "loading" | "ready" | "due" = "connecting";
    #hasPausedVoice = false;
    #hasAskedToPlay = false;
    #busyMs = performance.now();
    #rate = 1;
    /** The audio clock at the last update, and when that was. */
    #reading = { frame: -1, ms: 0 };
    #fadeTimer: ReturnType<typeof setTimeout> | undefined;

    constructor(
        readonly media: Media,
        readonly urls: string[],
        readonly offsetSeconds: number,
    ) {
        const { element, life } = media;
        const listen = (target: EventTarget, type: string, handler: () => void) =>
            target.addEventListener(type, handler, { signal: life.signal, capture: true });
        listen(element, "canplay", () => this.follow());
        listen(element, "ended", () => media.finish());
        listen(document, "visibilitychange", () => this.follow());
        element.defaultPlaybackRate = element.playbackRate = 1;
        element.preservesPitch = true;
        this.#watchFile();
        this.#connect().catch((thrown) => media.fail(errorOf(failureOf(thrown, "unsupported", ""))));
    }

    /** Once the file has failed for good, the next of the list takes its place. */
    #watchFile(): void {
        const { media, urls } = this;
        const { element, life, core } = media;
        const watching = new AbortController();
        life.signal.addEventListener("abort", () => watching.abort());
        const onFailure = (failure: Failure) => {
            if (watching.signal.aborted) return;
            watching.abort();
            this.#failures.push(failureAt(urls[this.#failures.length], failure));
            const next = urls[this.#failures.length];
            if (!next || media.hasStarted) return media.fail(errorOfAll(this.#failures));
            const src = core.mappedFiles.findNow(resolveUrl(next, core.fetchCache.base));
            Object.assign(element, {
                crossOrigin: element.crossOrigin && corsModeOf(src, core.http),
                src,
                currentTime: this.offsetSeconds,
            });
            this.#watchFile();
        };
        this.#recovery = new Recovery(element, core.http, watching.signal, () => this.follow(), onFailure);
    }

    async #connect(): Promise<void> {
        const { element, core, route, life, pool } = this.media;
        const stage = stageOf(core);
        await stage.node;
        if (life.signal.aborted) return;
        if (route === "graph") {
            this.#source =
                pool.nodes.get(element) ?? (stage.context as AudioContext).createMediaElementSource(element);
            pool.nodes.set(element, this.#source);
        }
        this.#stage = "loading";
        this.follow();
    }

    follow(): void {
        const { media } = this;
        const { core, element, ownVoice: voice } = media;
        const { c, session } = core;
        if (!voice || media.life.signal.aborted || this.#stage === "connecting") return;
        const info = c.voice_get_info(voice);
        const bus = info.bus as Bus;
        const { isPaused, rate } = bus.clock;
        const mustRest = media.isPaused || c.music_is_paused() || session.state.isInBackground;
        const mayPlay = !mustRest && !isPaused && !c.is_locked();
        if (this.#stage === "loading") {
            if (!mayPlay) return this.#setPlaying(false);
            if (!this.#getReady()) return;
            this.#stage = "ready";
            session.whenEnded(voice, feedRing(core, media.ring.key, 2, this.#source));
            if (!media.isTrack) voice.startAt(0);
            session.updateSoon();
        }
        if (info.state === "playing") this.#stage = "due";
        // A channel pauses its own voices with the music.
        if (this.#stage === "due") this.#pauseVoice(voice, media.isTrack ? media.isPaused : mustRest);
        const plays = mayPlay && voice.info?.state === "playing";
        this.#followRate(voice, rate);
        if (media.route === "element") this.#followLevel(voice, bus, plays ? rate : 0);
        this.#setPlaying(plays);
        if (plays && !element.paused) media.begin();
    }

    /** It is played ahead of its time only as a last resort, since WebKit then skips a second. */
    #getReady(): boolean {
        const { element, pool } = this.media;
        if (!this.#hasAskedToPlay) pool.unlock(element);
        this.#hasAskedToPlay = true;
        if (element.readyState >= element.HAVE_FUTURE_DATA) return !pool.locked.has(element);
        if (element.networkState !== element.NETWORK_IDLE) this.#busyMs = performance.now();
        else if (performance.now() - this.#busyMs > IDLE_MS) this.#setPlaying(true);
        return false;
    }

    #setPlaying(plays: boolean): void {
        const { element, pool, life } = this.media;
        if (!plays) return element.paused ? undefined : element.pause();
        if (!element.paused || element.ended || element.error) return;
        if (this.#recovery.isUnderWay || pool.locked.has(element)) return;
        element.play().catch(({ name }: Error) => {
            if (name === "NotAllowedError" && !life.signal.aborted) pool.locked.add(element);
        });
    }

    #pauseVoice(voice: Voice, pauses: boolean): void {
        if (pauses) voice.pause();
        else if (this.#hasPausedVoice) voice.resume();
        this.#hasPausedVoice = pauses;
    }

    #followRate(voice: Voice, rate: number): void {
        const { element } = this.media;
        if (this.#rate === rate) return;
        this.#rate = rate;
        // The element does the slowing. Its voice must still take the sound as fast as that comes.
        element.defaultPlaybackRate = element.playbackRate = clamp(rate, ELEMENT_RATE);
        // Without this, Chromium would resample even at a rate of 1.
        element.preservesPitch = rate === 1;
        voice.setRate(clamp(1 / rate, VOICE_RATE));
    }

    #followLevel(voice: Voice, bus: Bus, rate: number): void {
        const { element, core } = this.media;
        const levelAfter = (seconds: number) =>
            core.wasm.exports.bell_page_voice_level(
                core.address,
                BigInt(voice.id),
                Math.min(seconds, MAX_SECONDS),
            );
        const [frame, ms] = [core.c.get_frame(), performance.now()];
        if (frame !== this.#reading.frame || !rate) this.#reading = { frame, ms };
        const level = levelAfter(((ms - this.#reading.ms) / 1000) * rate);
        element.volume = this.#stage === "due" ? Math.min(level * levelOf(bus), 1) : 0;
        // A game that makes its own updates makes none while it is hidden, and a fade must still go on.
        clearTimeout(this.#fadeTimer);
        if (!core.session.updatesItself && rate && level !== levelAfter(MAX_SECONDS))
            this.#fadeTimer = setTimeout(() => this.follow(), FADE_STEP_MS);
    }
}
