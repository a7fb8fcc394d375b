// The workloads, with the clips, gains and motion of the native benchmark's bench/scene.c.

export const RATE = 48000;
export const CLIP_RATE = 44100;
export const TICKS_PER_SECOND = 60;
const CLIP_COUNT = 64;
const CLIP_FRAMES = 2 * CLIP_RATE;

export type Position = Record<"x" | "y" | "z", number>;

export interface SceneVoice {
    clip: number;
    offsetSeconds: number;
    gain: number;
    rate: number;
    position: Position;
    radiansPerTick: number;
}

export interface Scene {
    isBinaural: boolean;
    clips: Float32Array<ArrayBuffer>[];
    voices: SceneVoice[];
}

/** One side of the race. */
export interface Player {
    /** Takes a position for each voice, and returns once the sound will follow them. */
    move(positions: Position[]): void | Promise<void>;
    /** Throws if the player knows of a voice that it is not mixing. */
    check?(): void;
    close?(): void | Promise<void>;
}

/** Starts a scene's voices in a context. */
export type Opener = (context: OfflineAudioContext, scene: Scene) => Player | Promise<Player>;

function randomFrom(seed: number) {
    return (low: number, high: number) => {
        seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
        return low + ((high - low) * (seed >>> 8)) / 2 ** 24;
    };
}

export function makeScene(voiceCount: number, isBinaural: boolean): Scene {
    const noise = randomFrom(1);
    const clips = Array.from({ length: CLIP_COUNT }, () =>
        new Float32Array(CLIP_FRAMES).map(() => noise(-1, 1)),
    );
    const uniform = randomFrom(12345);
    const voices = Array.from({ length: voiceCount }, (_, index): SceneVoice => {
        const gain = uniform(0.01, 0.02);
        uniform(-1, 1); // The pan, which only the native `flat` uses.
        const rate = uniform(0.8, 1.25);
        const radius = uniform(2, 20);
        const angle = uniform(0, 2 * Math.PI);
        return {
            clip: index % CLIP_COUNT,
            offsetSeconds: ((index * 83 + 1) % CLIP_FRAMES) / CLIP_RATE,
            gain,
            rate,
            position: {
                x: radius * Math.sin(angle),
                y: radius * uniform(-0.5, 0.5),
                z: -radius * Math.cos(angle),
            },
            radiansPerTick: uniform(-2, 2) / TICKS_PER_SECOND,
        };
    });
    return { isBinaural, clips, voices };
}

/** Each call of the result turns every voice round the listener by one tick, and gives the positions. */
export function orbits({ voices }: Scene): () => Position[] {
    const positions = voices.map(({ position }) => ({ ...position }));
    const cosines = voices.map((voice) => Math.cos(voice.radiansPerTick));
    const sines = voices.map((voice) => Math.sin(voice.radiansPerTick));
    return () => {
        positions.forEach((position, i) => {
            const { x, z } = position;
            position.x = x * cosines[i] - z * sines[i];
            position.z = x * sines[i] + z * cosines[i];
        });
        return positions;
    };
}
