// The bank of the music and the crowd. A bank is plain data, so a few lines of code can compose one.

type Layer = Record<string, string | number | number[]>;

const SEMITONES = "C.D.EF.G.A.B";
const hertz = (note: string) => 440 * 2 ** (Number(note[1]) - 4 + (SEMITONES.indexOf(note[0]) - 9) / 12);

/** A layer for each note, one every `step` seconds. A dot is a rest, and plus signs join a chord. */
function notes(pattern: string, step: number, instrument: Layer): Layer[] {
    return pattern.split(" ").flatMap((chord, index) => {
        if (chord === ".") return [];
        return chord.split("+").map((note) => ({ freq: hertz(note), delay: index * step, ...instrument }));
    });
}

function beats(count: number, step: number, first: number, drum: Layer): Layer[] {
    return Array.from({ length: count }, (_, index) => ({ delay: first + index * step, ...drum }));
}

/** A clip of exactly `seconds`, so that stems loop together. */
function stem(seconds: number, ...parts: Layer[][]) {
    const fitted = parts.flat().map((layer) => ({
        ...layer,
        seconds: Math.min(Number(layer.seconds), seconds - Number(layer.delay)),
    }));
    return { recipe: { layers: [{ seconds, gain: 0 }, ...fitted] } };
}

const pad = { wave: "triangle", seconds: 2.5, gain: 0.07, attack: 0.5, decay_power: 0.6 };
const harp = { wave: "triangle", seconds: 1.2, gain: 0.12, decay_power: 4 };
const flute = { seconds: 1.2, gain: 0.1, attack: 0.08, decay_power: 0.8 };
const bass = { wave: "saw", seconds: 0.2, gain: 0.3, lowpass: [1400, 250], decay_power: 1 };
const lead = { wave: "square", seconds: 0.36, gain: 0.09, lowpass: [4000, 1200], decay_power: 1 };
const kick = { freq: [150, 40], seconds: 0.2, gain: 0.45 };
const snare = { wave: "noise", seconds: 0.16, gain: 0.22, highpass: 1000, decay_power: 3 };

const track = (name: string, bpm: number) => ({
    bpm,
    stems: ["low", "middle", "high"].map((part) => ({ name: part, clip: `${name} ${part}` })),
});

export const CRITTERS = ["cricket", "frog", "droplet", "finch"];

export const score = {
    version: 1,
    buses: {
        master: { effects: [{ type: "limiter", ceiling: -1.5 }] },
        music: { volume: 0.6, effects: [{ type: "reverb", decay: 1.6, wet: 0.2 }] },
        crowd: {},
    },
    clips: {
        "meadow low": stem(10, notes("C3+G3+E4 A2+E3+C4 F3+A3+C4 G3+B3+D4", 2.5, pad)),
        "meadow middle": stem(
            10,
            notes(
                "C4 G4 E5 G4 C5 G4 E4 . A3 E4 C5 E4 A4 E4 C4 . F4 A4 C5 F5 C5 A4 F4 . G4 B4 D5 G5 D5 B4 G4",
                0.3125,
                harp,
            ),
        ),
        "meadow high": stem(10, notes("E5 . G5 C6 A5 . E5 . F5 . A5 C6 B5 . G5", 0.625, flute)),
        "battle low": stem(
            6.4,
            notes(
                "A2 A2 A3 A2 A2 A3 A2 . F2 F2 F3 F2 F2 F3 F2 . D2 D2 D3 D2 D2 D3 D2 . E2 E2 E3 E2 E2 E3 G2 B2",
                0.2,
                bass,
            ),
        ),
        "battle middle": stem(6.4, beats(16, 0.4, 0, kick), beats(8, 0.8, 0.4, snare)),
        "battle high": stem(
            6.4,
            notes(
                "A4 . . E5 . D5 C5 B4 A4 . . F5 . E5 C5 A4 D5 . . A5 . G5 F5 D5 E5 . B4 . E5 . G5",
                0.2,
                lead,
            ),
        ),
        cricket: stem(1.9, beats(4, 0.05, 0, { freq: 4300, seconds: 0.035, gain: 0.15, attack: 0.01 })),
        frog: stem(
            2.9,
            beats(7, 0.03, 0, { wave: "saw", freq: [330, 240], seconds: 0.03, gain: 0.3, lowpass: 1500 }),
        ),
        droplet: stem(2.3, beats(1, 0, 0, { freq: [800, 2100], seconds: 0.07, gain: 0.3 })),
        finch: stem(3.7, beats(3, 0.13, 0, { freq: [2500, 3800], seconds: 0.09, gain: 0.2, attack: 0.02 })),
    },
    tracks: { meadow: track("meadow", 96), battle: track("battle", 150) },
    dials: {
        intensity: {
            value: 0.7,
            drives: [
                {
                    stem: "middle",
                    curve: [
                        [0.1, 0],
                        [0.45, 1],
                    ],
                },
                {
                    stem: "high",
                    curve: [
                        [0.5, 0],
                        [0.9, 1],
                    ],
                },
            ],
        },
    },
};
