// Bellcote as a player: control in the page and the mixer in the worklet, as in a game.
import { open } from "bellcote";
import { CLIP_RATE, type Opener, TICKS_PER_SECOND } from "./scene.js";

export const openBellcote: Opener = async (context, scene) => {
    const audio = await open({ context, autoUpdate: false });
    audio.voiceBudget = scene.voices.length;
    audio.setPanning(scene.isBinaural ? "hrtf" : "equal_power");
    audio.setListener({});
    const clips = scene.clips.map((samples) => audio.clips.fromPcm({ samples, sampleRate: CLIP_RATE }));
    const voices = scene.voices.flatMap(
        ({ clip, gain, rate, offsetSeconds, position }) =>
            audio.play(clips[clip], {
                gain,
                rate,
                offsetSeconds,
                position,
                loop: true,
                resampler: "cubic",
            }) ?? [],
    );
    return {
        async move(positions) {
            audio.setPositions(voices, positions);
            audio.update(1 / TICKS_PER_SECOND);
            // An offline context would not wait for the packet. A live game pays less: it never flushes.
            await audio.flush();
        },
        check() {
            const { realCount } = audio.status;
            if (realCount !== scene.voices.length)
                throw new Error(`Bellcote mixed ${realCount} voices of ${scene.voices.length}`);
        },
        close: () => audio.close(),
    };
};
