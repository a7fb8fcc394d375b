// Runs the game's own effects. Each block is copied to one place and back, so that the same views serve for all.
import type { EffectBlock, EffectProcessor } from "../../api/effect.js";
import { STATE_COUNT } from "../../api/options.js";
import type { Wasm } from "../../bindings/wasm.js";
import { customBlockAt } from "../../generated/offsets.js";
import { BLOCK_FRAMES } from "../ring.js";
import { MAX_CHANNELS, Planes } from "./planes.js";
import { sampleRate } from "./scope.js";

const VALUE_COUNT = 4;
// Nothing says when an effect has gone, so past this many the views of all states are dropped.
const MAX_STATE_VIEWS = 4096;

/** By processorId, for all the nodes of one AudioContext. */
export const processors = new Map<number, EffectProcessor>();

/** The block that a processor is given. */
export class Block implements EffectBlock {
    channels: readonly Float32Array[] = [];
    sideChain: readonly Float32Array[] | null = null;
    state: Float32Array = new Float32Array();
    values = this.state;
    nextValues = this.state;
    sampleRate = sampleRate;
    inputIsSilent = false;
    /** Where it starts in the render quantum, which it may run past. */
    offset = 0;
}

/** For each count, a list of so many of the channels. */
const prefixesOf = ({ channels }: Planes) =>
    Array.from({ length: MAX_CHANNELS + 1 }, (_, count) => channels.slice(0, count));

export class CustomEffects {
    readonly #block = new Block();
    readonly #samples: Planes;
    readonly #sideChain: Planes;
    readonly #values: Planes;
    /** Stands in for a state that has no view yet. */
    readonly #spareState: Planes;
    readonly #states = new Map<number, Float32Array>();
    #channelLists: Float32Array[][] = [];
    #sideChainLists: Float32Array[][] = [];
    #unviewedState = 0;
    /** What processors have thrown, until it is told. */
    readonly thrown: unknown[] = [];

    constructor(readonly wasm: Wasm) {
        this.#samples = new Planes(wasm, MAX_CHANNELS, BLOCK_FRAMES);
        this.#sideChain = new Planes(wasm, MAX_CHANNELS, BLOCK_FRAMES);
        this.#values = new Planes(wasm, 2, VALUE_COUNT);
        this.#spareState = new Planes(wasm, 1, STATE_COUNT);
    }

    /** Makes the views that `process` will need. */
    refresh(): void {
        if (this.#samples.refresh()) {
            for (const planes of [this.#sideChain, this.#values, this.#spareState]) planes.refresh();
            this.#channelLists = prefixesOf(this.#samples);
            this.#sideChainLists = prefixesOf(this.#sideChain);
            [this.#block.values, this.#block.nextValues] = this.#values.channels;
            this.#states.clear();
        }
        const address = this.#unviewedState;
        if (!address) return;
        if (this.#states.size === MAX_STATE_VIEWS) this.#states.clear();
        this.#states.set(address, this.wasm.floats(address, STATE_COUNT));
        this.#unviewedState = 0;
    }

    #copy(to: number, from: number, floatCount: number): void {
        this.wasm.allFloats.copyWithin(to >>> 2, from >>> 2, (from >>> 2) + floatCount);
    }

    /** `at` is the address of a bell_custom_block. */
    process(at: number, offset: number): boolean {
        const { wasm } = this;
        const id = wasm.word(at + customBlockAt.user);
        const processor = processors.get(id);
        if (!processor) return false;
        const samples = wasm.word(at + customBlockAt.samples);
        const channelCount = wasm.word(at + customBlockAt.channelCount);
        const sideChain = wasm.word(at + customBlockAt.sideChain);
        const sideChainCount = sideChain && wasm.word(at + customBlockAt.sideChainChannelCount);
        const state = wasm.word(at + customBlockAt.state);
        const stateView = this.#states.get(state);

        const block = this.#block;
        block.channels = this.#channelLists[channelCount];
        block.sideChain = sideChain ? this.#sideChainLists[sideChainCount] : null;
        block.state = stateView ?? this.#spareState.channels[0];
        block.inputIsSilent = wasm.word(at + customBlockAt.inputIsSilent) !== 0;
        block.offset = offset;
        this.#copy(this.#samples.address, samples, channelCount * BLOCK_FRAMES);
        this.#copy(this.#sideChain.address, sideChain, sideChainCount * BLOCK_FRAMES);
        this.#copy(this.#values.address, at + customBlockAt.values, 2 * VALUE_COUNT);
        if (!stateView) this.#copy(this.#spareState.address, (this.#unviewedState = state), STATE_COUNT);
        try {
            const holdsSound = processor(block) === true;
            this.#copy(samples, this.#samples.address, channelCount * BLOCK_FRAMES);
            if (!stateView) this.#copy(state, this.#spareState.address, STATE_COUNT);
            return holdsSound;
        } catch (thrown) {
            // The exception must not unwind through the mixer. From here on the effect is bypassed.
            processors.delete(id);
            this.thrown.push(thrown);
            return false;
        }
    }
}
