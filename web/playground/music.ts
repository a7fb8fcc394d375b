// Crossfades between two tracks, whose stems follow a dial.
import type { Engine } from "bellcote";
import { find, offer, quote, showCall, slide } from "./dom.js";

export function setUpMusic(audio: Engine): () => void {
    const crossfade = find("crossfade", HTMLInputElement);
    const onBar = find("on-bar", HTMLInputElement);
    const lamps = [...find("beats", HTMLElement).children];
    const { music } = audio;

    offer("track", { off: "Off", meadow: "Meadow", battle: "Battle" }, (track) => {
        const options = {
            crossfadeSeconds: crossfade.valueAsNumber,
            sync: onBar.checked ? "bar" : "now",
        } as const;
        if (track === "off") music.stop(options);
        else music.play(track, options);
        showCall(
            `audio.music.${track === "off" ? "stop(" : `play(${quote(track)}, `}${JSON.stringify(options)});`,
        );
    });
    slide(crossfade, (seconds) => `${seconds.toFixed(1)} s`);
    slide(
        find("intensity", HTMLInputElement),
        (value) => value.toFixed(2),
        (value) => {
            audio.dials.set("intensity", value);
            showCall(`audio.dials.set("intensity", ${value}); // The bank says which stems follow it.`);
        },
    );
    slide(
        find("volume", HTMLInputElement),
        (volume) => volume.toFixed(2),
        (volume) => {
            audio.setMusicVolume(volume);
            showCall(`audio.setMusicVolume(${volume});`);
        },
    );

    return () => {
        const { state, beat } = music.info;
        lamps.forEach((lamp, index) =>
            lamp.classList.toggle("now", state === "playing" && beat === index + 1),
        );
    };
}
