// What run.js calls in the page.
import { openBellcote } from "./bellcote_player.js";
import { openNodes } from "./nodes_player.js";
import { begin, checkEveryVoiceIsMixed, levelDb, TICK_FRAMES } from "./performance.js";
import { makeScene } from "./scene.js";

const PLAYERS = { Bellcote: openBellcote, Chromium: openNodes };
// With one pan law, only the resamplers differ: on noise, a linear one is about 1 dB duller than a cubic one.
const MAX_LEVEL_GAP_DB = 1.5;

export type PlayerName = keyof typeof PLAYERS;

export interface Workload {
    voiceCount: number;
    isBinaural: boolean;
}

/** Throws unless both players mix every voice, and where their pan laws agree, equally loud. */
export async function check({ voiceCount, isBinaural }: Workload): Promise<void> {
    const scene = makeScene(voiceCount, isBinaural);
    const oursDb = await checkEveryVoiceIsMixed("Bellcote", scene, openBellcote);
    const gapDb = oursDb - (await checkEveryVoiceIsMixed("Chromium", scene, openNodes));
    if (!isBinaural && !(Math.abs(gapDb) < MAX_LEVEL_GAP_DB))
        throw new Error(`the mixes are ${gapDb} dB apart`);
}

export async function startLaps(name: PlayerName, workload: Workload, lapTicks: number, lapCount: number) {
    const scene = makeScene(workload.voiceCount, workload.isBinaural);
    const show = await begin(scene, PLAYERS[name], lapTicks * lapCount + 1);
    return {
        /** Gives how many frames of voices it mixed. */
        async lap() {
            await show.advance(lapTicks);
            return lapTicks * TICK_FRAMES * workload.voiceCount;
        },
        async end() {
            const samples = await show.end();
            if (!(levelDb(samples.subarray(-TICK_FRAMES)) > -Infinity))
                throw new Error(`${name} fell silent`);
        },
    };
}
