// One effect in the chain of a bus or a voice.
import { check } from "../bindings/checks.js";
import type { EffectOptions, Parameter } from "../generated/types.js";
import { Handle } from "./handle.js";
import { RAW, SMOOTH } from "./options.js";

/** What a custom effect works on: 128 frames. The arrays last only for the call. */
export interface EffectBlock {
    /** To change in place. */
    readonly channels: readonly Float32Array[];
    /** Null if there is none, or if it is silent. */
    readonly sideChain: readonly Float32Array[] | null;
    /** 16384 floats of this effect's own. All zero at first, and after each reset. */
    readonly state: Float32Array;
    /** The four ramped values, at the first frame of this block. */
    readonly values: Float32Array;
    /** And at the first frame of the next. */
    readonly nextValues: Float32Array;
    readonly sampleRate: number;
    readonly inputIsSilent: boolean;
}

/** Runs on the audio thread, and must not keep the block or its arrays, which are reused. It returns true while its state still holds sound. */
export type EffectProcessor = (block: EffectBlock) => boolean | void;

export class Effect extends Handle {
    get options(): Required<EffectOptions> {
        return this.c.effect_get_options(this);
    }

    /** The value that a number was last set to. */
    get(parameter: Parameter): number {
        return this.c.effect_get(this, parameter);
    }

    /** Moves one number. One that does not ramp, such as a reverb's decay, crossfades to a new effect. */
    set(parameter: Parameter, value: number, seconds = SMOOTH): void {
        this.c.effect_set(this, parameter, value, seconds);
    }

    /** Changes the options that are given. With another `type`, the rest take that type's defaults. */
    configure(changes: Partial<EffectOptions>, seconds = SMOOTH): void {
        const present: EffectOptions = this.options;
        if (check("changes", changes, "object").processor) Reflect.deleteProperty(present, RAW);
        const { type = present.type } = changes;
        this.c.effect_set_options(
            this,
            { ...(type === present.type ? present : { name: present.name }), ...changes, type },
            seconds,
        );
    }

    /** Moves it to `index` in its chain. It keeps its state. */
    move(index: number): void {
        this.c.effect_move(this, index);
    }

    /** Takes it out, and lets its tail ring for at most 4 s. */
    remove(seconds = SMOOTH): void {
        this.c.effect_remove(this, seconds);
    }
}
