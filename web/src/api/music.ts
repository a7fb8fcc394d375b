// Music: channels that each play one track at a time, with crossfades, beats, stingers, stems and playlists.
import { check, checkRange, someOptions, URL_KIND } from "../bindings/checks.js";
import type { Core } from "../core.js";
import { refuse } from "../bindings/error.js";
import { CROSSFADE_SECONDS, MAX_SECONDS } from "../generated/constants.js";
import type { MusicInfo, MusicOptions, Sync, TrackOptions } from "../generated/types.js";
import { Section } from "./handle.js";
import { hasMedia, type Media, MEDIA_ROUTES, type MediaRoute } from "../media/media.js";
import { MediaTracks } from "../media/tracks.js";
import { SMOOTH } from "./options.js";

const COMPRESSED = /^[^?#]*\.(ogg|oga|opus|mp3|flac|m4a|mp4|aac|webm|weba)([?#]|$)/i;
// A channel name that no game uses. Stopping it only checks the options.
const UNUSED_CHANNEL = "\x7f";

/** Files always open in the background here, and a bad one fires "music_failed", or with no handler "error". */
export interface TrackPlayOptions extends Omit<MusicOptions, "background"> {
    /**
     * "exact" is the engine's own stream, with loop points, no gap and timing to the sample. It decodes a
     * compressed file whole. The others stream a URL through a media element, in little memory. The default
     * is "graph" for the URL of a compressed file, if there can be an element and the change needs no exact
     * timing, marker, bridge or transition, and otherwise "exact".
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
    /** @internal */
    readonly tracks: MediaTracks;

    /** @internal */
    constructor(
        core: Core,
        readonly name: string,
    ) {
        super(core);
        this.tracks = new MediaTracks(core, name);
    }

    /** The track or playlist that it was last asked for, or null once that is stopped or over. */
    get track(): string | null {
        return this.media?.url ?? this.c.music_get_track(this.name);
    }

    /** The track that began last and still sounds: perhaps one of a playlist, or a bridge. */
    get playing(): string | null {
        return this.c.music_get_playing(this.name) ?? this.tracks.heardUrl;
    }

    /** The media element of the current track, if it has one. */
    get media(): Media | null {
        return this.tracks.media ?? null;
    }

    get info(): MusicInfo {
        return this.tracks.describe(this.c.music_get_info(this.name));
    }

    /** Crossfades to a track once it is ready. The current track again changes only its level. */
    play(track: string | URL, options?: TrackPlayOptions): void {
        const { c, core, name, tracks } = this;
        const source = String(check("track", track, URL_KIND));
        const { route, ...rest } = someOptions(options, { route: [...MEDIA_ROUTES, "exact"] });
        c.music_stop_with(UNUSED_CHANNEL, rest);
        if (route !== "exact" && this.#isMedia(source, route, rest)) return tracks.play(source, route, rest);

        const isInherited = (rest.fadeInSeconds ?? -1) < 0;
        if (tracks.isHeard && isInherited && !rest.bridge)
            rest.fadeInSeconds = rest.crossfadeSeconds ?? CROSSFADE_SECONDS;
        tracks.noteExact();
        core.session.play(() => c.music_play(name, source, { ...rest, background: true }));
        tracks.handOver(
            rest,
            () => c.music_get_info(name).state === "playing" || c.music_get_playing(name) === rest.bridge,
        );
    }

    #isMedia(
        source: string,
        route: MediaRoute | undefined,
        { sync = "now", startFrame, marker, entryMarker, bridge, ignoreTransitions }: MusicOptions,
    ): boolean {
        const { c } = this;
        if (source === this.media?.url) return true;
        const isExact =
            sync !== "now" ||
            !!(startFrame || marker || entryMarker || bridge) ||
            (!route && !ignoreTransitions && c.music_has_transition(this.name, source)) ||
            c.track_exists(source) ||
            source === c.music_get_track(this.name);
        if (!route)
            return !isExact && COMPRESSED.test(source) && !c.clip_exists(source) && hasMedia(this.core);
        if (isExact && source !== c.music_get_track(this.name))
            refuse(
                `the route "${route}" cannot play a declared track, or keep sync or startFrame, a marker or a bridge`,
                'Use "exact".',
            );
        return !isExact;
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
        this.tracks.stop(typeof how === "number" ? { crossfadeSeconds: how } : someOptions(how));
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
        const channel = this.#channels.get(name) ?? new MusicChannel(this.core, name);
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
        for (const { tracks } of this.#channels.values()) tracks.stop({ crossfadeSeconds: seconds });
    }

    /** Holds every channel and every media element where it is. What is played meanwhile waits. */
    pauseAll(): void {
        this.c.music_set_paused(true);
    }

    resumeAll(): void {
        this.c.music_set_paused(false);
    }

    get isPaused(): boolean {
        return this.c.music_is_paused();
    }
}
