// Music: channels that each play one track at a time, with crossfades, beats, stingers and stems.
import type { Core } from "./core.js";
import type { MusicInfo, MusicOptions, Sync, TrackOptions } from "./generated/types.js";
import { Section } from "./handle.js";
import { SMOOTH } from "./options.js";

const CROSSFADE_SECONDS = 1.2;

/** Files always open in the background here, and a bad one fires "music_failed", or with no handler "error". */
export type TrackPlayOptions = Omit<MusicOptions, "background">;

/** A track is named by what `declareTrack` called it, or else by a clip's name, or else by a URL. */
export class MusicChannel extends Section {
    /** @internal */
    constructor(
        core: Core,
        readonly name: string,
    ) {
        super(core);
    }

    /** The track that it was last asked for, or null once that is stopped or over. */
    get current(): string | null {
        return this.c.music_current(this.name);
    }

    get info(): MusicInfo {
        return this.c.music_get_info(this.name);
    }

    /** Crossfades to a track once it is ready. The current track again changes only its level. */
    play(track: string, options?: TrackPlayOptions): void {
        this.core.session.play(() => this.c.music_play(this.name, track, { ...options, background: true }));
    }

    /** Plays a track once over the channel's own, in time with it. */
    playStinger(track: string, options?: TrackPlayOptions): void {
        this.core.session.play(() =>
            this.c.music_play_stinger(this.name, track, { ...options, background: true }),
        );
    }

    /** Fades out over some seconds, or as the options' `sync`, `startFrame`, `crossfadeSeconds` and `curve` say. */
    stop(how: number | TrackPlayOptions = CROSSFADE_SECONDS): void {
        if (typeof how === "number") this.c.music_stop(this.name, how);
        else this.c.music_stop_with(this.name, how);
    }

    seek(positionSeconds: number, seconds = SMOOTH): void {
        this.c.music_seek(this.name, positionSeconds, seconds);
    }

    /** Moves the gain of a stem of the current track. */
    setStem(stem: string, gain: number, seconds = SMOOTH): void {
        this.c.music_set_stem(this.name, stem, gain, seconds);
    }

    getStem(stem: string): number {
        return this.c.music_get_stem(this.name, stem);
    }

    /** The next beat or bar that a play made now can reach: a `startFrame` for any sound. */
    nextFrame(sync: Sync): number {
        return this.c.music_get_next_frame(this.name, sync);
    }
}

/** It is itself the channel named "music". */
export class Music extends MusicChannel {
    /** A channel is made on first use. */
    channel(name: string): MusicChannel {
        return new MusicChannel(this.core, name);
    }

    /** Names a track that has a tempo, loop points or stems. */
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

    /** Whether every channel is held where it is. */
    get paused(): boolean {
        return this.c.music_is_paused();
    }

    set paused(paused: boolean) {
        this.c.music_set_paused(paused);
    }
}
