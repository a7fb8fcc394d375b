// The audio thread's script: the mixer's node, and the nodes by which other sound enters and leaves it.
//
// No `process` may allocate or post. So it uses only views that were made ahead, no closure and no iterator, and
// handles no sample as a number, which JavaScript may box. All else is done in answer to a message.
import type { EffectProcessor } from "../api/effect.js";
import { processorId } from "../api/options.js";
import { processors } from "./render/custom_effects.js";
import { Inlet, MixerProcessor, Outlet } from "./render/nodes.js";

declare function registerProcessor(name: string, processor: new (options: never) => object): void;

Object.assign(globalThis, {
    registerBellcoteEffect: (name: string, process: EffectProcessor) =>
        void processors.set(processorId(name), process),
});
registerProcessor("bellcote", MixerProcessor);
registerProcessor("bellcote-inlet", Inlet);
registerProcessor("bellcote-outlet", Outlet);
