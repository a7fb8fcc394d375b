// The class for each of the C API's handles, under its name.
export { Bank } from "./bank.js";
export { Bus, Snapshot } from "./bus.js";
export { Clip, Pack } from "./clip.js";
export { Speech } from "./dialogue.js";
export { Effect } from "./effect.js";
export { Tap } from "./tap.js";
export { Voice } from "./voice.js";
