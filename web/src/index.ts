// Bellcote, a game audio engine. Importing it fetches and makes nothing.
export { open } from "./engine.js";
export { BellcoteError } from "./error.js";
export { bleep, INHERIT, SMOOTH } from "./options.js";
export { serve } from "./remote.js";
export { renderScene } from "./scene.js";

export type { BankOptions, JsonOptions, JsonSource, Problem } from "./bank.js";
export type { Buses, Snapshots } from "./bus.js";
export type { ClipDraft, Clips, FileSource, LoadOptions, Pcm, PushQueue } from "./clip.js";
export type { Cues, TakeFiles, TakeMatch } from "./cues.js";
export type { EffectBlock, EffectProcessor } from "./effect.js";
export type { Engine, OpenOptions } from "./engine.js";
export type { ErrorCode } from "./error.js";
export type * from "./generated/types.js";
export type * from "./handles.js";
export type { Media, MediaOptions, MediaRoute } from "./media.js";
export type { Music, MusicChannel, StingerOptions, StopOptions, TrackPlayOptions } from "./music.js";
export type { InputOptions, Microphone, MicrophoneOptions, Outlet } from "./nodes.js";
export type { Followed, Point, Vector } from "./options.js";
export type { Server } from "./remote.js";
export type { Events } from "./session.js";
export type { Device, StageOptions } from "./stage.js";
export type { Dials, Entities, Footsteps, Regions } from "./world.js";
