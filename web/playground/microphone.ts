// Opens the microphone, meters it, and on request plays it through the effects.
import type { Engine, Microphone } from "bellcote";
import { driveMeter } from "./analysis.js";
import { complain, find, say, showCall } from "./dom.js";

export function setUpMicrophone(audio: Engine): (seconds: number) => void {
    const button = find("microphone", HTMLButtonElement);
    const monitor = find("monitor", HTMLInputElement);
    const drive = driveMeter(find("microphone-level", HTMLMeterElement));
    let microphone: Microphone | undefined;
    let isOpening = false;

    const applyMonitor = () => microphone?.voice.setGain(Number(monitor.checked));

    async function start() {
        const opened = (microphone = await audio.openMicrophone());
        applyMonitor();
        button.ariaPressed = "true";
        say("microphone-note", "Listening. Put on headphones before you hear it, or it may howl.");
        showCall("const microphone = await audio.openMicrophone();");
        void opened.voice.ended.then(() => {
            opened.close();
            microphone = undefined;
            button.ariaPressed = "false";
            say("microphone-note", "The microphone is closed.");
        });
    }

    monitor.onchange = applyMonitor;
    button.onclick = () => {
        if (microphone) return microphone.close();
        if (isOpening) return;
        isOpening = true;
        start()
            .catch((error: unknown) => complain("microphone-note", error))
            .finally(() => (isOpening = false));
    };
    return (seconds) => drive(microphone?.isOpen ? microphone.tap.levels.peak : 0, seconds);
}
