// One playing of a clip or a cue.
import type { Bus } from "./bus.js";
import { countOf } from "../bindings/checks.js";
import type { Effect } from "./effect.js";
import type {
    EffectOptions,
    EndReason,
    Explanation,
    FadeCurve,
    LoopMode,
    Panning,
    Placement,
    Profile,
    Resampler,
    Route,
    Send,
    StreamInfo,
    TapOptions,
    VoiceInfo,
} from "../generated/types.js";
import { Handle } from "./handle.js";
import { follow, type Followed } from "./follow.js";
import { INHERIT, isState, type Point, SMOOTH } from "./options.js";
import { addProperties } from "./properties.js";
import type { Tap } from "./tap.js";

const ZERO = [0, 0, 0];

/**
 * A voice can end at any moment, so changing one that has ended is no error: the method returns false. A
 * method that takes `seconds` moves the value there on the audio clock, by default just slowly enough not to
 * click.
 */
export class Voice extends Handle {
    #ended: Promise<EndReason> | undefined;
    #unfollow: (() => void) | undefined;
    /** That of its cone, while it follows what has none. */
    #direction: Point = ZERO;

    /** Each of these four reads the target of any ramp, or 0 once the voice has ended. Assigning it calls its setter. */
    declare gain: number;
    declare rate: number;
    declare detune: number;
    declare pan: number;

    /** True until it ends, also while it is paused, waiting or virtual. */
    get isAlive(): boolean {
        return !this.core.isClosed && this.c.voice_is_alive(this);
    }

    /** Null once it has ended. */
    get info(): VoiceInfo | null {
        return this.isAlive ? this.c.voice_get_info(this) : null;
    }

    /** Of a voice whose clip is streamed or pushed. */
    get streamInfo(): StreamInfo {
        return this.c.voice_get_stream_info(this);
    }

    /** @internal */
    get isStreamed(): boolean {
        const info = this.core.orNull("state", () => this.streamInfo);
        return info !== null && info.state !== "ended";
    }

