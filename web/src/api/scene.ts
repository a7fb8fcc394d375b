// Scenes: banks with a length and a timeline, rendered at once.
import { JSON_OPTIONS, JsonFile, type JsonOptions, type JsonSource } from "./bank.js";
import { allOptions, newSamples } from "../bindings/checks.js";
import type { Pcm } from "./clip.js";
import { Core } from "../core.js";
import { loadScenesModule } from "../bindings/module.js";
import { RAW } from "./options.js";
import { decodeAudio } from "../audio_thread/stage.js";

const STEP_FRAMES = 8192;

/** Gives the samples that `bellcote render` gives. It needs no AudioContext and no gesture. */
export async function renderScene(source: JsonSource, options?: JsonOptions): Promise<Required<Pcm>> {
    const core = new Core(await loadScenesModule(), decodeAudio);
    const { c } = core;
    const file = new JsonFile(core, source, allOptions(options, JSON_OPTIONS), "scene.json");
    return file.run(() => {
        const scene = c.scene_open(file.path, { [RAW]: file.raw } as object);
        try {
            core.address = c.scene_get_engine(scene);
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
}
