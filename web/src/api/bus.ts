// Buses, and the snapshots that blend their settings.
import { countOf } from "../bindings/checks.js";
import type { Effect } from "./effect.js";
import type {
    BusInfo,
    BusOptions,
    ClockInfo,
    EffectOptions,
    Send,
    SnapshotInfo,
    SnapshotOptions,
    TapOptions,
} from "../generated/types.js";
import { Handle, Section } from "./handle.js";
import { SMOOTH } from "./options.js";
import { addProperties } from "./properties.js";
import type { Tap } from "./tap.js";
import type { Voice } from "./voice.js";

/** A submix. Sound goes through its trim, effects, wet and dry, mute, pre-fader sends and volume. */
export class Bus extends Handle {
    /** Each of these five reads the target of any ramp. Assigning it calls its setter. */
    declare volume: number;
    declare userVolume: number;
    declare muted: boolean;
    declare paused: boolean;
    declare rate: number;

    /** Null once it has been removed. */
    get name(): string | null {
        return this.c.bus_get_name(this);
    }

    get info(): BusInfo {
        return this.c.bus_get_info(this);
    }

    get sends(): Required<Send>[] {
        return this.c.bus_list_sends(this);
    }

    /** Every voice on it or under it. */
    get voices(): Voice[] {
        return this.c.bus_list_voices(this);
    }

    /** In their order. */
    get effects(): Effect[] {
        return this.c.bus_list_effects(this);
    }

    setVolume(volume: number, seconds = SMOOTH): void {
        this.c.bus_set_volume(this, volume, seconds);
    }

    /** The player's slider. It multiplies all that starts under this bus, and nothing else changes it. */
    setUserVolume(volume: number, seconds = SMOOTH): void {
        this.c.bus_set_user_volume(this, volume, seconds);
    }

    /** It keeps its volume, and its fades, effects and voices run on. */
    setMuted(muted: boolean, seconds = SMOOTH): void {
        this.c.bus_set_muted(this, muted, seconds);
    }

    /** Stops the clock of all that is under it, or lets it go on. */
    setPaused(paused: boolean, seconds = SMOOTH): void {
        this.c.bus_set_paused(this, paused, seconds);
    }

    /** Scales the clock of all that is under it: 0.5 is slow motion. */
    setRate(rate: number, seconds = SMOOTH): void {
        this.c.bus_set_rate(this, rate, seconds);
    }

    get clock(): ClockInfo {
        return this.c.bus_get_clock(this);
    }

    /** The gain before the effects. */
    setTrim(trim: number, seconds = SMOOTH): void {
        this.c.bus_set_trim(this, trim, seconds);
    }

    /** The gain of the chain's output. */
    setWet(wet: number, seconds = SMOOTH): void {
        this.c.bus_set_wet(this, wet, seconds);
    }

    /** The gain of the sound that goes round the chain. */
    setDry(dry: number, seconds = SMOOTH): void {
        this.c.bus_set_dry(this, dry, seconds);
    }

    setParent(parent: Bus | string, seconds = SMOOTH): void {
        this.c.bus_set_parent(this, parent, seconds);
    }

    /** Fades a send in, or moves the one that is there. */
    setSend(to: Bus | string, gain: number, preFader = false, seconds = SMOOTH): void {
        this.c.bus_set_send(this, to, gain, preFader, seconds);
    }

    removeSend(to: Bus | string, seconds = SMOOTH): void {
        this.c.bus_remove_send(this, to, seconds);
    }

    /** Adds an effect at the end of its chain. */
    addEffect(options: EffectOptions): Effect {
        return this.c.bus_add_effect(this, options);
    }

    /** Replaces its whole chain, all or nothing. An effect of the same name, or else type, keeps its state. */
    setEffects(effects: readonly EffectOptions[], seconds = SMOOTH): void {
        this.c.bus_set_effects(this, effects, countOf(effects), seconds);
    }

    /** The effect of that name. */
    effect(name: string): Effect {
        return this.c.bus_find_effect(this, name);
    }

    /** Turns this bus down by `depthDb` while `under` sounds, with a compressor that can be tuned. */
    duck(under: Bus | string, depthDb: number): Effect {
        return this.c.bus_duck(this, under, depthDb);
    }

    addTap(options?: TapOptions): Tap {
        return this.c.bus_add_tap(this, options);
    }

    /** Stops every voice on it or under it. */
    stopVoices(seconds = SMOOTH): void {
        this.c.bus_stop_voices(this, seconds);
    }

    /** It fails with the code "in_use" while anything refers to the bus. */
    remove(): void {
        this.c.bus_remove(this);
    }
}

addProperties(Bus, ["volume", "userVolume", "muted", "paused", "rate"], ({ info }, name) => info[name]);

/** Every engine has "master", with "sfx", "music", "ui" and "voice" under it. */
export class Buses extends Section {
    get(name: string): Bus {
        return this.c.bus_find(name);
    }

    /** Each comes after its parent. */
    list(): Bus[] {
        return this.c.list_buses();
    }

    create(name: string, parent: Bus | string = "master"): Bus {
        return this.c.bus_create(name, parent);
    }

    /** Makes the whole graph match a description, or changes nothing. Effects that stay keep their state. */
    replace(buses: readonly BusOptions[]): void {
        this.c.buses_replace(buses, countOf(buses));
    }

    /** Like `replace`, but buses that are left out stay as they are. */
    merge(buses: readonly BusOptions[]): void {
        this.c.buses_merge(buses, countOf(buses));
    }
}

/** A set of mix values, such as "underwater", that blends in by its weight. */
export class Snapshot extends Handle {
    /** Assigning it calls `setWeight`. */
    declare weight: number;

    get name(): string | null {
        return this.c.snapshot_get_name(this);
    }

    get info(): SnapshotInfo {
        return this.c.snapshot_get_info(this);
    }

    /** From 0 to 1. */
    setWeight(weight: number, seconds = SMOOTH): void {
        this.c.snapshot_set_weight(this, weight, seconds);
    }

    remove(seconds = SMOOTH): void {
        this.c.snapshot_remove(this, seconds);
    }
}

addProperties(Snapshot, ["weight"], ({ info }) => info.weight);

export class Snapshots extends Section {
    get(name: string): Snapshot {
        return this.c.snapshot_find(name);
    }

    list(): Snapshot[] {
        return this.c.list_snapshots();
    }

    create(options: SnapshotOptions): Snapshot {
        return this.c.snapshot_create(options);
    }
}