    /** Resolves with why it ended. If that was before this was first read, the reason is "finished". */
    get ended(): Promise<EndReason> {
        return (this.#ended ??= new Promise((resolve) => {
            if (this.isAlive)
                this.core.session.whenEnded(this, (event) => resolve(event?.reason ?? "stopped"));
            else resolve("finished");
        }));
    }

    /** The name of the cue that played it. Null for a plain clip, and once it has ended. */
    get cue(): string | null {
        return this.isAlive ? this.c.voice_get_cue(this) : null;
    }

    /** The key that it holds, if any. */
    get key(): string | null {
        return this.isAlive ? this.c.voice_get_key(this) : null;
    }

    get sends(): Required<Send>[] {
        return this.isAlive ? this.c.voice_list_sends(this) : [];
    }

    get routes(): Required<Route>[] {
        return this.isAlive ? this.c.voice_list_routes(this) : [];
    }

    get effects(): Effect[] {
        return this.isAlive ? this.c.voice_list_effects(this) : [];
    }

    /** Why it cannot be heard. */
    explain(): Explanation {
        return this.c.voice_explain(this);
    }

    /** Adds an effect before its gain and panning. It throws once the voice has ended, as does `addTap`. */
    addEffect(options: EffectOptions): Effect {
        return this.c.voice_add_effect(this, options);
    }

    /** Replaces its whole chain, as on a bus. */
    setEffects(effects: readonly EffectOptions[], seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_set_effects(this, effects, countOf(effects), seconds));
    }

    addTap(options?: TapOptions): Tap {
        return this.c.voice_add_tap(this, options);
    }

    #steer(call: () => void): boolean {
        const { isAlive } = this;
        if (isAlive) call();
        return isAlive;
    }

    /** Keeps it where an object is, with that object's direction and velocity, or with null leaves it at rest. */
    follow(target: Followed | null): boolean {
        const source = this.info?.source;
        this.#direction = source?.direction ?? ZERO;
        const unfollow =
            target === null
                ? undefined
                : follow(this.core.session, target, false, ({ position, forward, velocity }) =>
                      this.setPose(position, forward ?? this.#direction, velocity),
                  );
        if (!unfollow && this.#unfollow && source) this.setPose(source.position, source.direction);
        this.#unfollow?.();
        this.#unfollow = unfollow;
        return this.isAlive;
    }

    /** Fades out, and ends. */
    stop(seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_stop(this, seconds));
    }

    /** Like `stop`, with a fade that begins at a frame of the audio clock. */
    stopAt(frame: number, seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_stop_at(this, frame, seconds));
    }

    /** Lets it come to its end: its loops play out, its sequences move on, and its envelopes are released. */
    release(): boolean {
        return this.#steer(() => this.c.voice_release(this));
    }

    /** Like `release`, from a frame of the audio clock. Only the first release counts. */
    releaseAt(frame: number): boolean {
        return this.#steer(() => this.c.voice_release_at(this, frame));
    }

    /** Gives it a value of its own for a dial. A number eases, by default in the dial's time, and a state does not. */
    setDial(name: string, value: number | string, seconds = INHERIT): boolean {
        return this.#steer(() =>
            isState(name, value)
                ? this.c.voice_set_dial_state(this, name, value)
                : this.c.voice_set_dial(this, name, value, seconds),
        );
    }

    /** Takes its own value away, so that it follows the dial again. */
    clearDial(name: string): boolean {
        return this.#steer(() => this.c.voice_clear_dial(this, name));
    }

    /** Its own value or else the dial's, as of the last update. A state is its index. Null once it has ended. */
    getDial(name: string): number | null {
        return this.isAlive ? this.c.voice_get_dial(this, name) : null;
    }

    /** Moves the start of a voice that has yet to start. */
    startAt(frame: number): boolean {
        return this.#steer(() => this.c.voice_start_at(this, frame));
    }

    pause(seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_set_paused(this, true, seconds));
    }

    resume(seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_set_paused(this, false, seconds));
    }

    /** Crossfades over `seconds` to another place in the clip. */
    seek(positionSeconds: number, seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_seek(this, positionSeconds, seconds));
    }

    /** A loop point that is left out is the one that the file names, or else that end of the clip. */
    setLoop(loop: boolean, startSeconds = -1, endSeconds = -1): boolean {
        return this.#steer(() => this.c.voice_set_loop(this, loop, startSeconds, endSeconds));
    }

    setLoopMode(mode: LoopMode): boolean {
        return this.#steer(() => this.c.voice_set_loop_mode(this, mode));
    }

    setGain(gain: number, seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_set_gain(this, gain, seconds));
    }

    /** Speed and pitch together. */
    setRate(rate: number, seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_set_rate(this, rate, seconds));
    }

    setDetune(cents: number, seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_set_detune(this, cents, seconds));
    }

    /** Multiplies the voice's own gain and rate, whose ramps run on undisturbed. */
    setScale(gain: number, rate: number): boolean {
        return this.#steer(() => this.c.voice_set_scale(this, gain, rate));
    }

    /** From -1 at the left to 1 at the right. */
    setPan(pan: number, seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_set_pan(this, pan, seconds));
    }

    /** Puts it in the world. The sound glides there until the next update. */
    setPosition(position: Point): boolean {
        return this.#steer(() => this.c.voice_set_position(this, position));
    }

    /** Like `setPosition`, with the direction of its cone and its velocity. */
    setPose(position: Point, direction: Point = ZERO, velocity: Point = ZERO): boolean {
        return this.#steer(() => {
            this.c.voice_set_pose(this, position, direction, velocity);
            this.#direction = direction;
        });
    }

    /** From 0, in the open, to 1, fully blocked. */
    setOcclusion(occlusion: number, seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_set_occlusion(this, occlusion, seconds));
    }

    /** With null it returns to the engine's default profile. */
    setProfile(profile: Profile | null): boolean {
        return this.#steer(() => this.c.voice_set_profile(this, profile));
    }

    setPanning(panning: Panning): boolean {
        return this.#steer(() => this.c.voice_set_panning(this, panning));
    }

    setResampler(resampler: Resampler): boolean {
        return this.#steer(() => this.c.voice_set_resampler(this, resampler));
    }

    setPlacement(placement: Placement): boolean {
        return this.#steer(() => this.c.voice_set_placement(this, placement));
    }

    setPriority(priority: number): boolean {
        return this.#steer(() => this.c.voice_set_priority(this, priority));
    }

    /** The curve of the stops that follow. */
    setFadeCurve(curve: FadeCurve): boolean {
        return this.#steer(() => this.c.voice_set_fade_curve(this, curve));
    }

    /** A voice that held the key plays on without it. */
    setKey(key: string | null): boolean {
        return this.#steer(() => this.c.voice_set_key(this, key));
    }

    setBus(bus: Bus | string, seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_set_bus(this, bus, seconds));
    }

    /** Replaces the copies of it that go to other buses. One that is `preFader` ignores distance. */
    setSends(sends: readonly Send[], seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_set_sends(this, sends, countOf(sends), seconds));
    }

    /** Routes shares of its sound to up to four other buses. The rest goes to its own. */
    setRoutes(routes: readonly Route[], seconds = SMOOTH): boolean {
        return this.#steer(() => this.c.voice_set_routes(this, routes, countOf(routes), seconds));
    }

    /** Gives it an entity's pose in every update, until the entity is detached. */
    followEntity(entity: number): boolean {
        return this.#steer(() => this.c.voice_follow_entity(this, entity));
    }
}

addProperties(
    Voice,
    ["gain", "rate", "detune", "pan"],
    ({ info }, name) => info?.[name === "detune" ? "detuneCents" : name] ?? 0,
);
