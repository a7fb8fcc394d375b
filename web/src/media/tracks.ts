// Music tracks that media elements stream, and the handovers between those and the exact tracks that C plays.
import type { Core } from "../core.js";
import { BellcoteError } from "../bindings/error.js";
import { CROSSFADE_CURVE, CROSSFADE_SECONDS } from "../generated/constants.js";
import type { FadeCurve, MusicInfo, MusicOptions } from "../generated/types.js";
import { type Media, type MediaRoute, playMedia } from "./media.js";
import { INHERIT } from "../api/options.js";

interface Track {
    media: Media;
    gain: number;
}

/**
 * The media tracks of one channel. As in C, the audible track plays on until the next one starts, and also if
 * that fails.
 */
export class MediaTracks {
    #heard: Track | undefined;
    #coming: Track | undefined;
    /** Set while the audible track waits for an exact track to take over. */
    #handover: (() => void) | undefined;
    #updatesUntilKey = 0;
    /** Whether an exact track was audible when C was last asked for another. */
    #wasExactHeard = false;
    /** Why the media track that was last asked for has failed. */
    #failure: BellcoteError | undefined;
    readonly #fading = new Set<Media>();

    constructor(
        readonly core: Core,
        readonly channel: string,
    ) {}

    /** The track that the channel was last asked for, unless that is an exact one or has ended. */
    get #current(): Track | undefined {
        if (this.#handover && this.core.c.music_get_track(this.channel) !== null) return undefined;
        return [this.#coming, this.#heard].find((track) => track?.media.isAlive);
    }

    get media(): Media | undefined {
        return this.#current?.media;
    }

    get isHeard(): boolean {
        return this.#heard?.media.isAlive ?? false;
    }

    get heardUrl(): string | null {
        return this.#heard?.media.isAlive ? this.#heard.media.url : null;
    }

    get #isExactHeard(): boolean {
        const { state } = this.core.c.music_get_info(this.channel);
        return state === "waiting" ? this.#wasExactHeard : state !== "stopped";
    }

    /**
     * Call it before C is asked for a track. While that one waits, C does not say whether another plays on.
     */
    noteExact(): void {
        this.#wasExactHeard = this.#isExactHeard;
        this.#failure = undefined;
    }

    /** Replaces C's information with that of the current media track, if there is one. */
    describe(info: MusicInfo): MusicInfo {
        const track = this.#current;
        const error = this.#failure ?? (track ? null : info.error);
        if (!track) return { ...info, error };
        const { hasStarted, isHeld, element } = track.media;
        const state = isHeld ? "paused" : hasStarted ? "playing" : "waiting";
        return {
            ...this.core.blank<MusicInfo>("music_info"),
            state,
            error,
            gain: track.gain,
            positionSeconds: element.currentTime,
        };
    }

    play(url: string, route: MediaRoute | undefined, options: MusicOptions): void {
        const { core, channel } = this;
        const { gain = 1, loop = true, bus, offsetSeconds, restart } = options;
        const {
            crossfadeSeconds = CROSSFADE_SECONDS,
            crossfadeCurve = CROSSFADE_CURVE,
            fadeInSeconds = INHERIT,
        } = options;
        this.#failure = undefined;
        const same = [this.#coming, this.#heard].find((one) => one?.media.isAlive && one.media.url === url);
        if (same && !restart) {
            if (same !== this.#coming) this.#cancelNext();
            if (same.gain !== gain) same.media.setGain((same.gain = gain), crossfadeSeconds);
            return;
        }
        const replaces = this.isHeard || this.#isExactHeard;
        const fade = fadeInSeconds >= 0 ? fadeInSeconds : replaces ? crossfadeSeconds : 0;
        const media = playMedia(
            core,
            url,
            {
                route,
                bus,
                gain,
                loop,
                offsetSeconds,
                fadeCurve: crossfadeCurve,
                fadeInSeconds: fade,
            },
            {
                onStart: () => {
                    this.#stopExact({ crossfadeSeconds, crossfadeCurve });
                    this.#fadeOut(crossfadeSeconds, crossfadeCurve);
                    [this.#heard, this.#coming] = [this.#coming, undefined];
                    core.session.fire("music_started", { name: channel, frame: core.c.get_frame() });
                },
                onFinish: () => {
                    if (!this.#current && core.c.music_get_track(channel) === null)
                        core.session.fire("music_ended", { name: channel });
                },
                onFailure: (error) => {
                    if (!(error instanceof BellcoteError)) return core.session.reportFailure(error);
                    if (media === (this.#coming ?? this.#heard)?.media && !this.#handover)
                        this.#failure = error;
                    core.session.fire("music_failed", { name: channel, error });
                },
            },
        );
        this.#cancelNext();
        // An exact track that is still waiting must not start ahead of this one.
        if (!replaces && core.c.music_get_track(channel) !== null)
            this.#stopExact({ crossfadeSeconds, crossfadeCurve });
        this.#coming = { media, gain };
    }

    /**
     * A stop in C also stops the voice that holds the channel's key. So the media's voice gets the key only
     * after that update.
     */
    #stopExact(options: MusicOptions): void {
        const { c, session } = this.core;
        this.#heard?.media.voice?.setKey(null);
        c.music_stop_with(this.channel, options);
        this.#updatesUntilKey = 1;
        session.tasks.add(this.#takeKey);
    }

    readonly #takeKey = () => {
        if (this.#updatesUntilKey-- > 0) return;
        this.core.session.tasks.delete(this.#takeKey);
        if (this.isHeard && !this.#handover) this.#heard?.media.voice?.setKey(this.channel);
    };

    /** Cancels whatever is waiting to take over from the audible track. */
    #cancelNext(): void {
        this.#coming?.media.stop();
        this.#coming = undefined;
        if (this.#handover) this.#stopExact({ crossfadeSeconds: 0 });
        this.#endHandover();
    }

    #endHandover(): void {
        if (this.#handover) this.core.session.tasks.delete(this.#handover);
        this.#handover = undefined;
    }

    #fadeOut(seconds: number, curve: FadeCurve): void {
        if (this.#heard) this.#fading.add(this.#heard.media);
        this.#heard = undefined;
        // A later change may cut an earlier fade short.
        for (const media of this.#fading) {
            media.fadeOut(seconds, curve);
            if (!media.element.src) this.#fading.delete(media);
        }
    }

    /**
     * Call it after C was asked for a track, or for a stop at a frame. It fades the media out once that
     * happens.
     */
    handOver(options: MusicOptions, isDue: () => boolean): void {
        this.#coming?.media.stop();
        this.#coming = undefined;
        this.#endHandover();
        if (!this.isHeard) return;
        const { crossfadeSeconds = CROSSFADE_SECONDS, crossfadeCurve = CROSSFADE_CURVE } = options;
        this.#handover = () => {
            if (this.isHeard && !isDue()) return;
            this.#endHandover();
            this.#fadeOut(crossfadeSeconds, crossfadeCurve);
        };
        this.core.session.tasks.add(this.#handover);
    }

    stop({
        crossfadeSeconds = CROSSFADE_SECONDS,
        crossfadeCurve = CROSSFADE_CURVE,
        startFrame = 0,
    }: MusicOptions): void {
        const { c } = this.core;
        this.#failure = undefined;
        this.handOver({ crossfadeSeconds, crossfadeCurve }, () => c.get_frame() >= startFrame);
        if (c.get_frame() < startFrame) return;
        this.#endHandover();
        this.#fadeOut(crossfadeSeconds, crossfadeCurve);
    }
}
