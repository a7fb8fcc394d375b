// Music: channels that each play one track at a time, with crossfades, beats, stingers, stems and playlists.
import { check, checkRange, someOptions } from "../bindings/checks.js";
import type { Core } from "../core.js";
import { refuse } from "../bindings/error.js";
import { CROSSFADE_SECONDS, MAX_SECONDS } from "../generated/constants.js";
import type { MusicInfo, MusicOptions, Stem, Sync, TrackOptions } from "../generated/types.js";
import { Section } from "./handle.js";
import { needsBrowser, type UrlList, urlsOf } from "../loading/formats.js";
import { elementCanFetch, Media, MEDIA_ROUTES, type MediaRoute } from "../media/media.js";
import { SMOOTH } from "./options.js";
import { guardFields } from "./properties.js";

/** Files always open in the background here, and a bad one fires "music_failed", or with no handler "error". */
export interface TrackPlayOptions extends Omit<MusicOptions, "background"> {
    /**
     * "exact" is the engine's own stream, with loop points, no gap and timing to the sample. The others play a
     * URL through a media element. The default is "exact". But the engine would hold all of an AAC or WebM file,
     * so for one of those it is "graph", if there can be an element and the change needs no exact timing,
     * marker, bridge or transition.
     */
    route?: MediaRoute | "exact";
}

type Source = string | URL | UrlList;

/** Each of its files may be a list of formats to choose from. */
export interface TrackDeclaration extends Omit<TrackOptions, keyof TrackFiles>, TrackFiles {}

interface TrackFiles {
    /** A clip's name, or else a file. */
    source?: Source | null;
    /** It plays once before `source`, with no gap. */
    intro?: Source | null;
    /** They share one sample rate, all take the first one's loop, and stay in phase to the frame. */
    stems?: readonly (Omit<Stem, "source"> & { source: Source })[] | null;
    /** One for each stem, in their order and of one length and rate. */
    stemIntros?: readonly (Source | null)[] | null;
    /** Tracks that play once each, one after another. */
    playlist?: readonly Source[] | null;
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

/**
 * A track is named by what `declareTrack` called it, or else by a clip's name, or else by a URL. A list of
 * formats goes by its first URL.
 */
export class MusicChannel extends Section {
    /** Oldest first. */
    #media: Media[] = [];
    /** The last play, if an element may yet take its place. */
    #undecided: { urls: string[]; options: MusicOptions } | undefined;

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
    play(track: Source, options?: TrackPlayOptions): void {
        const { c, core, name } = this;
        const urls = urlsOf("track", track);
        const [source] = urls;
        const { route, ...rest } = someOptions(options, { route: [...MEDIA_ROUTES, "exact"] });
        const full: MusicOptions = { ...rest, background: true };
        if (source === this.track && route === "exact" && this.media) full.restart = true;
        if (source === this.track && !full.restart)
            return core.session.play(() => c.music_play(name, source, full));
        const mayTakeElement = route !== "exact" && this.#allowsElement(urls, route, full);
        const takesElement = mayTakeElement && (!!route || urls.every(needsBrowser));
        if (takesElement) this.#playMedia(urls, route, full);
        else if (urls.length > 1) this.#playList(urls, full);
        else core.session.play(() => c.music_play(name, source, full));
        this.#undecided = mayTakeElement && !takesElement ? { urls, options: full } : undefined;
    }

    /** @internal Gives an element to a track that is loading from `path`, which the engine cannot stream. */
    reconsider(path: string): void {
        const { urls, options } = this.#undecided ?? {};
        if (!urls || path !== this.core.lists.pathOf("track", urls)) return;
        this.#undecided = undefined;
        const { state, gain } = this.info;
        if (this.track === urls[0] && state !== "playing")
            this.#playMedia(urls, undefined, { ...options, gain, restart: true });
    }

    #playList(urls: string[], options: MusicOptions): void {
        const { c, core, name } = this;
        const clip = c.clip_load(core.lists.pathOf("track", urls), { stream: true, background: true });
        try {
            core.session.play(() => c.music_play_clip(name, urls[0], clip, options));
        } finally {
            clip.release();
        }
    }

    #allowsElement(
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
            core.session.state.device !== "missing" &&
            !c.clip_exists(source) &&
            urls.every((url) => elementCanFetch(core, url)) &&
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
    playStinger(track: Source, options?: StingerOptions): void {
        const source = this.core.lists.pathOf("track", track);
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
        core.onElementSuggested = (path) => {
            if (core.isClosed) return;
            for (const channel of this.#channels.values()) channel.reconsider(path);
            core.loads.abortUnwanted();
        };
    }

    /** A channel is made on first use. */
    channel(name: string): MusicChannel {
        this.c.music_get_info(check("name", name, "string"));
        const channel = this.#channels.get(name) ?? guardFields(new MusicChannel(this.core, name));
        this.#channels.set(name, channel);
        return channel;
    }

    /** Names a playlist, or a track that has a tempo, an intro, markers, transitions or stems. */
    declareTrack(name: string, options: TrackDeclaration): void {
        // C's own check names whatever else is wrong.
        const adapt = (value: unknown, field: string): unknown =>
            Array.isArray(value) || value instanceof URL ? this.core.lists.pathOf(field, value) : value;
        const each = <T>(list: readonly T[] | null | undefined, change: (item: T) => unknown) =>
            Array.isArray(list) ? list.map(change) : list;
        const { source, intro, stems, stemIntros, playlist } = someOptions(options);
        this.c.track_declare(name, {
            ...options,
            source: adapt(source, "source"),
            intro: adapt(intro, "intro"),
            stems: each(stems, (stem) =>
                stem?.source ? { ...stem, source: adapt(stem.source, "source") } : stem,
            ),
            stemIntros: each(stemIntros, (one) => adapt(one, "an intro")),
            playlist: each(playlist, (one) => adapt(one, "a track")),
        } as TrackOptions);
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
