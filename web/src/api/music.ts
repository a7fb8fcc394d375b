// Music: channels that each play one track at a time, with crossfades, beats, stingers, stems and playlists.
import { check, checkRange, someOptions, URL_KIND } from "../bindings/checks.js";
import type { Core } from "../core.js";
import { refuse } from "../bindings/error.js";
import { CROSSFADE_SECONDS, MAX_SECONDS } from "../generated/constants.js";
import type { MusicInfo, MusicOptions, Sync, TrackOptions } from "../generated/types.js";
import { Section } from "./handle.js";
import { needsBrowser, urlsOf } from "../loading/formats.js";
import { Media, MEDIA_ROUTES, type MediaRoute } from "../media/media.js";
import { SMOOTH } from "./options.js";
import { guardFields } from "./properties.js";

/** Files always open in the background here, and a bad one fires "music_failed", or with no handler "error". */
export interface TrackPlayOptions extends Omit<MusicOptions, "background"> {
    /**
     * "exact" is the engine's own stream, with loop points, no gap and timing to the sample. The others play a URL
     * through a media element. The default is "exact". But the engine must hold all of an AAC or WebM file, so for one of those
     * it is "graph", if there can be an element and the change needs no exact timing, marker, bridge or transition.
     */
    route?: MediaRoute | "exact";
}

export type StingerOptions = Omit<
    MusicOptions,
    "background" | "crossfadeSeconds" | "loop" | "restart" | "bridge" | "firstTrack" | "ignoreTransitions"
>;

export type StopOptions = Pick<
    MusicOptions,
    "sync" | "marker" | "bridge" | "startFrame" | "crossfadeSeconds" | "crossfadeCurve"
>;

export type SkipOptions = StopOptions & Pick<MusicOptions, "fadeInSeconds" | "offsetSeconds" | "entryMarker">;

/** A track is named by what `declareTrack` called it, or else by a clip's name, or else by a URL. */
export class MusicChannel extends Section {
    /** Oldest first. */
    #media: Media[] = [];

    /** @internal */
    constructor(
        core: Core,
        readonly name: string,
    ) {
        super(core);
    }

    /** The track or playlist that it was last asked for, or null once that is stopped or over. */
    get track(): string | null {
        return this.c.music_get_track(this.name);
    }

    /** The track that began last and still sounds: perhaps one of a playlist, or a bridge. */
    get playing(): string | null {
        return this.c.music_get_playing(this.name);
    }

    /** The media element of the current track, if it has one. */
    get media(): Media | null {
        const { track } = this;
        const media = this.#media.filter(({ url, isAlive }) => isAlive && url === track).pop();
        // The same file may be about to take over by the route "exact".
        return !media || (media.hasStarted && this.c.music_get_info(this.name).state === "waiting")
            ? null
            : media;
    }

    get info(): MusicInfo {
        const info = this.c.music_get_info(this.name);
        return { ...info, positionSeconds: this.media?.element.currentTime ?? info.positionSeconds };
    }

    /** Crossfades to a track once it is ready. The current track again changes only its level. */
    play(track: string | URL, options?: TrackPlayOptions): void {
        const { c, core, name } = this;
        const urls = urlsOf("track", track);
        const [source] = urls;
        const { route, ...rest } = someOptions(options, { route: [...MEDIA_ROUTES, "exact"] });
        const full: MusicOptions = { ...rest, background: true };
        if (source === this.track && route === "exact" && this.media) full.restart = true;
        const isNew = source !== this.track || full.restart;
        if (route !== "exact" && this.#takesElement(urls, route, full) && isNew)
            this.#playMedia(urls, route, full);
        else core.session.play(() => c.music_play(name, source, full));
    }

    #takesElement(
        urls: string[],
        route: MediaRoute | undefined,
        { sync = "now", startFrame, marker, entryMarker, bridge, ignoreTransitions }: MusicOptions,
    ): boolean {
        const { c, core, name } = this;
        const [source] = urls;
        const isExact =
            sync !== "now" || !!(startFrame || marker || entryMarker || bridge) || c.track_exists(source);
        if (route && isExact && source !== this.track)
            refuse(
                `the route "${route}" cannot play a declared track, or keep sync or startFrame, a marker or a bridge`,
                'Use "exact".',
            );
        if (route || isExact) return !isExact;
        return (
            !!core.elements &&
            urls.every(needsBrowser) &&
            !c.clip_exists(source) &&
            (!!ignoreTransitions || !c.music_has_transition(name, source))
        );
    }

