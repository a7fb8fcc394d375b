// Audio sprites: many sounds in one file, with JSON that says where each is.
//
// The file is decoded once, and each sprite is cut out as a clip of its own. A range of one shared clip would keep the
// silence between them, and a resampler would read past its edges.
import { someOptions, URL_KIND } from "../bindings/checks.js";
import { BellcoteError, refuse } from "../bindings/error.js";
import type { CueOptions, DecoderInfo } from "../generated/types.js";
import { readWhole } from "../loading/fetch_cache.js";
import { nextTask } from "../loading/next_task.js";
import { jsonBytes, type JsonSource } from "./bank.js";
import { type Clip, type FileSource, locate, type Pcm } from "./clip.js";
import type { Engine } from "./engine.js";
import { guardFields } from "./properties.js";
import { readSheet, type Sprite, urlsOfResources } from "./sprite_sheet.js";

/** The options of a cue hold for every sprite. */
export interface SpriteOptions extends Omit<CueOptions, "takes" | "recipe" | "sound" | "loop"> {
    /** The audio, in place of the files that the JSON names: for URLs that a bundler has changed. */
    source?: FileSource;
    /** For JSON that is given: the URL that its paths are relative to. Default: beside the page. */
    url?: string | URL;
}

/** The cues that one file of sprites has declared. */
export interface Sprites {
    readonly names: readonly string[];
    /** Removes them, but for any that have been declared anew. Their loops stop, and their one-shots play on. */
    unload(): void;
}

// The page may draw after so many samples have been cut out.
const SLICE_SAMPLES = 1 << 19;

async function readJson({ core }: Engine, source: JsonSource): Promise<unknown> {
    const isUrl = typeof source === "string" || source instanceof URL;
    const { fetchCache, path } = locate(core, isUrl ? source : jsonBytes(source));
    const bytes = await fetchCache.finish(() =>
        fetchCache.ask(path, async (reading) => readWhole(await fetchCache.locate(path), reading)),
    );
    try {
        return JSON.parse(new TextDecoder().decode(bytes));
    } catch (cause) {
        const hint = "Give the JSON that audiosprite writes, and not the audio.";
        throw new BellcoteError("format", `it is not JSON: ${(cause as Error).message}`, hint);
    }
}

/** Whether a clip of the whole file would be held as floats. */
const needsFloats = ({ format, samples }: DecoderInfo & Pcm) =>
    /^(wav|aiff|flac)$/.test(format ?? "") && samples.some((sample) => (sample * 32768) % 1 !== 0);

function cut({ name, start, end }: Sprite, file: DecoderInfo & Pcm): DecoderInfo & Pcm {
    const { samples, sampleRate, channelCount, frameCount } = file;
    const [first, last] = [start, end].map((seconds) =>
        Math.min(Math.round(seconds * sampleRate), frameCount),
    );
    if (first >= last)
        throw new BellcoteError(
            "format",
            `the sprite "${name}", from ${start} s to ${end} s, has none of the file's ${frameCount / sampleRate} s`,
            "Export the audio and the JSON together.",
        );
    return { ...file, samples: samples.subarray(first * channelCount, last * channelCount) };
}

function unload({ cues, core }: Engine, clips: Map<string, Clip>): void {
    for (const [name, clip] of core.isClosed ? [] : clips) {
        // The other hold is its cue's.
        if (clip.info.holdCount > 1 && cues.has(name)) {
            for (const voice of cues.voices(name)) if (voice.info?.loop) voice.stop();
            cues.remove(name);
        }
        clip.release();
    }
    clips.clear();
}

export async function loadSprites(audio: Engine, json: JsonSource, given?: SpriteOptions): Promise<Sprites> {
    const { source, url = "", ...options } = someOptions(given, { url: URL_KIND });
    for (const name of ["takes", "recipe", "sound", "loop"])
        if (name in options) refuse(`there is no option "${name}"`, "The JSON says what each sprite plays.");
    const isUrl = typeof json === "string" || json instanceof URL;
    const clips = new Map<string, Clip>();
    try {
        const { resources, sprites } = readSheet(await readJson(audio, json));
        const file = await audio.clips.decode(
            source ?? urlsOfResources(resources, isUrl ? json : url, audio.core.fetchCache.base),
        );
        let sampleCount = 0;
        for (const sprite of sprites) {
            const pcm = cut(sprite, file);
            clips.set(
                sprite.name,
                audio.clips.fromPcm(pcm, { storage: needsFloats(pcm) ? "float" : "int16" }),
            );
            if ((sampleCount += pcm.samples.length) < SLICE_SAMPLES) continue;
            sampleCount = 0;
            await nextTask();
        }
        const cues = sprites.map(({ name, loop }) => [name, { ...options, loop, takes: [clips.get(name)] }]);
        audio.cues.declareAll(Object.fromEntries(cues) as Record<string, CueOptions>);
        return guardFields({ names: [...clips.keys()], unload: () => unload(audio, clips) });
    } catch (error) {
        if (!audio.isClosed) for (const clip of clips.values()) clip.release();
        if (isUrl && error instanceof BellcoteError) error.message = `${String(json)}: ${error.message}`;
        throw error;
    }
}
