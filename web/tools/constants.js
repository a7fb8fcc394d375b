// The limits and defaults that the package's own code shares with C.
import { readOptions } from "../../tools/reference/options.js";
import { readConstants } from "./headers.js";

/** The text of src/generated/constants.ts, without its first line. */
export function declareConstants() {
    const macros = readConstants();
    const music = Object.fromEntries(
        readOptions().structs.bell_music_options.map((row) => [row.member, row]),
    );
    const values = {
        SMOOTH_SECONDS: Number(macros.get("BELL_SMOOTH")),
        INHERITED: Number(macros.get("BELL_INHERIT")),
        MAX_TREE_DEPTH: Number(macros.get("BELL_MAX_TREE_DEPTH")),
        MAX_TREE_NODES: Number(macros.get("BELL_MAX_TREE_NODES")),
        DEFAULT_SAMPLE_RATE: readOptions().structs.bell_engine_options.find(
            (row) => row.member === "sample_rate",
        )?.default,
        MAX_GAIN: music.gain.high,
        MAX_SECONDS: music.crossfade_seconds.high,
        MAX_CLIP_SECONDS: music.offset_seconds.high,
        CROSSFADE_SECONDS: music.crossfade_seconds.default,
    };
    return Object.entries(values)
        .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`)
        .join("");
}
