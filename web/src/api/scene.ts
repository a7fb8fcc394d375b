// Scenes: banks with a length and a timeline, rendered at once.
import { JSON_OPTIONS, JsonFile, type JsonOptions, type JsonSource } from "./bank.js";
import { allOptions, newSamples } from "../bindings/checks.js";
import type { Pcm } from "./clip.js";
import { Core } from "../core.js";
import type { Event } from "../generated/types.js";
import { loadModule, loadPart } from "../bindings/module.js";
import { FILES_OPTIONS, type FilesOptions, withFilesAt } from "../bindings/own_files.js";
import { RAW } from "./options.js";
import { decodeAudio } from "../audio_thread/stage.js";

const STEP_FRAMES = 8192;
const KINDS = ["marker", "line_started", "line_ended", "line_dropped", "beat"] as const;

export interface SceneFileOptions extends JsonOptions, FilesOptions {
    /** Called for each marker, line of dialogue and beat, once the scene is rendered. Its handles are stale. */
    onEvent?: (event: Event) => void;
}

/** Gives the samples that `bellcote render` gives. It needs no AudioContext and no gesture. */
export async function renderScene(source: JsonSource, given?: SceneFileOptions): Promise<Required<Pcm>> {
    const options = allOptions(given, { ...JSON_OPTIONS, ...FILES_OPTIONS, onEvent: "function" });
    const [module] = await withFilesAt(options.filesUrl, () =>
        Promise.all([loadModule(), loadPart("scenes")]),
    );
    const core = new Core(module, decodeAudio);
    await core.addPart("scenes");
    const { c } = core;
    const file = new JsonFile(core, source, options, "scene.json");
    const events: Event[] = [];
    const user = core.retain((event: Event) => events.push(event));
    const pcm = await file.run(() => {
        events.length = 0;
        const scene = c.scene_open(file.path, { [RAW]: file.raw } as object);
        try {
            core.address = c.scene_get_engine(scene);
            for (const kind of options.onEvent ? KINDS : [])
                c.subscribe(kind, core.addressOf("on_event"), user);
            const { sampleRate, channelCount } = c.get_status();
            const samples = newSamples(c.scene_get_frame_count(scene), channelCount);
            for (let at = 0; at < samples.length; at += STEP_FRAMES * channelCount) {
                const step = samples.subarray(at, at + STEP_FRAMES * channelCount);
                c.scene_render(scene, step, step.length / channelCount);
            }
            return { samples, sampleRate, channelCount };
        } finally {
            c.scene_close(scene);
        }
    }, "default");
    for (const event of events) options.onEvent?.(event);
    return pcm;
}
