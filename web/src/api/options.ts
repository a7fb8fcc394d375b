// Options that are written differently in JavaScript than in C.
import { check, show } from "../bindings/checks.js";
import { refuse } from "../bindings/error.js";
import { INHERITED, SMOOTH_SECONDS } from "../generated/constants.js";
import type { EffectOptions, Layer, PlayOptions, Wave } from "../generated/types.js";

export interface Vector {
    x: number;
    y: number;
    z: number;
}

/** A point or a direction. Without `z` it is 0. Any other properties are ignored. */
export type Point = { readonly x: number; readonly y: number; readonly z?: number } | readonly number[];

/** By each dial's name, a number or one of its states. */
export type DialValues = Readonly<Record<string, number | string | undefined>>;

export interface PlayOptionsExtras {
    /** Short for `source.position` with the placement "world". Likewise `pan` implies "panned". */
    position?: Point;
}

export interface EffectOptionsExtras {
    /** Custom: the name that a module gave to `registerBellcoteEffect`. */
    processor?: string;
}

/** The time for a change without a click, in seconds: 10 ms, or at once where nothing could click. */
export const SMOOTH = SMOOTH_SECONDS;

/** In place of a number: whatever was declared, or the default rules say. */
export const INHERIT = INHERITED;

/** Under this key, options carry the fields that hold addresses. */
export const RAW = Symbol();

/** Under this key, options that lie deep in others carry the way to them, for errors to name. */
export const PATH = Symbol();

/** The floats of state that each custom effect has. */
export const STATE_COUNT = 16384;

/** FNV-1a. A custom effect reaches the worklet as this number, which is too small to be boxed. */
export function processorId(name: string): number {
    let hash = 0x811c9dc5;
    for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
    return hash >>> 2;
}

export function isState(dial: string, value: number | string): value is string {
    return typeof check(`the dial ${show(dial)}`, value, "number or string") === "string";
}

export function adaptPlay({ position, ...options }: PlayOptions): object {
    if (position !== undefined)
        options.source = { ...check("source", options.source ?? {}, "object"), position };
    options.placement ??= options.source?.position
        ? "world"
        : options.pan === undefined
          ? undefined
          : "panned";
    if (options.dials === undefined || options.dials === null) return options;
    const dials = Object.entries(check("dials", options.dials, "object")).flatMap(([dial, value]) =>
        value === undefined ? [] : { dial, [isState(dial, value) ? "state" : "value"]: value },
    );
    return { ...options, dials };
}

export function adaptEffect({ processor, ...options }: EffectOptions, process: number): object {
    if (options.type !== "custom" && processor !== undefined) refuse("only a custom effect has a processor");
    if (options.type !== "custom" || RAW in options) return options;
    if (typeof processor !== "string") refuse("a custom effect needs the name of its processor");
    return { ...options, [RAW]: { process, user: processorId(processor), stateBytes: 4 * STATE_COUNT } };
}

/** The five-number bleep, as a layer of a recipe: a linear sweep with no attack and an exponential decay. */
export function bleep(wave: Wave, startHz: number, endHz: number, gain: number, seconds: number): Layer {
    return { wave, startHz, endHz, gain, seconds, sweep: "linear", attackSeconds: 0, decay: "exponential" };
}
