// Up to ten thousand moving voices, of which the engine mixes the loudest.
import type { Engine, Voice } from "bellcote";
import { find, showCall, slide } from "./dom.js";
import { type Place, turn, type View, WORLD_RADIUS } from "./map.js";
import { CRITTERS } from "./score.js";

/** Moves the crowd on by some seconds, and says where it is. */
export type Crowd = (seconds: number) => Pick<View, "mixed" | "virtual">;

interface Critter extends Place {
    voice: Voice;
    radiansPerSecond: number;
}

const between = (low: number, high: number) => low + (high - low) * Math.random();
const countAt = (percent: number) => percent && Math.round(Number((10 ** (percent / 25)).toPrecision(2)));

function hatch(audio: Engine, name: string): Critter {
    const place = { x: 3 + 1.6 * WORLD_RADIUS * Math.sqrt(Math.random()), y: between(-1, 2), z: 0 };
    turn(place, between(0, 2 * Math.PI));
    const voice = audio.play(name, {
        bus: "crowd",
        position: place,
        loop: true,
        rate: between(0.7, 1.3),
        offsetSeconds: between(0, 1.8),
        resampler: "cubic",
    });
    if (!voice) throw new Error(`The engine dropped a ${name}.`);
    return { ...place, voice, radiansPerSecond: between(-0.3, 0.3) };
}

export function setUpCrowd(audio: Engine): Crowd {
    const critters: Critter[] = [];
    let voices: Voice[] = [];

    function resize(count: number) {
        for (const { voice } of critters.splice(count)) voice.stop(0.05);
        while (critters.length < count)
            critters.push(hatch(audio, CRITTERS[critters.length % CRITTERS.length]));
        voices = critters.map(({ voice }) => voice);
        // A bigger crowd is denser, but hardly louder.
        audio.bus("crowd").setVolume(Math.min(1.5, 3 / count ** 0.3), 0.1);
        showCall(`audio.play("frog", { position, loop: true }); // ${count} times`);
    }
    const describe = (percent: number) => `${countAt(percent)} voice${countAt(percent) === 1 ? "" : "s"}`;
    slide(find("crowd", HTMLInputElement), describe, (percent) => resize(countAt(percent)));
    slide(
        find("budget", HTMLInputElement),
        (power) => `${2 ** power} voices`,
        (power) => {
            audio.setVoiceBudget(2 ** power);
            showCall(
                `audio.setVoiceBudget(${2 ** power}); // The rest are virtual: they keep time, and cost no mixing.`,
            );
        },
    );

    return (seconds) => {
        for (const critter of critters) turn(critter, critter.radiansPerSecond * seconds);
        audio.setPositions(voices, critters);
        const real = new Set(audio.realVoices);
        return {
            mixed: critters.filter(({ voice }) => real.has(voice)),
            virtual: critters.filter(({ voice }) => !real.has(voice)),
        };
    };
}