    #playMedia(urls: string[], route: MediaRoute | undefined, options: MusicOptions): void {
        const { loop = true, offsetSeconds } = options;
        // The element does the looping and the seeking.
        const forClip = { ...options, offsetSeconds: 0, ignoreTransitions: true };
        const media = new Media(this.core, urls, { route, loop, offsetSeconds }, true, (clip) =>
            this.c.music_play_clip(this.name, urls[0], clip, forClip),
        );
        this.#media = [...this.#media.filter(({ life }) => !life.signal.aborted), media];
    }

    /** Plays a track once over the channel's own, in time with it. Its route is "exact". */
    playStinger(track: string | URL, options?: StingerOptions): void {
        const source = String(check("track", track, URL_KIND));
        const full = { ...someOptions(options), background: true };
        this.core.session.play(() => this.c.music_play_stinger(this.name, source, full));
    }

    /** Changes to the next track of its playlist. */
    skip(options?: SkipOptions): void {
        this.core.session.play(() =>
            this.c.music_skip(this.name, { ...someOptions(options), background: true }),
        );
    }

    /** Fades out over some seconds, or as the options say. */
    stop(how: number | StopOptions = CROSSFADE_SECONDS): void {
        if (typeof how === "number") this.c.music_stop(this.name, how);
        else this.c.music_stop_with(this.name, { ...someOptions(how), background: true });
    }

    /** Crossfades over `seconds` to another place. A media element jumps there. */
    seek(positionSeconds: number, seconds = SMOOTH): void {
        checkRange("seconds", seconds, MAX_SECONDS);
        if (!this.media?.seek(positionSeconds)) this.c.music_seek(this.name, positionSeconds, seconds);
    }

    /** Moves the gain of a stem of the current track. */
    setStem(stem: string, gain: number, seconds = SMOOTH): void {
        this.c.music_set_stem(this.name, stem, gain, seconds);
    }

    getStem(stem: string): number {
        return this.c.music_get_stem(this.name, stem);
    }

    /** The next beat, bar, marker or end that a play made now can reach: a `startFrame` for any sound. */
    nextFrame(sync: Sync): number {
        return this.c.music_get_next_frame(this.name, sync);
    }
}

/** It is itself the channel named "music". */
export class Music extends MusicChannel {
    readonly #channels = new Map<string, MusicChannel>([["music", this]]);

    /** @internal */
    constructor(core: Core) {
        super(core, "music");
    }

    /** A channel is made on first use. */
    channel(name: string): MusicChannel {
        this.c.music_get_info(check("name", name, "string"));
        const channel = this.#channels.get(name) ?? guardFields(new MusicChannel(this.core, name));
        this.#channels.set(name, channel);
        return channel;
    }

    /** Names a playlist, or a track that has a tempo, an intro, markers, transitions or stems. */
    declareTrack(name: string, options: TrackOptions): void {
        this.c.track_declare(name, options);
    }

    hasTrack(name: string): boolean {
        return this.c.track_exists(name);
    }

    removeTrack(name: string): void {
        this.c.track_remove(name);
    }

    /** Fades out every channel, with its stingers. */
    stopAll(seconds = CROSSFADE_SECONDS): void {
        this.c.music_stop_all(seconds);
    }

    /** Holds every channel and every media element where it is. What is played meanwhile waits. */
    pauseAll(): void {
        this.c.music_set_paused(true);
    }

    resumeAll(): void {
        this.c.music_set_paused(false);
    }

    /** By `pauseAll`, or for as long as `pauseInBackground` holds all sound. */
    get isPaused(): boolean {
        return this.c.music_is_paused() || this.core.session.state.isInBackground;
    }
}
