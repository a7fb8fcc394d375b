// Bellcote, a game audio engine. Importing it fetches and makes nothing.
export { open } from "./api/engine.js";
export { BellcoteError } from "./bindings/error.js";
export { bleep, INHERIT, SMOOTH } from "./api/options.js";
export { serve } from "./audio_thread/remote.js";
export { renderScene } from "./api/scene.js";
/** @internal */
export { host } from "./bindings/host.js";

export type { BankOptions, JsonOptions, JsonSource, Problem } from "./api/bank.js";
export type { Buses, Snapshots } from "./api/bus.js";
export type { ClipDraft, Clips, FileSource, LoadOptions, Pcm, PushQueue } from "./api/clip.js";
export type { Cues, TakeFiles, TakeMatch } from "./api/cues.js";
export type { Dialogue, SayingOptions } from "./api/dialogue.js";
export type { FileMap } from "./loading/file_map.js";
export type { Followed } from "./api/follow.js";
export type { SceneFileOptions } from "./api/scene.js";
export type { SpriteOptions, Sprites } from "./api/sprites.js";
export type { EffectBlock, EffectProcessor } from "./api/effect.js";
export type { Engine, OpenOptions } from "./api/engine.js";
export type { ErrorCode } from "./bindings/error.js";
export type { FilesOptions } from "./bindings/own_files.js";
export type { HttpOptions } from "./loading/http.js";
export type * from "./generated/types.js";
export type * from "./api/handles.js";
export type { UrlList } from "./loading/formats.js";
export type { Media, MediaOptions, MediaRoute } from "./media/media.js";
export type {
    Music,
    MusicChannel,
    SkipOptions,
    StingerOptions,
    StopOptions,
    TrackDeclaration,
    TrackPlayOptions,
} from "./api/music.js";
export type { InputOptions, Microphone, MicrophoneOptions, Outlet } from "./api/nodes.js";
export type { DialValues, Point, Vector } from "./api/options.js";
export type { NodeKinds, NodeSettings, SoundNode, Variation } from "./api/tree.js";
export type { Server } from "./audio_thread/remote.js";
export type { Events } from "./session.js";
export type { Device, StageOptions } from "./audio_thread/stage.js";
export type { Dials, Entities, Footsteps, Regions } from "./api/world.js";
