// Plays a scene on a player in an offline context, which is stopped at each tick for the voices to be moved.
import { type Opener, orbits, type Player, RATE, type Scene, TICKS_PER_SECOND } from "./scene.js";

export const TICK_FRAMES = RATE / TICKS_PER_SECOND;
const BLOCK_FRAMES = 128;
const GROUP_COUNT = 16;
const CHECK_TICKS = 8;
const MAX_RESIDUAL_DB = -80;

export interface Show {
    advance(tickCount: number): Promise<void>;
    /** Gives all that was played, one channel after the other. */
    end(): Promise<Float32Array>;
}

export async function begin(scene: Scene, open: Opener, totalTicks: number): Promise<Show> {
    const context = new OfflineAudioContext(2, totalTicks * TICK_FRAMES, RATE);
    const player: Player = await open(context, scene);
    const nextPositions = orbits(scene);
    let rendering: Promise<AudioBuffer> | undefined;
    let tick = 0;

    async function playTick() {
        await player.move(nextPositions());
        tick++;
        // Half a block early, so that rounding cannot carry it into the next one.
        const stopFrame = (Math.ceil((tick * TICK_FRAMES) / BLOCK_FRAMES) - 0.5) * BLOCK_FRAMES;
        const stopped = tick < totalTicks ? context.suspend(stopFrame / RATE) : undefined;
        if (rendering) void context.resume();
        rendering ??= context.startRendering();
        await (stopped ?? rendering);
    }

    return {
        async advance(tickCount) {
            for (let i = 0; i < tickCount; i++) await playTick();
        },
        async end() {
            while (tick < totalTicks - 1) await playTick();
            player.check?.();
            await playTick();
            const sound = await (rendering as Promise<AudioBuffer>);
            await player.close?.();
            const samples = new Float32Array(2 * sound.length);
            for (const channel of [0, 1]) samples.set(sound.getChannelData(channel), channel * sound.length);
            return samples;
        },
    };
}

export function levelDb(samples: Float32Array): number {
    return 10 * Math.log10(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
}

/** Throws unless the mix is the sum of its groups of voices, each played alone. Gives the mix's level. */
export async function checkEveryVoiceIsMixed(name: string, scene: Scene, open: Opener): Promise<number> {
    const opening = async (voices: Scene["voices"]) =>
        (await begin({ ...scene, voices }, open, CHECK_TICKS)).end();
    const rest = await opening(scene.voices);
    const mixDb = levelDb(rest);
    for (let group = 0; group < GROUP_COUNT; group++) {
        const part = await opening(scene.voices.filter((_, index) => index % GROUP_COUNT === group));
        if (!(levelDb(part) > -Infinity)) throw new Error(`${name} made no sound`);
        part.forEach((sample, i) => (rest[i] -= sample));
    }
    const residualDb = levelDb(rest) - mixDb;
    if (!(residualDb < MAX_RESIDUAL_DB))
        throw new Error(
            `${name}'s mix differs from the sum of its groups of voices by ${residualDb.toFixed(0)} dB`,
        );
    return mixDb;
}
