// Opens an engine, and hands it to each panel of the page.
import { type Engine, open } from "bellcote";
import { setUpAnalysis } from "./analysis.js";
import { setUpCrowd } from "./crowd.js";
import { setUpCues } from "./cues.js";
import { complain, find } from "./dom.js";
import { setUpEffects } from "./effects.js";
import { setUpFiles } from "./files.js";
import { setUpMicrophone } from "./microphone.js";
import { setUpMusic } from "./music.js";
import { score } from "./score.js";
import { setUpSpace } from "./space.js";

addEventListener("error", (event) => complain("call", event.error ?? event.message));
addEventListener("unhandledrejection", (event) => complain("call", event.reason));

/** Any gesture unlocks the sound, so the button only has to mute once it has been heard. */
function setUpSoundButton(audio: Engine) {
    const button = find("sound", HTMLButtonElement);
    let wasLocked = true;
    let isMuted = false;
    button.disabled = false;
    button.onpointerdown = button.onkeydown = () => (wasLocked = !audio.ready);
    button.onclick = () => {
        isMuted = !wasLocked && !isMuted;
        wasLocked = false;
        audio.bus("master").setMuted(isMuted);
    };
    return () => {
        const label = !audio.ready ? "Start the sound" : isMuted ? "Unmute" : "Mute";
        if (button.textContent !== label) button.textContent = label;
        button.classList.toggle("primary", label !== "Mute");
    };
}

const audio = await open();
audio.on("error", (error) => complain("call", error));
await audio.loadBank(score);
audio.setListener({});

const crowd = setUpCrowd(audio);
const space = setUpSpace(audio, crowd);
await setUpCues(audio, space);
setUpFiles(audio, space);
setUpEffects(audio);
const painters = [
    space.paint,
    setUpSoundButton(audio),
    setUpAnalysis(audio),
    setUpMusic(audio),
    setUpMicrophone(audio),
];
document.querySelector("main")?.removeAttribute("inert");

let lastMs = performance.now();
requestAnimationFrame(function frame(nowMs) {
    requestAnimationFrame(frame);
    const seconds = Math.min(Math.max(nowMs - lastMs, 0) / 1000, 0.1);
    lastMs = nowMs;
    for (const paint of painters) paint(seconds);
});
